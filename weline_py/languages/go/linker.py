"""Go. A module is a package's folder."""

import posixpath
import re
from functools import cached_property

from weline_py.languages.common.files import join
from weline_py.languages.common.linker import Linker
from weline_py.languages.common.values import ANYTHING, ModuleValue, Value, Values, WordPlace, is_type
from weline_py.syntax.model import Definition, Import
from weline_py.syntax.sites.dialect import words
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Name, Term

_MODULE_LINE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_EMBEDDING = rb'(?:^|[{;])[ \t]*\*?(?:\w+\.)?%b(?:\[.*\])?[ \t]*(?:[`"/;}\r]|$)'
_PACKAGE = re.compile(r"(\w+)(?:[./]v\d+)?$")
# Of the standard library.
_WITHOUT_GENERICS = words("""
    archive bufio bytes compress context crypto encoding flag fmt go hash html image io log mime net os path reflect
    regexp runtime strconv strings testing text time unicode
""")


class GoLinker(Linker):
    open_types = True
    structural = True
    trusts_foreign_types = True
    embeds_types = True
    overrides_by_arity = True

    def name(self, path: str, name: Name) -> Values:
        in_package = frozenset(self._in_package(path, name.text))
        return in_package or self.in_file(path, name.text) or self.from_stars(path, name.text) or ANYTHING

    def module(self, path: str, written: str) -> Value:
        for prefix, folder in self._modules:
            if f"{written}/".startswith(f"{prefix}/"):
                return ModuleValue(join(folder, written[len(prefix) :].lstrip("/")))
        is_standard = "." not in written.partition("/")[0]
        return FOREIGN if self._modules or is_standard else UNKNOWN

    def find(self, module: ModuleValue, name: str) -> Values:
        paths = [path for path in self._defining(module.name, name) if not self._package(path).endswith("_test")]
        return frozenset(found for path in paths for found in self.top_level(path, name))

    def files_of(self, module: ModuleValue) -> list[str]:
        paths = self.files.folders.get(module.name, ())
        return sorted(path for path in paths if path.endswith(".go") and not path.endswith("_test.go"))

    def local_name(self, path: str, item: Import) -> str | None:
        if item.alias or item.name:
            return item.alias
        module = self.module(path, item.module)
        paths = self.files_of(module) if isinstance(module, ModuleValue) else ()
        if paths:
            return self._package(paths[0])
        match = _PACKAGE.search(item.module)
        return match[1] if match else None

    def fits_place(self, path: str, place: WordPlace, definition: Definition) -> bool:
        """Only its own package can use a name without a capital."""
        is_beside = posixpath.dirname(path) == posixpath.dirname(definition.path)
        is_string = self.files.content(path).endswith(b'"', 0, place.start)
        return is_beside or is_string or definition.symbol.name[0].isupper()

    def has_library_result(self, path: str, receiver: Term) -> bool:
        """A method has no type parameters, but a package's function may hand back what it is given."""
        if not isinstance(receiver, Name):
            return True
        imports = self.files.table(path).outline.imports
        packages = [item.module for item in imports if self.local_name(path, item) == receiver.text]
        return all(package.partition("/")[0] in _WITHOUT_GENERICS for package in packages)

    def may_be_member(self, definition: Definition) -> bool:
        """A type that a struct embeds is the name of a field."""
        if not is_type(definition):
            return False
        name = definition.symbol.name
        embedding = re.compile(_EMBEDDING % name.encode(), re.MULTILINE)
        return any(embedding.search(self.files.content(path)) for path in self.files.holding(name))

    def twins(self, definition: Definition) -> list[Definition]:
        """Files for different platforms each declare the symbol."""
        symbol = definition.symbol
        if symbol.parent is not None or symbol.name in ("init", "main"):
            return [definition]
        found = []
        for path in self._defining_in_package(definition.path, symbol.name):
            namesakes = self.files.table(path).children(None, symbol.name)
            found += [other for other in namesakes if other.symbol.qualified_name == symbol.qualified_name]
        return found

    def _in_package(self, path: str, name: str) -> list[Definition]:
        return [found for file in self._defining_in_package(path, name) for found in self.top_level(file, name)]

    def _defining_in_package(self, path: str, name: str) -> list[str]:
        """The files that define a name, among those with the folder and the package of `path`."""
        siblings = self._defining(path.rpartition("/")[0], name)
        return [other for other in siblings if self._package(other) == self._package(path)]

    def _defining(self, folder: str, name: str) -> list[str]:
        return [
            path for path in self.files.defining(name) if path.endswith(".go") and path.rpartition("/")[0] == folder
        ]

    def _package(self, path: str) -> str:
        return self.files.table(path).outline.namespace

    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        """Each module's import path with its folder, the longest first."""
        manifests = self.files.paths_named("go.mod")
        lines = {
            path: _MODULE_LINE.search(self.files.content(path).decode("utf-8-sig", "replace")) for path in manifests
        }
        return sorted(((line[1], path.rpartition("/")[0]) for path, line in lines.items() if line), reverse=True)


LINKER = GoLinker
