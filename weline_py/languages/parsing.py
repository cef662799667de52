"""Read a file with the grammar of its language."""

import threading

from cachetools import LRUCache

from weline_py.languages import language_of, part
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.literals import BareCode, bare_code_with
from weline_py.syntax.parsing import ParsedFile, parse_with
from weline_py.syntax.simplify import parse_simplified_with

# Of source text. A tree takes some twenty times as much.
_KEPT_BYTES = 1 << 20
_BYTES_PER_ENTRY = 1000
_kept_trees: LRUCache[tuple[str, bytes], ParsedFile] = LRUCache(
    _KEPT_BYTES, lambda parsed: len(parsed.data) + _BYTES_PER_ENTRY
)
_kept_trees_lock = threading.Lock()


def find_grammar(language: str) -> Grammar | None:
    """None for a language that is not code."""
    module = part(language, "grammar")
    return module.GRAMMAR if module else None


def grammar_of(language: str) -> Grammar:
    grammar = find_grammar(language)
    if grammar is None:
        raise LookupError(f"{language} has no grammar")
    return grammar


def parse(path: str, data: bytes) -> ParsedFile | None:
    """The tree of a code file. None for any other file, and for one that takes too long."""
    language = language_of(path, data)
    grammar = find_grammar(language)
    if grammar is None:
        return None
    return kept_tree(language, data) or parse_with(grammar, data)


def kept_tree(language: str, data: bytes) -> ParsedFile | None:
    with _kept_trees_lock:
        return _kept_trees.get((language, data))


def keep_tree(language: str, data: bytes, parsed: ParsedFile) -> None:
    """For a later `parse` of these bytes. A tree of simplified bytes is not theirs, and is not kept."""
    if parsed.data == data and len(data) < _KEPT_BYTES // 2:
        with _kept_trees_lock:
            _kept_trees[language, data] = parsed


def parse_simplified(path: str, data: bytes) -> ParsedFile | None:
    """The tree that its outline comes from."""
    grammar = find_grammar(language_of(path, data))
    if not grammar:
        return None
    return parse_simplified_with(grammar, data)


def bare_code(language: str, data: bytes) -> BareCode:
    """A file's code without its comments, strings and directives."""
    return bare_code_with(grammar_of(language), data)
