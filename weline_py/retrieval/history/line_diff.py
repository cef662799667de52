"""Compare two versions of a file, and find where some lines of the newer one were in the older."""

from typing import NamedTuple

from weline_py.regions.hunks import line_hunks

_DECORATOR_SIGNS = (b"@", b"#[")


class HistoryHunk(NamedTuple):
    """Lines count from 0. An empty range stands before the line that it starts at."""

    old: range
    new: range


class LineDiff:
    def __init__(self, old: bytes, new: bytes) -> None:
        # Git may have converted the line endings on checkout.
        old = old.replace(b"\r\n", b"\n")
        new = new.replace(b"\r\n", b"\n")
        self.old_lines = old.split(b"\n")
        self.new_lines = new.split(b"\n")
        self.hunks = [HistoryHunk(_from_zero(before), _from_zero(after)) for before, after in line_hunks(old, new)]

    @property
    def similarity(self) -> float:
        added = sum(len(hunk.new) for hunk in self.hunks)
        kept = len(self.new_lines) - 1 - added
        return kept / max(len(self.old_lines) - 1, len(self.new_lines) - 1, 1)

    def hunks_in(self, span: range | None) -> list[HistoryHunk]:
        """Those that changed these lines, cut to them. None stands for the whole file."""
        if span is None:
            return self.hunks
        return [HistoryHunk(hunk.old, _overlap(hunk.new, span)) for hunk in self.hunks if self._changes(hunk, span)]

    def old_span(self, span: range) -> range:
        """Empty if all the lines are new."""
        start = span.start
        stop = span.stop
        for hunk in self.hunks:
            if self._changes(hunk, span):
                if hunk.new.start <= span.start:
                    start = hunk.old.start
                stop = hunk.old.stop + max(0, span.stop - hunk.new.stop)
            elif hunk.new.stop <= span.start:
                shift = hunk.old.stop - hunk.new.stop
                start = span.start + shift
                stop = span.stop + shift
        return range(start, stop)

    def _changes(self, hunk: HistoryHunk, span: range) -> bool:
        if hunk.new:
            return bool(_overlap(hunk.new, span))
        # Lines that were removed at an edge count if they were a decorator, or the end of an indented body.
        if hunk.new.start == span.start:
            return self.old_lines[hunk.old[-1]].lstrip().startswith(_DECORATOR_SIGNS)
        if hunk.new.start == span.stop:
            removed = next(filter(bytes.strip, self.old_lines[hunk.old.start : hunk.old.stop]), b"")
            return _indent(removed) > _indent(self.new_lines[span.start])
        return span.start < hunk.new.start < span.stop


def _from_zero(lines: range) -> range:
    return range(lines.start - 1, lines.stop - 1)


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
