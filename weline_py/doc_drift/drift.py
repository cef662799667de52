"""Rate documents against the code."""

import gc
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from weline_py.cancellation import stop_if_cancelled
from weline_py.doc_drift.classify import MentionClassifier
from weline_py.doc_drift.current_code import CurrentCode, is_changelog_or_plan
from weline_py.doc_drift.git_history import GitHistory
from weline_py.doc_drift.lost_definitions import LostDefinitions
from weline_py.doc_drift.mentions import Mention, conflict_line, mentions_in
from weline_py.doc_drift.ratings import DriftFinding, Rating
from weline_py.index import Index
from weline_py.index.updater import Progress
from weline_py.workspace.folders import ignored_among, not_checked_out

_STEPS_PER_DOCUMENT = 3
_STEPS_PER_REPORT = 50
_OBJECTS_PER_COLLECTION = 50_000
_Item = TypeVar("_Item")


@contextmanager
def _collecting_garbage_rarely() -> Iterator[None]:
    """A check keeps millions of tuples, and at Python's default rate the collector walks them again and again."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@_collecting_garbage_rarely()
def rate(
    index: Index, documents: list[str], named: Collection[str] = (), progress: Progress | None = None
) -> list[Rating]:
    """A document that is `named` is checked even if it is a changelog."""
    code = CurrentCode(index)
    skipped = {path for path in documents if is_changelog_or_plan(path) and path not in named}
    texts = _texts_of(code, [path for path in documents if path not in skipped])
    history = GitHistory(index)
    steps = _Steps(_STEPS_PER_DOCUMENT * len(texts) + len(history.code_versions), progress)

    mentions = {path: list(mentions_in(texts[path])) for path in steps.through(texts)}
    all_mentions = (one for path in steps.through(texts) for one in mentions[path])
    lost = LostDefinitions(code, all_mentions, steps.through(history.old_code()))
    steps.skip_to_last(len(texts))
    judge = MentionClassifier(code, history, lost, texts)
    findings = {path: _findings_in(judge, path, texts[path], mentions[path]) for path in steps.through(texts)}
    excused = _excused_paths(index, findings)

    ratings = []
    for path in documents:
        if path in findings:
            ratings.append(Rating(path, tuple(one for one in findings[path] if one.code_path not in excused)))
        elif path in skipped:
            ratings.append(Rating(path, note="tells of another time"))
        else:
            ratings.append(Rating(path, note="is generated, or cannot be read"))
    return ratings


class _Steps:
    """Reports progress, and stops a cancelled call between two steps."""

    def __init__(self, total: int, progress: Progress | None) -> None:
        self._total = total
        self._progress = progress
        self._done = 0

    def through(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            stop_if_cancelled()
            yield item
            self._done += 1
            if self._progress and self._done % _STEPS_PER_REPORT == 0:
                self._progress(self._done, self._total, "Checking documents")

    def skip_to_last(self, steps: int) -> None:
        """The search of the history may end early, or not be needed."""
        self._done = self._total - steps


def _texts_of(code: CurrentCode, documents: list[str]) -> dict[str, str]:
    texts = {path: code.text_of(path) for path in documents}
    return {path: text for path, text in texts.items() if text is not None}


def _findings_in(judge: MentionClassifier, document: str, text: str, mentions: list[Mention]) -> list[DriftFinding]:
    findings = []
    line = conflict_line(text)
    if line:
        findings.append(DriftFinding(line, "conflict", "<<<<<<<", "is an unresolved merge"))
    judged = (judge.of(mention, document) for mention in mentions)
    distinct = {(one.line, one.subject): one for one in judged if one}
    return [*findings, *distinct.values()]


def _excused_paths(index: Index, findings: dict[str, list[DriftFinding]]) -> set[str]:
    """A document may name what a build makes, or what this checkout lacks."""
    root = index.workspace.root
    missing = {one.code_path for some in findings.values() for one in some if one.state != "fresh"} - {""}
    return ignored_among(root, missing) | (missing & not_checked_out(root))
