"""The project's files as the graph reads them: outlines to look names up in, and parsed trees."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from weline_py.graph.readers import Readers
from weline_py.index import Definition, Index
from weline_py.index.document import rows_in
from weline_py.languages.common.files import Table
from weline_py.languages.naming import folders_above
from weline_py.syntax.model import Outline
from weline_py.syntax.sites.terms import UNKNOWN, Term
from weline_py.syntax.sites.words import find_word

if TYPE_CHECKING:
    from weline_py.syntax.sites.reader import Reader


class GraphFiles:
    """The index at one revision, with `changed` in the place of the bytes that it holds."""

    def __init__(self, index: Index, readers: Readers, changed: Mapping[str, bytes]) -> None:
        self.index = index
        self._readers = readers
        self._changed = changed
        self._tables: dict[str, Table] = {}
        self.rows = 0  # Of the outlines that are held.
        self._contents = dict(changed)
        self._holding: dict[str, frozenset[str]] = {}
        self._defining: dict[str, list[str]] = {}
        self._referring: dict[str, list[str]] = {}

    def has(self, path: str) -> bool:
        return path in self._changed or self.index.has(path)

    def paths_named(self, name: str) -> list[str]:
        return self.index.paths_named(name)

    def is_changed(self, path: str) -> bool:
        return path in self._changed

    def table(self, path: str) -> Table:
        if path not in self._tables:
            data = self._changed.get(path)
            outline = self.index.outline(path) if data is None else self.index.outline_for(path, data)
            self._tables[path] = Table(path, outline or Outline("text"))
            self.rows += rows_in(self._tables[path].outline)
        return self._tables[path]

    def language(self, path: str) -> str:
        record = self.index.record(path)
        return record.language if record and path not in self._changed else self.table(path).outline.language

    def content(self, path: str) -> bytes:
        if path not in self._contents:
            self._contents[path] = self.index.content(path) or b""
            self.rows += len(self._contents[path]) // 150
        return self._contents[path]

    def reader(self, path: str, data: bytes | None = None) -> "Reader | None":
        """`data` is the file's content, from a caller that already has it."""
        if data is not None:
            self._contents[path] = data
        return self._readers.whole(path, self.content(path))

    def reader_at(self, path: str, offsets: Sequence[int], data: bytes | None = None) -> "Reader | None":
        """Only for questions about what is at these offsets, which are in order."""
        if data is not None:
            self._contents[path] = data
        return self._readers.around(path, self.content(path), offsets)

    def term_at(self, definition: Definition) -> Term:
        """What the syntax says of a symbol's name where it is declared."""
        name = definition.symbol.name.encode()
        start = definition.symbol.name_byte
        reader = self.reader_at(definition.path, find_word(self.content(definition.path), name))
        if reader is None:
            return UNKNOWN
        return reader.site(start, start + len(name)).term

    def offsets_for_field(self, owner: Definition, name: str) -> list[int]:
        """What a reader must know to tell what a class assigns to a field. The class may be inside a method."""
        return sorted([owner.symbol.name_byte, *find_word(self.content(owner.path), name.encode())])

    def parent(self, definition: Definition) -> Definition | None:
        position = self.table(definition.path).holder(definition.symbol)
        return None if position is None else self.table(definition.path).symbol(position)

    def holding(self, word: str) -> frozenset[str]:
        """The files that may hold a word."""
        if word not in self._holding:
            self._holding[word] = frozenset(self.index.files_with_word(word)).union(self._changed)
        return self._holding[word]

    def defining(self, name: str) -> list[str]:
        """The files that may have a symbol of this name."""
        if name not in self._defining:
            self._defining[name] = sorted({*self.index.files_defining(name), *self._changed})
        return self._defining[name]

    def referring(self, name: str) -> list[str]:
        """The indexed files whose outlines refer to this name."""
        if name not in self._referring:
            self._referring[name] = self.index.files_referring(name)
            self.rows += len(self._referring[name]) // 20
        return self._referring[name]

    @cached_property
    def folders(self) -> Mapping[str, list[str]]:
        """The files directly in each folder. Costs a pass over all paths."""
        folders: dict[str, list[str]] = {}
        for path in self.index.paths():
            folder = path.rpartition("/")[0]
            if folder not in folders:
                for outer in folders_above(path):
                    folders.setdefault(outer, [])
            folders[folder].append(path)
        return folders
