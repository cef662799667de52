"""The types that a Java file declares, imports and names, and those that each package has."""

import re
from functools import cached_property

from tree_sitter import Node

from weline_py.languages.code import Code, Span, children, decoded, is_field, parent_type
from weline_py.languages.java.module_names import declared_package
from weline_py.languages.moving import Moves
from weline_py.languages.naming import folder_of

TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
_IMPORT = re.compile(r"import\s+(static\s+)?([\w$.\s]+?)(\.\s*\*)?\s*;")
_IN_JAVADOC = re.compile(rb"(?:\{@(?:link|linkplain|value)|@see|@throws|@exception)[\s*]+([A-Z][\w$]*)")
_QUALIFIED = ("scoped_identifier", "scoped_type_identifier", "field_access", "method_reference")


class JavaFile:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.package_line = next(iter(children(code.root, "package_declaration")), None)
        self.imports = children(code.root, "import_declaration")
        self.top_types = {code.field(node, "name"): node for node in children(code.root, *TYPES)}
        self.single: dict[str, Node] = {}  # By the full name.
        self.wildcards: dict[str, Node] = {}
        self.imported: set[str] = set()  # Simple names, those of static imports too.
        for node in self.imports:
            parts = _IMPORT.match(code.text(node))
            if parts is None:
                continue
            static, written, wildcard = parts.groups()
            name = "".join(written.split())
            if not wildcard:
                self.imported.add(name.rpartition(".")[2])
            if static:
                continue
            if wildcard:
                self.wildcards[name] = node
            else:
                self.single[name] = node

    @cached_property
    def free_names(self) -> dict[str, Node]:
        """The first place of each simple name that may be a type of its package, or of a wildcard import."""
        code = self.code
        declared = {code.field(node, "name") for node in code.find(*TYPES)}
        declared |= {
            code.text(one) for node in code.find("type_parameter") for one in children(node, "type_identifier")
        }
        start = max((node.end_byte for node in (self.package_line, *self.imports) if node), default=0)
        found: dict[str, Node] = {}
        for node in code.find("identifier", "type_identifier"):
            is_annotation = parent_type(node) in ("annotation", "marker_annotation")
            if is_annotation or (node.start_byte >= start and _may_be_a_type(node)):
                found.setdefault(code.text(node), node)
        return {name: node for name, node in found.items() if name not in declared and name not in self.imported}

    @cached_property
    def words(self) -> set[str]:
        return {self.code.text(node) for node in self.code.find("identifier", "type_identifier")}

    def javadoc_names(self) -> list[tuple[str, Span]]:
        comments = self.code.find("block_comment")
        matches = (m for node in comments for m in _IN_JAVADOC.finditer(self.code.data, node.start_byte, node.end_byte))
        return [(decoded(match[1]), match.span(1)) for match in matches]


def _may_be_a_type(node: Node) -> bool:
    if node.parent and node.parent.type in _QUALIFIED:
        return node.parent.start_byte == node.start_byte
    return node.type == "type_identifier" or is_field(node, "object") or parent_type(node) == "record_pattern"


class JavaPackages:
    def __init__(self, moves: Moves, changed: dict[str, str]) -> None:
        """`changed` has the new package of each file that gets one."""
        self._moves = moves
        self.changed = changed
        self._files: dict[str, JavaFile] = {}
        self._members: dict[str, list[str]] = {}

    def file(self, path: str) -> JavaFile:
        if path not in self._files:
            self._files[path] = JavaFile(self._moves.before.code(path))
        return self._files[path]

    def old(self, path: str) -> str:
        project = self._moves.original if path in self._moves.files else self._moves.before
        return declared_package(project, path)

    def new(self, path: str) -> str:
        return self.changed.get(path, self.old(path))

    def members(self, package: str) -> list[str]:
        """The files that it has before the moves, in all source folders."""
        if package not in self._members:
            paths = self._moves.holding([package.rpartition(".")[2] or "class"], ".java")
            if not package:
                paths += [other for path in self._moves.files for other in self._moves.before.files_in(folder_of(path))]
            self._members[package] = sorted({p for p in paths if p.endswith(".java") and self.old(p) == package})
        return self._members[package]

    def members_after(self, package: str) -> list[str]:
        return [path for path in {*self.members(package), *self.changed} if self.new(path) == package]

    def declaring(self, paths: list[str], name: str) -> str | None:
        pattern = re.compile(rb"\b(?:class|interface|enum|record)\s+%b\b" % re.escape(name.encode()))
        holders = set(self._moves.before.holding(name)).intersection(paths)
        for path in sorted(holders):
            if pattern.search(self._moves.before.content(path)) and name in self.file(path).top_types:
                return path
        return None
