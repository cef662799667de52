"""A Rust file's `mod` declarations, `use` trees and paths. Read from its tokens, since macros hold them too."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from weline_py.languages.code import Code, Span, decoded

_TOKEN = re.compile(rb"\$?(?:r#)?[\w\x80-\xff]+|::|\S")
_NOT_CODE = ("line_comment", "block_comment", "string_literal", "raw_string_literal", "char_literal")
_PATH_ATTRIBUTE = re.compile(rb'#\[\s*(?:cfg_attr\([^\]]*?)?path\s*=\s*"([^"]+)"')
_WORD = re.compile(r"\$crate|(?:r#)?[^\W\d]\w*")
Inner = tuple[str, ...]  # The `mod` blocks around a place.


class Token(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(eq=False)
class UseTree:
    start: int
    end: int = 0
    segments: list[Token] = field(default_factory=list)
    branches: list["UseTree"] | None = None
    is_glob: bool = False
    alias: str = ""
    is_rooted: bool = False  # It starts with `::`.

    def leaves(self, prefix: tuple[str, ...] = ()) -> list[tuple[tuple[str, ...], "UseTree"]]:
        names = (*prefix, *(segment.text for segment in self.segments))
        if self.branches is not None:
            return [leaf for branch in self.branches for leaf in branch.leaves(names)]
        if len(names) > 1 and names[-1] == "self":
            names = names[:-1]
        return [(names, self)]


@dataclass(eq=False)
class Statement:
    inner: Inner
    start: int  # With its attributes and doc comment.
    visibility: Span  # Empty, and at the keyword, when it is private.
    keyword: int
    end: int
    in_macro: bool


@dataclass(eq=False)
class UseDeclaration(Statement):
    tree: UseTree


@dataclass(eq=False)
class ModuleDeclaration(Statement):
    name: Token
    body: int | None  # The offset of its opening brace.
    path_attribute: Span | None


class Path(NamedTuple):
    inner: Inner
    segments: list[Token]
    is_rooted: bool
    is_open: bool  # A macro's variable follows, as in `cart::$kind`.


class RustFile:
    def __init__(self, code: Code) -> None:
        self.code = code
        bare = bytearray(code.data)
        for node in code.find(*_NOT_CODE):
            bare[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
        self.tokens = [Token(decoded(match[0]), *match.span()) for match in _TOKEN.finditer(bytes(bare))]
        self.declarations: list[ModuleDeclaration] = []
        self.uses: list[UseDeclaration] = []
        self.paths: list[Path] = []
        self._read()

    @cached_property
    def words(self) -> set[str]:
        return {token.text for token in self.tokens}

    def text_at(self, position: int) -> str:
        return self.tokens[position].text if 0 <= position < len(self.tokens) else ""

    def inner_at(self, offset: int) -> Inner:
        blocks = (one for one in self.declarations if one.body is not None and one.body < offset < one.end)
        return tuple(one.name.text for one in blocks)

    def attributes(self, statement: Statement) -> str:
        return self.code.between(statement.start, statement.visibility[0])

    def _read(self) -> None:
        braces: list[ModuleDeclaration | None] = []
        position = 0
        while position < len(self.tokens):
            text = self.text_at(position)
            is_keyword = text in ("mod", "use")
            following = self.text_at(position + 1)
            if text == "{":
                braces.append(None)
            elif text == "}" and braces:
                if block := braces.pop():
                    block.end = self.tokens[position].end
            elif text == "mod" and _WORD.fullmatch(following) and self.text_at(position + 2) in (";", "{"):
                self.declarations.append(self._declaration(position, _inner(braces)))
                position += 2
                if self.text_at(position) == "{":
                    braces.append(self.declarations[-1])
            elif text == "use":
                position = self._use(position, _inner(braces)) or position
            elif following == "::" and _WORD.fullmatch(text) and not is_keyword and text not in _BEFORE_ROOTED:
                position = self._path(position, _inner(braces)) - 1
            position += 1

    def _statement(self, position: int, kind: str) -> tuple[int, Span, int, bool]:
        keyword = self.tokens[position].start
        first = position
        if self.text_at(position - 1) == ")":
            opening = next((at for at in range(position, max(position - 20, 0), -1) if self.text_at(at) == "("), 0)
            first = opening - 1 if self.text_at(opening - 1) == "pub" else position
        elif self.text_at(position - 1) == "pub":
            first = position - 1
        visibility_end = self.tokens[position - 1].end if first < position else keyword
        visibility = (self.tokens[first].start, visibility_end)
        node = self.code.around(keyword, kind, "token_tree")
        if node is None or node.type != kind:
            return visibility[0], visibility, keyword, True
        return _start_with_attributes(self.code, node), visibility, keyword, False

    def _declaration(self, position: int, inner: Inner) -> ModuleDeclaration:
        start, visibility, keyword, in_macro = self._statement(position, "mod_item")
        last = self.tokens[position + 2]
        above = self.code.line_start(self.code.line_start(start) - 1) if in_macro else start
        attribute = _PATH_ATTRIBUTE.search(self.code.data, above, keyword)
        if attribute and b";" in self.code.data[attribute.end() : keyword] and in_macro:
            attribute = None
        body = last.start if last.text == "{" else None
        name = self.tokens[position + 1]
        return ModuleDeclaration(
            inner, start, visibility, keyword, last.end, in_macro, name, body, attribute and attribute.span(1)
        )

    def _use(self, position: int, inner: Inner) -> int | None:
        """The position of its semicolon. None for what a macro's variables make unreadable."""
        if not self.text_at(position + 1):
            return None
        tree, end = self._tree(position + 1)
        if self.text_at(end) != ";":
            return None
        start, visibility, keyword, in_macro = self._statement(position, "use_declaration")
        self.uses.append(UseDeclaration(inner, start, visibility, keyword, self.tokens[end].end, in_macro, tree))
        return end

    def _tree(self, position: int) -> tuple[UseTree, int]:
        tree = UseTree(self.tokens[position].start, is_rooted=self.text_at(position) == "::")
        position += tree.is_rooted
        while _WORD.fullmatch(self.text_at(position)):
            tree.segments.append(self.tokens[position])
            position += 1
            if self.text_at(position) != "::":
                break
            position += 1
        if self.text_at(position) == "*":
            tree.is_glob = True
            position += 1
        elif self.text_at(position) == "as":
            tree.alias = self.text_at(position + 1)
            position += 2
        elif self.text_at(position) == "{":
            tree.branches = []
            while self.text_at(position) in ("{", ",") and self.text_at(position + 1) not in ("}", ""):
                branch, position = self._tree(position + 1)
                tree.branches.append(branch)
            position += 2 if self.text_at(position) in ("{", ",") else 1
        tree.end = self.tokens[min(position, len(self.tokens)) - 1].end
        return tree, position

    def _path(self, position: int, inner: Inner) -> int:
        first = position
        while self.text_at(position + 1) == "::" and _WORD.fullmatch(self.text_at(position + 2)):
            position += 2
        is_rooted = self.text_at(first - 1) == "::"
        follows_type = (
            is_rooted
            and self.tokens[first - 2].end == self.tokens[first - 1].start
            and (self.text_at(first - 2) == ">" or self.text_at(first - 2).startswith("$"))
        )
        if (
            not follows_type
            and self.text_at(first - 1) != "."
            and self.text_at(first - 2) + self.text_at(first - 1) != "(in"
        ):
            is_open = self.text_at(position + 1) == "::" and self.text_at(position + 2).startswith(("$", "{"))
            self.paths.append(Path(inner, self.tokens[first : position + 1 : 2], is_rooted, is_open))
        return position + 1


_BEFORE_ROOTED = ("as", "dyn", "for", "if", "impl", "in", "let", "match", "mut", "return", "where", "const", "pub")


def _inner(braces: list[ModuleDeclaration | None]) -> Inner:
    return tuple(block.name.text for block in braces if block)


def _start_with_attributes(code: Code, node: Node) -> int:
    start = node.start_byte
    above = node.prev_sibling
    while above and (above.type == "attribute_item" or code.text(above).startswith(("///", "/**"))):
        start = above.start_byte
        above = above.prev_sibling
    return start
