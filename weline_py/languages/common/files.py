"""What a language's rules may ask of the project's files."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from weline_py.languages.naming import folders_above
from weline_py.syntax.model import Definition, Outline, Symbol

if TYPE_CHECKING:
    from weline_py.syntax.sites.reader import Reader


class Table:
    """One outline, by name and by offset."""

    def __init__(self, path: str, outline: Outline) -> None:
        self.path = path
        self.outline = outline
        self._definitions: dict[int, Definition] = {}
        self._named: dict[str, list[int]] = {}

    def symbol(self, position: int) -> Definition:
        # One object for each, because keys that are identical need not be compared.
        if position not in self._definitions:
            self._definitions[position] = Definition(self.path, position, self.outline.symbols[position])
        return self._definitions[position]

    def named(self, name: str) -> list[Definition]:
        if name not in self._named:
            self._named[name] = [at for at, symbol in enumerate(self.outline.symbols) if symbol.name == name]
        return list(map(self.symbol, self._named[name]))

    def children(self, parent: int | None, name: str) -> list[Definition]:
        return [self.symbol(position) for position in self._children.get(parent, {}).get(name, ())]

    def holder(self, symbol: Symbol) -> int | None:
        """A symbol's parent; but for a property that a constructor's parameter declares, the class."""
        parent = None if symbol.parent is None else self.outline.symbols[symbol.parent]
        if parent and symbol.kind == "property" and parent.kind == "method":
            return parent.parent
        return symbol.parent

    def members(self, owner: Definition) -> list[Symbol]:
        """One for each name."""
        return [self.outline.symbols[positions[0]] for positions in self._children.get(owner.position, {}).values()]

    def declared_at(self, offset: int) -> Definition | None:
        position = self._by_offset.get(offset)
        return None if position is None else self.symbol(position)

    def around(self, offset: int) -> Iterator[Definition]:
        """The symbols that hold an offset, innermost first."""
        symbols = self.outline.symbols
        before = bisect_right(symbols, offset, key=lambda symbol: symbol.start_byte)
        position = before - 1 if before else None
        while position is not None:
            if offset < symbols[position].end_byte:
                yield self.symbol(position)
            position = symbols[position].parent

    @cached_property
    def inherited_names(self) -> dict[int, list[str]]:
        names = defaultdict(list)
        for name, kind, owner in self.outline.references:
            if kind == "inherit" and owner is not None:
                names[owner].append(name)
        return dict(names)

    @cached_property
    def _children(self) -> dict[int | None, dict[str, list[int]]]:
        children: dict[int | None, dict[str, list[int]]] = {}
        for position, symbol in enumerate(self.outline.symbols):
            if symbol.kind != "impl":
                children.setdefault(self.holder(symbol), {}).setdefault(symbol.name, []).append(position)
        return children

    @cached_property
    def _by_offset(self) -> dict[int, int]:
        return {symbol.name_byte: at for at, symbol in enumerate(self.outline.symbols) if symbol.kind != "impl"}


class Files(Protocol):
    """The graph answers these from the index."""

    def has(self, path: str) -> bool: ...

    def paths_named(self, name: str) -> list[str]: ...

    def table(self, path: str) -> Table: ...

    def language(self, path: str) -> str: ...

    def content(self, path: str) -> bytes: ...

    def reader(self, path: str) -> "Reader | None": ...

    def parent(self, definition: Definition) -> Definition | None: ...

    def holding(self, word: str) -> frozenset[str]:
        """The files that may hold a word."""

    def defining(self, name: str) -> list[str]:
        """The files that may have a symbol of this name."""

    @property
    def folders(self) -> Mapping[str, list[str]]:
        """The files directly in each folder."""


def distance(origin: str, path: str) -> int:
    """How many steps up from `origin` lead to a folder that holds `path`."""
    if path == origin:
        return 0
    return next(steps for steps, up in enumerate(folders_above(origin), 1) if not up or path.startswith(f"{up}/"))


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path
