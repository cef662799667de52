"""Rust. A module is a file, or a `mod` block in one."""

import posixpath
import re
from functools import cached_property

from weline_py.languages.common.files import join
from weline_py.languages.common.linker import OUTSIDE, Linker
from weline_py.languages.common.values import (
    ANYTHING,
    NONE,
    ModuleValue,
    Value,
    Values,
    WordPlace,
    is_callable,
    is_type,
    union,
)
from weline_py.languages.naming import folders_above
from weline_py.languages.rust.linker_places import fits_syntax
from weline_py.syntax.model import Definition, Import, Symbol
from weline_py.syntax.sites.dialect import words
from weline_py.syntax.sites.terms import BUILTIN, UNKNOWN, Name

_CRATE_NAME = re.compile(r'^\[(?:package|lib)\][^\[]*?^name\s*=\s*"([^"]+)"', re.MULTILINE)
_DEPENDENCIES = re.compile(r"^\[[^]\n]*dependencies\](.*?)(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_DEPENDENCY = re.compile(r"^([\w-]+)\s*=(.*)", re.MULTILINE)
_GLOB_OF_VARIANTS = re.compile(rb"[\w$]+::[A-Z$]\w*::\*|use [A-Z$]\w*::\*")
_PATH = re.compile(rb"#\[.*\bpath\s*=")
_BLOCK = re.compile(rb"[\w#]+\s*\{")
_FILE_MODULE = re.compile(rb"\bmod\s+\w+\s*;")
_ENDS_VALUE = re.compile(rb"\s*(?:[,;)\]}]|=>|as\b)")
_PLACED_BY_HAND = re.compile(rb"#\[.*\bpath\s*=|\binclude!")
_STANDARD_MACROS = words("""
    assert assert_eq assert_ne dbg debug_assert debug_assert_eq eprint eprintln format matches panic print println todo
    try unimplemented unreachable vec write writeln
""")
_READ_AS_COLLECTION = re.compile(r"\w*(?:Option|Result)|Vec|VecDeque")
_PRELUDE_TYPES = words("Box Option Result String Vec bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize")
_ROOTS = ("lib.rs", "main.rs")
_OWN_CRATE_FOLDERS = ("tests", "examples", "benches", "bin")


class RustLinker(Linker):
    box_members = ("as_mut", "as_ref", "clone", "into_inner")
    open_types = True
    separate_methods = True
    exports_aliases = True
    blocks_name_their_trait = True
    closed_builtins = True
    # An `Option` and a `Result` count as collections.
    element_methods = words("unwrap expect unwrap_or unwrap_or_else unwrap_or_default remove swap_remove")
    copying_methods = words("""
        as_mut as_mut_slice as_ref as_slice back by_ref clone cloned copied drain filter find first first_mut front get
        get_mut into_iter iter iter_mut last last_mut map_err next next_back nth ok ok_or ok_or_else peek peekable pop
        pop_back pop_front rev skip take to_vec
    """)

    def name(self, path: str, name: Name) -> Values:
        found = self._in_scope(path, name)
        if any(isinstance(one, Definition) and one.symbol.kind == "macro" for one in found):
            # Without its `!`, it may be a variable that a macro's unparsed code declares.
            data = self.files.content(path)
            is_bare = _ENDS_VALUE.match(data, name.at + len(name.text)) and not data.endswith(b"use ", 0, name.at)
            return found | ANYTHING if is_bare else found
        return self._global_macro(path, name) or found

    def added_to_library_types(self, name: str) -> Values:
        """A trait can be implemented for any type. The reader takes a type for a collection by its name alone."""
        added = []
        for member in self.everywhere(name):
            parent = self.files.parent(member)
            if parent and (parent.symbol.kind == "trait" or _READ_AS_COLLECTION.fullmatch(parent.symbol.name)):
                added.append(member)
        return frozenset(added)

    def _in_scope(self, path: str, name: Name) -> Values:
        table = self.files.table(path)
        for outer in table.around(name.at):
            if outer.symbol.kind == "module":
                return self._first_segment(ModuleValue(path, outer.position), name.text)
            if not is_callable(outer):
                continue
            if found := self._in_function(outer, name.text):
                return found
        return self._first_segment(ModuleValue(path), name.text)

    def find(self, module: ModuleValue, name: str) -> Values:
        if name in ("self", "super", "crate"):
            return frozenset({{"self": module, "super": self._parent(module), "crate": self._root(module.name)}[name]})
        path = module.name
        table = self.files.table(module.name)
        imports = [item for item in self._outside_functions(path) if self._home(path, item) == module]
        named = [self.imported(path, item) for item in imports if self.local_name(path, item) == name]
        declared = table.children(module.inner, name)
        if found := union([declared, *named]):
            return found - ANYTHING if declared else found
        if not imports:
            return NONE
        return self.from_stars(path, name, imports)

    def imported(self, path: str, item: Import) -> Values:
        first, *rest = item.module.removeprefix("::").split("::")
        if item.name is not None and item.name != "*":
            rest.append(item.name)
        found = self._first_segment(self._home(path, item), first)
        if found == ANYTHING:
            # In a function, one `use` may start with what another has brought in.
            others = [one for one in self.files.table(path).outline.imports if one.start_line < item.start_line]
            found = union(self.imported(path, one) for one in others if self.local_name(path, one) == first) or found
        for name in rest:
            found = union(self.inside(holder, name) for holder in found)
        return found or ANYTHING

    def imported_files(self, path: str, item: Import) -> list[str]:
        files = set()
        for value in self.imported(path, item):
            if isinstance(value, ModuleValue):
                files.add(value.name)
            elif isinstance(value, Definition):
                module = self.as_module(value)
                file = module.name if module else value.path
                files.add(file)
        return sorted(files)

    def local_name(self, path: str, item: Import) -> str | None:
        return item.alias or item.name or item.module.rpartition("::")[2]

    def as_module(self, definition: Definition) -> ModuleValue | None:
        if definition.symbol.kind != "module":
            return None
        stem = self.stem_of(definition)
        file = next(filter(self.files.has, (f"{stem}.rs", f"{stem}/mod.rs")), None)
        if file:
            return ModuleValue(file)
        return ModuleValue(definition.path, definition.position)

    def stem_of(self, module: Definition) -> str:
        """The folder of its modules. Its own file has that name with an extension, or is in that folder."""
        return join(self._folder(module.path), module.symbol.qualified_name.replace(".", "/"))

    def states_path(self, module: Definition) -> bool:
        symbol = module.symbol
        return bool(_PATH.search(self.files.content(module.path), symbol.start_byte, symbol.name_byte))

    def is_inline(self, module: Definition) -> bool:
        return bool(_BLOCK.match(self.files.content(module.path), module.symbol.name_byte))

    def holds_files(self, module: Definition) -> bool:
        symbol = module.symbol
        return bool(_FILE_MODULE.search(self.files.content(module.path), symbol.name_byte, symbol.end_byte))

    def twins(self, definition: Definition) -> list[Definition]:
        """Several crates may declare one file as their module. A function and a macro of one name are not one."""
        same = [twin for twin in super().twins(definition) if _namespace(twin) == _namespace(definition)]
        module = self.as_module(definition)
        if module is None or module.inner is not None:
            return same or [definition]
        return [other for other in self.everywhere(definition.symbol.name) if self.as_module(other) == module]

    def is_record(self, definition: Definition) -> bool:
        """A variant with named fields."""
        return definition.symbol.kind == "constant" and any(
            member.kind == "property" for member in self.files.table(definition.path).members(definition)
        )

    def fits_place(self, path: str, place: WordPlace, definition: Definition) -> bool:
        parent = self.files.parent(definition)
        data = self.files.content(path)
        is_hidden = parent and self._is_private(definition, parent) and not self._is_inside(path, definition.path)
        if is_hidden and b"macro_rules!" not in data:
            return False
        return fits_syntax(data, place, definition.symbol, is_member=bool(parent and parent.symbol.kind != "module"))

    def _is_private(self, member: Definition, parent: Definition) -> bool:
        is_inherent = (
            parent.symbol.kind == "impl" and parent.position not in self.files.table(parent.path).inherited_names
        )
        return (is_inherent or parent.symbol.kind == "struct") and not member.symbol.signature.startswith("pub")

    def _is_inside(self, path: str, module_path: str) -> bool:
        # With `#[path]` or `include!`, any file may be part of any module.
        if path == module_path or _PLACED_BY_HAND.search(self.files.content(module_path)):
            return True
        return path.startswith(posixpath.join(self._folder(module_path), ""))

    def _global_macro(self, path: str, name: Name) -> Values:
        """The macro that `#[macro_export]` or `#[macro_use]` makes known under this name, without an import."""
        is_called = self.files.content(path).startswith(b"!", name.at + len(name.text))
        imports = self.files.table(path).outline.imports
        if (
            not is_called
            or name.text in _STANDARD_MACROS
            or any(self.local_name(path, one) == name.text for one in imports)
        ):
            return NONE
        macros = [found for found in self.everywhere(name.text) if found.symbol.kind == "macro"]
        if len(macros) != 1:
            return NONE
        file = macros[0].path
        if self._is_before_module_of(macros[0], path):
            return frozenset(macros)
        stem = file.removesuffix(".rs").removesuffix("/mod").rpartition("/")[2]
        modules = [found for found in self.everywhere(stem) if self.as_module(found) == ModuleValue(file)]
        heads = (self.files.content(one.path)[one.symbol.start_byte : one.symbol.name_byte] for one in macros + modules)
        if any(b"#[macro_" in head for head in heads):
            return frozenset(macros)
        return NONE

    def _is_before_module_of(self, macro: Definition, path: str) -> bool:
        """A macro is known in the modules that are declared after it."""
        folder = posixpath.join(self._folder(macro.path), "")
        if macro.symbol.parent is not None or not path.startswith(folder):
            return False
        name = path.removeprefix(folder).partition("/")[0].removesuffix(".rs")
        modules = [one for one in self.files.table(macro.path).children(None, name) if one.symbol.kind == "module"]
        return bool(modules) and all(one.position > macro.position for one in modules)

    def _in_function(self, function: Definition, name: str) -> Values:
        path = function.path
        symbol = function.symbol
        table = self.files.table(path)
        imports = [item for item in table.outline.imports if symbol.start_line <= item.start_line <= symbol.end_line]
        named = [self.imported(path, item) for item in imports if self.local_name(path, item) == name]
        found = union([table.children(function.position, name), *named])
        if found or not imports:
            return found
        return self.from_stars(path, name, imports) - ANYTHING

    def _outside_functions(self, path: str) -> list[Import]:
        if path not in self._module_imports:
            outline = self.files.table(path).outline
            bodies = [symbol for symbol in outline.symbols if symbol.kind in ("function", "method")]
            self._module_imports[path] = [
                item
                for item in outline.imports
                if not any(body.start_line <= item.start_line <= body.end_line for body in bodies)
            ]
        return self._module_imports[path]

    @cached_property
    def _module_imports(self) -> dict[str, list[Import]]:
        return {}

    def _first_segment(self, home: ModuleValue, name: str) -> Values:
        found = self.member(home, name)
        if found - ANYTHING:
            return found
        if name in self._crates:
            return frozenset({ModuleValue(self._crates[name])})
        if name in _PRELUDE_TYPES and not any(map(is_type, self.everywhere(name))):
            return frozenset({BUILTIN})
        if name in ("Some", "None", "Ok", "Err") and not _GLOB_OF_VARIANTS.search(self.files.content(home.name)):
            return OUTSIDE
        is_dependency = name in self._dependencies and not self.everywhere(name)
        if is_dependency or name in ("std", "core", "alloc"):
            return OUTSIDE
        return ANYTHING

    def _home(self, path: str, item: Import) -> ModuleValue:
        """The module in which a `use` stands."""
        inner = None
        for position, symbol in self._blocks(path):
            if symbol.start_line <= item.start_line <= symbol.end_line:
                inner = position
        return ModuleValue(path, inner)

    def _blocks(self, path: str) -> list[tuple[int, Symbol]]:
        return [
            (at, symbol) for at, symbol in enumerate(self.files.table(path).outline.symbols) if symbol.kind == "module"
        ]

    def _is_root(self, path: str) -> bool:
        *_, folder, name = f"/{path}".split("/")
        return name in (*_ROOTS, "build.rs") or (
            folder in _OWN_CRATE_FOLDERS and not self._module_file(join(path, ".."))
        )

    def _folder(self, path: str) -> str:
        """Where the files of a file's own modules are."""
        if self._is_root(path) or path.endswith("/mod.rs"):
            return join(path, "..")
        return path.removesuffix(".rs")

    def _module_file(self, folder: str) -> str | None:
        candidates = (f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", *_ROOTS)))
        return next(filter(self.files.has, candidates), None)

    def _parent(self, module: ModuleValue) -> Value:
        if module.inner is not None:
            return ModuleValue(module.name, self.files.table(module.name).outline.symbols[module.inner].parent)
        file = self._module_file(join(self._folder(module.name), ".."))
        return ModuleValue(file) if file else UNKNOWN

    def _root(self, path: str) -> Value:
        if self._is_root(path):
            return ModuleValue(path)
        roots = (join(folder, name) for folder in folders_above(path) for name in _ROOTS)
        return next((ModuleValue(root) for root in roots if self.files.has(root)), UNKNOWN)

    @cached_property
    def _dependencies(self) -> set[str]:
        """The crates from a registry, by the names that code uses."""
        published = set()
        others = set()
        for path in self.files.paths_named("Cargo.toml"):
            for table in _DEPENDENCIES.findall(self.files.content(path).decode(errors="replace")):
                for name, source in _DEPENDENCY.findall(table):
                    if "path" in source or "package" in source:
                        others.add(name.replace("-", "_"))
                    else:
                        published.add(name.replace("-", "_"))
        return published - others

    @cached_property
    def _crates(self) -> dict[str, str]:
        """The root of each library of the workspace, by the name that code uses."""
        roots = {}
        for path in self.files.paths_named("Cargo.toml"):
            root = join(path, "../src/lib.rs")
            if self.files.has(root):
                for name in _CRATE_NAME.findall(self.files.content(path).decode(errors="replace")):
                    roots[name.replace("-", "_")] = root
        return roots


def _namespace(definition: Definition) -> str:
    if definition.symbol.kind == "macro":
        return "macro"
    return "type" if is_type(definition) else "value"


LINKER = RustLinker
