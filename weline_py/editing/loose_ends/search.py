"""Find the loose ends of a draft, while the index still describes the files as they are before it."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from weline_py.editing.changes import Change
from weline_py.editing.loose_ends.files import referrers, tied_to_old_folder
from weline_py.editing.loose_ends.outcome import Outcome
from weline_py.editing.loose_ends.report import LooseEnd, LooseEnds
from weline_py.editing.loose_ends.symbols import remaining_uses, unchanged_calls
from weline_py.graph import Graph
from weline_py.index import Index

_SECONDS = 3.0
_log = logging.getLogger(__name__)
# It is given the seconds that are left, and answers None when they run out.
Question = Callable[[float], LooseEnd | None]


def find_loose_ends(index: Index, graph: Graph, changes: Sequence[Change], renamed: Mapping[str, str]) -> LooseEnds:
    """Advice only, so no failure of the index is the edit's. `renamed` gives the new name for each old one."""
    subjects = ["what it changed"]
    try:
        outcome = Outcome(index, changes)
        found = [end for revision in outcome.revisions.values() if (end := tied_to_old_folder(revision))]
        questions = list(_questions(index, graph, outcome, renamed))
        subjects = [subject for subject, _ in questions]
        if questions and not index.refresh(_SECONDS).complete:
            return LooseEnds(tuple(found), tuple(subjects), "the index is still being built")
        deadline, unknown = time.monotonic() + _SECONDS, []
        for subject, ask in questions:
            if (seconds := deadline - time.monotonic()) > 0 and (end := ask(seconds)):
                found.append(end)
            else:
                unknown.append(subject)
    except Exception:
        _log.debug("Cannot search for loose ends", exc_info=True)
        return LooseEnds((), tuple(subjects), "the index cannot be read")
    found.sort(key=lambda end: all(place.certainty != "certain" for place in end.places))
    return LooseEnds(tuple(found), tuple(unknown), "the search ran out of time" * bool(unknown))


def _questions(
    index: Index, graph: Graph, outcome: Outcome, renamed: Mapping[str, str]
) -> Iterator[tuple[str, Question]]:
    def about_file(path: str, _seconds: float) -> LooseEnd:
        return referrers(index, graph, outcome, path)

    yield from ((change.path, partial(about_file, change.path)) for change in outcome.changes if change.after is None)
    for revision in outcome.revisions.values():
        for gone in revision.removed():
            yield gone[0].symbol.qualified_name, partial(remaining_uses, index, graph, outcome, revision, gone)
        for changed in revision.resigned(renamed):
            yield changed[0].symbol.qualified_name, partial(unchanged_calls, index, graph, outcome, revision, changed)
