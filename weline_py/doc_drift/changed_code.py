"""The part of an old version of a file that the index does not already describe."""

from collections.abc import Collection, Sequence

from weline_py.index import Index
from weline_py.syntax.model import CALLABLE_KINDS, Symbol

_MOST_MISSES = 100  # Each searches the rest of the file, and a file that was reformatted has nothing else.


def without_unchanged_functions(index: Index, path: str, old: bytes, names: Collection[str]) -> bytes:
    """Cuts out the functions that the file still has byte for byte, unless they define one of the names."""
    now = index.content(path)
    outline = index.outline(path)
    if now is None or outline is None:
        return old
    kept = []
    position = 0
    misses = 0
    for function in _functions_without(outline.symbols, names):
        text = now[function.start_byte : function.end_byte]
        start = old.find(text, position)
        end = start + len(text)
        if start >= 0 and _are_whole_lines(old, start, end):
            kept.append(old[position:start])
            position = end
        else:
            misses += 1
            if misses == _MOST_MISSES:
                break
    return b"".join([*kept, old[position:]])


def _are_whole_lines(data: bytes, start: int, end: int) -> bool:
    """Else `total() {...}` would be cut out of `old_total() {...}`."""
    return data[start - 1 : start] in (b"", b"\n") and data[end : end + 1] in (b"", b"\r", b"\n")


def _functions_without(symbols: Sequence[Symbol], names: Collection[str]) -> list[Symbol]:
    """The outermost functions whose spans are certain, and in which none of the names is defined."""
    named = [symbol.name_byte for symbol in symbols if symbol.name in names]
    functions = []
    end = 0
    for symbol in symbols:
        if symbol.kind not in CALLABLE_KINDS or symbol.doubt or symbol.start_byte < end:
            continue
        end = symbol.end_byte
        if not any(symbol.start_byte <= offset < end for offset in named):
            functions.append(symbol)
    return functions
