"""For languages in which a module is a namespace, by its dotted name, and may be spread over any files."""

from collections.abc import Sequence

from weline_py.languages.common.files import Files
from weline_py.languages.common.linker import OUTSIDE, Evaluate, Linker
from weline_py.languages.common.values import ANYTHING, ModuleValue, Value, Values, is_type
from weline_py.syntax.model import Definition, Import
from weline_py.syntax.sites.terms import Name


class NamespaceLinker(Linker):
    separate_methods = True

    def __init__(self, files: Files, evaluate: Evaluate, languages: tuple[str, ...]) -> None:
        super().__init__(files, evaluate, languages)
        self._declared: dict[str, list[Definition]] = {}

    def module(self, path: str, written: str) -> Value:
        dotted = written.replace("\\", ".").strip(".")
        return next((found for found in self.declared(dotted) if is_type(found)), ModuleValue(dotted))

    def find(self, module: ModuleValue, name: str) -> Values:
        return frozenset(self.declared(f"{module.name}.{name}".lstrip(".")))

    def imported(self, path: str, item: Import) -> Values:
        module = self.module(path, item.module)
        if item.name is None or item.name == "*":
            return frozenset({module})
        # A type's member may be inherited, which an outline alone does not show.
        return self.inside(module, item.name) or (OUTSIDE if isinstance(module, ModuleValue) else ANYTHING)

    def imported_files(self, path: str, item: Import) -> list[str]:
        return self.defining_files(path, item)

    def declared(self, full_name: str) -> list[Definition]:
        if full_name not in self._declared:
            named = self.everywhere(full_name.rpartition(".")[2])
            self._declared[full_name] = [found for found in named if self.full_name(found) == full_name]
        return list(self._declared[full_name])

    def namespace_at(self, path: str, offset: int) -> str:
        """A file may hold several namespaces."""
        table = self.files.table(path)
        tops = [symbol for symbol in table.outline.symbols if symbol.parent is None and symbol.kind != "method"]
        nearest = next((symbol for symbol in tops if symbol.end_byte > offset), tops[-1] if tops else None)
        inner = nearest.qualified_name.rpartition(".")[0] if nearest else ""
        return f"{table.outline.namespace}.{inner}".strip(".")


class PackageLinker(NamespaceLinker):
    """A name is declared or imported by the file, or else is in its package or one that it imports whole."""

    implicit_self = True
    overloads = True

    def name(self, path: str, name: Name) -> Values:
        if name.text.startswith("."):
            return frozenset(self.declared(name.text[1:])) or (ANYTHING if self._in_type(name.text[1:]) else OUTSIDE)
        found = self.in_file(path, name.text) or self._in_namespaces(path, name) or self.from_stars(path, name.text)
        return found or ANYTHING

    def by_full_name(self, names: Sequence[str]) -> Values:
        return frozenset(found for found in self.declared(".".join(names)) if found.symbol.parent is None)

    def _in_namespaces(self, path: str, name: Name) -> Values:
        return self.member(ModuleValue(self.namespace_at(path, name.at)), name.text)

    def _in_type(self, full_name: str) -> bool:
        return bool(self.declared(full_name.rpartition(".")[0]))
