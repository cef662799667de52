"""The names that each symbol refers to."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from weline_py.syntax.declarations import Captures
from weline_py.syntax.grammars.nodes import leaves
from weline_py.syntax.grammars.record import Grammar
from weline_py.syntax.model import Reference, ReferenceKind, Symbol

# When patterns of several kinds capture one name, the last of these wins.
_KINDS: tuple[ReferenceKind, ...] = ("use", "call", "inherit")


def find_references(
    captures: Captures, grammar: Grammar, data: bytes, symbols: Sequence[Symbol], imported: dict[int, list[str]]
) -> tuple[Reference, ...]:
    """In the order of the file. `imported` has the names that the import at each offset takes."""
    places: dict[int, tuple[int, ReferenceKind]] = {}
    for kind in _KINDS:
        nodes = captures.get(kind, [])
        if kind == "use" and grammar.name_lists:
            nodes = [part for node in nodes for part in leaves(node, grammar.name_lists)]
        for name in map(grammar.bare_name, nodes):
            if name is not None:
                places[name.start_byte] = name.end_byte, kind
    for symbol in symbols:
        if symbol.kind != "impl":
            places.pop(symbol.name_byte, None)
    if paths := captures.get("path"):
        starts = sorted(places)
        for path in paths:
            for start in starts[bisect_left(starts, path.start_byte) : bisect_left(starts, path.end_byte)]:
                places.pop(start, None)

    offsets, owners = _owners(symbols)
    found: dict[tuple[bytes, ReferenceKind, int | None], None] = {}
    for start in sorted(places.keys() | imported.keys()):
        owner = owners[bisect_right(offsets, start) - 1]
        if start in places:
            end, kind = places[start]
            found[data[start:end], kind, owner] = None
        for taken in imported.get(start, ()):
            found[taken.encode(), "import", owner] = None
    return tuple(
        Reference(word, kind, owner)
        for raw, kind, owner in found
        if raw and (word := raw.decode(errors="replace")) not in grammar.keywords
    )


def _owners(symbols: Sequence[Symbol]) -> tuple[list[int], list[int | None]]:
    """The offsets at which the innermost symbol changes, and what it changes to."""
    # At one offset: inner ends, outer ends, outer starts, inner starts.
    changes = [(symbol.end_byte, 0, -position, symbol.parent) for position, symbol in enumerate(symbols)]
    changes += [(symbol.start_byte, 1, position, position) for position, symbol in enumerate(symbols)]
    changes.sort()
    return [0, *(change[0] for change in changes)], [None, *(change[3] for change in changes)]
