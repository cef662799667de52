"""The merge conflicts that git has left in a file."""

import re
from typing import NamedTuple

from weline_py.syntax.grammar import Grammar
from weline_py.syntax.literals import bare_code_with, blanked
from weline_py.syntax.parsing import ParsedFile, parse_with

_MARKER = re.compile(rb"^(?:\xef\xbb\xbf)?(?:<{7,}|\|{7,}|={7,}|>{7,})(?: [^\r\n]*+)?(?=\r?$)", re.MULTILINE)
Span = tuple[int, int]


class Conflict(NamedTuple):
    markers: list[Span]

    @property
    def start(self) -> int:
        return self.markers[0][0]

    @property
    def end(self) -> int:
        return self.markers[-1][1]


def find_conflicts(grammar: Grammar | None, data: bytes) -> list[Conflict]:
    """One that is half resolved counts. One that is wholly in a string or a comment, as a test's input is, does not."""
    if b"<<<<<<<" not in data and b">>>>>>>" not in data:
        return []
    conflicts: list[Conflict] = []
    markers: list[Span] = []
    for marker in _MARKER.finditer(data):
        if b"<<<<<<<" in marker[0]:
            conflicts.append(Conflict([marker.span()]))
            markers = conflicts[-1].markers
        elif markers:
            markers.append(marker.span())
        elif marker[0].startswith(b">>>>>>> "):
            conflicts.append(Conflict([marker.span()]))
        if marker[0].startswith(b">"):
            markers = []
    if grammar is None or not conflicts:
        return conflicts
    if not grammar.literals.finds_strings:
        return _outside_strings(conflicts, parse_with(grammar, data))
    code = bare_code_with(grammar, data).code
    return [one for one in conflicts if any(code[end - 1] not in b' "' for _, end in one.markers)]


def _outside_strings(conflicts: list[Conflict], parsed: ParsedFile | None) -> list[Conflict]:
    if parsed is None or parsed.has_errors:
        return conflicts
    holders = [parsed.tree.root_node.descendant_for_byte_range(one.start, one.end) for one in conflicts]
    is_text = [bool(node and re.search("heredoc|string|comment", node.type)) for node in holders]
    return [one for one, in_text in zip(conflicts, is_text, strict=True) if not in_text]


def without_markers(data: bytes, conflicts: list[Conflict]) -> bytes:
    """Both sides then read as code, so a function goes on through its conflict."""
    if not conflicts:
        return data
    result = bytearray(data)
    for conflict in conflicts:
        for start, end in conflict.markers:
            result[start:end] = blanked(data[start:end])
    return bytes(result)
