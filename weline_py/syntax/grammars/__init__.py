"""A language is a query file, `NAME.scm`, and a record, `GRAMMAR` in `NAME.py`. Each is loaded once, on first use.

A query captures:

- a symbol kind, such as `@class`, on a declaration. Its `name` field names it, unless the record has a declarer;
- `@parameter` on a constructor's parameter that is also a property;
- `@scope` on a function without a name, whose variables are local;
- `@call`, `@inherit` or `@use` on a name, or on a node from which the record's `name_paths` lead to one;
- `@capitalized` on a name that is a use if it starts with a capital (`#match?` fails on bytes that are not UTF-8);
- `@import` on a node for the record's `read_imports`;
- `@path` on a stretch whose names are not references, such as the path of a package;
- `@namespace`, `@comment` and `@decorator`.

A pattern with children costs far more to compile and to run than a bare node type, so prefer `name_paths`.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock

from tree_sitter import Language, Query

from weline_py.syntax.grammars.record import Grammar

_COMPILING = Lock()


@cache
def grammar_of(language: str) -> Grammar:
    grammar: Grammar = import_module(f"{__name__}.{language}").GRAMMAR
    return grammar


@cache
def load_language(language: str) -> Language:
    return Language(grammar_of(language).load())


def load_query(language: str) -> Query:
    with _COMPILING:
        return _compile_query(language)


@cache
def _compile_query(language: str) -> Query:
    files = [Path(__file__).with_name(f"{name}.scm") for name in grammar_of(language).queries]
    return Query(load_language(language), "\n".join(file.read_text("utf-8") for file in files))
