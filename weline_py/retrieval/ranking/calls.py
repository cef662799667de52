"""Signal: files that define what the leading files call, or call what they define, under a name that fits the task."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from weline_py.index.catalog import FileRecord
from weline_py.index.document import DEFINES, REFERS, name_token
from weline_py.retrieval.ranking.query import Floats, Ints, Query, Signals, scaled
from weline_py.words.terms import text_terms

_MOST_NAMES = 8
_MOST_FILES = 20  # A name that more files share links none of them.


def call_signals(query: Query, leaders: Sequence[FileRecord], weights: Floats, ids: Ints) -> Signals:
    worth = {term.text: term.weight * term.chunk_idf for term in query.terms}
    callees = query.zeros()
    callers = query.zeros()
    for record, weight in zip(leaders, weights, strict=True):
        outline = query.index.outline(record.path)
        if outline is None:
            continue
        defined = {symbol.name for symbol in outline.symbols}
        referred = {name for name, _, _ in outline.references} - defined
        for name, fit in _best_fitting(referred, worth):
            _credit(callees, query.rows("names", name_token(DEFINES, name)), record.id, weight * fit)
        for name, fit in _best_fitting(defined, worth):
            tokens = (name_token(kind, name) for kind in REFERS.values())
            _credit(callers, query.rows("names", *tokens, any_of=True), record.id, weight * fit)
    return {"graph.fitting_callee": scaled(callees[ids]), "graph.fitting_caller": scaled(callers[ids])}


def _credit(values: Floats, files: Ints, leader: int, amount: float) -> None:
    if len(files) <= _MOST_FILES:
        values[files[files != leader]] += amount / max(1, len(files)) ** 0.5


def _best_fitting(names: Iterable[str], worth: dict[str, float]) -> list[tuple[str, float]]:
    asked = frozenset(worth)
    fits = []
    for name in names:
        terms = _terms_of_name(name)
        if shared := terms & asked:
            fits.append((sum(worth[term] for term in shared) * (len(shared) / len(terms)) ** 0.5, name))
    return [(name, fit) for fit, name in sorted(fits, reverse=True)[:_MOST_NAMES]]


@lru_cache(maxsize=1 << 15)
def _terms_of_name(name: str) -> frozenset[str]:
    return frozenset(text_terms(name))
