"""Whether a meaning is the symbol that was asked about."""

from collections.abc import Sequence
from enum import IntEnum

from weline_py.graph.kinship import Kin, Kinship
from weline_py.graph.resolver import Resolver
from weline_py.graph.values import Field, Local, Some, Value, is_callable, symbols_among
from weline_py.index import Definition
from weline_py.syntax.sites.terms import UNKNOWN, Bound, Member, Name, Term

_MAX_SUBTYPE_FILES = 150


class Verdict(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


class Target:
    """Symbols of one name."""

    def __init__(self, resolver: Resolver, definitions: Sequence[Definition]) -> None:
        self._resolver = resolver
        self._kinship = Kinship(resolver, _MAX_SUBTYPE_FILES)
        self.name = definitions[0].symbol.name
        self.own = frozenset(twin for definition in definitions for twin in self._declarations(definition))
        self.linkers = {resolver.linkers.of(definition.path) for definition in definitions}
        self._members = [definition for definition in self.own if self._kinship.is_member(definition)]
        self._verdicts: dict[Value, Verdict] = dict.fromkeys(self.own, Verdict.YES)

    def judge(self, path: str, term: Term) -> Verdict:
        meaning = self._resolver.meaning(path, term)
        verdicts = {
            self._unknown(v, path, term) if v is UNKNOWN or isinstance(v, Some) else self.of(v) for v in meaning
        }
        return verdicts.pop() if len(verdicts) == 1 else Verdict.MAYBE

    def of(self, value: Value) -> Verdict:
        """YES for the symbol and for what overrides it; MAYBE for the rest of its family."""
        if value not in self._verdicts:
            self._verdicts[value] = self._compare(value)
        return self._verdicts[value]

    def constructs(self, definition: Definition) -> bool:
        return self._constructed(definition) in self.own

    def _compare(self, value: Value) -> Verdict:
        if isinstance(value, Definition):
            if (constructed := self._constructed(value)) is not None:
                return self.of(constructed)
            kin = {self._kinship.between(member, value) for member in self._members}
            return Verdict.YES if Kin.OVERRIDE in kin else Verdict.MAYBE if kin - {None} else Verdict.NO
        if isinstance(value, Field):
            owners = filter(None, map(self._resolver.hierarchy.owner, self._members))
            possible = any(self._kinship.meet(owner, value.owner) for owner in owners)
        else:
            possible = isinstance(value, Local) and value.is_member and bool(self._members)
        return Verdict.MAYBE if possible else Verdict.NO

    def _unknown(self, value: Value, path: str, term: Term) -> Verdict:
        """What is not known may still be of the wrong sort: a bare name in Python is never a method."""
        candidates = list(self.own if value is UNKNOWN else self._members)
        linker = self._resolver.linkers.of(path)
        if value is Some.FIELD:
            candidates = [member for member in candidates if member.symbol.kind == "property"]
        elif isinstance(term, Member) and term.called is not None and linker.separate_methods:
            fields_too = term.called and "kotlin" in linker.languages
            candidates = [d for d in candidates if is_callable(d) == term.called or fields_too]
        elif isinstance(term, Name) and not linker.implicit_self:
            candidates = [d for d in candidates if d.symbol.kind not in ("method", "property")]
        return Verdict.MAYBE if candidates else Verdict.NO

    def _declarations(self, definition: Definition) -> list[Definition]:
        resolver, symbol = self._resolver, definition.symbol
        definition = self._constructed(definition) or resolver.hierarchy.extended_by(definition)
        twins = resolver.linkers.of(definition.path).twins(definition)
        reader = resolver.files.reader(definition.path)
        term = reader.site(symbol.name_byte, symbol.name_byte + len(symbol.name.encode())).term if reader else UNKNOWN
        if not isinstance(term, Bound):
            return twins
        same_scope = map(resolver.files.table(definition.path).declared_at, term.offsets)
        return twins + symbols_among(filter(None, same_scope))

    def _constructed(self, definition: Definition) -> Definition | None:
        """The class of a constructor or a destructor that has the class's name."""
        if definition.symbol.kind != "method" or not self._resolver.linkers.of(definition.path).overloads:
            return None
        owner = self._resolver.hierarchy.owner(definition)
        return owner if owner and owner.symbol.name == definition.symbol.name.lstrip("~") else None
