"""What a change to a symbol may reach, with bounded work. Outlines only, so a method is followed by its name."""

import re

from weline_py.graph.files import distance
from weline_py.graph.model import Caller, Impact
from weline_py.graph.overrides import find_overrides
from weline_py.graph.resolver import Resolver
from weline_py.graph.values import is_type, symbols_among
from weline_py.index import Definition
from weline_py.syntax.sites.terms import Name
from weline_py.syntax.sites.words import find_word
from weline_py.workspace.roles import is_test

_MAX_FILES = 24  # Whose references are read, over all depths. Reading an outline is most of the cost.
_MAX_SYMBOLS = 16  # Whose callers are looked for.
_MAX_SUBTYPE_FILES = 12
# An outline lists calls and the uses of types, but not where a value is read.
_TRACKED_KINDS = ("function", "method", "class", "interface", "trait", "struct", "enum", "type", "macro")
_BEFORE_VALUE = re.compile(rb"(?:^|[(\[{,:=&@.]|\breturn)\s*$")
_BEFORE_MEMBER = re.compile(rb"(?:\.|::|->|[:'\"])$")
_REMARK = re.compile(rb"\s*(?://|/?\*|#)")


def find_impact(resolver: Resolver, definition: Definition, depth: int) -> Impact:
    if is_type(definition):
        subclasses, complete = resolver.hierarchy.descendants(definition, _MAX_SUBTYPE_FILES)
    else:
        family = find_overrides(resolver, definition)
        subclasses, complete = list(family.overriding), family.complete
    walk = _Walk(resolver)
    callers = walk.callers(definition, depth)
    paths = [*(caller.path for caller in callers), *(heir.path for heir in subclasses)]
    tests = dict.fromkeys([*filter(is_test, paths), *walk.unread_tests])
    return Impact(tuple(callers), tuple(subclasses), tuple(tests), complete and walk.complete)


class _Walk:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._files = resolver, resolver.files
        self._read: set[str] = set()
        self.complete = True
        self.unread_tests: list[str] = []  # They name the symbol and its class, but were past the bound.

    def callers(self, start: Definition, depth: int) -> list[Caller]:
        found: dict[tuple[str, Definition | None], Caller] = {}
        queue = [(start, 1)]
        for callee, level in queue:
            for path, caller in self._direct_callers(callee, is_start=level == 1):
                if caller == start or (path, caller) in found:
                    continue
                found[path, caller] = Caller(path, caller, level)
                if caller and level < depth and not is_test(path):
                    if len(queue) < _MAX_SYMBOLS:
                        queue.append((caller, level + 1))
                    else:
                        self.complete = False
        return list(found.values())

    def _direct_callers(self, callee: Definition, *, is_start: bool) -> list[tuple[str, Definition | None]]:
        linker, owner = self._resolver.linkers.of(callee.path), self._resolver.hierarchy.owner(callee)
        if owner and callee.symbol.name in linker.constructors:
            callee, owner = owner, None
        if callee.symbol.kind not in _TRACKED_KINDS or callee.symbol.name.startswith("__"):
            self.complete = False
        callers = []
        for path in self._candidates(callee, owner):
            if path not in self._read and len(self._read) >= _MAX_FILES:
                self.complete = False
                if is_start and is_test(path):
                    self.unread_tests.append(path)
                continue
            self._read.add(path)
            callers += [(path, caller) for caller in self._callers_in(path, callee, owner)]
        # For a method the search can only raise a doubt, so it is of no use once there is one.
        if callee.symbol.kind in ("function", "method") and (self.complete or (is_start and not owner)):
            callers += self._passing_on(callee, owner)
        return callers

    def _passing_on(self, callee: Definition, owner: Definition | None) -> list[tuple[str, Definition | None]]:
        """Where a function is used as a value, as in `map(f, items)`. A method found so only raises a doubt."""
        files, linker, name = self._files, self._resolver.linkers.of(callee.path), callee.symbol.name
        paths = [path for path in files.holding(name) if self._resolver.linkers.of(path) is linker]
        self.complete &= len(paths) <= _MAX_FILES
        word = name.encode()
        found: list[tuple[str, Definition | None]] = []
        if owner and not self.complete:
            return []
        for path in sorted(paths, key=lambda path: (distance(callee.path, path), path))[:_MAX_FILES]:
            data = files.content(path)
            uncalled = (at for at in find_word(data, word) if not data.startswith(b"(", at + len(word)))
            starts = [at for at in uncalled if _may_be_value(data, at, owner is not None)]
            if starts and owner:
                self.complete = False
                return []
            if starts and callee in linker.name(path, Name(name, 0, True)):
                table = files.table(path)
                holders = (next(table.around(at), None) for at in starts if not table.declared_at(at))
                found += [(path, holder) for holder in holders if holder]
        return found

    def _candidates(self, callee: Definition, owner: Definition | None) -> list[str]:
        """The nearest first. Where several types have a member of the name, a file must also name this one's type."""
        files, linkers, name = self._files, self._resolver.linkers, callee.symbol.name
        linker = linkers.of(callee.path)
        paths = files.index.files_referring(name)
        if owner and len(files.defining(name)) > 1:
            declaring = [b for b in self._resolver.hierarchy.lineage(owner) if b and b.path in files.defining(name)]
            naming = {callee.path}.union(*(files.index.files_referring(base.symbol.name) for base in declaring))
            self.complete = self.complete and all(path in naming or linkers.of(path) is not linker for path in paths)
            paths = [path for path in paths if path in naming]
        return sorted(
            (path for path in paths if linkers.of(path) is linker), key=lambda path: distance(callee.path, path)
        )

    def _callers_in(self, path: str, callee: Definition, owner: Definition | None) -> list[Definition | None]:
        table, name = self._files.table(path), callee.symbol.name
        names = {name}
        if owner is None and callee.symbol.parent is None:
            meaning = self._resolver.linkers.of(path).name(path, Name(name, 0, callee.symbol.kind == "function"))
            if symbols_among(meaning) and callee not in meaning and path != callee.path:
                names.clear()
            names.update(item.alias for item in table.outline.imports if item.name == name and item.alias)
        elif owner is None and path != callee.path and callee.symbol.kind != "method":
            return []
        kinds = {(holder, kind) for word, kind, holder in table.outline.references if word in names}
        holders = sorted(
            {holder for holder, kind in kinds if kind != "import"}, key=lambda at: -1 if at is None else at
        )
        # Imported and never called: it is passed on as a value, to code that no outline shows.
        if kinds and not holders:
            self.complete &= any(item.reexport for item in table.outline.imports if item.name == name)
            return [None]
        return [None if holder is None else table.symbol(holder) for holder in holders]


def _may_be_value(data: bytes, start: int, is_member: bool) -> bool:
    before = data[data.rfind(b"\n", 0, start) + 1 : start]
    return bool((_BEFORE_MEMBER if is_member else _BEFORE_VALUE).search(before[-80:])) and not _REMARK.match(before)
