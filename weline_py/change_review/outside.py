"""The last part of a review: where else the diff's names stand, and the short functions that it calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from weline_py.change_review.changed_names import ChangedName
from weline_py.change_review.other_lines import MOST_NAMED_FILES, NameMatches, OtherLine, OtherLines
from weline_py.editing.failures import quoted_line
from weline_py.regions import Region, render_regions
from weline_py.regions.region import file_heading, printable_path
from weline_py.retrieval.request import size_of, size_of_lines
from weline_py.syntax.model import CALLABLE_KINDS
from weline_py.words.markdown import one_line
from weline_py.words.phrases import counted, listed

LEAST_BYTES = 1000
_MOST_BYTES = 10_000
_ENDING_BYTES = 480
_MOST_NAMES = 24
_LONG_NAME = 60
_MOST_MISFITS = 2  # After so many names without room, the rest are not searched for.
_LINES_PER_NAME = 10
_LONGEST_FUNCTION = 40
_SHARE_OF_FUNCTIONS = 3  # Of the room.
_STOPPED = "Further names were not searched for."
_HEADING = "\n## Outside the diff\nThe other lines with its names, by text, in the indexed files on the disk."


@dataclass(frozen=True)
class Outside:
    text: str = ""
    regions: Sequence[Region] = ()


@dataclass
class _Listing:
    room: int
    room_for_functions: int
    lines: list[str] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    listed_places: set[tuple[str, int]] = field(default_factory=set)

    def add(self, matches: NameMatches) -> bool:
        """Whether there was room for it."""
        function = self._function_of(matches)
        others = [line for line in matches.lines if not (function and _lies_in(line, function))]
        new = [line for line in others if _place_of(line) not in self.listed_places]
        shown = new[:_LINES_PER_NAME]
        lines = [_name_line(matches, has_function=function is not None, repeated=len(others) - len(new))]
        lines += map(_listed_line, shown)
        if rest := new[len(shown) :]:
            paths = dict.fromkeys(printable_path(line.source.path) for line in rest)
            lines.append(f"  {len(rest)} more in {listed(paths, 4)}")
        function_size = _size_of_function(function) if function else 0
        size = size_of_lines(lines) + function_size
        if size > self.room:
            return False
        self.room -= size
        self.room_for_functions -= function_size
        self.lines += lines
        self.listed_places.update(map(_place_of, shown))
        if function:
            self.regions.append(function)
        return True

    def _function_of(self, matches: NameMatches) -> Region | None:
        """The one function of this name, if it is short."""
        declarations = [line for line in matches.lines if line.declared]
        if len(declarations) != 1:
            return None
        source = declarations[0].source
        symbol = declarations[0].declared
        if symbol is None or symbol.kind not in CALLABLE_KINDS:
            return None
        if symbol.end_line - symbol.name_line >= _LONGEST_FUNCTION:
            return None
        region = source.symbol_region(symbol, "callee")
        if region in self.regions or _size_of_function(region) > self.room_for_functions:
            return None
        return region


def outside_the_diff(names: Iterable[ChangedName], others: OtherLines, room: int) -> Outside:
    """Nothing if the names are nowhere else, and none is a hint."""
    room = min(room, _MOST_BYTES) - size_of_lines([_HEADING, _STOPPED]) - _ENDING_BYTES
    listing = _Listing(room, room // _SHARE_OF_FUNCTIONS)
    absent = []
    unlisted = []
    has_hint = False
    has_stopped = False
    misfits = 0
    for position, name in enumerate(names):
        if position == _MOST_NAMES or misfits == _MOST_MISFITS:
            has_stopped = True
            break
        has_hint |= name.origin == "hint"
        matches = others.matches_of(name)
        if matches.lines or matches.named_files:
            if not listing.add(matches):
                unlisted.append(name.text)
                misfits += 1
        elif matches.is_too_common:
            unlisted.append(name.text)
        else:
            absent.append(name.text)
    if not (listing.lines or has_hint):
        return Outside()
    ending = _names_line("No other indexed line of this repository has", absent)
    ending += _names_line("Not listed:", unlisted)
    if has_stopped:
        ending.append(_STOPPED)
    regions = sorted(listing.regions, key=attrgetter("path", "start_line"))
    text = "".join(f"{line}\n" for line in (_HEADING, *listing.lines, *ending))
    return Outside(text + render_regions(regions), regions)


def _name_line(matches: NameMatches, *, has_function: bool, repeated: int) -> str:
    notes = []
    if has_function:
        notes.append("shown whole below")
    if repeated:
        notes.append(f"{counted(repeated, 'line')} listed above")
    if matches.named_files:
        note = f"also in {listed(map(printable_path, matches.named_files[:MOST_NAMED_FILES]))}"
        if len(matches.named_files) > MOST_NAMED_FILES:
            note += " and others"
        notes.append(note)
    if matches.is_too_common:
        notes.append("not listed in full")
    return f"`{one_line(matches.name)}`: {'; '.join(notes)}".rstrip()


def _listed_line(line: OtherLine) -> str:
    source = line.source
    place = f"{printable_path(source.path)}:{line.number}"
    function = source.function_at(line.number)
    if function and function is not line.declared:
        place += f" in {function.name}"
    return f"  {place}: {quoted_line(source.data, line.offset)}"


def _names_line(start: str, names: list[str]) -> list[str]:
    """With as many of the names as half of the ending has room for."""
    spelled = [f"`{one_line(name)}`" for name in sorted(names, key=lambda name: len(name) > _LONG_NAME)]
    for most in range(len(spelled), 0, -1):
        line = f"{start} {listed(spelled, most)}."
        if size_of(line) < _ENDING_BYTES // 2:
            return [line]
    return []


def _place_of(line: OtherLine) -> tuple[str, int]:
    return line.source.path, line.number


def _lies_in(line: OtherLine, region: Region) -> bool:
    return line.source.path == region.path and region.start_line <= line.number <= region.end_line


def _size_of_function(region: Region) -> int:
    return size_of(file_heading(region.path, region.file_sha256) + region.render())
