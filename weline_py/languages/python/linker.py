"""Python. A module's name here is its path without an extension."""

import builtins
import re
import sys
from functools import cached_property

from weline_py.languages.common.files import join
from weline_py.languages.common.linker import OUTSIDE, Linker, Sought
from weline_py.languages.common.values import ANYTHING, NONE, ModuleValue, Value, Values, Verdict, WordPlace, union
from weline_py.languages.naming import folders_above
from weline_py.languages.python.linker_fixtures import as_fixture_parameter, fixtures_for
from weline_py.syntax.model import Definition, Import
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Name

_LOADERS = ("import_module", "__import__", "importorskip", "module_from_spec", "import_string", "modules")
_LOADING = re.compile(
    rb"\b(?:import_module|__import__|importorskip|module_from_spec|import_string)\(|sys\.modules[\[.]"
)
_ENDINGS = ("/__init__.py", "/__init__.pyi", ".py", ".pyi")


class PythonLinker(Linker):
    constructors = ("__init__", "__new__")
    modules_are_values = True
    foreign_bases_may_come_first = True
    exports_aliases = True
    imports_are_members = True
    call_method = "__call__"
    descriptor_method = "__get__"

    def name(self, path: str, name: Name) -> Values:
        return self.in_file(path, name.text) or self.unbound(path, name)

    def unbound(self, path: str, name: Name) -> Values:
        return self.from_stars(path, name.text) or (OUTSIDE if hasattr(builtins, name.text) else ANYTHING)

    def has_string_keys(self, owner: Definition) -> bool:
        return "TypedDict" in owner.symbol.signature

    def hides_module_values(self, path: str) -> bool:
        return self._imports_by_name

    def module_words(self, path: str) -> list[str]:
        stem = path.rpartition(".")[0].removesuffix("/__init__")
        return [stem.rpartition("/")[2]]

    def module(self, path: str, written: str) -> Value:
        relative = written.lstrip(".").replace(".", "/")
        if dots := len(written) - len(relative):
            return ModuleValue(join(path, *[".."] * dots, relative))
        top = relative.partition("/")[0]
        for root in (*folders_above(path), "src"):
            if self.files_of(ModuleValue(join(root, top))) and not (root and self.files.has(f"{root}/__init__.py")):
                return ModuleValue(join(root, relative))
        if top in sys.stdlib_module_names:
            return FOREIGN
        places = self._places(top)
        roots = {root for root in places if not root or not self.files.has(f"{root}/__init__.py")}
        near = [root for root in folders_above(path) if root in roots]
        if near or len(roots) == 1:
            return ModuleValue(join(near[0] if near else min(roots), relative))
        # A test runner or a script may put any folder on the path.
        return UNKNOWN if places else FOREIGN

    def find(self, module: ModuleValue, name: str) -> Values:
        paths = self.files_of(module)
        submodule = ModuleValue(join(module.name, name))
        declared = union(self.in_file(path, name) for path in paths if path in self.files.holding(name))
        if self.files_of(submodule):
            return declared - {UNKNOWN} or frozenset({submodule})
        found = declared or union(self.from_stars(path, name) for path in paths)
        return found or (frozenset({submodule}) if not paths and submodule.name in self.files.folders else NONE)

    def files_of(self, module: ModuleValue) -> list[str]:
        paths = [(module.name + ending).lstrip("/") for ending in _ENDINGS]
        return [path for path in paths if self.files.has(path)]

    def local_name(self, path: str, item: Import) -> str | None:
        return item.alias or item.name or (None if "." in item.module else item.module)

    def in_file(self, path: str, name: str) -> Values:
        packages = (item.module for item in self.files.table(path).outline.imports if not item.name and not item.alias)
        if any(package.startswith(f"{name}.") for package in packages):
            return frozenset({self.module(path, name)})
        return super().in_file(path, name)

    def imported_files(self, path: str, item: Import) -> list[str]:
        module = self.module(path, item.module)
        if not isinstance(module, ModuleValue):
            return []
        return (self.files_of(ModuleValue(join(module.name, item.name))) if item.name else []) or self.files_of(module)

    def twins(self, definition: Definition) -> list[Definition]:
        """A stub declares the same symbols as its module."""
        path = definition.path
        symbol = definition.symbol
        other = path.removesuffix("i") if path.endswith(".pyi") else f"{path}i"
        stubs = self.files.table(other).named(symbol.name) if self.files.has(other) else []
        return super().twins(definition) + [s for s in stubs if s.symbol.qualified_name == symbol.qualified_name]

    def is_structural(self, interface: Definition) -> bool:
        return "Protocol" in interface.symbol.signature

    def implied_verdict(self, sought: Sought, path: str, place: WordPlace) -> Verdict:
        return as_fixture_parameter(self, sought, path, place)

    def suppliers(self, path: str, parameter: str) -> list[Definition]:
        return fixtures_for(self, path, parameter)

    def _places(self, top: str) -> list[str]:
        """The folders that hold a module or a package of this name."""
        paths = self.files.paths_named(f"{top}.py") + self._folders_by_name.get(top, [])
        return [path.rpartition("/")[0] for path in paths]

    @cached_property
    def _imports_by_name(self) -> bool:
        """Then any module may be behind any value."""
        paths = {path for word in _LOADERS for path in self.files.holding(word)}
        code = (self.files.content(path) for path in paths if self.files.language(path) in self.languages)
        return any(map(_LOADING.search, code))

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for folder in self.files.folders:
            named.setdefault(folder.rpartition("/")[2], []).append(folder)
        return named


LINKER = PythonLinker
