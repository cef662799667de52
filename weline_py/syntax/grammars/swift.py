"""Swift."""

from collections.abc import Iterator

import tree_sitter_swift
from tree_sitter import Node

from weline_py.syntax.grammars.nodes import (
    child,
    children,
    field_text,
    imported,
    imported_from_path,
    named_by_child,
    text,
)
from weline_py.syntax.grammars.record import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind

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
    yield imported_from_path(node, path) if child(node, *_IMPORT_KINDS) else imported(node, path, "*")


GRAMMAR = Grammar(
    load=tree_sitter_swift.language,
    queries=("swift",),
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
)
