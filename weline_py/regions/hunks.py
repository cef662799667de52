"""The lines in which two texts differ, by git's own diff."""

import threading

import pygit2
import xxhash
from cachetools import LRUCache, cached
from pygit2.enums import DiffOption

_CACHED_HUNKS = 5000


def line_hunks(old: bytes, new: bytes) -> list[tuple[range, range]]:
    """The old and the new lines of each change, from 1. An empty range stands before the line that it starts at."""
    if old == new:
        return []
    return list(_hunks(old, new))


def _key_of_texts(old: bytes, new: bytes) -> tuple[int, int]:
    return xxhash.xxh3_128_intdigest(old), xxhash.xxh3_128_intdigest(new)


# A review compares each file to show it, and again to find its loose ends.
@cached(LRUCache(_CACHED_HUNKS, lambda hunks: len(hunks) + 1), key=_key_of_texts, lock=threading.Lock())
def _hunks(old: bytes, new: bytes) -> list[tuple[range, range]]:
    flags = DiffOption.INDENT_HEURISTIC | DiffOption.FORCE_TEXT
    patch = pygit2.Patch.create_from(old, new, flag=flags, context_lines=0)
    return [(_lines(hunk.old_start, hunk.old_lines), _lines(hunk.new_start, hunk.new_lines)) for hunk in patch.hunks]


def _lines(start: int, count: int) -> range:
    """From git's form, in which an empty range is named by the line before it."""
    if count:
        return range(start, start + count)
    return range(start + 1, start + 1)
