"""replace_range: whole lines, which take the file's line endings, or exact bytes, which do not."""

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.base import TextOperation
from weline_py.editing.operations.replace_range import ReplaceRange
from weline_py.editing.splicing.guards import file_refusal, is_unchanged, region_around
from weline_py.editing.splicing.lines import fitted, lines_inserted_above
from weline_py.editing.splicing.splices import Splice
from weline_py.errors import ErrorCode
from weline_py.regions import Region, Source, guard_matches
from weline_py.words.phrases import counted

_MAX_BYTES_HASHED = 64 << 20


def replace_range(operation: ReplaceRange, source: Source) -> list[Splice]:
    if operation.start_byte is not None and operation.end_byte is not None:
        return [replace_bytes(operation, source, operation.start_byte, operation.end_byte)]
    first = operation.start_line or 1
    last = first if operation.end_line is None else operation.end_line
    return [_replace_lines(operation, source, first, last)]


def replace_bytes(operation: TextOperation, source: Source, start: int, end: int) -> Splice:
    data = source.data
    first = source.line_of(start)
    last = source.line_of(max(start, end - 1))
    if end > len(data):
        raise _invalid(source, f"has {counted(len(data), 'byte')}, so none at {end}", first)
    guarded_texts = [data[start:end]] if start < end else []
    if not _is_guarded(operation, source, guarded_texts):
        raise _unguarded(operation, source, region_around(source, first, last))
    if any(_splits_a_character(data, offset) for offset in (start, end)):
        raise _invalid(source, "has a character across an end of the range. Count UTF-8 bytes, or give lines", first)
    return Splice(operation, start, end, operation.replacement.encode())


def _replace_lines(operation: TextOperation, source: Source, first: int, last: int) -> Splice:
    if last > source.line_count:
        raise _invalid(source, f"has {counted(source.line_count, 'line')}, so no line {last}", first)
    text = operation.replacement.encode()
    body = text[:-1].removesuffix(b"\r") if text.endswith(b"\n") else text
    if last < first:
        if not is_unchanged(operation, source.sha256):
            raise file_refusal(operation, source.sha256, "Inserting by line", region_around(source, first, first))
        offset, lines = lines_inserted_above(source, first, body)
        if not text:
            lines = b""
        return Splice(operation, offset, offset, lines)
    start, end = source.line_span(first, last)
    past_ending = source.line_starts[last]
    if not _is_guarded(
        operation, source, [source.data[start:end], source.data[start:past_ending]], range(first, last + 1)
    ):
        raise _unguarded_lines(operation, source, first, last)
    if not text:
        return Splice(operation, start, past_ending, b"")
    return Splice(operation, start, end, fitted(body, source.data, start, end))


def _is_guarded(operation: TextOperation, source: Source, covered: list[bytes], lines: range | None = None) -> bool:
    """`lines` is None for a range of bytes."""
    digest = operation.expected_digest
    if digest and any(guard_matches(digest, data) for data in covered):
        return True
    if not is_unchanged(operation, source.sha256):
        return False
    if not digest:
        return True
    if lines is None:
        return False
    # The digest of a symbol that holds the lines agrees with them. Any other hints at wrong line numbers.
    holders = (one for one in source.outline.symbols if one.start_line <= lines[0] and lines[-1] <= one.end_line)
    return any(guard_matches(digest, source.data[symbol.start_byte : symbol.end_byte]) for symbol in holders)


def _unguarded(operation: TextOperation, source: Source, regions: list[Region], hint: str = "") -> RefusalError:
    if not operation.expected_digest:
        return file_refusal(operation, source.sha256, "A range", regions)
    message = f"expected_digest is not that of this range of {source.path}.{hint}"
    return RefusalError(ErrorCode.EDIT_DIGEST_STALE, message, regions)


def _unguarded_lines(operation: TextOperation, source: Source, first: int, last: int) -> RefusalError:
    # Text that has moved is pointed out, not followed: it may be a copy of lines that the user has just changed.
    if moved := _lines_with_digest(source, operation.expected_digest, last - first):
        region = source.lines_region(moved, moved + last - first, guarded=True)
        return _unguarded(operation, source, [region], f" It is that of lines {moved}-{region.end_line}.")
    return _unguarded(operation, source, region_around(source, first, last))


def _lines_with_digest(source: Source, digest: str, further_lines: int) -> int | None:
    if digest and (further_lines + 1) * len(source.data) <= _MAX_BYTES_HASHED:
        for first in range(1, source.line_count - further_lines + 1):
            start, end = source.line_span(first, first + further_lines)
            if guard_matches(digest, source.data[start:end]):
                return first
    return None


def _splits_a_character(data: bytes, offset: int) -> bool:
    before = data[max(0, offset - 3) : offset]
    after = data[offset : offset + 3]
    whole = (before + after).decode("utf-8", "ignore")
    return whole != before.decode("utf-8", "ignore") + after.decode("utf-8", "ignore")


def _invalid(source: Source, problem: str, line: int) -> RefusalError:
    return RefusalError(ErrorCode.EDIT_RANGE_INVALID, f"{source.path} {problem}.", region_around(source, line, line))
