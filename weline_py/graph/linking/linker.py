"""What all languages share in finding a name. A subclass for each says where it differs."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from weline_py.graph.files import Files
from weline_py.graph.values import ANYTHING, NONE, Module, Value, Values, is_callable, is_type, symbols_among, union
from weline_py.index import Definition
from weline_py.syntax.model import Import
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Name, Term

Evaluate = Callable[[str, Term], Values]
OUTSIDE: Values = frozenset({FOREIGN})
_MAX_CHAIN = 24


class Linker:
    languages: ClassVar[tuple[str, ...]] = ()
    constructors: ClassVar[tuple[str, ...]] = ()
    box_members: ClassVar[tuple[str, ...]] = ()  # Of wrappers such as `Promise<T>`, which stand for their `T`.
    implicit_self: ClassVar[bool] = False  # A bare name may be a member of the type around it.
    overloads: ClassVar[bool] = False  # Functions of one name and scope are different symbols.
    open_types: ClassVar[bool] = False  # Members may be declared away from their type.
    structural: ClassVar[bool] = False  # A type implements an interface by having its members.
    separate_methods: ClassVar[bool] = False  # A method and a field of one type may share a name.
    modules_are_values: ClassVar[bool] = False
    trusts_foreign_types: ClassVar[bool] = False  # A member of a type from elsewhere is never the project's.

    def __init__(self, files: Files, evaluate: Evaluate) -> None:
        self.files, self.evaluate = files, evaluate
        self._found: dict[tuple[Module, str], Values] = {}
        self._active: list[tuple[Module, str]] = []
        self._cycles = 0

    def name(self, path: str, name: Name) -> Values:
        """What a name means at the top level of a file."""
        return self.in_file(path, name.text) or self.from_stars(path, name.text) or ANYTHING

    def unbound(self, path: str, name: Name) -> Values:
        """The same, once the scopes of the file have been searched in vain."""
        return self.name(path, name)

    def module(self, path: str, written: str) -> Value:
        """The module that an import in a file names."""
        return UNKNOWN

    def find(self, module: Module, name: str) -> Values:
        """Empty when the module has no such name."""
        return NONE

    def as_module(self, definition: Definition) -> Module | None:
        return None

    def files_of(self, module: Module) -> list[str]:
        return [module.name] if self.files.has(module.name) else []

    def local_name(self, path: str, item: Import) -> str | None:
        return item.alias or item.name

    def twins(self, definition: Definition) -> list[Definition]:
        """All the declarations of one symbol, such as a getter and its setter."""
        symbol = definition.symbol
        if symbol.kind == "impl" or (self.overloads and is_callable(definition)):
            return [definition]
        table = self.files.table(definition.path)
        return [
            other
            for other in table.children(table.holder(symbol), symbol.name)
            if other.symbol.qualified_name == symbol.qualified_name
            and not (self.separate_methods and is_callable(other) != is_callable(definition))
        ]

    def member(self, module: Module, name: str) -> Values:
        """`find`, remembered, and safe from modules that import each other."""
        key = (module, name)
        if key in self._found:
            return self._found[key]
        if key in self._active or len(self._active) > _MAX_CHAIN:
            self._cycles += 1
            return NONE
        cycles = self._cycles
        self._active.append(key)
        try:
            found = self.find(module, name)
        finally:
            self._active.pop()
        if found or cycles == self._cycles or not self._active or self._active[0][1] == name:
            self._found[key] = found
        return found

    def inside(self, holder: Value, name: str) -> Values:
        """A name in a module, or directly in a type."""
        if isinstance(holder, Definition):
            holder = self.as_module(holder) or holder
        if isinstance(holder, Module):
            return self.member(holder, name)
        if isinstance(holder, Definition):
            return frozenset(self.files.table(holder.path).children(holder.position, name) if is_type(holder) else ())
        return frozenset({holder})

    def imported(self, path: str, item: Import) -> Values:
        module = self.module(path, item.module)
        return frozenset({module}) if item.name in (None, "*") else self.inside(module, item.name or "") or ANYTHING

    def imported_files(self, path: str, item: Import) -> list[str]:
        module = self.module(path, item.module)
        return self.files_of(module) if isinstance(module, Module) else []

    def top_level(self, path: str, name: str) -> list[Definition]:
        return [
            found
            for found in self.files.table(path).children(None, name)
            if found.symbol.qualified_name == name and found.symbol.kind not in ("method", "property")
        ]

    def in_file(self, path: str, name: str) -> Values:
        """Declared or imported by name."""
        imports = [item for item in self.files.table(path).outline.imports if self.local_name(path, item) == name]
        return union([self.top_level(path, name), *(self.imported(path, item) for item in imports)])

    def from_stars(self, path: str, name: str, imports: Iterable[Import] | None = None) -> Values:
        stars = [item for item in imports or self.files.table(path).outline.imports if item.name == "*"]
        found = union(self.inside(holder, name) for item in stars for holder in self.imported(path, item))
        return found - {UNKNOWN, FOREIGN} or (ANYTHING if found else NONE)

    def everywhere(self, name: str) -> list[Definition]:
        """Every symbol of this name in this linker's languages."""
        paths = [path for path in self.files.defining(name) if self.files.language(path) in self.languages]
        return [found for path in paths for found in self.files.table(path).named(name) if found.symbol.kind != "impl"]

    def full_name(self, definition: Definition) -> str:
        namespace = self.files.table(definition.path).outline.namespace
        return f"{namespace}.{definition.symbol.qualified_name}".lstrip(".")

    def defining_files(self, path: str, item: Import) -> list[str]:
        return [found.path for found in symbols_among(self.imported(path, item))]
