"""Find a diff's names in the lines that the diff does not show."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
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

MOST_NAMED_FILES = 3
# Of code, and again of documents. A name in more says little about the change.
_MOST_FILES: dict[Origin, int] = {"hint": 40, "changed function": 16, "key": 12, "used": 8}
_MOST_DEFINITIONS = 3  # With more, most matches mean another symbol.
_MOST_LINES_OF_CODE = 12  # For a name that the changed lines only use.
_MOST_PLACES_IN_A_FILE = 200
_INSIDE_A_WORD = re.compile(rb"(?<=\w)\w")


class OtherLine(NamedTuple):
    source: Source
    number: int
    offset: int
    declared: Symbol | None  # The symbol whose name stands there.
    imports_it: bool


@dataclass
class NameMatches:
    name: str
    lines: list[OtherLine] = field(default_factory=list)  # Those of documents first.
    # Tests, changelogs, and files that only import it. The search for them ends soon after `MOST_NAMED_FILES`.
    named_files: list[str] = field(default_factory=list)
    is_too_common: bool = False  # Some or all of its lines are left out.


class OtherLines:
    """By text, in the indexed files as they are on the disk."""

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
        in_code = self._in_code(code, name)
        # A common key is still worth its lines in the documents, which a change of its meaning outdates.
        if in_code.is_too_common and name.origin not in ("hint", "key"):
            return in_code
        found = self._in_files(documents, name)
        found.lines += in_code.lines
        found.named_files += in_code.named_files
        found.is_too_common |= in_code.is_too_common
        for path in only_named:
            if found.is_too_common or len(found.named_files) > MOST_NAMED_FILES:
                break
            if self._holds(path, name):
                found.named_files.append(path)
        return found

    def _in_code(self, paths: list[str], name: ChangedName) -> NameMatches:
        too_common = NameMatches(name.text, is_too_common=True)
        if len(paths) > _MOST_FILES[name.origin]:
            return too_common
        if name.origin != "hint" and len(self._index.files_defining(name.text)) > _MOST_DEFINITIONS:
            return too_common
        found = self._in_files(paths, name)
        if len(found.lines) > _MOST_LINES_OF_CODE and name.origin in ("key", "used"):
            return too_common
        return found

    def _in_files(self, paths: list[str], name: ChangedName) -> NameMatches:
        too_common = NameMatches(name.text, is_too_common=True)
        if len(paths) > _MOST_FILES[name.origin]:
            return too_common
        found = NameMatches(name.text)
        for path in paths:
            offsets = _offsets_of(name, self._sources.data(path) or b"")
            if len(offsets) > _MOST_PLACES_IN_A_FILE:
                return too_common
            lines = self._lines_at(path, offsets, name.text)
            uses = [line for line in lines if not line.imports_it]
            found.lines += uses
            if lines and not uses:
                found.named_files.append(path)
        return found

    def _holds(self, path: str, name: ChangedName) -> bool:
        offsets = _offsets_of(name, self._sources.data(path) or b"")
        if path in self._shown:
            return bool(self._lines_at(path, offsets, name.text))
        return bool(offsets)

    def _lines_at(self, path: str, offsets: list[int], name: str) -> list[OtherLine]:
        """Each once, and without those that the diff shows."""
        source = self._sources.get(path) if offsets else None
        if source is None:
            return []
        imports = [item for item in source.outline.imports if name in (item.name, item.alias)]
        declared = {symbol.name_byte: symbol for symbol in source.outline.symbols if symbol.kind != "section"}
        lines: dict[int, OtherLine] = {}
        for offset in offsets:
            number = source.line_of(offset)
            if any(number in shown for shown in self._shown.get(path, ())):
                continue
            if number in lines:
                # As in `from cart import total; total()`.
                lines[number] = lines[number]._replace(imports_it=False)
                continue
            imports_it = any(item.start_line <= number <= item.end_line for item in imports)
            lines[number] = OtherLine(source, number, offset, declared.get(offset), imports_it)
        return list(lines.values())


def _offsets_of(name: ChangedName, data: bytes) -> list[int]:
    """A match neither starts nor ends inside a word."""
    if name.origin != "hint":
        return find_word(data, name.text.encode("utf-8", "replace"))
    spans = (match.span() for match in _in_any_case(name.text).finditer(data.lower()))
    return [start for start, end in spans if not (_INSIDE_A_WORD.match(data, start) or _INSIDE_A_WORD.match(data, end))]


@lru_cache(maxsize=64)
def _in_any_case(text: str) -> re.Pattern[bytes]:
    """For bytes after `lower`, which changes only ASCII."""
    pieces = []
    for character in text:
        forms = {form.encode("utf-8", "replace").lower() for form in (character, character.lower(), character.upper())}
        pieces.append(b"(?:%b)" % b"|".join(map(re.escape, sorted(forms))))
    return re.compile(b"".join(pieces))
