"""A task's terms, weighed against one index, with the chunks that hold each."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from weline_py.index import Index
from weline_py.index.chunks import CHUNK_BITS
from weline_py.index.search import Table
from weline_py.retrieval.ranking.postings import NO_LIMIT, Lookup, Postings
from weline_py.retrieval.ranking.sorted_ids import distinct_with_counts
from weline_py.retrieval.ranking.task import Task
from weline_py.retrieval.ranking.word_weights import word_weights

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Signals = dict[str, Floats]  # Named "group.detail". `--explain` and the ablations go by group.

_MOST_TERMS = 64
_LONGEST_NAME_PARTS = 6
_MOST_ROWS = 12_000  # A term in more chunks than this finds no files. It still counts in those found by others.


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    weight: float
    title_weight: float
    prose_weight: float
    hint_weight: float
    chunk_idf: float
    file_idf: float
    rows: Ints
    files: Ints
    chunks_per_file: Ints


class Query:
    """Its arrays are by file id."""

    def __init__(self, index: Index, task: Task, postings: Postings | None = None) -> None:
        self.index = index
        self._postings = postings or Postings(index)
        self.task = task
        with index.database.lock:
            catalog = index.catalog
            self.file_count = len(catalog.indexed)
            self.sizes = np.array(catalog.sizes, np.float64)
            self.chunk_counts = np.array(catalog.chunk_counts, np.int64)
            self.symbol_counts = np.array(catalog.symbol_counts, np.float64)
            self.kinds = np.array(catalog.kinds, np.int64)
        self._chunk_total = int(self.chunk_counts.sum())
        self._hinted = _hinted_terms(task)
        weights = {term: self._weight(term) for term in [*task.title, *self._hinted, *task.prose, *task.code]}
        chosen = sorted(weights, key=lambda term: -weights[term] - min(len(term), 12) / 40)[:_MOST_TERMS]
        found = (self._term(term, weights.get(term, 0.8)) for term in [*chosen, *sorted(task.joined - weights.keys())])
        self.terms = [term for term in found if term]
        self.weights = {term: weights[term] for term in chosen}  # Also those that no file holds.
        held = {term.text for term in self.terms}
        self.title_pairs = list(pairwise(term for term in task.title if term in held))

    def column(self, field: str) -> Floats:
        """One field of each term."""
        return np.array([getattr(term, field) for term in self.terms], np.float64)

    def zeros(self) -> Floats:
        return np.zeros(len(self.sizes))

    def rows(
        self, table: Table, *tokens: str, any_of: bool = False, prefix: bool = False, limit: int = NO_LIMIT
    ) -> Ints:
        """Without rows that another process has added since the catalog was read."""
        rows = self._postings.rows(Lookup(table, tokens, any_of, prefix), limit)
        end = len(self.sizes)
        if table == "words":
            end <<= CHUNK_BITS
        if not len(rows) or rows[-1] < end:
            return rows
        return rows[: rows.searchsorted(end)]

    def idf(self, holders: float) -> float:
        return inverse_frequency(holders, self.file_count)

    def _weight(self, term: str) -> float:
        task = self.task
        in_text = 1.5 * (term in task.title) + _saturated(task.prose[term]) + 0.5 * _saturated(task.code[term])
        return in_text * word_weights().reliability.get(term, 1.0) + self._hinted.get(term, 0.0)

    def _term(self, text: str, weight: float) -> Term | None:
        rows = self.rows("words", text, limit=_MOST_ROWS)
        if not len(rows):
            return None
        files, counts = distinct_with_counts(rows >> CHUNK_BITS)
        share_read = (files[-1] + 1) / len(self.sizes) if len(rows) == _MOST_ROWS else 1.0
        idfs = inverse_frequency(len(rows) / share_read, self._chunk_total), self.idf(len(files) / share_read)
        in_title = float(text in self.task.title or (text in self.task.joined and not self.task.prose))
        in_prose = max(in_title, _saturated(self.task.prose[text]))
        kept = 0 if len(rows) == _MOST_ROWS else None
        hinted = self._hinted.get(text, 0.0)
        return Term(text, weight, in_title, in_prose, hinted, *idfs, rows[:kept], files[:kept], counts[:kept])


def _hinted_terms(task: Task) -> dict[str, float]:
    """A term counts more the more hints have it, and the shorter they are."""
    sums: defaultdict[str, float] = defaultdict(float)
    for hint in task.hints:
        for part in hint.parts:
            sums[part] += hint.weight / len(hint.parts) ** 0.5
        if hint.whole and hint.whole not in hint.parts and len(hint.parts) <= _LONGEST_NAME_PARTS:
            sums[hint.whole] += hint.weight
    return {term: _saturated(total) for term, total in sums.items()}


def _saturated(count: float) -> float:
    return 2 * count / (count + 1.5)


def inverse_frequency(holders: float, total: int) -> float:
    return log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def scaled(values: Floats) -> Floats:
    """As a share of the best, so that a signal means the same for any task and repository."""
    best = values.max(initial=0)
    return values / best if best > 0 else values


def log_ranks(values: Floats) -> Floats:
    """0 for the best. Equal values share the last of their ranks."""
    return np.log(len(values) - np.searchsorted(np.sort(values), values))
