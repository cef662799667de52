"""What the rest of Weline asks of the graph."""

import math
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from weline_py.graph.callees import find_callees, find_callees_named
from weline_py.graph.calls import Calls, Chains, find_calls, find_chains, find_dispatch_targets
from weline_py.graph.collisions import find_collisions
from weline_py.graph.computed_lookups import find_computed_ties
from weline_py.graph.family import find_family, find_ties, find_used_as_one, rename_rules
from weline_py.graph.fields import UNLISTED, find_assigned_field
from weline_py.graph.files import GraphFiles
from weline_py.graph.free_names import find_free_names
from weline_py.graph.impact import find_impact, find_subclasses
from weline_py.graph.imports import find_importers, imports_file
from weline_py.graph.model import Collision, Impact, Importer, Occurrence, Overrides, Uses
from weline_py.graph.overrides import find_overrides
from weline_py.graph.readers import Readers
from weline_py.graph.related_members import Relatives, find_relatives
from weline_py.graph.resolver import Resolver
from weline_py.graph.search import Findings, Search
from weline_py.graph.target import Target
from weline_py.index import Definition, Index
from weline_py.index.extraction import content_hash
from weline_py.languages.common.renames import RenamedWord, Tie

# Past any of these, all that was worked out is forgotten.
_MAX_ROWS = 250_000
_MAX_ANSWERS = 50_000
_MAX_OCCURRENCES = 50_000
# Once time is up, files are still read and searched by name for this share of it again.
_GRACE = 1.0


class Graph:
    """Safe to share between threads. Answers as of the index's last refresh, but reads each use from the disk."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._lock = threading.RLock()
        self._readers = Readers(index.stored_outline_for)
        self._revision = index.revision
        self._resolver = Resolver(GraphFiles(index, self._readers, {}))
        self._searches: dict[tuple[tuple[Definition, ...], bool], Findings] = {}

    def uses(
        self,
        definitions: Sequence[Definition],
        *,
        contents: Mapping[str, bytes] | None = None,
        seconds: float | None = None,
        other_styles: bool = False,
    ) -> Uses:
        """Every place of these symbols' names. `contents` takes the place of the disk for the files that it has.

        With `other_styles`, a name in another naming style counts as a mention.
        """
        started = time.monotonic()
        allowed = math.inf if seconds is None else seconds
        with self._lock:
            read, unread = self._read(definitions, contents or {}, started + allowed * (1 + _GRACE))
            resolver = self._resolver_for(read)
            found = [
                self._search(resolver, group, read, lambda: time.monotonic() < started + allowed, other_styles)
                for group in _by_name(resolver, definitions)
            ]
            occurrences = _in_order([item for findings in found for item in findings.occurrences])
            return Uses(
                occurrences,
                _in_order([item for findings in found for item in findings.unrelated]),
                {item.path: read.get(item.path) or resolver.files.content(item.path) for item in occurrences},
                tuple(sorted({path for findings in found for path in findings.unresolved})),
                (*unread, *(path for findings in found for path in findings.unread)),
            )

    def collisions(self, definitions: Sequence[Definition], new_name: str, uses: Uses) -> list[Collision]:
        """What stands in the way of giving these symbols, whose `uses` these are, a new name."""
        with self._lock:
            resolver = self._resolver_for(uses.contents)
            targets = [Target(resolver, group) for group in _by_name(resolver, definitions)]
            return [found for target in targets for found in find_collisions(resolver, target, uses, new_name)]

    def family(self, definitions: Sequence[Definition], contents: Mapping[str, bytes]) -> list[Definition]:
        """Symbols of one name, with all the members that override them or that they override, at any remove."""
        with self._lock:
            resolver = self._resolver_for(contents)
            return [member for group in _by_name(resolver, definitions) for member in find_family(resolver, group)]

    def used_as_one(self, definitions: Sequence[Definition], uses: Uses) -> list[Definition]:
        """The other members that a use of these means too, and that must therefore keep the same name."""
        with self._lock:
            resolver = self._resolver_for(uses.contents)
            own = frozenset().union(*(Target(resolver, group).own for group in _by_name(resolver, definitions)))
            doubtful = [place for place in uses.occurrences if not place.certain and not place.is_mention]
            return find_used_as_one(resolver, own, doubtful)

    def settled(self, definitions: Sequence[Definition], uses: Uses) -> Uses:
        """With those uses by name only made certain that are safe to rename along with all the others."""
        with self._lock:
            resolver = self._resolver_for(uses.contents)
            own = frozenset().union(*(Target(resolver, group).own for group in _by_name(resolver, definitions)))
            doubtful = [_word(place) for place in uses.occurrences if not place.certain and not place.is_mention]
            rules = rename_rules(resolver, definitions[0].path)
            linker = resolver.linkers.of(definitions[0].path)
            safe = set(rules.settled(linker, own, doubtful, list(map(_word, uses.unrelated))))
            places = (replace(place, certain=True) if _word(place) in safe else place for place in uses.occurrences)
            return replace(uses, occurrences=tuple(places))

    def ties(self, places: Sequence[Occurrence], contents: Mapping[str, bytes]) -> list[tuple[Definition, Tie]]:
        """Why code that a rename cannot reach may need the names that are declared at these places."""
        with self._lock:
            resolver = self._resolver_for(contents)
            declared = _declared_at(resolver, places)
            return [*find_ties(resolver, declared), *find_computed_ties(resolver, declared)]

    def moved_files(self, places: Sequence[Occurrence], new_name: str, contents: Mapping[str, bytes]) -> dict[str, str]:
        """The new paths of the files that are found by the names which are declared at these places."""
        with self._lock:
            resolver = self._resolver_for(contents)
            moves: dict[str, str] = {}
            for found in _declared_at(resolver, places):
                rules = rename_rules(resolver, found.path)
                moves.update(rules.moved_files(resolver.linkers.of(found.path), found, new_name))
            return moves

    def assigned_field(self, owner: Definition, name: str, contents: Mapping[str, bytes]) -> Definition | None:
        with self._lock:
            return find_assigned_field(self._resolver_for(contents), owner, name)

    def free_names(self, path: str, words: Collection[str], contents: Mapping[str, bytes]) -> list[tuple[int, str]]:
        """Those of the words that the file neither defines nor imports, each with its first line."""
        with self._lock:
            resolver = self._resolver_for(contents)
            data = resolver.files.content(path)
            return [(one.line, data[one.start : one.end].decode()) for one in find_free_names(resolver, path, words)]

    def importers(self, path: str, *, contents: Mapping[str, bytes] | None = None) -> list[Importer]:
        """`contents` takes the place of the index for the files that it has."""
        with self._lock:
            found = find_importers(self._resolver_for(contents or {}), path)
            return list(dict.fromkeys(Importer(importer, item.start_line) for importer, item in found))

    def imports(self, importer: str, path: str) -> bool:
        with self._lock:
            return imports_file(self._current(), importer, path)

    def overrides(self, definition: Definition) -> Overrides:
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_overrides(resolver, current) if current else Overrides(complete=False)

    def relatives(self, definition: Definition) -> Relatives:
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_relatives(resolver, current) if current else Relatives()

    def impact(self, definition: Definition, depth: int = 3, *, most_bytes: float = math.inf) -> Impact:
        """The files in which calls are checked have at most `most_bytes` in all."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_impact(resolver, current, depth, most_bytes) if current else Impact((), (), (), complete=False)

    def subclasses(self, definition: Definition) -> list[Definition]:
        """Those of its `impact`, without the cost of the callers."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_subclasses(resolver, current)[0] if current else []

    def callees(self, definition: Definition, depth: int) -> Impact:
        """In the place of `callers`, what the symbol calls."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_callees(resolver, current, depth) if current else Impact((), (), (), complete=False)

    def callees_named(self, definition: Definition, is_wanted: Callable[[str], bool]) -> list[Definition]:
        """Those of the direct `callees` whose names are wanted, at the cost of these alone."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_callees_named(resolver, current, is_wanted) if current else []

    def calls(self, definition: Definition) -> Calls:
        """Slower and surer than `callees`: it parses the file, and says what it could not resolve."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_calls(resolver, current) if current else Calls()

    def dispatch_targets(self, definition: Definition) -> Sequence[Definition]:
        """The overrides that a call of this method may run in its place."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_dispatch_targets(resolver, current) if current else ()

    def chains(self, start: Definition, goals: Collection[Definition], seconds: float) -> Chains:
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, start)
            return find_chains(resolver, current, goals, seconds) if current else Chains([], is_cut_short=True)

    def _current(self) -> Resolver:
        is_stale = self._revision != self._index.revision
        self._revision = self._index.revision
        if is_stale or self._resolver.files.rows > _MAX_ROWS or self._resolver.remembered > _MAX_ANSWERS:
            self._resolver = Resolver(GraphFiles(self._index, self._readers, {}))
        if is_stale or sum(len(f.occurrences) + len(f.unrelated) for f in self._searches.values()) > _MAX_OCCURRENCES:
            self._searches.clear()
        return self._resolver

    def _resolver_for(self, contents: Mapping[str, bytes]) -> Resolver:
        """Bytes that the index does not hold get a resolver for this one question."""
        changed = {}
        for path, data in contents.items():
            record = self._index.record(path)
            if record is None or record.hash != content_hash(data):
                changed[path] = data
        if changed:
            return Resolver(GraphFiles(self._index, self._readers, changed))
        return self._current()

    def _read(
        self, definitions: Sequence[Definition], given: Mapping[str, bytes], deadline: float
    ) -> tuple[dict[str, bytes], list[str]]:
        files = self._current().files
        own = {definition.path for definition in definitions}
        read = dict(given)
        unread = []
        for path in sorted(own.union(*(files.holding(item.symbol.name) for item in definitions)) - given.keys()):
            if path in own or time.monotonic() < deadline:
                read[path] = self._index.read(path) or b""
            else:
                unread.append(path)
        return read, unread

    def _search(
        self,
        resolver: Resolver,
        group: tuple[Definition, ...],
        read: Mapping[str, bytes],
        in_time: Callable[[], bool],
        other_styles: bool,
    ) -> Findings:
        is_shared = resolver is self._resolver
        if is_shared and (group, other_styles) in self._searches:
            return self._searches[group, other_styles]
        findings = Search(resolver, Target(resolver, group), in_time).run(read, other_styles=other_styles)
        if is_shared and in_time():
            self._searches[group, other_styles] = findings
        return findings


def _relocated(resolver: Resolver, definition: Definition) -> Definition | None:
    """A definition as the resolver's own outline has it: the file may have changed since it was found."""
    if definition.position == UNLISTED:
        return definition
    symbol = definition.symbol
    named = resolver.files.table(definition.path).named(symbol.name)
    same = [d for d in named if (d.symbol.qualified_name, d.symbol.kind) == (symbol.qualified_name, symbol.kind)]
    return min(same, key=lambda found: abs(found.position - definition.position), default=None)


def _by_name(resolver: Resolver, definitions: Sequence[Definition]) -> list[tuple[Definition, ...]]:
    relocated = (_relocated(resolver, definition) for definition in definitions)
    current = sorted(filter(None, relocated), key=lambda found: found.symbol.name)
    return [tuple(group) for _, group in groupby(current, key=lambda found: found.symbol.name)]


def _declared_at(resolver: Resolver, places: Sequence[Occurrence]) -> list[Definition]:
    found = (resolver.files.table(place.path).declared_at(place.start_byte) for place in places)
    return [definition for definition in found if definition]


def _word(place: Occurrence) -> RenamedWord:
    return RenamedWord(place.path, place.start_byte, place.end_byte, bool(place.spelled_out))


def _in_order(occurrences: list[Occurrence]) -> tuple[Occurrence, ...]:
    return tuple(sorted(set(occurrences), key=lambda item: (item.path, item.start_byte)))
