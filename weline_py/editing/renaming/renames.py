"""rename_symbol: the definition, its overrides, its imports and its uses, in every file."""

import re
from collections.abc import Iterable, Mapping, Sequence

from weline_py.editing.failures import RefusalError
from weline_py.editing.locating import UNFINISHED_RENAME, Locator
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.renaming.derived_clashes import refuse_derived_clashes
from weline_py.editing.renaming.rename_choices import choose, is_doubtful
from weline_py.editing.renaming.rename_clashes import Renaming, refuse_half_rename, refuse_lower_case
from weline_py.editing.renaming.rename_targets import check_ties, find_renamed
from weline_py.editing.snapshot import Snapshot
from weline_py.editing.splicing.splices import Splice
from weline_py.errors import ErrorCode
from weline_py.graph import Graph, Occurrence, Uses, rename_text
from weline_py.index import Definition, Index
from weline_py.languages import traits_of
from weline_py.regions import Source
from weline_py.words.phrases import counted, listed


class Renamer:
    """One for each attempt at a plan, so that every use is resolved again under the locks."""

    def __init__(self, index: Index, graph: Graph, locator: Locator, snapshot: Snapshot) -> None:
        self._index = index
        self._graph = graph
        self._locator = locator
        self._snapshot = snapshot

    def rename(
        self, operation: RenameSymbol, source: Source, others: Mapping[str, Sequence[Splice]], deleted: set[str]
    ) -> Renaming:
        """A place in a `deleted` file, or inside one of the `others`, is left to that operation."""
        definitions, handle = find_renamed(operation, source, self._graph)
        symbol = definitions[0].symbol
        old = symbol.name
        if symbol.kind == "section":
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, f"{handle} is a heading. Change it with replace_text.")
        new = _new_name(operation, source, old)
        self._index.include([source.path])
        self._locator.require_index(UNFINISHED_RENAME, anew=True)
        known = {source.path: source.data}
        while True:
            family, uses = self._find_uses(operation, definitions, known)
            places = []
            for place in uses.occurrences:
                holders = (
                    s for s in others.get(place.path, ()) if s.start <= place.start_byte < place.end_byte <= s.end
                )
                if rewriting := next(holders, None):
                    refuse_half_rename(old, new, place, rewriting)
                elif not place.aliased and place.path not in deleted:
                    places.append(place)
            chosen = choose(operation, old, places, uses.contents)
            read = self._read([place.path for place in chosen])
            # The graph reads the disk itself, and a file that is not locked yet may change between the two reads.
            if all(uses.contents[path] == data for path, data in read.items()):
                break
            known |= read
        refuse_derived_clashes(self._index, source, symbol, new, chosen)
        splices: dict[str, list[Splice]] = {path: [] for path in read}
        for place in chosen:
            splices[place.path].append(_splice(operation, place, old, new, read[place.path]))
        refuse_lower_case(source, old, new, chosen, uses.contents)
        notes = [f"Renamed {handle} to {new} at {counted(len(chosen), 'place')}."]
        if relatives := [member.symbol.qualified_name for member in family[len(definitions) :]]:
            notes.append(f"These must have the same name, and were renamed too: {listed(dict.fromkeys(relatives), 6)}.")
        if symbol not in source.outline.symbols:
            notes += _mentions_left(old, set(places) - set(chosen))
        notes += check_ties(operation, self._graph, chosen, uses.contents)
        collisions = self._graph.collisions(family, new, uses)
        moves = self._graph.moved_files(chosen, new, uses.contents)
        return Renaming(operation, source, symbol, new, splices, collisions, notes, moves)

    def _find_uses(
        self, operation: RenameSymbol, definitions: list[Definition], known: Mapping[str, bytes]
    ) -> tuple[list[Definition], Uses]:
        """The definitions to rename, and their uses.

        It takes the whole family if that leaves no use in doubt, but not for a plan that has `include` or `exclude`.
        """
        uses = self._graph.uses(definitions, contents=known, other_styles=bool(operation.include))
        if operation.include or operation.exclude or not any(map(is_doubtful, uses.occurrences)):
            return definitions, uses
        family = self._graph.family(definitions, uses.contents)
        wider = self._graph.uses(family, contents=known)
        if others := self._graph.used_as_one(family, wider):
            family = self._graph.family([*family, *others], wider.contents)
            wider = self._graph.uses(family, contents=known)
        wider = self._graph.settled(family, wider)
        check_ties(operation, self._graph, [place for place in wider.occurrences if place.certain], wider.contents)
        if any(map(is_doubtful, wider.occurrences)):
            return definitions, uses
        return family, wider

    def _read(self, paths: list[str]) -> dict[str, bytes]:
        self._locator.resolve_all(paths)
        try:
            return {path: self._snapshot.shown(self._locator.writable(path)) for path in dict.fromkeys(paths)}
        except RefusalError as refusal:
            message = f"{refusal.message} It holds a use: name it in `exclude` to rename the rest."
            raise RefusalError(refusal.code, message) from refusal


def _splice(operation: RenameSymbol, place: Occurrence, old: str, new: str, data: bytes) -> Splice:
    if place.shorthand == "key" and place.entry_start is not None:
        entry = data[place.entry_start : place.end_byte]
        return Splice(operation, place.entry_start, place.end_byte, f"{new}: ".encode() + entry)
    return Splice(operation, place.start_byte, place.end_byte, rename_text(place, old, new).encode())


def _mentions_left(old: str, places: Iterable[Occurrence]) -> list[str]:
    """Loose ends are found by comparing outlines, and those lack an attribute that only an assignment makes."""
    mentions = [place for place in places if place.is_mention]
    mentions.sort(key=lambda place: (place.kind != "string", place.path, place.line))
    lines = dict.fromkeys(f"{place.path}:{place.line}" for place in mentions)
    if not lines:
        return []
    return [f"Strings, comments or documents still mention `{old}`: {listed(lines, 8)}."]


def _new_name(operation: RenameSymbol, source: Source, old: str) -> str:
    new = operation.new_name.strip()
    traits = traits_of(source.language)
    if not old.startswith(traits.variable_sigil):
        new = new.removeprefix(traits.variable_sigil)
    if not re.fullmatch(traits.name_pattern, new):
        raise RefusalError(
            ErrorCode.EDIT_PLAN_INVALID, f"new_name {new[:80]!r} is not a name. Give the bare name alone."
        )
    if new == old:
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, f"It is called `{old}` already.")
    return new
