"""JavaScript, with JSX. TypeScript's record is this one with more queries."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_javascript
from tree_sitter import Node

from weline_py.languages.javascript.import_reader import is_module_call, read_imports
from weline_py.languages.javascript.literals import LITERALS
from weline_py.languages.javascript.rewrites import REWRITES
from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import SymbolKind
from weline_py.syntax.nodes import child, field_text, leaves, text, unquoted

SHARED_QUERY = Path(__file__).with_name("ecmascript.scm")
JSX_QUERY = Path(__file__).with_name("jsx.scm")
_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_TRANSPARENT = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "await_expression"})
_MEMBER_PATH = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_GLOBAL_OBJECTS = frozenset({"this", "window", "globalThis", "global", "self"})


def _value(node: Node, field: str) -> Node | None:
    return next(leaves(node.child_by_field_name(field), _TRANSPARENT), None)


def _holding(value: Node | None, function: SymbolKind, other: SymbolKind) -> tuple[SymbolKind, Node | None]:
    """The kind of a name that holds this value, and the value's body."""
    if value and value.type in _FUNCTIONS:
        return function, value.child_by_field_name("body")
    if value and value.type == "class":
        return "class", value.child_by_field_name("body")
    return other, None


def _variable(node: Node, _kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    target = node.child_by_field_name("name")
    value = _value(node, "value")
    origin = value
    if value and value.type == "member_expression":
        origin = value.child_by_field_name("object")
    if target is None or (origin and origin.type == "call_expression" and is_module_call(origin, data)):
        return
    if target.type == "identifier":
        kind, body = _holding(value, "function", "variable")
        yield Declared(node, target, kind, body=body)
    else:
        yield from (Declared(node, name, "variable") for name in _bound_names(target))


def _bound_names(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif inner := node.child_by_field_name("value") or node.child_by_field_name("left"):
            pending.append(inner)
        else:
            pending.extend(reversed(node.named_children))


def _assignment(node: Node, _kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """`exports.x = ...`, `Cart.prototype.save = function ...` and the like."""
    left = node.child_by_field_name("left")
    value = _value(node, "right")
    name = left.child_by_field_name("property") if left else None
    if left is None or name is None or value is None:
        return
    holder = field_text(left, "object", data)
    kind, body = _holding(value, "function", "variable")
    if holder in ("exports", "module.exports"):
        if value.type != "identifier":
            yield Declared(node, name, kind, body=body)
    elif text(left, data) == "module.exports":
        if body:
            yield Declared(node, value.child_by_field_name("name") or name, kind, body=body)
    elif holder in _GLOBAL_OBJECTS:
        if body:
            yield Declared(node, name, kind, body=body)
    elif body and _MEMBER_PATH.fullmatch(holder):
        owner = holder.removesuffix(".prototype").removeprefix("this.")
        yield Declared(node, name, "method" if kind == "function" else kind, owner=owner, body=body)
    elif value.type == "object" and text(name, data) == "prototype" and _MEMBER_PATH.fullmatch(holder):
        constructor = GRAMMAR.bare_name(left.child_by_field_name("object"))
        yield Declared(node, constructor or name, "impl", body=value)


def _default_export(node: Node, _kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    keyword = child(node, "default")
    value = _value(node, "value")
    if keyword and value and value.type != "identifier":
        kind, body = _holding(value, "function", "variable")
        yield Declared(node, keyword, kind, body=body)


def _member(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """A member of a class, an object or an enum, or a module. Any of them may be named by a string."""
    field = {"pair": "key", "field_definition": "property"}.get(node.type, "name")
    name = node.child_by_field_name(field) or node
    kind, body = _holding(_value(node, "value"), "method", kind)
    if name.type == "string":
        yield Declared(
            node, name.named_children[0] if name.named_child_count else name, kind, unquoted(name, data), body=body
        )
    else:
        yield Declared(node, name, kind, body=body)


def _namespace(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if name := node.child_by_field_name("name"):
        yield Declared(node, name.child_by_field_name("property") or name, kind, owner=field_text(name, "object", data))


def _parameter(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    if name := node.child_by_field_name("pattern"):
        yield Declared(node, name, kind)


_EXPORTED = ("export_statement", "ambient_declaration")
_MEMBERS = "pair method_definition field_definition public_field_definition property_signature enum_assignment module"
_DECLARATIONS = """
    class_declaration abstract_class_declaration function_declaration generator_function_declaration function_signature
    lexical_declaration variable_declaration interface_declaration enum_declaration type_alias_declaration module
    internal_module ambient_declaration
"""

GRAMMAR: Grammar = Grammar(
    language="javascript",
    load=tree_sitter_javascript.language,
    queries=(SHARED_QUERY, Path(__file__).with_name("outline.scm"), JSX_QUERY),
    literals=LITERALS,
    read_imports=read_imports,
    names=frozenset({"identifier", "property_identifier", "private_property_identifier", "type_identifier"}),
    name_paths={
        "member_expression": "property",
        "generic_type": "name",
        "nested_type_identifier": "name",
        "non_null_expression": 0,
        "await_expression": 0,
        "instantiation_expression": 0,
    },
    declarers={
        "variable_declarator": _variable,
        "assignment_expression": _assignment,
        "export_statement": _default_export,
        "internal_module": _namespace,
        "required_parameter": _parameter,
        "optional_parameter": _parameter,
        **dict.fromkeys([*_MEMBERS.split(), "property_identifier", "string"], _member),
    },
    wrappers={
        "variable_declarator": ("lexical_declaration", "variable_declaration"),
        "assignment_expression": ("expression_statement",),
        **dict.fromkeys(_DECLARATIONS.split(), _EXPORTED),
    },
    keywords=frozenset({"require"}),
    has_export=True,
    rewrites=REWRITES,
    has_tested_recovery=True,
)
