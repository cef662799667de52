"""The outline of Java."""

from collections.abc import Iterator
from pathlib import Path

import tree_sitter_java
from tree_sitter import Node

from weline_py.languages.java.literals import LITERALS
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, imported_from_path, text


def _fields(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    for declarator in node.children_by_field_name("declarator"):
        if name := declarator.child_by_field_name("name"):
            yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    path = text(child(node, "scoped_identifier", "identifier"), data)
    if child(node, "asterisk"):
        path += ".*"
    yield imported_from_path(node, path)


GRAMMAR = Grammar(
    language="java",
    load=tree_sitter_java.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=LITERALS,
    read_imports=_imports,
    names=frozenset({"identifier", "type_identifier"}),
    name_paths={
        "method_invocation": "name",
        "object_creation_expression": "type",
        "generic_type": 0,
        **dict.fromkeys(("superclass", "scoped_type_identifier", "annotated_type", "method_reference"), -1),
    },
    declarers=dict.fromkeys(("field_declaration", "constant_declaration"), _fields),
    ends_with_semicolons=True,
    has_tested_recovery=True,
)
