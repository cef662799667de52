"""Check a plan's guards against the bytes that are there now."""

from collections.abc import Iterable

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.base import Operation
from weline_py.errors import ErrorCode
from weline_py.regions import Region, Source, shown_guard

_CONTEXT_LINES = 3
_SMALL_SYMBOL_LINES = 40


def is_unchanged(operation: Operation, sha256: str) -> bool:
    return bool(operation.expected_file_sha256) and sha256.startswith(operation.expected_file_sha256)


def file_refusal(operation: Operation, sha256: str, what: str, regions: Iterable[Region] = ()) -> RefusalError:
    """The refusal for an operation that needs an unchanged file, and whose hash is missing or stale."""
    now = f"file={shown_guard(sha256)}"
    if operation.expected_file_sha256:
        return RefusalError(
            ErrorCode.EDIT_FILE_STALE, f"{operation.path} has changed since it was read; now {now}.", regions
        )
    return RefusalError(
        ErrorCode.EDIT_HASH_REQUIRED, f"{what} needs expected_file_sha256; {operation.path} has {now}.", regions
    )


def region_around(source: Source, first: int, last: int) -> list[Region]:
    """The lines as they are now: in their whole symbol if that is small, else with a little context."""
    if not source.line_count:
        return []
    last = min(max(first, last), source.line_count)
    first = min(first, source.line_count)
    symbol = source.enclosing(first, last)
    if symbol and _CONTEXT_LINES <= symbol.end_line - symbol.start_line < _SMALL_SYMBOL_LINES:
        return [source.symbol_region(symbol)]
    first = max(1, first - _CONTEXT_LINES)
    last = min(source.line_count, last + _CONTEXT_LINES)
    return [source.lines_region(first, last, guarded=True)]
