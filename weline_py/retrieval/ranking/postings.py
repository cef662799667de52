"""The FTS rows that hold a term. Tasks share their commonest words, and those cost the most to look up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weline_py.index import Index
from weline_py.index.search import Table, rows_with

NO_LIMIT = -1
_CACHED_BYTES = 8 << 20
_BYTES_PER_ENTRY = 500
_NO_ROWS: NDArray[np.int64] = np.frombuffer(b"", np.int64)


class Lookup(NamedTuple):
    table: Table
    tokens: tuple[str, ...]
    any_of: bool = False
    prefix: bool = False


class _Found(NamedTuple):
    rows: NDArray[np.int64]
    is_whole: bool

    def answers(self, limit: int) -> bool:
        return self.is_whole or 0 <= limit <= len(self.rows)


class Postings:
    """Safe to share between threads. What it keeps holds for one version of the catalog."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._version: object = None
        # Most lookups miss, so the upkeep of an LRU order would cost more than it saves.
        self._found: dict[Lookup, _Found] = {}
        self._size = 0

    def rows(self, lookup: Lookup, limit: int = NO_LIMIT) -> NDArray[np.int64]:
        """In order, and read-only."""
        # The catalog changes only under this lock.
        with self._index.database.lock:
            if self._version != self._index.catalog.version or self._size > _CACHED_BYTES:
                self._version = self._index.catalog.version
                self._found = {}
                self._size = 0
            found = self._found.get(lookup)
            if found is None or not found.answers(limit):
                found = self._look_up(lookup, limit)
                self._found[lookup] = found
                self._size += _BYTES_PER_ENTRY + found.rows.nbytes
        return found.rows if limit == NO_LIMIT else found.rows[:limit]

    def _look_up(self, lookup: Lookup, limit: int) -> _Found:
        table, tokens, any_of, prefix = lookup
        listing = rows_with(self._index.database, table, tokens, any_of=any_of, prefix=prefix, limit=limit)
        if not listing:
            return _Found(_NO_ROWS, is_whole=limit != 0)
        rows = np.fromstring(listing, np.int64, sep=",")
        rows.flags.writeable = False
        return _Found(rows, is_whole=len(rows) != limit)
