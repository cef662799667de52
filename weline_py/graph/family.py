"""The members that must keep one name between them, and the ties of any of them to a library."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from weline_py.graph.literal_members import filled_in, key_of
from weline_py.graph.member_relations import Kin, MemberRelations
from weline_py.graph.model import Occurrence
from weline_py.graph.resolver import Resolver
from weline_py.index import Definition
from weline_py.languages import part
from weline_py.languages.common.renames import Base, RenamedMember, RenameRules, Tie
from weline_py.languages.common.values import symbols_among
from weline_py.syntax.sites import terms

_MAX_SUBTYPE_FILES = 150
_MAX_NAMESAKES = 400
_COMMENT = re.compile(r"/\*.*?\*/|(?://|#(?!\[)).*?$", re.DOTALL | re.MULTILINE)


def rename_rules(resolver: Resolver, path: str) -> RenameRules:
    module = part(resolver.files.language(path), "renames")
    rules: RenameRules = module.RULES if module else RenameRules()
    return rules


def find_family(resolver: Resolver, definitions: Sequence[Definition]) -> list[Definition]:
    """These, what they override, and all else that overrides that. One that is missed stays a use by name only."""
    kinship = MemberRelations(resolver, _MAX_SUBTYPE_FILES)
    family = list(definitions)
    namesakes = resolver.linkers.of(family[0].path).everywhere(family[0].symbol.name)
    members = [other for other in namesakes if kinship.is_member(other)]
    if len(members) > _MAX_NAMESAKES:
        return family
    given = set(family)
    others = [other for other in members if other not in given]
    for member in family:
        if not kinship.is_member(member):
            continue
        above = filled_in(resolver, member)
        others = _move_to(family, others, [one for one in others if one in above or kinship.binds(member, one)])
        if resolver.linkers.of(member.path).structural:
            others = _move_to(family, others, [one for one in others if member in filled_in(resolver, one)])
    return family


def _move_to(family: list[Definition], others: list[Definition], joining: list[Definition]) -> list[Definition]:
    """Returns the others that remain."""
    family += joining
    joined = set(joining)
    return [other for other in others if other not in joined]


def find_used_as_one(resolver: Resolver, own: Collection[Definition], places: Iterable[Occurrence]) -> list[Definition]:
    """The members that one word means along with these, as `shape.area` does for a union of types."""
    found: list[Definition] = []
    for place in places:
        reader = resolver.files.reader(place.path)
        if reader is None or not resolver.linkers.of(place.path).structural:
            continue
        site = reader.site(place.start_byte, place.end_byte)
        term = site.key or site.term
        meaning = resolver.meaning(place.path, term) if isinstance(term, terms.Member) else ()
        members = symbols_among(meaning)
        if len(members) == len(meaning) and any(member in own for member in members):
            found += [member for member in members if member not in own and member not in found]
    return found


def find_ties(resolver: Resolver, definitions: Sequence[Definition]) -> Iterator[tuple[Definition, Tie]]:
    kinship = MemberRelations(resolver, _MAX_SUBTYPE_FILES)
    for definition in definitions:
        rules = rename_rules(resolver, definition.path)
        if not kinship.is_member(definition):
            tie = rules.other_tie(resolver.linkers.of(definition.path), definition)
        elif member := _as_member(resolver, kinship, definition):
            tie = rules.tie(member)
        else:
            tie = None
        if tie:
            yield definition, tie


def _as_member(resolver: Resolver, kinship: MemberRelations, definition: Definition) -> RenamedMember | None:
    """None if it overrides a member of the project's."""
    symbol = definition.symbol
    owner = resolver.hierarchy.owner(definition)
    linker = resolver.linkers.of(definition.path)
    namesakes = [other for other in linker.everywhere(symbol.name) if other != definition][:_MAX_NAMESAKES]
    if filled_in(resolver, definition):
        return None
    if any(kinship.between(definition, other) is Kin.OVERRIDDEN for other in namesakes):
        return None
    data = resolver.files.content(definition.path)
    head = _COMMENT.sub("", data[symbol.start_byte : symbol.name_byte].decode(errors="replace"))
    body = data[symbol.name_byte : symbol.end_byte].decode(errors="replace")
    bases = _foreign_bases(resolver, definition, owner) if owner else _anonymous_bases(resolver, definition)
    is_implemented = any(kinship.is_member(other) for other in namesakes)
    return RenamedMember(definition, head, body, tuple(bases), owner, is_implemented, data)


def _foreign_bases(resolver: Resolver, member: Definition, owner: Definition) -> Iterator[Base]:
    hierarchy = resolver.hierarchy
    linker = resolver.linkers.of(member.path)
    if linker.blocks_name_their_trait:
        parent = resolver.files.parent(member)
        blocks = [parent] if parent and parent.symbol.kind == "impl" else []
    else:
        blocks = [block for base in hierarchy.lineage(owner) if base for block in hierarchy.blocks(base)]
    for block in blocks:
        yield from _bases_of(resolver, block)
    if not linker.blocks_name_their_trait:
        # A subtype may implement a library's interface with what it inherits.
        rules = rename_rules(resolver, member.path)
        for heir in hierarchy.descendants(owner, _MAX_SUBTYPE_FILES)[0]:
            bases = _bases_of(resolver, heir)
            yield from (base for base in bases if base.is_interface and rules.declares(base, member.symbol.name))


def _bases_of(resolver: Resolver, block: Definition) -> Iterator[Base]:
    rules = rename_rules(resolver, block.path)
    interfaces = block.symbol.signature.partition(" implements ")[2]
    for written in resolver.hierarchy.foreign_bases(block):
        is_standard = rules.is_standard(resolver.linkers.of(block.path), block.path, written)
        yield Base(written, written in interfaces, is_standard)


def _anonymous_bases(resolver: Resolver, member: Definition) -> Iterator[Base]:
    """The type that an anonymous class extends, or that is stated for an object literal."""
    key = key_of(resolver, member)
    if key is None or not isinstance(key.of, terms.Name | terms.Bound | terms.Member):
        return
    values = resolver.value(member.path, key.of)
    if symbols_among(values):
        for base in symbols_among(values):
            yield from _foreign_bases(resolver, member, base)
    elif all(isinstance(value, terms.Opaque) for value in values):
        yield Base(key.of.text if isinstance(key.of, terms.Name) else "its type", is_interface=True)
