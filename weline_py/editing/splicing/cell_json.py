"""Turn a change to a cell's source into a change to the notebook's JSON that touches no other byte."""

import json
import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from weline_py.workspace.notebooks import Cell, JsonPath, source_bytes

_GAP = re.compile(r"[ \t\r\n,:]*")
_ESCAPE = re.compile(rb"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_ESCAPED_NON_ASCII = re.compile(rb"(?<!\\)(?:\\\\)*+\\u(?!00[0-7])")
_DECODER = json.JSONDecoder(parse_int=float)


class _Span(NamedTuple):
    start: int
    end: int


class JsonEdit(NamedTuple):
    start: int
    end: int
    text: bytes


class _Strings(NamedTuple):
    """The JSON strings that make a cell's source."""

    spans: list[_Span]  # Without their quotes.
    starts: list[int]  # Of each in the source, and then the source's length.


class CellJson:
    """For a notebook that `shown_bytes` could read."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._text = data.decode("latin-1")  # One character a byte, so the decoder's offsets are those of the file.
        self._members: dict[int, dict[str | int, _Span]] = {}
        self._strings: dict[int, _Strings] = {}

    def edit(self, cell: Cell, start: int, end: int, text: bytes) -> JsonEdit:
        """`start` and `end` are bytes of the cell's source."""
        value = self._value_at(cell.json_path)
        strings = self._strings_of(value)
        is_last = end == strings.starts[-1]
        new = self._escaped(text)
        if self._text[value.start] == "[":
            new = self._as_items(text, self._separator(value, strings), is_last=is_last)
        if not strings.spans:
            string = b'"%b"' % new if new else b""
            return JsonEdit(value.start + 1, value.start + 1, string)
        first = self._offset(strings, start)
        if is_last and not text and start in strings.starts[1:-1]:
            # Whole last lines go, and leave no empty string behind.
            first = strings.spans[strings.starts.index(start, 1) - 1].end
        return JsonEdit(first, self._offset(strings, end), new)

    @cached_property
    def _escapes_unicode(self) -> bool:
        data = self._data.removeprefix(BOM_UTF8)
        return data.isascii() and b"\\u" in data and bool(_ESCAPED_NON_ASCII.search(data))

    def _escaped(self, text: bytes) -> bytes:
        return json.dumps(text.decode(), ensure_ascii=self._escapes_unicode)[1:-1].encode()

    def _as_items(self, text: bytes, separator: bytes, *, is_last: bool) -> bytes:
        """One string a line, as Jupyter writes them. The first is already open, and the last stays so."""
        *whole, rest = text.split(b"\n")
        lines = [line + b"\n" for line in whole]
        if rest or not is_last:
            lines.append(rest)
        return (b'"%b"' % separator).join(map(self._escaped, lines))

    def _separator(self, value: _Span, strings: _Strings) -> bytes:
        spans = strings.spans
        if len(spans) > 1:
            return self._data[spans[0].end + 1 : spans[1].start - 1]
        indent = self._data[value.start + 1 : spans[0].start - 1] if spans else b""
        return b"," + (indent or b" ")

    def _offset(self, strings: _Strings, offset: int) -> int:
        """The file offset for an offset in the cell's source. Between two strings, it is the start of the later one."""
        position = min(bisect_right(strings.starts, offset), len(strings.spans)) - 1
        span = strings.spans[position]
        left = offset - strings.starts[position]
        at = span.start
        for escape in _ESCAPE.finditer(self._data, span.start, span.end):
            plain = escape.start() - at
            if left <= plain:
                break
            left -= plain + _source_length(escape[0])
            at = escape.end()
        return at + left

    def _strings_of(self, value: _Span) -> _Strings:
        if value.start not in self._strings:
            quoted = [value]
            if self._text[value.start] == "[":
                quoted = list(self._children(value.start))
            spans = [_Span(start + 1, end - 1) for start, end in quoted]
            lengths = [_source_length(self._data[start:end]) for start, end in spans]
            self._strings[value.start] = _Strings(spans, list(accumulate(lengths, initial=0)))
        return self._strings[value.start]

    def _value_at(self, json_path: JsonPath) -> _Span:
        value = _Span(self._text.index("{"), len(self._text))
        for key in json_path:
            if value.start not in self._members:
                self._members[value.start] = self._read_members(value.start)
            value = self._members[value.start][key]
        return value

    def _read_members(self, start: int) -> dict[str | int, _Span]:
        """The span of each member of a list or an object. The last of a repeated key counts, as in `json.loads`."""
        children = list(self._children(start))
        if self._text[start] == "[":
            return dict(enumerate(children))
        keys = [json.loads(self._data[key.start : key.end].decode()) for key in children[::2]]
        return dict(zip(keys, children[1::2], strict=True))

    def _children(self, start: int) -> Iterator[_Span]:
        """A list's items, or an object's keys and values by turns."""
        at = self._past_gap(start + 1)
        while self._text[at] not in "]}":
            end = _DECODER.raw_decode(self._text, at)[1]
            yield _Span(at, end)
            at = self._past_gap(end)

    def _past_gap(self, at: int) -> int:
        gap = _GAP.match(self._text, at)
        return gap.end() if gap else at


def _source_length(escaped: bytes) -> int:
    return len(source_bytes(json.loads(f'"{escaped.decode()}"')))
