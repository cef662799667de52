"""Find a diff's names in the lines that the diff does not show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from weline_py.cancellation import stop_if_cancelled
from weline_py.change_review.changed_names import ChangedName, Origin
from weline_py.change_review.paging import DiffPart
from weline_py.index import Index
from weline_py.regions import Source
from weline_py.retrieval.sources import Sources
from weline_py.syntax.model import Symbol
from weline_py.syntax.sites.words import find_word
from weline_py.workspace.roles import is_changelog, is_test, kind_of

# Of code, and again of documents. A name in more says little about the change.
_MOST_FILES: dict[Origin, int] = {"hint": 40, "changed function": 16, "key": 12, "used": 8}
_MOST_DEFINITIONS = 3  # With more, most matches mean another symbol.
_MOST_LINES_OF_CODE = 12  # For a name that the changed lines only use.
_MOST_PLACES_IN_A_FILE = 200
_MOST_NAMED_FILES = 3


class OtherLine(NamedTuple):
    source: Source
    number: int
    offset: int
    declared: Symbol | None  # The symbol whose name stands there.


class NameMatches(NamedTuple):
    name: str
    lines: list[OtherLine]  # Those of documents first.
    named_files: list[str]  # Tests and changelogs, whose lines are not listed.
    has_more_named_files: bool
    is_too_common: bool  # Some or all of its lines are left out.


class OtherLines:
    """By text, in the indexed files as they are on the disk. An import is left out."""

    def __init__(self, index: Index, sources: Sources, parts: Sequence[DiffPart]) -> None:
        self._index = index
        self._sources = sources
        self._shown: defaultdict[str, list[range]] = defaultdict(list)
        for part in parts:
            for region in part.block.regions:
                self._shown[region.path].append(range(region.start_line, region.end_line + 1))

    def matches_of(self, name: ChangedName) -> NameMatches:
        stop_if_cancelled()
        documents = []
        code = []
        only_named = []
        for path in self._index.files_with_word(name.text):
            if is_test(path) or is_changelog(path):
                only_named.append(path)
            elif kind_of(path) == "doc":
                documents.append(path)
            else:
                code.append(path)
        in_code = self._lines_of_code(code, name)
        in_documents = None
        # A common key is still worth its lines in the documents, which a change of its meaning outdates.
        if in_code is not None or name.origin in ("hint", "key"):
            in_documents = self._lines_in(documents, name)
        lines = [*(in_documents or ()), *(in_code or ())]
        if in_documents is None or in_code is None:
            return NameMatches(name.text, lines, [], has_more_named_files=False, is_too_common=True)
        holders = (path for path in only_named if self._holds(path, name))
        named = list(islice(holders, _MOST_NAMED_FILES + 1))
        has_more = len(named) > _MOST_NAMED_FILES
        return NameMatches(name.text, lines, named[:_MOST_NAMED_FILES], has_more, is_too_common=False)

    def _lines_of_code(self, paths: list[str], name: ChangedName) -> list[OtherLine] | None:
        """None if there are too many, or if most would mean another symbol."""
        if name.origin != "hint" and len(self._index.files_defining(name.text)) > _MOST_DEFINITIONS:
            return None
        lines = self._lines_in(paths, name)
        if lines and len(lines) > _MOST_LINES_OF_CODE and name.origin in ("key", "used"):
            return None
        return lines

    def _lines_in(self, paths: list[str], name: ChangedName) -> list[OtherLine] | None:
        """None if there are too many."""
        if len(paths) > _MOST_FILES[name.origin]:
            return None
        lines: list[OtherLine] = []
        for path in paths:
            offsets = _offsets_of(name, self._sources.data(path) or b"")
            if len(offsets) > _MOST_PLACES_IN_A_FILE:
                return None
            lines += self._lines_at(path, offsets)
        return lines

    def _holds(self, path: str, name: ChangedName) -> bool:
        offsets = _offsets_of(name, self._sources.data(path) or b"")
        if path in self._shown:
            return any(self._lines_at(path, offsets))
        return bool(offsets)

    def _lines_at(self, path: str, offsets: list[int]) -> Iterator[OtherLine]:
        source = self._sources.get(path) if offsets else None
        if source is None:
            return
        outline = source.outline
        imports = [range(item.start_line, item.end_line + 1) for item in outline.imports]
        left_out = [*self._shown.get(path, ()), *imports]
        declared = {symbol.name_byte: symbol for symbol in outline.symbols if symbol.kind != "section"}
        last = 0
        for offset in offsets:
            number = source.line_of(offset)
            if number != last and not any(number in lines for lines in left_out):
                yield OtherLine(source, number, offset, declared.get(offset))
            last = number


def _offsets_of(name: ChangedName, data: bytes) -> list[int]:
    word = name.text.encode("utf-8", "replace")
    if name.origin == "hint":
        return find_word(data.lower(), word.lower())
    return find_word(data, word)
