"""Choose the methods that a parse may skip, when only a few places of a file will be asked about."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from weline_py.syntax.model import Outline, Symbol
from weline_py.syntax.source import BLANKS, skip

_CLASS_KINDS = ("class", "interface", "trait", "enum")


class MethodRun(NamedTuple):
    """Methods in a row, about which the tree must not be asked.

    Skipping them all would make a comment before the run the doc comment of the member after it. So the last method is
    parsed, unless a block comment or `}` follows. It stays a part of the run, since it now stands behind that comment.
    """

    start: int
    skipped_end: int  # Where the parser goes on.
    end: int

    def holds_any(self, offsets: Sequence[int]) -> bool:
        return _holds_any(self.start, self.end, offsets)


def skippable_runs(outline: Outline, data: bytes, offsets: Sequence[int]) -> list[MethodRun]:
    """The runs that hold none of these offsets, which are in order. Empty if any span of the file is in doubt."""
    symbols = outline.symbols
    if any(symbol.doubt for symbol in symbols):
        return []
    groups: list[list[Symbol]] = []
    for symbol in symbols:
        if not _is_method_of_outer_class(symbol, symbols) or _holds_any(symbol.start_byte, symbol.end_byte, offsets):
            continue
        if groups and data[groups[-1][-1].end_byte : symbol.start_byte].isspace():
            groups[-1].append(symbol)
        else:
            groups.append([symbol])
    runs = []
    for methods in groups:
        start = methods[0].start_byte
        end = methods[-1].end_byte
        if data.startswith((b"/*", b"}"), skip(BLANKS, data, end)):
            runs.append(MethodRun(start, end, end))
        elif len(methods) > 1:
            runs.append(MethodRun(start, methods[-2].end_byte, end))
    return runs


def _holds_any(start: int, end: int, offsets: Sequence[int]) -> bool:
    position = bisect_left(offsets, start)
    return position < len(offsets) and offsets[position] < end


def _is_method_of_outer_class(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    if symbol.kind != "method" or symbol.parent is None:
        return False
    owner = symbols[symbol.parent]
    return owner.kind in _CLASS_KINDS and owner.parent is None
