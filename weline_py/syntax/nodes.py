"""Small ways to read nodes, shared by the languages."""

from collections.abc import Container, Iterable, Iterator

from tree_sitter import Node

from weline_py.syntax.grammar import Declared, Declarer
from weline_py.syntax.model import Import, SymbolKind


def text(node: Node | None, data: bytes) -> str:
    return data[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""


def field_text(node: Node, field: str, data: bytes) -> str:
    return text(node.child_by_field_name(field), data)


def unquoted(node: Node | None, data: bytes) -> str:
    return text(node, data).strip("\"'`")


def children(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types] if node else []


def child(node: Node | None, *types: str) -> Node | None:
    return next(iter(children(node, *types)), None)


def leaves(node: Node | None, branches: Container[str]) -> Iterator[Node]:
    """The nodes that are left when every node of a type in `branches` is opened, in order."""
    pending = [node] if node else []
    while pending:
        current = pending.pop()
        if current.type in branches:
            pending.extend(reversed(current.named_children))
        else:
            yield current


def imported(
    statement: Node, module: str, name: str | None = None, alias: str | None = None, *, reexport: bool = False
) -> Import:
    (first_row, _) = statement.start_point
    (last_row, last_column) = statement.end_point
    last_line = last_row + 1 if last_column else last_row  # A directive's node takes in its line ending.
    return Import(module, name, alias or None, first_row + 1, last_line, reexport)


def imported_from_path(statement: Node, path: str, alias: str | None = None, separator: str = ".") -> Import:
    """The import of `a.b.C`, which is the name `C` from the module `a.b`."""
    module, _, name = path.rpartition(separator)
    if module:
        return imported(statement, module, name, alias)
    return imported(statement, name, None, alias)


def named_by_child(*types: str) -> Declarer:
    """A declarer for nodes whose name is their first child of one of these types."""

    def declare(node: Node, kind: SymbolKind, _data: bytes) -> Iterable[Declared]:
        return [Declared(node, name, kind) for name in children(node, *types)[:1]]

    return declare
