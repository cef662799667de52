"""The outline of Go."""

from collections.abc import Iterator
from pathlib import Path

import tree_sitter_go
from tree_sitter import Node

from weline_py.languages.go.literals import LITERALS
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, field_text, imported, text, unquoted

_TYPE_KINDS: dict[str, SymbolKind] = {"struct_type": "struct", "interface_type": "interface"}
_PREDECLARED = """
    any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string
    uint uint8 uint16 uint32 uint64 uintptr
"""


def _type(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    name = node.child_by_field_name("name")
    definition = node.child_by_field_name("type")
    if name and definition:
        body = child(definition, "field_declaration_list", "{")
        yield Declared(node, name, _TYPE_KINDS.get(definition.type, kind), body=body)


def _method(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    receiver = child(node.child_by_field_name("receiver"), "parameter_declaration")
    name = node.child_by_field_name("name")
    if receiver and name:
        yield Declared(node, name, kind, owner=text(GRAMMAR.bare_name(receiver.child_by_field_name("type")), data))


def _names(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    for name in node.children_by_field_name("name"):
        if name.is_named and text(name, data) != "_":
            yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    module = unquoted(node.child_by_field_name("path"), data)
    alias = field_text(node, "name", data)
    if alias == ".":
        yield imported(node, module, "*")
    else:
        yield imported(node, module, None, alias)


GRAMMAR: Grammar = Grammar(
    language="go",
    load=tree_sitter_go.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=LITERALS,
    read_imports=_imports,
    names=frozenset({"identifier", "field_identifier", "type_identifier"}),
    name_paths={
        "selector_expression": "field",
        "index_expression": "operand",
        "qualified_type": "name",
        "generic_type": "type",
        "pointer_type": 0,
        "parenthesized_type": 0,
    },
    declarers={
        "type_spec": _type,
        "method_declaration": _method,
        **dict.fromkeys(("field_declaration", "const_spec", "var_spec"), _names),
    },
    wrappers={
        "type_spec": ("type_declaration",),
        "type_alias": ("type_declaration",),
        "const_spec": ("const_declaration",),
        "var_spec": ("var_declaration",),
    },
    keywords=frozenset(_PREDECLARED.split()),
    cr_ends_lines=False,
    has_tested_recovery=True,
)
