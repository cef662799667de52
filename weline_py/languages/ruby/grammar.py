"""The outline of Ruby."""

from collections.abc import Iterator
from pathlib import Path

import tree_sitter_ruby
from tree_sitter import Node

from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.literal_patterns import HASH_COMMENTS_ONLY
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import child, children, field_text, imported, text, unquoted

_ACCESSORS = ("attr_reader", "attr_writer", "attr_accessor")
_CLASS_ACCESSORS = (
    "class_attribute",
    "cattr_reader",
    "cattr_writer",
    "cattr_accessor",
    "mattr_reader",
    "mattr_writer",
    "mattr_accessor",
)
# Ruby's and Rails's macros that define the member which their first argument names.
_MEMBER_MACROS: dict[str, SymbolKind] = {
    **dict.fromkeys(("scope", "define_method", "define_singleton_method", "alias_method"), "method"),
    **dict.fromkeys(("belongs_to", "has_one", "has_many", "has_and_belongs_to_many", "attribute"), "property"),
    **dict.fromkeys(("has_one_attached", "has_many_attached", "has_rich_text"), "property"),
}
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


def _macro(node: Node, kind: SymbolKind, data: bytes) -> Iterator[Declared]:
    macro = field_text(node, "method", data)
    arguments = node.child_by_field_name("arguments")
    if macro in _ACCESSORS or macro in _CLASS_ACCESSORS:
        for name in children(arguments, "simple_symbol"):
            yield Declared(node, name, kind, text(name, data)[1:])
    elif macro in _MEMBER_MACROS and arguments and _is_in_class_body(node, data):
        for name in arguments.named_children[:1]:
            if name.type == "simple_symbol":
                yield Declared(
                    node, name, _MEMBER_MACROS[macro], text(name, data)[1:], body=node.child_by_field_name("block")
                )


def _is_in_class_body(call: Node, data: bytes) -> bool:
    """Whether a call stands in a class's body, or in a concern's `included do`.

    The `scope :admin` of a routes file defines nothing.
    """
    holder = call.parent.parent if call.parent else None
    if holder is None or call.child_by_field_name("receiver"):
        return False
    if holder.type == "do_block" and holder.parent:
        return field_text(holder.parent, "method", data) == "included"
    return holder.type in ("class", "module", "singleton_class")


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    method = field_text(node, "method", data)
    if method not in _REQUIRES:
        return
    path = unquoted(child(node.child_by_field_name("arguments"), "string"), data)
    if not path:
        return
    if method == "require_relative" and not path.startswith("."):
        path = f"./{path}"
    yield imported(node, path)


GRAMMAR = Grammar(
    language="ruby",
    load=tree_sitter_ruby.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    read_imports=_imports,
    names=frozenset({"identifier", "constant"}),
    name_paths={"call": "method", "scope_resolution": "name", "superclass": 0},
    declarers={
        "call": _macro,
        **dict.fromkeys(("method", "singleton_method"), _method),
        **dict.fromkeys(("class", "module", "assignment"), _constant),
    },
    keywords=frozenset({*_ACCESSORS, *_REQUIRES, "include", "extend", "prepend", "private", "protected", "public"}),
    literals=HASH_COMMENTS_ONLY,
    cr_ends_lines=False,
    has_heredocs=True,
    blocks_without_brackets=True,
    closers=(b"\nend\n", b"}", b")", b"]"),
    has_tested_recovery=True,
)
