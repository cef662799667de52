"""Choose the methods that a parse may skip, when only a few places of a file will be asked about."""

from bisect import bisect_left
from collections.abc import Sequence

from weline_py.syntax.model import Outline, Symbol
from weline_py.syntax.source import BLANKS, skip

Span = tuple[int, int]
_CLASS_KINDS = ("class", "interface", "trait", "enum")


def methods_without(outline: Outline, data: bytes, offsets: Sequence[int]) -> list[Span]:
    """The runs of methods that hold none of these offsets, which are in order. None, if any span is in doubt."""
    symbols = outline.symbols
    if any(symbol.doubt for symbol in symbols):
        return []
    runs: list[list[Symbol]] = []
    for symbol in symbols:
        if not _is_method_of_outer_class(symbol, symbols) or holds_any((symbol.start_byte, symbol.end_byte), offsets):
            continue
        if runs and data[runs[-1][-1].end_byte : symbol.start_byte].isspace():
            runs[-1].append(symbol)
        else:
            runs.append([symbol])
    spans = []
    for run in runs:
        # What follows without a doc comment of its own would take a comment before the run for one.
        if not data.startswith((b"/*", b"}"), skip(BLANKS, data, run[-1].end_byte)):
            run.pop()
        if run:
            spans.append((run[0].start_byte, run[-1].end_byte))
    return spans


def holds_any(span: Span, offsets: Sequence[int]) -> bool:
    start, end = span
    position = bisect_left(offsets, start)
    return position < len(offsets) and offsets[position] < end


def _is_method_of_outer_class(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    if symbol.kind != "method" or symbol.parent is None:
        return False
    owner = symbols[symbol.parent]
    return owner.kind in _CLASS_KINDS and owner.parent is None
