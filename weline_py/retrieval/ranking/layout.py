"""What ranking needs of one file, whatever the task: its chunks, the symbols that own them, and their references."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from weline_py.index.chunks import Chunks
from weline_py.retrieval.ranking.query import Ints
from weline_py.syntax.model import Outline
from weline_py.words.terms import hashes_of, terms_of

_FUNCTIONS = ("function", "method")
_CONSTRUCTORS = frozenset({"__init__", "__construct", "constructor", "initialize", "init", "new"})
_OWNING_LINES = 3  # A shorter value shares its chunk with others.
CHUNK_COLUMNS = ("first", "last", "bytes", "owner", "imports", "declarations")
SYMBOL_COLUMNS = ("name", "parent", "chunk", "bytes", "function", "constructor", "private")


@dataclass(frozen=True, slots=True)
class FileLayout:
    """Symbol 0 stands for the file itself. A name is its `name_key`."""

    vectors: Chunks
    chunks: Ints  # One row for each of `CHUNK_COLUMNS`.
    symbols: Ints  # One row for each of `SYMBOL_COLUMNS`.
    name_terms: Ints  # Two rows: a symbol, and the hash of a term of its name.
    references: Ints  # Two rows: a symbol, and a name that it refers to.


def name_key(name: str) -> int:
    return hash(name.casefold())


def layout_of(chunks: Chunks, outline: Outline) -> FileLayout:
    lines = chunks.lines.tolist()
    count = len(chunks)
    owners = [0] * count
    imports = [0] * count
    declarations = [0] * count
    symbols = [(0, 0, 0, chunks.offsets[-1], False, False, False)]
    term_owners: list[int] = []
    terms: list[int] = []
    for number, symbol in enumerate(outline.symbols, 1):
        home = min(bisect_right(lines, symbol.name_line), count) - 1
        declarations[home] += 1
        is_function = symbol.kind in _FUNCTIONS
        if is_function or symbol.end_line - symbol.start_line > _OWNING_LINES:
            first = bisect_right(lines, symbol.start_line) - 1
            end = min(bisect_right(lines, symbol.end_line), count)
            owners[first:end] = [number] * (end - first)
        key, hashes = _name(symbol.name)
        parent = 0 if symbol.parent is None else symbol.parent + 1
        is_constructor = symbol.name in _CONSTRUCTORS or key == symbols[parent][0]
        is_private = symbol.name.startswith("_") or "private " in symbol.signature
        symbols.append(
            (key, parent, home, symbol.end_byte - symbol.start_byte, is_function, is_constructor, is_private)
        )
        term_owners += [number] * len(hashes)
        terms += hashes
    for item in outline.imports:
        imports[min(bisect_right(lines, item.start_line), count) - 1] += 1
    edges = np.array(lines, np.int64)
    sizes = np.diff(np.array(chunks.offsets, np.int64))
    holders = [0 if owner is None else owner + 1 for _, _, owner in outline.references]
    return FileLayout(
        chunks,
        np.array([edges[:-1], edges[1:] - 1, sizes, owners, imports, declarations], np.int64),
        np.array(symbols, np.int64).T,
        np.array([term_owners, terms], np.int64),
        np.array([holders, [hash(name.casefold()) for name, _, _ in outline.references]], np.int64),
    )


@lru_cache(maxsize=1 << 15)
def _name(name: str) -> tuple[int, tuple[int, ...]]:
    terms = dict.fromkeys(terms_of(name.encode("utf-8", "replace")))
    return name_key(name), tuple(hashes_of(terms))


def joined(tables: list[Ints], shifts: Ints, shifted_row: int) -> Ints:
    """The files' tables side by side, with the numbers in one row counted across the files."""
    table: NDArray[np.int64] = np.concatenate(tables, axis=1)
    table[shifted_row] += np.repeat(shifts, [own.shape[1] for own in tables])
    return table
