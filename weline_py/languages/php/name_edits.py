"""The names that a PHP file writes, what each stands for, and its `use` lines."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MovingProject, descendants
from weline_py.languages.common.move_text import after_line, in_sorted_lines, paragraph_at, removal, without_item
from weline_py.syntax.nodes import child, children
from weline_py.syntax.sites.dialect import words as word_set

Kind = Literal["class", "function", "const"]
_CLASS_LISTS = ("named_type", "base_clause", "class_interface_clause", "object_creation_expression", "use_declaration")
_CLASS_FIRST = ("scoped_call_expression", "class_constant_access_expression", "scoped_property_access_expression")
_NOT_CONSTANTS = re.compile(
    r"variable_name|member_|scoped_|class_constant|const_element|_declaration|_definition|enum_case"
)
_DOC_NAME = re.compile(rb"(?<![\w$\\:'\"-])\\?[A-Z][\w\\]*")
_RESERVED = word_set("""
    self static parent true false null iterable object mixed never void callable
""")


class NameReference(NamedTuple):
    kind: Kind
    written: str
    start: int
    end: int
    is_doc: bool = False


class UseEntry(NamedTuple):
    kind: Kind
    full: str  # Without a leading backslash.
    alias: str = ""
    node: Node | None = None

    @property
    def local(self) -> str:
        return self.alias or self.full.rpartition("\\")[2]

    @property
    def line(self) -> str:
        keyword = "use" if self.kind == "class" else f"use {self.kind}"
        return f"{keyword} {self.full} as {self.alias};" if self.alias else f"{keyword} {self.full};"


def is_name_in_string(data: bytes, start: int, end: int) -> bool:
    """Whether a string is a name with its namespace, or a method of it. In double quotes, `\\t` would be a tab."""
    name = data[start:end]
    opening = data[max(0, start - 3) : start].rstrip(b"\\")[-1:]
    is_literal = opening == b"'" or (opening == b'"' and b"\\\\" in name)
    return b"\\" in name and is_literal and data.startswith((opening, b"::", b"@"), end)


def namespace_of(code: CodeVersion) -> str:
    return code.field(child(code.root, "namespace_definition"), "name")


def has_plain_namespace(code: CodeVersion) -> bool:
    found = children(code.root, "namespace_definition")
    return len(found) < 2 and not any(node.child_by_field_name("body") for node in found)


def entries(code: CodeVersion) -> list[UseEntry]:
    found = []
    for statement in descendants(code.root, "namespace_use_declaration"):
        group = statement.child_by_field_name("body")
        prefix = code.text(child(statement, "namespace_name")) + "\\" if group else ""
        for clause in children(group or statement, "namespace_use_clause"):
            words = {*code.text(statement).split()[1:2], code.text(clause).split()[0]}
            kind: Kind = "class"
            if "function" in words:
                kind = "function"
            elif "const" in words:
                kind = "const"
            full = (prefix + code.text(child(clause, "name", "qualified_name"))).lstrip("\\")
            found.append(UseEntry(kind, full, code.field(clause, "alias"), clause))
    return found


def references(code: CodeVersion) -> Iterator[NameReference]:
    skipped = ("namespace_use_declaration", "namespace_name")
    for node in descendants(code.root, "name", "qualified_name", "relative_name", "comment", *skipped):
        if node.type == "comment":
            yield from _in_doc(code, node)
        elif node.type not in skipped and code.text(node).lower() not in _RESERVED and (kind := _kind(code, node)):
            yield NameReference(kind, code.text(node), *node.byte_range)


def _in_doc(code: CodeVersion, comment: Node) -> Iterator[NameReference]:
    if not code.data.startswith(b"/**", comment.start_byte):
        return
    tagged = code.data.find(b"@", *comment.byte_range)
    for match in _DOC_NAME.finditer(code.data, tagged, comment.end_byte) if tagged >= 0 else ():
        before = code.data[max(tagged, match.start() - 40) : match.start()]
        if re.search(rb"(?:@[\w-]*[ \t]*|[<|&?(]|[,:][ \t]*|\b(?:of|from)[ \t]+)\Z", before):
            yield NameReference("class", match[0].decode(), *match.span(), is_doc=True)


def _kind(code: CodeVersion, node: Node) -> Kind | None:
    parent = node.parent
    if parent is None:
        return None
    is_first = parent.named_children[0] == node
    if parent.type in (*_CLASS_LISTS, "attribute", "use_instead_of_clause") or (
        parent.type in _CLASS_FIRST and is_first
    ):
        return "class"
    if parent.type == "function_call_expression":
        return "function"
    if code.field(parent, "operator") == "instanceof" and not is_first:
        return "class"
    is_label = parent.child_by_field_name("name") == node
    return None if is_label or _NOT_CONSTANTS.search(parent.type) else "const"


def import_for(imports: list[UseEntry], reference: NameReference) -> UseEntry | None:
    first, backslash, _ = reference.written.partition("\\")
    kind = "class" if backslash else reference.kind
    return next((entry for entry in imports if entry.kind == kind and entry.local.lower() == first.lower()), None)


def resolved(namespace: str, imports: list[UseEntry], reference: NameReference) -> str:
    """A function or a constant that its namespace lacks is a global one; that is for the caller to know."""
    first, backslash, rest = reference.written.partition("\\")
    if not first:
        return rest
    if entry := import_for(imports, reference):
        return entry.full + backslash + rest
    return f"{namespace}\\{rest if first == 'namespace' else reference.written}".lstrip("\\")


def add(project: MovingProject, path: str, wanted: UseEntry) -> None:
    code = project.code(path)
    if any(entry.line == wanted.line for entry in entries(code)):
        return
    statements = children(code.root, "namespace_use_declaration")
    kinds = {entry.node.parent: entry.kind for entry in entries(code) if entry.node}
    alike = [node for node in statements if kinds.get(node, "class") == wanted.kind]
    if alike:
        project.edit(path, [in_sorted_lines(code, alike, wanted.line)])
    elif statements and wanted.kind == "class":
        project.edit(path, [paragraph_at(code, header_end(code, with_imports=False), wanted.line)])
    elif statements:
        project.edit(path, [after_line(code, statements[-1].end_byte, f"\n{wanted.line}")])
    else:
        project.edit(path, [paragraph_at(code, header_end(code), wanted.line)])


def header_end(code: CodeVersion, *, with_imports: bool = True) -> int:
    end = 0
    kinds = [
        "php_tag",
        "declare_statement",
        "namespace_definition",
        *(["namespace_use_declaration"] if with_imports else []),
    ]
    for node in code.root.named_children:
        following = node.next_named_sibling
        stands_apart = node.is_extra and following is not None and following.start_point[0] > node.end_point[0] + 1
        if node.type in kinds or stands_apart:
            end = node.end_byte
        elif not node.is_extra and node.type != "text":
            break
    return end


def remove(project: MovingProject, path: str, wanted: UseEntry) -> None:
    code = project.code(path)
    clause = next((entry.node for entry in entries(code) if entry.line == wanted.line), None)
    if clause is None:
        return
    statement = next(node for node in code.around(clause) if node.type == "namespace_use_declaration")
    if len(list(descendants(statement, "namespace_use_clause"))) > 1:
        project.edit(path, [without_item(code, clause)])
    else:
        project.edit(path, [removal(code, *statement.byte_range)])
