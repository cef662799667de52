"""Follow lines from the disk back through the commits, across renames and merges."""

import os
from dataclasses import replace
from pathlib import Path

from weline_py.index import Index
from weline_py.platforms.paths import folder_prefix
from weline_py.regions.region import printable_path
from weline_py.retrieval.history.line_diff import LineDiff
from weline_py.retrieval.history.model import MOST_COMMITS, MOST_DIFF_LINES, CommitChange, HistoryTarget, LineHistory
from weline_py.retrieval.history.short_diff import diff_lines
from weline_py.syntax.sites.words import find_word
from weline_py.workspace.exclusions import is_binary
from weline_py.workspace.file_log import CommittedVersion, FileCommit, FileLog, HistoryGapError
from weline_py.workspace.notebooks import NotebookText, shown_bytes, size_limit
from weline_py.workspace.private_keys import holds_private_key

_MOST_REMOVED_FILES = 20
_MOST_OTHER_PATHS = 15  # Those of a larger commit say little about one change.
_LEAST_SIMILARITY = 0.5  # As for git's own renames.


def trace(index: Index, target: HistoryTarget, data: bytes, deadline: float) -> LineHistory:
    """`data` is the file on disk."""
    tracer = _Tracer(index, target, data, deadline)
    try:
        tracer.run()
    except HistoryGapError as gap:
        earlier = "Earlier changes" if tracer.history.commits else "Its commits"
        tracer.history.remarks.append(f"{earlier} are unknown: {gap}.")
    return tracer.history


class _Tracer:
    def __init__(self, index: Index, target: HistoryTarget, data: bytes, deadline: float) -> None:
        root = index.workspace.root
        self._policy = index.policy
        self._submodule = _submodule_of(root, target.path)
        self._log = FileLog(root / self._submodule, deadline, size_limit(target.path, index.read_limit))
        self._on_disk = data
        self._is_shown_as_cells = isinstance(data, NotebookText)
        self._pending: dict[FileCommit, range | None] = {}
        self._own_paths = {target.path.removeprefix(self._submodule)}  # The file's names so far.
        self.history = LineHistory(target)

    def run(self) -> None:
        if self._submodule:
            self.history.remarks.append(f"The commits are those of the submodule {printable_path(self._submodule)}.")
        self._start(self._on_disk)
        while self._pending:
            if len(self.history.commits) >= MOST_COMMITS:
                self.history.has_more = True
                return
            commit = max(self._pending, key=lambda commit: commit.time)
            span = self._pending.pop(commit)
            if len(commit.parents) > 1:
                self._visit_merge(commit, span)
            elif commit.parents:
                self._visit(commit, commit.parents[0], span)
            else:
                self._visit_first(commit, span)

    def _start(self, data: bytes) -> None:
        target = self.history.target
        path = target.path.removeprefix(self._submodule)
        committed = self._log.committed(path) or self._moved_from(data)
        if committed is None:
            self.history.uncommitted = CommitChange("", note="a new file, which no commit has")
            return
        old = self._content(committed)
        diff = LineDiff(old, data)
        change = _described(CommitChange(""), diff, target.span, old, data)
        if committed.path != path:
            change = self._renamed(change, committed)
        if change.added or change.removed or committed.path != path:
            self.history.uncommitted = change
        elif diff.hunks:
            self.history.remarks.append("The file has uncommitted changes, outside these lines.")
        self._follow(committed, diff, target.span)

    def _moved_from(self, data: bytes) -> CommittedVersion | None:
        """The file of HEAD that is gone, and is most like this one."""
        name = os.path.basename(self.history.target.path)
        paths = [path for path in self._log.removed_paths() if self._may_show(path)]
        paths.sort(key=lambda path: os.path.basename(path) != name)
        similarities = {}
        for version in filter(None, map(self._log.committed, paths[:_MOST_REMOVED_FILES])):
            similarities[version] = LineDiff(self._content(version), data).similarity
        similar = [version for version in similarities if similarities[version] >= _LEAST_SIMILARITY]
        return max(similar, key=similarities.__getitem__, default=None)

    def _visit(self, commit: FileCommit, parent: CommittedVersion, span: range | None) -> None:
        try:
            old = self._content(parent)
            new = self._content(commit.version)
        except HistoryGapError:
            if span is not None:
                raise
            # A file's commits are known without its versions.
            self._record(_change_of(commit, "its diff is not available in this clone"))
            self._queue(parent, None)
            return
        diff = LineDiff(old, new)
        change = _described(_change_of(commit), diff, span, old, new)
        if span and change.diff and self._brings_the_name(diff, span):
            change = replace(change, note="the name is new here; older commits changed the code that it replaced")
        is_rename = parent.path != commit.version.path
        if is_rename:
            change = self._renamed(change, parent)
        if change.added or change.removed or is_rename or span is None:
            self._record(change)
        self._follow(parent, diff, span)

    def _brings_the_name(self, diff: LineDiff, span: range) -> bool:
        """A diff pairs a new function with any lines that stood in its place, so older commits may be unrelated."""
        name = self.history.target.name.encode()
        old_span = diff.old_span(span)
        old_code = b"\n".join(diff.old_lines[old_span.start : old_span.stop])
        new_code = b"\n".join(diff.new_lines[span.start : span.stop])
        return bool(name) and bool(find_word(new_code, name)) and not find_word(old_code, name)

    def _visit_merge(self, commit: FileCommit, span: range | None) -> None:
        """Lines that one side already had came from that side. The merge is listed only for lines that none had."""
        if span is None:
            for parent in commit.parents:
                self._queue(parent, None)
            return
        new = self._content(commit.version)
        diffs = {parent: LineDiff(self._content(parent), new) for parent in commit.parents}
        for parent, diff in diffs.items():
            if not diff.hunks_in(span):
                self._follow(parent, diff, span)
                return
        added = [{line for hunk in diff.hunks_in(span) for line in hunk.new} for diff in diffs.values()]
        if set.intersection(*added):
            first = commit.parents[0]
            change = _change_of(commit, "a merge, against its first parent")
            self._record(_described(change, diffs[first], span, self._content(first), new))
        for parent, diff in diffs.items():
            self._follow(parent, diff, span)

    def _visit_first(self, commit: FileCommit, span: range | None) -> None:
        """The oldest commit that has the file under this name."""
        if self._log.is_shallow_end(commit.version.commit):
            raise HistoryGapError(f"this clone is shallow, and starts at {commit.version.commit[:10]}")
        before = self._log.before_rename(commit.version)
        if before is None:
            self._record(_change_of(commit, "added the file"))
        elif self._may_show(before.path):
            self._visit(commit, before, span)
        else:
            self._record(_change_of(commit, "renamed from a secret or hidden file, whose history is not shown"))

    def _follow(self, parent: CommittedVersion, diff: LineDiff, span: range | None) -> None:
        if span is None:
            self._queue(parent, None)
        elif old_span := diff.old_span(span):
            self._queue(parent, old_span)

    def _queue(self, version: CommittedVersion, span: range | None) -> None:
        commit = self._log.last_change(version)
        other = self._pending.get(commit)
        if span and other:
            span = range(min(span.start, other.start), max(span.stop, other.stop))
        self._pending[commit] = span

    def _record(self, change: CommitChange) -> None:
        """Where clocks were wrong, a commit is reached once from each side of a merge."""
        if any(change.commit == other.commit for other in self.history.commits):
            return
        self.history.commits.append(change)
        # Only now, so that the commit stays listed if time runs out.
        body, paths = self._log.details(change.commit)
        if len(paths) > _MOST_OTHER_PATHS:
            paths = []
        others = [path for path in paths if path not in self._own_paths and self._may_show(path)]
        other_paths = tuple(self._submodule + path for path in others)
        self.history.commits[-1] = replace(change, body=body, other_paths=other_paths)

    def _content(self, version: CommittedVersion) -> bytes:
        """In the form in which the file is shown, so that line numbers agree."""
        data = self._log.content(version)
        return shown_bytes(version.path, data) if self._is_shown_as_cells else data

    def _renamed(self, change: CommitChange, before: CommittedVersion) -> CommitChange:
        self._own_paths.add(before.path)
        note = f"renamed from {printable_path(self._submodule + before.path)}"
        return replace(change, note="; ".join(filter(None, (note, change.note))))

    def _may_show(self, path: str) -> bool:
        return self._policy.may_show(self._submodule + path)


def _change_of(commit: FileCommit, note: str = "") -> CommitChange:
    return CommitChange(commit.version.commit, commit.date, commit.subject, note)


def _described(change: CommitChange, diff: LineDiff, span: range | None, old: bytes, new: bytes) -> CommitChange:
    hunks = diff.hunks_in(span)
    if not hunks:
        return change
    added = sum(len(hunk.new) for hunk in hunks)
    removed = sum(len(hunk.old) for hunk in hunks)
    change = replace(change, added=added, removed=removed)
    if holds_private_key(old) or holds_private_key(new):
        return replace(change, note="no diff, because the file held a private key")
    if is_binary(old) or is_binary(new):
        return replace(change, note="no diff, because git stores the file as binary")
    if span and not diff.old_span(span):
        return replace(change, note="added these lines, or moved them here")
    return replace(change, diff=tuple(diff_lines(diff, hunks, MOST_DIFF_LINES)))


def _submodule_of(root: Path, path: str) -> str:
    """With a closing slash. Empty for a file of the repository itself."""
    folder = os.path.dirname(path)
    while folder and not os.path.exists(root / folder / ".git"):
        folder = os.path.dirname(folder)
    return folder_prefix(folder)
