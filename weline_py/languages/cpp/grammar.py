"""The outline of C++."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Node

from weline_py.languages.c import grammar as c
from weline_py.languages.cpp.rewrites import REWRITES
from weline_py.syntax.grammar import Declared
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, imported_from_path, text

_TEMPLATED = ("alias_declaration", "concept_definition", "template_declaration", *c.SPECIFIERS)


def _declaration(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """A friend without a body only mentions a function that is declared elsewhere."""
    if not (node.parent and node.parent.type == "friend_declaration"):
        yield from c.GRAMMAR.declarers[node.type](node, kind, data)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    if node.type == "preproc_include":
        yield from c.read_include(node, data)
    else:
        path = text(child(node, "qualified_identifier", "identifier"), data)
        if child(node, "namespace"):
            path += "::*"
        yield imported_from_path(node, path, separator="::")


GRAMMAR = replace(
    c.GRAMMAR,
    language="cpp",
    load=tree_sitter_cpp.language,
    queries=(*c.GRAMMAR.queries, Path(__file__).with_name("outline.scm")),
    read_imports=_imports,
    name_paths={
        **c.GRAMMAR.name_paths,
        "new_expression": "type",
        "dependent_name": 0,
        **dict.fromkeys(("qualified_identifier", "template_type", "template_function", "template_method"), "name"),
    },
    names=c.GRAMMAR.names | {"namespace_identifier"},
    declarers={**c.GRAMMAR.declarers, "declaration": _declaration},
    wrappers={
        "declaration": ("template_declaration", "linkage_specification"),
        "function_definition": ("template_declaration", "linkage_specification", "friend_declaration"),
        "friend_declaration": ("template_declaration",),
        **dict.fromkeys(_TEMPLATED, ("template_declaration",)),
    },
    keywords=frozenset({"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"}),
    has_old_style_heads=False,
    rewrites=REWRITES,
    misread_sign=None,
)
