"""The stages of ranking, in order."""

from dataclasses import dataclass

import numpy as np

from weline_py.index import Index
from weline_py.retrieval.ranking.names import name_signals
from weline_py.retrieval.ranking.paths import path_signals
from weline_py.retrieval.ranking.query import Query, scaled
from weline_py.retrieval.ranking.task import Task
from weline_py.retrieval.ranking.text import text_signals
from weline_py.retrieval.ranking.vectors import ChunkMatrix
from weline_py.retrieval.scope import Scope

_FILES = 12
_KIND_DAMPING = np.array([1.0, 0.4, 0.4, 0.4, 0.4, 0.4])


@dataclass(frozen=True, slots=True)
class RankedChunk:
    path: str
    first: int
    last: int
    chance: float  # That the task must change it.


@dataclass(frozen=True, slots=True)
class Ranking:
    files: dict[str, float]
    chunks: list[RankedChunk]


def rank(index: Index, task: str, scope: Scope, named_files: list[str]) -> Ranking:
    query = Query(index, Task.parse(task))
    if not query.file_count:
        return Ranking({}, [])
    signals = text_signals(query) | path_signals(query) | name_signals(query)
    scores = np.sum(list(signals.values()), axis=0) * _KIND_DAMPING[query.kinds]
    scores[[record.id for path in named_files if (record := index.record(path))]] += 0.01
    records = (index.catalog.indexed.get(int(i)) for i in np.argsort(-scores, kind="stable") if scores[i] > 0)
    files = {}
    for record in records:
        if record and scope.allows(record.path) and (chunks := index.chunks(record.path)):
            files[record] = chunks
            if len(files) == _FILES:
                break
    if not files:
        return Ranking({}, [])
    matrix = ChunkMatrix(query, list(files.values()))
    file_scores = scaled(scores[[record.id for record in files]])
    chances = np.exp(4 * (scaled(matrix.bm25()) + 1.5 * file_scores[matrix.file_of]))
    spans = [(r.path, c.lines[n], c.lines[n + 1] - 1) for r, c in files.items() for n in range(len(c))]
    ranked = [
        RankedChunk(*span, chance) for span, chance in zip(spans, (chances / chances.sum()).tolist(), strict=True)
    ]
    return Ranking(dict(zip((r.path for r in files), file_scores.tolist(), strict=True)), ranked)
