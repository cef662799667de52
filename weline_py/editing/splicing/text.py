"""replace_text: a literal search, in which LF and CRLF match each other."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.replace_text import ReplaceText
from weline_py.editing.splicing.guards import file_refusal, is_unchanged, region_around
from weline_py.editing.splicing.lines import fitted, with_line_feeds
from weline_py.editing.splicing.near_miss import nearest_lines
from weline_py.editing.splicing.splices import Splice
from weline_py.errors import ErrorCode
from weline_py.regions import Region, Source
from weline_py.words.phrases import counted, listed

MAX_MATCHES = 20_000
_SHOWN_MATCHES = 4
Span = tuple[int, int]


def replace_text(operation: ReplaceText, source: Source) -> list[Splice]:
    return replace_matches(operation, source, text_matches(operation, source))


def text_matches(operation: ReplaceText, source: Source) -> list[Span]:
    # For "occurs once", `aa` occurs twice in `aaa`; a count or an ordinal is of matches that do not overlap.
    matches = _matches(source.data, operation.search.encode(), overlapping=operation.occurrence is None)
    spans = list(islice(matches, MAX_MATCHES + 1))
    if len(spans) > MAX_MATCHES:
        message = f"The search text occurs more than {MAX_MATCHES:,} times in {source.path}. Make it longer."
        raise RefusalError(ErrorCode.EDIT_TEXT_AMBIGUOUS, message)
    return spans


def replace_matches(operation: ReplaceText, source: Source, spans: list[Span]) -> list[Splice]:
    if not spans:
        raise _not_found(operation, source)
    text = operation.replacement.encode()
    chosen = _chosen(operation, source, spans)
    return [Splice(operation, start, end, fitted(text, source.data, start, end)) for start, end in chosen]


def _matches(data: bytes, search: bytes, *, overlapping: bool) -> Iterator[Span]:
    plain = with_line_feeds(data)
    search = with_line_feeds(search)
    if search.endswith(b"\r") and search not in plain:
        search = search[:-1] or search  # The rest of a line ending, which `plain` has lost.
    # Where, in `plain`, each line feed stands that has lost its carriage return.
    shortened = [match.start() - number for number, match in enumerate(re.finditer(rb"\r\n", data))]
    start = plain.find(search)
    while start >= 0:
        end = start + len(search)
        yield start + bisect_left(shortened, start), end + bisect_left(shortened, end)
        resume_at = start + 1 if overlapping else end
        start = plain.find(search, resume_at)


def _chosen(operation: ReplaceText, source: Source, spans: list[Span]) -> list[Span]:
    occurrence = operation.occurrence
    unchanged = is_unchanged(operation, source.sha256)
    if occurrence is None:
        if len(spans) == 1:
            return spans
        advice = f'Make it longer, or give occurrence "all" with expected_count {len(spans)}.'
    elif occurrence == "all":
        if len(spans) == operation.expected_count or (unchanged and not operation.expected_count):
            return spans
        advice = f"If you mean them all, give expected_count {len(spans)}."
    elif not unchanged:
        raise file_refusal(operation, source.sha256, "A numbered occurrence", _regions(source, spans))
    elif occurrence <= len(spans):
        return [spans[occurrence - 1]]
    else:
        advice = f"There is no occurrence {occurrence}."
    lines = listed((source.line_of(start) for start, _ in spans), 40)
    noun = "lines" if len(spans) > 1 else "line"
    where = f"{counted(len(spans), 'time')} in {source.path}, at {noun} {lines}"
    if isinstance(occurrence, int):
        too_few = len(spans) < occurrence
    else:
        too_few = len(spans) < (operation.expected_count or 0)
    code = ErrorCode.EDIT_TEXT_NOT_FOUND if too_few else ErrorCode.EDIT_TEXT_AMBIGUOUS
    raise RefusalError(code, f"The search text occurs {where}. {advice}", _regions(source, spans))


def _regions(source: Source, spans: list[Span]) -> list[Region]:
    lines = [(source.line_of(start), source.line_of(end - 1)) for start, end in spans[:_SHOWN_MATCHES]]
    return [region for first, last in lines for region in region_around(source, first, last)]


def _not_found(operation: ReplaceText, source: Source) -> RefusalError:
    message = f"The search text is not in {source.path}"
    regions = []
    if operation.expected_file_sha256 and not is_unchanged(operation, source.sha256):
        message += ", which has changed since it was read"
    if near := nearest_lines(source, operation.search):
        message += f". The nearest text starts at line {near.first}: {near.difference}"
        regions = region_around(source, near.first, near.last)
    elif source.line_count:
        message += ", nor is anything like it"
    if "\ufffd" in operation.search:
        message += ". U+FFFD stands for bytes that are not UTF-8: search for the text beside them"
    return RefusalError(ErrorCode.EDIT_TEXT_NOT_FOUND, f"{message}.", regions)
