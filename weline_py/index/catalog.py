"""The `files` table in memory, kept level with what any process has stored."""

from array import array
from collections import defaultdict
from typing import NamedTuple

from weline_py.index.database import Database
from weline_py.workspace.roles import KINDS, kind_of


class FileRecord(NamedTuple):
    id: int
    path: str
    stamp: int
    size: int
    hash: str
    skipped: str | None
    language: str
    symbol_count: int
    chunk_count: int
    is_utf8: bool


class Catalog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._origin = (-1, -1)
        self._clear()

    def _clear(self) -> None:
        self.revision = -1
        self.records: dict[str, FileRecord] = {}  # Skipped files too.
        self.indexed: dict[int, FileRecord] = {}
        self.skipped: dict[str, str] = {}  # The reasons.
        self.not_utf8: set[str] = set()  # Of the indexed files.
        self.by_file_name: defaultdict[str, set[str]] = defaultdict(set)
        # By file id, for ranking. All are 0 for a file that is not indexed.
        self.sizes, self.chunk_counts, self.symbol_counts = array("I"), array("I"), array("I")
        self.kinds = array("I")  # A position in `KINDS`.
        self.pins: set[str] = set()

    @property
    def version(self) -> object:
        """Differs after a `sync` that changed anything."""
        return self._origin, self.revision

    @property
    def paths_version(self) -> object:
        """Differs after a `sync` that added or removed a path. Until then, each path keeps its id."""
        return self._origin, len(self.records)

    def sync(self) -> None:
        with self._database.lock:
            counters = dict(self._database.rows("SELECT key, value FROM meta WHERE key IN ('revision', 'removals')"))
            generation = self._database.generation
            if generation != self._origin[0]:
                self._clear()
            elif counters["removals"] != self._origin[1]:
                self._drop_removed()
            self._origin = (generation, counters["removals"])
            if counters["revision"] != self.revision:
                changed = f"SELECT {', '.join(FileRecord._fields)} FROM files WHERE revision > ?"
                for row in self._database.rows(changed, [self.revision]):
                    self._put(FileRecord._make(row))
                self.pins = {path for (path,) in self._database.rows("SELECT path FROM pins")}
                self.revision = counters["revision"]

    def _drop_removed(self) -> None:
        stored = {path for (path,) in self._database.rows("SELECT path FROM files")}
        for path in self.records.keys() - stored:
            self._drop(path)

    def _drop(self, path: str) -> None:
        record = self.records.pop(path, None)
        self.skipped.pop(path, None)
        self.not_utf8.discard(path)
        if record and self.indexed.get(record.id) == record:
            del self.indexed[record.id]
            self._set_columns(record.id, 0, 0, 0, 0)
        self.by_file_name[path.rpartition("/")[2]].discard(path)

    def _put(self, record: FileRecord) -> None:
        self._drop(record.path)
        self.records[record.path] = record
        if not record.is_utf8:
            self.not_utf8.add(record.path)
        if record.skipped:
            self.skipped[record.path] = record.skipped
        else:
            self.indexed[record.id] = record
            self.by_file_name[record.path.rpartition("/")[2]].add(record.path)
            kind = KINDS.index(kind_of(record.path))
            self._set_columns(record.id, record.size, record.chunk_count, record.symbol_count, kind)

    def _set_columns(self, file_id: int, *values: int) -> None:
        for column, value in zip((self.sizes, self.chunk_counts, self.symbol_counts, self.kinds), values, strict=True):
            column.extend([0] * (file_id + 1 - len(column)))
            column[file_id] = value
