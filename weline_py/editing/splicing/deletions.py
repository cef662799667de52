"""A deleted symbol takes its lines with it, and the blank lines that it would leave in excess."""

from dataclasses import replace

from weline_py.editing.operations.insert_beside_symbol import InsertAfterSymbol, InsertBeforeSymbol
from weline_py.editing.splicing.lines import blank_lines, indent_of, line_bytes, without_blank_edges
from weline_py.editing.splicing.splices import Splice, in_order
from weline_py.regions import Source


def close_gaps(source: Source, splices: list[Splice]) -> list[Splice]:
    """No deletion grows into another splice, so splices that did not overlap still do not."""
    result: list[Splice] = []
    for splice in in_order(splices):
        joined = _joined(source, result[-1], splice) if result else None
        if joined:
            result[-1] = joined
        else:
            result.append(splice)
    for position, splice in enumerate(result):
        if _is_deletion(splice):
            floor = result[position - 1].end if position else 0
            ceiling = result[position + 1].start if position + 1 < len(result) else len(source.data)
            start, end = _widened(source, splice)
            if start < floor or end > ceiling:
                start, end = _widened(source, splice, blanks=False)
            result[position] = replace(splice, start=max(start, floor), end=min(end, ceiling))
    return result


def _is_deletion(splice: Splice) -> bool:
    return splice.replaces is not None and not splice.text


def _joined(source: Source, first: Splice, second: Splice) -> Splice | None:
    """Neighbouring deletions are one. A symbol inserted beside a deleted one takes its place."""
    between = source.data[first.end : second.start]
    if _is_deletion(first) and _is_deletion(second) and not between.strip():
        return replace(first, end=second.end)
    if _is_deletion(first) and isinstance(second.operation, InsertAfterSymbol) and between in (b"", b"\n", b"\r\n"):
        return replace(first, text=without_blank_edges(second.text))
    if _is_deletion(second) and isinstance(first.operation, InsertBeforeSymbol) and not between:
        return replace(second, text=without_blank_edges(first.text))
    return None


def _widened(source: Source, splice: Splice, *, blanks: bool = True) -> tuple[int, int]:
    first = source.line_of(splice.start)
    last = source.line_of(splice.end - 1)
    if (splice.start, splice.end) != source.line_span(first, last):
        return splice.start, splice.end
    if blanks:
        first, last = _with_excess_blanks(source, first, last)
    start = source.line_starts[first - 1]
    end = source.line_starts[last]
    if first > 1 and end == splice.end:  # The file had no final newline, and gets none.
        start = source.line_span(first - 1, first - 1)[1]
    return start, end


def _with_excess_blanks(source: Source, first: int, last: int) -> tuple[int, int]:
    """At the edge of a block, the gap on the inner side goes; between two symbols, the smaller gap."""
    above = blank_lines(source, first - 1, -1)
    below = blank_lines(source, last + 1, 1)
    indent = len(indent_of(line_bytes(source, first)))
    opens = first - above == 1 or len(indent_of(line_bytes(source, first - above - 1))) < indent
    closes = last + below == source.line_count or len(indent_of(line_bytes(source, last + below + 1))) < indent
    if closes or (above < below and not opens):
        return first - above, last
    return first, last + below
