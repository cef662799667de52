"""From a request to a bundle: what was asked for by name, then its uses, then what ranks best."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from weline_py.errors import ErrorCode, WelineError
from weline_py.graph import Graph
from weline_py.index import Index, IndexStatus
from weline_py.index.early_start import Refresh, answer_while_checking
from weline_py.index.updater import Progress
from weline_py.retrieval.bundle import Bundle, FilledPage
from weline_py.retrieval.conflict_notice import conflict_notice
from weline_py.retrieval.continuation import after_places
from weline_py.retrieval.cursor import Cursor
from weline_py.retrieval.filling import fill_page
from weline_py.retrieval.history.model import HistoryTarget
from weline_py.retrieval.history.targets import NothingToFollowError, history_targets, likely_targets
from weline_py.retrieval.impacts import impacts_text, reach_of
from weline_py.retrieval.named_code import NamedCode, find_named_code
from weline_py.retrieval.outlines import outline_text
from weline_py.retrieval.patterns import pattern_of
from weline_py.retrieval.places import END, Place, SearchResult, Tier
from weline_py.retrieval.request import BundleRequest, size_of, size_of_lines
from weline_py.retrieval.resolved_request import ResolvedRequest, names_only_files, resolve_request
from weline_py.retrieval.scope import Scope
from weline_py.retrieval.searching import search_hints

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import Ranker, Ranking

_MOST_IMPACTS = 3
_OUTLINED_FILES = 8
_NO_MATCH = (
    "Nothing matches the task. Give `hints`: names and texts that the code would use, in English if it is. "
    "`search` finds any text, and `outline` gives a map of the repository."
)
_NOT_RANKED = "`read` left no room for the task. Ask for that in a call of its own."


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
        _require_fitting_flags(request)

        def answer(refresh: Refresh) -> Bundle:
            resolved = resolve_request(self._index, refresh, request, wait_seconds, progress)
            return self._assemble(resolved, warnings)

        return answer_while_checking(self._index, answer)

    def await_feedback(self, query_id: str, request: BundleRequest, bundle: Bundle) -> None:
        from weline_py.retrieval.ranking.task import Task

        paths = list(dict.fromkeys(region.path for region in bundle.regions))
        self._index.feedback.note_query(query_id, Task.parse(request.task).title, paths)

    def _assemble(self, resolved: ResolvedRequest, warnings: Sequence[str]) -> Bundle:
        """The stages: find what is named, fill a page with it and the best ranked, and add history."""
        request = resolved.request
        bundle = self._empty_bundle(resolved, warnings)
        if request.outline:
            return self._outline(resolved, bundle)
        code = find_named_code(self._index, self._graph, resolved)
        targets = _history_targets(resolved, code)
        if resolved.is_later_page:
            code = _after_cursor(resolved, code)
        else:
            bundle = self._with_impacts_and_calls(resolved.request, code, bundle)
        if targets:
            return self._paged_with_history(resolved, code, targets, bundle)
        if request.history and not resolved.is_later_page:
            return self._paged_with_guessed_history(resolved, code, bundle)
        return self._paged(resolved, code, bundle)

    def _empty_bundle(self, resolved: ResolvedRequest, warnings: Sequence[str]) -> Bundle:
        lines = [*warnings, *conflict_notice(self._index, resolved.request), *_index_warning(resolved.status)]
        if not resolved.is_later_page:
            lines += resolved.path_remarks
        return Bundle(resolved.status, tuple(lines))

    def _with_impacts_and_calls(self, request: BundleRequest, code: NamedCode, bundle: Bundle) -> Bundle:
        symbols = [found for found in code.definitions if found.symbol.kind != "section"][:_MOST_IMPACTS]
        impacts = tuple(reach_of(self._index, self._graph, found, "requested_symbol") for found in symbols)
        calls = code.callees.text(request.budget_bytes // 5)
        head = calls + impacts_text(impacts, request.budget_bytes // 25)
        return replace(bundle, impacts=lambda: impacts, calls=calls, head=head)

    def _paged_with_history(
        self, resolved: ResolvedRequest, code: NamedCode, targets: list[HistoryTarget], bundle: Bundle
    ) -> Bundle:
        from weline_py.retrieval.history.paging import with_history

        def add_code(request: BundleRequest) -> Bundle:
            return self._paged(replace(resolved, request=request), code, bundle)

        request = resolved.request
        if request.history_from is None or not targets[request.history_from :]:
            return add_code(request)
        return with_history(self._index, resolved.sources, request, targets, code.places, bundle, add_code)

    def _paged_with_guessed_history(self, resolved: ResolvedRequest, code: NamedCode, bundle: Bundle) -> Bundle:
        from weline_py.retrieval.history.guessing import guessed_history

        request = resolved.request
        ranking = self._rank(request, resolved.scope, [], []) if request.asks_to_rank else None
        likely = likely_targets(ranking, resolved.sources) if ranking else []
        section, remarks = guessed_history(self._index, resolved, likely, request.budget_bytes // 2)
        if not (section.text or likely):
            undefined = [one.summary(all_shown=False) for one in code.findings]
            raise NothingToFollowError([*resolved.path_remarks, *undefined, *remarks])
        bundle = replace(bundle, warnings=(*bundle.warnings, *remarks))
        for_code = replace(request, reserved_bytes=request.reserved_bytes + size_of(section.text))
        bundle = self._paged(replace(resolved, request=for_code), code, bundle)
        return replace(bundle, history=section)

    def _paged(self, resolved: ResolvedRequest, code: NamedCode, bundle: Bundle) -> Bundle:
        """Fill one page, sum up what it shows, and say how to get the rest."""
        request = resolved.request
        warnings, findings = _within(request.budget_bytes // 3, list(bundle.warnings), code.findings)
        bundle = replace(bundle, warnings=tuple(warnings))
        room = _room_for_code(request, bundle, findings)
        ranked = None
        if request.asks_to_rank:
            ranked = self._ranked_page(resolved, code.places, room, bundle)
        bundle, page, left = ranked or _unranked_page(resolved, code.places, room, bundle)
        room = _room_for_code(request, bundle, findings)

        unfinished = {place.subject for place in left}
        summary = tuple(found.summary(all_shown=found.subject not in unfinished) for found in findings)
        bundle = replace(bundle, summary=summary, warnings=(*bundle.warnings, *page.remarks()))
        if left:
            if ranked:
                request = replace(request, task="", hints=())  # The next call only goes on with the occurrences.
            cursor = Cursor.at(left[0], resolved.sources, code.layout if request.has_layout else None)
            continuation = after_places(request, left, cursor, room - page.size, stuck=not page.size)
            return replace(bundle, continuation=continuation)
        if ranked or page.size or summary:
            return bundle
        return replace(bundle, summary=_why_empty(request))

    def _ranked_page(
        self, resolved: ResolvedRequest, places: list[Place], room: int, bundle: Bundle
    ) -> FilledPage | None:
        """None when what was asked for by name leaves the ranking no room, or nothing to do."""
        from weline_py.retrieval.ranked import RankedAnswer

        request = resolved.request
        occurrences = [place for place in places if place.is_occurrence]
        by_name = [place for place in places if not place.is_occurrence]
        page, left = fill_page(resolved.sources, request, by_name, room)
        # Of a file in `paths` that does not fit, the ranking chooses the parts.
        long_files = []
        if left:
            long_files = [place.path for place in by_name if place.last == END and place.path in resolved.named.files]
        if any(place.tier is not Tier.REMAINDER or place.path not in long_files for place in left):
            return None
        if not left and not occurrences and names_only_files(request, resolved.named):
            return None
        ranking = self._rank(request, resolved.scope, long_files, occurrences)
        if ranking is None:
            return None
        if left:
            others = [place for place in by_name if place.path not in long_files]
            page, _ = fill_page(resolved.sources, request, others, room)
        page.limit = room
        answer = RankedAnswer(self._index, self._graph, self._ranker, request, resolved.scope, ranking, page)
        return answer.complete(bundle, occurrences, of_long_files=bool(left))

    def _rank(
        self, request: BundleRequest, scope: Scope, named_files: Sequence[str], occurrences: list[Place]
    ) -> "Ranking | None":
        from weline_py.retrieval.ranking.task import Task

        searched = search_hints(self._index, request, occurrences)
        task = Task.parse(request.task, (*request.hints, *request.symbols, *searched))
        return self._ranker.rank(task, scope, named_files)

    def _outline(self, resolved: ResolvedRequest, bundle: Bundle) -> Bundle:
        request = resolved.request
        reading = resolved.reading
        scope = resolved.scope
        found: list[str] = []
        if request.asks_to_rank or request.asks_for_occurrences:
            found = self._matching_files(resolved)
            if not found and not request.read:
                return replace(bundle, summary=(_NO_MATCH,))
        elif request.paths or not request.read:
            found = sorted(self._index.paths() if scope.within is None else scope.within)
        paths = reading.named.single_files
        for spelling, file in reading.symbols:
            paths += _files_defining(self._index, spelling, file)
        paths += reading.covered
        paths += filter(scope.allows, found)
        room = request.budget_bytes - size_of_lines(bundle.warnings)
        ranges = [*resolved.named.ranges, *reading.named.ranges]
        return replace(bundle, head=outline_text(self._index, list(dict.fromkeys(paths)), ranges, room))

    def _matching_files(self, resolved: ResolvedRequest) -> list[str]:
        request = resolved.request
        paths = []
        for name in request.symbols:
            paths += _files_defining(self._index, name, "")
        for text in request.search:
            paths += pattern_of(text, regex=request.regex, ignore_case=request.ignore_case).candidates(self._index)
        if request.asks_to_rank:
            ranking = self._rank(request, resolved.scope, resolved.named.single_files, [])
            if ranking:
                paths += list(ranking.files)[:_OUTLINED_FILES]
        return paths


def _require_fitting_flags(request: BundleRequest) -> None:
    if request.outline and (request.history or request.callees):
        raise WelineError(
            ErrorCode.VALIDATION_FAILED, "outline does not combine with history or callees. Ask in two calls."
        )


def _files_defining(index: Index, spelling: str, file: str) -> list[str]:
    return [file] if file else [found.path for found in index.find_symbols(spelling, every_scope=True)]


def _index_warning(status: IndexStatus) -> list[str]:
    if status.complete:
        return []
    extent = f"this covers {status.files} files, {status.pending} are to do"
    return [f"Partial answer. The index is still being built: {extent}. Ask again."]


def _history_targets(resolved: ResolvedRequest, code: NamedCode) -> list[HistoryTarget]:
    request = resolved.request
    if not request.history:
        return []
    return history_targets(request, resolved.named, resolved.reading, code.findings, resolved.sources)


def _after_cursor(resolved: ResolvedRequest, code: NamedCode) -> NamedCode:
    """The first page has already summed up the findings."""
    places = resolved.cursor.resume(code.places, resolved.sources) if resolved.cursor else []
    return replace(code, places=places, findings=[])


def _room_for_code(request: BundleRequest, bundle: Bundle, findings: list[SearchResult]) -> int:
    summary = [found.summary(all_shown=False) for found in findings]
    return request.budget_bytes - size_of_lines([*bundle.warnings, *summary]) - size_of(bundle.head)


def _unranked_page(resolved: ResolvedRequest, places: list[Place], room: int, bundle: Bundle) -> FilledPage:
    request = resolved.request
    page, left = fill_page(resolved.sources, request, places, room)
    if left and request.asks_to_rank and request.read:
        page, left = fill_page(resolved.sources, request, places, room - size_of_lines([_NOT_RANKED]))
        bundle = replace(bundle, warnings=(*bundle.warnings, _NOT_RANKED))
    return FilledPage(replace(bundle, regions=tuple(page.regions())), page, left)


def _why_empty(request: BundleRequest) -> tuple[str, ...]:
    if request.cursor:
        return ("Nothing is left after this cursor.",)
    if request.asks_to_rank:
        return (_NO_MATCH,)
    return ()


def _within(room: int, warnings: list[str], findings: list[SearchResult]) -> tuple[list[str], list[SearchResult]]:
    """Keep the head of the answer from taking the place of the code."""
    kept_warnings = []
    for line in warnings:
        room -= size_of(line) + 1
        if room >= 0:
            kept_warnings.append(line)
    kept_findings = []
    for found in findings:
        room -= size_of(found.summary(all_shown=False)) + 1
        if room >= 0:
            kept_findings.append(found)
    dropped = len(warnings) + len(findings) - len(kept_warnings) - len(kept_findings)
    if dropped:
        kept_warnings.append(f"{dropped} lines of summary need a larger token_budget.")
    return kept_warnings, kept_findings
