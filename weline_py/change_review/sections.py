"""One changed file as the model reads it: each function whole and verbatim, and below it what its lines were."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from weline_py.change_review.files import ChangedFile
from weline_py.languages import language_of
from weline_py.redaction import without_tokens
from weline_py.regions import Region, Source
from weline_py.regions.diff_lines import signed_lines
from weline_py.regions.hunks import line_hunks
from weline_py.regions.region import file_heading, printable_path
from weline_py.retrieval.places import Place, Tier
from weline_py.retrieval.request import size_of
from weline_py.retrieval.runs import Cutter
from weline_py.workspace.comparisons import Comparison

_CONTEXT_LINES = 3
_REPEATED_LINES = 6
_LONGEST_LINE = 500


class ShownHunk(NamedTuple):
    old_lines: Sequence[bytes]
    new: range  # In the version that is shown. An empty one stands before its start.


class Block(NamedTuple):
    """The least that a page shows of a file."""

    text: str
    first: int = 0  # Its lines, if it has any of the version that is shown.
    last: int = 0
    regions: tuple[Region, ...] = ()  # Only those that are as on the disk.


@dataclass(frozen=True)
class FileSection:
    file: ChangedFile
    source: Source | None  # The version that is shown. None for a deleted file.
    hunks: list[ShownHunk]
    version: str = ""  # Where that version is from, if the disk has another.
    # A diff is cut for several lengths of function, and most files come out the same each time.
    _blocks: dict[object, list[Block]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, file: ChangedFile, on_disk: Source | None, comparison: Comparison) -> "FileSection":
        old_lines = file.old_text.split(b"\n")
        hunks = [ShownHunk(old_lines[old.start - 1 : old.stop - 1], new) for old, new in file.hunks]
        if file.new is None:
            return cls(file, None, hunks)
        if on_disk:
            later = line_hunks(file.new_text, on_disk.data.replace(b"\r\n", b"\n"))
            if not later or (comparison.is_checked_out and _are_untouched(hunks, later)):
                return cls(file, on_disk, [_shifted(hunk, later) for hunk in hunks])
        return cls(file, Source(file.path, file.new_text), hunks, comparison.head_name)

    @property
    def is_outdated(self) -> bool:
        """Whether the disk has changed since."""
        if self.source is None:
            return False
        return bool(self.version) or self.source.data.replace(b"\r\n", b"\n") != self.file.new_text

    @property
    def language(self) -> str:
        return language_of(self.file.path)

    @property
    def heading(self) -> str:
        file = self.file
        if self.source is None or self.version:
            heading = f"\n## {printable_path(file.path)}"
        else:
            heading = file_heading(file.path, self.source.sha256).removesuffix("\n")
        notes = []
        if file.moved_from:
            notes.append(f"moved from {printable_path(file.moved_from)}")
        elif file.action != "modified":
            notes.append("untracked" if file.is_untracked else file.action)
        notes += _unseen_changes(file)
        if self.version:
            notes.append(f"as in {self.version}; the disk differs")
        return f"{heading} [{'; '.join(notes)}]\n" if notes else f"{heading}\n"

    def blocks(self, longest_function: int, most_bytes: int) -> list[Block]:
        """At least one. A function of more lines than `longest_function` is shown around its hunks."""
        source = self.source
        if source is None or not source.line_count:
            blocks: list[Block] = []
            old_lines = [line for hunk in self.hunks for line in hunk.old_lines]
            _add_lines(blocks, signed_lines(old_lines, (), _LONGEST_LINE)[0], most_bytes)
            return blocks or [Block("")]
        spans = _spans(source, self.hunks, longest_function)
        key = (most_bytes, *((first, last) for first, last, _ in spans))
        if key not in self._blocks:
            self._blocks[key] = self._cut(source, spans, most_bytes)
        return self._blocks[key]

    def _cut(self, source: Source, spans: list[tuple[int, int, list[ShownHunk]]], most_bytes: int) -> list[Block]:
        blocks: list[Block] = []
        cutter = Cutter(source)
        for first, last, hunks in spans:
            # Every line of a new file is new.
            waiting = deque(hunks if self.file.old is not None else ())
            for start, end in _parts(cutter, first, last, most_bytes):
                blocks.append(self._code_block(cutter, start, end))
                while waiting and (waiting[0].new.start <= end or end == last):
                    _add_lines(blocks, _hunk_lines(source, waiting.popleft()), most_bytes)
        return blocks or [Block("")]

    def _code_block(self, cutter: Cutter, first: int, last: int) -> Block:
        regions = cutter.cut(first, last, [Place(Tier.REQUESTED, self.file.path, first, last)])
        if self.version:
            text = "".join(region._replace(digest=None).render() for region in regions)
            return Block(without_tokens(text), first, last)
        text = "".join(region.render() for region in regions)
        return Block(text, first, last, tuple(region._replace(reason="changed") for region in regions))


def _unseen_changes(file: ChangedFile) -> list[str]:
    """Those that no line shows."""
    if file.old is None or file.new is None:
        return []
    notes = []
    if file.old_mode != file.new_mode and file.new_mode.strip("0"):
        notes.append(f"mode {file.old_mode[-3:]} to {file.new_mode[-3:]}")
    if not file.hunks and file.old != file.new:
        notes.append("only line endings or outputs differ")
    if file.old and file.new and file.old_text.endswith(b"\n") != file.new_text.endswith(b"\n"):
        notes.append("the last line break differs")
    if file.old_text.startswith(BOM_UTF8) != file.new_text.startswith(BOM_UTF8):
        notes.append("the byte order mark differs")
    return notes


def _add_lines(blocks: list[Block], lines: Sequence[str], most_bytes: int) -> None:
    """To the last block while it has room."""
    size = size_of(blocks[-1].text) if blocks else most_bytes
    for line in lines:
        size += size_of(line) + 1
        if size > most_bytes:
            blocks.append(Block(""))
            size = size_of(line) + 1
        blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text}{line}\n")


def _hunk_lines(source: Source, hunk: ShownHunk) -> list[str]:
    """The new lines stand above it. A few are repeated, since a reader cannot count to a line."""
    new = hunk.new
    if not new:
        place = f"removed after {new.start - 1}" if new.start > 1 else "removed at the start"
    else:
        place = f"{new.start}-{new[-1]}" if len(new) > 1 else str(new.start)
    if not hunk.old_lines and len(new) > _REPEATED_LINES and _starts_with_a_function(source, new):
        return [f"@@ {place} are new"]
    written = [source.line_text(line).encode() for line in new]
    removed, added = signed_lines(hunk.old_lines, written, _LONGEST_LINE)
    if len(added) > _REPEATED_LINES:
        telling = [line for line in added if line[1:].strip()] or added
        added = [telling[0], "+…", telling[-1]]
    return [f"@@ {place}", *removed, *added]


def _starts_with_a_function(source: Source, new: range) -> bool:
    """Its heading then shows where the new lines begin."""
    first = next((line for line in new if source.line_text(line).strip()), new.start)
    function = source.function_at(first)
    return function is not None and function.start_line == first


def _spans(source: Source, hunks: list[ShownHunk], longest_function: int) -> list[tuple[int, int, list[ShownHunk]]]:
    """The runs of lines to show, each with its hunks."""
    spans: list[tuple[int, int, list[ShownHunk]]] = []
    for hunk in hunks:
        first, last = _span_of(source, hunk.new, longest_function)
        own = [hunk]
        while spans and first <= spans[-1][1] + 1:
            earlier_first, earlier_last, earlier = spans.pop()
            first = min(first, earlier_first)
            last = max(last, earlier_last)
            earlier.extend(own)
            own = earlier
        spans.append((first, last, own))
    return spans


def _span_of(source: Source, new: range, longest_function: int) -> tuple[int, int]:
    filled = [line for line in new if source.line_text(line).strip()]
    if filled:
        first = filled[0]
        last = filled[-1]
    else:
        first = min(max(new.start - 1, 1), source.line_count)
        last = min(max(new.stop, first), source.line_count)
    upper = source.function_at(first)
    lower = source.function_at(last)
    if not filled and upper != lower:
        upper = lower = None  # What was removed stood between them.
    if upper and upper.end_line - upper.start_line < longest_function:
        first = upper.start_line
    else:
        first = max(first - _CONTEXT_LINES, upper.start_line if upper else 1)
    if lower and lower.end_line - lower.start_line < longest_function:
        last = lower.end_line
    else:
        last = min(last + _CONTEXT_LINES, lower.end_line if lower else source.line_count)
    return first, last


def _parts(cutter: Cutter, first: int, last: int, most_bytes: int) -> Iterator[tuple[int, int]]:
    """A long run is cut between two functions, where it can be."""
    starts = cutter.source.line_starts
    while first <= last:
        # Headings take room too.
        fitting = bisect_right(starts, starts[first - 1] + int(0.8 * most_bytes)) - 1
        end = min(max(fitting, first), last)
        split = next(
            (unit for unit in cutter.units_in(end, end) if first < unit.start_line and end < unit.end_line), None
        )
        if split and end < last:
            end = split.start_line - 1
        yield first, end
        first = end + 1


def _are_untouched(hunks: list[ShownHunk], later: list[tuple[range, range]]) -> bool:
    return not any(old.start <= hunk.new.stop and hunk.new.start <= old.stop for hunk in hunks for old, _ in later)


def _shifted(hunk: ShownHunk, later: list[tuple[range, range]]) -> ShownHunk:
    shift = sum(len(new) - len(old) for old, new in later if old.stop <= hunk.new.start)
    return hunk._replace(new=range(hunk.new.start + shift, hunk.new.stop + shift))
