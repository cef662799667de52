"""The files that were parsed last. Parsing is the largest cost of finding uses, so a file may be parsed in part."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from weline_py.languages import traits_of
from weline_py.syntax.model import Outline
from weline_py.syntax.skipped_methods import MethodRun, skippable_runs

if TYPE_CHECKING:
    from weline_py.syntax.sites.reader import Reader

# Of source text. A tree takes some twenty times as much.
_PARSED_BYTES = 3 << 19
_FEWEST_BYTES = 2000  # A smaller file is always parsed whole.
_MOST_SHARE = 0.8  # Of a file's size, for all its partial parses together. After that it is parsed whole.


class _Entry(NamedTuple):
    data: bytes
    reader: "Reader | None"
    unreliable: Sequence[MethodRun] = ()
    asked: Sequence[int] = ()  # The offsets that the partial parse was made for.
    spent_bytes: int = 0  # On partial parses.


class Readers:
    def __init__(self, outline_of: Callable[[str, bytes], Outline | None]) -> None:
        """`outline_of` gives the outline of exactly these bytes, if that costs no parse."""
        self._outline_of = outline_of
        self._recent: OrderedDict[str, _Entry] = OrderedDict()
        self._size = 0

    def whole(self, path: str, data: bytes) -> "Reader | None":
        entry = self._known(path, data)
        if entry is None or entry.unreliable:
            entry = _parse_whole(path, data)
        return self._keep(path, entry)

    def around(self, path: str, data: bytes, offsets: Sequence[int]) -> "Reader | None":
        """It may not know the methods that hold none of these offsets, which are in order."""
        entry = self._known(path, data)
        if entry is None or any(run.holds_any(offsets) for run in entry.unreliable):
            entry = self._parse_in_part(path, data, offsets, entry) or _parse_whole(path, data)
        return self._keep(path, entry)

    def _parse_in_part(self, path: str, data: bytes, offsets: Sequence[int], before: _Entry | None) -> _Entry | None:
        from weline_py.languages.readers import open_partial_reader

        if len(data) < _FEWEST_BYTES:
            return None
        outline = self._outline_of(path, data)
        if outline is None or not traits_of(outline.language).has_independent_methods:
            return None
        before = before or _Entry(data, None)
        asked = sorted({*before.asked, *offsets})
        unreliable = skippable_runs(outline, data, asked)
        skipped = [(run.start, run.skipped_end) for run in unreliable]
        spent_bytes = before.spent_bytes + len(data) - sum(end - start for start, end in skipped)
        if spent_bytes > _MOST_SHARE * len(data):
            return None
        reader = open_partial_reader(outline.language, data, skipped)
        if reader is None:
            return None
        return _Entry(data, reader, unreliable, asked, spent_bytes)

    def _known(self, path: str, data: bytes) -> _Entry | None:
        entry = self._recent.get(path)
        if entry is None or entry.data != data:
            return None
        return entry

    def _keep(self, path: str, entry: _Entry) -> "Reader | None":
        replaced = self._recent.pop(path, None)
        if replaced:
            self._size -= len(replaced.data)
        self._recent[path] = entry
        self._size += len(entry.data)
        while self._size > _PARSED_BYTES and len(self._recent) > 1:
            _, oldest = self._recent.popitem(last=False)
            self._size -= len(oldest.data)
        return entry.reader


def _parse_whole(path: str, data: bytes) -> _Entry:
    from weline_py.languages.readers import open_reader

    return _Entry(data, open_reader(path, data))
