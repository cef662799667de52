"""One file before and after a plan: which lines and which symbols differ."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from weline_py.editing.loose_ends.unchanged import Hunk, UnchangedFunctions
from weline_py.index import Definition
from weline_py.languages import is_code
from weline_py.regions import Source
from weline_py.regions.hunks import line_hunks
from weline_py.syntax.model import Symbol

_UNCOMPARED = ("section", "impl")
_CALLABLE = ("function", "method", "macro")
_NEVER_USED = ("_", "init", "main", "__all__")
_WORD = re.compile(r"\w+")
_BRACKET = re.compile(rb"[()]")
_ACCESS = re.compile(r"(?<!\S)(?:private|protected|public|export|pub(?:\([^)]*\))?) ")
_OPEN = ("public ", "export ", "pub ", "pub(crate) ")
_LIST_BYTES = 4000
_NAME_TO_LIST_BYTES = 200


class FileRevision:
    """`new` is None for a deleted file, and has another path for a moved one."""

    def __init__(self, old: Source, new: Source | None) -> None:
        self.old = old
        self.new = new

    @cached_property
    def hunks(self) -> list[Hunk]:
        return [Hunk(*pair) for pair in line_hunks(self.old.data, self.new.data if self.new else b"")]

    @cached_property
    def removed_text(self) -> bytes:
        """The old lines of all hunks."""
        starts = self.old.line_starts
        return b"".join(self.old.data[starts[hunk.old.start - 1] : starts[hunk.old.stop - 1]] for hunk in self.hunks)

    @property
    def unchanged(self) -> UnchangedFunctions | None:
        """None where the versions must be read whole."""
        return self._unchanged_and_excerpt[0]

    @property
    def old_excerpt(self) -> Source:
        """The old version, perhaps without some functions that the new one has too. Its offsets are its own."""
        return self._unchanged_and_excerpt[1]

    def hunk_at(self, line: int) -> Hunk | None:
        return next((hunk for hunk in self.hunks if line in hunk.old), None)

    def new_line(self, line: int) -> int:
        """For an old line that no hunk holds."""
        return line + sum(len(hunk.new) - len(hunk.old) for hunk in self.hunks if hunk.old.stop <= line)

    def removed(self) -> Iterator[list[Definition]]:
        """Outermost symbols only: a renamed class keeps its members."""
        if self.new and _qualified_names(self.old_excerpt) <= _qualified_names(self.new):
            return
        gone = self._before.keys() - self._after.keys()
        for name, definitions in self._before.items():
            if name in gone and name.rpartition(".")[0] not in gone and name not in _NEVER_USED:
                yield definitions

    def with_changed_signature(self, renamed: Mapping[str, str]) -> Iterator[list[Definition]]:
        """New definitions that are called in another way. One more overload, or a renamed type, changes no call."""
        old = self.old_excerpt
        new = self.new
        if new is None:
            return
        for name in _with_other_headers(old, new):
            definitions = self._in_old_excerpt.get(name)
            if not definitions or name not in self._after or definitions[0].symbol.kind not in _CALLABLE:
                continue
            now = [found.symbol for found in self._after[name]]
            before = {_call_shape(old, _opened(found.symbol, now), renamed) for found in definitions}
            if not before <= {_call_shape(new, symbol, renamed) for symbol in now}:
                yield self._after[name]

    def added(self, bare_name: str) -> Iterator[Definition]:
        for name, definitions in self._after.items():
            namesakes = [found for found in definitions if found.symbol.name == bare_name]
            if namesakes and name not in self._in_old_excerpt and name not in self._before:
                yield from namesakes

    @cached_property
    def _unchanged_and_excerpt(self) -> tuple[UnchangedFunctions | None, Source]:
        old = self.old
        new = self.new
        if new is None or not old.data or old.language != new.language or not is_code(new.language):
            return None, old
        unchanged = UnchangedFunctions(old, new, self.hunks)
        if not unchanged:
            return None, old
        excerpt = old if old.has_outline else Source(old.path, unchanged.excerpt_to_confirm())
        if excerpt.language == old.language and unchanged.are_confirmed_by(excerpt.outline):
            return unchanged, excerpt
        return None, old

    @cached_property
    def _in_old_excerpt(self) -> dict[str, list[Definition]]:
        return _by_qualified_name(self.old_excerpt)

    @cached_property
    def _before(self) -> dict[str, list[Definition]]:
        return _by_qualified_name(self.old)

    @cached_property
    def _after(self) -> dict[str, list[Definition]]:
        return _by_qualified_name(self.new) if self.new else {}


def end_of_list(data: bytes, name_end: int) -> int:
    """Where the parameters or arguments that follow a name end; `name_end` if none do."""
    opening = data.find(b"(", name_end, name_end + _NAME_TO_LIST_BYTES)
    if opening < 0 or b"\n" in data[name_end:opening]:
        return name_end
    depth = 0
    for bracket in _BRACKET.finditer(data, opening, opening + _LIST_BYTES):
        depth += 1 if bracket[0] == b"(" else -1
        if not depth:
            return bracket.end()
    return name_end


def _by_qualified_name(source: Source) -> dict[str, list[Definition]]:
    found = defaultdict(list)
    for position, symbol in enumerate(source.outline.symbols):
        if symbol.kind not in _UNCOMPARED:
            found[symbol.qualified_name].append(Definition(source.path, position, symbol))
    return dict(found)


def _qualified_names(source: Source) -> set[str]:
    return {symbol.qualified_name for symbol in source.outline.symbols if symbol.kind not in _UNCOMPARED}


def _with_other_headers(old: Source, new: Source) -> list[str]:
    """The qualified names whose signatures or parameters may differ, in the old version's order."""
    now = {(symbol.qualified_name, symbol.signature): symbol for symbol in new.outline.symbols}
    differing = set()
    for symbol in old.outline.symbols:
        successor = now.get((symbol.qualified_name, symbol.signature))
        if successor is None or not _has_same_parameters(old, symbol, new, successor):
            differing.add(symbol.qualified_name)
    if not differing:
        return []
    names = (symbol.qualified_name for symbol in old.outline.symbols)
    return list(dict.fromkeys(filter(differing.__contains__, names)))


def _has_same_parameters(old: Source, symbol: Symbol, new: Source, successor: Symbol) -> bool:
    """Most symbols are the same throughout, which is quicker to see."""
    if old.data[symbol.name_byte : symbol.end_byte] == new.data[successor.name_byte : successor.end_byte]:
        return True
    return _name_and_parameters(old, symbol) == _name_and_parameters(new, successor)


def _name_and_parameters(source: Source, symbol: Symbol) -> bytes:
    return source.data[symbol.name_byte : end_of_list(source.data, symbol.name_byte)]


def _opened(old: Symbol, successors: list[Symbol]) -> Symbol:
    """With its successor's signature, if that is only open to more callers."""
    was = _ACCESS.findall(old.signature)[:1]
    for new in successors:
        is_open = any(word in _OPEN for word in _ACCESS.findall(new.signature)[:1])
        is_wider = was == ["private "] or (is_open and was != ["pub "])
        if is_wider and _ACCESS.sub("", old.signature, 1) == _ACCESS.sub("", new.signature, 1):
            return old._replace(signature=new.signature)
    return old


def _call_shape(source: Source, symbol: Symbol, renamed: Mapping[str, str]) -> str:
    """An outline cuts a long signature short, so the parameters are read from the file. Layout does not count."""

    def squeezed(text: str) -> str:
        return "".join(_WORD.sub(lambda word: renamed.get(word[0], word[0]), text).split()).replace(",)", ")")

    signature = squeezed(symbol.signature)
    parameters = squeezed(_name_and_parameters(source, symbol).decode("utf-8", "replace"))
    return signature if parameters in signature else parameters
