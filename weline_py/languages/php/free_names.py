"""The names that need an import in PHP."""

from weline_py.languages.common.files import Files
from weline_py.languages.common.free_names import FreeNameRules
from weline_py.languages.common.values import WordPlace
from weline_py.syntax.sites.terms import FOREIGN, Name


class _Rules(FreeNameRules):
    unresolved = frozenset({FOREIGN})  # To its linker, what the project lacks is a library's.
    has_types_in_comments = True

    def may_need_import(self, word: str) -> bool:
        """Only classes do. Functions and constants fall back to the global namespace."""
        return word[0].isupper() and not word.isupper()

    def needs_import(self, files: Files, path: str, word: str, place: WordPlace) -> bool | None:
        is_function = isinstance(place.site.term, Name) and place.site.term.called
        is_class = self.may_need_import(word) and not is_function
        return is_class and bool(files.table(path).outline.namespace)


RULES = _Rules()
