"""Find the change that took a definition or a text out of the project."""

import posixpath
from dataclasses import replace
from typing import NamedTuple

from weline_py.index import Index
from weline_py.languages.names import Spelling, matching_symbols
from weline_py.retrieval.history.line_diff import LineDiff
from weline_py.retrieval.history.model import MOST_DIFF_LINES, CommitChange, HistoryTarget, LineHistory
from weline_py.retrieval.history.short_diff import diff_lines
from weline_py.words.markdown import one_line
from weline_py.workspace.exclusions import is_binary
from weline_py.workspace.file_log import FileLog, TooLargeError
from weline_py.workspace.notebooks import is_notebook
from weline_py.workspace.private_keys import holds_private_key
from weline_py.workspace.roles import KINDS, kind_of
from weline_py.workspace.text_changes import ChangedBlob, TextChange

_MOST_READ_FILES = 20  # Of one commit.
_LABEL_CHARACTERS = 60


class Gone(NamedTuple):
    """A text that no indexed file has, or a symbol that none defines."""

    text: str
    symbol: Spelling | None = None

    @property
    def label(self) -> str:
        written = self.symbol.text if self.symbol else self.text
        return f"`{one_line(written)[:_LABEL_CHARACTERS]}`"


class RemovalSearch:
    """Nothing that it returns tells of a match in a file that may not be shown."""

    def __init__(self, index: Index, log: FileLog, gone: Gone) -> None:
        self._index = index
        self._log = log
        self._gone = gone
        self._spelled = gone.text.encode("utf-8", "replace")

    def find(self) -> LineHistory | None:
        """Raises `HistoryGapError` if the search cannot be finished."""
        holders = self._holders_in_head()
        for path, committed in holders.items():
            if self._index.has(path) or not (self._index.workspace.root / path).exists():
                on_disk = self._index.read(path) or b""
                if not self._has(path, on_disk):
                    change = self._with_diff(CommitChange("", note="removed it from this file"), committed, on_disk)
                    return LineHistory(self._target(path), uncommitted=change)
        if holders:
            return None  # It is still there, in a file that is not indexed.
        for commit in self._log.changes_of_count(self._gone.text):
            if history := self._removal_by(commit):
                return history
        return None

    def _holders_in_head(self) -> dict[str, bytes]:
        holders = {}
        paths = filter(self._index.policy.may_show, self._log.paths_with(self._gone.text))
        for path in sorted(paths, key=_code_first)[:_MOST_READ_FILES]:
            version = self._log.committed(path)
            data = self._content(path, version.blob if version else None)
            if self._has(path, data):
                holders[path] = data
        return holders

    def _removal_by(self, commit: TextChange) -> LineHistory | None:
        may_show = self._index.policy.may_show
        # The text may have moved there, and a diff would then show what that file holds now.
        if any(file.new and not may_show(file.path) for file in commit.files):
            return None
        kept_blobs = {file.new for file in commit.files}
        files = [file for file in commit.files if file.old and file.old not in kept_blobs and may_show(file.path)]
        for file in sorted(files, key=lambda file: _code_first(file.path))[:_MOST_READ_FILES]:
            old = self._content(file.path, file.old)
            if not self._has(file.path, old):
                continue
            new = self._log.blob(file.new) if file.new else b""
            if not _may_be_shown(new) or self._has(file.path, new) or self._moved_to_another(file, commit):
                continue
            note = "removed it from this file" if file.new else "deleted the file"
            body = self._log.details(commit.commit).body
            change = CommitChange(commit.commit, commit.date, commit.subject, note, body=body)
            return LineHistory(self._target(file.path), commits=[self._with_diff(change, old, new)])
        return None

    def _moved_to_another(self, origin: ChangedBlob, commit: TextChange) -> bool:
        """A changelog that tells of the removal has not taken the text over."""
        name = posixpath.basename(origin.path)
        is_prose = kind_of(origin.path) == "doc"
        others = [file for file in commit.files if file.new and (is_prose or kind_of(file.path) != "doc")]
        others.sort(key=lambda file: (posixpath.basename(file.path) != name, file.old is not None))
        for file in others[:_MOST_READ_FILES]:
            has_it = self._has(file.path, self._content(file.path, file.new))
            if has_it and not self._has(file.path, self._content(file.path, file.old)):
                return True
        return False

    def _content(self, path: str, blob: str | None) -> bytes:
        """Empty if there is none, or if it cannot be shown as lines."""
        if blob is None or is_notebook(path):
            return b""
        try:
            data = self._log.blob(blob)
        except TooLargeError:
            return b""
        return data if _may_be_shown(data) else b""

    def _has(self, path: str, data: bytes) -> bool:
        if self._spelled not in data:
            return False
        symbol = self._gone.symbol
        return symbol is None or bool(matching_symbols(symbol, path, self._index.outline_for(path, data)))

    def _with_diff(self, change: CommitChange, old: bytes, new: bytes) -> CommitChange:
        diff = LineDiff(old, new)
        numbers = [number for number, line in enumerate(diff.old_lines) if self._spelled in line]
        hunks = [hunk for hunk in diff.hunks if any(number in hunk.old for number in numbers)]
        added = sum(len(hunk.new) for hunk in hunks)
        removed = sum(len(hunk.old) for hunk in hunks)
        return replace(change, added=added, removed=removed, diff=tuple(diff_lines(diff, hunks, MOST_DIFF_LINES)))

    def _target(self, path: str) -> HistoryTarget:
        return HistoryTarget(path, symbol=self._gone.label)


def _may_be_shown(data: bytes) -> bool:
    return not (is_binary(data) or holds_private_key(data))


def _code_first(path: str) -> int:
    return KINDS.index(kind_of(path))
