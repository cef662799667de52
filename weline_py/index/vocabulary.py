"""The indexed words that have a fragment inside them, which the FTS table cannot be asked for."""

import numpy as np
from numpy.typing import NDArray

from weline_py.index.catalog import Catalog
from weline_py.index.database import Database

_MOST_WORDS = 60
_DRIFT = 0.02  # The list is read again once the text has grown or shrunk by this share.
_WORDS_AT_ONCE = 20_000  # `_pair_bits` needs 16 bytes of memory for each byte.


class Vocabulary:
    """Safe to share between threads. It only informs ranking, so it may lack the words of the latest edits."""

    def __init__(self, database: Database, catalog: Catalog) -> None:
        self._database = database
        self._catalog = catalog
        self._words = _Words(b"")
        self._version: object = None
        self._text_bytes = 0

    def words_around(self, fragment: str) -> list[str]:
        return self._current().around(fragment.encode("utf-8", "replace"))

    def _current(self) -> "_Words":
        with self._database.lock:
            if self._version != self._catalog.version:
                self._version = self._catalog.version
                text_bytes = sum(self._catalog.sizes)
                if abs(text_bytes - self._text_bytes) > _DRIFT * self._text_bytes:
                    self._text_bytes = text_bytes
                    self._words = _Words(self._read())
            return self._words

    def _read(self) -> bytes:
        self._database.rows("CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, words, row)")
        sql = "SELECT CAST(group_concat(term || ' ', '') AS BLOB) FROM temp.vocabulary WHERE length(term) > 6"
        return self._database.value(sql) or b""


class _Words:
    """Each word has 64 bits for the pairs of bytes in it, which rule out nearly all words without a search."""

    def __init__(self, text: bytes) -> None:
        """It has a blank after each word. As a `str` with one emoji, it would be four times as large."""
        self._text = text
        blanks = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(" "))
        self._starts = np.append(0, blanks + 1).astype(np.uint32)
        self._bits = np.zeros(len(blanks), np.uint64)
        for first in range(0, len(blanks), _WORDS_AT_ONCE):
            starts = self._starts[first : first + _WORDS_AT_ONCE + 1]
            bits = _pair_bits(text[starts[0] : starts[-1]])
            self._bits[first : first + _WORDS_AT_ONCE] = np.bitwise_or.reduceat(bits, starts[:-1] - starts[0])

    def around(self, fragment: bytes) -> list[str]:
        wanted = np.bitwise_or.reduce(_pair_bits(fragment))
        likely = np.flatnonzero((self._bits & wanted) == wanted)
        found: list[str] = []
        for start, end in zip(self._starts[likely].tolist(), self._starts[likely + 1].tolist(), strict=True):
            word = self._text[start : end - 1]
            if fragment in word:
                found.append(word.decode())
                if len(found) == _MOST_WORDS:
                    break
        return found


def _pair_bits(text: bytes) -> NDArray[np.uint64]:
    """One bit for each byte but the last, chosen by a hash of it and the next."""
    values = np.frombuffer(text, np.uint8)
    positions = (values[:-1] * np.uint8(37) + values[1:] * np.uint8(11)) % np.uint8(64)
    return np.uint64(1) << positions.astype(np.uint64)
