"""Find the change that took a definition or a text out of the project."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from weline_py.index import Index
from weline_py.languages.names import Spelling, matching_symbols
from weline_py.retrieval.history.line_diff import LineDiff
from weline_py.retrieval.history.model import MOST_DIFF_LINES, CommitChange, HistoryTarget, LineHistory
from weline_py.retrieval.history.short_diff import diff_lines
from weline_py.syntax.sites.words import find_word
from weline_py.words.markdown import one_line
from weline_py.workspace.exclusions import is_binary
from weline_py.workspace.file_log import FileLog, TooLargeError
from weline_py.workspace.notebooks import is_notebook
from weline_py.workspace.private_keys import holds_private_key
from weline_py.workspace.roles import KINDS, kind_of
from weline_py.workspace.text_changes import ChangedBlob, TextChange

_MOST_DESTINATIONS = 20  # The files of one commit that a text may have moved to.
_LABEL_CHARACTERS = 60
_REMOVED = "removed it from this file"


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
        is_in_head = False
        for path, committed in self._holders_in_head():
            is_in_head = True
            on_disk = self._on_disk(path)
            if on_disk is not None and not self._has(path, on_disk):
                change = self._with_diff(CommitChange("", note=_REMOVED), path, committed, on_disk)
                return LineHistory(self._target(path), uncommitted=change)
        if is_in_head:
            return None  # It is still there, in a file that is not indexed.
        for commit in self._log.changes_of_text(self._gone.text, in_any_line=self._gone.symbol is not None):
            if history := self._removal_by(commit):
                return history
        return None

    def _on_disk(self, path: str) -> bytes | None:
        """Empty for a file that was deleted. None for one that is not indexed, or outside a sparse checkout."""
        if self._index.has(path):
            return self._index.read(path)
        if path in self._index.gaps() or os.path.lexists(self._index.workspace.root / path):
            return None
        return b""

    def _holders_in_head(self) -> Iterator[tuple[str, bytes]]:
        paths = filter(self._index.policy.may_show, self._log.paths_with(self._gone.text))
        for path in sorted(paths, key=_code_first):
            version = self._log.committed(path)
            data = self._content(path, version.blob if version else None)
            if self._has(path, data):
                yield path, data

    def _removal_by(self, commit: TextChange) -> LineHistory | None:
        may_show = self._index.policy.may_show
        # The text may have moved there, and a diff would then show what that file holds now.
        if any(file.new and not may_show(file.path) for file in commit.files):
            return None
        kept_blobs = {file.new for file in commit.files}
        files = [file for file in commit.files if file.old and file.old not in kept_blobs and may_show(file.path)]
        for file in sorted(files, key=lambda file: _code_first(file.path)):
            old = self._content(file.path, file.old)
            if not self._has(file.path, old):
                continue
            new = self._log.blob(file.new) if file.new else b""
            if not _may_be_shown(new) or self._has(file.path, new) or self._moved_to_another(file, commit):
                continue
            note = _REMOVED if file.new else "deleted the file"
            body = self._log.details(commit.commit).body
            change = CommitChange(commit.commit, commit.date, commit.subject, note, body=body)
            return LineHistory(self._target(file.path), commits=[self._with_diff(change, file.path, old, new)])
        return None

    def _moved_to_another(self, origin: ChangedBlob, commit: TextChange) -> bool:
        """A changelog that tells of the removal has not taken the text over."""
        name = posixpath.basename(origin.path)
        is_prose = kind_of(origin.path) == "doc"
        others = [file for file in commit.files if file.new and (is_prose or kind_of(file.path) != "doc")]
        others.sort(key=lambda file: (posixpath.basename(file.path) != name, file.old is not None))
        for file in others[:_MOST_DESTINATIONS]:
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
        return self._line_in(path, data) is not None

    def _line_in(self, path: str, data: bytes) -> int | None:
        """Where the text first stands, or where the symbol is named in its definition. Lines count from 0."""
        if self._spelled not in data:
            return None
        if self._gone.symbol is None:
            return data.count(b"\n", 0, data.index(self._spelled))
        # A parse is most of the cost, and a name is mostly found inside longer ones.
        if not find_word(data, self._spelled):
            return None
        outline = self._index.outline_for(path, data)
        matches = matching_symbols(self._gone.symbol, path, outline)
        return next((outline.symbols[position].name_line - 1 for _, position in matches), None)

    def _with_diff(self, change: CommitChange, path: str, old: bytes, new: bytes) -> CommitChange:
        """The hunk is shown from that line on, since its end is cut off."""
        line = self._line_in(path, old)
        diff = LineDiff(old, new)
        hunk = next((hunk for hunk in diff.hunks if line in hunk.old), None)
        if hunk is None or line is None:
            return change
        lines = diff_lines(diff, [hunk._replace(old=range(line, hunk.old.stop))], MOST_DIFF_LINES)
        if line > hunk.old.start:
            first_removed = next(at for at, text in enumerate(lines) if text.startswith("-"))
            lines.insert(first_removed, f"[{line - hunk.old.start} earlier - lines]")
        return replace(change, added=len(hunk.new), removed=len(hunk.old), diff=tuple(lines))

    def _target(self, path: str) -> HistoryTarget:
        return HistoryTarget(path, symbol=self._gone.label)


def _may_be_shown(data: bytes) -> bool:
    return not (is_binary(data) or holds_private_key(data))


def _code_first(path: str) -> int:
    return KINDS.index(kind_of(path))
