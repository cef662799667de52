"""What the rest of Weline asks of the graph."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from weline_py.graph.callees import find_callees
from weline_py.graph.collisions import find_collisions
from weline_py.graph.files import Files, Readers
from weline_py.graph.impact import find_impact
from weline_py.graph.imports import find_imported_files, find_importers
from weline_py.graph.model import Collision, Impact, Importer, Occurrence, Overrides, Uses
from weline_py.graph.overrides import find_overrides
from weline_py.graph.resolver import Resolver
from weline_py.graph.search import Findings, Search
from weline_py.graph.target import Target
from weline_py.index import Definition, Index
from weline_py.index.extraction import content_hash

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
        self._readers = Readers()
        self._revision = index.revision
        self._resolver = Resolver(Files(index, self._readers, {}))
        self._searches: dict[tuple[Definition, ...], Findings] = {}

    def uses(
        self,
        definitions: Sequence[Definition],
        *,
        contents: Mapping[str, bytes] | None = None,
        seconds: float | None = None,
    ) -> Uses:
        """Every place of these symbols' names. `contents` takes the place of the disk for the files that it has."""
        started, allowed = time.monotonic(), math.inf if seconds is None else seconds
        with self._lock:
            read, unread = self._read(definitions, contents or {}, started + allowed * (1 + _GRACE))
            resolver = self._resolver_for(read)
            found = [
                self._search(resolver, group, read, lambda: time.monotonic() < started + allowed)
                for group in _by_name(resolver, definitions)
            ]
            occurrences = _in_order([item for findings in found for item in findings.occurrences])
            return Uses(
                occurrences,
                _in_order([item for findings in found for item in findings.unrelated]),
                {item.path: read.get(item.path) or resolver.files.content(item.path) for item in occurrences},
                tuple(sorted({path for findings in found for path in findings.unresolved})),
                tuple(unread),
            )

    def collisions(self, definitions: Sequence[Definition], new_name: str, uses: Uses) -> list[Collision]:
        """What stands in the way of giving these symbols, whose `uses` these are, a new name."""
        with self._lock:
            resolver = self._resolver_for(uses.contents)
            targets = [Target(resolver, group) for group in _by_name(resolver, definitions)]
            return [found for target in targets for found in find_collisions(resolver, target, uses, new_name)]

    def importers(self, path: str, *, contents: Mapping[str, bytes] | None = None) -> list[Importer]:
        """`contents` takes the place of the index for the files that it has."""
        with self._lock:
            found = find_importers(self._resolver_for(contents or {}), path)
            return list(dict.fromkeys(Importer(importer, item.start_line) for importer, item in found))

    def imported_files(self, path: str) -> list[str]:
        """The project's files that a file's imports name, in the order of the imports."""
        with self._lock:
            return find_imported_files(self._current(), path)

    def overrides(self, definition: Definition) -> Overrides:
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_overrides(resolver, current) if current else Overrides(complete=False)

    def impact(self, definition: Definition, depth: int = 3) -> Impact:
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_impact(resolver, current, depth) if current else Impact((), (), (), complete=False)

    def callees(self, definition: Definition, depth: int) -> Impact:
        """In the place of `callers`, what the symbol calls."""
        with self._lock:
            resolver = self._current()
            current = _relocated(resolver, definition)
            return find_callees(resolver, current, depth) if current else Impact((), (), (), complete=False)

    def _current(self) -> Resolver:
        is_stale, self._revision = self._revision != self._index.revision, self._index.revision
        if is_stale or self._resolver.files.rows > _MAX_ROWS or self._resolver.remembered > _MAX_ANSWERS:
            self._resolver = Resolver(Files(self._index, self._readers, {}))
        if is_stale or sum(len(f.occurrences) + len(f.unrelated) for f in self._searches.values()) > _MAX_OCCURRENCES:
            self._searches.clear()
        return self._resolver

    def _resolver_for(self, contents: Mapping[str, bytes]) -> Resolver:
        """Bytes that the index does not hold get a resolver for this one question."""
        records = {path: self._index.record(path) for path in contents}
        changed = {p: data for p, data in contents.items() if not (r := records[p]) or r.hash != content_hash(data)}
        return Resolver(Files(self._index, self._readers, changed)) if changed else self._current()

    def _read(
        self, definitions: Sequence[Definition], given: Mapping[str, bytes], deadline: float
    ) -> tuple[dict[str, bytes], list[str]]:
        files, own = self._current().files, {definition.path for definition in definitions}
        read, unread = dict(given), []
        for path in sorted(own.union(*(files.holding(item.symbol.name) for item in definitions)) - given.keys()):
            if path in own or time.monotonic() < deadline:
                read[path] = self._index.read(path) or b""
            else:
                unread.append(path)
        return read, unread

    def _search(
        self, resolver: Resolver, group: tuple[Definition, ...], read: Mapping[str, bytes], in_time: Callable[[], bool]
    ) -> Findings:
        is_shared = resolver is self._resolver
        if is_shared and group in self._searches:
            return self._searches[group]
        findings = Search(resolver, Target(resolver, group), in_time).run(read)
        if is_shared and in_time():
            self._searches[group] = findings
        return findings


def _relocated(resolver: Resolver, definition: Definition) -> Definition | None:
    """A definition as the resolver's own outline has it: the file may have changed since it was found."""
    symbol = definition.symbol
    named = resolver.files.table(definition.path).named(symbol.name)
    same = [d for d in named if (d.symbol.qualified_name, d.symbol.kind) == (symbol.qualified_name, symbol.kind)]
    return min(same, key=lambda found: abs(found.position - definition.position), default=None)


def _by_name(resolver: Resolver, definitions: Sequence[Definition]) -> list[tuple[Definition, ...]]:
    current = [found for definition in definitions if (found := _relocated(resolver, definition))]
    current.sort(key=lambda found: found.symbol.name)
    return [tuple(group) for _, group in groupby(current, key=lambda found: found.symbol.name)]


def _in_order(occurrences: list[Occurrence]) -> tuple[Occurrence, ...]:
    return tuple(sorted(set(occurrences), key=lambda item: (item.path, item.start_byte)))
