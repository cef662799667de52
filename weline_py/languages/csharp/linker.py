"""How C# finds a name in other files."""

from weline_py.languages.common.namespaces import PackageLinker
from weline_py.languages.common.values import (
    NONE,
    ModuleValue,
    Values,
    symbols_among,
)
from weline_py.syntax.model import Definition
from weline_py.syntax.sites.terms import Name


class CSharpLinker(PackageLinker):
    open_types = True
    separate_methods = False

    def twins(self, definition: Definition) -> list[Definition]:
        """The parts of a partial class."""
        if "partial " not in definition.symbol.signature:
            return [definition]
        return symbols_among(self.declared(self.full_name(definition)))

    def _in_namespaces(self, path: str, name: Name) -> Values:
        parts = self.namespace_at(path, name.at).split(".")
        for length in range(len(parts), -1, -1):
            namespace = ModuleValue(".".join(parts[:length]))
            if found := self.member(namespace, name.text):
                return found
        return NONE


LINKER = CSharpLinker
