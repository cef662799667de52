"""rename_symbol: the definition, its overrides, its imports and its uses, in every file."""

import re
from collections.abc import Mapping, Sequence

from weline_py.editing.failures import RefusalError
from weline_py.editing.locating import UNFINISHED_RENAME, Locator
from weline_py.editing.operations.rename_choices import choose
from weline_py.editing.operations.rename_clashes import Renaming, refuse_half_rename, refuse_lower_case
from weline_py.editing.operations.splices import Splice
from weline_py.editing.operations.targets import find_declarations
from weline_py.editing.plan import Operation
from weline_py.editing.snapshot import Snapshot
from weline_py.graph import Graph, rename_text
from weline_py.index import Definition, Index
from weline_py.regions import Source

_NAME = re.compile(r"[#$@]{0,2}(?:[^\W\d]|\$)[\w$]*[?!=]?")
_SHELL_NAME = re.compile(r"\w[\w:.-]*")


class Renamer:
    """One for each attempt at a plan, so that every use is resolved again under the locks."""

    def __init__(self, index: Index, graph: Graph, locator: Locator, snapshot: Snapshot) -> None:
        self._index = index
        self._graph = graph
        self._locator = locator
        self._snapshot = snapshot

    def rename(
        self, operation: Operation, source: Source, others: Mapping[str, Sequence[Splice]], deleted: set[str]
    ) -> Renaming:
        """A place in a `deleted` file, or inside one of the `others`, is left to that operation."""
        symbols = find_declarations(operation, source)
        old, handle = symbols[0].name, source.handle(symbols[0])
        if symbols[0].kind == "section":
            raise RefusalError("EDIT_NOT_APPLICABLE", f"{handle} is a heading. Change it with replace_text.")
        new = _new_name(operation, source, old)
        self._index.include([source.path])
        self._locator.require_index(UNFINISHED_RENAME, anew=True)
        definitions = [Definition(source.path, source.outline.symbols.index(symbol), symbol) for symbol in symbols]
        known = {source.path: source.data}
        while True:
            uses = self._graph.uses(definitions, contents=known)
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
        splices: dict[str, list[Splice]] = {path: [] for path in read}
        for place in chosen:
            text = rename_text(place, old, new).encode()
            splices[place.path].append(Splice(operation, place.start_byte, place.end_byte, text))
        refuse_lower_case(source, old, new, chosen, uses.contents)
        return Renaming(operation, source, symbols[0], new, splices, self._graph.collisions(definitions, new, uses))

    def _read(self, paths: list[str]) -> dict[str, bytes]:
        self._locator.resolve_all(paths)
        try:
            return {path: self._snapshot.source(self._locator.writable(path)).data for path in dict.fromkeys(paths)}
        except RefusalError as refusal:
            message = f"{refusal.message} It holds a use: name it in `exclude` to rename the rest."
            raise RefusalError(refusal.code, message) from refusal


def _new_name(operation: Operation, source: Source, old: str) -> str:
    new = operation.new_name.strip()
    if source.language == "php" and not old.startswith("$"):
        new = new.removeprefix("$")
    if not (_SHELL_NAME if source.language == "bash" else _NAME).fullmatch(new):
        raise RefusalError("EDIT_PLAN_INVALID", f"new_name {new[:80]!r} is not a name. Give the bare name alone.")
    if new == old:
        raise RefusalError("EDIT_NOT_APPLICABLE", f"It is called `{old}` already.")
    return new
