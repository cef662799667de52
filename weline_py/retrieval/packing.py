"""Spend what is left of the budget on the ranked chunks that are likeliest for their size."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from weline_py.regions import Source
from weline_py.retrieval.page import Page
from weline_py.retrieval.places import Place, Tier

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import RankedChunk

_HEADING_BYTES = 60
_WHOLE_FUNCTION_BYTES = 2400
_SMALLEST_ROOM = 120
_MOST_MISSES = 12


@dataclass(frozen=True, slots=True)
class Piece:
    """A function, or a chunk of one that is too long to take or leave whole."""

    path: str
    first: int
    last: int
    size: int
    chance: float

    @property
    def worth(self) -> float:
        return self.chance / (self.size + _HEADING_BYTES)


def pieces_of(page: Page, chunks: "list[RankedChunk]") -> list[Piece]:
    """The best for its size first."""
    by_file: defaultdict[str, list[RankedChunk]] = defaultdict(list)
    for chunk in chunks:
        by_file[chunk.path].append(chunk)
    pieces = [
        piece
        for path, own in by_file.items()
        if (source := page.sources.get(path))
        for piece in _file_pieces(source, own, min(_WHOLE_FUNCTION_BYTES, page.limit // 6))
    ]
    return sorted(pieces, key=lambda piece: -piece.worth)


def _file_pieces(source: Source, chunks: "list[RankedChunk]", whole_bytes: int) -> list[Piece]:
    inner_lines = {
        line
        for symbol in source.outline.symbols
        if symbol.kind in ("function", "method") and symbol.end_byte - symbol.start_byte <= whole_bytes
        for line in range(symbol.start_line + 1, symbol.end_line + 1)
    }
    pieces: list[Piece] = []
    for chunk in chunks:
        first, last, chance = chunk.first, min(chunk.last, source.line_count), chunk.chance
        if first > last:
            break
        if pieces and first in inner_lines:
            before = pieces.pop()
            first, chance = before.first, before.chance + chance
        pieces.append(Piece(source.path, first, last, source.line_starts[last] - source.line_starts[first - 1], chance))
    return pieces


def pack(page: Page, pieces: list[Piece], least_chance: float) -> list[Piece]:
    """Returns the pieces that were worth showing and did not fit."""
    left: list[Piece] = []
    for piece in pieces:
        if piece.chance < least_chance or page.shows(piece.path, piece.first, piece.last):
            continue
        source = page.sources.get(piece.path)
        place = Place(Tier.RANKED, piece.path, piece.first, piece.last)
        has_room = page.room >= _SMALLEST_ROOM and len(left) < _MOST_MISSES
        if not (source and has_room and page.add(source, place, piece.first, piece.last)):
            left.append(piece)
    return left
