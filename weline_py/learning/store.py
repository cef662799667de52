"""Open `learning.sqlite`. It is user data: one that is damaged, or from a newer release, is left as it is."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from weline_py.errors import WelineError
from weline_py.storage import open_database, transaction

FILE_NAME = "learning.sqlite"
# The script at place N takes a store of version N to the next. Only ever add to this.
_MIGRATIONS = ("schema.sql",)
VERSION = len(_MIGRATIONS)
_PEEK_SECONDS = 0.1


class Store:
    """For one thread. `?1` in a statement is its first argument."""

    def __init__(self, connection: sqlite3.Connection, data_dir: Path) -> None:
        self._connection = connection
        self.data_dir = data_dir
        connection.row_factory = sqlite3.Row

    def rows(self, sql: str, *arguments: object) -> list[sqlite3.Row]:
        return self._connection.execute(sql, arguments).fetchall()

    def row(self, sql: str, *arguments: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *arguments)), None)

    def column(self, sql: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *arguments)]

    def value(self, sql: str, *arguments: object) -> Any:
        return next(iter(self.column(sql, *arguments)), None)

    def run(self, sql: str, *arguments: object) -> int:
        """Returns how many rows changed."""
        return self._connection.execute(sql, arguments).rowcount

    def insert(self, table: str, **fields: object) -> bool:
        """False when its key is there already."""
        marks = ", ".join("?" * len(fields))
        sql = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({marks}) ON CONFLICT DO NOTHING"
        return bool(self.run(sql, *fields.values()))

    def audit(self, project: str, actor: str, action: str, subject: str, reason: str = "") -> None:
        self.insert(
            "audit", at=time.time(), project=project, actor=actor, action=action, subject=subject, reason=reason
        )

    @contextmanager
    def change(self) -> Iterator[None]:
        """All or nothing. Inside another change, it is part of that one."""
        if self._connection.in_transaction:
            yield
        else:
            with transaction(self._connection):
                yield


@contextmanager
def open_store(data_dir: Path) -> Iterator[Store]:
    path = data_dir / FILE_NAME
    with peek_store(data_dir, seconds=60) as current, _explaining(path), closing(open_database(path)) as connection:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        store = Store(connection, data_dir)
        if current is None:
            _migrate(store)
        yield store


@contextmanager
def peek_store(data_dir: Path, seconds: float = _PEEK_SECONDS) -> Iterator[Store | None]:
    """For reading, without a long wait. None while there is no store of this version."""
    path = data_dir / FILE_NAME
    if not os.path.exists(path):
        yield None
        return
    with _explaining(path), closing(sqlite3.connect(path, timeout=seconds, isolation_level=None)) as connection:
        store = Store(connection, data_dir)
        if (version := store.value("PRAGMA user_version")) > VERSION:
            message = f"{path} is from a newer Weline, and is left untouched. Upgrade Weline."
            raise WelineError("LEARNING_UNAVAILABLE", message)
        yield store if version == VERSION else None


def _migrate(store: Store) -> None:
    with store.change():
        for name in _MIGRATIONS[store.value("PRAGMA user_version") :]:
            # `executescript` would commit, and so let another process in.
            for statement in Path(__file__).with_name(name).read_text("utf-8").split(";\n"):
                store.run(statement)
        store.run(f"PRAGMA user_version = {VERSION}")


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            advice = "It is left untouched. Restore a copy, or move it away to start without lessons."
            raise WelineError("LEARNING_UNAVAILABLE", f"{path} is damaged. {advice}") from error
        advice = "Check its permissions and the free space, and whether another program holds it."
        raise WelineError("LEARNING_UNAVAILABLE", f"{path}: {error}. {advice}", retryable=True) from error
