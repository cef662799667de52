"""The places that `paths` asks to see."""

from weline_py.regions import shown_guard
from weline_py.retrieval.places import END, Place, Tier, counted
from weline_py.retrieval.request import BundleRequest
from weline_py.retrieval.scope import NamedPaths, Scope
from weline_py.retrieval.sources import Sources

_SHARE_BEFORE_USES = 0.6


def path_places(request: BundleRequest, named: NamedPaths, scope: Scope, sources: Sources) -> list[Place]:
    """Ranges always. Files unless they only confine a `search`. Folders and globs only when nothing else is asked."""
    places = []
    for path, first, last in _merged(named.ranges):
        if (source := sources.get(path)) and first <= source.line_count:
            places.append(Place(Tier.REQUESTED, path, first, last, source.line_starts[first - 1]))
    files = [] if request.search and not request.task else list(dict.fromkeys(named.files))
    size = sum(len(sources.data(path) or b"") for path in files)
    short = size <= _SHARE_BEFORE_USES * request.budget_bytes
    places += [Place(Tier.REQUESTED if short else Tier.REMAINDER, path) for path in files]
    if not (request.task or request.symbols or request.search):
        covered = (scope.within or frozenset()).difference(named.single_files)
        places += [Place(Tier.REMAINDER, path) for path in covered if scope.keeps(path)]
    return places


def path_remarks(named: NamedPaths, sources: Sources) -> list[str]:
    remarks = []
    for path in named.single_files:
        source = sources.get(path)
        if source is None:
            remarks.append(f"{path} is not shown: it is binary, secret, unreadable, or above editing.max_file_bytes.")
        elif not source.line_count:
            remarks.append(f"{path} is empty: file={shown_guard(source.sha256)}")
        elif any(path == other and first > source.line_count for other, first, _ in named.ranges):
            remarks.append(f"{path} has only {counted(source.line_count, 'line')}.")
    return remarks


def _merged(ranges: list[tuple[str, int, int]]) -> list[tuple[str, int, int]]:
    merged: list[tuple[str, int, int]] = []
    for path, first, last in sorted(ranges):
        if merged and merged[-1][0] == path and first <= merged[-1][2] + 1:
            merged[-1] = (path, merged[-1][1], min(END, max(last, merged[-1][2])))
        else:
            merged.append((path, first, last))
    return merged
