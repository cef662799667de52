"""Rust. A module is a file, or a `mod` block in one."""

import re
from functools import cached_property

from weline_py.graph.files import folders_above, join
from weline_py.graph.linking.linker import OUTSIDE, Linker
from weline_py.graph.values import ANYTHING, NONE, Module, Value, Values, union
from weline_py.index import Definition
from weline_py.syntax.model import Import, Symbol
from weline_py.syntax.sites.terms import UNKNOWN, Name

_CRATE_NAME = re.compile(r'^\[(?:package|lib)\][^\[]*?^name\s*=\s*"([^"]+)"', re.MULTILINE)
_ROOTS = ("lib.rs", "main.rs")
_OWN_CRATE_FOLDERS = ("tests", "examples", "benches", "bin")


class RustLinker(Linker):
    languages = ("rust",)
    box_members = ("as_mut", "as_ref", "clone", "into_inner")
    open_types = True
    separate_methods = True

    def name(self, path: str, name: Name) -> Values:
        table = self.files.table(path)
        for outer in table.around(name.at):
            if outer.symbol.kind == "module":
                return self._first_segment(Module(path, outer.position), name.text)
            if outer.symbol.kind in ("function", "method") and (items := table.children(outer.position, name.text)):
                return frozenset(items)
        return self._first_segment(Module(path), name.text)

    def find(self, module: Module, name: str) -> Values:
        if name in ("self", "super", "crate"):
            return frozenset({{"self": module, "super": self._parent(module), "crate": self._root(module.name)}[name]})
        path, table = module.name, self.files.table(module.name)
        imports = [item for item in table.outline.imports if self._home(path, item) == module]
        named = [self.imported(path, item) for item in imports if self.local_name(path, item) == name]
        declared = table.children(module.inner, name)
        if found := union([declared, *named]):
            return found - ANYTHING if declared else found
        return self.from_stars(path, name, imports) if imports else NONE

    def imported(self, path: str, item: Import) -> Values:
        first, *rest = [
            *item.module.removeprefix("::").split("::"),
            *([item.name] if item.name not in (None, "*") else []),
        ]
        found = self._first_segment(self._home(path, item), first or "")
        for name in rest:
            found = union(self.inside(holder, name or "") for holder in found)
        return found or ANYTHING

    def imported_files(self, path: str, item: Import) -> list[str]:
        found = (self.as_module(v) or v if isinstance(v, Definition) else v for v in self.imported(path, item))
        return sorted(
            {v.name if isinstance(v, Module) else v.path for v in found if isinstance(v, Module | Definition)}
        )

    def local_name(self, path: str, item: Import) -> str | None:
        return item.alias or item.name or item.module.rpartition("::")[2]

    def as_module(self, definition: Definition) -> Module | None:
        symbol = definition.symbol
        if symbol.kind != "module":
            return None
        stem = join(self._folder(definition.path), symbol.qualified_name.replace(".", "/"))
        file = next(filter(self.files.has, (f"{stem}.rs", f"{stem}/mod.rs")), None)
        return Module(file) if file else Module(definition.path, definition.position)

    def _first_segment(self, home: Module, name: str) -> Values:
        found = self.member(home, name)
        if found - ANYTHING:
            return found
        if name in self._crates:
            return frozenset({Module(self._crates[name])})
        return OUTSIDE if name in ("std", "core", "alloc") else ANYTHING

    def _home(self, path: str, item: Import) -> Module:
        """The module in which a `use` stands."""
        inner = None
        for position, symbol in self._blocks(path):
            if symbol.start_line <= item.start_line <= symbol.end_line:
                inner = position
        return Module(path, inner)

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
        return join(path, "..") if self._is_root(path) or path.endswith("/mod.rs") else path.removesuffix(".rs")

    def _module_file(self, folder: str) -> str | None:
        candidates = (f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", *_ROOTS)))
        return next(filter(self.files.has, candidates), None)

    def _parent(self, module: Module) -> Value:
        if module.inner is not None:
            return Module(module.name, self.files.table(module.name).outline.symbols[module.inner].parent)
        file = self._module_file(join(self._folder(module.name), ".."))
        return Module(file) if file else UNKNOWN

    def _root(self, path: str) -> Value:
        if self._is_root(path):
            return Module(path)
        roots = (join(folder, name) for folder in folders_above(path) for name in _ROOTS)
        return next((Module(root) for root in roots if self.files.has(root)), UNKNOWN)

    @cached_property
    def _crates(self) -> dict[str, str]:
        """The root of each library of the workspace, by the name that code uses."""
        return {
            name.replace("-", "_"): root
            for path in self.files.index.paths_named("Cargo.toml")
            if self.files.has(root := join(path, "../src/lib.rs"))
            for name in _CRATE_NAME.findall(self.files.content(path).decode(errors="replace"))
        }
