"""The first stage of a bundle: bring the index up to date, and find the files that the request's paths mean."""

from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

from weline_py.index import Index, IndexStatus
from weline_py.index.early_start import Refresh
from weline_py.index.updater import Progress
from weline_py.retrieval.cursor import AFTER_CODE, Cursor, split_cursor
from weline_py.retrieval.first_files import files_matching
from weline_py.retrieval.reading import Reading, path_remarks, resolve_reading, sort_reading
from weline_py.retrieval.request import BundleRequest
from weline_py.retrieval.scope import NamedPaths, Scope, resolve_scope, sort_paths
from weline_py.retrieval.sources import Sources


@dataclass(frozen=True, slots=True)
class ResolvedRequest:
    request: BundleRequest
    is_later_page: bool
    cursor: Cursor | None  # None on the first page, and once all the code has been shown.
    named: NamedPaths
    reading: Reading
    scope: Scope
    sources: Sources
    status: IndexStatus
    path_remarks: list[str]


def resolve_request(
    index: Index, refresh: Refresh, request: BundleRequest, wait_seconds: float | None, progress: Progress | None
) -> ResolvedRequest:
    position, history_from = split_cursor(request.cursor)
    request = replace(request, history_from=history_from)
    cursor = None if position in ("", AFTER_CODE) else Cursor.parse(position)
    named = sort_paths(index, request.paths)
    reading = sort_reading(index, request.read)
    status = _freshen(index, refresh, request, named, reading, wait_seconds, progress)
    scope = resolve_scope(index, request, named)
    resolve_reading(index, reading)
    sources = Sources(index)
    remarks = [*scope.remarks, *reading.remarks]
    remarks += path_remarks(index, named, sources)
    remarks += path_remarks(index, reading.named, sources)
    return ResolvedRequest(request, bool(position), cursor, named, reading, scope, sources, status, remarks)


def names_only_files(request: BundleRequest, named: NamedPaths) -> bool:
    return bool(request.paths) and not (named.folders or named.others)


def _freshen(
    index: Index,
    refresh: Refresh,
    request: BundleRequest,
    named: NamedPaths,
    reading: Reading,
    seconds: float | None,
    progress: Progress | None,
) -> IndexStatus:
    """A call that only names files is answered without a look at the others, also during a first build."""
    index.include([*named.single_files, *reading.named.single_files])
    only_reads = request.read and not (request.paths or request.asks_to_rank)
    stays_in_files = only_reads or names_only_files(request, named)
    # A search that finds nothing in its files counts the matches outside them.
    looks_further = request.asks_for_occurrences or request.module or reading.named.folders or reading.named.others
    if stays_in_files and not looks_further:
        return IndexStatus(len(index.catalog.indexed), 0, index.revision)
    started = monotonic()
    choose_first = None
    # Whoever asks for every occurrence, or is willing to wait, gets the whole index.
    if request.hints and not request.asks_for_occurrences and seconds is not None:
        choose_first = partial(files_matching, index, request.hints)
    status = refresh(seconds, progress, choose_first)
    if request.asks_to_rank and status.complete:
        index.history.refresh(None if seconds is None else max(0.0, started + seconds - monotonic()))
    return status
