"""Add to a page what ranks best for the task, with the overview that goes before it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from weline_py.graph import Graph
from weline_py.index import Index
from weline_py.retrieval.bundle import Bundle
from weline_py.retrieval.continuation import after_pieces
from weline_py.retrieval.explanation import explain
from weline_py.retrieval.impacts import Reach, impacts_text, reach_of
from weline_py.retrieval.overview import overview_of
from weline_py.retrieval.packing import Piece, pack, ranked_pieces
from weline_py.retrieval.page import Page
from weline_py.retrieval.request import BundleRequest, size_of

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import Ranking

_LEAST_CHANCE = 0.0003
_LEAST_CHANCE_BESIDE_NAMES = 0.15
_TOP_SYMBOL_CHANCE = 0.12
_TOP_SYMBOLS = 2
# Shares of the budget. Together they stay within a tenth.
_REMARK_SHARE, _OVERVIEW_SHARE, _IMPACT_SHARE = 0.03, 0.05, 0.02
_NEXT_SHARE = 0.025
_LEAST_NEXT_BYTES = 100


def add_ranked(
    index: Index, graph: Graph, request: BundleRequest, ranking: "Ranking", page: Page, bundle: Bundle, *, whole: bool
) -> Bundle:
    """With `whole`, the files were asked for by name, so no part of them is filler."""
    room, named_paths, budget = page.limit, page.paths, request.budget_bytes
    pieces = ranked_pieces(ranking, budget)
    if page.has_caps:
        pieces.sort(key=lambda piece: -piece.chance)
    if page.size and (request.symbols or request.search) and not whole:
        page.limit = min(room, page.size + room // 10)
        pack(page, pieces, _LEAST_CHANCE_BESIDE_NAMES)
        return replace(bundle, regions=tuple(page.regions()))
    if (remarks := sum(size_of(line) + 1 for line in ranking.remarks)) <= min(page.room, budget * _REMARK_SHARE):
        bundle, room = replace(bundle, warnings=bundle.warnings + ranking.remarks), room - remarks
    impacts = bundle.impacts or _top_impacts(index, graph, pieces)
    impact_lines = bundle.head or impacts_text(impacts, min(page.room, int(budget * _IMPACT_SHARE)))
    overview = overview_of(index, ranking, pieces, complete=bundle.status.complete)
    overview_room = size_of(overview.text(min(page.room // 2, int(budget * _OVERVIEW_SHARE))))
    room -= size_of(impact_lines) - size_of(bundle.head)
    next_room = max(_LEAST_NEXT_BYTES + size_of(request.repository), int(budget * _NEXT_SHARE))
    page.limit = room - overview_room - next_room
    shown, left = pack(page, pieces, 0 if whole else _LEAST_CHANCE)
    overview = overview.showing(shown)
    overview_lines = overview.text(overview_room)
    return replace(
        bundle,
        head=overview_lines + impact_lines,
        regions=tuple(page.regions([p for p in dict.fromkeys([*named_paths, *ranking.files]) if p in page.paths])),
        continuation=after_pieces(request, left, min(room - page.size - size_of(overview_lines), 2 * next_room)),
        overview=overview,
        impacts=impacts,
        explanation=explain(ranking, shown) if request.explain else "",
    )


def _top_impacts(index: Index, graph: Graph, pieces: Sequence[Piece]) -> tuple[Reach, ...]:
    best = sorted(pieces, key=lambda piece: -piece.chance)[:_TOP_SYMBOLS]
    likely = [piece for piece in best if piece is best[0] or piece.chance >= _TOP_SYMBOL_CHANCE]
    found = dict.fromkeys(index.definition_at(piece.path, piece.first) for piece in likely)
    return tuple(
        reach_of(index, graph, top, "selected_region") for top in found if top and top.symbol.kind != "section"
    )
