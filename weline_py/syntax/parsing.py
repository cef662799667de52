"""A file's syntax tree, in bounded time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from time import monotonic, thread_time

from tree_sitter import Parser, Point, Range, Tree

from weline_py.syntax.grammar import Grammar, load_language
from weline_py.syntax.source import LONE_CR, has_lone_cr

# CPU seconds. Real code takes about 0.2 for each megabyte; error recovery on junk can be quadratic.
BASE_SECONDS = 1.0
SECONDS_PER_BYTE = 2e-6
MAX_SECONDS = 10.0
_CHUNK_BYTES = 4096


@dataclass(frozen=True, slots=True)
class ParsedFile:
    grammar: Grammar  # For a component, that of its scripts.
    tree: Tree  # Offsets are those of the whole file.
    data: bytes

    @property
    def language(self) -> str:
        return self.grammar.language

    @property
    def unread_tail(self) -> int | None:
        """Where the parser stopped without an error, if that is before the end."""
        children = self.tree.root_node.children if self.grammar.may_stop_early else []
        tail = self.data[children[-1].end_byte :].lstrip(b"; \t\r\n\f") if children else b""
        return len(self.data) - len(tail) if tail else None

    @property
    def has_errors(self) -> bool:
        return self.tree.root_node.has_error or self.unread_tail is not None


def parse_with(grammar: Grammar, data: bytes) -> ParsedFile | None:
    """None for a file that takes too long."""
    if grammar.find_embedded:
        grammar, spans = grammar.find_embedded(data)
        # No ranges at all would mean the whole file.
        parser = Parser(load_language(grammar), included_ranges=_ranges(data, spans or ((0, 0),)))
    else:
        parser = Parser(load_language(grammar))
    if grammar.cr_ends_lines and has_lone_cr(data):
        # The grammars would read all that follows a comment as part of it.
        data = LONE_CR.sub(b"\n", data)
    tree = _parse_in_time(parser, data)
    return ParsedFile(grammar, tree, data) if tree else None


def parse_without(grammar: Grammar, data: bytes, skipped: Sequence[tuple[int, int]]) -> ParsedFile | None:
    """As if these spans, which are in order, were blank. None if it cannot be parsed so, or takes too long."""
    if grammar.find_embedded or has_lone_cr(data):
        return None
    starts = [0, *(end for _, end in skipped)]
    ends = [*(start for start, _ in skipped), len(data)]
    parser = Parser(load_language(grammar), included_ranges=_ranges(data, zip(starts, ends, strict=True)))
    tree = _parse_in_time(parser, data)
    return ParsedFile(grammar, tree, data) if tree else None


def time_allowed(data: bytes) -> float:
    return min(BASE_SECONDS + SECONDS_PER_BYTE * len(data), MAX_SECONDS)


def _parse_in_time(parser: Parser, data: bytes) -> Tree | None:
    """Feeds the parser in chunks, and ends its input when time is up.

    The parser's own progress callback takes the GIL every hundred steps, and is not called while a scanner runs.
    """
    deadline = thread_time() + time_allowed(data)
    earliest = monotonic() + time_allowed(data)
    parsing = True
    late = False

    def read(offset: int, _point: Point) -> bytes:
        nonlocal late
        late = late or (parsing and monotonic() > earliest and thread_time() > deadline)
        return b"" if late else data[offset : offset + _CHUNK_BYTES]

    tree = parser.parse(read)
    parsing = False  # `Node.text` reads through the same function.
    return None if late else tree


def _ranges(data: bytes, spans: Iterable[tuple[int, int]]) -> list[Range]:
    """The spans are in order."""
    ranges = []
    row = 0
    counted = 0
    for start, end in spans:
        start_row = row + data.count(b"\n", counted, start)
        row = start_row + data.count(b"\n", start, end)
        counted = end
        ranges.append(Range((start_row, _column(data, start)), (row, _column(data, end)), start, end))
    return ranges


def _column(data: bytes, offset: int) -> int:
    return offset - data.rfind(b"\n", 0, offset) - 1
