"""The stages of ranking: files, then the chunks of the best files, then those chunks in each other's light."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from cachetools import LRUCache, cached

from weline_py.index import Index
from weline_py.index.catalog import FileRecord
from weline_py.retrieval.ranking.candidates import Candidates, find_candidates
from weline_py.retrieval.ranking.doubts import is_weak_match, remarks_on
from weline_py.retrieval.ranking.history import Past
from weline_py.retrieval.ranking.layout import Layout, layout_of
from weline_py.retrieval.ranking.network import Model, fitted_model, softmax
from weline_py.retrieval.ranking.pointers import find_pointers, for_chunks, for_files, kind_lift
from weline_py.retrieval.ranking.query import Floats, Ints, Query, Signals, log_ranks
from weline_py.retrieval.ranking.quotes import quote_signals
from weline_py.retrieval.ranking.shortlist import Shortlist
from weline_py.retrieval.ranking.spread import spread_signals
from weline_py.retrieval.ranking.symbols import shape_signals, symbol_signals
from weline_py.retrieval.ranking.task import Task
from weline_py.retrieval.ranking.vectors import Vectors, vector_signals
from weline_py.retrieval.scope import Scope

FINALISTS = 400
_MOST_FILES, _MOST_CHUNKS = 20, 3000
_LEAST_FILE_CHANCE, _CHANCE_BEYOND_ROOM = 0.002, 0.05
_MOST_VOTES = 2.0
_CACHED_CHUNKS = 40_000


@dataclass(frozen=True, slots=True)
class Places:
    """The chunks of the best files, with their signals."""

    records: list[FileRecord]
    rows: Ints  # Of those files among the candidates.
    shortlist: Shortlist
    vectors: Vectors
    signals: Signals


@dataclass(frozen=True, slots=True)
class Ranking:
    paths: list[str]  # As the shortlist numbers them.
    files: dict[str, float]  # Each one's chance, the best first.
    shortlist: Shortlist
    chances: Floats  # For each chunk: that a line which the task must change is there. They add up to 1.
    is_weak: bool
    remarks: tuple[str, ...]
    explain: Callable[[int], tuple[dict[str, float], dict[str, float]]]  # A chunk's shares: as a file, as a place.


class Ranker:
    """Safe to share between threads. It keeps what does not depend on the task."""

    def __init__(self, index: Index) -> None:
        self._index = index
        layouts: LRUCache[object, Layout] = LRUCache(_CACHED_CHUNKS, lambda layout: 10 + len(layout.vectors))
        self._layout = cached(layouts, lock=threading.Lock())(self._load_layout)
        self._lock = threading.Lock()
        self._past = Past([])
        self._past_version: object = None
        self._attached: object = None

    def rank(self, task: str, scope: Scope, named_files: Sequence[str] = ()) -> Ranking | None:
        model, query = fitted_model(), Query(self._index, Task.parse(task))
        pointers = find_pointers(query)
        wanted = [record.id for path in named_files if (record := self._index.record(path))]
        with self._lock:
            past, pointed = self.past(query), [pointer.file for pointer in pointers]
            candidates = find_candidates(query, past, scope, wanted, pointed) if query.file_count else None
        if candidates is None:
            return None
        scores = model.files.scores(model.files.matrix(candidates.signals)) + kind_lift(query, candidates.ids)
        votes = self._index.feedback.worth_by_path(query.task.title)
        scores += np.array([votes.get(record.path, 0) for record in candidates.records]).clip(-_MOST_VOTES, _MOST_VOTES)
        file_chances = for_files(pointers, candidates.ids, softmax(scores))
        places = self.places(query, candidates, file_chances)
        if places is None:
            return None
        first = softmax(model.chunks.scores(model.chunks.matrix(places.signals)))
        finalists = np.argsort(-first, kind="stable")[:FINALISTS]
        signals = places.signals | spread_signals(places.shortlist, places.vectors, first)
        chances = first.copy()
        chances[finalists] = (
            softmax(model.spread.scores(model.spread.matrix(signals)[finalists])) * first[finalists].sum()
        )
        chances = for_chunks(pointers, places.records, places.shortlist, chances)
        paths = [record.path for record in places.records]
        by_file = np.bincount(places.shortlist.file_of, chances) * file_chances[places.rows].sum()
        files = {paths[at]: float(by_file[at]) for at in np.argsort(-by_file, kind="stable")}
        is_weak = not pointers and is_weak_match(query, [record.id for record in places.records])
        explain = partial(_shares, model, candidates, places)
        return Ranking(paths, files, places.shortlist, chances, is_weak, remarks_on(query), explain)

    def past(self, query: Query) -> Past:
        if (version := self._index.history.version) != self._past_version:
            self._past, self._past_version, self._attached = Past(self._index.history.commits()), version, None
        if (files := (self._index.revision, len(query.sizes))) != self._attached:
            self._past.attach(self._index, len(query.sizes))
            self._attached = files
        return self._past

    def places(self, query: Query, candidates: Candidates, chances: Floats) -> Places | None:
        rows: list[int] = []
        layouts, room = [], _MOST_CHUNKS
        for row in np.argsort(-chances, kind="stable")[:_MOST_FILES].tolist():
            record = candidates.records[row]
            if rows and chances[row] < (_LEAST_FILE_CHANCE if room > 0 else _CHANCE_BEYOND_ROOM):
                break
            try:
                layouts.append(self._layout(record.path, record.hash))
            except LookupError:
                continue
            rows.append(row)
            room -= record.chunk_count
        if not rows:
            return None
        records, shortlist = [candidates.records[row] for row in rows], Shortlist(layouts)
        vectors, row_of = Vectors([layout.vectors for layout in layouts]), np.array(rows)[shortlist.file_of]
        of_files = candidates.signals | {"file.chance": np.log(chances + 1e-6), "file.rank": log_ranks(chances)}
        signals = {name: values[row_of] for name, values in of_files.items()}
        signals |= (
            vector_signals(query, shortlist, vectors) | symbol_signals(query, shortlist) | shape_signals(shortlist)
        )
        signals |= quote_signals(query, shortlist, [(r, x.vectors) for r, x in zip(records, layouts, strict=True)])
        return Places(records, np.array(rows), shortlist, vectors, signals)

    def _load_layout(self, path: str, _hash: str) -> Layout:
        chunks, outline = self._index.chunks(path), self._index.outline(path)
        if chunks is None or outline is None:
            # Another process has just stored other bytes. Raised, so that the cache does not keep it.
            raise LookupError(path)
        return layout_of(chunks, outline)


def _shares(
    model: Model, candidates: Candidates, places: Places, chunk: int
) -> tuple[dict[str, float], dict[str, float]]:
    row = places.rows[places.shortlist.file_of[chunk]]
    as_file = model.files.shares(model.files.matrix(candidates.signals), row)
    return as_file, model.chunks.shares(model.chunks.matrix(places.signals), chunk)
