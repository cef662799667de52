"""Text in, search terms out: split identifiers, stems, and pairs of Chinese characters."""

import re
import threading
from collections.abc import Callable, Iterable
from functools import reduce
from operator import iconcat
from typing import TypeVar

import Stemmer
import xxhash

K = TypeVar("K")
V = TypeVar("V")

_WORD_BYTES = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else ord(" ") for b in range(256))
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_RUN = re.compile(rf"([{_CJK}]+)|([^\W{_CJK}]+)")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z\d_]+|\d+")
_LONGEST_WORD = 80
# One run and one part, and short enough even if each letter becomes two in lower case.
_PLAIN_WORD = re.compile(rf"(?:[A-Z][a-z])?[^\WA-Z\d_{_CJK}]{{1,{_LONGEST_WORD // 2 - 1}}}")
_MEMO_ENTRIES = 40_000  # About 7 MB of words with their terms.

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


class _Memo(dict[K, V]):
    """Code repeats its words, and a dict's own lookup keeps the loop over them in C."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) > _MEMO_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def _stem(word: bytes) -> bytes:
    with _stemmer_lock:
        stem: bytes = _stemmer.stemWord(word)
    # Most words are their own stem. One object for both keeps the memo smaller.
    return word if stem == word else stem


def _whole_term(identifier: str) -> bytes:
    """The same for `availableIn`, `available_in` and `AVAILABLEIN`; empty when the word is not indexed."""
    joined = identifier.replace("_", "").lower()
    return _stem(joined.encode()) if len(joined) <= _LONGEST_WORD else b""


def _part_term(part: str) -> bytes:
    return _stem(part.lower().encode())


_part_terms = _Memo(_part_term)


def _identifier_terms(identifier: str) -> tuple[bytes, ...]:
    whole = _whole_term(identifier)
    if not whole:
        return ()
    parts = _PART.findall(identifier)
    if len(parts) < 2:
        return (whole,)
    return (whole, *[_part_terms[part] for part in parts if len(part) > 1])


def _pairs(characters: str) -> list[str]:
    return [characters[at : at + 2] for at in range(len(characters) - 1)]


def _word_terms(word: bytes) -> tuple[bytes, ...]:
    # Most words of prose are one run and one part.
    if word.isalpha() and len(word) <= _LONGEST_WORD:
        if word.islower():
            return (_stem(word),)
        if word.istitle():
            return (_stem(word.lower()),)
    if word.isascii():
        return _identifier_terms(word.decode())
    text = word.decode("utf-8", "replace")
    if _PLAIN_WORD.fullmatch(text):
        return (_stem(text.lower().encode()),)
    terms: list[bytes] = []
    for cjk, identifier in _RUN.findall(text):
        if cjk:
            terms += map(str.encode, _pairs(cjk) or [cjk])
        else:
            terms += _identifier_terms(identifier)
    return tuple(terms)


def hashes_of(terms: Iterable[bytes]) -> list[int]:
    """Hashing a term again is quicker than finding it in a memo too large for the processor's cache."""
    return [digest >> 8 for digest in map(xxhash.xxh32_intdigest, terms)]


_terms = _Memo(_word_terms)
_hashes: _Memo[str, int] = _Memo(lambda term: hashes_of([term.encode()])[0])
term_hash = _hashes.__getitem__


def words_of(data: bytes) -> list[bytes]:
    return data.translate(_WORD_BYTES).split()


def terms_of(data: bytes) -> list[bytes]:
    """In UTF-8, as they are hashed and stored."""
    # `chain` would make an iterator for each word.
    return reduce(iconcat, map(_terms.__getitem__, words_of(data)), [])


def text_terms(text: str) -> list[str]:
    return list(map(bytes.decode, terms_of(text.encode("utf-8", "replace"))))


def whole_terms(text: str) -> list[str]:
    """Terms that every text holds in which `text` stands as whole words, whatever their case."""
    terms = []
    for cjk, identifier in _RUN.findall(text):
        if cjk:
            terms += _pairs(cjk)
        elif whole := _whole_term(identifier):
            terms.append(whole.decode())
    return terms


def stemmer_version() -> str:
    return str(Stemmer.version())
