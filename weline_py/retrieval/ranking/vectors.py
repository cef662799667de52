"""Signal: the task's terms against the hashed sparse vector of each chunk of the shortlisted files."""

from collections.abc import Sequence

import numpy as np

from weline_py.index.chunks import Chunks
from weline_py.index.terms import term_hash
from weline_py.retrieval.ranking.query import Floats, Ints, Query

_TYPICAL_TERMS = 60


class ChunkMatrix:
    """`counts[chunk, term]`, for the chunks of all the files in turn."""

    def __init__(self, query: Query, files: Sequence[Chunks]) -> None:
        self._terms = query.terms
        per_file = np.array([len(chunks) for chunks in files], np.int64)
        self.file_starts: Ints = np.cumsum(per_file) - per_file
        self.file_of: Ints = np.repeat(np.arange(len(files)), per_file)
        hashes = np.frombuffer(b"".join(chunks.hashes for chunks in files), np.uint32)
        counts = np.frombuffer(b"".join(chunks.counts for chunks in files), np.uint8)
        widths: Ints = np.concatenate([np.diff(np.array(chunks.starts, np.int64)) for chunks in files])
        owners = np.repeat(np.arange(len(widths)), widths)
        self.lengths: Floats = np.bincount(owners, counts, len(widths)).astype(np.float64)
        self.counts: Floats = np.zeros((len(widths), len(self._terms)))
        wanted = np.array([term_hash(term.text) for term in self._terms], np.uint32)
        # A table of the hashes' low bits rules out nearly every entry at once.
        sieve = np.zeros(1 << 16, np.bool_)
        sieve[wanted & 0xFFFF] = True
        likely = np.flatnonzero(sieve[hashes & 0xFFFF])
        entries, columns = np.nonzero(hashes[likely, None] == wanted)
        self.counts[owners[likely[entries]], columns] = counts[likely[entries]]

    def weights(self, field: str) -> Floats:
        return np.array([getattr(term, field) for term in self._terms])

    def saturated(self) -> Floats:
        length = 0.6 + 0.4 * self.lengths / _TYPICAL_TERMS
        return self.counts / (self.counts + length[:, None])

    def bm25(self, weight: str = "weight") -> Floats:
        return self.saturated() @ (self.weights(weight) * self.weights("chunk_idf"))
