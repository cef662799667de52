"""A deleted symbol takes its lines with it, and the blank lines that it would leave in excess."""

from dataclasses import replace

from weline_py.editing.operations.lines import blank_lines, indent_of, line_bytes
from weline_py.editing.operations.splices import Splice, in_order
from weline_py.regions import Source


def close_gaps(source: Source, splices: list[Splice]) -> list[Splice]:
    """No deletion grows into another splice, so splices that did not overlap still do not."""
    result = _with_neighbours_joined(source, in_order(splices))
    for position, splice in enumerate(result):
        if _is_deletion(splice):
            floor = result[position - 1].end if position else 0
            ceiling = result[position + 1].start if position + 1 < len(result) else len(source.data)
            wide, narrow = _spans(source, splice)
            # Text inserted at its edge takes the symbol's place, between the same blank lines.
            inserted = (position and floor >= narrow[0]) or (position + 1 < len(result) and ceiling <= narrow[1])
            start, end = narrow if inserted else wide
            result[position] = replace(splice, start=max(start, floor), end=min(end, ceiling))
    return result


def _is_deletion(splice: Splice) -> bool:
    return splice.replaces is not None and not splice.text


def _with_neighbours_joined(source: Source, splices: list[Splice]) -> list[Splice]:
    joined: list[Splice] = []
    for splice in splices:
        last = joined[-1] if joined else None
        if last and _is_deletion(last) and _is_deletion(splice) and not source.data[last.end : splice.start].strip():
            joined[-1] = replace(last, end=splice.end)
        else:
            joined.append(splice)
    return joined


def _spans(source: Source, splice: Splice) -> tuple[tuple[int, int], tuple[int, int]]:
    """With the excess blank lines, and without."""
    first, last = source.line_of(splice.start), source.line_of(splice.end - 1)
    if (splice.start, splice.end) != source.line_span(first, last):
        return (splice.start, splice.end), (splice.start, splice.end)
    narrow = splice.start, source.line_starts[last]
    above, below = blank_lines(source, first - 1, -1), blank_lines(source, last + 1, 1)
    indent = len(indent_of(line_bytes(source, first)))
    opens = first - above == 1 or len(indent_of(line_bytes(source, first - above - 1))) < indent
    closes = last + below == source.line_count or len(indent_of(line_bytes(source, last + below + 1))) < indent
    if closes or (above < below and not opens):
        first -= above
    elif opens or above:
        last += below
    start, end = source.line_starts[first - 1], source.line_starts[last]
    if first > 1 and end == splice.end:  # The file had no final newline, and gets none.
        start = source.line_span(first - 1, first - 1)[1]
    return (start, end), narrow
