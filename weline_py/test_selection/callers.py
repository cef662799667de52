"""Follow the callers of changed symbols outwards to the tests, the surest first.

It reads only stored outlines. `Graph.impact` parses each caller's file, which takes longer than a whole edit.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from weline_py.graph.members import BUILTIN_MEMBERS
from weline_py.graph.nearness import nearest_first
from weline_py.languages.common.files import Table
from weline_py.languages.common.testing import stem_of
from weline_py.syntax.model import CALLABLE_KINDS, Outline, Symbol
from weline_py.syntax.sites.words import find_word
from weline_py.test_selection.suite import Suite, family_of_file
from weline_py.workspace.roles import is_auxiliary, is_test

Lines = Sequence[tuple[int, int]]

_MOST_SYMBOLS = 120
_MOST_FILES_OF_CODE = 12  # For one symbol.
_MOST_TEST_FILES = 200
_LEAST_WEIGHT = 0.03
_CALLER = 0.8  # Not every run of a caller makes the call.
_OWNER = 0.3  # Whoever uses a type may reach its member by a way that no outline shows.
_MENTION = 0.6  # The name stands there, but is not called.
_CONSTRUCTOR = re.compile(r"__\w+|constructor|initialize|init|new")
_REMARK = re.compile(rb"\s*(?://|/?\*|#)")


@dataclass
class ReachedTests:
    tests: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # One weight a symbol.
    code: dict[str, float] = field(default_factory=dict)  # The files on the way.


def find_reach(suite: Suite, changed: dict[str, Lines]) -> ReachedTests:
    walk = _Walk(suite)
    for path, lines in changed.items():
        if suite.has_time:
            walk.start_at(path, lines)
    return walk.run()


class _Walk:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._index = suite.index
        self._table = cache(self._read_table)
        self._holding = cache(self._files_holding)
        self._family = cache(family_of_file)
        self._queue: list[tuple[float, str, int]] = []
        self._reach = ReachedTests()

    def start_at(self, path: str, lines: Lines) -> None:
        symbols = self._table(path).outline.symbols
        touched = [position for position, symbol in enumerate(symbols) if _overlaps(symbol, lines)]
        outer = {symbols[position].parent for position in touched}
        for position in touched:
            if position not in outer:
                self._push(path, position, 1)
        if not touched:
            self._push_file(path, 0.6)

    def run(self) -> ReachedTests:
        seen: set[tuple[str, int]] = set()
        while self._queue and len(seen) < _MOST_SYMBOLS and self._suite.has_time:
            negated, path, position = heapq.heappop(self._queue)
            if (path, position) not in seen:
                seen.add((path, position))
                self._visit(path, position, -negated)
        return self._reach

    def _visit(self, path: str, position: int, weight: float) -> None:
        symbols = self._table(path).outline.symbols
        symbol = symbols[position]
        self._reach.code.setdefault(path, weight)
        if symbol.parent is not None:
            parent = symbols[symbol.parent]
            is_part = parent.kind in CALLABLE_KINDS or symbol.name == parent.name
            if is_part or _CONSTRUCTOR.fullmatch(symbol.name):
                self._push(path, symbol.parent, weight * _CALLER)
                return
            if parent.kind != "module":
                self._push(path, symbol.parent, weight * _OWNER)
        for user, sureness in self._users(path, symbol):
            if not self._suite.has_time:
                return
            if self._suite.holds_tests(user):
                self._reach.tests[user].append(weight * sureness)
                continue
            if _has_word(self._suite.inline_tests(user), symbol.name):
                self._reach.tests[user].append(weight * sureness)
            self._push_callers(user, symbol, weight * sureness * _CALLER)

    def _users(self, path: str, symbol: Symbol) -> Iterator[tuple[str, float]]:
        """The files that name a symbol, each with how sure it is that they mean this one."""
        name = symbol.name
        calling = set(self._index.files_referring(name))
        family = self._family(path)
        is_member = symbol.kind == "method"
        naming = calling if is_member else calling | self._holding(name)
        nearest = nearest_first(path, naming)
        tests = islice(filter(is_test, nearest), _MOST_TEST_FILES)
        code = (other for other in nearest if other == path or not (is_test(other) or is_auxiliary(other)))
        namesakes = set(self._index.files_defining(name)) - {path}
        home = symbol.qualified_name.split(".")[-2] if "." in symbol.qualified_name else stem_of(path)
        for user in dict.fromkeys([*tests, *islice(code, _MOST_FILES_OF_CODE)]):
            if self._family(user) != family:
                continue
            sureness = 1.0 if user in calling or user == path else _MENTION
            if user != path and (namesakes or (is_member and name in BUILTIN_MEMBERS)):
                sureness *= 0.8 if user in self._holding(home) else 1 / (2 + len(namesakes))
            if user in namesakes and not is_member:
                sureness *= 0.3
            if user in calling or _has_word(self._suite.content(user) or b"", name):
                yield user, sureness

    def _push_callers(self, path: str, callee: Symbol, weight: float) -> None:
        if weight < _LEAST_WEIGHT:
            return
        table = self._table(path)
        references = table.outline.references
        holders = {holder for name, kind, holder in references if name == callee.name and kind != "import"}
        if callee.kind != "method":
            holders.update(self._passing_on(table, callee.name))
        for holder in holders:
            if holder is None:
                self._push_file(path, weight * _OWNER)
            else:
                self._push(path, holder, weight)

    def _passing_on(self, table: Table, name: str) -> Iterator[int]:
        """The symbols that use a name as a value, which an outline does not list."""
        data = self._suite.content(table.path) or b""
        for count, start in enumerate(find_word(data, name.encode())):
            if count == _MOST_SYMBOLS:
                return
            line_start = data.rfind(b"\n", 0, start) + 1
            if table.declared_at(start) or _REMARK.match(data, line_start):
                continue
            if holder := next(table.around(start), None):
                yield holder.position

    def _push_file(self, path: str, weight: float) -> None:
        """Code at the top of a file may bear on all that the file defines."""
        self._reach.code.setdefault(path, weight)
        for position, symbol in enumerate(self._table(path).outline.symbols):
            if symbol.parent is None:
                self._push(path, position, weight)

    def _push(self, path: str, position: int, weight: float) -> None:
        if weight >= _LEAST_WEIGHT:
            heapq.heappush(self._queue, (-weight, path, position))

    def _read_table(self, path: str) -> Table:
        return Table(path, self._index.outline(path) or Outline("text"))

    def _files_holding(self, word: str) -> set[str]:
        return set(self._index.files_with_word(word))


def _overlaps(symbol: Symbol, lines: Lines) -> bool:
    return any(first <= symbol.end_line and symbol.start_line <= last for first, last in lines)


def _has_word(data: bytes, word: str) -> bool:
    return any(True for _ in find_word(data, word.encode()))
