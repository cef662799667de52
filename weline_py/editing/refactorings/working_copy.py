"""One file, edited step by step, with its edits kept as splices of its old bytes."""

from dataclasses import dataclass

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.base import Operation
from weline_py.editing.splicing.splices import Splice, placed, spliced
from weline_py.errors import ErrorCode


@dataclass
class WorkingCopy:
    path: str
    old: bytes
    splices: list[Splice]  # At first, those of the plan's other operations.

    def __post_init__(self) -> None:
        self.data = spliced(self.old, self.splices)

    def replace(self, operation: Operation, start: int, end: int, text: bytes) -> None:
        """The offsets are those of `data`. The splices that it meets become one with it."""
        kept = []
        first = start
        last = end
        shift_before = 0
        shift_inside = 0
        for splice, new_start in placed(self.splices):
            new_end = new_start + len(splice.text)
            growth = len(splice.text) - (splice.end - splice.start)
            only_touches = new_end == start or new_start == end
            if new_end < start or new_start > end or (splice.replaces and only_touches):
                kept.append(splice)
                shift_before += growth if new_end <= start else 0
                continue
            if splice.replaces:
                # Its doc comment and decorators are settled later, in its own place.
                message = f"It overlaps {splice.operation.label} in {self.path}. Send the two as separate plans."
                raise RefusalError(ErrorCode.EDIT_RANGE_OVERLAP, message)
            first = min(first, new_start)
            last = max(last, new_end)
            shift_inside += growth
        whole = self.data[first:start] + text + self.data[end:last]
        kept.append(Splice(operation, first - shift_before, last - shift_before - shift_inside, whole))
        self.splices = kept
        self.data = self.data[:start] + text + self.data[end:]

    def old_offset(self, offset: int) -> int:
        """The offset in the old bytes. An offset inside new text gives the place where that text was put."""
        shift = 0
        for splice, new_start in placed(self.splices):
            if offset < new_start:
                break
            if offset < new_start + len(splice.text):
                return splice.start
            shift += len(splice.text) - (splice.end - splice.start)
        return offset - shift
