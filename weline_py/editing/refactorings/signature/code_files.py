"""The parsed files that a change of signature reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from weline_py.editing.failures import quoted_line
from weline_py.editing.refactorings.context import Codebase
from weline_py.editing.splicing.splices import Splice
from weline_py.graph import Occurrence, Uses
from weline_py.index import Definition
from weline_py.languages import part
from weline_py.languages.common.signature_model import Function, text
from weline_py.languages.common.signature_rules import SignatureRules
from weline_py.languages.parsing import parse
from weline_py.languages.readers import open_reader
from weline_py.regions import Source
from weline_py.syntax.sites.reader import Reader

_TYPE_KINDS = ("class", "struct", "interface", "type", "enum")


@dataclass(frozen=True, eq=False)
class SignatureFile:
    source: Source
    reader: Reader
    rules: SignatureRules

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def data(self) -> bytes:
        return self.source.data

    def node_at(self, start: int, end: int) -> Node:
        return self.reader.root.named_descendant_for_byte_range(start, end) or self.reader.root

    def function_named(self, start: int, name: str) -> Function | None:
        node = self.node_at(start, start + len(name.encode()))
        if text(node) != name:
            return None
        return self.rules.function_at(node)

    def place(self, offset: int) -> str:
        return f"{self.path}:{self.source.line_of(offset)}"

    def quote(self, offset: int) -> str:
        return f"{self.place(offset)}: {quoted_line(self.data, offset)}"

    def encoded(self, code: str) -> bytes:
        """The code as bytes, with the file's line endings."""
        data = code.encode().replace(b"\r\n", b"\n")
        return data.replace(b"\n", b"\r\n") if self._has_crlf else data

    @cached_property
    def _has_crlf(self) -> bool:
        return b"\r\n" in self.data


def open_code(source: Source) -> SignatureFile | None:
    """None where signatures cannot be changed."""
    parsed = parse(source.path, source.data)
    if parsed is None:
        return None
    module = part(parsed.language, "signatures")
    if module is None:
        return None
    reader = open_reader(source.path, source.data)
    if reader is None:
        return None
    return SignatureFile(source, reader, module.RULES)


class CodeFiles:
    """Each file is read once, so that all offsets into it agree."""

    def __init__(self, codebase: Codebase, known: Mapping[str, bytes]) -> None:
        self.codebase = codebase
        self.contents = dict(known)
        self._opened: dict[str, SignatureFile | None] = {}

    def data(self, path: str) -> bytes:
        if path not in self.contents:
            self.contents[path] = self.codebase.index.read(path) or b""
        return self.contents[path]

    def open(self, path: str) -> SignatureFile | None:
        if path not in self._opened:
            self._opened[path] = open_code(Source(path, self.data(path)))
        return self._opened[path]

    def uses(self, definitions: Sequence[Definition]) -> Uses:
        uses = self.codebase.graph.uses(definitions, contents=self.contents)
        self.contents.update(uses.contents)
        return uses

    def rewriting(self, path: str, start: int, end: int) -> Splice | None:
        """The splice of another operation that replaces this text."""
        splices = self.codebase.splices.get(path, ())
        return next((splice for splice in splices if splice.start <= start and end <= splice.end), None)

    def is_type(self, name: str) -> bool:
        return bool(self._type_definitions(name))

    def _type_definitions(self, name: str) -> list[Definition]:
        if not name.isidentifier():
            return []
        return [found for found in self.codebase.index.definitions(name) if found.symbol.kind in _TYPE_KINDS]

    def types_named(self, name: str) -> list[Node]:
        nodes = []
        for found in self._type_definitions(name):
            file = self.open(found.path)
            if file is None:
                continue
            node = file.node_at(found.symbol.name_byte, found.symbol.name_byte + 1)
            if node.parent and text(node) == name:
                nodes.append(node.parent)
        return nodes


def definition_at(file: SignatureFile, name: Node | None) -> Definition | None:
    for position, symbol in enumerate(file.source.outline.symbols):
        if name and symbol.name_byte == name.start_byte:
            return Definition(file.path, position, symbol)
    return None


def occurrence_at(file: SignatureFile, name: Node, *, certain: bool) -> Occurrence:
    return Occurrence(file.path, file.source.line_of(name.start_byte), *name.byte_range, "reference", certain)
