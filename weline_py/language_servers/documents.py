"""A file's bytes as the protocol sees them: text without a BOM, and columns in UTF-16 code units."""

import codecs
import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

_LINE_END = re.compile(rb"\r\n|\r|\n")


class ServerPosition(NamedTuple):
    """Lines and columns count from 0."""

    path: str  # Relative to the root if it is inside the work tree; otherwise absolute, or a URI.
    line: int
    column: int


class ServerDocument:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self._start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0

    @cached_property
    def text(self) -> str:
        return self.data[self._start :].decode("utf-8", "replace")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [self._start, *(match.end() for match in _LINE_END.finditer(self.data))]

    def place(self, offset: int) -> ServerPosition:
        line = max(bisect_right(self._line_starts, offset) - 1, 0)
        before = self.data[self._line_starts[line] : offset].decode("utf-8", "replace")
        return ServerPosition(self.path, line, len(before.encode("utf-16-le")) // 2)

    def line_text(self, line: int) -> str:
        return self.data[self._line_start(line) : self._line_start(line + 1)].decode("utf-8", "replace").strip()

    def git_line(self, line: int) -> int:
        """The line's number as git counts it: from 1, and with only LF as a line's end."""
        return self.data.count(b"\n", 0, self._line_start(line)) + 1

    def _line_start(self, line: int) -> int:
        if line < len(self._line_starts):
            return self._line_starts[line]
        return len(self.data)
