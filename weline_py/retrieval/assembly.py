"""From a request to a bundle: what was asked for by name, then its uses, then what ranks best."""

from collections.abc import Sequence

from weline_py.graph import Graph
from weline_py.index import Index, IndexStatus
from weline_py.index.updater import Progress
from weline_py.retrieval.bundle import Bundle
from weline_py.retrieval.continuation import Continuation, after_pieces, after_places, reserve_for
from weline_py.retrieval.cursor import Cursor
from weline_py.retrieval.filling import fill_in_order
from weline_py.retrieval.literals import find_literal
from weline_py.retrieval.packing import pack, pieces_of
from weline_py.retrieval.page import Page
from weline_py.retrieval.places import END, Finding, Place, Tier
from weline_py.retrieval.reading import path_places, path_remarks
from weline_py.retrieval.request import BundleRequest, size_of
from weline_py.retrieval.scope import NamedPaths, Scope, resolve_scope, sort_paths
from weline_py.retrieval.sources import Sources
from weline_py.retrieval.symbols import SymbolFinder

_CONTEXT_LINES = 2
_NO_MATCH = "Nothing matches the task. Use words that the code would use, or give `symbols`, `search` or `paths`."
_LEAST_CHANCE = 0.0005
_LEAST_CHANCE_BESIDE_NAMES = 0.15


def make_bundle(
    index: Index,
    graph: Graph,
    request: BundleRequest,
    *,
    wait_seconds: float | None,
    progress: Progress | None = None,
    warnings: Sequence[str] = (),
) -> Bundle:
    cursor = Cursor.parse(request.cursor) if request.cursor else None
    named = sort_paths(index, request.paths)
    status = _freshen(index, request, named, wait_seconds, progress)
    scope, sources = resolve_scope(index, request, named), Sources(index)
    findings = _findings(index, graph, request, scope, sources, status.complete)
    places = [*path_places(request, named, scope, sources), *(place for found in findings for place in found.places)]
    places.sort(key=lambda place: place.position)
    places = cursor.resume(places, sources) if cursor else places
    warnings = [
        *warnings,
        *_index_warning(status),
        *([] if cursor else [*scope.remarks, *path_remarks(named, sources)]),
    ]
    warnings, findings = _within(request.budget_bytes // 3, warnings, findings if not cursor else [])
    head_bytes = sum(size_of(line) + 1 for line in [*warnings, *(found.summary(all_shown=False) for found in findings)])
    page, left = _fill(sources, request, places, request.budget_bytes - head_bytes)
    room = request.budget_bytes - head_bytes
    only_long_files_left = all(place.tier is Tier.REMAINDER and place.last == END for place in left)
    summary = [found.summary(all_shown=all(place.subject != found.subject for place in left)) for found in findings]
    if request.task and only_long_files_left and (left or not _only_files(request, named)):
        if left:
            page, _ = _fill(sources, request, [place for place in places if place.tier < Tier.REMAINDER], room)
        continuation = _add_ranked(
            index, request, scope, page, room, [place.path for place in places if left and place.last == END]
        )
        if not page.size and not summary:
            summary = [_NO_MATCH]
    elif left:
        continuation = after_places(request, left, Cursor.at(left[0], sources), room - page.size, stuck=not page.size)
    else:
        continuation = Continuation()
    if cursor and not page.size and not continuation.text:
        summary = ["Nothing is left after this cursor."]
    return Bundle(tuple(summary), tuple(warnings), tuple(page.regions()), continuation, status)


def _only_files(request: BundleRequest, named: NamedPaths) -> bool:
    return bool(request.paths) and not (named.folders or named.others)


def _freshen(
    index: Index, request: BundleRequest, named: NamedPaths, seconds: float | None, progress: Progress | None
) -> IndexStatus:
    """A call that only names files is answered without a look at the others, also during a first build."""
    index.include(named.single_files)
    if _only_files(request, named) and not (request.symbols or request.module):
        return IndexStatus(len(index.catalog.indexed), 0, index.revision)
    return index.refresh(seconds, progress)


def _index_warning(status: IndexStatus) -> list[str]:
    if status.complete:
        return []
    return [f"The index is still being built: this covers {status.files} files, {status.pending} are to do. Ask again."]


def _findings(
    index: Index, graph: Graph, request: BundleRequest, scope: Scope, sources: Sources, complete: bool
) -> list[Finding]:
    finder = SymbolFinder(index, graph, sources, scope, int(request.budget_bytes * 0.85) - 400, complete)
    return [
        *map(finder.find, dict.fromkeys(request.symbols)),
        *(find_literal(index, sources, scope, text, complete=complete) for text in dict.fromkeys(request.search)),
    ]


def _within(room: int, warnings: list[str], findings: list[Finding]) -> tuple[list[str], list[Finding]]:
    """Keep the head of the answer from taking the place of the code."""
    kept_warnings, kept_findings = [], []
    for line in warnings:
        if (room := room - size_of(line) - 1) >= 0:
            kept_warnings.append(line)
    for found in findings:
        if (room := room - size_of(found.summary(all_shown=False)) - 1) >= 0:
            kept_findings.append(found)
    if dropped := len(warnings) + len(findings) - len(kept_warnings) - len(kept_findings):
        kept_warnings.append(f"{dropped} lines of summary need a larger token_budget.")
    return kept_warnings, kept_findings


def _fill(sources: Sources, request: BundleRequest, places: list[Place], room: int) -> tuple[Page, list[Place]]:
    """With context if all fits so. Else without, and at last with room for the call that fetches the rest."""
    attempts = [(_CONTEXT_LINES, room)]
    if any(place.is_occurrence for place in places):
        attempts.append((0, room))
    for context_lines, limit in attempts:
        page = Page(sources, request, limit)
        if not fill_in_order(page, places, context_lines):
            return page, []
    page = Page(sources, request, room - reserve_for(request, places))
    return page, fill_in_order(page, places, 0)


def _add_ranked(
    index: Index, request: BundleRequest, scope: Scope, page: Page, room: int, long_files: list[str]
) -> Continuation:
    """`long_files` were asked for by name and do not fit whole, so no part of them is filler."""
    from weline_py.retrieval.ranking.ranker import rank

    beside_names = bool(page.size and (request.symbols or request.search)) and not long_files
    page.limit = min(room - max(200, room // 32), page.size + room // 10 if beside_names else room)
    pieces = pieces_of(page, rank(index, request.task, scope, long_files).chunks)
    left = pack(page, pieces, 0 if long_files else _LEAST_CHANCE_BESIDE_NAMES if beside_names else _LEAST_CHANCE)
    return after_pieces(request, left, room - page.size)
