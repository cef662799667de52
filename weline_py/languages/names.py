"""The handles of symbols, and the spellings that find them."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from weline_py.languages import traits_of
from weline_py.syntax.model import Outline, Symbol

T = TypeVar("T")
_SEPARATOR = re.compile(r"::|->|[.\\/]|(?<=\w)#|(?<=\w):(?=\w)")
_COMPUTED = re.compile(r"(|.*\.)(\[[^\[\]]+\]|(?<=\w\.)[^\w\s.]+)")
_ORDINAL = re.compile(r"(.*\S)#(\d{1,6})", re.DOTALL)
_FOLDER_MODULES = frozenset({"__init__", "index", "mod", "lib"})


def handles(outline: Outline) -> list[str]:
    """A unique name for each symbol. Those that share a name, such as overloads, are `Cart.add#1`, `Cart.add#2`."""
    separator = traits_of(outline.language).handle_separator
    names = [_plain_handle(symbol, separator) for symbol in outline.symbols]
    totals = Counter(names)
    seen: Counter[str] = Counter()
    for position, name in enumerate(names):
        if totals[name] > 1:
            seen[name] += 1
            names[position] = f"{name}#{seen[name]}"
    return names


def _plain_handle(symbol: Symbol, separator: str) -> str:
    if symbol.kind == "section":
        return symbol.qualified_name
    name = symbol.qualified_name.replace(".", separator)
    return f"impl {name}" if symbol.kind == "impl" else name


def symbol_uid(path: str, kind: str, handle: str) -> str:
    return "sym-" + hashlib.sha256(os.fsencode(f"{path}\0{kind}\0{handle}")).hexdigest()[:40]


@dataclass(frozen=True, slots=True)
class Spelling:
    """A symbol's name as someone wrote it: `save`, `Cart.save()`, `App\\Cart::save`, `pkg.mod.Cart.save#2`."""

    text: str
    parts: tuple[str, ...]
    ordinal: int | None
    impl: bool

    @classmethod
    def parse(cls, written: str) -> "Spelling":
        text = written.strip()
        numbered = _ORDINAL.fullmatch(text)
        ordinal = None
        if numbered:
            text = numbered[1]
            ordinal = int(numbered[2])
        bare = text.removeprefix("impl ").strip("`")
        if not bare.endswith("operator()"):
            # Go writes methods as `(*Server).Serve`; everyone writes calls as `save(...)`.
            bare = re.sub(r"(?<=\w)\(.*\)$", "", re.sub(r"\(\*?(\w+)\)\.", r"\1.", bare))
        # A computed name, such as `[Symbol.iterator]`, is one part, and so is an operator.
        holder = bare
        computed = ""
        if match := _COMPUTED.fullmatch(bare):
            holder, computed = match.groups()
        parts = tuple(filter(None, [*_SEPARATOR.split(holder), computed])) or (text,)
        return cls(text, parts, ordinal, text.startswith("impl "))

    @property
    def names(self) -> set[str]:
        """The bare names to look up: PHP writes a property with `$`, and a heading may hold any character."""
        return {self.parts[-1], self.parts[-1].removeprefix("$"), self.text.rpartition(" > ")[2].lstrip("# ")}

    def fit(self, path: str, outline: Outline, symbol: Symbol) -> int:
        """0 when this does not name the symbol; higher for the closer of two matches."""
        if symbol.kind == "section":
            return _heading_fit(self.text, symbol)
        if self.impl and symbol.kind != "impl":
            return 0
        own = [*symbol.qualified_name.removesuffix(symbol.name).split(".")[:-1], symbol.name]
        same_case = self._ends(own, path, outline.namespace, str)
        if not same_case and not self._ends(own, path, outline.namespace, str.casefold):
            return 0
        return 2 + 4 * same_case + 2 * (symbol.kind != "impl") + (len(self.parts) >= len(own))

    def _ends(self, own: list[str], path: str, namespace: str, fold: Callable[[str], str]) -> bool:
        parts = [fold(part.removeprefix("$")) for part in self.parts]
        own = [fold(part.removeprefix("$")) for part in own]
        if parts[-len(own) :] != own[-len(parts) :]:
            return False
        outer = parts[: -len(own)]
        return not outer or any([fold(p) for p in scope[-len(outer) :]] == outer for scope in _scopes(path, namespace))


def _scopes(path: str, namespace: str) -> list[list[str]]:
    """The ways to write what encloses a file's top level."""
    *folders, file = path.split("/")
    stem = file.rpartition(".")[0] or file
    scopes = [namespace.split("."), [*folders, stem], _SEPARATOR.split(path), folders]
    if "src" in folders:
        inner = folders[folders.index("src") + 1 :]
        if stem not in _FOLDER_MODULES:
            inner.append(stem)
        scopes.append(["crate", *inner])
    return scopes


def _heading_fit(text: str, symbol: Symbol) -> int:
    """A heading ranks below any code of the same name."""
    wanted = text.lstrip("# ").casefold()
    trail = symbol.qualified_name.casefold()
    return int(trail == wanted or trail.endswith(f" > {wanted}"))


def matching_symbols(spelling: Spelling, path: str, outline: Outline) -> list[tuple[int, int]]:
    """(fit, position) of each symbol of one file that the spelling names."""
    names = {name.casefold() for name in spelling.names}
    found = []
    for position, symbol in enumerate(outline.symbols):
        if symbol.kind != "section" and symbol.name.casefold() not in names:
            continue
        if fit := spelling.fit(path, outline, symbol):
            found.append((fit, position))
    if spelling.ordinal is None or not found:
        return found
    all_handles = handles(outline)
    return [(fit, position) for fit, position in found if all_handles[position].endswith(f"#{spelling.ordinal}")]


def closest(matches: Iterable[tuple[int, T]], *, every_scope: bool = False) -> list[T]:
    """Keep the best fits. With `every_scope`, a top-level `save` does not hide `Cart.save`."""
    graded = []
    for fit, item in matches:
        if every_scope and fit > 1:
            fit |= 1
        graded.append((fit, item))
    best = max((fit for fit, _ in graded), default=0)
    return [item for fit, item in graded if fit == best]
