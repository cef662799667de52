"""One file's bytes, addressed by line and by symbol."""

from bisect import bisect_right
from codecs import BOM_UTF8
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from operator import attrgetter

from weline_py.languages import language_of
from weline_py.languages.names import handles, symbol_uid
from weline_py.regions.guards import guard_of
from weline_py.regions.region import Region
from weline_py.syntax.model import Outline, Symbol
from weline_py.workspace.notebooks import NotebookText


def doubt_note(symbol: Symbol) -> str:
    return f"no digest: {symbol.doubt} leaves its extent in doubt; edit it as text"


class Source:
    """Only `\\n` ends a line, as in git. Pass `outline` when it is known for these very bytes."""

    def __init__(self, path: str, data: bytes, outline: Outline | None = None) -> None:
        self.path = path
        self.data = data
        if outline is not None:
            self.outline = outline

    @cached_property
    def outline(self) -> Outline:
        from weline_py.languages.outline import recent_outline

        return recent_outline(self.path, self.data)

    @property
    def has_outline(self) -> bool:
        """Whether `outline` is at hand, and costs no parse."""
        return "outline" in vars(self)

    @cached_property
    def sha256(self) -> str:
        """Of the file on disk."""
        if isinstance(self.data, NotebookText):
            return self.data.file_sha256
        return guard_of(self.data)

    @cached_property
    def language(self) -> str:
        return language_of(self.path, self.data)

    @cached_property
    def line_starts(self) -> list[int]:
        """The first byte of each line, and then the file's length."""
        starts = list(accumulate(map(len, BytesIO(self.data)), initial=0))
        if self.data.startswith(BOM_UTF8):
            starts[0] = len(BOM_UTF8)
        return starts

    @property
    def line_count(self) -> int:
        return len(self.line_starts) - 1

    def line_of(self, byte: int) -> int:
        return max(1, min(bisect_right(self.line_starts, byte), self.line_count))

    def line_span(self, first: int, last: int) -> tuple[int, int]:
        """The bytes that a range's digest covers: whole lines, less a BOM and the last line's ending."""
        start = self.line_starts[first - 1]
        end = self.line_starts[last]
        if self.data.endswith(b"\n", start, end):
            end -= 2 if self.data.endswith(b"\r\n", start, end) else 1
        return start, end

    def line_text(self, line: int) -> str:
        start, end = self.line_span(line, line)
        return self.data[start:end].decode("utf-8", "replace")

    def handle(self, symbol: Symbol) -> str:
        """The `target_ref` that names this symbol, and no other, in this file."""
        return self._handles[symbol.name_byte, symbol.qualified_name]

    def enclosing(self, first: int, last: int) -> Symbol | None:
        """The innermost symbol that holds these lines."""
        symbols = self.outline.symbols
        position = bisect_right(symbols, first, key=attrgetter("start_line")) - 1
        return next((symbols[at] for at in range(position, -1, -1) if last <= symbols[at].end_line), None)

    def function_at(self, line: int) -> Symbol | None:
        """The innermost function or method that holds a line."""
        symbol = self.enclosing(line, line)
        while symbol and symbol.kind not in ("function", "method"):
            symbol = None if symbol.parent is None else self.outline.symbols[symbol.parent]
        return symbol

    def symbol_region(self, symbol: Symbol, reason: str = "", note: str = "") -> Region:
        handle = self.handle(symbol)
        content, digest = self._shown(symbol.start_byte, symbol.end_byte)
        if symbol.doubt:
            digest = None
            note = "; ".join(filter(None, (note, doubt_note(symbol))))
        uid = symbol_uid(self.path, symbol.kind, handle)
        place = (self.path, self.sha256, self.language, symbol.start_line, symbol.end_line)
        return Region(*place, content, digest, handle, handle, uid, reason, note)

    def lines_region(self, first: int, last: int, reason: str = "", note: str = "", guarded: bool = False) -> Region:
        """Whole lines. They get a digest when they are exactly a symbol, or when `guarded` asks for a range's."""
        span = self.line_span(first, last)
        symbol = self.enclosing(first, last)
        if symbol and (symbol.start_byte, symbol.end_byte) == span and not (guarded and symbol.doubt):
            return self.symbol_region(symbol, reason, note)
        content, digest = self._shown(*span)
        handle = self.handle(symbol) if symbol else None
        label = f"part of {handle} ({symbol.start_line}-{symbol.end_line})" if symbol else ""
        place = (self.path, self.sha256, self.language, first, last)
        return Region(*place, content, digest if guarded else None, label, handle, None, reason, note)

    @cached_property
    def _handles(self) -> dict[tuple[int, str], str]:
        named = zip(self.outline.symbols, handles(self.outline), strict=True)
        return {(symbol.name_byte, symbol.qualified_name): handle for symbol, handle in named}

    def _shown(self, start: int, end: int) -> tuple[str, str | None]:
        data = self.data[start:end]
        text = data.decode("utf-8", "replace")
        return text, guard_of(data) if text.encode() == data else None
