"""Why the best places rank where they do."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from weline_py.regions.region import printable_path
from weline_py.retrieval.packing import Piece

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import Ranking

_EXPLAINED = 12
_LEAST_SHARE = 0.03


def explain(ranking: "Ranking", pieces: Sequence[Piece]) -> str:
    lines = ["", "## Why", "Each signal's share in lifting a file above the others, and a place above the others."]
    for piece in sorted(pieces, key=lambda piece: -piece.chance)[:_EXPLAINED]:
        as_file, as_place = ranking.explain(piece.chunk)
        lines.append(f"{piece.chance:.1%} {printable_path(piece.path)}:{piece.first}-{piece.last}")
        lines += [f"  file:  {_shares(as_file)}", f"  place: {_shares(as_place)}"]
    return "\n".join(lines) + "\n"


def _shares(shares: Mapping[str, float]) -> str:
    ordered = sorted(shares.items(), key=lambda item: -item[1])
    return ", ".join(f"{signal} {share:.0%}" for signal, share in ordered if share >= _LEAST_SHARE) or "none"
