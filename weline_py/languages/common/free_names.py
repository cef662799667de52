"""Which names need an import, and which imports need a use. A language without the part `free_names` is not judged."""

from typing import ClassVar

from weline_py.languages import part
from weline_py.languages.common.files import Files
from weline_py.languages.common.values import ANYTHING, Values, WordPlace
from weline_py.syntax.model import Definition, Import


class FreeNameRules:
    builtins: ClassVar[frozenset[str]] = frozenset()  # The names that need no import.
    unresolved: ClassVar[Values] = ANYTHING  # What the linker says of a name that it cannot find.
    wildcards_may_bring_any: ClassVar[bool] = True
    has_types_in_comments: ClassVar[bool] = False
    imports_work_unnamed: ClassVar[bool] = False  # As traits and operators do.
    always_used: ClassVar[tuple[str, ...]] = ()  # Imports that the compiler uses by itself.
    exporting_files: ClassVar[tuple[str, ...]] = ()  # The endings of files whose imports are there for others.

    def may_need_import(self, word: str) -> bool:
        """By its spelling alone, which spares a parse of the file."""
        return word not in self.builtins

    def needs_import(self, files: Files, path: str, word: str, place: WordPlace) -> bool | None:
        """None: only if the project has it somewhere that it can be imported from."""
        return None

    def is_importable(self, definition: Definition) -> bool:
        """For a symbol at the top level."""
        return definition.symbol.kind != "method"

    def is_global(self, files: Files, definition: Definition) -> bool:
        return False

    def spellings(self, name: str) -> list[str]:
        """The ways in which a file may use an imported name."""
        return [name]

    def module_name(self, item: Import) -> str:
        """The name that the import of a whole module gives, without an alias."""
        return ""

    def may_be_misnamed(self, item: Import, line: str) -> bool:
        """Whether it may be used under another name than the one that it seems to give, or under none."""
        return False

    def is_kept_on_purpose(self, item: Import, line: str) -> bool:
        return "noqa" in line


def free_name_rules(language: str) -> FreeNameRules | None:
    module = part(language, "free_names")
    return module.RULES if module else None
