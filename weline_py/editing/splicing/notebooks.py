"""Operations on a notebook: they address its cells as shown or, failing that, its JSON. All become JSON splices."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from weline_py.editing.failures import Failure, RefusalError
from weline_py.editing.operations.base import Operation, SymbolOperation
from weline_py.editing.operations.replace_range import ReplaceRange
from weline_py.editing.operations.replace_text import ReplaceText
from weline_py.editing.splicing.cell_json import CellJson, JsonEdit
from weline_py.editing.splicing.guards import region_around
from weline_py.editing.splicing.json_spelling import is_spelled_as_json
from weline_py.editing.splicing.ranges import replace_range
from weline_py.editing.splicing.splices import Splice, spliced
from weline_py.editing.splicing.text import replace_matches, replace_text, text_matches
from weline_py.errors import ErrorCode
from weline_py.languages.checks import check_syntax
from weline_py.regions import Source, guard_of, shown_guard
from weline_py.workspace.notebooks import HEADING, Cell, NotebookText, is_notebook, shown_bytes

_USE_TEXT = "Use replace_text, with a cell's text as it is shown."
_UNCHECKED = "a syntax check covers its JSON, not the code in its cells."
_AS_JSON = "an operation was written for the notebook's JSON, not for a cell's text, and was applied to that."


def refuse_symbol_operation(operation: Operation) -> None:
    if not isinstance(operation, SymbolOperation):
        return
    for path in filter(is_notebook, operation.paths):
        raise _unsupported(operation, path)


class Notebook:
    def __init__(self, file: Source, text: NotebookText) -> None:
        self._file = file
        self._text = text
        self._shown = Source(file.path, text)
        self._json = CellJson(file.data)
        self._json_operations: dict[Operation, RefusalError] = {}  # Each with what to say if it breaks the file.

    def unsupported(self, operation: Operation) -> RefusalError:
        return _unsupported(operation, self._file.path)

    def in_json(self, splices: Iterable[Splice]) -> list[Splice]:
        """Turns splices of the shown text into splices of the JSON."""
        edits = [(splice.operation, self.json_edit(splice.start, splice.end, splice.text)) for splice in splices]
        return [Splice(operation, edit.start, edit.end, edit.text, note=_UNCHECKED) for operation, edit in edits]

    def json_edit(self, start: int, end: int, text: bytes) -> JsonEdit:
        """The JSON edit for a span of the shown text.

        The span may include its cell's heading, and the line feed that follows the cell.
        """
        cell = self._cell_at(start)
        if not self._is_in_a_cell(start, end):
            raise self._outside_a_cell(start, end)
        if start < cell.start:
            heading = self._text[start : cell.start]
            if not text.startswith(heading):
                raise self._changes_headings()
            text = text.removeprefix(heading)
            start = cell.start
        if end > cell.end:
            text = text.removesuffix(b"\n")
            end = cell.end
        if _count_headings(text) > _count_headings(self._text[start:end]):
            raise self._changes_headings()
        return self._json.edit(cell, start - cell.start, end - cell.start, text)

    def damage(self, splices: Sequence[Splice]) -> list[Failure]:
        """All of a plan's splices are judged together, since one may open a bracket that another closes."""
        if not self._json_operations:
            return []
        if not check_syntax(self._file.path, self._file.data, spliced(self._file.data, splices)).faults:
            return []
        return [Failure(operation, refusal) for operation, refusal in self._json_operations.items()]

    def replace_text(self, operation: ReplaceText) -> list[Splice]:
        try:
            in_cells = self._text_in_cells(operation)
        except RefusalError as refusal:
            if in_json := self._text_in_json(operation):
                return self._as_json(in_json, self._breaks_json(refusal))
            raise
        start = in_cells[0].start
        cell = self._cell_at(start)
        is_json = is_spelled_as_json(cell.kind, self._text[cell.start : start], operation.replacement.encode())
        in_json = self._text_in_json(operation) if is_json else []
        if in_json:
            return self._as_json(in_json, self._breaks_json())
        return self.in_json(in_cells)

    def _text_in_cells(self, operation: ReplaceText) -> list[Splice]:
        spans = text_matches(operation, self._shown)
        inside = [span for span in spans if self._is_in_a_cell(*span)]
        if spans and not inside:
            raise self._outside_a_cell(*spans[0])
        return replace_matches(operation, self._shown, inside)

    def _text_in_json(self, operation: ReplaceText) -> list[Splice]:
        try:
            return replace_text(operation, self._file)
        except RefusalError:
            return []

    def replace_range(self, operation: ReplaceRange) -> list[Splice]:
        """Only a digest proves which lines are meant: the file's hash fits the shown lines and the JSON's alike."""
        by_digest = replace(operation, expected_file_sha256="")
        if operation.expected_digest:
            if in_json := _range_or_nothing(by_digest, self._file):
                return self._as_json([replace(in_json[0], operation=operation)], self._wrong_lines())
            if in_cell := _range_or_nothing(by_digest, self._shown):
                return self.in_json([replace(in_cell[0], operation=operation)])
        in_json = _range_or_nothing(operation, self._file)
        if not in_json:
            message = f"The guard or the range does not fit {self._file.path}, a notebook. {_USE_TEXT}"
            line = operation.start_line or 1
            raise RefusalError(ErrorCode.EDIT_RANGE_INVALID, message, region_around(self._shown, line, line))
        if not operation.replacement.strip() and self._may_be_shown_lines(operation):
            # Many lines of JSON can go without breaking it, so nothing would catch the mistake.
            digest = shown_guard(guard_of(self._file.data[in_json[0].start : in_json[0].end]))
            raise self._wrong_lines(f" If you do mean those lines of the JSON, add expected_digest {digest}.")
        return self._as_json(in_json, self._wrong_lines())

    def _may_be_shown_lines(self, operation: ReplaceRange) -> bool:
        last = operation.end_line or operation.start_line
        return last is not None and last <= self._shown.line_count

    def _as_json(self, splices: list[Splice], if_broken: RefusalError) -> list[Splice]:
        self._json_operations[splices[0].operation] = if_broken
        return [replace(splice, note=_AS_JSON) for splice in splices]

    def _cell_at(self, offset: int) -> Cell:
        cells = self._text.cells
        return cells[bisect_right(cells, offset, key=attrgetter("heading_start")) - 1]

    def _is_in_a_cell(self, start: int, end: int) -> bool:
        cell = self._cell_at(start)
        if start < cell.start:
            return start == cell.heading_start and cell.start <= end <= cell.end + 1
        return end <= cell.end or (start < cell.end and end == cell.end + 1)

    def _outside_a_cell(self, start: int, end: int) -> RefusalError:
        first = self._cell_at(start).number
        last = self._cell_at(end - 1).number
        if first == last:
            problem = f"is in the heading or past the end of cell {first}"
            fix = "Give text of the cell's source; to fill an empty cell, its heading with the line break."
        else:
            problem = f"spans cells {first} to {last}"
            fix = "Give each cell a replace_text of its own."
        return RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, f"The text {problem} of {self._file.path}. {fix}")

    def _changes_headings(self) -> RefusalError:
        message = (
            f"The replacement adds, changes or drops a cell's heading, which is not stored in {self._file.path}. "
            "Leave the headings as they are. To add or remove a cell, edit the JSON or use a notebook tool."
        )
        return RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)

    def _breaks_json(self, in_cells: RefusalError | None = None) -> RefusalError:
        message = f"The edit would break the JSON of {self._file.path}. {_USE_TEXT}"
        if in_cells is None:
            return RefusalError(ErrorCode.EDIT_VALIDATION_FAILED, message)
        message = f"In the cells: {in_cells.message} It is in the notebook's JSON, which the replacement would break."
        return RefusalError(in_cells.code, message, in_cells.regions)

    def _wrong_lines(self, advice: str = "") -> RefusalError:
        message = (
            f"{self._file.path} is a notebook, so replace_range counts the lines of its JSON, not those that are "
            f"shown, and this range would damage it. {_USE_TEXT}{advice}"
        )
        return RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)


def open_notebook(file: Source) -> Notebook | None:
    text = shown_bytes(file.path, file.data)
    return Notebook(file, text) if isinstance(text, NotebookText) else None


def _unsupported(operation: Operation, path: str) -> RefusalError:
    message = f"{path} is a notebook, in which {operation.kind} cannot work. {_USE_TEXT}"
    return RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)


def _range_or_nothing(operation: ReplaceRange, source: Source) -> list[Splice]:
    try:
        return replace_range(operation, source)
    except RefusalError:
        return []


def _count_headings(text: bytes) -> int:
    return len(HEADING.findall(text.decode("utf-8", "replace")))
