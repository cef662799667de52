"""Open `project.sqlite`, and start it anew when it is damaged or was made by other code."""

import marshal
import os
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import xxhash
from zstandard import ZstdError

from weline_py.platforms import current
from weline_py.storage import exclusive, open_database, transaction
from weline_py.words.terms import stemmer_version
from weline_py.workspace.worktree import Workspace, key_of

_PACKAGE = Path(__file__).parents[1]
# How the names start of the modules and folders, in `syntax` and `languages`, that no outline depends on.
_NOT_FOR_OUTLINES = (
    "__pycache__",
    "call",
    "checks",
    "common",
    "declared_words",
    "derivations",
    "file_moves",
    "free_names",
    "linker",
    "reader",
    "signatures",
    "sites",
    "symbol_moves",
    "traits",
)
_MOST_SPARES = 8
_CACHE_KILOBYTES = 8000
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def index_path(data_dir: Path, key: str) -> Path:
    return data_dir / "indexes" / key / "project.sqlite"


def is_damage(error: BaseException) -> bool:
    """Whether the error means that the stored index cannot be trusted."""
    if isinstance(error, sqlite3.DatabaseError):
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        return code in _DAMAGE_CODES or "no such table" in str(error)
    return isinstance(error, ZstdError)


@cache
def _code_version() -> str:
    """Changes with anything that decides what is stored, so that no release has to remember to say so."""
    stored_by = ("chunks.py", "compression.py", "document.py", "extraction.py", "schema.sql", "../words/terms.py")
    sources = [_PACKAGE / "index" / name for name in stored_by]
    read_by = ("exclusions.py", "notebooks.py", "private_keys.py", "secrets.py")
    sources += [_PACKAGE / "workspace" / name for name in read_by]
    sources += _outline_sources(_PACKAGE / "syntax")
    sources += _outline_sources(_PACKAGE / "languages")
    digest = xxhash.xxh3_64(f"{unicodedata.unidata_version} {marshal.version} {stemmer_version()}".encode())
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _outline_sources(folder: Path) -> Iterator[Path]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(_NOT_FOR_OUTLINES):
            continue
        if entry.is_dir():
            yield from _outline_sources(Path(entry.path))
        elif entry.name.endswith((".py", ".scm")):
            yield Path(entry.path)


class Database:
    """One connection, shared by threads in turn."""

    def __init__(self, data_dir: Path, workspace: Workspace, options: str) -> None:
        self.path = index_path(data_dir, workspace.index_key)
        self.lock = threading.RLock()
        self.generation = 0  # Counts the times that the file was opened: what was cached from an earlier one is void.
        self._data_dir = data_dir
        self._workspace = workspace
        self._options = options
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._distrusts_copies = False
        self._spares_tried = 0

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self.lock:
            return self._connected().execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", [key])

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.lock, transaction(connection := self._connected()):
            yield connection

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For a run of many small queries, each of which would otherwise lock the file anew."""
        with self.lock:
            connection = self._connected()
            connection.execute("BEGIN")
            try:
                yield
            finally:
                connection.commit()

    def follow_replacement(self) -> None:
        """Let go of a file that the user or another process has deleted."""
        with self.lock:
            if self._connection is not None and self._inode != self._inode_on_disk():
                self.close()

    def discard(self) -> None:
        with self.lock, exclusive(self.path.with_name("open.lock")):
            self._distrusts_copies = True
            is_ours = self._inode == self._inode_on_disk()
            self.close()
            try:
                if is_ours:
                    self._delete()
            except PermissionError as error:
                self._turn_to_spare(error)

    def close(self) -> None:
        with self.lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            with exclusive(self.path.with_name("open.lock")):
                self._connection = self._open_or_replace()
                self._inode = self._inode_on_disk()
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self._connection.execute("PRAGMA journal_size_limit = 4194304")
            self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            self.generation += 1
        return self._connection

    def _open_or_replace(self) -> sqlite3.Connection:
        while True:
            try:
                return self._open_current(self.path) or self._copy_sibling() or self._create()
            except PermissionError as error:
                self._turn_to_spare(error)

    def _turn_to_spare(self, error: PermissionError) -> None:
        """Windows cannot delete an index that another process has open, such as a server of an older release."""
        if self._spares_tried == _MOST_SPARES:
            raise error
        self._spares_tried += 1
        self.path = self.path.with_name(f"spare-{self._spares_tried}.sqlite")

    def _version(self) -> str:
        return f"{_code_version()} {self._options}"

    def _open_current(self, path: Path) -> sqlite3.Connection | None:
        if not path.exists():
            return None
        connection = None
        try:
            connection = open_database(path)
            if connection.execute("SELECT value FROM meta WHERE key = 'version'").fetchone() == (self._version(),):
                return connection
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        if connection is not None:
            connection.close()
        return None

    def _copy_sibling(self) -> sqlite3.Connection | None:
        """Another work tree of the repository has mostly the same files. Stamps differ, so each is checked by hash."""
        if self._distrusts_copies:
            return None
        siblings = [index_path(self._data_dir, key_of(root)) for root in self._workspace.other_work_trees()]
        for path in sorted(filter(Path.exists, siblings), key=os.path.getsize, reverse=True):
            if source := self._open_current(path):
                with closing(source), suppress(sqlite3.DatabaseError):
                    self._delete()
                    return self._copy(source)
        return None

    def _copy(self, source: sqlite3.Connection) -> sqlite3.Connection:
        partial = self.path.with_suffix(".copy")
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(partial, isolation_level=None)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("UPDATE meta SET value = ? WHERE key = 'root'", [os.fsencode(self._workspace.root)])
            copy.execute("DELETE FROM pins")
        current.rename(partial, self.path)
        return open_database(self.path)

    def _create(self) -> sqlite3.Connection:
        self._delete()
        connection = open_database(self.path)
        connection.executescript("BEGIN;" + Path(__file__).with_name("schema.sql").read_text("utf-8"))
        facts = {"version": self._version(), "root": os.fsencode(self._workspace.root), "revision": 0, "removals": 0}
        connection.executemany("INSERT INTO meta VALUES (?, ?)", facts.items())
        connection.execute("COMMIT")
        return connection

    def _delete(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        if not self._spares_tried:
            for spare in self.path.parent.glob("spare-*"):
                with suppress(PermissionError):
                    spare.unlink(missing_ok=True)

    def _inode_on_disk(self) -> int:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return 0
