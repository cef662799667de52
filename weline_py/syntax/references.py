"""The names that each symbol refers to."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter

from tree_sitter import Node

from weline_py.syntax.declarations import Captures
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.model import Reference, ReferenceKind, Symbol
from weline_py.syntax.nodes import leaves

# When patterns of several kinds capture one name, the last of these wins.
_KINDS: tuple[ReferenceKind, ...] = ("use", "call", "inherit")
_Place = tuple[int, str, ReferenceKind]  # An offset, and the name there.


def find_references(
    captures: Captures, grammar: Grammar, data: bytes, symbols: Sequence[Symbol], imported: dict[int, list[str]]
) -> tuple[Reference, ...]:
    """In the order of the file. `imported` has the names that the import at each offset takes."""
    places = _places(captures, grammar, data)
    for symbol in symbols:
        if symbol.kind != "impl":
            places.pop(symbol.name_byte, None)
    if paths := captures.get("path"):
        _drop_inside(places, paths)

    found = list(places.values())
    for start, names in imported.items():
        found += [(start, name, "import") for name in names]
    found.sort(key=itemgetter(0))
    offsets, owners = _owners(symbols)
    ignored = grammar.keywords | {""}
    rows = [(name, kind, owners[bisect_right(offsets, start)]) for start, name, kind in found if name not in ignored]
    return tuple(dict.fromkeys(rows))


def _places(captures: Captures, grammar: Grammar, data: bytes) -> dict[int, _Place]:
    """By their offsets."""
    places: dict[int, _Place] = {}
    for node in captures.get("capitalized", ()):
        start, end = node.byte_range
        if data[start : start + 1].isupper():
            places[start] = start, data[start:end].decode("utf-8", "replace"), "use"
    for kind in _KINDS:
        nodes = captures.get(kind, [])
        if kind == "use" and grammar.name_lists:
            nodes = [part for node in nodes for part in leaves(node, grammar.name_lists)]
        for name in map(grammar.bare_name, nodes):
            if name is not None:
                start, end = name.byte_range
                places[start] = start, data[start:end].decode("utf-8", "replace"), kind
    return places


def _drop_inside(places: dict[int, _Place], paths: list[Node]) -> None:
    starts = sorted(places)
    for path in paths:
        first = bisect_left(starts, path.start_byte)
        last = bisect_left(starts, path.end_byte)
        for start in starts[first:last]:
            places.pop(start, None)


def _owners(symbols: Sequence[Symbol]) -> tuple[list[int], list[int | None]]:
    """The offsets at which the innermost symbol changes, and what it is before the first and after each."""
    # At one offset: inner ends, outer ends, outer starts, inner starts.
    changes = [(symbol.end_byte, 0, -position, symbol.parent) for position, symbol in enumerate(symbols)]
    changes += [(symbol.start_byte, 1, position, position) for position, symbol in enumerate(symbols)]
    changes.sort()
    return [change[0] for change in changes], [None] + [change[3] for change in changes]
