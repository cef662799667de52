"""The stages of ranking: match the hints, rank files, rank the chunks of the best files, and spread their chances."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from cachetools import LRUCache, cached

from weline_py.cancellation import stop_if_cancelled
from weline_py.index import Index
from weline_py.index.catalog import FileRecord
from weline_py.retrieval.ranking.candidates import Candidates, find_candidates
from weline_py.retrieval.ranking.explicit_targets import (
    Pointer,
    find_pointers,
    for_chunks,
    for_files,
    hint_pointers,
    kind_lift,
)
from weline_py.retrieval.ranking.hint_matches import FoldedTexts, HintMatch, match_hint, match_hints
from weline_py.retrieval.ranking.hint_signals import ChunkFinder, hint_chunk_signals, match_chunks, phrase_signals
from weline_py.retrieval.ranking.hints import Hint
from weline_py.retrieval.ranking.history import Past
from weline_py.retrieval.ranking.layout import FileLayout, layout_of
from weline_py.retrieval.ranking.match_warnings import is_weak_match, remarks_on
from weline_py.retrieval.ranking.neighbour_signals import Clues, spread_signals
from weline_py.retrieval.ranking.network import RankingModel, fitted_model, softmax
from weline_py.retrieval.ranking.postings import Postings
from weline_py.retrieval.ranking.query import Floats, Ints, Query, Signals, log_ranks
from weline_py.retrieval.ranking.quotes import quote_signals
from weline_py.retrieval.ranking.shortlist import Shortlist
from weline_py.retrieval.ranking.symbols import shape_signals, symbol_signals
from weline_py.retrieval.ranking.task import Task
from weline_py.retrieval.ranking.vectors import Vectors, vector_signals
from weline_py.retrieval.scope import Scope

FINALISTS = 400
_MOST_FILES = 20
_MOST_CHUNKS = 3000
_LEAST_FILE_CHANCE = 0.0005
_CHANCE_BEYOND_ROOM = 0.02
_MOST_VOTES = 2.0
_WORD_CLUES = 16
_CACHED_CHUNKS = 40_000


@dataclass(frozen=True, slots=True)
class ChunkCandidates:
    """The chunks of the best files, with their signals."""

    records: list[FileRecord]
    rows: Ints  # Of those files among the candidates.
    shortlist: Shortlist
    vectors: Vectors
    clues: dict[str, Clues]
    signals: Signals


@dataclass(frozen=True, slots=True)
class Ranking:
    task: Task
    paths: list[str]  # As the shortlist numbers them.
    files: dict[str, float]  # Each one's chance, the best first.
    other_files: dict[str, float]  # The same for the candidates whose chunks were not ranked.
    shortlist: Shortlist
    chances: Floats  # For each chunk: that a line which the task must change is there. They add up to 1.
    matches: list[HintMatch]
    match: Callable[[Hint], HintMatch]  # For a further hint.
    is_weak: bool
    remarks: tuple[str, ...]
    explain: Callable[[int], tuple[dict[str, float], dict[str, float]]]  # A chunk's shares: as a file, as a place.

    def chance_in(self, path: str, first: int, last: int) -> float:
        """Of the chunks that lie whole within these lines."""
        if path not in self.files:
            return 0.0
        chunk = self.shortlist.chunk
        in_file = self.shortlist.file_of == self.paths.index(path)
        inside = in_file & (first <= chunk["first"]) & (chunk["last"] <= last)
        return float(self.chances[inside].sum())

    def chance_at(self, path: str, line: int) -> float:
        """Of the chunk that holds a line."""
        if path not in self.files:
            return 0.0
        chunk = self.shortlist.chunk
        holds = (self.shortlist.file_of == self.paths.index(path)) & (chunk["first"] <= line) & (line <= chunk["last"])
        return float(self.chances[holds].sum())


class Ranker:
    """Safe to share between threads. It keeps what does not depend on the task."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.texts = FoldedTexts(index)
        self._postings = Postings(index)
        layouts: LRUCache[object, FileLayout] = LRUCache(_CACHED_CHUNKS, lambda layout: 10 + len(layout.vectors))
        self._layout = cached(layouts, lock=threading.Lock())(self._load_layout)
        self._past = Past([])
        self._past_version: object = None
        self._attached: object = None

    def rank(self, task: Task, scope: Scope, named_files: Sequence[str] = ()) -> Ranking | None:
        """The stages: match the hints, find candidate files, rank them, and rank the chunks of the best.

        None when nothing matches. `named_files` are ranked even so.
        """
        with self._index.database.reading():
            query = Query(self._index, task, self._postings)
            if not query.file_count:
                return None
            matches = match_hints(query, self.texts)
            in_task = find_pointers(query)
            pointers = hint_pointers(query, matches) + in_task
            candidates = self._candidates(query, matches, pointers, scope, named_files)
        if candidates is None:
            return None
        stop_if_cancelled()
        file_chances = self._rank_files(query, pointers, candidates)
        places = self.places(query, matches, candidates, file_chances)
        if places is None:
            return None
        chances = _chunk_chances(places, pointers)
        files, other_files = _files_by_chance(candidates, file_chances, places, chances)
        return Ranking(
            task=task,
            paths=[record.path for record in places.records],
            files=files,
            other_files=other_files,
            shortlist=places.shortlist,
            chances=chances,
            matches=matches,
            match=partial(match_hint, query, self.texts),
            is_weak=not in_task and is_weak_match(query, matches, [record.id for record in places.records]),
            remarks=remarks_on(query),
            explain=partial(_shares, candidates, places),
        )

    def past(self, query: Query) -> Past:
        """Threads share it under the database's lock."""
        version = self._index.history.version
        if version != self._past_version:
            self._past = Past(self._index.history.commits())
            self._past_version = version
            self._attached = None
        files = (self._index.catalog.paths_version, len(query.sizes))
        if files != self._attached:
            self._past.attach(self._index, len(query.sizes))
            self._attached = files
        return self._past

    def places(
        self, query: Query, matches: list[HintMatch], candidates: Candidates, chances: Floats
    ) -> ChunkCandidates | None:
        """The chunks of the likeliest files. Each has its file's signals, and its own."""
        layouts = self._best_layouts(candidates, chances)
        if not layouts:
            return None
        rows = np.array(list(layouts))
        records = [candidates.records[row] for row in layouts]
        shortlist = Shortlist(list(layouts.values()))
        chunks = [layout.vectors for layout in layouts.values()]
        vectors = Vectors(chunks)
        finder = ChunkFinder(self.texts, records, shortlist)
        of_files = candidates.signals | {"file.chance": np.log(chances + 1e-6), "file.rank": log_ranks(chances)}
        row_of = rows[shortlist.file_of]
        signals = {name: values[row_of] for name, values in of_files.items()}
        signals |= vector_signals(query, shortlist, vectors)
        signals |= symbol_signals(query, shortlist)
        signals |= shape_signals(shortlist)
        signals |= quote_signals(query, shortlist, list(zip(records, chunks, strict=True)))
        found = match_chunks(query, matches, shortlist, vectors, finder)
        signals |= hint_chunk_signals(matches, found, shortlist)
        signals |= phrase_signals(query, shortlist, vectors, finder)
        clues = {"hint": Clues(found.lines > 0, found.worth), "vector": _word_clues(query, vectors)}
        return ChunkCandidates(records, rows, shortlist, vectors, clues, signals)

    def _candidates(
        self, query: Query, matches: list[HintMatch], pointers: list[Pointer], scope: Scope, named: Sequence[str]
    ) -> Candidates | None:
        wanted = [record.id for record in map(self._index.record, named) if record]
        pointed = [pointer.file for pointer in pointers]
        return find_candidates(query, matches, self.past(query), scope, wanted, pointed)

    def _rank_files(self, query: Query, pointers: list[Pointer], candidates: Candidates) -> Floats:
        model = fitted_model()
        scores = model.files.scores(model.files.matrix(candidates.signals)) + kind_lift(query, candidates.ids)
        votes = self._index.feedback.worth_by_path(query.task.title)
        scores += np.array([votes.get(record.path, 0) for record in candidates.records]).clip(-_MOST_VOTES, _MOST_VOTES)
        return for_files(pointers, candidates.ids, softmax(scores))

    def _best_layouts(self, candidates: Candidates, chances: Floats) -> dict[int, FileLayout]:
        """By their rows among the candidates, the best first."""
        layouts: dict[int, FileLayout] = {}
        room = _MOST_CHUNKS
        for row in np.argsort(-chances, kind="stable")[:_MOST_FILES].tolist():
            record = candidates.records[row]
            least = _LEAST_FILE_CHANCE if room > 0 else _CHANCE_BEYOND_ROOM
            if layouts and chances[row] < least:
                break
            try:
                layouts[row] = self._layout(record.path, record.hash)
            except LookupError:
                logging.getLogger(__name__).debug("%s changed while it was ranked", record.path, exc_info=True)
                continue
            room -= record.chunk_count
        return layouts

    def _load_layout(self, path: str, _hash: str) -> FileLayout:
        chunks = self._index.chunks(path)
        outline = self._index.outline(path)
        if chunks is None or outline is None:
            # Another process has just stored other bytes. Raised, so that the cache does not keep it.
            raise LookupError(path)
        return layout_of(chunks, outline)


def _chunk_chances(places: ChunkCandidates, pointers: list[Pointer]) -> Floats:
    model = fitted_model()
    chances = rank_chunks(model, places)
    chances = spread_chances(model, places, chances)
    return for_chunks(pointers, places.records, places.shortlist, chances)


def _files_by_chance(
    candidates: Candidates, file_chances: Floats, places: ChunkCandidates, chunk_chances: Floats
) -> tuple[dict[str, float], dict[str, float]]:
    """The files whose chunks were ranked, by those chunks' chances; and the other candidates, by their own."""
    by_file = np.bincount(places.shortlist.file_of, chunk_chances) * file_chances[places.rows].sum()
    ranked = _best_first([record.path for record in places.records], by_file)
    everyone = _best_first([record.path for record in candidates.records], file_chances)
    return ranked, {path: chance for path, chance in everyone.items() if path not in ranked}


def rank_chunks(model: RankingModel, places: ChunkCandidates) -> Floats:
    return softmax(model.chunks.scores(model.chunks.matrix(places.signals)))


def spread_chances(model: RankingModel, places: ChunkCandidates, first: Floats) -> Floats:
    """Rank the likeliest chunks again, now in each other's light."""
    finalists = np.argsort(-first, kind="stable")[:FINALISTS]
    signals = places.signals | spread_signals(places.shortlist, places.vectors, places.clues, first)
    scores = model.spread.scores(model.spread.matrix(signals)[finalists])
    chances = first.copy()
    chances[finalists] = softmax(scores) * first[finalists].sum()
    return chances


def _word_clues(query: Query, vectors: Vectors) -> Clues:
    terms = sorted(query.terms, key=lambda term: -term.weight * term.chunk_idf)[:_WORD_CLUES]
    worth = np.array([term.weight * term.chunk_idf for term in terms])
    return Clues(vectors.counts([term.text for term in terms]) > 0, worth)


def _best_first(paths: list[str], chances: Floats) -> dict[str, float]:
    return {paths[at]: float(chances[at]) for at in np.argsort(-chances, kind="stable")}


def _shares(candidates: Candidates, places: ChunkCandidates, chunk: int) -> tuple[dict[str, float], dict[str, float]]:
    model = fitted_model()
    row = places.rows[places.shortlist.file_of[chunk]]
    as_file = model.files.shares(model.files.matrix(candidates.signals), row)
    return as_file, model.chunks.shares(model.chunks.matrix(places.signals), chunk)
