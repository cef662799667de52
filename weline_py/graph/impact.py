"""What a change to a symbol may reach, with bounded work. Outlines propose callers, and the resolver checks them."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from weline_py.cancellation import stop_if_cancelled
from weline_py.graph.members import BUILTIN_MEMBERS
from weline_py.graph.model import CallingSymbol, Impact
from weline_py.graph.nearness import nearest_first
from weline_py.graph.overrides import find_overrides
from weline_py.graph.places import WordOffsets, find_offsets
from weline_py.graph.resolver import Resolver
from weline_py.graph.target import Target
from weline_py.index import Definition
from weline_py.languages.common.files import Table
from weline_py.languages.common.values import Verdict, is_type, symbols_among
from weline_py.syntax.sites.terms import Name, Term
from weline_py.syntax.sites.words import find_word
from weline_py.words.terms import text_terms
from weline_py.workspace.roles import is_test

_MAX_FILES = 24  # Whose references are read, over all depths. Reading an outline is most of the cost.
_MAX_SYMBOLS = 16  # Whose callers are looked for.
_MAX_SUBTYPE_FILES = 12
_TEST_SHARE = 0.15  # Of a bound on bytes. Test files are long, and say nothing about the risk.
# An outline lists calls and the uses of types, but not where a value is read.
_TRACKED_KINDS = ("function", "method", "class", "interface", "trait", "struct", "enum", "type", "macro")
_BEFORE_VALUE = re.compile(rb"(?:^|[(\[{,:=&@.]|\breturn)\s*$")
_RECEIVER = re.compile(rb"(\w+)(?:\(\))?[?!]?(?:\.|->)$")
_BEFORE_MEMBER = re.compile(rb"(?:\.|::|->|[:'\"])$")
_REMARK = re.compile(rb"\s*(?://|/?\*|#)")


def find_impact(resolver: Resolver, definition: Definition, depth: int, most_bytes: float) -> Impact:
    """The stages: subclasses or overrides, callers level by level, and the tests among them."""
    subclasses, has_all_subclasses = find_subclasses(resolver, definition)
    walk = _Walk(resolver, most_bytes)
    callers = walk.callers(definition, depth)
    paths = [caller.path for caller in callers] + [heir.path for heir in subclasses]
    tests = [*filter(is_test, paths), *walk.unread_tests]
    complete = has_all_subclasses and walk.complete and resolver.linkers.of(definition.path).resolves_names
    return Impact(tuple(callers), tuple(subclasses), tuple(dict.fromkeys(tests)), complete)


def find_subclasses(resolver: Resolver, definition: Definition) -> tuple[list[Definition], bool]:
    """Of a member, its overrides. Also whether they are all."""
    if is_type(definition):
        return resolver.hierarchy.descendants(definition, _MAX_SUBTYPE_FILES)
    family = find_overrides(resolver, definition)
    return list(family.overriding), family.complete


class _Walk:
    def __init__(self, resolver: Resolver, most_bytes: float) -> None:
        self._resolver = resolver
        self._files = resolver.files
        self._found: dict[tuple[str, Definition | None], CallingSymbol] = {}
        self._read: set[str] = set()
        self._bytes_left = most_bytes
        self._test_bytes_left = most_bytes * _TEST_SHARE
        self.complete = True
        self.unread_tests: list[str] = []  # They name the symbol and its class, but were past the bound.

    def callers(self, start: Definition, depth: int) -> list[CallingSymbol]:
        found = self._found
        queue = [(start, 1)]
        for callee, level in queue:
            for path, caller in self._direct_callers(callee, is_start=level == 1):
                if caller == start or (path, caller) in found:
                    continue
                found[path, caller] = CallingSymbol(path, caller, level)
                if caller and level < depth and not is_test(path):
                    if len(queue) < _MAX_SYMBOLS:
                        queue.append((caller, level + 1))
                    else:
                        self.complete = False
        return list(found.values())

    def _direct_callers(self, callee: Definition, *, is_start: bool) -> list[tuple[str, Definition | None]]:
        linker = self._resolver.linkers.of(callee.path)
        owner = self._resolver.hierarchy.owner(callee)
        if owner and callee.symbol.name in linker.constructors:
            callee = owner
            owner = None
        if callee.symbol.kind not in _TRACKED_KINDS or callee.symbol.name.startswith("__"):
            self.complete = False
        callers = []
        target = None
        for path in self._candidates(callee, owner):
            stop_if_cancelled()
            if not self._admit(path):
                self.complete = False
                if is_start and is_test(path):
                    self.unread_tests.append(path)
                continue
            proposed = self._callers_in(path, callee, owner)
            if not self.complete:
                # To check a known caller again could only raise a doubt.
                proposed = [caller for caller in proposed if (path, caller) not in self._found]
            if proposed and callee.symbol.kind in ("function", "method"):
                # Made only when needed, since it parses the callee's file.
                target = target or Target(self._resolver, [callee])
                proposed = self._not_ruled_out(path, target, proposed)
            callers += [(path, caller) for caller in proposed]
        # For a method the search can only raise a doubt, so it is of no use once there is one.
        if callee.symbol.kind in ("function", "method") and (self.complete or (is_start and not owner)):
            callers += self._passing_on(callee, owner)
        return callers

    def _admit(self, path: str) -> bool:
        """Count a file against the bounds, if it is within them."""
        if path in self._read:
            return True
        record = self._files.index.record(path)
        size = record.size if record else 0
        if len(self._read) >= _MAX_FILES or size > self._bytes_left:
            return False
        if is_test(path):
            if size > self._test_bytes_left:
                return False
            self._test_bytes_left -= size
        self._read.add(path)
        self._bytes_left -= size
        return True

    def _not_ruled_out(self, path: str, target: Target, callers: list[Definition | None]) -> list[Definition | None]:
        """Without the callers in which each place of the name means something else."""
        table = self._files.table(path)
        if any(item.name == target.name and item.alias for item in table.outline.imports):
            return callers
        data = self._files.content(path)
        offsets = find_offsets(self._files, path, data, target.name, parse=True)

        kept = []
        for caller in callers:
            verdict = _best_verdict(target, path, _uses_in(caller, table, offsets))
            may_be_builtin = verdict is Verdict.MAYBE and target.name in BUILTIN_MEMBERS
            starts = (start for start, _ in _uses_in(caller, table, offsets))
            if may_be_builtin and not any(self._receiver_fits(data, start, target) for start in starts):
                # `thing.get()` on an unknown type is far more often a dictionary's. It only raises a doubt.
                self.complete = False
            elif verdict is not Verdict.NO:
                kept.append(caller)
        return kept

    def _receiver_fits(self, data: bytes, start: int, target: Target) -> bool:
        """Whether it is called on something named like its class, as in `self.store.get()` for `UserStore`."""
        receiver = _RECEIVER.search(data[max(0, start - 80) : start])
        if receiver is None:
            return False
        terms = set(text_terms(receiver[1].decode()))
        owners = filter(None, map(self._resolver.hierarchy.owner, target.own))
        return any(terms.intersection(text_terms(owner.symbol.name)) for owner in owners)

    def _passing_on(self, callee: Definition, owner: Definition | None) -> list[tuple[str, Definition | None]]:
        """Where a function is used as a value, as in `map(f, items)`. A method found so only raises a doubt."""
        files = self._files
        linker = self._resolver.linkers.of(callee.path)
        name = callee.symbol.name
        paths = [path for path in files.holding(name) if self._resolver.linkers.of(path) is linker]
        if len(paths) > _MAX_FILES:
            self.complete = False
        if owner and not self.complete:
            return []
        word = name.encode()
        found: list[tuple[str, Definition | None]] = []
        for path in nearest_first(callee.path, paths)[:_MAX_FILES]:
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
        files = self._files
        linkers = self._resolver.linkers
        name = callee.symbol.name
        linker = linkers.of(callee.path)
        paths = [path for path in files.referring(name) if linkers.of(path) is linker]
        has_other_files = any(path != callee.path for path in paths)
        if owner and has_other_files and len(files.defining(name)) > 1:
            naming = self._files_naming_its_type(callee, owner)
            if not naming.issuperset(paths):
                self.complete = False
            paths = [path for path in paths if path in naming]
        return nearest_first(callee.path, paths)

    def _files_naming_its_type(self, member: Definition, owner: Definition) -> set[str]:
        """Its own class, or a base that also has the member."""
        defining = self._files.defining(member.symbol.name)
        naming = {member.path}
        for base in self._resolver.hierarchy.lineage(owner):
            if base and base.path in defining:
                naming.add(base.path)
                naming.update(self._files.referring(base.symbol.name))
        return naming

    def _callers_in(self, path: str, callee: Definition, owner: Definition | None) -> list[Definition | None]:
        """By the outline alone. None stands for the file's top level."""
        table = self._files.table(path)
        name = callee.symbol.name
        names = {name}
        if owner is None and callee.symbol.parent is None:
            meaning = self._resolver.linkers.of(path).name(path, Name(name, 0, callee.symbol.kind == "function"))
            if symbols_among(meaning) and callee not in meaning and path != callee.path:
                names.clear()
            names.update(item.alias for item in table.outline.imports if item.name == name and item.alias)
        elif owner is None and path != callee.path and callee.symbol.kind != "method":
            return []
        kinds = {(holder, kind) for word, kind, holder in table.outline.references if word in names}
        holders = {holder for holder, kind in kinds if kind != "import"}
        # Imported and never called: it is passed on as a value, to code that no outline shows.
        if kinds and not holders:
            if not any(item.reexport for item in table.outline.imports if item.name == name):
                self.complete = False
            return [None]
        callers: list[Definition | None] = [None] if None in holders else []
        callers += map(table.symbol, sorted(holder for holder in holders if holder is not None))
        return callers


def _uses_in(holder: Definition | None, table: Table, offsets: WordOffsets) -> Iterator[tuple[int, Term]]:
    """Each with its first byte. None stands for the whole file."""
    starts = offsets.starts
    if holder:
        starts = starts[bisect_left(starts, holder.symbol.start_byte) : bisect_left(starts, holder.symbol.end_byte)]
    for start in starts:
        if table.declared_at(start):
            continue
        site = offsets.site_at(start)
        if site.kind not in ("comment", "string", "text"):
            yield start, site.term


def _best_verdict(target: Target, path: str, uses: Iterator[tuple[int, Term]]) -> Verdict:
    """With no use to check, the outline is believed."""
    verdicts = set()
    for _, term in uses:
        verdicts.add(target.judge_call(path, term))
        if Verdict.YES in verdicts:
            break
    return max(verdicts, default=Verdict.YES)


def _may_be_value(data: bytes, start: int, is_member: bool) -> bool:
    before = data[data.rfind(b"\n", 0, start) + 1 : start]
    pattern = _BEFORE_MEMBER if is_member else _BEFORE_VALUE
    return bool(pattern.search(before[-80:])) and not _REMARK.match(before)
