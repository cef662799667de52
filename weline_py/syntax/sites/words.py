"""Whole words, as `git grep -w` has them."""

_WORD_BYTES = frozenset(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz")


def find_word(data: bytes, word: bytes) -> list[int]:
    offsets = []
    start = data.find(word) if word else -1
    while start >= 0:
        end = start + len(word)
        if not (start and data[start - 1] in _WORD_BYTES) and not (end < len(data) and data[end] in _WORD_BYTES):
            offsets.append(start)
        start = data.find(word, end)
    return offsets
