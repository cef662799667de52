"""The ranker's signals for tasks whose answers are known, as the fit takes them.

With `varied`, some tasks get a cue and some lose their history, so that the fit meets those cases too.
"""

import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.cues import with_cue
from benchmarks.tasks import Task, TaskSet
from weline_py.config import Settings
from weline_py.index import Index
from weline_py.retrieval.ranking.candidates import Candidates, find_candidates
from weline_py.retrieval.ranking.history import Past
from weline_py.retrieval.ranking.network import Network, softmax
from weline_py.retrieval.ranking.query import Query, Signals
from weline_py.retrieval.ranking.ranker import Ranker
from weline_py.retrieval.ranking.shortlist import Shortlist
from weline_py.retrieval.ranking.task import Task as Words
from weline_py.retrieval.ranking.vectors import Vectors
from weline_py.retrieval.scope import Scope
from weline_py.workspace import open_workspace

WITHOUT_HISTORY = 6  # One task in this many is ranked as in a shallow clone.


@dataclass(frozen=True)
class Sample:
    """One task's rows: its candidate files, or the chunks of the best of those."""

    set_name: str
    task: Task
    names: tuple[str, ...]
    values: np.ndarray
    targets: np.ndarray  # They add up to less than 1 when a changed file is not among the rows.
    shortlist: Shortlist | None = None
    vectors: Vectors | None = None

    def columns(self, names: tuple[str, ...]) -> np.ndarray:
        return self.values[:, [self.names.index(name) for name in names]]


def file_samples(task_set: TaskSet, data_dir: Path, varied: bool) -> list[Sample]:
    samples = []
    for task, _, _, found in _ranked(task_set, data_dir, varied):
        targets = np.array([record.path in task.gold for record in found.records]) / len(task.gold)
        samples.append(Sample(task_set.name, task, *table_of(found.signals), targets))
    return samples


def chunk_samples(task_set: TaskSet, data_dir: Path, varied: bool, files: Network) -> list[Sample]:
    samples = []
    for task, ranker, query, found in _ranked(task_set, data_dir, varied):
        places = ranker.places(query, found, softmax(files.scores(files.matrix(found.signals))))
        shortlist, paths = places.shortlist, [record.path for record in places.records]
        changed = np.zeros(shortlist.count)
        for path in task.gold.keys() & paths:
            for first, last in task.gold[path]:
                overlaps = (shortlist.chunk["first"] <= last) & (first <= shortlist.chunk["last"])
                changed[overlaps & (shortlist.file_of == paths.index(path))] = 1
        targets = changed / max(1, changed.sum()) * len(task.gold.keys() & paths) / len(task.gold)
        samples.append(Sample(task_set.name, task, *table_of(places.signals), targets, shortlist, places.vectors))
    return samples


def table_of(signals: Signals) -> tuple[tuple[str, ...], np.ndarray]:
    return tuple(signals), np.array(list(signals.values()), np.float16).T.copy()


def _ranked(task_set: TaskSet, data_dir: Path, varied: bool) -> Iterator[tuple[Task, Ranker, Query, Candidates]]:
    with closing(Index(open_workspace(task_set.snapshot), Settings(data_dir=data_dir))) as index:
        index.refresh()
        index.history.refresh(None)
        ranker, no_past = Ranker(index), Past([])
        no_past.attach(index, len(index.catalog.sizes))
        for task in task_set.tasks:
            query = Query(index, Words.parse(with_cue(index, task) if varied else task.text))
            is_shallow = varied and zlib.crc32(task.id.encode()) % WITHOUT_HISTORY == 0
            if found := find_candidates(query, no_past if is_shallow else ranker.past(query), Scope(None, None, [])):
                yield task, ranker, query, found
