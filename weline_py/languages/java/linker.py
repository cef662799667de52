"""How Java and Kotlin find a name in other files."""

import re
from functools import cached_property

from weline_py.languages.common.linker import OUTSIDE, Sought
from weline_py.languages.common.namespaces import PackageLinker
from weline_py.languages.common.overloads import arity, has_modifier
from weline_py.languages.common.values import (
    ANYTHING,
    Values,
    Verdict,
    WordPlace,
    is_callable,
    symbols_among,
)
from weline_py.languages.java.free_names import JAVA_LANG
from weline_py.languages.java.linker_overloads import callable_overloads
from weline_py.syntax.model import Definition, Import
from weline_py.syntax.sites.dialect import words
from weline_py.syntax.sites.terms import Member, Name

# Of the standard library, where a star import brings them in.
_COMMON_TYPES = words("""
    ArrayList Arrays Collection Collections Constructor Field File HashMap HashSet InputStream Iterator LinkedHashMap
    LinkedHashSet LinkedList List Map Method OutputStream Properties Reader Set TreeMap TreeSet Writer
""")
_MAKES_ACCESSORS = re.compile(rb"\brecord\s+\Z|@[A-Z]|@lombok")
_BUILDER = re.compile(rb"@(?:Super)?Builder\b|@Accessors\b")


class JvmLinker(PackageLinker):
    fields_may_be_called = True  # In Kotlin, a property may hold a function.
    copying_methods = PackageLinker.copying_methods | {"stream", "sorted", "distinct"}

    def name(self, path: str, name: Name) -> Values:
        found = super().name(path, name)
        is_standard = name.text in JAVA_LANG or (name.text in _COMMON_TYPES and self._has_standard_star(path))
        if found == ANYTHING and is_standard and not self.everywhere(name.text):
            return OUTSIDE
        return found

    def imported(self, path: str, item: Import) -> Values:
        """A type that one of the project's own packages lacks may be generated from one of the project's."""
        found = super().imported(path, item)
        if found == OUTSIDE and item.module in self._packages:
            return ANYTHING
        return found

    def has_closed_library_types(self, path: str) -> bool:
        return path.endswith(".java")  # Kotlin can add functions to any type.

    def fits_place(self, path: str, place: WordPlace, definition: Definition) -> bool:
        if not (path.endswith(".java") and definition.path.endswith(".java")):
            return True
        signature = definition.symbol.signature
        parent = self.files.parent(definition)
        is_string = self.files.content(path).endswith(b'"', 0, place.start)
        if place.site.arguments is not None and not is_callable(definition):
            # A record has a method for each field, and an annotation on a class may generate one.
            head = (parent or definition).symbol
            return bool(_MAKES_ACCESSORS.search(self.files.content(definition.path), head.start_byte, head.name_byte))
        if has_modifier(definition, "private") and path != definition.path and not is_string:
            return False
        if place.site.arguments is None:
            is_receiver = self.files.content(path).startswith(b".", place.end)
            return not is_receiver or not is_callable(definition) or place.site.kind == "import"
        is_countable = "..." not in signature and "@" not in signature and ")" in signature
        return not is_countable or arity(definition) == len(place.site.arguments)

    def callable_overloads(self, path: str, place: WordPlace, overloads: list[Definition]) -> list[Definition]:
        if not path.endswith(".java"):
            return overloads
        return callable_overloads(self.files, path, place, overloads)

    def implied_verdict(self, sought: Sought, path: str, place: WordPlace) -> Verdict:
        """Lombok names a builder's methods after the fields."""
        term = place.site.term
        if not isinstance(term, Member) or not term.called or symbols_among(self.evaluate(path, term)):
            return Verdict.NO
        fields = [own for own in sought.own if own.symbol.kind == "property"]
        has_builder = any(_BUILDER.search(self.files.content(own.path)) for own in fields)
        return Verdict.MAYBE if has_builder else Verdict.NO

    def _has_standard_star(self, path: str) -> bool:
        imports = self.files.table(path).outline.imports
        return any(item.name == "*" and item.module.startswith("java.") for item in imports)

    @cached_property
    def _packages(self) -> set[str]:
        """All that the project's folders may spell."""
        paths = (folder.split("/") for folder in self.files.folders)
        return {".".join(parts[start:]) for parts in paths for start in range(len(parts))}


LINKER = JvmLinker
