"""What a language must say about itself besides its query."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from weline_py.syntax.model import Import, SymbolKind


class Declared(NamedTuple):
    """One name that a node declares. When several share a node, the span of each is only its name."""

    node: Node
    name_node: Node
    kind: SymbolKind
    name: str | None = None  # When it is not the text of `name_node`.
    owner: str = ""  # The type that it belongs to, when it is written outside of that type.
    body: Node | None = None  # Where the signature ends, when that is not at the node's `body` field.


Declarer = Callable[[Node, SymbolKind, bytes], Iterable[Declared]]
ImportReader = Callable[[Node, bytes], Iterable[Import]]


@dataclass(frozen=True, slots=True)
class Grammar:
    load: Callable[[], object]
    queries: tuple[str, ...]
    read_imports: ImportReader
    # The types of the nodes that are a bare name.
    names: frozenset[str]
    # From a compound node towards its bare name: a field, or the position of a named child (not type arguments).
    name_paths: Mapping[str, str | int] = field(default_factory=dict)
    # Nodes under `@use` of which every part is a use, such as the union `A | B`.
    name_lists: frozenset[str] = frozenset()
    # For each type of declaration that its `name` field does not describe.
    declarers: Mapping[str, Declarer] = field(default_factory=dict)
    # For a type of node, the parents that belong to its span when it is the only one of its type in them.
    wrappers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The types of a body that is not in a field named `body`.
    bodies: frozenset[str] = frozenset()
    # Names that the grammar reads as references, but that nothing defines.
    keywords: frozenset[str] = frozenset()

    def bare_name(self, node: Node | None) -> Node | None:
        """The `c` of `a.b.c<T>`. None when the node does not end in a name."""
        while node is not None and (node_type := node.type) not in self.names:
            step = self.name_paths.get(node_type)
            if isinstance(step, str):
                node = node.child_by_field_name(step)
            elif step is not None and node.named_child_count:
                parts = node.named_children
                node = parts[-2] if parts[step].type == "type_arguments" and len(parts) > 1 else parts[step]
            else:
                return None
        return node
