"""A file's syntax tree, in bounded time."""

from dataclasses import dataclass
from time import monotonic, thread_time

from tree_sitter import Parser, Point, Range, Tree

from weline_py.syntax.grammars import load_language
from weline_py.syntax.languages import CODE_LANGUAGES, language_of
from weline_py.syntax.scripts import find_scripts
from weline_py.syntax.source import Source

# CPU seconds. Real code takes about 0.2 for each megabyte; error recovery on junk can be quadratic.
BASE_SECONDS = 1.0
SECONDS_PER_BYTE = 2e-6
MAX_SECONDS = 10.0
_CHUNK_BYTES = 4096


@dataclass(frozen=True, slots=True)
class ParsedFile:
    language: str  # The grammar's language: "typescript" for the script of a Vue file.
    tree: Tree  # Offsets are those of the whole file.


def parse(path: str, data: bytes) -> ParsedFile | None:
    """The tree of a code file. None for any other file, and for one that takes too long."""
    language = language_of(path, data)
    if language not in CODE_LANGUAGES:
        return None
    if language in ("vue", "svelte"):
        scripts = find_scripts(data)
        language = scripts.language
        # No ranges at all would mean the whole file.
        parser = Parser(load_language(language), included_ranges=_ranges(data, scripts.spans or ((0, 0),)))
    else:
        parser = Parser(load_language(language))
    tree = _parse_in_time(parser, data)
    return ParsedFile(language, tree) if tree else None


def time_allowed(data: bytes) -> float:
    return min(BASE_SECONDS + SECONDS_PER_BYTE * len(data), MAX_SECONDS)


def _parse_in_time(parser: Parser, data: bytes) -> Tree | None:
    """Feeds the parser in chunks, and ends its input when time is up.

    The parser's own progress callback takes the GIL every hundred steps, and is not called while a scanner runs.
    """
    deadline, earliest = thread_time() + time_allowed(data), monotonic() + time_allowed(data)
    parsing, late = True, False

    def read(offset: int, _point: Point) -> bytes:
        nonlocal late
        late = late or (parsing and monotonic() > earliest and thread_time() > deadline)
        return b"" if late else data[offset : offset + _CHUNK_BYTES]

    tree = parser.parse(read)
    parsing = False  # `Node.text` reads through the same function.
    return None if late else tree


def _ranges(data: bytes, spans: tuple[tuple[int, int], ...]) -> list[Range]:
    source = Source(data)

    def point(offset: int) -> tuple[int, int]:
        row = source.line_of(offset) - 1
        return row, offset - source.line_starts[row] if row else offset

    return [Range(point(start), point(end), start, end) for start, end in spans]
