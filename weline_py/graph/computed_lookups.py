"""Whether the project reaches a symbol by a name that it builds. No search for the name finds such a use."""

import re
from collections.abc import Iterator, Sequence

from weline_py.graph.family import rename_rules
from weline_py.graph.nearness import nearest_first
from weline_py.graph.resolver import Resolver
from weline_py.index import Definition
from weline_py.languages.common.computed_names import ComputedLookup, find_lookups
from weline_py.languages.common.renames import RenameRules, Tie
from weline_py.languages.common.values import is_type

_MAX_DEFINITIONS = 20
_MAX_FILES = 200
_MAX_SUBTYPE_FILES = 150
_SELF = re.compile(r"self|cls|\$?this|static|type\(self\)|self\.__class__|(?:this\.)?getClass\(\)")
_LISTED = rb"""(?:(?<![\w)\].])\[|\bin \()\s*(?:["']\w+["'],\s*)*["']%b["']\s*[],)]"""
# So many members start with one of these that it says nothing of whose are meant.
_COMMON_PREFIXES = ("get", "set", "is", "has", "add", "on", "to", "")


def find_computed_ties(resolver: Resolver, definitions: Sequence[Definition]) -> Iterator[tuple[Definition, Tie]]:
    for definition in definitions[:_MAX_DEFINITIONS]:
        rules = rename_rules(resolver, definition.path)
        linker = resolver.linkers.of(definition.path)
        tie = rules.pasting_tie(linker, definition) or rules.implied_tie(linker, definition)
        if tie is None and rules.lookups:
            ties = _Lookups(resolver, rules, definition).ties()
            tie = max(ties, key=lambda one: one.is_likely, default=None)
        if tie:
            yield definition, tie


class _Lookups:
    def __init__(self, resolver: Resolver, rules: RenameRules, definition: Definition) -> None:
        self._resolver = resolver
        self._files = resolver.files
        self._rules = rules
        self._definition = definition
        self._name = definition.symbol.name
        self._linker = resolver.linkers.of(definition.path)
        self._owner = resolver.hierarchy.owner(definition)
        self._relatives = self._find_relatives()

    def ties(self) -> Iterator[Tie]:
        is_local = self._owner is None and self._definition.symbol.parent is not None
        if is_local:
            return
        for path in self._paths():
            text = self._files.content(path).decode(errors="replace")
            for lookup in find_lookups(text, self._rules.lookups):
                if not lookup.fits(self._name):
                    continue
                offset = len(text[: lookup.offset].encode())
                is_likely = self._reaches(path, offset, lookup)
                if is_likely is not None and self._is_code(path, offset):
                    line = text.count("\n", 0, lookup.offset) + 1
                    yield Tie(f"may be looked up by a name that {path}:{line} computes", is_likely)

    def _find_relatives(self) -> set[Definition]:
        """The types in which `self` may have the member."""
        if self._owner is None:
            return set()
        hierarchy = self._resolver.hierarchy
        heirs, _ = hierarchy.descendants(self._owner, _MAX_SUBTYPE_FILES)
        return {base for heir in (self._owner, *heirs) for base in hierarchy.lineage(heir) if base}

    def _paths(self) -> list[str]:
        home = self._definition.path
        words = list(self._rules.lookup_words)
        if self._owner:
            words.append(self._owner.symbol.name)
        holding = {path for word in words for path in self._files.holding(word)}
        others = [path for path in holding if self._resolver.linkers.of(path) is self._linker]
        nearest = nearest_first(home, others)[:_MAX_FILES]
        return sorted({home, *(relative.path for relative in self._relatives), *nearest})

    def _reaches(self, path: str, offset: int, lookup: ComputedLookup) -> bool | None:
        """Whether it is likely to. None if nothing suggests it."""
        has_fixed_part = bool(lookup.choices or (lookup.prefix + lookup.suffix).strip("_"))
        if self._owner is None:
            return self._reaches_top_level(path, lookup) if has_fixed_part else None
        if _SELF.fullmatch(lookup.receiver) or (not lookup.receiver and self._linker.implicit_self):
            around = filter(is_type, self._files.table(path).around(offset))
            if self._relatives.isdisjoint(around):
                return None
            if has_fixed_part:
                return True
            return self._reaches_by_string(path)
        names_owner = path in self._files.holding(self._owner.symbol.name)
        if not has_fixed_part:
            if any(lookup.receiver.partition(".")[0] == relative.symbol.name for relative in self._relatives):
                return self._reaches_by_string(path)
            return True if names_owner and self._is_in_list_of_names(path) else None
        if not lookup.receiver:
            return None
        if names_owner:
            return True
        is_common = lookup.prefix.strip("_") in _COMMON_PREFIXES
        return not is_common and self._definition.symbol.kind == "method"

    def _reaches_top_level(self, path: str, lookup: ComputedLookup) -> bool | None:
        home = self._definition.path
        if _SELF.fullmatch(lookup.receiver):
            return None
        if not lookup.receiver:
            return True if path == home or not self._linker.modules_are_values else None
        is_its_module = lookup.receiver.rpartition(".")[2] in self._linker.module_words(home)
        return True if is_its_module or (path == home and "modules" in lookup.receiver) else None

    def _is_in_list_of_names(self, path: str) -> bool:
        listed = re.compile(_LISTED % re.escape(self._name.encode()))
        return bool(listed.search(self._files.content(path)))

    def _reaches_by_string(self, path: str) -> bool | None:
        """A lookup of any name on the type reaches the members whose names the code has as strings."""
        if self._is_in_list_of_names(path):
            return True
        spelled = re.compile(rb"""(["'])%b\1""" % re.escape(self._name.encode()))
        for other in sorted(self._files.holding(self._name))[:_MAX_FILES]:
            reader = self._files.reader(other) if self._resolver.linkers.of(other) is self._linker else None
            for match in spelled.finditer(self._files.content(other)) if reader else ():
                if reader and reader.site(match.start() + 1, match.end() - 1).kind == "string":
                    return self._definition.symbol.kind == "method" or other == path
        return None

    def _is_code(self, path: str, offset: int) -> bool:
        reader = self._files.reader(path)
        return reader is None or reader.site(offset, offset + 1).kind not in ("comment", "string")
