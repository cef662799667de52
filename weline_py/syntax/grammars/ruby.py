"""Ruby."""

from collections.abc import Iterator

import tree_sitter_ruby
from tree_sitter import Node

from weline_py.syntax.grammars.nodes import child, children, field_text, imported, text, unquoted
from weline_py.syntax.grammars.record import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind

_ACCESSORS = ("attr_reader", "attr_writer", "attr_accessor")
_REQUIRES = ("require", "require_relative")


def _constant(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    """A class, a module or an assignment, named `Cart` or `Shop::Cart`."""
    written = node.child_by_field_name("name") or node.child_by_field_name("left")
    if written and written.type in ("constant", "scope_resolution"):
        owner = field_text(written, "scope", data).strip(":").replace("::", ".")
        yield Declared(node, written.child_by_field_name("name") or written, kind, owner=owner)


def _method(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    """Its span takes in the `private` of `private def name`."""
    arguments = node.parent
    is_argument = arguments is not None and arguments.type == "argument_list" and arguments.child_count == 1
    whole = arguments.parent if arguments and is_argument else None
    if name := node.child_by_field_name("name"):
        yield Declared(whole or node, name, kind, body=node.child_by_field_name("body") or child(node, "end"))


def _accessors(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    if field_text(node, "method", data) in _ACCESSORS:
        for name in children(node.child_by_field_name("arguments"), "simple_symbol"):
            yield Declared(node, name, kind, text(name, data)[1:])


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    method = field_text(node, "method", data)
    if method in _REQUIRES and (path := unquoted(child(node.child_by_field_name("arguments"), "string"), data)):
        yield imported(node, f"./{path}" if method == "require_relative" and not path.startswith(".") else path)


GRAMMAR = Grammar(
    load=tree_sitter_ruby.language,
    queries=("ruby",),
    read_imports=_imports,
    names=frozenset({"identifier", "constant"}),
    name_paths={"call": "method", "scope_resolution": "name", "superclass": 0},
    declarers={
        "call": _accessors,
        **dict.fromkeys(("method", "singleton_method"), _method),
        **dict.fromkeys(("class", "module", "assignment"), _constant),
    },
    keywords=frozenset({*_ACCESSORS, *_REQUIRES, "include", "extend", "prepend", "private", "protected", "public"}),
)
