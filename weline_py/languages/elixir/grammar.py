"""The outline of Elixir."""

from collections.abc import Iterator
from pathlib import Path

import tree_sitter_elixir
from tree_sitter import Node

from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.model import SymbolKind
from weline_py.syntax.nodes import child, field_text, text
from weline_py.syntax.sites.dialect import part, words

_MODULES: dict[str, SymbolKind] = {"defmodule": "module", "defprotocol": "interface", "defimpl": "impl"}
_FUNCTIONS = ("def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate", "defn", "defnp")
_TYPES = ("type", "typep", "opaque")
_CALLBACKS = ("callback", "macrocallback")
# These say something of the module or of a function, and define nothing.
_RESERVED = words(
    "after_compile after_verify before_compile behaviour compile deprecated derive dialyzer doc enforce_keys "
    "external_resource file impl moduledoc moduletag describetag on_definition on_load optional_callbacks "
    "spec tag typedoc vsn"
)


def _call(node: Node, _kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """Every definition is a call of a macro."""
    macro = field_text(node, "target", data)
    if macro not in _MODULES and macro not in _FUNCTIONS:
        return
    first = _first_argument(node)
    body = child(node, "do_block") or _inline_body(node, data)
    if macro in _FUNCTIONS:
        if name := _name_in_head(first, data):
            yield Declared(node, name, "function", body=body)
    elif first and first.type == "alias":
        owner, _, last = text(first, data).rpartition(".")
        name_start = first.start_byte + data[first.start_byte : first.end_byte].rfind(b".") + 1
        yield Declared(node, first, _MODULES[macro], last, owner, body, name_start)


def _attribute(node: Node, _kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    call = node.child_by_field_name("operand")
    target = call.child_by_field_name("target") if call else None
    word = text(target, data)
    if call is None or target is None or target.type != "identifier" or word in _RESERVED:
        return
    if word not in _TYPES and word not in _CALLBACKS:
        yield Declared(node, target, "constant")
    elif name := _name_in_head(_first_argument(call), data):
        kind: SymbolKind = "type" if word in _TYPES else "function"
        yield Declared(node, name, kind)


def _first_argument(call: Node) -> Node | None:
    return part(child(call, "arguments"), 0)


def _inline_body(call: Node, data: bytes) -> Node | None:
    """The comma before `do:`."""
    keywords = child(child(call, "arguments"), "keywords")
    if keywords and text(keywords, data).startswith("do:"):
        return keywords.prev_sibling
    return None


def _name_in_head(head: Node | None, data: bytes) -> Node | None:
    """The `f` of `f(a) when a > 0`. None for a name that a macro computes."""
    while head and head.type == "binary_operator" and field_text(head, "operator", data) in ("when", "::"):
        head = head.child_by_field_name("left")
    if head and head.type == "call":
        head = head.child_by_field_name("target")
    if head and head.type == "identifier" and text(head, data) != "unquote":
        return head
    return None


GRAMMAR: Grammar = Grammar(
    language="elixir",
    load=tree_sitter_elixir.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    names=frozenset({"identifier", "alias"}),
    name_paths={"call": "target", "dot": "right"},
    declarers={"call": _call, "unary_operator": _attribute},
    keywords=_RESERVED
    | words("alias import require use quote unquote case cond for if unless with try defstruct")
    | {*_MODULES, *_FUNCTIONS, *_TYPES, *_CALLBACKS},
    blocks_without_brackets=True,
    closers=(b"\nend\n", b"}", b")", b"]"),
)
