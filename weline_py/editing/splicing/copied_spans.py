"""Let a splice that reorders text copy spans of the old bytes, together with the edits inside those spans."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from weline_py.editing.operations.base import Operation
from weline_py.editing.splicing.splices import Splice, in_order, overlaps
from weline_py.syntax.comma_lists import ItemSpan, Piece


def carrier(operation: Operation, data: bytes, span: ItemSpan, pieces: Iterable[Piece], rank: int = 0) -> Splice:
    pieces = tuple(pieces)
    return Splice(operation, span.start, span.end, _rendered(data, pieces), rank, pieces=pieces)


def with_carried(data: bytes, splices: Sequence[Splice]) -> list[Splice]:
    """Each splice inside a carried stretch becomes a part of its carrier."""
    current = list(splices)
    carriers = [at for at, splice in enumerate(current) if _stretches(splice)]
    absorbed: set[int] = set()
    for at in sorted(carriers, key=lambda at: current[at].end - current[at].start):
        outer = current[at]
        free = {i: one for i, one in enumerate(current) if i != at and i not in absorbed and not one.replaces}
        inner = {i: one for i, one in free.items() if any(_is_in(one, span) for span in _stretches(outer))}
        if any(overlaps(inner.values())):
            continue  # Left as they are, for the check of overlaps to name.
        pieces = tuple(part for piece in outer.pieces for part in _edited(piece, inner.values()))
        current[at] = replace(outer, text=_rendered(data, pieces), pieces=pieces)
        # A stretch may also be a copy of text that stays where it is.
        absorbed.update(i for i, one in inner.items() if _is_in(one, ItemSpan(outer.start, outer.end)))
    return [splice for at, splice in enumerate(current) if at not in absorbed]


def rewritten_parts(splices: Iterable[Splice]) -> Iterator[Splice]:
    """The splices, without the stretches that they only carry."""
    for splice in splices:
        if not splice.pieces:
            yield splice
            continue
        start = splice.start
        for span in [*sorted(_stretches(splice)), ItemSpan(splice.end, splice.end)]:
            if start < min(span.start, splice.end):
                yield Splice(splice.operation, start, min(span.start, splice.end), b"")
            start = max(start, span.end)


def _stretches(splice: Splice) -> list[ItemSpan]:
    return [piece for piece in splice.pieces if isinstance(piece, ItemSpan)]


def _is_in(splice: Splice, span: ItemSpan) -> bool:
    """An insertion belongs to the text before it."""
    return span.holds(splice.start, splice.end) and splice.end > span.start


def _edited(piece: Piece, splices: Iterable[Splice]) -> Iterator[Piece]:
    if isinstance(piece, bytes):
        yield piece
        return
    start = piece.start
    for splice in in_order(splice for splice in splices if _is_in(splice, piece)):
        yield ItemSpan(start, splice.start)
        yield from splice.pieces or [splice.text]
        start = splice.end
    yield ItemSpan(start, piece.end)


def _rendered(data: bytes, pieces: Iterable[Piece]) -> bytes:
    parts = []
    for piece in pieces:
        if isinstance(piece, bytes):
            parts.append(piece)
        else:
            parts.append(data[piece.start : piece.end])
    return b"".join(parts)
