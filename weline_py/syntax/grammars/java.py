"""Java."""

from collections.abc import Iterator

import tree_sitter_java
from tree_sitter import Node

from weline_py.syntax.grammars.nodes import child, imported_from_path, text
from weline_py.syntax.grammars.record import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind


def _fields(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    for declarator in node.children_by_field_name("declarator"):
        if name := declarator.child_by_field_name("name"):
            yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    path = text(child(node, "scoped_identifier", "identifier"), data)
    yield imported_from_path(node, f"{path}.*" if child(node, "asterisk") else path)


GRAMMAR = Grammar(
    load=tree_sitter_java.language,
    queries=("java",),
    read_imports=_imports,
    names=frozenset({"identifier", "type_identifier"}),
    name_paths={
        "method_invocation": "name",
        "object_creation_expression": "type",
        "generic_type": 0,
        **dict.fromkeys(("superclass", "scoped_type_identifier", "annotated_type", "method_reference"), -1),
    },
    declarers=dict.fromkeys(("field_declaration", "constant_declaration"), _fields),
)
