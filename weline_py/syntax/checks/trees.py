"""Errors in a tree-sitter tree, less those that the old file had."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process
from tree_sitter import Node

from weline_py.syntax.checks.verdict import SyntaxFault, Verdict
from weline_py.syntax.parsing import parse
from weline_py.syntax.source import Source

_SAME_LINE_SIMILARITY = 60
_MAX_COMPARED = 200
_QUOTED_BYTES = 40
_TOO_SLOW = Verdict(checked=False, note="too slow to parse")


class _Error(NamedTuple):
    fault: SyntaxFault
    line_text: bytes  # Identifies an error when its line moves.


def check_tree(path: str, old: bytes | None, new: bytes) -> Verdict:
    errors = _errors(path, new)
    if not errors:
        return _TOO_SLOW if errors is None else Verdict()
    known = _errors(path, old) if old else []
    if known is None:
        return _TOO_SLOW
    note = "the grammar rejected parts of it before the edit" if known else ""
    return Verdict(tuple(error.fault for error in _added(known, errors)), note=note)


def _added(known: list[_Error], errors: list[_Error]) -> Iterator[_Error]:
    """An old error excuses one new error: on the same line of text, or on a line that was edited a little."""
    unmatched = Counter(error.line_text for error in known)
    fresh = []
    for error in errors:
        if unmatched[error.line_text]:
            unmatched[error.line_text] -= 1
        else:
            fresh.append(error)
    gone = list(unmatched.elements())[:_MAX_COMPARED]
    for error in fresh:
        if like := process.extractOne(error.line_text, gone, scorer=fuzz.ratio, score_cutoff=_SAME_LINE_SIMILARITY):
            del gone[like[2]]
        else:
            yield error


def _errors(path: str, data: bytes) -> list[_Error] | None:
    parsed = parse(path, data)
    if parsed is None:
        return None
    if not parsed.tree.root_node.has_error:
        return _dropped_tail(parsed.tree.root_node, data) if parsed.language == "kotlin" else []
    source, errors = Source(data), {}
    for node in _faulty_nodes(parsed.tree.root_node):
        if (line := source.line_of(node.start_byte)) not in errors:
            errors[line] = _error_at(source, line, _describe(node, data))
    return list(errors.values())


def _error_at(source: Source, line: int, message: str) -> _Error:
    start = source.line_starts[line - 1]
    text = source.data[start : min(source.line_end(line), start + _MAX_COMPARED)].strip()
    return _Error(SyntaxFault(line, message), text)


def _dropped_tail(root: Node, data: bytes) -> list[_Error]:
    """Kotlin's grammar can take a stray bracket for the end of the file, and report no error."""
    tail = data[root.children[-1].end_byte :].lstrip(b"; \t\r\n\f") if root.children else b""
    if not tail:
        return []
    source = Source(data)
    return [_error_at(source, source.line_of(len(data) - len(tail)), "cannot parse the rest of the file")]


def _faulty_nodes(root: Node) -> Iterator[Node]:
    """Innermost first: an error that wraps others is often the whole file, and says nothing of where."""
    pending = [(root, False)]
    while pending:
        node, opened = pending.pop()
        inner = [] if opened else [child for child in node.children if child.has_error]
        if not inner:
            yield node
            continue
        if node.is_error:
            pending.append((node, True))
        pending += [(child, False) for child in reversed(inner)]


def _describe(node: Node, data: bytes) -> str:
    if node.is_missing:
        return f"missing `{node.type}`"
    start = data[node.start_byte : min(node.end_byte, node.start_byte + _QUOTED_BYTES)].split(b"\n")[0].strip()
    last_line = node.end_point.row + 1
    reach = f", up to line {last_line}" if last_line > node.start_point.row + 1 else ""
    return f"cannot parse from `{start.decode('utf-8', 'replace')}`{reach}"
