"""What the members of anonymous classes, of object literals and of types without a name are tied to."""

from weline_py.graph.resolver import Resolver
from weline_py.index import Definition
from weline_py.languages.common.overloads import has_modifier, same_parameters
from weline_py.languages.common.values import Local, symbols_among
from weline_py.syntax.sites import terms


def filled_in(resolver: Resolver, member: Definition) -> list[Definition]:
    """What the member of an anonymous class or of a literal implements."""
    key = None if resolver.hierarchy.owner(member) else key_of(resolver, member)
    found = symbols_among(resolver.meaning(member.path, key)) if key else []
    if resolver.linkers.of(member.path).overloads:
        found = [other for other in found if same_parameters(other, member)]
    return [other for other in found if other != member]


def all_filled_in(resolver: Resolver, member: Definition) -> list[Definition]:
    """The same, but nothing unless the type that the literal's place asks for is known in full."""
    key = key_of(resolver, member)
    meaning = resolver.meaning(member.path, key) if key else ()
    found = [other for other in symbols_among(meaning) if resolver.hierarchy.owner(other)]
    return found if len(found) == len(meaning) else []


def key_of(resolver: Resolver, member: Definition) -> terms.Key | None:
    term = resolver.files.term_at(member)
    return term if isinstance(term, terms.Key) else None


def may_stand_for(resolver: Resolver, member: Definition, other: Local) -> bool:
    """Whether a value of the member's type can take the place of one that has `other`, or the reverse."""
    if has_modifier(member, "private"):
        return False
    hierarchy = resolver.hierarchy
    owner = hierarchy.owner(member)
    reader = resolver.files.reader(other.path)
    shape = reader.shape_around(other.offset) if reader else None
    if owner is None or shape is None:
        return True
    if member.symbol.kind == "method" and "(" in member.symbol.signature and shape.holds_data:
        return has_modifier(member, "get") or has_modifier(member, "set")
    lineage = hierarchy.lineage(owner)
    bases = [base for base in lineage if base]
    if None in lineage or all(any(hierarchy.own_members(base, name) for base in bases) for name in shape.required):
        return True
    declared = [one for base in bases for one in resolver.files.table(base.path).members(base)]
    return all(one.name in shape.names or f"{one.name}?" in one.signature for one in declared)
