"""C, C++, Ruby, Swift and Bash, in which a name at the top level is the same in all files."""

import re
from typing import ClassVar

from weline_py.graph.files import join
from weline_py.graph.linking.linker import Linker
from weline_py.graph.signatures import arity
from weline_py.graph.values import ANYTHING, Module, Value, Values, is_callable, is_type
from weline_py.index import Definition
from weline_py.syntax.model import Import
from weline_py.syntax.sites.terms import UNKNOWN, Name

_FILE_PRIVATE = re.compile(r"\b(?:static|private|fileprivate)\b")


class FlatLinker(Linker):
    extension: ClassVar[str] = ""  # What an import may leave out.

    def name(self, path: str, name: Name) -> Values:
        """The nearest of the scopes around the name that declares it."""
        table = self.files.table(path)
        inner = next(table.around(name.at), None)
        scope = (self.full_name(inner) if inner else table.outline.namespace).split(".")
        candidates = [d for d in self.everywhere(name.text) if d.path == path or not self.is_private(d)]
        for length in range(len(scope), -1, -1):
            wanted = ".".join([*scope[:length], name.text]).lstrip(".")
            if found := [d for d in candidates if self.full_name(d) == wanted and d.symbol.kind != "method"]:
                return frozenset([d for d in found if d.path == path and self.is_private(d)] or found)
        return ANYTHING

    def module(self, path: str, written: str) -> Value:
        file = written if written.endswith(self.extension) else written + self.extension
        if self.files.has(beside := join(path, "..", file)):
            return Module(beside)
        named = [p for p in self.files.index.paths_named(file.rpartition("/")[2]) if f"/{p}".endswith(f"/{join(file)}")]
        return Module(named[0]) if len(named) == 1 else UNKNOWN

    def imported(self, path: str, item: Import) -> Values:
        return ANYTHING

    def is_private(self, definition: Definition) -> bool:
        symbol = definition.symbol
        return symbol.qualified_name == symbol.name and bool(_FILE_PRIVATE.search(symbol.signature.partition("(")[0]))

    def same_everywhere(self, definition: Definition) -> list[Definition]:
        return [
            other
            for other in self.everywhere(definition.symbol.name)
            if self.full_name(other) == self.full_name(definition)
            and (other.path == definition.path or not (self.is_private(other) or self.is_private(definition)))
        ]


class CLinker(FlatLinker):
    languages = ("c", "cpp")
    implicit_self = True
    overloads = True
    open_types = True

    def is_private(self, definition: Definition) -> bool:
        in_source = definition.path.endswith((".c", ".cc", ".cpp", ".cxx"))
        return in_source and (definition.symbol.kind in ("macro", "struct", "type") or super().is_private(definition))

    def twins(self, definition: Definition) -> list[Definition]:
        """A prototype and its function. Two bodies are two symbols: overloads, or parts of different programs."""
        same = [other for other in self.same_everywhere(definition) if is_callable(other) == is_callable(definition)]
        bodies = [other for other in same if self._has_body(other)]
        apart = len({body.path for body in bodies}) > 1 or len(set(map(arity, filter(is_callable, same)))) > 1
        return [definition] if apart or (is_callable(definition) and len(bodies) > 1) else same

    def _has_body(self, definition: Definition) -> bool:
        return b"{" in self.files.content(definition.path)[definition.symbol.name_byte : definition.symbol.end_byte]


class RubyLinker(FlatLinker):
    languages = ("ruby",)
    constructors = ("initialize",)
    extension = ".rb"
    implicit_self = True
    open_types = True

    def twins(self, definition: Definition) -> list[Definition]:
        """Any file may open a class again."""
        return self.same_everywhere(definition) if is_type(definition) else [definition]


class SwiftLinker(FlatLinker):
    languages = ("swift",)
    constructors = ("init",)
    implicit_self = True
    overloads = True
    open_types = True


class BashLinker(FlatLinker):
    languages = ("bash",)

    def name(self, path: str, name: Name) -> Values:
        """A script knows its own functions, and those of the files that it reads in."""
        sourced = [file for item in self.files.table(path).outline.imports for file in self.imported_files(path, item)]
        functions = ([d for d in self.top_level(file, name.text) if is_callable(d)] for file in (path, *sourced))
        return frozenset(next(filter(None, functions), ())) or ANYTHING
