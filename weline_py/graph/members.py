"""What `value.name` means."""

from weline_py.graph.files import GraphFiles
from weline_py.graph.hierarchy import Hierarchy
from weline_py.graph.linkers import Linkers
from weline_py.index import Definition
from weline_py.languages.common.linker import OUTSIDE, Evaluate, Linker
from weline_py.languages.common.overloads import same_parameters
from weline_py.languages.common.values import (
    NONE,
    Above,
    Field,
    Items,
    Literal,
    Local,
    ModuleValue,
    Some,
    Value,
    Values,
)
from weline_py.syntax.sites.terms import BUILTIN, FOREIGN, LIBRARY, UNKNOWN, Bound

_ECMASCRIPT_MEMBERS = """
    length size at push pop shift unshift slice splice concat join map filter find findIndex some every forEach reduce
    includes indexOf keys values entries get set has add delete clear sort reverse trim split replace match test exec
    startsWith endsWith toString name call apply bind source flags
"""
BUILTIN_MEMBERS = frozenset(_ECMASCRIPT_MEMBERS.split()).union(*map(dir, (str, list, dict, set, int)))
SOME_MEMBER: Values = frozenset({Some.MEMBER})


class Members:
    def __init__(self, files: GraphFiles, linkers: Linkers, hierarchy: Hierarchy, evaluate: Evaluate) -> None:
        self._files = files
        self._linkers = linkers
        self._hierarchy = hierarchy
        self._evaluate = evaluate

    def of(self, linker: Linker, holder: Value, name: str, called: bool | None) -> Values:
        """Empty only when the holder is known in full and has no such member."""
        match holder:
            case ModuleValue():
                return linker.member(holder, name) or frozenset({UNKNOWN})
            case Definition() if module := linker.as_module(holder):
                return linker.member(module, name) or frozenset({UNKNOWN})
            case Definition():
                return self._inherited(self._hierarchy.lineage(holder), name, called)
            case Above(owner):
                traits = [base for base in self._hierarchy.bases(owner) if base and base.symbol.kind == "trait"]
                above = [base for base in self._hierarchy.lineage(owner)[1:] if base not in traits]
                return self._inherited(above, name, called) or SOME_MEMBER
            case Literal():
                return self._entry(holder, name)
        is_builtin = holder is BUILTIN or isinstance(holder, Items)
        if holder is FOREIGN or (is_builtin and linker.closed_builtins):
            return OUTSIDE | linker.added_to_library_types(name)
        if is_builtin:
            return OUTSIDE if name in BUILTIN_MEMBERS and not (linker.open_types and not linker.structural) else NONE
        if holder is LIBRARY:
            return frozenset({Some.LIBRARY_MEMBER})
        return frozenset({UNKNOWN}) if linker.modules_are_values or called is None else SOME_MEMBER

    def _inherited(self, lineage: list[Definition | None], name: str, called: bool | None) -> Values:
        doubt = NONE
        for owner in lineage:
            if owner is None:
                doubt = SOME_MEMBER
            elif found := self._hierarchy.own_members(owner, name, called):
                linker = self._linkers.of(owner.path)
                if linker.overloads and called is not False:
                    return frozenset(found).union(self._overloads(found, lineage, called))
                return frozenset(found) | (doubt if linker.foreign_bases_may_come_first else NONE)
            elif embedded := self._embedded(owner, name):
                return embedded
        fields = (Field(owner, name) for owner in lineage if owner and not called and self._assigns(owner, name))
        return frozenset(fields) or doubt

    def _embedded(self, owner: Definition, name: str) -> Values:
        """A type that a struct embeds is also the name of a field."""
        if owner.symbol.kind != "struct" or not self._linkers.of(owner.path).embeds_types:
            return NONE
        return frozenset(base for base in self._hierarchy.bases(owner) if base and base.symbol.name == name)

    def _overloads(self, found: list[Definition], lineage: list[Definition | None], called: bool | None) -> Values:
        """Inherited functions of the same name that those found do not override."""
        name = found[0].symbol.name
        inherited = (m for owner in lineage if owner for m in self._hierarchy.own_members(owner, name, called))
        return frozenset(member for member in inherited if not any(same_parameters(member, own) for own in found))

    def _assigns(self, owner: Definition, name: str) -> bool:
        if owner.symbol.kind not in ("class", "trait") or owner.path not in self._files.holding(name):
            return False
        reader = self._files.reader_at(owner.path, self._files.offsets_for_field(owner, name))
        return reader is not None and reader.assigned(owner.symbol.name_byte, name) is not None

    def _entry(self, literal: Literal, name: str) -> Values:
        reader = self._files.reader_at(literal.path, [literal.inline.start])
        term = reader.entry(literal.inline, name) if reader else None
        if not isinstance(term, Bound):
            return self._evaluate(literal.path, term) if term else NONE
        table = self._files.table(literal.path)
        return frozenset(table.declared_at(at) or Local(literal.path, at, is_member=True) for at in term.offsets)
