"""Go. A module is a package's folder."""

import re
from functools import cached_property

from weline_py.graph.files import join
from weline_py.graph.linking.linker import Linker
from weline_py.graph.values import ANYTHING, Module, Value, Values
from weline_py.index import Definition
from weline_py.syntax.model import Import
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Name

_MODULE_LINE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_PACKAGE = re.compile(r"(\w+)(?:[./]v\d+)?$")


class GoLinker(Linker):
    languages = ("go",)
    open_types = True
    structural = True
    trusts_foreign_types = True

    def name(self, path: str, name: Name) -> Values:
        in_package = frozenset(self._in_package(path, name.text))
        return in_package or self.in_file(path, name.text) or self.from_stars(path, name.text) or ANYTHING

    def module(self, path: str, written: str) -> Value:
        for prefix, folder in self._modules:
            if f"{written}/".startswith(f"{prefix}/"):
                return Module(join(folder, written[len(prefix) :].lstrip("/")))
        return FOREIGN if self._modules or "." not in written.partition("/")[0] else UNKNOWN

    def find(self, module: Module, name: str) -> Values:
        paths = [path for path in self._defining(module.name, name) if not self._package(path).endswith("_test")]
        return frozenset(found for path in paths for found in self.top_level(path, name))

    def files_of(self, module: Module) -> list[str]:
        paths = self.files.folders.get(module.name, ())
        return sorted(path for path in paths if path.endswith(".go") and not path.endswith("_test.go"))

    def local_name(self, path: str, item: Import) -> str | None:
        if item.alias or item.name:
            return item.alias
        module = self.module(path, item.module)
        if isinstance(module, Module) and (paths := self.files_of(module)):
            return self._package(paths[0])
        match = _PACKAGE.search(item.module)
        return match[1] if match else None

    def twins(self, definition: Definition) -> list[Definition]:
        """Files for different platforms each declare the symbol."""
        symbol = definition.symbol
        if symbol.parent is not None or symbol.name in ("init", "main"):
            return [definition]
        return [
            other
            for path in self._defining(definition.path.rpartition("/")[0], symbol.name)
            if self._package(path) == self._package(definition.path)
            for other in self.files.table(path).children(None, symbol.name)
            if other.symbol.qualified_name == symbol.qualified_name
        ]

    def _in_package(self, path: str, name: str) -> list[Definition]:
        siblings = self._defining(path.rpartition("/")[0], name)
        return [
            d for other in siblings if self._package(other) == self._package(path) for d in self.top_level(other, name)
        ]

    def _defining(self, folder: str, name: str) -> list[str]:
        return [
            path for path in self.files.defining(name) if path.endswith(".go") and path.rpartition("/")[0] == folder
        ]

    def _package(self, path: str) -> str:
        return self.files.table(path).outline.namespace

    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        """Each module's import path with its folder, the longest first."""
        manifests = self.files.index.paths_named("go.mod")
        lines = {
            path: _MODULE_LINE.search(self.files.content(path).decode("utf-8-sig", "replace")) for path in manifests
        }
        return sorted(((line[1], path.rpartition("/")[0]) for path, line in lines.items() if line), reverse=True)
