"""Change the stored files, each time in one transaction."""

import sqlite3
from collections.abc import Iterable, Sequence

from weline_py.index.chunks import CHUNK_BITS
from weline_py.index.database import Database
from weline_py.index.document import SearchText, stored_search_text
from weline_py.index.extraction import Extracted

_FILE_COLUMNS = ("stamp", "size", "hash", "skipped", "language", "symbol_count", "chunk_count", "is_utf8", "revision")
_UPSERT_FILE = f"""
INSERT INTO files (path, {", ".join(_FILE_COLUMNS)}) VALUES (?{", ?" * len(_FILE_COLUMNS)})
ON CONFLICT (path) DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _FILE_COLUMNS)}
RETURNING id
"""
_STORED = "SELECT id, content, outline FROM files JOIN documents USING (id) WHERE path = ?"


def store(database: Database, results: Sequence[Extracted], removed: Sequence[str] = ()) -> None:
    if not results and not removed:
        return
    with database.writing() as connection:
        revision = _count(connection, "revision")
        changed = [result for result in results if result.document or result.skipped]
        _forget_documents(connection, [*removed, *(result.path for result in changed)])
        if removed:
            _count(connection, "removals")
            connection.executemany("DELETE FROM files WHERE path = ?", [[path] for path in removed])
        connection.executemany(
            # The hash is compared again: another process may have stored other bytes since it was read.
            "UPDATE files SET stamp = ?, revision = ? WHERE path = ? AND hash = ?",
            [(r.stamp, revision, r.path, r.hash) for r in results if not (r.document or r.skipped)],
        )
        _add(connection, changed, revision)


def _count(connection: sqlite3.Connection, key: str) -> int:
    return int(
        connection.execute("UPDATE meta SET value = value + 1 WHERE key = ? RETURNING value", [key]).fetchone()[0]
    )


def _forget_documents(connection: sqlite3.Connection, paths: Iterable[str]) -> None:
    texts = {}
    for path in paths:
        for file_id, content, outline in connection.execute(_STORED, [path]).fetchall():
            texts[file_id] = stored_search_text(path, content, outline)
    connection.executemany("DELETE FROM documents WHERE id = ?", [[file_id] for file_id in texts])
    _feed_search(connection, texts, "INSERT INTO {0} ({0}, rowid, terms) VALUES ('delete', ?, ?)")


def _add(connection: sqlite3.Connection, results: Sequence[Extracted], revision: int) -> None:
    texts = {}
    for result in results:
        document = result.document
        kind = ("", 0, 0)
        if document:
            kind = (document.language, document.symbol_count, document.chunk_count)
        row = (result.path, result.stamp, result.size, result.hash, result.skipped, *kind, result.is_utf8, revision)
        file_id = connection.execute(_UPSERT_FILE, row).fetchone()[0]
        if document:
            blobs = (document.chunks, document.outline, document.content)
            connection.execute("INSERT INTO documents VALUES (?, ?, ?, ?)", (file_id, *blobs))
            texts[file_id] = document.search
    _feed_search(connection, texts, "INSERT INTO {0} (rowid, terms) VALUES (?, ?)")


def _feed_search(connection: sqlite3.Connection, texts: dict[int, SearchText], statement: str) -> None:
    # FTS5 writes a new segment whenever a row id is lower than the one before.
    ordered = sorted(texts.items())
    chunks = (row for file_id, text in ordered for row in enumerate(text.chunks, file_id << CHUNK_BITS))
    connection.executemany(statement.format("words"), chunks)
    connection.executemany(statement.format("names"), [(file_id, text.names) for file_id, text in ordered])
    connection.executemany(statement.format("trigrams"), [(file_id, text.trigrams) for file_id, text in ordered])
