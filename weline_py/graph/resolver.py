"""Name resolution and type inference across files.

A language's reader turns a piece of syntax into a term. `Resolver.meaning` gives the declarations that a term names,
and `Resolver.value` what it evaluates to. They call each other: `cart.save` means the member `save` of `cart`'s value.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING

from weline_py.graph.files import GraphFiles
from weline_py.graph.hierarchy import Hierarchy
from weline_py.graph.linkers import Linkers
from weline_py.graph.members import BUILTIN_MEMBERS, SOME_MEMBER, Members
from weline_py.index import Definition
from weline_py.languages.common.linker import OUTSIDE
from weline_py.languages.common.values import (
    ANYTHING,
    NONE,
    Above,
    Field,
    Items,
    Literal,
    Local,
    Some,
    Value,
    Values,
    is_type,
    symbols_among,
    union,
)
from weline_py.syntax.sites import terms
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Opaque, Term

if TYPE_CHECKING:
    from weline_py.syntax.sites.reader import Reader

_MAX_DEPTH = 40


class Resolver:
    """Remembers its answers, so it lasts only as long as its files stay the same."""

    def __init__(self, files: GraphFiles) -> None:
        self.files = files
        self.linkers = Linkers(files, self.meaning)
        self.hierarchy = Hierarchy(files, self.linkers)
        self.members = Members(files, self.linkers, self.hierarchy, self.meaning)
        self._answers: dict[Hashable, Values] = {}
        self._depth = 0

    @property
    def remembered(self) -> int:
        return len(self._answers)

    def meaning(self, path: str, term: Term) -> Values:
        """All that a name may stand for."""
        return self._once(("meaning", path, term), lambda: self._meaning(path, term))

    def value(self, path: str, term: Term) -> Values:
        """All that an expression may be. Empty for `null`."""
        return self._once(("value", path, term), lambda: self._value(path, term))

    def _once(self, key: Hashable, answer: Callable[[], Values]) -> Values:
        """A question that leads back to itself, or too far, has no known answer."""
        if key not in self._answers:
            if self._depth > _MAX_DEPTH:
                return ANYTHING
            self._answers[key] = ANYTHING
            self._depth += 1
            try:
                self._answers[key] = answer()
            finally:
                self._depth -= 1
        return self._answers[key]

    def _meaning(self, path: str, term: Term) -> Values:
        """One case for each kind of term that names something."""
        match term:
            case terms.Name():
                return self._name(path, term)
            case terms.Bound(offsets):
                return union(self._bound(path, offset) for offset in offsets)
            case terms.Imported(item):
                return self.linkers.of(path).imported(path, item)
            case terms.Member(of, name, called):
                return self._by_full_name(path, term) or self._member(path, self.value(path, of), name, called)
            case terms.Key(of, name, otherwise):
                return self._key(path, self.value(path, of), name, otherwise)
            case terms.Label(of, name):
                return union(self._label(path, callee, name) for callee in self.value(path, of) or ANYTHING)
            case terms.Either(alternatives):
                return union(self.meaning(path, alternative) for alternative in alternatives)
        return frozenset({term if isinstance(term, Opaque) else FOREIGN})

    def _value(self, path: str, term: Term) -> Values:
        """One case for each kind of expression. A name has the value of what it means."""
        match term:
            case terms.Bound(_, reaching):
                return union(self._value_of(found) for offset in reaching for found in self._bound(path, offset))
            case terms.CallTerm(terms.Member() as method):
                return self._method_result(path, method)
            case terms.CallTerm(of):
                return union(map(self._result, self.value(path, of) or ANYTHING))
            case terms.ParameterTerm(of, position):
                return union(self._parameter(callee, position) for callee in self.value(path, of) or ANYTHING)
            case terms.Supplied(name):
                return self._supplied(path, name)
            case terms.ListOf(of):
                return frozenset({Items(self.value(path, of))})
            case terms.Element(of):
                return union(map(self._elements, self.value(path, of))) or ANYTHING
            case terms.Inline():
                return frozenset({Literal(path, term)})
            case terms.Self() | terms.Super():
                return self._own_type(path, term)
            case terms.Either(alternatives):
                return union(self.value(path, alternative) for alternative in alternatives)
            case Opaque():
                return frozenset({term})
            case terms.Member():
                return self._member_value(path, term)
        return self._value_of_name(path, term)

    def _supplied(self, path: str, name: str) -> Values:
        suppliers = union(map(self._value_of, self.linkers.of(path).suppliers(path, name)))
        return union(map(self._result, suppliers)) or ANYTHING

    def _own_type(self, path: str, term: terms.Self | terms.Super) -> Values:
        owner = next(self._types_around(path, term.at), None)
        if owner is None:
            return ANYTHING
        if isinstance(term, terms.Super):
            return frozenset({Above(owner)})
        return frozenset({owner})

    def _member_value(self, path: str, member: terms.Member) -> Values:
        records = self._only_items(self.value(path, member.of))
        if records and member.name not in BUILTIN_MEMBERS and self.linkers.of(path).members_are_keys:
            return union(record.elements for record in records)
        declared = self._value_of_name(path, member)
        holders = symbols_among(self.value(path, member.of))
        return declared | union(self._assigned(holder, member) for holder in holders)

    def _method_result(self, path: str, method: terms.Member) -> Values:
        linker = self.linkers.of(path)
        receivers = self.value(path, method.of)
        if items := self._only_items(receivers):
            if method.name in linker.element_methods:
                return union(item.elements for item in items)
            return frozenset(items) if method.name in linker.copying_methods else ANYTHING
        if receivers == OUTSIDE and linker.has_library_result(path, method.of):
            return OUTSIDE
        callees = self.value(path, method) or ANYTHING
        if receivers and all(map(is_type, receivers)) and all(map(self._returns_receiver, callees)):
            return receivers
        return union(map(self._result, callees))

    def _returns_receiver(self, callee: Value) -> bool:
        if not isinstance(callee, Literal):
            return False
        reader = self.files.reader_at(callee.path, [callee.inline.start])
        return reader is not None and reader.returns_receiver(callee.inline)

    def _elements(self, collection: Value) -> Values:
        if isinstance(collection, Items):
            return collection.elements
        if isinstance(collection, Definition):
            offset = collection.symbol.name_byte
            return self._from_reader(collection.path, [offset], lambda reader: reader.element(offset))
        return ANYTHING

    def _by_full_name(self, path: str, member: terms.Member) -> Values:
        """As in `shop.pay.Card`, where no scope knows `shop`."""
        names: list[str] = []
        first: Term = member
        while isinstance(first, terms.Member):
            names.insert(0, first.name)
            first = first.of
        if isinstance(first, terms.Either) and first.terms:
            first = first.terms[0]
        if not isinstance(first, terms.Name):
            return NONE
        found = self.linkers.of(path).by_full_name([first.text, *names])
        if found and symbols_among(self.meaning(path, first)):
            return NONE
        return found

    def _value_of_name(self, path: str, term: Term) -> Values:
        """A macro is no value where a module has its name."""
        found = self.meaning(path, term)
        symbols = symbols_among(found)
        if any(one.symbol.kind == "module" for one in symbols):
            found -= {one for one in symbols if one.symbol.kind == "macro"}
        return union(map(self._value_of, found))

    def _name(self, path: str, name: terms.Name) -> Values:
        linker = self.linkers.of(path)
        if not linker.implicit_self:
            return linker.unbound(path, name)
        doubt = NONE
        for owner in self._types_around(path, name.at):
            found = self.members.of(linker, owner, name.text, name.called)
            if found - SOME_MEMBER:
                return found | doubt
            if not name.text[0].isupper():
                doubt |= found
        return linker.unbound(path, name) | doubt

    def _bound(self, path: str, offset: int) -> Values:
        if symbol := self.files.table(path).declared_at(offset):
            return frozenset({symbol})
        reader = self.files.reader_at(path, [offset])
        imported = reader.imported(offset) if reader else None
        if imported is None:
            return frozenset({Local(path, offset)})
        # `require()` is an expression whose value is what it imports.
        return self.meaning(path, imported)

    def _member(self, path: str, holders: Values, name: str, called: bool | None) -> Values:
        linker = self.linkers.of(path)
        found = [self.members.of(linker, holder, name, called) for holder in holders or ANYTHING]
        # A compiler lets a member be used only on those alternatives of a union that have it.
        lacking = [holder for holder, members in zip(holders, found, strict=False) if not members]
        in_doubt = name in linker.box_members or (not linker.structural and any(map(is_type, lacking)))
        if in_doubt or not any(found):
            return union(found) | SOME_MEMBER
        return union(found)

    def _key(self, path: str, holders: Values, name: str, otherwise: Term | None) -> Values:
        linker = self.linkers.of(path)
        found = union(self.members.of(linker, holder, name, None) for holder in holders)
        if symbols_among(found):
            return found
        if otherwise is not None:
            # A type that is not known may be a struct or a map, but no type is the key of a map.
            keys = (v for v in self.meaning(path, otherwise) if not is_type(v) and v is not UNKNOWN)
            return found.union(keys) or SOME_MEMBER
        if holders and holders <= {FOREIGN, terms.LIBRARY} and linker.has_closed_library_types(path):
            return frozenset({Some.LIBRARY_MEMBER})
        # Where types go by their names, a member that no base has implements nothing.
        return SOME_MEMBER if found or linker.structural else OUTSIDE

    def _label(self, path: str, callee: Value, name: str) -> Values:
        """The arguments of a class without a constructor are its fields."""
        linker = self.linkers.of(path)
        if is_type(callee) and linker.constructors:
            constructor = self.members.of(linker, callee, linker.constructors[0], None)
            fields = symbols_among(self.members.of(linker, callee, name, False))
            if fields and not constructor:
                return frozenset(fields)
        return frozenset({Some.FIELD})

    def _value_of(self, entity: Value) -> Values:
        if isinstance(entity, Field):
            return self._field_value(entity)
        if isinstance(entity, Local):
            return self._once(entity, lambda: self._declared_value(entity.path, entity.offset))
        if isinstance(entity, Definition):
            return self._once(entity, lambda: self._symbol_value(entity))
        if isinstance(entity, Some):
            return frozenset({UNKNOWN})
        return frozenset({entity})

    def _field_value(self, field: Field) -> Values:
        owner = field.owner
        offsets = self.files.offsets_for_field(owner, field.name)
        name_byte = owner.symbol.name_byte
        return self._from_reader(owner.path, offsets, lambda reader: reader.assigned(name_byte, field.name))

    def _declared_value(self, path: str, offset: int) -> Values:
        return self._from_reader(path, [offset], lambda reader: reader.declared(offset))

    def _symbol_value(self, symbol: Definition) -> Values:
        if self.linkers.of(symbol.path).is_record(symbol):
            return frozenset({symbol})
        if is_type(symbol) and not self.linkers.of(symbol.path).is_alias(symbol):
            return frozenset({symbol})
        found = self._declared_value(symbol.path, symbol.symbol.name_byte)
        if symbol.symbol.kind == "function" and self._has_prototype(symbol):
            return frozenset({symbol})
        if symbol.symbol.kind == "property" and any(map(self._is_descriptor, found)):
            return ANYTHING
        return found

    def _has_prototype(self, function: Definition) -> bool:
        name = function.symbol.name
        return name[0].isupper() and f"{name}.prototype".encode() in self.files.content(function.path)

    def _assigned(self, holder: Definition, member: terms.Member) -> Values:
        """A field without a stated type also holds whatever the methods of its class put there."""
        if member.called:
            return NONE
        for field in symbols_among(self.members.of(self.linkers.of(holder.path), holder, member.name, member.called)):
            if field.symbol.kind != "property":
                return NONE
            reader = self.files.reader_at(field.path, [field.symbol.name_byte])
            if reader is None or reader.states_type(field.symbol.name_byte):
                return NONE
        owners = [o for o in self.hierarchy.lineage(holder) if o and o.path in self.files.holding(member.name)]
        return union(self._value_of(Field(owner, member.name)) for owner in owners if owner.symbol.kind == "class")

    def _result(self, callee: Value) -> Values:
        if isinstance(callee, Literal):
            return self._from_reader(callee.path, [callee.inline.start], lambda reader: reader.returned(callee.inline))
        if isinstance(callee, Definition) and (callee.symbol.kind == "interface" or self._is_callable(callee)):
            return frozenset({callee, UNKNOWN})
        return frozenset({callee}) if isinstance(callee, Definition | Above) else ANYTHING

    def _parameter(self, callee: Value, position: int) -> Values:
        if isinstance(callee, Literal):
            function = callee.inline
            return self._from_reader(callee.path, [function.start], lambda reader: reader.parameter(function, position))
        if isinstance(callee, Definition):
            constructors = symbols_among(self.members.of(self.linkers.of(callee.path), callee, "constructor", None))
            functions = [function for found in constructors for function in self._value_of(found)]
            return union(self._parameter(function, position) for function in functions) or ANYTHING
        return ANYTHING

    def _from_reader(self, path: str, offsets: list[int], ask: "Callable[[Reader], Term | None]") -> Values:
        reader = self.files.reader_at(path, offsets)
        term = ask(reader) if reader else UNKNOWN
        if term is None:
            return NONE
        if self.linkers.of(path).trusts_foreign_types:
            return self.value(path, term)
        # A type from elsewhere may be an interface that the project implements, or a wrapper around its own class.
        stand_in = terms.LIBRARY if self.linkers.of(path).has_closed_library_types(path) else UNKNOWN
        return frozenset(stand_in if value is FOREIGN else value for value in self.value(path, term))

    def _is_descriptor(self, value: Value) -> bool:
        return isinstance(value, Definition) and self._defines(value, self.linkers.of(value.path).descriptor_method)

    def _is_callable(self, owner: Definition) -> bool:
        return self._defines(owner, self.linkers.of(owner.path).call_method)

    def _defines(self, value: Definition, name: str) -> bool:
        if not name:
            return False
        return any(self.hierarchy.own_members(owner, name) for owner in self.hierarchy.lineage(value) if owner)

    def _types_around(self, path: str, offset: int) -> Iterator[Definition]:
        for outer in self.files.table(path).around(offset):
            if is_type(outer) and not self.linkers.of(path).as_module(outer):
                yield self.hierarchy.extended_by(outer)
            elif outer.symbol.kind == "method" and outer.symbol.parent is None:
                owner = self.hierarchy.owner(outer)
                if owner:
                    yield owner

    @staticmethod
    def _only_items(values: Values) -> list[Items]:
        items = [value for value in values if isinstance(value, Items)]
        return items if len(items) == len(values) else []
