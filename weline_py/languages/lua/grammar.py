"""The outline of Lua."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_lua
from tree_sitter import Node

from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, children, field_text, imported

_PATH = re.compile(r"[\w.]+")


def _named(
    node: Node, target: Node | None, kind: SymbolKind, data: bytes, body: Node | None = None
) -> Iterator[Declared]:
    """`target` is `save`, `Cart.save` or `Cart:save`."""
    name = GRAMMAR.bare_name(target)
    if target is None or name is None:
        return
    owner = field_text(target, "table", data)
    if not owner:
        yield Declared(node, name, kind, body=body)
    elif _PATH.fullmatch(owner):
        if kind == "function":
            kind = "method"
        yield Declared(node, name, kind, owner=owner, body=body)


def _function(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    return _named(node, node.child_by_field_name("name"), kind, data, _body(node))


def _assignment(node: Node, _kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    targets = children(child(node, "variable_list"), "identifier", "dot_index_expression")
    values = child(node, "expression_list")
    value = values.child_by_field_name("value") if values else None
    if value and len(targets) == 1 and value.type == "function_definition":
        yield from _named(node, targets[0], "function", data, _body(value))
    elif not (value and _is_require(value, data)):
        for target in targets:
            yield from _named(node, target, "variable", data)


def _field(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    name = node.child_by_field_name("name")
    value = node.child_by_field_name("value")
    if name and value and name.type == "identifier" and not child(node, "["):
        yield Declared(node, name, kind, body=_body(value))


def _body(function: Node) -> Node | None:
    parameters = function.child_by_field_name("parameters")
    return parameters.next_sibling if parameters else None


def _is_require(node: Node, data: bytes) -> bool:
    return node.type == "function_call" and field_text(node, "name", data) == "require"


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    if not _is_require(node, data):
        return
    if module := child(node.child_by_field_name("arguments"), "string"):
        yield imported(node, field_text(module, "content", data))


GRAMMAR: Grammar = Grammar(
    language="lua",
    load=tree_sitter_lua.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    read_imports=_imports,
    name_paths={"function_call": "name", "dot_index_expression": "field", "method_index_expression": "method"},
    declarers={"function_declaration": _function, "assignment_statement": _assignment, "field": _field},
    wrappers={"assignment_statement": ("variable_declaration",)},
    keywords=frozenset({"require"}),
    blocks_without_brackets=True,
    closers=(b"\nend\n", b"}", b")", b"]"),
)
