"""Which places of a name a rename takes: the certain ones, and the others as the plan decides."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from weline_py.editing.failures import RefusalError, quoted_line
from weline_py.editing.operations.base import Refactoring
from weline_py.errors import ErrorCode
from weline_py.graph import Occurrence
from weline_py.words.phrases import counted, listed

_LISTING_BYTES = 7_000


def choose(
    operation: Refactoring, name: str, places: Sequence[Occurrence], contents: Mapping[str, bytes]
) -> list[Occurrence]:
    """The narrowest entry of `include` and `exclude` that names a place decides it."""
    spellings = {place: _spellings(place, contents[place.path]) for place in places}
    named: defaultdict[str, list[Occurrence]] = defaultdict(list)
    for place in places:
        for spelling in spellings[place]:
            named[spelling].append(place)
    if both := set(operation.include) & set(operation.exclude):
        raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, f"Both `include` and `exclude` have {listed(sorted(both))}.")
    entries = [*operation.include, *operation.exclude]
    if unknown := [entry for entry in entries if entry not in named and entry != "all"]:
        message = f"`{name}` is not at {listed(unknown)}. Leave that out, to have the places listed as they are now."
        raise RefusalError(ErrorCode.EDIT_RENAME_UNCERTAIN, message)
    # An entry means the doubtful uses that it covers; only where there are none, whatever else is there.
    meant = {entry: set(filter(is_doubtful, named[entry])) or set(named[entry]) for entry in entries}
    meant["all"] = set(filter(is_doubtful, places)) if "all" in entries else set()
    chosen = []
    undecided = []
    for place in places:
        entry = next((spelling for spelling in (*spellings[place], "all") if place in meant.get(spelling, ())), None)
        if entry in operation.include or (entry is None and place.certain):
            chosen.append(place)
        elif entry is None and is_doubtful(place):
            undecided.append(place)
    if undecided:
        raise _undecided(name, undecided, sum(place.certain for place in chosen), spellings, contents)
    return chosen


def is_doubtful(place: Occurrence) -> bool:
    return not place.certain and not place.is_mention


def _spellings(place: Occurrence, data: bytes) -> tuple[str, str, str]:
    """The three ways in which `include` and `exclude` can name a place, the narrowest first."""
    column = place.start_byte - data.rfind(b"\n", 0, place.start_byte)
    return f"{place.path}:{place.line}:{column}", f"{place.path}:{place.line}", place.path


def _undecided(
    name: str,
    places: Sequence[Occurrence],
    certain: int,
    spellings: Mapping[Occurrence, tuple[str, str, str]],
    contents: Mapping[str, bytes],
) -> RefusalError:
    lines = [
        f"`{name}` is certain at {counted(certain, 'place')}, and matches by name only at {len(places)} more. "
        'Decide those with `include` and `exclude`: ["all"], or entries as below, or whole files. The narrowest wins.'
    ]
    on_line = Counter((place.path, place.line) for place in places)
    room = _LISTING_BYTES
    unlisted = Counter[str]()
    for place in places:
        if room <= 0:
            unlisted[place.path] += 1
            continue
        with_column, with_line, _ = spellings[place]
        spelling = with_column if on_line[place.path, place.line] > 1 else with_line
        lines.append(f"{spelling}: {quoted_line(contents[place.path], place.start_byte)}")
        room -= len(lines[-1].encode())
    if unlisted:
        lines.append(f"And in {listed((f'{path} ({count})' for path, count in unlisted.items()), 30)}.")
    return RefusalError(ErrorCode.EDIT_RENAME_UNCERTAIN, "\n".join(lines))
