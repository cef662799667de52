"""Which type a member belongs to, and which types extend which. Outlines only."""

import re

from weline_py.graph.files import GraphFiles
from weline_py.graph.linkers import Linkers
from weline_py.index import Definition
from weline_py.languages.common.values import NONE, Values, is_callable, is_type, symbols_among, union
from weline_py.syntax.sites.terms import Name

_MAX_ANCESTORS = 200
_HEADER_BYTES = 8000
# TypeScript's types that keep the members of their first argument.
_MAPPED = ("Omit", "Pick", "Partial", "Required", "Readonly")
_SEPARATOR = re.compile(r"\.|::")
_CHAIN = re.compile(r"(?<![\w\\])(?:\\?\w+(?:\.|::|\\))*\\?\w+")
_COMMENT_LINE = re.compile(r"^\s*(?:/\*|\*(?!\w)|//|#).*", re.MULTILINE)


class Hierarchy:
    def __init__(self, files: GraphFiles, linkers: Linkers) -> None:
        self._files = files
        self._linkers = linkers
        self._bases: dict[Definition, list[Definition | None]] = {}
        self._lineages: dict[Definition, list[Definition | None]] = {}
        self._subtypes: dict[Definition, list[Definition]] = {}

    def owner(self, member: Definition) -> Definition | None:
        """An `impl` block stands in for a type that the project does not declare."""
        parent = self._files.parent(member)
        symbol = member.symbol
        *outer, _ = symbol.qualified_name.removesuffix(symbol.name).split(".")
        if outer and symbol.kind == "method" and (parent is None or parent.symbol.name != outer[-1]):
            return self._type_named(member, outer[-1])
        if parent is None or not is_type(parent) or self._linkers.of(member.path).as_module(parent):
            return None
        return self.extended_by(parent)

    def extended_by(self, block: Definition) -> Definition:
        return (self._type_named(block, block.symbol.name) or block) if block.symbol.kind == "impl" else block

    def lineage(self, owner: Definition) -> list[Definition | None]:
        """A type, then all that it inherits from, in the order of lookup. None is a base that is not known."""
        if owner not in self._lineages:
            self._lineages[owner] = [owner]  # Ends a circle.
            found = [above for base in self.bases(owner) for above in (self.lineage(base) if base else [None])]
            # A base that several share comes after them all, and any implementation comes before an interface.
            ordered = list(dict.fromkeys(reversed(found)))[::-1]
            ordered.sort(key=lambda base: base is not None and base.symbol.kind == "interface")
            self._lineages[owner] = [owner, *(base for base in ordered[:_MAX_ANCESTORS] if base != owner)]
        return self._lineages[owner]

    def bases(self, owner: Definition) -> list[Definition | None]:
        if owner not in self._bases:
            bases = [base for block in self.blocks(owner) for base in self._written_bases(block)]
            self._bases[owner] = sorted(bases, key=lambda base: base is None or base.symbol.kind != "trait")
        return self._bases[owner]

    def foreign_bases(self, block: Definition) -> list[str]:
        """Those that one declaration names and the project does not declare, as they are written."""
        names = self._files.table(block.path).inherited_names.get(block.position, ())
        spellings = [spelling for name in names for spelling in self._spellings(block, name)]
        return [one for one in spellings if not set(symbols_among(self._resolve(block, one))) - {block}]

    def trait_of(self, member: Definition) -> Definition | None:
        """The trait that declares a member, or that its `impl` block names."""
        parent = self._files.parent(member)
        if parent and parent.symbol.kind == "impl":
            return next(iter(self._written_bases(parent)), None)
        return parent if parent and parent.symbol.kind == "trait" else None

    def heirs_in(self, path: str, owner: Definition) -> list[Definition]:
        """The types of one file that extend this one directly."""
        table = self._files.table(path)
        names = {owner.symbol.name, *(item.alias for item in table.outline.imports if item.alias)}
        blocks = [table.symbol(at) for at, bases in table.inherited_names.items() if not names.isdisjoint(bases)]
        return [self.extended_by(block) for block in blocks if is_type(block) and owner in self._written_bases(block)]

    def files_with_heirs(self, owner: Definition) -> list[str]:
        return self._files.index.files_referring(owner.symbol.name, ["inherit"])

    def descendants(self, owner: Definition, max_files: int) -> tuple[list[Definition], bool]:
        """Nearest first, and whether those are all."""
        found = [owner]
        for current in found:
            if current not in self._subtypes:
                paths = self.files_with_heirs(current)
                if len(paths) > max_files:
                    return found[1:] + [
                        heir for path in paths[:max_files] for heir in self.heirs_in(path, current)
                    ], False
                max_files -= len(paths)
                self._subtypes[current] = [heir for path in paths for heir in self.heirs_in(path, current)]
            found += [heir for heir in dict.fromkeys(self._subtypes[current]) if heir not in found]
        return found[1:], True

    def own_members(self, owner: Definition, name: str, called: bool | None = None) -> list[Definition]:
        linker = self._linkers.of(owner.path)
        found = self._files.table(owner.path).children(owner.position, name)
        if linker.open_types and (linker.overloads or not found or linker.separate_methods):
            found = list(dict.fromkeys([*found, *self._members_elsewhere(owner, name)]))
        if name == owner.symbol.name and linker.overloads:
            return []  # Constructors.
        return [member for member in found if called is None or is_callable(member) == called]

    def fits(self, owner: Definition, interface: Definition) -> bool:
        """Whether a type has all the members that a structural interface requires, and there are some."""
        if not self._linkers.of(interface.path).is_structural(interface):
            return False
        declared = (m for base in self.lineage(interface) if base for m in self._files.table(base.path).members(base))
        required = [member.name for member in declared if f"{member.name}?" not in member.signature]
        lineage = [base for base in self.lineage(owner) if base]
        return bool(required) and all(any(self.own_members(base, name) for base in lineage) for name in required)

    def _members_elsewhere(self, owner: Definition, name: str) -> list[Definition]:
        files = self._files
        linker = self._linkers.of(owner.path)
        ending = f".{owner.symbol.name}.{name}"
        paths = [
            p for p in files.defining(name) if p in files.holding(owner.symbol.name) and self._linkers.of(p) is linker
        ]
        named = [
            m for path in paths for m in files.table(path).named(name) if f".{m.symbol.qualified_name}".endswith(ending)
        ]
        twins = linker.twins(owner) if named else []
        return [member for member in named if self.owner(member) in twins]

    def blocks(self, owner: Definition) -> list[Definition]:
        """The declarations that can give a type a base."""
        linker = self._linkers.of(owner.path)
        name = owner.symbol.name
        if not linker.open_types or linker.structural or owner.symbol.kind == "impl":
            return [owner]
        named = [found for path in self._files.defining(name) for found in self._files.table(path).named(name)]
        return linker.twins(owner) + [b for b in named if b.symbol.kind == "impl" and self.extended_by(b) == owner]

    def _written_bases(self, block: Definition) -> list[Definition | None]:
        bases: list[Definition | None] = []
        for name in self._files.table(block.path).inherited_names.get(block.position, ()):
            for spelling in self._spellings(block, name):
                found = [base for base in symbols_among(self._resolve(block, spelling)) if base != block]
                bases += [base if is_type(base) else None for base in found] or [None]
        return bases

    def _spellings(self, block: Definition, name: str) -> list[str]:
        """An outline keeps only the `Model` of `models.Model`."""
        symbol = block.symbol
        header = symbol.signature if symbol.kind == "impl" else symbol.signature.partition(f" {symbol.name}")[2]
        if found := _written_as(name, header):
            return list(dict.fromkeys(found))
        start = symbol.name_byte + len(symbol.name)
        body = self._files.content(block.path)[start : start + _HEADER_BYTES].decode(errors="replace")
        if name not in _MAPPED:
            # No other spelling spans lines, and the patterns are slow.
            body = "\n".join(line for line in body.split("\n") if name in line)
        return _written_as(name, _COMMENT_LINE.sub("", body))[:1] or [name]

    def _resolve(self, block: Definition, spelling: str) -> Values:
        first, *rest = _SEPARATOR.split(spelling)
        linker = self._linkers.of(block.path)
        table = self._files.table(block.path)
        _, *around = table.around(block.symbol.name_byte)
        nested = ([d for d in table.children(outer.position, first) if d != block and is_type(d)] for outer in around)
        found: Values = frozenset(next(filter(None, nested), ()))
        found = found or linker.name(block.path, Name(first, block.symbol.name_byte, False))
        names = [first]
        for name in rest:
            names.append(name)
            by_full_name = NONE if symbols_among(found) else linker.by_full_name(names)
            found = by_full_name or union(linker.inside(holder, name) for holder in found)
        return found

    def _type_named(self, user: Definition, name: str) -> Definition | None:
        found = symbols_among(self._resolve(user, name))
        # JavaScript's older classes are functions.
        return next((d for d in found if is_type(d) or (d.symbol.kind == "function" and name[0].isupper())), None)


def _written_as(name: str, text: str) -> list[str]:
    if name in _MAPPED:
        return re.findall(rf"\b{name}<\s*([\w.]+)", text)
    endings = (f".{name}", f"::{name}", f"\\{name}")
    return [chain for chain in _CHAIN.findall(text) if chain == name or chain.endswith(endings)]
