"""The lines and files of a request whose history is wanted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from weline_py.errors import ErrorCode, WelineError
from weline_py.regions import Source
from weline_py.retrieval.history.model import HistoryTarget
from weline_py.retrieval.places import Place, SearchResult, Tier
from weline_py.retrieval.reading import Reading
from weline_py.retrieval.request import BundleRequest
from weline_py.retrieval.scope import NamedPaths
from weline_py.retrieval.sources import Sources
from weline_py.workspace.roles import kind_of

if TYPE_CHECKING:
    from weline_py.retrieval.ranking.ranker import Ranking

_MOST_GUESSED = 3  # Of the places that the caller did not name.
_MOST_CHUNKS = 12
_LINES_AROUND = 6
_LONGEST_FUNCTION = 80
_NOTHING_TO_FOLLOW = (
    "history has nothing to follow. Give `symbols`, a `search` or a `task` that matches, "
    "or in `read` a file, file:10-80 or file:Symbol."
)


class NothingToFollowError(WelineError):
    def __init__(self, remarks: Sequence[str]) -> None:
        super().__init__(ErrorCode.VALIDATION_FAILED, " ".join([_NOTHING_TO_FOLLOW, *remarks]))


def history_targets(
    request: BundleRequest, named: NamedPaths, reading: Reading, findings: Sequence[SearchResult], sources: Sources
) -> list[HistoryTarget]:
    """Only files that may be shown. Beside `symbols`, a file in `paths` only chooses among the definitions."""
    targets = [target for found in findings for target in _definitions(found, sources)]
    for path, first, last in (*reading.named.ranges, *named.ranges):
        source = sources.get(path)
        if source and first <= source.line_count:
            targets.append(HistoryTarget(path, range(first - 1, min(last, source.line_count))))
    files = list(reading.named.files)
    if not request.symbols:
        files += named.files
    targets += [HistoryTarget(path) for path in files if sources.data(path) is not None]
    targets += _around_matches(findings, targets, sources)
    return list(dict.fromkeys(targets))


def likely_targets(ranking: "Ranking", sources: Sources) -> list[HistoryTarget]:
    """For a task that names no code: the functions that rank best. A test breaks nothing, so it comes last."""
    shortlist = ranking.shortlist
    chunks = (-ranking.chances).argsort(kind="stable")[:_MOST_CHUNKS].tolist()
    paths = {chunk: ranking.paths[shortlist.file_of[chunk]] for chunk in chunks}
    targets: dict[HistoryTarget, None] = {}
    for chunk in sorted(chunks, key=lambda chunk: _is_test_or_prose(paths[chunk])):
        source = sources.get(paths[chunk])
        first = int(shortlist.chunk["first"][chunk])
        last = int(shortlist.chunk["last"][chunk])
        if source and last <= source.line_count:
            targets[_function_or_lines(source, first, last)] = None
        if len(targets) == _MOST_GUESSED:
            break
    return list(targets)


def _around_matches(
    findings: Sequence[SearchResult], named: Sequence[HistoryTarget], sources: Sources
) -> list[HistoryTarget]:
    """The first matches of `search`, each with the lines around it."""
    matches = [place for found in findings for place in found.places if place.tier is Tier.MATCH]
    in_code = [place for place in matches if not _is_test_or_prose(place.path)]
    targets: list[HistoryTarget] = []
    for place in in_code or matches:
        source = sources.get(place.path)
        if source is None or any(_covers(target, place) for target in (*named, *targets)):
            continue
        function = source.function_at(place.first)
        first = max(place.first - _LINES_AROUND, function.start_line if function else 1)
        last = min(place.first + _LINES_AROUND, function.end_line if function else source.line_count)
        targets.append(HistoryTarget(place.path, range(first - 1, last)))
        if len(targets) == _MOST_GUESSED:
            break
    return targets


def _covers(target: HistoryTarget, place: Place) -> bool:
    return target.path == place.path and (target.span is None or place.first - 1 in target.span)


def _is_test_or_prose(path: str) -> bool:
    return kind_of(path) not in ("code", "config")


def _function_or_lines(source: Source, first: int, last: int) -> HistoryTarget:
    """In a long function, the last commits are mostly about other lines."""
    function = source.function_at(first)
    if function is None or function.end_line - function.start_line > _LONGEST_FUNCTION:
        return HistoryTarget(source.path, range(first - 1, last))
    span = range(function.start_line - 1, function.end_line)
    return HistoryTarget(source.path, span, source.handle(function), function.name)


def _definitions(found: SearchResult, sources: Sources) -> list[HistoryTarget]:
    targets = []
    for place, following in zip(found.places, [*found.places[1:], None], strict=False):
        source = sources.get(place.path)
        if source is None or place.tier is not Tier.DEFINITION:
            continue
        last = place.last
        # A definition that is too long for the budget comes as its head and the rest.
        if following and following.tier is Tier.REMAINDER:
            last = following.last
        span = range(place.first - 1, last)
        if symbol := place.symbol or source.enclosing(place.first, last):
            targets.append(HistoryTarget(place.path, span, source.handle(symbol), symbol.name))
        else:
            targets.append(HistoryTarget(place.path, span))
    return targets
