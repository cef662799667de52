"""What all languages share in finding a name. `LINKER` in the part `linker` says where one differs."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Protocol

from weline_py.languages.common.files import Files
from weline_py.languages.common.values import (
    ANYTHING,
    NONE,
    ModuleValue,
    Value,
    Values,
    Verdict,
    WordPlace,
    is_callable,
    is_type,
    symbols_among,
    union,
)
from weline_py.syntax.model import Definition, Import
from weline_py.syntax.sites.dialect import words
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Name, Term

Evaluate = Callable[[str, Term], Values]
OUTSIDE: Values = frozenset({FOREIGN})
_MAX_CHAIN = 24


class Sought(Protocol):
    """The symbols whose uses are looked for."""

    name: str
    own: frozenset[Definition]

    def constructs(self, definition: Definition) -> bool:
        """Whether it is a constructor or a destructor of one of them."""

    def owner_of(self, member: Definition) -> Definition | None: ...


class Linker:
    resolves_names: ClassVar[bool] = True
    constructors: ClassVar[tuple[str, ...]] = ()
    box_members: ClassVar[tuple[str, ...]] = ()  # Of wrappers such as `Promise<T>`, which stand for their `T`.
    implicit_self: ClassVar[bool] = False  # A bare name may be a member of the type around it.
    overloads: ClassVar[bool] = False  # Functions of one name and scope are different symbols.
    open_types: ClassVar[bool] = False  # Members may be declared away from their type.
    structural: ClassVar[bool] = False  # A type implements an interface by having its members.
    separate_methods: ClassVar[bool] = False  # A method and a field of one type may share a name.
    modules_are_values: ClassVar[bool] = False
    trusts_foreign_types: ClassVar[bool] = False  # A member of a type from elsewhere is never the project's.
    embeds_types: ClassVar[bool] = False  # A struct's base is also a field, and its members are hidden, not overridden.
    overrides_by_arity: ClassVar[bool] = False  # Even without overloads, an override has as many parameters.
    foreign_bases_may_come_first: ClassVar[bool] = False  # In the order of lookup, before one of the project's.
    fields_may_be_called: ClassVar[bool] = False  # Although methods are separate.
    exports_aliases: ClassVar[bool] = False  # Other files can import the alias that an import gives.
    imports_are_members: ClassVar[bool] = False  # Of the module that imports them.
    blocks_name_their_trait: ClassVar[bool] = False  # A member implements only the trait of the block that it is in.
    members_are_keys: ClassVar[bool] = False  # `prices.tea` is an element of the map `prices`.
    closed_builtins: ClassVar[bool] = False  # Lists and strings gain only the members in `added_to_library_types`.
    element_methods: ClassVar[frozenset[str]] = words("get pop shift find at unwrap expect first last")
    copying_methods: ClassVar[frozenset[str]] = words("slice filter concat copy reverse sort values iter clone")
    call_method: ClassVar[str] = ""  # Makes an instance callable.
    descriptor_method: ClassVar[str] = ""  # Makes a field that holds an instance read as some other value.

    def __init__(self, files: Files, evaluate: Evaluate, languages: tuple[str, ...]) -> None:
        """`languages` are those of one family. None for the files that are not code."""
        self.files = files
        self.evaluate = evaluate
        self.languages = languages
        self._found: dict[tuple[ModuleValue, str], Values] = {}
        self._active: list[tuple[ModuleValue, str]] = []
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

    def find(self, module: ModuleValue, name: str) -> Values:
        """Empty when the module has no such name."""
        return NONE

    def as_module(self, definition: Definition) -> ModuleValue | None:
        return None

    def files_of(self, module: ModuleValue) -> list[str]:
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

    def is_structural(self, interface: Definition) -> bool:
        """Whether a type implements it by having its members."""
        return self.structural and interface.symbol.kind in ("interface", "type")

    def is_alias(self, definition: Definition) -> bool:
        """Whether a type is only another name for a type."""
        return definition.symbol.kind == "type" and "=" in definition.symbol.signature

    def has_closed_library_types(self, path: str) -> bool:
        """Whether a library's type has no member of the project's, unless that overrides its own."""
        return False

    def is_record(self, definition: Definition) -> bool:
        """Whether a symbol that is no type has fields all the same."""
        return False

    def spelled_out(self, sought: Sought, path: str, place: WordPlace) -> str:
        """What an implied place must become to keep its meaning, if not the new name."""
        return ""

    def has_string_keys(self, owner: Definition) -> bool:
        """Whether the fields of a type, or of one that extends it, are written as strings."""
        return False

    def hides_module_values(self, path: str) -> bool:
        """Whether a file's top level may be reached as an object in ways that imports do not show."""
        return True

    def module_words(self, path: str) -> list[str]:
        """What a file's module is called without an alias."""
        return []

    def may_be_member(self, definition: Definition) -> bool:
        """Whether a symbol of the top level can follow an object, and not only its module."""
        return True

    def may_be_global(self, definition: Definition) -> bool:
        """Whether another file can use a symbol by a name that nothing there is known to bind."""
        return True

    def is_kept_in_file(self, definition: Definition) -> bool:
        """Whether a symbol of the top level is sure to be no member of its module."""
        return False

    def fits_place(self, path: str, place: WordPlace, definition: Definition) -> bool:
        """False where the syntax around a name rules a symbol out, whatever the name leads to."""
        return True

    def callable_overloads(self, path: str, place: WordPlace, overloads: list[Definition]) -> list[Definition]:
        """Those that the arguments of a call do not rule out."""
        return overloads

    def may_be_rewritten(self, path: str, place: WordPlace) -> bool:
        """Whether a macro may make another name of the word."""
        return False

    def added_to_library_types(self, name: str) -> Values:
        """The project's members of this name that a type from outside may have."""
        return NONE

    def suppliers(self, path: str, parameter: str) -> list[Definition]:
        """The functions whose result a framework may pass for a parameter in a file."""
        return []

    def by_full_name(self, names: Sequence[str]) -> Values:
        """What a path means that starts with a package, where no import is needed for that."""
        return NONE

    def has_library_result(self, path: str, receiver: Term) -> bool:
        """Whether calling a member of something from outside is sure to give nothing of the project's."""
        return False

    def implied_verdict(self, sought: Sought, path: str, place: WordPlace) -> Verdict:
        """For a place of a symbol's name that means something else to the language, yet may be tied to it."""
        return Verdict.NO

    def member(self, module: ModuleValue, name: str) -> Values:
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
        if cycles == self._cycles or not self._active:
            self._found[key] = found
        elif UNKNOWN not in found and (found or self._active[0][1] == name):
            # An import that led back to a question which is still open is not unknown for good.
            self._found[key] = found
        return found

    def inside(self, holder: Value, name: str) -> Values:
        """A name in a module, or directly in a type."""
        if isinstance(holder, Definition):
            holder = self.as_module(holder) or holder
        if isinstance(holder, ModuleValue):
            return self.member(holder, name)
        if isinstance(holder, Definition):
            return frozenset(self.files.table(holder.path).children(holder.position, name) if is_type(holder) else ())
        return frozenset({holder})

    def imported(self, path: str, item: Import) -> Values:
        module = self.module(path, item.module)
        if item.name is None or item.name == "*":
            return frozenset({module})
        return self.inside(module, item.name) or ANYTHING

    def imported_files(self, path: str, item: Import) -> list[str]:
        module = self.module(path, item.module)
        return self.files_of(module) if isinstance(module, ModuleValue) else []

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
