"""The namespaces of a PHP file, each with its imports, its declarations and the names that it uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from weline_py.languages.code import Code, Span, children, decoded, descendants, is_field, span

Kind = Literal["class", "function", "const"]
CLASSES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "trait", "enum"))
_NAMES = ("name", "qualified_name", "relative_name")
_ONLY_CLASSES = ("named_type", "base_clause", "class_interface_clause", "object_creation_expression", "attribute")
_ONLY_TRAITS = ("use_declaration", "use_instead_of_clause")
_CLASS_FIRST = ("scoped_call_expression", "scoped_property_access_expression", "class_constant_access_expression")
_NOT_USES = ("variable_name", "namespace_name", "qualified_name", "relative_name", "namespace_use_clause")
_TAG = re.compile(rb"@[\w-]+[^\n]*|@[A-Z\\][\w\\]*")
_NAME_IN_TAG = re.compile(rb"(?<![\w$\\:>-])(?:\\\w|[A-Z])[\w\\]*")
_PROSE = re.compile(rb"\$\w+ +[A-Za-z].*|@(?:author|copyright|license|deprecated|todo|since|internal|package)\b.*")


class PhpImport(NamedTuple):
    kind: Kind
    name: str  # In full.
    alias: str
    clause: Node
    statement: Node


class UseStatement(NamedTuple):
    kind: Kind
    written: str
    where: Span
    in_comment: bool = False


@dataclass
class NamespaceScope:
    code: Code
    line: Node | None  # The `namespace` statement.
    statements: list[Node] = field(default_factory=list)

    @property
    def namespace(self) -> str:
        return self.code.field(self.line, "name") if self.line else ""

    def imports(self) -> Iterator[PhpImport]:
        for statement in self.statements:
            if statement.type != "namespace_use_declaration":
                continue
            group = statement.child_by_field_name("body")
            prefix = "".join(map(self.code.text, children(statement, "namespace_name")))
            clauses = children(group or statement, "namespace_use_clause")
            for clause in clauses:
                kind = _kind(clause) or _kind(statement) or (None if group else _kind(clauses[0])) or "class"
                name = f"{prefix}\\{self.code.text(name_node(clause))}".lstrip("\\")
                yield PhpImport(kind, name, self.code.field(clause, "alias") or short(name), clause, statement)

    def declarations(self) -> Iterator[tuple[Kind, str]]:
        """Also those under an `if`, as in a polyfill."""
        pending = list(self.statements)
        while pending:
            node = pending.pop()
            if node.type in CLASSES:
                yield "class", self.code.field(node, "name")
            elif node.type == "function_definition":
                yield "function", self.code.field(node, "name")
            elif node.type == "const_element":
                yield "const", self.code.text(node.children[0])
            elif node.type in ("const_declaration", "if_statement", "else_clause", "compound_statement"):
                pending += node.named_children

    def uses(self) -> Iterator[UseStatement]:
        for statement in self.statements:
            for node in descendants(statement):
                if node.type in _NAMES and (kind := _kind_of_use(self.code, node)):
                    yield UseStatement(kind, self.code.text(node), span(node))
                elif node.type == "comment" and self.code.data.startswith(b"/*", node.start_byte):
                    yield from self._in_docblock(node)

    def _in_docblock(self, comment: Node) -> Iterator[UseStatement]:
        data = self.code.data
        for tag in _TAG.finditer(data, *span(comment)):
            prose = _PROSE.search(data, *tag.span())
            end = prose.start() if prose and not tag[0].startswith(b"@method") else tag.end()
            for name in _NAME_IN_TAG.finditer(data, tag.start(), end):
                yield UseStatement("class", decoded(name[0]), name.span(), in_comment=True)


def scopes_of(code: Code) -> list[NamespaceScope]:
    scopes = [NamespaceScope(code, None)]
    for node in code.root.named_children:
        if node.type == "namespace_definition":
            body = node.child_by_field_name("body")
            scopes.append(NamespaceScope(code, node, list(body.named_children) if body else []))
        else:
            scopes[-1].statements.append(node)
    return scopes[1:] or scopes


def name_node(clause: Node) -> Node:
    return children(clause, *_NAMES)[0]


def short(name: str) -> str:
    return name.rpartition("\\")[2]


def _kind(node: Node) -> Kind | None:
    if children(node, "function"):
        return "function"
    return "const" if children(node, "const") else None


def _kind_of_use(code: Code, node: Node) -> Kind | None:
    parent = node.parent
    if parent is None or parent.type in _NOT_USES or code.text(node).lower() in ("self", "static", "parent"):
        return None
    if parent.type in (*_ONLY_CLASSES, *_ONLY_TRAITS):
        return "class"
    if is_field(node, "right") and code.field(parent, "operator").lower() == "instanceof":
        return "class"
    if parent.type in _CLASS_FIRST:
        return "class" if parent.start_byte == node.start_byte else None
    if is_field(node, "function"):
        return "function"
    is_declared = parent.type == "const_element" and parent.start_byte == node.start_byte
    if is_declared or is_field(node, "name") or parent.type == "use_as_clause":
        return None
    return "const"
