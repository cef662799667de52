"""JavaScript and TypeScript. A module is a file."""

from functools import cached_property

from weline_py.graph.linking.ecmascript_paths import ModulePaths
from weline_py.graph.linking.linker import Linker
from weline_py.graph.values import ANYTHING, NONE, Module, Value, Values, is_type, symbols_among, union
from weline_py.index import Definition
from weline_py.syntax.model import Import
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Name

_EXPORTED = ("export ", "exports.", "module.exports.")


class EcmascriptLinker(Linker):
    languages = ("javascript", "typescript", "tsx", "vue", "svelte")
    constructors = ("constructor",)
    box_members = ("then", "catch", "finally")
    open_types = True
    structural = True
    modules_are_values = True

    def unbound(self, path: str, name: Name) -> Values:
        """Only a declaration file's globals are known; what a page's scripts share is not."""
        headers = [other for other in self.files.defining(name.text) if other.endswith(".d.ts")]
        ambient = [other for other in headers if not self._is_module(other)]
        found = [symbol for other in ambient for symbol in self.top_level(other, name.text)]
        # A global interface may only add to one of the platform's, such as `Window` or `String`.
        return frozenset(found) | (NONE if any(d.symbol.kind != "interface" for d in found) else ANYTHING)

    def module(self, path: str, written: str) -> Value:
        if file := self._paths.resolve(path, written):
            return Module(file)
        return FOREIGN if self._paths.is_dependency(path, written) else UNKNOWN

    def imported(self, path: str, item: Import) -> Values:
        module = self.module(path, item.module)
        if item.name is None and isinstance(module, Module) and self._assigns_exports(module.name):
            return frozenset(symbols_among(self.member(module, "default"))) or frozenset({module})
        return super().imported(path, item)

    def find(self, module: Module, name: str) -> Values:
        path, table = module.name, self.files.table(module.name)
        passed_on = [item for item in table.outline.imports if item.reexport]
        if path in self.files.holding(name) or name == "default":
            if declared := self._exported_symbols(path, name):
                return frozenset(declared)
            if named := [item for item in passed_on if self.local_name(path, item) == name]:
                return union(self.imported(path, item) for item in named)
            reader = self.files.reader(path)
            if reader and (term := reader.exported(name)):
                return self.evaluate(path, term)
        return self.from_stars(path, name, passed_on) if passed_on and name != "default" else NONE

    def twins(self, definition: Definition) -> list[Definition]:
        """Outside of a type, the functions of different callbacks and literals have the same parent."""
        parent = self.files.parent(definition)
        return super().twins(definition) if parent and is_type(parent) else [definition]

    def _exported_symbols(self, path: str, name: str) -> list[Definition]:
        if name != "default":
            symbols = self.top_level(path, name)
            return [found for found in symbols if found.symbol.signature.startswith(_EXPORTED)]
        table = self.files.table(path)
        return [
            table.symbol(at) for at, s in enumerate(table.outline.symbols) if s.signature.startswith("export default")
        ]

    def _is_module(self, path: str) -> bool:
        outline = self.files.table(path).outline
        return bool(outline.imports) or any(s.signature.startswith("export ") for s in outline.symbols if not s.parent)

    def _assigns_exports(self, path: str) -> bool:
        return path in self.files.holding("exports") and b"module.exports" in self.files.content(path)

    @cached_property
    def _paths(self) -> ModulePaths:
        return ModulePaths(self.files)
