"""PHP, Java, Kotlin and C#. A module is a namespace, by its dotted name, and may be spread over any files."""

from weline_py.graph.files import join
from weline_py.graph.linking.linker import OUTSIDE, Linker
from weline_py.graph.values import ANYTHING, NONE, Module, Value, Values, is_callable, is_type, symbols_among
from weline_py.index import Definition
from weline_py.syntax.model import Import
from weline_py.syntax.sites.terms import Name


class NamespaceLinker(Linker):
    separate_methods = True

    def module(self, path: str, written: str) -> Value:
        dotted = written.replace("\\", ".").strip(".")
        return next((found for found in self.declared(dotted) if is_type(found)), Module(dotted))

    def find(self, module: Module, name: str) -> Values:
        return frozenset(self.declared(f"{module.name}.{name}".lstrip(".")))

    def imported(self, path: str, item: Import) -> Values:
        module = self.module(path, item.module)
        if item.name is None or item.name == "*":
            return frozenset({module})
        # A type's member may be inherited, which an outline alone does not show.
        return self.inside(module, item.name) or (OUTSIDE if isinstance(module, Module) else ANYTHING)

    def imported_files(self, path: str, item: Import) -> list[str]:
        return self.defining_files(path, item)

    def declared(self, full_name: str) -> list[Definition]:
        name = full_name.rpartition(".")[2]
        return [found for found in self.everywhere(name) if self.full_name(found) == full_name]

    def namespace_at(self, path: str, offset: int) -> str:
        """A file may hold several namespaces."""
        table = self.files.table(path)
        tops = [symbol for symbol in table.outline.symbols if symbol.parent is None and symbol.kind != "method"]
        nearest = next((symbol for symbol in tops if symbol.end_byte > offset), tops[-1] if tops else None)
        inner = nearest.qualified_name.rpartition(".")[0] if nearest else ""
        return f"{table.outline.namespace}.{inner}".strip(".")


class PhpLinker(NamespaceLinker):
    languages = ("php",)
    constructors = ("__construct",)

    def name(self, path: str, name: Name) -> Values:
        first, *rest = name.text.split("\\")
        namespace = self.namespace_at(path, name.at)
        imports = self.files.table(path).outline.imports
        taken = [f"{item.module}\\{item.name}" for item in imports if item.name and (item.alias or item.name) == first]
        if not first or first == "namespace":
            prefixes = [first and namespace]
        else:
            # A function or a constant that its namespace lacks is looked for among the global ones.
            is_value = not rest and (name.called or first.isupper())
            local = [f"{namespace}.{first}", *([first] if is_value else [])]
            prefixes = taken + local if is_value else taken or local
        for prefix in prefixes:
            found = self.declared(".".join([prefix, *rest]).replace("\\", ".").lstrip("."))
            if fitting := [d for d in found if is_callable(d) == bool(name.called) and not _is_member(d)]:
                return frozenset(fitting)
        return OUTSIDE

    def imported_files(self, path: str, item: Import) -> list[str]:
        if item.name:
            return super().imported_files(path, item)
        return [file for file in (join(path, "..", item.module), join(item.module)) if self.files.has(file)][:1]


def _is_member(definition: Definition) -> bool:
    return definition.symbol.kind in ("method", "property")


class JvmLinker(NamespaceLinker):
    languages = ("java", "kotlin")
    implicit_self = True
    overloads = True

    def name(self, path: str, name: Name) -> Values:
        if name.text.startswith("."):
            return frozenset(self.declared(name.text[1:])) or (ANYTHING if self._in_type(name.text[1:]) else OUTSIDE)
        found = self.in_file(path, name.text) or self._in_namespaces(path, name) or self.from_stars(path, name.text)
        return found or ANYTHING

    def _in_namespaces(self, path: str, name: Name) -> Values:
        return self.member(Module(self.namespace_at(path, name.at)), name.text)

    def _in_type(self, full_name: str) -> bool:
        return bool(self.declared(full_name.rpartition(".")[0]))


class CSharpLinker(JvmLinker):
    languages = ("csharp",)  # type: ignore[assignment]
    open_types = True
    separate_methods = False

    def twins(self, definition: Definition) -> list[Definition]:
        """The parts of a partial class."""
        if "partial " not in definition.symbol.signature:
            return [definition]
        return symbols_among(self.declared(self.full_name(definition)))

    def _in_namespaces(self, path: str, name: Name) -> Values:
        parts = self.namespace_at(path, name.at).split(".")
        outwards = (Module(".".join(parts[:length])) for length in range(len(parts), -1, -1))
        return next((found for module in outwards if (found := self.member(module, name.text))), NONE)
