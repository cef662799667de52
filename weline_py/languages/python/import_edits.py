"""Read, add and remove the imports of a Python file."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MoveEdit, MovingProject, descendants
from weline_py.languages.common.move_text import (
    after_line,
    file_start,
    in_sorted_lines,
    indent_at,
    paragraph_at,
    removal,
    with_item,
    without_item,
)

STATEMENTS = ("import_statement", "import_from_statement", "future_import_statement")
Level = Literal["top", "typing", "conditional", "local"]


@dataclass(frozen=True)
class WantedPythonImport:
    """`from module import name as alias`; without a name, `import module as alias`."""

    module: str
    name: str = ""
    alias: str = ""

    @property
    def local(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def item(self) -> str:
        return (self.name or self.module) + (f" as {self.alias}" if self.alias else "")

    @property
    def line(self) -> str:
        return f"from {self.module} import {self.item}" if self.name else f"import {self.item}"


@dataclass(frozen=True)
class PythonImport:
    wanted: WantedPythonImport
    level: Level
    statement: Node = field(compare=False)
    item: Node = field(compare=False)


def entries(code: CodeVersion, inside: Node | None = None) -> list[PythonImport]:
    found = []
    for statement in descendants(inside or code.root, *STATEMENTS):
        module = code.field(statement, "module_name") or "__future__"
        level = _level(code, statement)
        for item in _items(statement):
            name = code.field(item, "name") or code.text(item)
            wanted = WantedPythonImport(module, name, code.field(item, "alias"))
            if statement.type == "import_statement":
                wanted = WantedPythonImport(name, "", wanted.alias)
            found.append(PythonImport(wanted, level, statement, item))
    return found


def is_typing_block(code: CodeVersion, node: Node) -> bool:
    return node.type == "if_statement" and code.field(node, "condition").endswith("TYPE_CHECKING")


def add(project: MovingProject, path: str, wanted: WantedPythonImport, level: Level = "top") -> None:
    code = project.code(path)
    present = entries(code)
    if any(entry.wanted == wanted and entry.level in ("top", level) for entry in present):
        return
    if level == "typing":
        _add_for_typing(project, path, wanted)
        return
    for entry in present:
        if entry.wanted == wanted and entry.level == "typing":
            remove(project, path, entry)
            code = project.code(path)
            break
    lines = [node for node in _header(code) if node.type in STATEMENTS]
    project.edit(path, [_joining(code, lines, wanted) or _new_line(code, lines, wanted)])


def remove(project: MovingProject, path: str, entry: PythonImport) -> None:
    code = project.code(path)
    statement = entry.statement
    block = statement.parent
    if len(_items(statement)) > 1:
        project.edit(path, [without_item(code, entry.item)])
    elif block is None or block == code.root or len([n for n in block.named_children if not n.is_extra]) > 1:
        project.edit(path, [removal(code, *statement.byte_range)])
    elif block.parent and is_typing_block(code, block.parent) and not block.parent.child_by_field_name("alternative"):
        project.edit(path, [removal(code, *block.parent.byte_range)])
        drop(project, path, "TYPE_CHECKING")
    else:
        project.edit(path, [MoveEdit(*statement.byte_range, "pass")])


def drop(project: MovingProject, path: str, name: str) -> None:
    """The import of a name, if nothing in the file uses it."""
    while not project.code(path).uses(name):
        found = [one for one in entries(project.code(path)) if one.wanted.local == name]
        found = [one for one in found if one.level in ("top", "typing")]
        if not found:
            return
        remove(project, path, found[0])


def redirect(project: MovingProject, path: str, entry: PythonImport, wanted: WantedPythonImport) -> None:
    """In the place of an entry, and so at the same time and under the same conditions."""
    code = project.code(path)
    statement = entry.statement
    siblings = statement.parent.named_children if statement.parent else []
    beside = [node for node in siblings if node.type in STATEMENTS]
    if entry.level != "top" or statement not in _header(code):
        beside = [node for node in beside if node.end_byte <= statement.start_byte]
    else:
        beside = [node for node in beside if node in _header(code)]
    joining = _joining(code, beside, wanted)
    if len(_items(statement)) > 1:
        line = indent_at(code, statement.start_byte) + wanted.line + _pragma(code, statement)
        project.edit(path, [without_item(code, entry.item), joining or after_line(code, statement.end_byte, line)])
    elif joining:
        project.edit(path, [removal(code, *statement.byte_range), joining])
    else:
        module = statement.child_by_field_name("module_name") or statement
        project.edit(path, [MoveEdit(*module.byte_range, wanted.module)])


def add_beside(project: MovingProject, path: str, entry: PythonImport, wanted: WantedPythonImport) -> None:
    code = project.code(path)
    if not any(one.wanted == wanted and one.statement.parent == entry.statement.parent for one in entries(code)):
        line = indent_at(code, entry.statement.start_byte) + wanted.line + _pragma(code, entry.statement)
        project.edit(path, [after_line(code, entry.statement.end_byte, line)])


def _pragma(code: CodeVersion, statement: Node) -> str:
    line = code.slice(statement.start_byte, statement.end_byte + 200).splitlines()[0]
    return line[line.index("  # noqa") :] if "  # noqa" in line else ""


def _items(statement: Node) -> list[Node]:
    stars = [node for node in statement.named_children if node.type == "wildcard_import"]
    return stars or statement.children_by_field_name("name")


def _level(code: CodeVersion, statement: Node) -> Level:
    around = code.around(statement)
    if len(around) == 1:
        return "top"
    if any(node.type in ("function_definition", "class_definition") for node in around):
        return "local"
    is_plain = len(around) == 3 and not around[1].child_by_field_name("alternative")
    return "typing" if is_plain and is_typing_block(code, around[1]) else "conditional"


def _header(code: CodeVersion) -> list[Node]:
    """What comes before the file's first definition or other work."""
    return list(_leading(code))


def _leading(code: CodeVersion) -> Iterator[Node]:
    for node in code.root.named_children:
        if node.type == "expression_statement":
            is_docstring = node.named_children[0].type == "string"
            if not is_docstring and not code.text(node).startswith("__"):
                return
        elif node.type not in (*STATEMENTS, "comment") and not is_typing_block(code, node):
            return
        yield node


def _joining(code: CodeVersion, lines: list[Node], wanted: WantedPythonImport) -> MoveEdit | None:
    for statement in lines if wanted.name not in ("", "*") else ():
        module = code.field(statement, "module_name") or "__future__"
        items = statement.children_by_field_name("name")
        if statement.type != "import_statement" and module == wanted.module and items:
            return with_item(code, items, wanted.item)
    return None


def _new_line(code: CodeVersion, lines: list[Node], wanted: WantedPythonImport) -> MoveEdit:
    futures = [node for node in lines if node.type == "future_import_statement"]
    others = [node for node in lines if node not in futures]
    if not others or wanted.module == "__future__":
        return _first_import(code, futures, wanted.line)
    top = wanted.module.partition(".")[0]
    kindred = [node for node in others if code.text(node).split()[1].partition(".")[0] == top]
    if kindred:
        return in_sorted_lines(code, kindred, wanted.line)
    if top in sys.stdlib_module_names:
        standard = [node for node in others if code.text(node).split()[1].partition(".")[0] in sys.stdlib_module_names]
        if standard:
            return in_sorted_lines(code, standard, wanted.line)
        return MoveEdit(others[0].start_byte, others[0].start_byte, f"{wanted.line}\n\n")
    follows_standard = code.text(others[-1]).split()[1].partition(".")[0] in sys.stdlib_module_names
    return after_line(code, others[-1].end_byte, f"\n{wanted.line}" if follows_standard else wanted.line)


def _first_import(code: CodeVersion, futures: list[Node], line: str) -> MoveEdit:
    """Below the docstring, and below any comments that are not about the first definition."""
    end = file_start(code)
    for node in _header(code):
        following = node.next_named_sibling
        stands_apart = following is None or following.start_point[0] > node.end_point[0] + 1
        if node.type == "comment":
            if stands_apart or code.text(node).startswith("#!") or "coding" in code.text(node):
                end = node.end_byte
        elif node in futures or node.named_children[0].type == "string":
            end = node.end_byte
        else:
            break
    first = next((node for node in code.root.named_children if not node.is_extra), code.root)
    if end == file_start(code) and first.type.endswith("_definition"):
        return paragraph_at(code, end, line, gap=2)
    return paragraph_at(code, end, line)


def _add_for_typing(project: MovingProject, path: str, wanted: WantedPythonImport) -> None:
    code = project.code(path)
    lines = [entry.statement for entry in entries(code) if entry.level == "typing"]
    if lines:
        project.edit(path, [_joining(code, lines, wanted) or in_sorted_lines(code, lines, wanted.line)])
        return
    add(project, path, WantedPythonImport("typing", "TYPE_CHECKING"))
    code = project.code(path)
    last = next(entry.statement for entry in entries(code) if entry.wanted.local == "TYPE_CHECKING")
    last = max([last, *(node for node in _header(code) if node.type in STATEMENTS)], key=lambda node: node.end_byte)
    indent = "\t" if b"\n\t" in code.data else "    "
    project.edit(path, [after_line(code, last.end_byte, f"\nif TYPE_CHECKING:\n{indent}{wanted.line}")])
