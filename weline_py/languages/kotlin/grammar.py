"""The outline of Kotlin."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_kotlin
from tree_sitter import Node

from weline_py.languages.kotlin.literals import LITERALS
from weline_py.languages.kotlin.rewrites import REWRITES, repair
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, children, imported_from_path, named_by_child, text


def _class(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if child(node, "interface"):
        kind = "interface"
    elif any(text(modifier, data) == "enum" for modifier in children(child(node, "modifiers"), "class_modifier")):
        kind = "enum"
    if name := node.child_by_field_name("name"):
        yield Declared(node, name, kind)


def _receiver(node: Node, name: Node, data: bytes) -> str:
    """The `Cart` of `fun Cart.isEmpty()`."""
    receiver = child(node, "user_type", "nullable_type")
    if receiver and receiver.start_byte < name.start_byte:
        return text(GRAMMAR.bare_name(receiver), data)
    return ""


def _function(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if name := node.child_by_field_name("name"):
        owner = _receiver(node, name, data)
        if owner:
            kind = "method"
        yield Declared(node, name, kind, owner=owner)


def _property(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if name := child(child(node, "variable_declaration"), "identifier"):
        yield Declared(node, name, kind, owner=_receiver(node, name, data))


def _parameter(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    name = child(node, "identifier")
    if name and child(node, "val", "var"):
        yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    if path := text(child(node, "qualified_identifier"), data):
        alias = text(child(node, "identifier"), data)
        if child(node, "*"):
            path += ".*"
        yield imported_from_path(node, path, alias)


_FIRST = ("call_expression", "delegation_specifier", "constructor_invocation", "explicit_delegation", "nullable_type")

GRAMMAR: Grammar = Grammar(
    language="kotlin",
    load=tree_sitter_kotlin.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=LITERALS,
    read_imports=_imports,
    names=frozenset({"identifier"}),
    name_paths={
        **dict.fromkeys(_FIRST, 0),
        **dict.fromkeys(("navigation_expression", "callable_reference", "user_type"), -1),
    },
    declarers={
        "class_declaration": _class,
        "function_declaration": _function,
        "property_declaration": _property,
        "class_parameter": _parameter,
        "secondary_constructor": named_by_child("constructor"),
        **dict.fromkeys(("type_alias", "enum_entry"), named_by_child("identifier")),
    },
    bodies=frozenset({"class_body", "enum_class_body", "function_body", "block"}),
    rewrites=REWRITES,
    repair=repair,
    # The annotation of an expression is taken for all of it.
    misread_sign=re.compile(rb"=\s*+@"),
    may_stop_early=True,
    has_tested_recovery=True,
)
