"""How Ruby finds a name in other files."""

from weline_py.languages.common.flat import FlatLinker
from weline_py.languages.common.values import (
    is_type,
)
from weline_py.syntax.model import Definition


class RubyLinker(FlatLinker):
    constructors = ("initialize",)
    extension = ".rb"
    implicit_self = True
    open_types = True

    def twins(self, definition: Definition) -> list[Definition]:
        """Any file may open a class again."""
        if is_type(definition):
            return self.same_everywhere(definition)
        return [definition]


LINKER = RubyLinker
