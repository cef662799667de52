"""The indexed words that have a fragment inside them, which the FTS table cannot be asked for."""

from weline_py.index.catalog import Catalog
from weline_py.index.database import Database

_MOST_WORDS = 60
_DRIFT = 0.02  # The list is read again once the text has grown or shrunk by this share.


class Vocabulary:
    """Safe to share between threads. It only informs ranking, so it may lack the words of the latest edits."""

    def __init__(self, database: Database, catalog: Catalog) -> None:
        self._database = database
        self._catalog = catalog
        self._words = b""  # With a blank after each. A text with one emoji would be four times as large.
        self._version: object = None
        self._text_bytes = 0

    def words_around(self, fragment: str) -> list[str]:
        words = self._current()
        wanted = fragment.encode("utf-8", "replace")
        found: list[str] = []
        end = 0
        while len(found) < _MOST_WORDS and (at := words.find(wanted, end)) >= 0:
            end = words.index(b" ", at)
            found.append(words[words.rfind(b" ", 0, at) + 1 : end].decode())
        return found

    def _current(self) -> bytes:
        with self._database.lock:
            if self._version != self._catalog.version:
                self._version = self._catalog.version
                text_bytes = sum(self._catalog.sizes)
                if abs(text_bytes - self._text_bytes) > _DRIFT * self._text_bytes:
                    self._text_bytes = text_bytes
                    self._words = self._read()
            return self._words

    def _read(self) -> bytes:
        self._database.rows("CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, words, row)")
        sql = "SELECT CAST(group_concat(term || ' ', '') AS BLOB) FROM temp.vocabulary WHERE length(term) > 6"
        return self._database.value(sql) or b""
