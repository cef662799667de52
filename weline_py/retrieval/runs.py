"""Cut a run of a file's lines into regions, so that each whole function in it has its own digest."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import attrgetter

from weline_py.languages import traits_of
from weline_py.regions import Region, Source, shown_guard
from weline_py.retrieval.places import Place
from weline_py.retrieval.request import size_of
from weline_py.syntax.model import Symbol
from weline_py.words.phrases import listed

_VALUES = frozenset({"variable", "constant", "property", "type", "macro"})
_SHORTEST_VALUE_LINES = 4  # Below this, a heading costs more than the text that it guards.
_LONGEST_UNSPLIT_LINES = 25


class Cutter:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._regions: dict[tuple[int, int], Region] = {}
        self._sizes: dict[Region, int] = {}

    def size_of(self, region: Region) -> int:
        if region.note:
            return size_of(region.render())
        if region not in self._sizes:
            self._sizes[region] = size_of(region.render())
        return self._sizes[region]

    def fills_its_lines(self, symbol: Symbol) -> bool:
        return (symbol.start_byte, symbol.end_byte) == self.source.line_span(symbol.start_line, symbol.end_line)

    def units_in(self, first: int, last: int) -> list[Symbol]:
        """The symbols that get a region of their own when they are shown whole: not a long class, but its methods.

        Only those that share a line with this run.
        """
        symbols = self.source.outline.symbols
        stop = bisect_right(symbols, last, key=attrgetter("start_line"))
        return [symbol for at, symbol in enumerate(symbols[:stop]) if first <= symbol.end_line and self._is_unit(at)]

    @cached_property
    def _holders(self) -> set[int | None]:
        return {symbol.parent for symbol in self.source.outline.symbols if symbol.kind not in _VALUES}

    def _is_unit(self, position: int) -> bool:
        symbol = self.source.outline.symbols[position]
        return self._deserves_region(symbol, position in self._holders) and self.fills_its_lines(symbol)

    def _starts_unit(self, line: int) -> bool:
        return any(unit.start_line == line for unit in self.units_in(line, line))

    def cut(self, first: int, last: int, places: list[Place]) -> list[Region]:
        """`places` are those that the run shows. They give each region its reason and its note."""
        named = [place.symbol for place in places if place.symbol]
        inside = self.units_in(first, last)
        # A long function that is shown in part may hold whole ones.
        whole = [unit for unit in inside if _within(unit, first, last)]
        inside = [
            unit for unit in inside if _within(unit, first, last) or not any(_holds(unit, other) for other in whole)
        ]
        if named:
            free = [unit for unit in inside if not any(_holds(unit, symbol) for symbol in named)]
            inside = sorted([*named, *free], key=lambda symbol: (symbol.start_line, -symbol.end_line))
        return [self._region(*span, places, span[0] > first) for span in _spans(first, last, inside)]

    def _region(self, first: int, last: int, places: list[Place], follows_on: bool) -> Region:
        if (first, last) not in self._regions:
            self._regions[first, last] = self.source.lines_region(first, last)
        region = self._regions[first, last]
        here = [place for place in places if place.first <= last and first <= place.last]
        notes: dict[str, list[int]] = {}
        for place in here:
            if place.symbol and (place.first, place.last) == (first, last):
                region = self.source.symbol_region(place.symbol)
            elif place.symbol:
                inner = self.source.symbol_region(place.symbol)
                digest = f" digest={shown_guard(inner.digest)}" if inner.digest else ""
                notes[f"{inner.label} {place.first}-{place.last}{digest}"] = []
            if place.note:
                notes.setdefault(place.note, []).extend([place.first] if place.is_occurrence and first < last else [])
        if follows_on and not region.symbol_uid and not self._starts_unit(first):
            region = region._replace(label="")
        tier = min(place.tier for place in here or places)
        return region._replace(reason=tier.reason, note=_note(notes), follows_on=follows_on)

    def _deserves_region(self, symbol: Symbol, holds_blocks: bool) -> bool:
        lines = symbol.end_line - symbol.name_line + 1
        if symbol.parent is None and self._is_in_callback(symbol):
            return lines > _LONGEST_UNSPLIT_LINES
        if symbol.kind in ("function", "method"):
            return True
        if holds_blocks:
            return symbol.kind in _VALUES and lines <= _LONGEST_UNSPLIT_LINES
        return lines >= _SHORTEST_VALUE_LINES or symbol.kind not in _VALUES

    def _is_in_callback(self, symbol: Symbol) -> bool:
        """As the helpers in a JavaScript test are. Headings over them would only cut the test to pieces."""
        return traits_of(self.source.language).has_test_callbacks and self.source.data[symbol.start_byte] in b" \t"


def _within(symbol: Symbol, first: int, last: int) -> bool:
    return first <= symbol.start_line and symbol.end_line <= last


def _holds(outer: Symbol, inner: Symbol) -> bool:
    return _within(inner, outer.start_line, outer.end_line)


def _spans(first: int, last: int, symbols: list[Symbol]) -> Iterator[tuple[int, int]]:
    """The outermost of the symbols, and the gaps between them."""
    for symbol in symbols:
        if symbol.end_line >= first:
            if symbol.start_line > first:
                yield first, symbol.start_line - 1
            yield max(first, symbol.start_line), min(last, symbol.end_line)
            first = min(last, symbol.end_line) + 1
    if first <= last:
        yield first, last


def _note(notes: Mapping[str, list[int]]) -> str:
    return "; ".join(
        f"{note}: {listed([str(line) for line in sorted(set(lines))], 20)}" if lines else note
        for note, lines in notes.items()
    )
