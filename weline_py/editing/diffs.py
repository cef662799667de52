"""Changes as a reader sees them: one line for each file, and git's own diff."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import pygit2
from pygit2.enums import DiffOption

from weline_py.editing.changes import Change, Version
from weline_py.regions import shown_guard
from weline_py.regions.region import printable_path
from weline_py.words.phrases import counted, listed
from weline_py.workspace.notebooks import shown_bytes

Action = Literal["create", "modify", "delete", "move"]


@dataclass(frozen=True, slots=True)
class FileSummary:
    path: str
    action: Action
    moved_from: str | None
    pre_sha256: str | None
    post_sha256: str | None
    byte_delta: int
    operation_count: int
    lines_added: int
    lines_removed: int
    changed_lines: tuple[tuple[int, int], ...]  # In the new file. A deletion shows as the line before it.

    def text(self) -> str:
        words = [printable_path(self.path)]
        if self.post_sha256:
            words.append(f"file={shown_guard(self.post_sha256)}")
        if self.action in ("create", "delete"):
            words.append(f"{self.action}d, {counted(self.lines_added + self.lines_removed, 'line')}")
        else:
            if self.moved_from:
                words.append(f"moved from {printable_path(self.moved_from)}")
            if self.changed_lines:
                spans = listed(_line_span(first, last) for first, last in self.changed_lines)
                words.append(f"+{self.lines_added} -{self.lines_removed} at {spans}")
        return " ".join(words)


def summarise(changes: Sequence[Change]) -> tuple[FileSummary, ...]:
    return tuple(_summary(change, old) for change, old in _pairs(changes))


def unified_diff(changes: Sequence[Change]) -> str:
    return "".join(_file_diff(change, old) for change, old in _pairs(changes))


def _pairs(changes: Sequence[Change]) -> Iterator[tuple[Change, Version | None]]:
    """Each change with what to compare it to. A move is one pair; a path that is filled again holds a new file."""
    before = {change.path: change.before for change in changes}
    moved = {change.moved_from for change in changes}
    for change in changes:
        if change.moved_from:
            # No change is listed for a path that ends with the bytes that it had.
            yield change, before.get(change.moved_from, change.after)
        elif change.path not in moved:
            yield change, change.before
        elif change.after:
            yield change, None


def _patch(old: Version | None, new: Version | None, context: int) -> pygit2.Patch:
    before = old.data if old else b""
    after = new.data if new else b""
    return pygit2.Patch.create_from(before, after, flag=DiffOption.INDENT_HEURISTIC, context_lines=context)


def _as_shown(change: Change, old: Version | None) -> tuple[Version | None, Version | None]:
    """A notebook is compared by its cells, unless only the rest of it differs."""
    new = change.after
    shown_old = old and Version(shown_bytes(change.moved_from or change.path, old.data))
    shown_new = new and Version(shown_bytes(change.path, new.data))
    if shown_old == shown_new or (old and new and old.data == new.data):
        return old, new
    return shown_old, shown_new


def _action(change: Change, old: Version | None) -> Action:
    if change.moved_from:
        return "move"
    if old is None:
        return "create"
    if change.after is None:
        return "delete"
    return "modify"


def _line_span(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)


def _sha256(version: Version | None) -> str | None:
    return version.sha256 if version else None


def _size(version: Version | None) -> int:
    return len(version.data) if version else 0


def _summary(change: Change, old: Version | None) -> FileSummary:
    new = change.after
    patch = _patch(*_as_shown(change, old), 0)
    _, added, removed = patch.line_stats
    changed_lines = []
    if new:
        for hunk in patch.hunks:
            start = max(hunk.new_start, 1)
            changed_lines.append((start, start + max(hunk.new_lines, 1) - 1))
    return FileSummary(
        change.path,
        _action(change, old),
        change.moved_from,
        _sha256(old),
        _sha256(new),
        _size(new) - _size(old),
        change.operation_count,
        added,
        removed,
        tuple(changed_lines),
    )


def _file_diff(change: Change, old: Version | None) -> str:
    old_path = change.moved_from or change.path
    old_name = f"a/{printable_path(old_path)}" if old else "/dev/null"
    new_name = f"b/{printable_path(change.path)}" if change.after else "/dev/null"
    _, mark, hunks = _patch(*_as_shown(change, old), 3).data.partition(b"\n@@")
    return f"--- {old_name}\n+++ {new_name}\n" + (mark[1:] + hunks).decode("utf-8", "replace")
