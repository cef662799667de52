"""New text takes the line endings of the file that it goes into."""

import re
from collections import defaultdict, deque

from weline_py.regions import Source

_LEADING_BLANK_LINES = re.compile(rb"\A(?:[ \t]*\r?\n)+")


def with_line_feeds(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n")


def ending_at(data: bytes, offset: int) -> bytes:
    """The ending of the line at `offset`. For a last line without one, that of the line before."""
    feed = data.find(b"\n", offset)
    if feed < 0:
        feed = data.rfind(b"\n")
    is_crlf = feed > 0 and data[feed - 1] == ord("\r")
    return b"\r\n" if is_crlf else b"\n"


def fitted(text: bytes, data: bytes, start: int, end: int) -> bytes:
    """`text` as it should stand in the place of `data[start:end]`. Lines that it repeats keep their own endings."""
    if data.startswith(b"\r\n", end):
        text = text.removesuffix(b"\r")  # A line copied from a CRLF file, up to its line feed.
    if b"\n" not in text or b"\n" not in data:
        return text
    text = with_line_feeds(text)
    old = data[start:end]
    usual = ending_at(data, start)
    crlf_count_if_unmixed = old.count(b"\n") if usual == b"\r\n" else 0
    if old.count(b"\r\n") == crlf_count_if_unmixed:
        return text.replace(b"\n", usual)
    old_lines = with_line_feeds(old).split(b"\n")[:-1]
    *lines, rest = text.split(b"\n")
    old_endings = re.findall(rb"\r?\n", old)
    if len(lines) == len(old_lines):
        endings = old_endings
    else:
        endings = _matched_endings(old_lines, old_endings, lines)
    return b"".join(line + ending for line, ending in zip(lines, endings, strict=True)) + rest


def _matched_endings(old_lines: list[bytes], old_endings: list[bytes], lines: list[bytes]) -> list[bytes]:
    head = _shared_start(old_lines, lines)
    tail = _shared_start(old_lines[head:][::-1], lines[head:][::-1])
    known: defaultdict[bytes, deque[bytes]] = defaultdict(deque)
    for position in range(head, len(old_lines) - tail):
        known[old_lines[position]].append(old_endings[position])
    usual = old_endings[min(head, len(old_endings) - 1)]
    middle = []
    for line in lines[head : len(lines) - tail]:
        ending = known[line].popleft() if known[line] else usual
        middle.append(ending)
    return old_endings[:head] + middle + old_endings[len(old_endings) - tail :]


def _shared_start(one: list[bytes], other: list[bytes]) -> int:
    differing = (position for position, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def indent_of(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip(b" \t"))]


def without_blank_edges(text: bytes) -> bytes:
    text = _LEADING_BLANK_LINES.sub(b"", text)
    feed = text.find(b"\n", len(text.rstrip()))
    return text if feed < 0 else text[:feed].removesuffix(b"\r")


def line_bytes(source: Source, line: int) -> bytes:
    start, end = source.line_span(line, line)
    return source.data[start:end]


def blank_lines(source: Source, line: int, step: int) -> int:
    """How many blank lines there are in a row, from `line` downwards (step 1) or upwards (step -1)."""
    count = 0
    while 1 <= line + count * step <= source.line_count and not line_bytes(source, line + count * step).strip(b" \t"):
        count += 1
    return count


def lines_inserted_above(source: Source, line: int, text: bytes) -> tuple[int, bytes]:
    """The offset and the bytes that put `text` on lines of its own. A file without a final newline stays so."""
    offset = source.line_starts[line - 1]
    data = source.data
    at_open_end = line > source.line_count > 0 and not data.endswith(b"\n")
    near = max(offset - 1, 0)
    lines = b"\n" + text if at_open_end else text + b"\n"
    return offset, fitted(lines, data, near, near)
