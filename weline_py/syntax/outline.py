"""The structure of any file: symbols or sections, references and imports."""

import threading
from functools import lru_cache

from cachetools import LRUCache, cached

from weline_py.syntax.code import CodeFile
from weline_py.syntax.languages import language_of
from weline_py.syntax.model import Outline, Preamble, Symbol
from weline_py.syntax.parsing import parse
from weline_py.syntax.sections import find_sections
from weline_py.syntax.simplify import simplified

_RECENT_BYTES = 1 << 20


def outline(path: str, data: bytes) -> Outline:
    """Empty for plain text, and for code that takes too long to parse."""
    language = language_of(path, data)
    if language in ("markdown", "rst"):
        return Outline(language, symbols=find_sections(language, data))
    code = _read_code(path, data)
    return code.outline(language) if code else Outline(language)


@cached(LRUCache(_RECENT_BYTES, lambda entry: len(entry[0]) + 1000), lock=threading.Lock())
def _outline_of(path: str, data: bytes) -> tuple[bytes, Outline]:
    return data, outline(path, data)


def recent_outline(path: str, data: bytes) -> Outline:
    """An edit needs the outline of its new bytes for its report, and again for the index."""
    return _outline_of(path, data)[1]


def preamble(path: str, data: bytes, symbol: Symbol) -> Preamble:
    """The doc comment, decorators and `export` of a symbol from `outline(path, data)`.

    No span takes in the indentation before it or the line ending after it, and no two overlap.
    """
    code = _recent_code(path, data)
    return code.preamble(symbol.start_byte, symbol.name_byte) if code else Preamble(None, None, None)


def _read_code(path: str, data: bytes) -> CodeFile | None:
    language = language_of(path, data)
    parsed = parse(path, simplified(language, data))
    if language == "csharp" and parsed and parsed.tree.root_node.has_error:
        parsed = parse(path, data)  # The branches of an `#if` may not be valid side by side.
    return CodeFile(parsed, data) if parsed else None


# An edit asks about many symbols of one file, in its old bytes and its new ones by turns.
_recent_code = lru_cache(maxsize=2)(_read_code)
