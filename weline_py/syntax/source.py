"""A file's bytes, seen as lines the way git sees them: only a line feed ends a line."""

import re
from bisect import bisect_right
from codecs import BOM_UTF8
from io import BytesIO
from itertools import accumulate

SIGNATURE_LENGTH = 200
BLANKS = re.compile(rb"\s*")
INDENT = re.compile(rb"[ \t]*")
LONE_CR = re.compile(rb"\r(?!\r?\n|\Z)")


class SourceLines:
    def __init__(self, data: bytes) -> None:
        self.data = data
        first = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0
        ended_lines = BytesIO(data[first : data.rfind(b"\n") + 1])
        self.line_starts = list(accumulate(map(len, ended_lines), initial=first))

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) or 1

    def line_start(self, offset: int) -> int:
        return self.line_starts[bisect_right(self.line_starts, offset, 1) - 1]

    def line_end(self, line: int) -> int:
        """Where a line ends, before its line ending."""
        if line >= len(self.line_starts):
            return len(self.data)
        feed = self.line_starts[line] - 1
        return feed - 1 if self.data[feed - 1 : feed] == b"\r" else feed

    def skip_blanks_back(self, offset: int) -> int:
        """The end of the last text before `offset`."""
        data = self.data
        while offset and data[offset - 1] in b" \t\r\n\f":
            offset -= 1
        return offset


def has_lone_cr(data: bytes) -> bool:
    """Finding one byte is many times quicker than the pattern, and most files have no CR at all."""
    return b"\r" in data and LONE_CR.search(data) is not None


def skip(pattern: re.Pattern[bytes], data: bytes, offset: int) -> int:
    match = pattern.match(data, offset)
    return match.end() if match else offset


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= SIGNATURE_LENGTH else line[: SIGNATURE_LENGTH - 1] + "…"
