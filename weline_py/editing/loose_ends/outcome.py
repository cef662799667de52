"""The files as a draft leaves them, beside the files as it found them."""

import posixpath
from collections.abc import Sequence
from functools import cached_property

from weline_py.editing.changes import Change
from weline_py.editing.failures import quoted_line
from weline_py.editing.loose_ends.report import Certainty, Leftover
from weline_py.editing.loose_ends.revisions import Revision
from weline_py.graph import Occurrence
from weline_py.index import Index
from weline_py.regions import Source
from weline_py.workspace.exclusions import is_binary


class Outcome:
    def __init__(self, index: Index, changes: Sequence[Change]) -> None:
        self._index = index
        self.changes = changes
        self.destinations = {change.moved_from: change.path for change in changes if change.moved_from}
        self.written = {
            c.path: Source(c.path, c.after.data) for c in changes if c.after and not is_binary(c.after.data)
        }
        # What the graph reads in place of the disk.
        self.contents = {c.path: self.written[c.path].data if c.path in self.written else b"" for c in changes}

    @cached_property
    def revisions(self) -> dict[str, Revision]:
        """By the old path."""
        return {
            change.path: Revision(
                Source(change.path, change.before.data, self._index.outline_for(change.path, change.before.data)),
                self._successor(change.path),
            )
            for change in self.changes
            if change.before and not is_binary(change.before.data)
        }

    def source(self, path: str) -> Source:
        if path in self.contents:
            return self.written.get(path) or Source(path, b"")
        return Source(path, self._index.content(path) or b"", self._index.outline(path))

    def with_old(self, path: str) -> dict[str, bytes]:
        """The new files, but one as it was: whatever still resolves into that one was left behind."""
        revision = self.revisions.get(path)
        return self.contents | {path: revision.old.data if revision else b""}

    def _successor(self, path: str) -> Source | None:
        """The file that those who used `path` get now."""
        destination = path if path in self.written else self.destinations.get(path, path)
        leaves_package = path.endswith(".go") and posixpath.dirname(path) != posixpath.dirname(destination)
        return None if leaves_package else self.written.get(destination)


def leftover_at(source: Source, line: int, certainty: Certainty = "certain") -> Leftover:
    return Leftover(source.path, line, quoted_line(source.data, source.line_starts[line - 1]), certainty)


def leftover_of(place: Occurrence, data: bytes) -> Leftover:
    certainty: Certainty = "mention" if place.is_mention else "certain" if place.certain else "by name only"
    return Leftover(place.path, place.line, quoted_line(data, place.start_byte), certainty)
