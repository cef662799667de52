"""How two members of the same name are related."""

from enum import Enum

from weline_py.graph.resolver import Resolver
from weline_py.graph.signatures import arity, has_modifier, same_parameters
from weline_py.graph.values import is_callable
from weline_py.index import Definition


class Kin(Enum):
    OVERRIDE = "overrides the member"
    OVERRIDDEN = "is overridden by it"
    SIBLING = "may take its place: both implement one declaration, or one class inherits both"


class Kinship:
    def __init__(self, resolver: Resolver, max_files: int) -> None:
        """`max_files` bounds each search for the subtypes of a type."""
        self._linkers, self._hierarchy, self._max_files = resolver.linkers, resolver.hierarchy, max_files
        self._mixed: dict[Definition, set[Definition | None] | None] = {}

    def between(self, member: Definition, other: Definition) -> Kin | None:
        """What `other` is to `member`."""
        linker, name = self._linkers.of(member.path), member.symbol.name
        if linker is not self._linkers.of(other.path) or name in linker.constructors or other.symbol.name != name:
            return None
        if linker.separate_methods and is_callable(member) != is_callable(other):
            return None
        if (linker.overloads or "go" in linker.languages) and arity(member) != arity(other):
            return None
        ours, theirs = self._hierarchy.owner(member), self._hierarchy.owner(other)
        if ours is None or theirs is None:
            # The method of an object literal may implement any member of its name.
            return Kin.SIBLING if linker.structural and self.is_member(member) and self.is_member(other) else None
        if ours == theirs or (_is_class(member) or _is_class(other)):
            return None
        if ours in self._hierarchy.lineage(theirs):
            return Kin.SIBLING if self._may_only_hide(member, ours, other) else Kin.OVERRIDE
        if theirs in self._hierarchy.lineage(ours):
            return Kin.OVERRIDDEN
        shared = set(self._hierarchy.lineage(ours)).intersection(self._hierarchy.lineage(theirs))
        if any(owner and self._hierarchy.own_members(owner, name) for owner in shared):
            return Kin.SIBLING
        return (
            Kin.SIBLING
            if self._hierarchy.fits(ours, theirs) or self._hierarchy.fits(theirs, ours) or self.meet(ours, theirs)
            else None
        )

    def is_member(self, definition: Definition) -> bool:
        return definition.symbol.kind in ("method", "property") or self._hierarchy.owner(definition) is not None

    def meet(self, one: Definition, other: Definition) -> bool:
        """Whether some type may inherit from both."""
        if (mixed := self._mixed_with(one)) is not None:
            return other in mixed
        mixed = self._mixed_with(other)
        return mixed is None or one in mixed

    def _may_only_hide(self, member: Definition, owner: Definition, lower: Definition) -> bool:
        """Whether a subtype's member of the same name may be no override."""
        linker = self._linkers.of(member.path)
        if "go" in linker.languages:
            return owner.symbol.kind != "interface"
        if has_modifier(member, "private"):
            return True
        return linker.overloads and (has_modifier(member, "static") or not same_parameters(member, lower))

    def _mixed_with(self, owner: Definition) -> set[Definition | None] | None:
        if owner not in self._mixed:
            heirs, complete = self._hierarchy.descendants(owner, self._max_files)
            lineages = (self._hierarchy.lineage(heir) for heir in (owner, *heirs))
            self._mixed[owner] = {base for lineage in lineages for base in lineage} if complete else None
        return self._mixed[owner]


def _is_class(definition: Definition) -> bool:
    """Nested classes of one name, such as `Meta`, do not override each other."""
    return definition.symbol.kind in ("class", "struct", "enum", "interface")
