"""The outline of Swift."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_swift
from tree_sitter import Node

from weline_py.languages.swift.literals import LITERALS
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, children, field_text, imported, imported_from_path, named_by_child, text

_TYPE_KINDS: dict[str, SymbolKind] = {"struct": "struct", "enum": "enum", "extension": "impl"}
_IMPORT_KINDS = ("typealias", "struct", "class", "enum", "protocol", "let", "var", "func")


def _type(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if written := node.child_by_field_name("name"):
        *owners, name = children(written, "type_identifier") or [written]
        kind = _TYPE_KINDS.get(field_text(node, "declaration_kind", data), kind)
        yield Declared(node, name, kind, owner=".".join(text(owner, data) for owner in owners))


def _properties(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    for pattern in children(node, "pattern"):
        if name := pattern.child_by_field_name("bound_identifier"):
            yield Declared(node, name, kind)


def _cases(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    for name in node.children_by_field_name("name"):
        yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    path = text(child(node, "identifier"), data)
    if child(node, *_IMPORT_KINDS):
        yield imported_from_path(node, path)
    else:
        yield imported(node, path, "*")


GRAMMAR = Grammar(
    language="swift",
    load=tree_sitter_swift.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=LITERALS,
    read_imports=_imports,
    names=frozenset({"simple_identifier", "type_identifier"}),
    name_paths={
        **dict.fromkeys(("call_expression", "constructor_expression", "inheritance_specifier"), 0),
        **dict.fromkeys(("navigation_expression", "navigation_suffix"), "suffix"),
        # The grammar reads `a + f()` as a call of `a + f`.
        **dict.fromkeys(("additive_expression", "multiplicative_expression", "prefix_expression", "user_type"), -1),
    },
    declarers={
        "class_declaration": _type,
        "enum_entry": _cases,
        "macro_declaration": named_by_child("simple_identifier"),
        **dict.fromkeys(("property_declaration", "protocol_property_declaration"), _properties),
        **{f"{word}_declaration": named_by_child(word) for word in ("init", "deinit", "subscript")},
    },
    bodies=frozenset({"computed_property", "willset_didset_block"}),
    keywords=frozenset({"Self"}),
    has_conditional_directives=True,
    leads_into_declaration=re.compile(rb"\n[ \t]*+@\w++(?:\([^\n]*\))?\Z"),
    has_loose_directives=True,
    has_tested_recovery=True,
)
