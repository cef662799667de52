"""Find the commit that took a name or a text out of the project."""

import logging
from dataclasses import replace
from itertools import islice
from time import monotonic
from typing import NamedTuple

from weline_py.index import Index
from weline_py.languages.names import Spelling
from weline_py.retrieval.history.line_diff import LineDiff
from weline_py.retrieval.history.model import MOST_DIFF_LINES, CommitChange, HistorySection, HistoryTarget, LineHistory
from weline_py.retrieval.history.rendering import history_text
from weline_py.retrieval.history.section import ENDING, SECONDS_PER_TARGET
from weline_py.retrieval.history.short_diff import diff_lines
from weline_py.retrieval.request import BundleRequest, size_of
from weline_py.retrieval.scope import Scope
from weline_py.words.markdown import one_line
from weline_py.workspace.exclusions import is_binary
from weline_py.workspace.file_log import FileCommit, FileLog, HistoryGapError
from weline_py.workspace.notebooks import is_notebook
from weline_py.workspace.private_keys import holds_private_key
from weline_py.workspace.roles import KINDS, kind_of

_log = logging.getLogger(__name__)
_MOST_TEXTS = 2
_MOST_READ_FILES = 20  # Of one commit.
_MOST_SHOWN_FILES = 2
_HEADING_CHARACTERS = 60


class Gone(NamedTuple):
    text: str
    is_symbol: bool  # Then only its definition counts.


def removal_section(index: Index, request: BundleRequest, scope: Scope, room: int) -> HistorySection:
    """For a request that found no definition and no match. Empty if no such commit is found in time."""
    log = FileLog(index.workspace.root, monotonic() + SECONDS_PER_TARGET, index.read_limit)
    histories: list[LineHistory] = []
    try:
        for gone in _gone_in(request, scope)[:_MOST_TEXTS]:
            histories += _removals(index, log, gone)
    except HistoryGapError:
        _log.debug("The search for a removal ended early", exc_info=True)
    room -= size_of(ENDING)
    shown = ""
    kept = []
    for history in histories:
        part = history_text(history, room // len(histories))
        if size_of(shown + part) <= room:
            shown += part
            kept.append(history)
    if not kept:
        return HistorySection()
    return HistorySection(shown + ENDING, tuple(kept))


def _gone_in(request: BundleRequest, scope: Scope) -> list[Gone]:
    if scope.narrows():
        return []  # It may only be in another file.
    gone = [Gone(Spelling.parse(spelling).parts[-1], is_symbol=True) for spelling in request.symbols]
    if not request.regex:
        gone += [Gone(text, is_symbol=False) for text in request.search]
    return list(dict.fromkeys(gone))


def _removals(index: Index, log: FileLog, gone: Gone) -> list[LineHistory]:
    """Of the last such commit, one for each file. Nothing tells of a match in a file that may not be shown."""
    for changes in log.changes_of_count(gone.text):
        readable = [one for one in changes if one.parents and index.policy.may_show(one.version.path)]
        readable.sort(key=lambda one: KINDS.index(kind_of(one.version.path)))
        removals = (_removal(index, log, change, gone) for change in readable[:_MOST_READ_FILES])
        histories = list(islice(filter(None, removals), _MOST_SHOWN_FILES))
        if histories:
            first = histories[0].commits
            first[0] = replace(first[0], body=log.details(first[0].commit).body)
            return histories
    return []


def _has(index: Index, path: str, data: bytes, gone: Gone) -> bool:
    if gone.text.encode("utf-8", "replace") not in data:
        return False
    return not gone.is_symbol or any(symbol.name == gone.text for symbol in index.outline_for(path, data).symbols)


def _removal(index: Index, log: FileLog, commit: FileCommit, gone: Gone) -> LineHistory | None:
    version = commit.version
    old = log.content(commit.parents[0])
    new = log.content(version) if version.blob else b""
    if is_notebook(version.path) or any(is_binary(data) or holds_private_key(data) for data in (old, new)):
        return None
    if _has(index, version.path, new, gone) or not _has(index, version.path, old, gone):
        return None
    spelled = gone.text.encode("utf-8", "replace")
    diff = LineDiff(old, new)
    numbers = [number for number, line in enumerate(diff.old_lines) if spelled in line]
    hunks = [hunk for hunk in diff.hunks if any(number in hunk.old for number in numbers)]
    change = CommitChange(
        version.commit,
        commit.date,
        commit.subject,
        "removed it from this file" if version.blob else "deleted the file",
        added=sum(len(hunk.new) for hunk in hunks),
        removed=sum(len(hunk.old) for hunk in hunks),
        diff=tuple(diff_lines(diff, hunks, MOST_DIFF_LINES)),
    )
    target = HistoryTarget(version.path, symbol=f"`{one_line(gone.text)[:_HEADING_CHARACTERS]}`")
    return LineHistory(target, commits=[change])
