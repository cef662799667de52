"""How far a symbol reaches beyond its node: wrappers, decorators, doc comment, indentation and the rest of its line."""

import re
from bisect import bisect_left
from typing import NamedTuple

from tree_sitter import Node

from weline_py.syntax.declarations import Captures, DefinitionNode
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.model import Preamble
from weline_py.syntax.source import BLANKS, INDENT, SourceLines, skip

_TERMINATOR = re.compile(rb"[ \t]*(?:[;,][ \t]*)?")
_GUARDING_SEMICOLON = re.compile(rb";[ \t]*[(\[`+/<-]")
_EXPORT = re.compile(rb"export(?:\s+default\b)?(?=\s+[\w@/{(\[<'\"`$])")
# Comments that speak of the whole file, or to a tool about a stretch of it.
_NOT_DOC = re.compile(
    rb"#!|//!|/\*!|///\s*<reference\b|//go:build\b|// \+build\b|//\s*#?(?:end)?region\b|// MARK:"
    rb"|#\s*(?:frozen_string_literal|typed):"
)
_LICENCE = re.compile(rb"SPDX-|Copyright (?:\(|\d|\xc2\xa9|[A-Z])|\([cC]\) \d|@license\b")
_LICENCE_COMMENTS = 3
_LICENCE_BYTES = 120
_ENCODING = re.compile(rb"#.*?coding[:=]")


class Extent(NamedTuple):
    """A declaration with its wrappers, such as `export const ...;` around a variable."""

    start: int
    end: int
    holds_error: bool


class Spans:
    def __init__(self, source: SourceLines, captures: Captures, grammar: Grammar) -> None:
        self._source = source
        self._data = source.data
        self._wrappers = grammar.wrappers
        self._comment_ends = self._ends_by_start(captures.get("comment", []))
        self._decorator_ends = self._ends_by_start(captures.get("decorator", []))
        self._comment_starts = {end: start for start, end in self._comment_ends.items()}
        self._decorator_starts = {end: start for start, end in self._decorator_ends.items()}
        self._comments = sorted(self._comment_ends)
        self._licence_end = self._find_licence_end()
        self._only_children: dict[tuple[int, str], bool] = {}

    def extent(self, definition: DefinitionNode) -> Extent:
        declared = definition.declared
        node = declared.node
        if declared.first or declared.last:
            first = declared.first or node
            end = self._source.skip_blanks_back(declared.end_byte)
            return Extent(first.start_byte, max(first.start_byte, end), _has_error_up_to(first, end))
        while parent_types := self._wrappers.get(node.type):
            parent = node.parent
            if parent is None or parent.type not in parent_types or not self._holds_only(parent, node.type):
                break
            node = parent
        start = node.start_byte
        return Extent(start, max(start, self._source.skip_blanks_back(self._end_of(node))), node.has_error)

    def _end_of(self, node: Node) -> int:
        """In code without semicolons, one at the start of a line guards the statement after it."""
        end = node.end_byte
        if not _GUARDING_SEMICOLON.match(self._data, end - 1):
            return end
        if self.with_indentation(end - 1) != self._source.line_start(end - 1):
            return end
        before = node.descendant_for_byte_range(end - 1, end)
        before = before.prev_sibling if before else None
        while before and before.is_extra:
            before = before.prev_sibling
        return before.end_byte if before else end

    def start(self, offset: int, floor: int) -> int:
        """The start of the doc comment and decorators of the declaration at `offset`, not before `floor`."""
        source = self._source
        start = offset
        position = offset
        attached = True
        while (end := source.skip_blanks_back(position)) > floor:
            if (found := self._decorator_starts.get(end, -1)) >= floor:
                start = found
                attached = True
            elif (found := self._comment_starts.get(end, -1)) >= floor:
                attached = attached and end > self._licence_end and self._documents(found, end, position, offset)
                if attached:
                    start = found
            else:
                break
            position = found
        return start

    def with_indentation(self, offset: int) -> int:
        line_start = self._source.line_start(offset)
        return line_start if skip(INDENT, self._data, line_start) == offset else offset

    def end(self, offset: int) -> int:
        """The end of the line, when only a terminator, comments or blanks follow `offset`."""
        if self._data[offset : offset + 1] == b"\n":
            return offset
        line_end = self._source.line_end(self._source.line_of(offset))
        position = skip(_TERMINATOR, self._data, offset)
        while position < line_end and position in self._comment_ends:
            position = skip(_TERMINATOR, self._data, self._comment_ends[position])
        return line_end if position == line_end else offset

    def after_decorators(self, offset: int) -> int:
        while end := self._decorator_ends.get(offset) or self._comment_ends.get(offset):
            offset = skip(BLANKS, self._data, end)
        return offset

    def without_comments(self, start: int, end: int) -> bytes:
        position = bisect_left(self._comments, start)
        if position == len(self._comments) or self._comments[position] >= end:
            return self._data[start:end]
        comments = self._comments[position : bisect_left(self._comments, end)]
        starts = [start, *(self._comment_ends[comment] for comment in comments)]
        return b" ".join(self._data[first:last] for first, last in zip(starts, [*comments, end], strict=True))

    def preamble(self, start: int, name_byte: int, *, exports: bool) -> Preamble:
        comments: list[tuple[int, int]] = []
        decorators: list[tuple[int, int]] = []
        export = None
        position = skip(BLANKS, self._data, start)
        while position < name_byte:
            if end := self._decorator_ends.get(position):
                # Those after `export` cannot be moved apart from it.
                if export:
                    break
                decorators.append((position, end))
            elif end := self._comment_ends.get(position):
                if export:
                    break
                comments.append((position, end))
            elif exports and not export and (keywords := _EXPORT.match(self._data, position)):
                export = keywords.span()
                end = keywords.end()
            else:
                break
            position = skip(BLANKS, self._data, end)
        if decorators:
            above = [comment for comment in comments if comment < decorators[0]]
            comments = above or [comment for comment in comments if comment > decorators[-1]]
        return Preamble(_hull(comments), _hull(decorators), export)

    def _find_licence_end(self) -> int:
        """A licence at the top belongs to the file, even where it touches the first declaration."""
        for start in self._comments[:_LICENCE_COMMENTS]:
            if start < _LICENCE_BYTES and _LICENCE.search(self._data, start, end := self._comment_ends[start]):
                while not self._data.startswith(b"/*", start) and _continues(self._data, end, self._comment_ends):
                    end = self._comment_ends[skip(BLANKS, self._data, end)]
                return end
        return 0

    def _documents(self, start: int, end: int, following: int, declaration: int) -> bool:
        """Whether a comment has its line to itself, directly above `following`."""
        source = self._source
        data = self._data
        line_start = source.line_start(start)
        if data.count(b"\n", end, following) > 1 or skip(INDENT, data, line_start) != start:
            return False
        if _NOT_DOC.match(data, start) or (source.line_of(start) <= 2 and _ENCODING.match(data, start, end)):
            return False
        # A line comment that is indented further ends the block above, or continues a trailing comment.
        return data.startswith(b"/*", start) or start - line_start <= declaration - source.line_start(declaration)

    def _holds_only(self, parent: Node, child_type: str) -> bool:
        key = parent.id, child_type
        if key not in self._only_children:
            types = [child.type for child in parent.children]
            # A group in parentheses keeps its members' spans apart from its own, even with one member.
            self._only_children[key] = types.count(child_type) == 1 and "(" not in types
        return self._only_children[key]

    def _ends_by_start(self, nodes: list[Node]) -> dict[int, int]:
        ends = {}
        for node in nodes:
            start, end = node.byte_range
            end = self._source.skip_blanks_back(end)
            if start < end:
                ends[start] = end
        return ends


def _has_error_up_to(first: Node, end: int) -> bool:
    node: Node | None = first
    while node and node.start_byte <= end:
        if node.has_error:
            return True
        node = node.next_sibling
    return False


def _continues(data: bytes, end: int, comments: dict[int, int]) -> bool:
    following = skip(BLANKS, data, end)
    return following in comments and data.count(b"\n", end, following) == 1 and not data.startswith(b"/*", following)


def _hull(spans: list[tuple[int, int]]) -> tuple[int, int] | None:
    return (spans[0][0], spans[-1][1]) if spans else None
