"""A file's bytes with its syntax tree, and the offsets and spans that rewriting its imports needs."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

Span = tuple[int, int]
_INDENT = re.compile(rb"[ \t]*")
_REST_OF_LINE = re.compile(rb"[ \t]*(?:\r?\n|\Z)")
_BLANK_LINE = re.compile(rb"[ \t]*\r?\n")


def decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def span(node: Node) -> Span:
    return node.start_byte, node.end_byte


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order of the text."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        stack += reversed(current.children)


def ancestors(node: Node) -> Iterator[Node]:
    """Innermost first."""
    outer = node.parent
    while outer is not None:
        yield outer
        outer = outer.parent


def is_field(node: Node, name: str) -> bool:
    return node.parent is not None and node in node.parent.children_by_field_name(name)


def parent_type(node: Node) -> str:
    return node.parent.type if node.parent else ""


def children(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types] if node else []


class Code:
    def __init__(self, path: str, data: bytes, root: Node) -> None:
        self.path = path
        self.data = data
        self.root = root

    @cached_property
    def nodes(self) -> list[Node]:
        return list(descendants(self.root))

    @cached_property
    def newline(self) -> str:
        return "\r\n" if b"\r\n" in self.data else "\n"

    def find(self, *types: str) -> list[Node]:
        return [node for node in self.nodes if node.type in types]

    def text(self, node: Node | None) -> str:
        return self.between(*span(node)) if node else ""

    def between(self, start: int, end: int) -> str:
        return decoded(self.data[start:end])

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def around(self, offset: int, *types: str) -> Node | None:
        """The innermost node of some types that holds a byte."""
        node = self.root.descendant_for_byte_range(offset, offset + 1)
        holders = [node, *ancestors(node)] if node else []
        return next((holder for holder in holders if holder.type in types), None)

    def place(self, offset: int) -> str:
        line = self.data.count(b"\n", 0, offset) + 1
        return f"{self.path}:{line}"

    def line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """The offset just before the line break."""
        end = self.data.find(b"\n", offset)
        if end < 0:
            return len(self.data)
        return end - 1 if self.data.endswith(b"\r", 0, end) else end

    def indent(self, offset: int) -> str:
        blanks = _INDENT.match(self.data, self.line_start(offset))
        return decoded(blanks[0]) if blanks else ""

    def starts_line(self, offset: int) -> bool:
        return not self.data[self.line_start(offset) : offset].removeprefix(b"\xef\xbb\xbf").strip()

    def with_line(self, start: int, end: int) -> Span:
        """What to delete with a statement: its lines if it has them to itself, and a blank line that would double."""
        rest = _REST_OF_LINE.match(self.data, end)
        first = self.line_start(start)
        if not rest or self.data[first:start].strip():
            return start, end
        follows_blank = first == 0 or not self.data[self.line_start(first - 1) : first].strip()
        blank = _BLANK_LINE.match(self.data, rest.end()) if follows_blank else None
        return first, (blank or rest).end()

    def without_items(self, items: Sequence[Span], dropped: Sequence[Span]) -> list[Span]:
        """What to delete from a list with commas, of which at least one item stays."""
        last_kept = max(item for item in items if item not in dropped)
        spans = []
        for position, item in enumerate(items):
            if item not in dropped:
                continue
            rest = self.data[item[1] : self.line_end(item[1])]
            if self.starts_line(item[0]) and re.fullmatch(rb",\s*(?:(?:#|//).*)?", rest):
                spans.append((self.line_start(item[0]), self.data.index(b"\n", item[1]) + 1))
            elif item < last_kept:
                spans.append((item[0], items[position + 1][0]))
            else:
                spans.append((items[position - 1][1], item[1]))
        return spans
