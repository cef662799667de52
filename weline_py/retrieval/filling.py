"""Put requested places on a page, in their order, until one does not fit."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from weline_py.regions import Source
from weline_py.retrieval.continuation import reserve_for
from weline_py.retrieval.page import Page, nearly_touch
from weline_py.retrieval.places import Place, Tier
from weline_py.retrieval.request import BundleRequest
from weline_py.retrieval.sources import Sources
from weline_py.workspace.roles import kind_of

CONTEXT_LINES = 2
_LONG_LINE_BYTES = 600
_EXCERPT_BYTES = 120  # On each side of an occurrence in a long line.
_HEADING_BYTES = 140
_LONGEST_STATEMENT_LINES = 12
_FEW_MATCHES = 12
_MOST_NEIGHBOURS = 512
_SHORT_FUNCTION_LINES = 8
_SHORT_OVERRIDE_LINES = 25


def fill_page(sources: Sources, request: BundleRequest, places: list[Place], room: int) -> tuple[Page, list[Place]]:
    """With context if all fits so. Else without, and at last with room for the call that fetches the rest."""
    has_occurrences = any(place.is_occurrence for place in places)
    for context_lines in (CONTEXT_LINES, 0) if has_occurrences else (0,):
        page = Page(sources, request, room)
        if not fill_in_order(page, places, context_lines):
            return page, []
    page = Page(sources, request, room - reserve_for(request, places))
    return page, fill_in_order(page, places, 0)


def fill_in_order(page: Page, places: list[Place], context_lines: int) -> list[Place]:
    """Returns what is left."""
    context_of = _context_rule(places, context_lines)
    left: list[Place] = []
    at = 0
    while at < len(places):
        if not left and (count := _add_neighbours(page, places[at : at + _MOST_NEIGHBOURS], context_of)):
            at += count
            continue
        place = places[at]
        at += 1
        rest = _add_place(page, place, context_of(place))
        if rest:
            left.append(rest)
            if not page.is_file_full(place.path):
                return left + places[at:]
    return left


def _context_rule(places: list[Place], context_lines: int) -> Callable[[Place], int]:
    match_counts = Counter(place.subject for place in places if place.tier is Tier.MATCH)

    def context_of(place: Place) -> int:
        # Whoever has many matches looks them over, and then reads one.
        if place.tier is Tier.MATCH and match_counts[place.subject] > _FEW_MATCHES:
            return 0
        return context_lines

    return context_of


def _add_place(page: Page, place: Place, context_lines: int) -> Place | None:
    """Returns the part that did not fit."""
    source = page.sources.get(place.path)
    if source is None or not source.line_count:
        return None
    if place.is_occurrence:
        is_added = _add_occurrence(page, source, place, context_lines)
    elif place.symbol:
        is_added = page.add(source, place, place.first, place.last)
    else:
        return _add_leading_lines(page, source, place)
    if is_added:
        return None
    return place


def _add_neighbours(page: Page, places: list[Place], context_of: Callable[[Place], int]) -> int:
    """Add the leading occurrences that make one run, and return how many. Singly, each would cut the run again."""
    source = page.sources.get(places[0].path)
    if source is None or not source.line_count:
        return 0
    spans: list[tuple[int, int]] = []
    for place in places:
        if place.path != source.path or not place.is_occurrence or place.symbol or _is_in_long_line(source, place):
            break
        first, last = _surroundings(source, place, context_of(place))
        if spans and not (spans[-1][0] <= first and nearly_touch(source, spans[-1][1], first)):
            break
        spans.append((first, last))
    count = len(spans)
    while count > 1:
        last = max(last for _, last in spans[:count])
        if page.add_all(source, places[:count], spans[0][0], last):
            return count
        count //= 2
    return 0


def _add_occurrence(page: Page, source: Source, place: Place, context_lines: int) -> bool:
    if not _is_in_long_line(source, place):
        return page.add(source, place, *_surroundings(source, place, context_lines))
    start, end = source.line_span(place.first, min(place.last, source.line_count))
    start = max(start, place.byte - _EXCERPT_BYTES)
    end = min(end, place.byte + 2 * _EXCERPT_BYTES)
    return page.add_bytes(source, place, _character_start(source, start), _character_start(source, end))


def _is_in_long_line(source: Source, place: Place) -> bool:
    start, end = source.line_span(place.first, min(place.last, source.line_count))
    return end - start > _LONG_LINE_BYTES * (place.last - place.first + 1)


def _surroundings(source: Source, place: Place, context_lines: int) -> tuple[int, int]:
    """A short function whole. Else a few lines of it around the occurrence, and all the arguments of a call."""
    first = place.first
    last = min(place.last, source.line_count)
    if not context_lines or kind_of(source.path) == "doc":
        return first, last
    function = None if place.tier is Tier.MENTION else source.function_at(first)
    if function and last <= function.end_line:
        is_override = place.note.startswith("override") and function.name_line == first
        longest = _SHORT_OVERRIDE_LINES if is_override else _SHORT_FUNCTION_LINES
        is_dense = function.end_byte - function.start_byte > 150 * longest
        if function.end_line - function.name_line < longest and not is_dense:
            return function.start_line, function.end_line
    holder = source.enclosing(first, last)
    floor, ceiling = (holder.start_line, holder.end_line) if holder else (1, source.line_count)
    closing = last
    while _is_open(source, place.byte, closing) and closing < min(ceiling, last + _LONGEST_STATEMENT_LINES):
        closing += 1
    top = max(floor, first - context_lines)
    bottom = min(ceiling, max(closing, last + context_lines - 1))
    while top < first and (_is_long(source, top, first - 1) or not source.line_text(top).strip()):
        top += 1
    while bottom > last and (_is_long(source, last + 1, bottom) or not source.line_text(bottom).strip()):
        bottom -= 1
    return top, bottom


def _is_open(source: Source, byte: int, line: int) -> bool:
    text = source.data[byte : source.line_starts[line]]
    return text.count(b"(") > text.count(b")")


def _is_long(source: Source, first: int, last: int) -> bool:
    return source.line_starts[last] - source.line_starts[first - 1] > _LONG_LINE_BYTES


def _add_leading_lines(page: Page, source: Source, place: Place) -> Place | None:
    """Show as much of a range as fits, and end between two functions. Returns the rest."""
    first = max(place.first, source.line_of(place.byte))
    last = min(place.last, source.line_count)
    if first > last or place.byte >= len(source.data):
        return None
    if place.byte > source.line_starts[first - 1]:
        return _add_long_line(page, source, replace(place, first=first))
    if page.add(source, place, first, last):
        return None
    ends = range(first, last)
    fitting = first - 1 + bisect_right(ends, False, key=lambda end: not page.add(source, place, first, end, trial=True))
    around = page.cutter(source).units_in(fitting, fitting)
    split = next((unit for unit in around if fitting < unit.end_line), None)
    if split and (split.start_line > first or page.size) and split.end_byte - split.start_byte < page.limit // 2:
        fitting = split.start_line - 1
    if fitting >= first and page.add(source, place, first, fitting):
        return replace(place, first=fitting + 1, byte=source.line_starts[fitting])
    rest = replace(place, first=first, byte=source.line_starts[first - 1])
    return rest if page.size else _add_long_line(page, source, rest)


def _add_long_line(page: Page, source: Source, place: Place) -> Place | None:
    line_end = source.line_span(place.first, place.first)[1]
    # A byte that is not UTF-8 is shown as three.
    room = page.room - _HEADING_BYTES - len(source.path.encode())
    end = _character_start(source, min(line_end, place.byte + room))
    while end > place.byte and not page.add_bytes(source, place, place.byte, end):
        end = _character_start(source, (place.byte + end) // 2)
    if end < line_end:
        return replace(place, byte=max(end, place.byte))
    return _add_leading_lines(page, source, replace(place, first=place.first + 1, byte=source.line_starts[place.first]))


def _character_start(source: Source, byte: int) -> int:
    floor = max(0, byte - 3)
    while floor < byte < len(source.data) and source.data[byte] & 0xC0 == 0x80:
        byte -= 1
    return byte
