"""The structure of any file: symbols or sections, references and imports."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from cachetools import LRUCache, cached

from weline_py.languages import language_of, part
from weline_py.languages.parsing import find_grammar, keep_tree
from weline_py.syntax.code import CodeFile
from weline_py.syntax.conflicts import find_conflicts
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.model import Outline, Preamble, Symbol
from weline_py.syntax.parsing import ParsedFile
from weline_py.syntax.sections import find_sections
from weline_py.syntax.simplify import parse_simplified_with
from weline_py.syntax.span_proof import with_heredoc_doubts, with_line_doubts

_RECENT_BYTES = 4 << 20
_GROUP_BYTES = 128 << 10  # Of source. Its trees are held together, and are many times as large.


def outline(path: str, data: bytes) -> Outline:
    """Empty for plain text, and for code that takes too long to parse."""
    language = language_of(path, data)
    return _outline_from(language, data, _read_code(find_grammar(language), data))


def outlines(files: Iterable[tuple[str, bytes]]) -> list[Outline]:
    """For paths with their bytes. Small files pass each stage together, which keeps its tables in the CPU's cache."""
    return [found for group in _groups(files) for found in _outline_group(group)]


def _groups(files: Iterable[tuple[str, bytes]]) -> Iterator[list[tuple[str, bytes]]]:
    group: list[tuple[str, bytes]] = []
    size = 0
    for path, data in files:
        if size + len(data) > _GROUP_BYTES:
            yield group
            group = []
            size = 0
        group.append((path, data))
        size += len(data)
    yield group


def _outline_group(files: list[tuple[str, bytes]]) -> list[Outline]:
    languages = [language_of(path, data) for path, data in files]
    contents = [data for _, data in files]
    trees = list(map(_parse, map(find_grammar, languages), contents))
    code = [CodeFile(tree, data) if tree else None for tree, data in zip(trees, contents, strict=True)]
    return list(map(_outline_from, languages, contents, code))


def _parse(grammar: Grammar | None, data: bytes) -> ParsedFile | None:
    return parse_simplified_with(grammar, data) if grammar else None


def _outline_from(language: str, data: bytes, code: CodeFile | None) -> Outline:
    grammar = find_grammar(language)
    if headings := part(language, "headings"):
        found = Outline(language, symbols=find_sections(headings.find_headings, data))
    elif grammar and code:
        found = code.outline(grammar)
    else:
        return Outline(language)
    symbols = with_line_doubts(found.symbols, data, find_conflicts(grammar, data))
    if grammar and grammar.has_heredocs and b"<<" in data:
        symbols = with_heredoc_doubts(symbols, data)
    return replace(found, symbols=symbols)


@cached(LRUCache(_RECENT_BYTES, lambda entry: len(entry[0]) + 1000), lock=threading.Lock())
def _outline_of(language: str, data: bytes) -> tuple[bytes, Outline]:
    code = None
    if parsed := _parse(find_grammar(language), data):
        # The file has just changed, so a question about its uses is likely to follow.
        keep_tree(language, data, parsed)
        code = CodeFile(parsed, data)
    return data, _outline_from(language, data, code)


def recent_outline(path: str, data: bytes) -> Outline:
    """An edit needs the outline of its new bytes twice, and a diff that of its old bytes for each review."""
    return _outline_of(language_of(path, data), data)[1]


def preamble(path: str, data: bytes, symbol: Symbol) -> Preamble:
    """The doc comment, decorators and `export` of a symbol from `outline(path, data)`.

    No span takes in the indentation before it or the line ending after it, and no two overlap.
    """
    code = _recent_code(find_grammar(language_of(path, data)), data)
    if not code:
        return Preamble(None, None, None)
    return code.preamble(symbol.start_byte, symbol.name_byte)


def _read_code(grammar: Grammar | None, data: bytes) -> CodeFile | None:
    parsed = _parse(grammar, data)
    return CodeFile(parsed, data) if parsed else None


# An edit asks about many symbols of one file, in its old bytes and its new ones by turns.
_recent_code = lru_cache(maxsize=2)(_read_code)
