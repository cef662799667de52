"""The part of a bundle that `history` asks for: what to follow, and how much of it one answer holds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from time import monotonic

from weline_py.index import Index
from weline_py.retrieval.history.messages import body_line
from weline_py.retrieval.history.model import CommitChange, HistorySection, HistoryTarget, LineHistory
from weline_py.retrieval.history.rendering import history_text
from weline_py.retrieval.history.tracing import trace
from weline_py.retrieval.request import size_of
from weline_py.retrieval.sources import Sources

SECONDS_PER_TARGET = 5.0
_SECONDS_PER_ANSWER = 5.0  # After that, the next target waits for the next call.
_LEAST_BYTES_PER_TARGET = 1200
ENDING = "`changes` with a commit's hash shows the whole commit.\n"


def history_section(index: Index, sources: Sources, targets: Sequence[HistoryTarget], room: int) -> HistorySection:
    """For as many of the first targets as fit."""
    room -= size_of(ENDING)
    chosen = targets[: max(1, room // _LEAST_BYTES_PER_TARGET)]
    started = monotonic()
    text = ""
    histories: list[LineHistory] = []
    told: set[str] = set()
    for position, target in enumerate(chosen):
        if room <= 0 or monotonic() - started > _SECONDS_PER_ANSWER:
            break
        history = trace(index, target, sources.data(target.path) or b"", monotonic() + SECONDS_PER_TARGET)
        history.commits = [_unless_told(change, told) for change in history.commits]
        part = history_text(history, room // (len(chosen) - position))
        if size_of(part) > room:
            break
        room -= size_of(part)
        text += part
        histories.append(history)
        # A short form leaves out the older messages.
        told.update(change.commit for change in history.commits if change.body and body_line(change.body) in part)
    if any(history.commits for history in histories):
        text += ENDING
    return HistorySection(text, tuple(histories))


def _unless_told(change: CommitChange, told: Collection[str]) -> CommitChange:
    """One commit often changes several of the places, and its message is given once."""
    if change.commit in told:
        return replace(change, body="", other_paths=())
    return change
