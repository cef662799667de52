"""Cut a file into chunks at its definitions, and give each a hashed sparse vector."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate, pairwise

from weline_py.syntax.model import Outline
from weline_py.words.terms import hashes_of, terms_of

CHUNK_BITS = 12  # A chunk's row id is its file's id, and then its own number in this many bits.
_TARGET_LINES = 14
_LONGEST_LINES = 22
_SHORTEST_LINES = 4
_HIGHEST_COUNT = 255  # A count is stored in one byte.
_BLOCK_KINDS = frozenset({"function", "method", "section", "class", "interface", "trait", "struct", "enum", "impl"})


@dataclass(frozen=True, slots=True)
class Chunks:
    """Chunk `n` runs from `lines[n]` and `offsets[n]` to just before the next; each array has a closing entry.

    Its vector is `hashes[starts[n]:starts[n + 1]]`, with each term's count beside it in `counts`.
    """

    lines: "array[int]"
    offsets: "array[int]"
    starts: "array[int]"
    hashes: "array[int]"
    counts: bytes

    def __len__(self) -> int:
        return len(self.lines) - 1

    def pack(self) -> bytes:
        head = array("I", [len(self.lines)])
        return (head + self.lines + self.offsets + self.starts + self.hashes).tobytes() + self.counts

    @classmethod
    def unpack(cls, blob: bytes) -> "Chunks":
        size = array("I", blob[:4])[0]
        vectors_at = 4 + 12 * size
        table = array("I", blob[4:vectors_at])
        counts_at = vectors_at + 4 * table[-1]
        hashes = array("I", blob[vectors_at:counts_at])
        return cls(table[:size], table[size : 2 * size], table[2 * size :], hashes, blob[counts_at:])


def chunk_file(data: bytes, outline: Outline) -> tuple[Chunks, list[bytes]]:
    """The chunks, and each one's distinct terms as FTS text."""
    lines = BytesIO(data).readlines() or [b""]
    cuts = list(_cuts(lines, outline))
    cuts = [*cuts[:: len(cuts) // (1 << CHUNK_BITS) + 1], len(lines) + 1]
    line_starts = list(accumulate(map(len, lines), initial=0))
    offsets = array("I", [line_starts[line - 1] for line in cuts])
    starts = array("I", [0])
    terms: list[bytes] = []
    counts: list[int] = []
    texts = []
    for start, end in pairwise(offsets):
        counted = Counter(terms_of(data[start:end]))
        terms += counted
        counts += counted.values()
        starts.append(len(terms))
        texts.append(b" ".join(counted))
    hashes = array("I", hashes_of(terms))
    return Chunks(array("I", cuts), offsets, starts, hashes, _as_bytes(counts)), texts


def _as_bytes(counts: list[int]) -> bytes:
    try:
        return bytes(counts)
    except ValueError:
        return bytes(min(count, _HIGHEST_COUNT) for count in counts)


def _cuts(lines: list[bytes], outline: Outline) -> Iterator[int]:
    """The first line of each chunk. Short declarations share one; a long body is split at blank lines."""
    firm = {1}
    for symbol in outline.symbols:
        if symbol.kind in _BLOCK_KINDS or symbol.end_line - symbol.start_line >= _SHORTEST_LINES:
            firm.add(symbol.start_line)
            after = symbol.end_line
            while after < len(lines) and not lines[after].strip(b" \t\r\n});"):
                after += 1
            firm.add(after + 1)
    for first, end in pairwise([*sorted(line for line in firm if line <= len(lines)), len(lines) + 1]):
        yield first
        while end - first > _LONGEST_LINES:
            first = _line_after_blank(lines, first + _TARGET_LINES)
            yield first


def _line_after_blank(lines: list[bytes], ideal: int) -> int:
    """The nearest such line, or else `ideal`."""
    for step in (0, 1, -1, 2, -2, 3, -3, 4, -4):
        if lines[ideal + step - 2].isspace():
            return ideal + step
    return ideal
