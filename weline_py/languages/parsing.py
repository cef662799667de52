"""Read a file with the grammar of its language."""

from weline_py.languages import language_of, part
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.literals import BareCode, bare_code_with
from weline_py.syntax.parsing import ParsedFile, parse_with
from weline_py.syntax.simplify import parse_simplified_with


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
    grammar = find_grammar(language_of(path, data))
    return parse_with(grammar, data) if grammar else None


def parse_simplified(path: str, data: bytes) -> ParsedFile | None:
    """The tree that its outline comes from."""
    grammar = find_grammar(language_of(path, data))
    if not grammar:
        return None
    return parse_simplified_with(grammar, data)


def bare_code(language: str, data: bytes) -> BareCode:
    """A file's code without its comments, strings and directives."""
    return bare_code_with(grammar_of(language), data)
