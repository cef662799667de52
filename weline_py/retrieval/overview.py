"""What stands before the code of a task's bundle: the likely files, and how much of them is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from weline_py.index import Index
from weline_py.regions.region import printable_path
from weline_py.retrieval.packing import Piece
from weline_py.retrieval.request import size_of
from weline_py.workspace.roles import role_of

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import Ranking

_MOST_FILES = 8
_LIKELY = 0.03
_OUTLINED_SYMBOLS = 3
# Of the chance. `benchmarks/quality.py` reports how often the verdict is right.
_LIKELY_COMPLETE = 0.85


@dataclass(frozen=True, slots=True)
class Candidate:
    path: str
    chance: float
    role: str
    outline: tuple[str, ...]  # Its likeliest symbols.
    is_shown: bool = False

    def text(self) -> str:
        notes = [self.role, f"{self.chance:.0%}", *["not shown"] * (not self.is_shown)]
        return f"{printable_path(self.path)} ({', '.join(notes)}){': ' * bool(self.outline)}{', '.join(self.outline)}\n"


@dataclass(frozen=True, slots=True)
class Overview:
    candidates: tuple[Candidate, ...] = ()
    shortlisted_chance: float = 0.0  # That a changed line is in one of the files whose places were ranked.
    shown_chance: float = 0.0
    index_is_complete: bool = True
    is_weak: bool = False

    @property
    def is_likely_complete(self) -> bool:
        return self.index_is_complete and not self.is_weak and self.shown_chance >= _LIKELY_COMPLETE

    @property
    def likely(self) -> list[Candidate]:
        return [found for at, found in enumerate(self.candidates) if not at or found.chance >= _LIKELY]

    def showing(self, pieces: Sequence[Piece]) -> "Overview":
        paths = {piece.path for piece in pieces}
        candidates = tuple(replace(found, is_shown=found.path in paths) for found in self.candidates)
        return replace(
            self, candidates=candidates, shown_chance=self.shortlisted_chance * sum(p.chance for p in pieces)
        )

    def text(self, room: int) -> str:
        coverage = "likely complete" if self.is_likely_complete else "partial"
        verdict = (
            "Weak match: no file has most of the task's words."
            if self.is_weak
            else f"Coverage, as an estimate: {coverage}."
        )
        text = f"{verdict} Likely files:\n"
        for at, candidate in enumerate(self.likely):
            if size_of(text + candidate.text()) > room:
                return text if at else f"{verdict}\n" * (size_of(verdict) < room)
            text += candidate.text()
        return text if self.candidates else ""


def overview_of(index: Index, ranking: "Ranking", pieces: Sequence[Piece], *, complete: bool) -> Overview:
    files = ranking.files
    candidates = tuple(
        Candidate(path, chance, role_of(path), _outline(index, path, pieces) if chance >= _LIKELY else ())
        for path, chance in list(files.items())[:_MOST_FILES]
    )
    return Overview(candidates, sum(files.values()), index_is_complete=complete, is_weak=ranking.is_weak)


def _outline(index: Index, path: str, pieces: Sequence[Piece]) -> tuple[str, ...]:
    likeliest = sorted((piece for piece in pieces if piece.path == path), key=lambda piece: -piece.chance)
    found = (index.definition_at(path, piece.first) for piece in likeliest[: 2 * _OUTLINED_SYMBOLS])
    return tuple(dict.fromkeys(one.symbol.name[:40] for one in found if one))[:_OUTLINED_SYMBOLS]
