"""The functions that two versions of a file share, and excerpts of the versions without them.

Most of a changed file is functions that did not change, and to parse or scan those again tells nothing new.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from weline_py.regions import Source
from weline_py.syntax.model import CALLABLE_KINDS, Outline, Symbol
from weline_py.syntax.sites.words import find_word


class Hunk(NamedTuple):
    old: range
    new: range


class _Run(NamedTuple):
    """Unchanged functions with only blanks between them."""

    functions: list[Symbol]  # In the new version.
    line_shift: int  # From the new version to the old one.
    byte_shift: int


class UnchangedFunctions:
    """Ask `are_confirmed_by` before using an excerpt."""

    def __init__(self, old: Source, new: Source, hunks: Sequence[Hunk]) -> None:
        self._old = old
        self._new = new
        self._runs = list(_runs(old, new, hunks))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def excerpt_to_confirm(self) -> bytes:
        """The old version with only the first and the last function of each run, each on its own line numbers."""
        spans = (_span(function, run.byte_shift) for run in self._runs for function in run.functions[1:-1])
        return _without(self._old.data, spans)

    def are_confirmed_by(self, old_outline: Outline) -> bool:
        """Given the outline of the old version, or of `excerpt_to_confirm`.

        The same text may have stood in another class, a comment or a string. If both ends of a run were the same
        functions as now, then so was all between them.
        """
        if any(symbol.doubt for symbol in old_outline.symbols):
            return False
        declared = {(symbol.qualified_name, symbol.start_line, symbol.name_line) for symbol in old_outline.symbols}
        for functions, shift, _ in self._runs:
            for function in (functions[0], functions[-1]):
                if (function.qualified_name, function.start_line + shift, function.name_line + shift) not in declared:
                    return False
        return True

    def old_excerpt(self, words: Collection[str]) -> bytes:
        """Of the unchanged functions, it has only those with one of the words."""
        return _cut_out(self._old.data, ((start + shift, end + shift) for start, end, shift in self._lacking(words)))

    def new_excerpt(self, words: Collection[str]) -> bytes:
        """Of the unchanged functions, it has only those with one of the words."""
        return _cut_out(self._new.data, ((start, end) for start, end, _ in self._lacking(words)))

    def _lacking(self, words: Collection[str]) -> Iterator[tuple[int, int, int]]:
        """The spans in the new version, each with its shift to the old one."""
        offsets = sorted(offset for word in words for offset in find_word(self._new.data, word.encode()))
        for run in self._runs:
            spans = [(run.functions[0].start_byte, run.functions[-1].end_byte)]
            if _any_between(offsets, *spans[0]):
                spans = [_span(function, 0) for function in run.functions]
            for start, end in spans:
                if not _any_between(offsets, start, end):
                    yield start, end, run.byte_shift


def _runs(old: Source, new: Source, hunks: Sequence[Hunk]) -> Iterator[_Run]:
    for functions, earlier_hunks in _neighbours(new, hunks):
        line_shift = 0
        if earlier_hunks:
            hunk = hunks[earlier_hunks - 1]
            line_shift = hunk.old.stop - hunk.new.stop
        line = functions[0].start_line
        byte_shift = old.line_starts[line - 1 + line_shift] - new.line_starts[line - 1]
        yield _Run(functions, line_shift, byte_shift)


def _neighbours(new: Source, hunks: Sequence[Hunk]) -> Iterator[tuple[list[Symbol], int]]:
    """The untouched functions in groups that follow each other directly, each with the number of hunks before it."""
    group: list[Symbol] = []
    group_hunks = 0
    for function, earlier_hunks in _untouched(new, hunks):
        if group and not (earlier_hunks == group_hunks and _follows(new, group[-1], function)):
            yield group, group_hunks
            group = []
        group.append(function)
        group_hunks = earlier_hunks
    if group:
        yield group, group_hunks


def _untouched(new: Source, hunks: Sequence[Hunk]) -> Iterator[tuple[Symbol, int]]:
    """The outermost functions without a hunk, a doubt or an import, each with the number of hunks before it."""
    starts = [hunk.new.start for hunk in hunks]
    stops = [hunk.new.stop for hunk in hunks]
    import_lines = sorted(item.start_line for item in new.outline.imports)
    end_of_outer = 0
    for symbol in new.outline.symbols:
        if symbol.kind not in CALLABLE_KINDS or symbol.start_byte < end_of_outer:
            continue
        end_of_outer = symbol.end_byte
        earlier_hunks = bisect_right(stops, symbol.start_line)
        is_touched = bisect_right(starts, symbol.end_line) != earlier_hunks
        if not (is_touched or symbol.doubt or _any_between(import_lines, symbol.start_line, symbol.end_line)):
            yield symbol, earlier_hunks


def _follows(source: Source, earlier: Symbol, later: Symbol) -> bool:
    if earlier.parent != later.parent or earlier.end_line >= later.start_line:
        return False
    return source.data[earlier.end_byte : later.start_byte].isspace()


def _any_between(ordered: list[int], first: int, last: int) -> bool:
    return bisect_right(ordered, first - 1) != bisect_right(ordered, last)


def _span(function: Symbol, shift: int) -> tuple[int, int]:
    return function.start_byte + shift, function.end_byte + shift


def _cut_out(data: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """One line break stands for each span, and for the blanks between two."""
    parts = []
    position = 0
    for start, end in spans:
        between = data[position:start]
        if not between.isspace():
            parts.append(between)
        position = end
    parts.append(data[position:])
    return b"\n".join(parts)


def _without(data: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """Of each span, only its line breaks stay."""
    parts = []
    position = 0
    for start, end in spans:
        parts.append(data[position:start])
        parts.append(b"\n" * data.count(b"\n", start, end))
        position = end
    parts.append(data[position:])
    return b"".join(parts)
