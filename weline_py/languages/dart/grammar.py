"""The outline of Dart."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_dart
from tree_sitter import Node

from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.literal_patterns import (
    LINE_COMMENT,
    Literals,
    any_of,
)
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, children, imported, leaves, unquoted

_CONSTRUCTORS = (
    "constructor_signature",
    "constant_constructor_signature",
    "factory_constructor_signature",
    "redirecting_factory_constructor_signature",
)
_SIGNATURES = ("function_signature", "getter_signature", "setter_signature", "operator_signature", *_CONSTRUCTORS)
_VARIABLE_LISTS = ("static_final_declaration_list", "initialized_identifier_list", "identifier_list")
_DIRECTIVE_PARTS = ("import_or_export", "library_import", "library_export", "import_specification", "configurable_uri")
_QUOTES = (b"'''", b'"""', b"'", b'"')
_TOP_LEVEL_ENDS = (";", "function_body", "annotation", "comment", "documentation_comment", "script_tag", "ERROR")
_WHOLE_DECLARATION = re.compile(
    r"_(?:definition|declaration|directive)$|^(?:import_or_export|library_name|type_alias)$"
)


def _function(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """The grammar has the body, or the `;`, beside the signature."""
    holder = node.parent
    if holder is None:
        return
    whole = node
    if holder.type in ("method_signature", "declaration", "lambda_expression"):
        whole = holder
    last = whole if whole.type == "lambda_expression" else _ending(whole)
    body = last if last and last.type == "function_body" else child(whole, "function_body")
    if keyword := child(node, "operator"):
        parameters = child(node, "formal_parameter_list") or node
        spelling = b"".join(data[keyword.start_byte : parameters.start_byte].split()).decode("utf-8", "replace")
        yield Declared(whole, keyword, kind, spelling, body=body, first=_beginning(whole), last=last)
    elif name := _name(node):
        yield Declared(whole, name, kind, body=body, first=_beginning(whole), last=last)


def _name(signature: Node) -> Node | None:
    """The name in a signature. For the constructor `Cart.empty()`, it is `empty`."""
    if signature.type not in _CONSTRUCTORS:
        return signature.child_by_field_name("name")
    parameters = child(signature, "formal_parameter_list") or signature
    names = [name for name in children(signature, "identifier") if name.end_byte <= parameters.start_byte]
    return names[-1] if names else None


def _variables(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    holder = node.parent
    if holder is None or holder.type not in ("declaration", "program"):
        return
    whole = holder if holder.type == "declaration" else node
    for item in node.named_children:
        name = item if item.type == "identifier" else child(item, "identifier")
        if name:
            yield Declared(node, name, kind, first=_beginning(whole), last=_ending(whole))


def _beginning(node: Node) -> Node:
    """At the top level, the type and the keywords of a declaration are its siblings."""
    if node.parent is None or node.parent.type != "program":
        return node
    while before := node.prev_sibling:
        if before.type in _TOP_LEVEL_ENDS or _WHOLE_DECLARATION.search(before.type):
            break
        node = before
    return node


def _ending(node: Node) -> Node:
    following = node.next_sibling
    while following and following.is_extra:
        following = following.next_sibling
    if following and following.type in ("function_body", ";"):
        return following
    return node


def _alias(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    """In the old form, `typedef Money Price(Item item)`, a type comes before the name."""
    names = children(node, "type_identifier")
    if names:
        name = names[0] if child(node, "=") else names[-1]
        yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    uri = next((part for part in leaves(node, _DIRECTIVE_PARTS) if part.type == "uri"), None)
    if uri:
        yield imported(node, unquoted(uri, data), reexport=child(node, "library_export") is not None)


def _inside(quote: bytes) -> bytes:
    broken = rb"|(?P<broken>\n)" if len(quote) == 1 else b""
    return rb"\\.|(?P<end>%b)|(?P<code>\$\{)%b" % (quote, broken)


GRAMMAR: Grammar = Grammar(
    language="dart",
    load=tree_sitter_dart.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    literals=Literals(
        any_of(
            comment=(LINE_COMMENT, rb"\A#![^\n]*+"),
            nested_comment=rb"/\*",
            string=(rb"\br(?P<mark>'{3}|\"{3}).*?(?P=mark)", rb"\br'[^'\n]*+'", rb'\br"[^"\n]*+"'),
            interpolated=_QUOTES,
        ),
        inside_strings={quote: _inside(quote) for quote in _QUOTES},
    ),
    read_imports=_imports,
    names=frozenset({"identifier", "type_identifier"}),
    declarers={
        **dict.fromkeys(_SIGNATURES, _function),
        **dict.fromkeys(_VARIABLE_LISTS, _variables),
        "type_alias": _alias,
    },
    bodies=frozenset({"class_body"}),
    ends_with_semicolons=True,
)
