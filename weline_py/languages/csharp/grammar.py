"""The outline of C#."""

from collections.abc import Iterator
from pathlib import Path

import tree_sitter_c_sharp
from tree_sitter import Node

from weline_py.languages.csharp.literals import LITERALS
from weline_py.languages.csharp.rewrites import REWRITES
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, children, field_text, imported, imported_from_path, text


def _fields(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if any(text(modifier, data) == "const" for modifier in children(node, "modifier")):
        kind = "constant"
    for declarator in children(child(node, "variable_declaration"), "variable_declarator"):
        if name := declarator.child_by_field_name("name"):
            yield Declared(node, name, kind)


def _special_member(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """An indexer, a finalizer or an operator."""
    if keyword := child(node, "this"):
        yield Declared(node, keyword, kind)
    elif name := node.child_by_field_name("name"):
        yield Declared(node, name, kind, "~" + text(name, data))
    elif keyword := child(node, "operator"):
        operator = field_text(node, "operator", data) or " " + field_text(node, "type", data)
        yield Declared(node, keyword, kind, "operator" + operator)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    path = text(node.named_children[-1], data) if node.named_child_count else ""
    if alias := field_text(node, "name", data):
        yield imported_from_path(node, path.partition("<")[0], alias)
    else:
        yield imported(node, path, "*")


_SPECIAL = ("indexer_declaration", "destructor_declaration", "operator_declaration", "conversion_operator_declaration")
_NAMED = ("qualified_name", "alias_qualified_name", "member_access_expression", "member_binding_expression")

GRAMMAR = Grammar(
    language="csharp",
    load=tree_sitter_c_sharp.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=LITERALS,
    read_imports=_imports,
    names=frozenset({"identifier"}),
    name_paths={
        "invocation_expression": "function",
        "conditional_access_expression": -1,
        "generic_name": 0,
        **dict.fromkeys(("object_creation_expression", "primary_constructor_base_type"), "type"),
        **dict.fromkeys(_NAMED, "name"),
    },
    declarers={
        **dict.fromkeys(("field_declaration", "event_field_declaration"), _fields),
        **dict.fromkeys(_SPECIAL, _special_member),
    },
    bodies=frozenset({"accessor_list", "arrow_expression_clause"}),
    keywords=frozenset({"nameof"}),
    has_conditional_directives=True,
    ends_with_semicolons=True,
    rewrites=REWRITES,
    rewrites_may_break=True,  # The branches of an `#if` may not be valid side by side.
    has_loose_directives=True,
    has_tested_recovery=True,
)
