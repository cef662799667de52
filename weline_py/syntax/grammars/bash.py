"""Bash, and the POSIX shell."""

from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Node

from weline_py.syntax.grammars.nodes import field_text, imported, unquoted
from weline_py.syntax.grammars.record import Declared, Grammar
from weline_py.syntax.model import Import, SymbolKind


def _variable(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    name, parent = node.child_by_field_name("name"), node.parent
    # `LC_ALL=C sort` sets the variable for that one command.
    if name and name.type == "variable_name" and parent and parent.type != "command":
        yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    if field_text(node, "name", data) in ("source", ".") and (path := node.child_by_field_name("argument")):
        yield imported(node, unquoted(path, data))


GRAMMAR = Grammar(
    load=tree_sitter_bash.language,
    queries=("bash",),
    read_imports=_imports,
    names=frozenset({"word"}),
    name_paths={"command_name": 0},
    declarers={"variable_assignment": _variable},
    wrappers={"variable_assignment": ("declaration_command",)},
    keywords=frozenset({"source", ".", ":"}),
)
