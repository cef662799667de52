"""What the syntax layer says about a file. Bytes count from 0, end excluded; lines from 1, inclusive, as in git."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import repeat
from typing import Literal, NamedTuple, TypeVar

SymbolKind = Literal[
    "class",
    "interface",
    "trait",
    "struct",
    "enum",
    "type",
    "module",
    "impl",
    "function",
    "method",
    "property",
    "constant",
    "variable",
    "macro",
    "section",
]
ReferenceKind = Literal["call", "inherit", "import", "use"]

CALLABLE_KINDS = frozenset({"function", "method"})
VALUE_KINDS = frozenset({"variable", "constant", "property"})


class Symbol(NamedTuple):
    """A definition, or a section of a document.

    The span is all that an edit replaces: doc comment, decorators or attributes, and `export` included. It starts
    at its line's start when only indentation precedes it. It ends at its last line's end, before the line ending,
    when only a terminator (`;` or `,`), a comment or blanks follow it.
    """

    name: str
    qualified_name: str  # Dotted, within the file: "Cart.save". Without the file's namespace.
    kind: SymbolKind
    signature: str  # One line, at most 200 characters.
    parent: int | None  # The position of the enclosing symbol in `Outline.symbols`.
    start_byte: int
    end_byte: int
    start_line: int
    end_line: int
    name_byte: int
    name_line: int
    doubt: str = ""  # What leaves its span in doubt, such as "a parse error". Such a symbol has no digest.


# A bare name that a symbol's own code refers to, its kind, and the innermost symbol's position in `Outline.symbols`.
# It is listed once for each owner and kind. A file has thousands, and a plain tuple is loaded twice as fast.
Reference = tuple[str, ReferenceKind, int | None]


class Import(NamedTuple):
    """One name, or one whole module, that a file takes from elsewhere."""

    module: str  # As written: "./util", "..pkg.mod", "App\\Models", "net/http", "crate::io", "stdio.h".
    name: str | None  # The name in that module; "*" for all of its names; None for the module itself.
    alias: str | None  # The name that it has here, when the import states one.
    start_line: int
    end_line: int
    reexport: bool = False


_Record = TypeVar("_Record", Symbol, Import)


def from_rows(kind: type[_Record], rows: Iterable[tuple[object, ...]]) -> tuple[_Record, ...]:
    """Named tuples from plain ones that have every field, with no call of Python code for each."""
    return tuple(map(tuple.__new__, repeat(kind), rows))


@dataclass(frozen=True, slots=True)
class Outline:
    """All that is known of one file's structure. Symbols are in the order of their first bytes, parents first."""

    language: str
    namespace: str = ""  # The package or namespace that the file declares, dotted: "App.Models".
    symbols: tuple[Symbol, ...] = ()
    references: Collection[Reference] = ()
    imports: tuple[Import, ...] = ()


@dataclass(frozen=True, slots=True)
class Definition:
    path: str
    position: int  # In the file's `Outline.symbols`.
    symbol: Symbol = field(hash=False)  # Definitions are keys all over the graph, and a symbol is slow to hash.


@dataclass(frozen=True, slots=True)
class Preamble:
    """The parts that come before a declaration, as byte spans of the file; None where a part is absent."""

    doc: tuple[int, int] | None
    decorators: tuple[int, int] | None
    export: tuple[int, int] | None
