"""From a request to a bundle: what was asked for by name, then its uses, then what ranks best."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING

from weline_py.graph import Graph
from weline_py.index import Index, IndexStatus
from weline_py.index.updater import Progress
from weline_py.retrieval.bundle import Bundle
from weline_py.retrieval.continuation import after_places, reserve_for
from weline_py.retrieval.cursor import Cursor
from weline_py.retrieval.filling import fill_in_order
from weline_py.retrieval.impacts import impacts_text, reach_of
from weline_py.retrieval.literals import Literal, find_literal
from weline_py.retrieval.outlines import outline_text
from weline_py.retrieval.page import Page
from weline_py.retrieval.places import END, Finding, Place, Tier
from weline_py.retrieval.ranked import add_ranked
from weline_py.retrieval.reading import path_places, path_remarks
from weline_py.retrieval.request import BundleRequest, size_of
from weline_py.retrieval.scope import NamedPaths, Scope, resolve_scope, sort_paths
from weline_py.retrieval.sources import Sources
from weline_py.retrieval.symbols import SymbolFinder

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import Ranker

_CONTEXT_LINES = 2
_MOST_IMPACTS = 3
_OUTLINED_FILES = 8
_NO_MATCH = (
    "Nothing matches the task. Add words that the code would use, in English if it is, "
    "or give `symbols`, `search` or `paths`."
)


class Retriever:
    """Safe to share between threads."""

    def __init__(self, index: Index, graph: Graph) -> None:
        self._index = index
        self._graph = graph

    @cached_property
    def _ranker(self) -> "Ranker":
        from weline_py.retrieval.ranking.ranker import Ranker

        return Ranker(self._index)

    def bundle(
        self,
        request: BundleRequest,
        *,
        wait_seconds: float | None,
        progress: Progress | None = None,
        warnings: Sequence[str] = (),
    ) -> Bundle:
        index, cursor = self._index, Cursor.parse(request.cursor) if request.cursor else None
        named = sort_paths(index, request.paths)
        status = _freshen(index, request, named, wait_seconds, progress)
        scope, sources = resolve_scope(index, request, named), Sources(index)
        remarks = [] if cursor else [*scope.remarks, *path_remarks(named, sources)]
        bundle = Bundle(status, (*warnings, *_index_warning(status), *remarks))
        if request.outline:
            return self._outline(request, named, scope, bundle)
        finder = SymbolFinder(
            index, self._graph, sources, scope, int(request.budget_bytes * 0.85) - 400, status.complete
        )
        findings = [
            *map(finder.find, dict.fromkeys(request.symbols)),
            *(
                find_literal(index, sources, scope, text, complete=status.complete)
                for text in dict.fromkeys(request.search)
            ),
        ]
        places = [*path_places(request, named, scope, sources), *(p for found in findings for p in found.places)]
        places.sort(key=lambda place: place.position)
        if cursor:
            return self._paged(request, named, scope, sources, cursor.resume(places, sources), [], bundle)
        code = [found for found in finder.definitions if found.symbol.kind != "section"][:_MOST_IMPACTS]
        impacts = tuple(reach_of(index, self._graph, found, "requested_symbol") for found in code)
        bundle = replace(bundle, impacts=impacts, head=impacts_text(impacts, request.budget_bytes // 25))
        return self._paged(request, named, scope, sources, places, findings, bundle)

    def await_feedback(self, query_id: str, request: BundleRequest, bundle: Bundle) -> None:
        from weline_py.retrieval.ranking.task import Task

        paths = list(dict.fromkeys(region.path for region in bundle.regions))
        self._index.feedback.note_query(query_id, Task.parse(request.task).title, paths)

    def _paged(
        self,
        request: BundleRequest,
        named: NamedPaths,
        scope: Scope,
        sources: Sources,
        places: list[Place],
        findings: list[Finding],
        bundle: Bundle,
    ) -> Bundle:
        warnings, findings = _within(request.budget_bytes // 3, list(bundle.warnings), findings)
        lines = [*warnings, *(found.summary(all_shown=False) for found in findings)]
        room = request.budget_bytes - sum(size_of(line) + 1 for line in lines) - size_of(bundle.head)
        page, left = _fill(sources, request, places, room)
        summary = (found.summary(all_shown=all(place.subject != found.subject for place in left)) for found in findings)
        bundle = replace(bundle, warnings=tuple(warnings), summary=tuple(summary), regions=tuple(page.regions()))
        only_long_files_left = all(place.tier is Tier.REMAINDER and place.last == END for place in left)
        if request.task and only_long_files_left and (left or not _only_files(request, named)):
            long_files = [place.path for place in places if left and place.last == END]
            if ranking := self._ranker.rank(request.task, scope, long_files):
                if left:
                    page, _ = _fill(sources, request, [p for p in places if p.tier < Tier.REMAINDER], room)
                page.limit = room
                return add_ranked(self._index, self._graph, request, ranking, page, bundle, whole=bool(left))
        if left:
            cursor = Cursor.at(left[0], sources)
            return replace(
                bundle, continuation=after_places(request, left, cursor, room - page.size, stuck=not page.size)
            )
        if page.size or bundle.summary or not (request.cursor or request.task):
            return bundle
        return replace(bundle, summary=("Nothing is left after this cursor." if request.cursor else _NO_MATCH,))

    def _outline(self, request: BundleRequest, named: NamedPaths, scope: Scope, bundle: Bundle) -> Bundle:
        index = self._index
        paths = [found.path for name in request.symbols for found in index.find_symbols(name, every_scope=True)]
        paths += [p for text in request.search for p in index.files_with_text(text, Literal(text).needle)]
        if request.task and (ranking := self._ranker.rank(request.task, scope, named.single_files)):
            paths += list(ranking.files)[:_OUTLINED_FILES]
        if not (request.task or request.symbols or request.search):
            paths = sorted(index.paths() if scope.within is None else scope.within)
        elif not paths:
            return replace(bundle, summary=(_NO_MATCH,))
        room = request.budget_bytes - sum(size_of(line) + 1 for line in bundle.warnings)
        return replace(
            bundle, head=outline_text(index, list(filter(scope.allows, dict.fromkeys(paths))), named.ranges, room)
        )


def _only_files(request: BundleRequest, named: NamedPaths) -> bool:
    return bool(request.paths) and not (named.folders or named.others)


def _freshen(
    index: Index, request: BundleRequest, named: NamedPaths, seconds: float | None, progress: Progress | None
) -> IndexStatus:
    """A call that only names files is answered without a look at the others, also during a first build."""
    index.include(named.single_files)
    if _only_files(request, named) and not (request.symbols or request.module):
        return IndexStatus(len(index.catalog.indexed), 0, index.revision)
    started, status = monotonic(), index.refresh(seconds, progress)
    if request.task and status.complete:
        index.history.refresh(None if seconds is None else max(0.0, started + seconds - monotonic()))
    return status


def _index_warning(status: IndexStatus) -> list[str]:
    if status.complete:
        return []
    return [f"The index is still being built: this covers {status.files} files, {status.pending} are to do. Ask again."]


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
