"""Shorten any answer to what the caller's host shows whole, and say what is missing."""

import re
from dataclasses import replace

from weline_py.retrieval.request import BYTES_PER_TOKEN, MOST_TOKENS, size_of
from weline_py.tools.calling import Answer, Caller

_RECEIPT_LINES = 2
_CLOSING_LINES = 6
_NOTE_BYTES = 500  # For the note, and the marks on headings.
_HEADING = re.compile(r"### (\d+)(?:-(\d+))?(?: |$)")
# A heading's brackets may also name a symbol that reaches beyond the region.
_GUARDED_SPAN = re.compile(r"\d+-(\d+) digest=")
_DIGEST = re.compile(r" digest=\w+")
_TO_READ = 'For code, call get_edit_bundle with read: ["PATH:FIRST-LAST"]. For a list, ask for less at once.'
_TO_SEE_THE_DIFF = "`learningctl edits show EDIT_ID` in a shell prints the whole diff."
_ADVICE = {"get_edit_status": _TO_SEE_THE_DIFF, "rollback_edit": _TO_SEE_THE_DIFF}
_AFTER_A_PLAN = (
    'For code, call get_edit_bundle with read: ["PATH:FIRST-LAST"]. To see all that is said of some operations, send '
    f"only those to apply_compact_edit with dry_run. For an applied edit, {_TO_SEE_THE_DIFF}"
)
_PLAN_TOOLS = ("apply_compact_edit", "prepare_edit", "apply_edit")


def fitted(answer: Answer, caller: Caller, tool: str) -> Answer:
    """It keeps the start and the closing lines."""
    room = (caller.most_tokens or MOST_TOKENS) * BYTES_PER_TOKEN - caller.reserved_bytes
    text = answer.text.removesuffix("\n")
    lines = text.split("\n")
    most_lines = len(lines)
    if caller.most_lines:
        most_lines = caller.most_lines - _RECEIPT_LINES
    if size_of(text) <= room and len(lines) <= most_lines:
        return answer
    closing = _closing(lines, room // 4)
    room -= size_of("\n".join(closing)) + _NOTE_BYTES
    before_closing = lines[: len(lines) - len(closing)]
    start = _leading(before_closing[: most_lines - len(closing) - 1], room)
    missing = f"{len(before_closing) - len(start)} lines are"
    if not start:
        start = [lines[0].encode(errors="replace")[:room].decode(errors="ignore")]
        missing = f"The end of that line and {len(before_closing) - 1} more lines are"
    advice = _AFTER_A_PLAN if tool in _PLAN_TOOLS else _ADVICE.get(tool, _TO_READ)
    note = f"[{missing} left out here, to fit this host's limit. {advice}]"
    return replace(answer, text="\n".join([*_with_cuts_marked(start), note, *closing]))


def _leading(lines: list[str], room: int) -> list[str]:
    for index, line in enumerate(lines):
        room -= size_of(line) + 1
        if room < 0:
            return lines[:index]
    return lines


def _closing(lines: list[str], room: int) -> list[str]:
    """No code is among them: without its headings it would seem to belong to the file before the note."""
    first = max(1, len(lines) - _CLOSING_LINES)
    for index, heading in _headings(lines).items():
        first = max(first, index + 1 + _line_count(heading))
    last_first: list[str] = []
    for line in reversed(lines[first:]):
        if line.startswith(("+", "-", "@@")):  # The end of a diff, with its lines of context.
            while last_first and last_first[-1].startswith((" ", "\\")):
                last_first.pop()
            break
        last_first.append(line)
    return _leading(last_first, room)[::-1]


def _headings(lines: list[str]) -> dict[int, re.Match[str]]:
    """The headings of regions, by their index. A document's own line, such as `### 404 Not Found`, is none of them."""
    headings = {}
    region_end = 0
    for index, line in enumerate(lines):
        if index < region_end:
            continue
        if heading := _HEADING.match(line):
            headings[index] = heading
            region_end = index + 1 + _line_count(heading)
    return headings


def _last_line(heading: re.Match[str]) -> int:
    return int(heading[2] or heading[1])


def _line_count(heading: re.Match[str]) -> int:
    return _last_line(heading) - int(heading[1]) + 1


def _with_cuts_marked(lines: list[str]) -> list[str]:
    """Removes the digest of each region that is cut.

    A digest lets the model replace a symbol, which it must have seen whole.
    """
    marked = list(lines)
    headings = _headings(lines)
    shown = 0
    for index in reversed(range(len(lines))):
        heading = headings.get(index)
        if not heading:
            shown += 1
            continue
        last_shown = int(heading[1]) + shown - 1
        if any(int(last) > last_shown for last in _GUARDED_SPAN.findall(lines[index])):
            marked[index] = _DIGEST.sub("", lines[index])
        if _last_line(heading) > last_shown and index + shown + 1 == len(lines):
            marked[index] = f"{_DIGEST.sub('', lines[index])} [cut before line {last_shown + 1}]"
    return marked
