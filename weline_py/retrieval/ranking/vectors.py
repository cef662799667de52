"""Signal: the task's terms against the hashed sparse vector of each chunk."""

from collections.abc import Sequence

import numpy as np

from weline_py.index.chunks import Chunks
from weline_py.retrieval.ranking.query import Floats, Ints, Query, Signals, scaled
from weline_py.retrieval.ranking.shortlist import Shortlist
from weline_py.words.terms import term_hash, text_terms, whole_terms

_TYPICAL_TERMS = 60
_BUCKETS = 1 << 16
# Words that tell logic from prose and from declarations, in most languages.
_PROBES = {"branches": "if elif else case", "returns": "return", "prose": "the a of param", "raises": "raise throw err"}
_PROBE_TERMS = [text_terms(words) for words in _PROBES.values()]


class Vectors:
    """An entry is one term of one chunk."""

    def __init__(self, files: Sequence[Chunks]) -> None:
        self._hashes = np.frombuffer(b"".join(chunks.hashes for chunks in files), np.uint32)
        self._counts = np.frombuffer(b"".join(chunks.counts for chunks in files), np.uint8)
        self._buckets = _buckets_of(self._hashes)
        self.widths: Ints = np.concatenate([np.diff(np.array(chunks.starts, np.int64)) for chunks in files])
        self._ends = np.cumsum(self.widths)
        self.lengths = self._by_chunk(self._counts.astype(np.float32))

    def counts(self, terms: Sequence[str]) -> Floats:
        """By chunk and term."""
        entries, columns = _find_in_buckets(self._hashes, self._buckets, terms)
        counts = np.zeros((len(self.widths), len(terms)))
        counts[np.searchsorted(self._ends, entries, "right"), columns] = self._counts[entries]
        return counts

    def likeness(self, chunks: Ints, weights: Floats) -> Floats:
        """How much each chunk shares the rare terms of these, each of which leaves itself out."""
        holders = np.bincount(self._buckets, minlength=_BUCKETS)
        table = np.zeros(_BUCKETS, np.float32)
        own = np.zeros(len(self.widths))
        for chunk, weight in zip(chunks, weights, strict=True):
            buckets = self._buckets[self._ends[chunk] - self.widths[chunk] : self._ends[chunk]]
            worth = weight * np.log(len(self.widths) / holders[buckets] + 1) ** 2 / np.sqrt(holders[buckets])
            worth /= np.sqrt(len(buckets) + 5)
            table[buckets] += worth
            own[chunk] = worth.sum()
        shared: Floats = (self._by_chunk(table.take(self._buckets)) - own).clip(min=0) / np.sqrt(self.widths + 5)
        return np.log1p(shared)

    def _by_chunk(self, values: np.ndarray) -> Floats:
        sums: Floats = np.add.reduceat(np.append(values, values.dtype.type(0)), self._ends - self.widths) * (
            self.widths > 0
        )
        return sums.astype(np.float64)


def find_terms(hashes: np.ndarray, terms: Sequence[str]) -> tuple[Ints, Ints]:
    """The positions in `hashes` of any of the terms, and which term each is."""
    return _find_in_buckets(hashes, _buckets_of(hashes), terms)


def _buckets_of(hashes: np.ndarray) -> Ints:
    """The low bits. As indexes, any narrower type would be converted for each use."""
    return hashes.astype(np.uint16).astype(np.int64)


def _find_in_buckets(hashes: np.ndarray, buckets: Ints, terms: Sequence[str]) -> tuple[Ints, Ints]:
    wanted = np.array([term_hash(term) for term in terms], np.uint32)
    # A table of the hashes' low bits rules out nearly every entry at once.
    sieve = np.zeros(_BUCKETS, np.bool_)
    sieve[wanted.astype(np.uint16)] = True
    likely = np.flatnonzero(sieve.take(buckets))
    entries, columns = np.nonzero(hashes[likely, None] == wanted)
    return likely[entries], columns


def vector_signals(query: Query, shortlist: Shortlist, vectors: Vectors) -> Signals:
    terms = [term.text for term in query.terms]
    every = vectors.counts([*terms, *(term for probe in _PROBE_TERMS for term in probe)])
    counts = every[:, : len(terms)]
    present = (counts > 0) * 1.0
    saturated = counts / (counts + (0.6 + 0.4 * vectors.lengths / _TYPICAL_TERMS)[:, None])
    idf = query.column("chunk_idf")
    weight = query.column("weight")
    title = idf * query.column("title_weight")
    prose = idf * query.column("prose_weight")
    as_names = {whole: sure for name, sure in query.task.names.items() if sure >= 0.35 for whole in whole_terms(name)}
    exact = idf * np.array([as_names.get(term, 0.0) for term in terms])
    # A word that fills a file tells nothing of where in it to look.
    holders = np.add.reduceat(present, shortlist.file_starts)
    local_idf = np.log1p(np.bincount(shortlist.file_of)[:, None] / (holders + 0.5))[shortlist.file_of]
    local = (saturated * local_idf) @ (weight * np.sqrt(idf))
    in_run = np.maximum.reduceat(present, shortlist.run_starts)
    bm25 = scaled(saturated @ (idf * weight))
    bm25_title = scaled(saturated @ title)
    run_held = (in_run @ (idf * weight))[shortlist.run_of]
    run_title = (in_run @ title)[shortlist.run_of] / max(1e-9, title.sum())
    neighbours = [terms.index(a) for a, b in query.title_pairs], [terms.index(b) for a, b in query.title_pairs]
    signals = {
        "vector.bm25": bm25,
        "vector.title": bm25_title,
        "vector.prose": scaled(saturated @ prose),
        "hint.chunk_words": scaled(saturated @ (idf * query.column("hint_weight"))),
        "vector.identifiers": scaled(saturated @ exact),
        "vector.run_identifiers": scaled(in_run @ exact)[shortlist.run_of],
        "vector.title_held": present @ title / max(1e-9, title.sum()),
        "vector.title_pairs": scaled(
            (present[:, neighbours[0]] * present[:, neighbours[1]]) @ (idf[neighbours[0]] + idf[neighbours[1]])
        ),
        "vector.rarest": scaled((present * (idf * weight)).max(axis=1, initial=0)),
        "vector.in_file": shortlist.within_file(bm25),
        "vector.local": shortlist.within_file(local),
        "vector.local_rank": shortlist.rank_in_file(local),
        "vector.local_run": shortlist.within_file(shortlist.run_best(local)),
        "vector.run_best": shortlist.run_best(bm25),
        "vector.run_held": scaled(run_held),
        "vector.run_held_in_file": shortlist.within_file(run_held),
        "vector.run_title": run_title,
        "vector.before": shortlist.neighbour(bm25, -1),
        "vector.after": shortlist.neighbour(bm25, 1),
        "vector.file_best": shortlist.file_best(bm25),
        "vector.file_best_title": shortlist.file_best(run_title),
        "vector.file_matching": np.log1p(np.bincount(shortlist.file_of, bm25**2))[shortlist.file_of],
        "shape.terms": np.log1p(vectors.widths),
    }
    edges = np.cumsum([len(terms), *map(len, _PROBE_TERMS)])[:-1]
    probes = np.log1p(np.add.reduceat(every, edges, axis=1))
    return signals | {f"shape.{name}": probes[:, at] for at, name in enumerate(_PROBES)}
