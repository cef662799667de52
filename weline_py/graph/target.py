"""Whether a meaning is the symbol that was asked about."""

from collections.abc import Sequence
from functools import cached_property

from weline_py.graph.family import find_family, find_ties
from weline_py.graph.fields import UNLISTED
from weline_py.graph.literal_members import may_stand_for
from weline_py.graph.member_relations import Kin, MemberRelations
from weline_py.graph.module_values import is_passed_around, may_be_module
from weline_py.graph.overloads import applicable
from weline_py.graph.resolver import Resolver
from weline_py.index import Definition
from weline_py.languages import traits_of
from weline_py.languages.common.values import Field, Local, Some, Value, Verdict, WordPlace, is_callable, symbols_among
from weline_py.syntax.sites.terms import UNKNOWN, Bound, Member, Name, Term

_MAX_SUBTYPE_FILES = 150


class Target:
    """Symbols of one name."""

    def __init__(self, resolver: Resolver, definitions: Sequence[Definition]) -> None:
        self._resolver = resolver
        self._kinship = MemberRelations(resolver, _MAX_SUBTYPE_FILES)
        self.name = definitions[0].symbol.name
        self.own = frozenset(twin for definition in definitions for twin in self._declarations(definition))
        self.linkers = {resolver.linkers.of(definition.path) for definition in definitions}
        self._members = [definition for definition in self.own if self._kinship.is_member(definition)]
        self._verdicts: dict[Value, Verdict] = dict.fromkeys(self.own, Verdict.YES)
        self._of_siblings: dict[Value, bool] = {}

    def judge(self, path: str, term: Term, place: WordPlace | None = None) -> Verdict:
        meaning = self._resolver.meaning(path, term)
        if place and (fitting := self._fitting(path, place, symbols_among(meaning))):
            meaning = meaning.difference(symbols_among(meaning)).union(fitting)
        verdicts = {
            self._unknown(v, path, term) if v is UNKNOWN or isinstance(v, Some) else self.of(v) for v in meaning
        }
        return verdicts.pop() if len(verdicts) == 1 else Verdict.MAYBE

    def fits_place(self, path: str, place: WordPlace) -> bool:
        linker = self._resolver.linkers.of(path)
        return any(linker.fits_place(path, place, definition) for definition in self.own)

    def judge_misfit(self, path: str, place: WordPlace) -> Verdict:
        """A call that leads to the symbol and fits no overload is wrong, or means one that a library's base has."""
        found = symbols_among(self._resolver.meaning(path, place.site.term))
        if place.site.arguments is None or self._fitting(path, place, found):
            return Verdict.NO
        if all(self.of(one) is Verdict.NO for one in found):
            return Verdict.NO
        owners = filter(None, map(self.owner_of, found))
        if len(found) > 1 or any(None in self._resolver.hierarchy.lineage(owner) for owner in owners):
            return Verdict.MAYBE
        return self.judge(path, place.site.term)

    @cached_property
    def has_string_keys(self) -> bool:
        owners = filter(None, map(self.owner_of, self._members))
        bases = [base for owner in owners for base in self._resolver.hierarchy.lineage(owner) if base]
        return any(self._resolver.linkers.of(base.path).has_string_keys(base) for base in bases)

    def judge_call(self, path: str, term: Term) -> Verdict:
        """Stricter than `judge`: a sibling class's own method shares a rename, but a call of it never runs this."""
        meaning = self._resolver.meaning(path, term)
        if meaning and all(map(self._is_own_method_of_sibling, meaning)):
            return Verdict.NO
        if any(isinstance(value, Definition) and self.of(value) is not Verdict.NO for value in meaning):
            return Verdict.YES
        return self.judge(path, term)

    def of(self, value: Value) -> Verdict:
        """YES for the symbol and for what overrides it; MAYBE for the rest of its family."""
        if value not in self._verdicts:
            self._verdicts[value] = self._compare(value)
        return self._verdicts[value]

    def constructs(self, definition: Definition) -> bool:
        return self._constructed(definition) in self.own

    def owner_of(self, member: Definition) -> Definition | None:
        return self._resolver.hierarchy.owner(member)

    def _fitting(self, path: str, place: WordPlace, candidates: list[Definition]) -> list[Definition]:
        linker = self._resolver.linkers.of(path)
        fitting = [candidate for candidate in candidates if linker.fits_place(path, place, candidate)]
        if place.site.arguments is not None and len(fitting) > 1:
            fitting = linker.callable_overloads(path, place, fitting)
            return applicable(self._resolver, path, place.site.arguments, fitting)
        return fitting

    def _is_own_method_of_sibling(self, value: Value) -> bool:
        if value not in self._of_siblings:
            self._of_siblings[value] = self._belongs_to_sibling(value)
        return self._of_siblings[value]

    def _belongs_to_sibling(self, value: Value) -> bool:
        if not isinstance(value, Definition) or not self._members:
            return False
        hierarchy = self._resolver.hierarchy
        theirs = hierarchy.owner(value)
        if theirs is None or theirs.symbol.kind not in ("class", "struct"):
            return False
        for member in self._members:
            ours = hierarchy.owner(member)
            if ours is None or self._kinship.between(member, value) is not Kin.SIBLING:
                return False
            if ours in hierarchy.lineage(theirs) or hierarchy.fits(ours, theirs) or hierarchy.fits(theirs, ours):
                return False
        return True

    def _compare(self, value: Value) -> Verdict:
        if isinstance(value, Definition):
            if (constructed := self._constructed(value)) is not None:
                return self.of(constructed)
            kin = {self._kinship.between(member, value) for member in self._members}
            if Kin.OVERRIDE in kin:
                return Verdict.YES
            return Verdict.MAYBE if kin - {None} else Verdict.NO
        if isinstance(value, Field):
            lineage = self._resolver.hierarchy.lineage(value.owner)
            if any(own.position == UNLISTED and self.owner_of(own) in lineage for own in self.own):
                return Verdict.YES
            owners = filter(None, map(self._resolver.hierarchy.owner, self._members))
            possible = any(self._kinship.meet(owner, value.owner) for owner in owners)
        elif not isinstance(value, Local) or not value.is_member:
            possible = False
        elif self._resolver.linkers.of(value.path).embeds_types:
            possible = any(self._kinship.has_same_fields(one, value.path, value.offset) for one in self._members)
        else:
            is_structural = self._resolver.linkers.of(value.path).structural
            possible = is_structural and any(may_stand_for(self._resolver, one, value) for one in self._members)
        return Verdict.MAYBE if possible else Verdict.NO

    def _unknown(self, value: Value, path: str, term: Term) -> Verdict:
        """What is not known may still be of the wrong sort: a bare name in Python is never a method."""
        candidates = list(self.own if value is UNKNOWN else self._members)
        linker = self._resolver.linkers.of(path)
        if value is Some.LIBRARY_MEMBER:
            candidates = [member for member in candidates if self._may_override_library(member)]
        if isinstance(term, Member) and value is UNKNOWN and not may_be_module(self._resolver, path, term.of):
            candidates = [one for one in candidates if one in self._members or one in self._reached_by_objects]
        if value is Some.FIELD:
            candidates = [member for member in candidates if member.symbol.kind == "property"]
        elif isinstance(term, Member) and term.called is not None and linker.separate_methods:
            fields_too = term.called and linker.fields_may_be_called
            candidates = [d for d in candidates if is_callable(d) == term.called or fields_too]
        elif isinstance(term, Name) and not linker.implicit_self:
            candidates = [d for d in candidates if d.symbol.kind not in ("method", "property")]
            candidates = [d for d in candidates if d.path == path or linker.may_be_global(d)]
        return Verdict.MAYBE if candidates else Verdict.NO

    def _may_override_library(self, member: Definition) -> bool:
        return self.owner_of(member) is None or self._is_tied

    @cached_property
    def _is_tied(self) -> bool:
        return any(find_ties(self._resolver, find_family(self._resolver, self._members)))

    @cached_property
    def _reached_by_objects(self) -> set[Definition]:
        """Of the symbols that are no members."""
        return {own for own in self.own if own not in self._members and self._is_reached_by_objects(own)}

    def _is_reached_by_objects(self, definition: Definition) -> bool:
        linker = self._resolver.linkers.of(definition.path)
        if not linker.modules_are_values:
            return linker.may_be_member(definition)
        parent = self._resolver.files.parent(definition)
        if parent and is_callable(parent):
            return not isinstance(self._resolver.files.term_at(definition), Bound)
        if parent is None and linker.is_kept_in_file(definition):
            return False
        return parent is not None or is_passed_around(self._resolver, definition)

    def _declarations(self, definition: Definition) -> list[Definition]:
        if definition.position == UNLISTED:
            return [definition]
        resolver = self._resolver
        term: Term = UNKNOWN
        if not self._is_independent_method(definition):
            term = resolver.files.term_at(definition)
        definition = self._constructed(definition) or resolver.hierarchy.extended_by(definition)
        twins = resolver.linkers.of(definition.path).twins(definition)
        if not isinstance(term, Bound):
            return twins
        same_scope = map(resolver.files.table(definition.path).declared_at, term.offsets)
        return twins + symbols_among(filter(None, same_scope))

    def _is_independent_method(self, definition: Definition) -> bool:
        """No scope binds its name, so it takes no parse to tell that."""
        language = self._resolver.files.language(definition.path)
        return definition.symbol.kind == "method" and traits_of(language).has_independent_methods

    def _constructed(self, definition: Definition) -> Definition | None:
        """The class of a constructor or a destructor that has the class's name."""
        if definition.symbol.kind != "method" or not self._resolver.linkers.of(definition.path).overloads:
            return None
        owner = self._resolver.hierarchy.owner(definition)
        return owner if owner and owner.symbol.name == definition.symbol.name.lstrip("~") else None
