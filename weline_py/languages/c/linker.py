"""How C and C++ find a name in other files."""

import re
from functools import cached_property

from weline_py.languages.c.pasting import is_pasted_argument
from weline_py.languages.common.flat import FlatLinker
from weline_py.languages.common.linker import Sought
from weline_py.languages.common.overloads import arity
from weline_py.languages.common.values import (
    Verdict,
    WordPlace,
    is_callable,
    is_type,
)
from weline_py.syntax.model import Definition

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl")
BEFORE_ENCLOSED_NAME = re.compile(rb"\s*\(\s*\*?\w+\s*\)\s*\(")
_TAG = re.compile(rb"\b(?:struct|union|enum)\s+\Z")
_TYPEDEF = re.compile(r"typedef (?:struct |union )?(\w+) \*?(?!\1$)\w+")
_SCOPED = re.compile(r"\benum (?:class|struct)\b")


class CLinker(FlatLinker):
    implicit_self = True
    overloads = True
    open_types = True

    def full_name(self, definition: Definition) -> str:
        """An enumerator and the tag in a `typedef` belong to the scope around their type, and a macro to none."""
        parent = self.files.parent(definition)
        symbol = definition.symbol
        if symbol.kind == "macro":
            return symbol.name
        if parent is None:
            return super().full_name(definition)
        is_enumerator = parent.symbol.kind == "enum" and not _SCOPED.search(parent.symbol.signature)
        if is_enumerator or self._is_tag(definition, parent):
            return f"{super().full_name(parent).rpartition('.')[0]}.{symbol.name}".lstrip(".")
        return super().full_name(definition)

    def is_alias(self, definition: Definition) -> bool:
        symbol = definition.symbol
        parent = self.files.parent(definition)
        if parent and self._is_tag(definition, parent):
            return True
        return super().is_alias(definition) or (symbol.kind == "type" and bool(_TYPEDEF.fullmatch(symbol.signature)))

    def may_be_member(self, definition: Definition) -> bool:
        return definition.symbol.kind == "macro" or not definition.path.endswith(".c")

    def fits_place(self, path: str, place: WordPlace, definition: Definition) -> bool:
        """After `struct`, a name is a tag."""
        if _TAG.search(self.files.content(path), max(place.start - 16, 0), place.start):
            return is_type(definition) or definition.symbol.kind == "macro"
        is_called = path.endswith(".c") and place.site.kind == "call"
        return (
            not is_called
            or definition.symbol.kind not in ("struct", "enum")
            or "typedef" in definition.symbol.signature
        )

    def may_be_rewritten(self, path: str, place: WordPlace) -> bool:
        return is_pasted_argument(self, self.files.content(path), place.start, place.end)

    def is_private(self, definition: Definition) -> bool:
        in_source = definition.path.endswith((".c", ".cc", ".cpp", ".cxx", ".cu"))
        parent = self.files.parent(definition)
        is_enumerator = parent is not None and parent.symbol.kind == "enum"
        is_local = is_enumerator or definition.symbol.kind in ("macro", "struct", "type", "enum")
        if in_source and definition.symbol.kind == "struct" and self._is_named_by_header(definition):
            return False
        if not in_source or not (is_local or super().is_private(definition)):
            return False
        return not self._is_included(definition.path) and not self._has_static_prototype(definition)

    def twins(self, definition: Definition) -> list[Definition]:
        """A prototype and its function. Two bodies are two symbols: overloads, or parts of different programs."""
        same = [other for other in self.same_everywhere(definition) if is_callable(other) == is_callable(definition)]
        bodies = [other for other in same if self._has_body(other)]
        apart = len({body.path for body in bodies}) > 1 or len(set(map(arity, filter(is_callable, same)))) > 1
        if apart or (is_callable(definition) and len(bodies) > 1):
            return [definition]
        return same

    def implied_verdict(self, sought: Sought, path: str, place: WordPlace) -> Verdict:
        """A destructor has the name of its class. In `API kind (f)(void)`, the grammar takes `kind` for a function."""
        if BEFORE_ENCLOSED_NAME.match(self.files.content(path), place.end) and any(map(is_type, sought.own)):
            return Verdict.MAYBE
        is_class = any(own.symbol.kind in ("class", "struct") for own in sought.own)
        if not is_class or not self.files.content(path).endswith(b"~", 0, place.start):
            return Verdict.NO
        declared = self.files.table(path).declared_at(place.start - 1)
        if declared and sought.owner_of(declared):
            if sought.constructs(declared):
                return Verdict.YES
            return Verdict.NO
        return Verdict.MAYBE

    def _is_included(self, source: str) -> bool:
        """A source file that another includes shows it all its names, as a header does."""
        if source not in self._included:
            name = source.rpartition("/")[2]
            directive = re.compile(rb'#\s*include\s*["<](?:[^">\n]*/)?%b[">]' % re.escape(name.encode()))
            paths = self.files.holding(name.partition(".")[0]) & self.files.holding("include")
            code = (self.files.content(path) for path in paths if self.files.language(path) in self.languages)
            self._included[source] = any(map(directive.search, code))
        return self._included[source]

    @cached_property
    def _included(self) -> dict[str, bool]:
        return {}

    def _has_static_prototype(self, function: Definition) -> bool:
        """Whether a header declares it."""
        if not is_callable(function):
            return False
        declared = [other for other in self._in_headers(function.symbol.name) if not self._has_body(other)]
        return any(FlatLinker.is_private(self, other) for other in declared)

    def _in_headers(self, name: str) -> list[Definition]:
        headers = [path for path in self.files.defining(name) if path.endswith(HEADERS)]
        return [found for path in headers for found in self.files.table(path).named(name)]

    def _is_named_by_header(self, struct: Definition) -> bool:
        """A header may name a struct whose fields only one source file shows."""
        name = struct.symbol.name
        if name not in self._named_by_header:
            tag = re.compile(rb"\b(?:struct|union)\s+%b\b" % re.escape(name.encode()))
            headers = (path for path in self.files.holding(name) if path.endswith(HEADERS))
            self._named_by_header[name] = any(tag.search(self.files.content(path)) for path in headers)
        return self._named_by_header[name]

    @cached_property
    def _named_by_header(self) -> dict[str, bool]:
        return {}

    def _is_tag(self, definition: Definition, parent: Definition) -> bool:
        symbol = definition.symbol
        head = self.files.content(definition.path)[parent.symbol.start_byte : symbol.name_byte]
        return symbol.kind == "type" and symbol.name_byte < parent.symbol.name_byte and bool(_TAG.search(head))

    def _has_body(self, definition: Definition) -> bool:
        return b"{" in self.files.content(definition.path)[definition.symbol.name_byte : definition.symbol.end_byte]


LINKER = CLinker
