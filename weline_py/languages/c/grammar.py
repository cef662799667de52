"""C. The record of C++ extends this one."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_c
from tree_sitter import Node

from weline_py.languages.c.branches import keep_first_branches
from weline_py.languages.c.literals import LITERALS
from weline_py.languages.c.macro_functions import named_by_macro
from weline_py.languages.c.rewrites import REWRITES
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import field_text, imported, text

SPECIFIERS: dict[str, SymbolKind] = {
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
    "class_specifier": "class",
}
_ATTRIBUTE_LINE = re.compile(rb"\n[ \t]*+(?:(?:__attribute__|__declspec|\[\[)[^\n;{}]*|[A-Z_][A-Z\d_]*)\Z")
_NAMES = frozenset({"identifier", "field_identifier", "destructor_name", "operator_name", "operator_cast"})
_NOT_DECLARATORS = frozenset({"attribute_declaration", "ms_call_modifier", "comment"})


def _declared_name(declarator: Node) -> tuple[Node, bool]:
    """The name inside a declarator, and whether it is a function: `*f(int)` is one, and `(*f)(int)` is not."""
    is_function = False
    while declarator.type.endswith("_declarator"):
        if declarator.type not in ("parenthesized_declarator", "attributed_declarator"):
            is_function = declarator.type == "function_declarator"
        parts = (part for part in declarator.named_children if part.type not in _NOT_DECLARATORS)
        inner = declarator.child_by_field_name("declarator") or next(parts, None)
        if inner is None:
            break
        declarator = inner
    return declarator, is_function


def _declare(node: Node, name: Node, kind: SymbolKind, data: bytes, body: Node | None = None) -> Declared:
    """Takes the owner from a name such as `Cart<T>::total`."""
    owners = []
    while name.type in ("qualified_identifier", "template_type", "template_function", "template_method"):
        # After an unknown macro the parser takes the return type for a scope, and makes up its `::`.
        scope = name.child_by_field_name("scope")
        if scope and not any(part.is_missing for part in name.children):
            owners.append(text(scope.child_by_field_name("name") or scope, data))
        inner = name.child_by_field_name("name")
        if inner is None:
            break
        name = _declared_name(inner)[0]
    spelling = None
    if name.type == "operator_cast":
        kind = "function"
        spelling = " ".join(text(name, data).partition("(")[0].split())
    if owners and kind == "function":
        kind = "method"
    return Declared(node, name, kind, spelling, ".".join(owners), body)


def _declaration(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    body = node.child_by_field_name("body")
    by_macro = named_by_macro(node, body, data) if body else None
    if by_macro:
        yield by_macro
        return
    for declarator in node.children_by_field_name("declarator"):
        name, is_function = _declared_name(declarator)
        declared_kind: SymbolKind = "function" if is_function else kind
        declared = _declare(node, name, declared_kind, data)
        if declared.name_node.type in _NAMES:  # Around an unknown macro, anything may stand in a name's place.
            yield declared


def _call_before_block(node: Node, _kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """C's grammar has no function without a type."""
    body = node.next_named_sibling
    if body is None or body.type != "compound_statement":
        return
    if by_macro := named_by_macro(node, body, data):
        yield by_macro


def _specifier(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    name = node.child_by_field_name("name")
    if name and node.child_by_field_name("body"):
        yield _declare(node, name, kind, data)


def _typedef(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """A `typedef` with a body is that struct or enum, under its first name."""
    names = [_declared_name(declarator)[0] for declarator in node.children_by_field_name("declarator")]
    specifier = node.child_by_field_name("type")
    body = specifier.child_by_field_name("body") if specifier else None
    if names and specifier and body:
        yield _declare(node, names[0], SPECIFIERS.get(specifier.type, kind), data, body)
    else:
        yield from (_declare(node, name, kind, data) for name in names)


def _tag(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """The `a` of `typedef struct a {...} b`."""
    typedef = node.parent.parent if node.parent else None
    has_body = node.parent is not None and node.parent.child_by_field_name("body") is not None
    if typedef and has_body and field_text(typedef, "declarator", data) != text(node, data):
        yield Declared(node, node, kind)


def read_include(node: Node, data: bytes) -> Iterator[Import]:
    yield imported(node, field_text(node, "path", data).strip('"<>'))


GRAMMAR = Grammar(
    language="c",
    load=tree_sitter_c.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=LITERALS,
    read_imports=read_include,
    names=frozenset({"identifier", "field_identifier", "type_identifier"}),
    name_paths={"call_expression": "function", "field_expression": "field"},
    declarers={
        "type_definition": _typedef,
        "type_identifier": _tag,
        "expression_statement": _call_before_block,
        **dict.fromkeys(("function_definition", "declaration", "field_declaration"), _declaration),
        **dict.fromkeys(SPECIFIERS, _specifier),
    },
    wrappers=dict.fromkeys(("function_definition", "declaration"), ("linkage_specification",)),
    has_conditional_directives=True,
    has_text_macros=True,
    has_macro_calls=True,
    has_old_style_heads=True,
    ends_with_semicolons=True,
    leads_into_declaration=_ATTRIBUTE_LINE,
    rewrites=REWRITES,
    repair=keep_first_branches,
    # The head of an old function is taken for a declaration.
    misread_sign=re.compile(rb";\s*?\n\{"),
    has_tested_recovery=True,
)
