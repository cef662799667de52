"""Read, add and remove the imports and exports of a JavaScript or TypeScript file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MoveEdit, MovingProject, descendants
from weline_py.languages.common.move_text import (
    after_line,
    file_start,
    indent_at,
    paragraph_at,
    removal,
    with_item,
    without_item,
)
from weline_py.syntax.nodes import child, children

Form = Literal["import", "export", "require"]
_DECLARATIONS = ("lexical_declaration", "variable_declaration")
_LISTS = ("named_imports", "export_clause", "object_pattern")
_IMPORT_LINE = re.compile(rb"""(?:\bfrom\s*|\brequire\(\s*)(["'])[^"'\n]*["']\)?(;?)""")


@dataclass(frozen=True)
class WantedScriptImport:
    """`name` is "default", "*" for the whole module, or one of its exports. `export *` has no `local`."""

    module: str
    name: str
    local: str
    form: Form = "import"
    is_type: bool = False


@dataclass(frozen=True)
class ScriptImport:
    wanted: WantedScriptImport
    statement: Node = field(compare=False)
    item: Node = field(compare=False)
    specifier: Node = field(compare=False)


def entries(code: CodeVersion) -> list[ScriptImport]:
    """Those at the top level, and every `require` that is assigned."""
    found: list[ScriptImport] = []
    for statement in code.root.named_children:
        if statement.type in ("import_statement", "export_statement"):
            found += _module_entries(code, statement)
    for word in code.spelled("require"):
        found += _required(code, code.node_at(word.start, word.end))
    return sorted(found, key=lambda entry: entry.item.start_byte)


def bound(code: CodeVersion) -> dict[str, ScriptImport]:
    """By the name that each gives the whole file."""
    found = (entry for entry in entries(code) if entry.wanted.form != "export")
    return {entry.wanted.local: entry for entry in found if entry.statement.parent == code.root}


def uses(code: CodeVersion, name: str) -> list[Node]:
    own = {entry.item.start_byte for entry in entries(code) if entry.wanted.local == name}
    own |= {entry.item.end_byte - len(name) for entry in entries(code) if entry.wanted.local == name}
    nodes = [code.node_at(word.start, word.end) for word in code.uses(name) if word.start not in own]
    return [node for node in nodes if not _is_exported_as(node)]


def _is_exported_as(node: Node) -> bool:
    return node.parent is not None and node.parent.child_by_field_name("alias") == node


def _module_entries(code: CodeVersion, statement: Node) -> Iterator[ScriptImport]:
    required = child(statement, "import_require_clause")
    specifier = (required or statement).child_by_field_name("source")
    if specifier is None:
        return
    module = code.text(specifier)[1:-1]
    form: Form = "import" if statement.type == "import_statement" else "export"
    is_type = child(statement, "type") is not None
    if required:
        yield ScriptImport(
            WantedScriptImport(module, "*", code.text(required.named_children[0]), "require"),
            statement,
            required,
            specifier,
        )
    holder = child(statement, "import_clause") or statement
    for item in holder.children:
        if item.type == "identifier":
            yield ScriptImport(
                WantedScriptImport(module, "default", code.text(item), form, is_type), statement, item, specifier
            )
        elif item.type in ("namespace_import", "namespace_export", "*"):
            local = code.text(item.children[-1]) if item.children else ""
            yield ScriptImport(WantedScriptImport(module, "*", local, form, is_type), statement, item, specifier)
        for one in children(item, "import_specifier", "export_specifier"):
            name = code.field(one, "name")
            typed = is_type or child(one, "type") is not None
            yield ScriptImport(
                WantedScriptImport(module, name, code.field(one, "alias") or name, form, typed),
                statement,
                one,
                specifier,
            )


def _required(code: CodeVersion, callee: Node) -> Iterator[ScriptImport]:
    call = callee.parent
    specifier = child(call.child_by_field_name("arguments"), "string") if call else None
    if call is None or specifier is None:
        return
    value = call.parent if call.parent and call.parent.type == "member_expression" else call
    declarator = value.parent
    target = declarator.child_by_field_name("name") if declarator else None
    if declarator is None or target is None or declarator.parent is None or declarator.type != "variable_declarator":
        return
    module = code.text(specifier)[1:-1]
    statement = declarator.parent
    if target.type == "identifier":
        name = code.field(value, "property") or "*"
        yield ScriptImport(WantedScriptImport(module, name, code.text(target), "require"), statement, target, specifier)
    if value != call:
        return
    for item in children(target, "shorthand_property_identifier_pattern", "pair_pattern"):
        name = code.field(item, "key") or code.text(item)
        yield ScriptImport(
            WantedScriptImport(module, name, code.field(item, "value") or name, "require"), statement, item, specifier
        )


def punctuation(*models: CodeVersion) -> tuple[str, str]:
    """The quote and the end of a statement, as the first of these files that shows them writes them."""
    for code in models:
        if match := _IMPORT_LINE.search(code.data):
            return match[1].decode(), match[2].decode()
    data = b"".join(code.data for code in models)
    quote = "'" if data.count(b"'") > data.count(b'"') else '"'
    return quote, ";" if re.search(rb";\r?$", data, re.MULTILINE) else ""


def line_for(wanted: WantedScriptImport, *models: CodeVersion) -> str:
    quote, end = punctuation(*models)
    module = f"{quote}{wanted.module}{quote}"
    is_tight = any(re.search(rb"(?m)^(?:import|export|const) (?:type )?\{\w", code.data) for code in models[:2])
    names = f"{{{_item(wanted)}}}" if is_tight else f"{{ {_item(wanted)} }}"
    if wanted.form == "require":
        return f"const {wanted.local if wanted.name == '*' else names} = require({module}){end}"
    if wanted.name == "*":
        names = f"* as {wanted.local}"
    elif wanted.name == "default" and wanted.form == "import":
        names = wanted.local
    keyword = f"{wanted.form} type" if wanted.is_type else wanted.form
    return f"{keyword} {names} from {module}{end}"


def add(project: MovingProject, path: str, wanted: WantedScriptImport, model: CodeVersion) -> None:
    code = project.code(path)
    if any(entry.wanted == wanted and entry.statement.parent == code.root for entry in entries(code)):
        return
    line = line_for(wanted, code, model)
    imports = _leading_imports(code)
    if joining := _joining(code, wanted, code.root):
        project.edit(path, [joining])
    elif imports:
        last = imports[-1]
        is_package = not wanted.module.startswith(".")
        packages = [entry.statement for entry in entries(code) if not entry.wanted.module.startswith(".")]
        packages = [statement for statement in packages if statement in imports]
        last = packages[-1] if is_package and packages else last
        project.edit(path, [after_line(code, last.end_byte, indent_at(code, last.start_byte) + line)])
    else:
        project.edit(path, [paragraph_at(code, _preamble_end(code), line)])


def add_beside(project: MovingProject, path: str, entry: ScriptImport, wanted: WantedScriptImport) -> None:
    code = project.code(path)
    if not any(one.wanted == wanted and one.statement.parent == entry.statement.parent for one in entries(code)):
        project.edit(path, [_beside(code, entry, wanted)])


def redirect(project: MovingProject, path: str, entry: ScriptImport, wanted: WantedScriptImport) -> None:
    code = project.code(path)
    is_alone = not _others(code, entry)
    if is_alone and wanted.name == entry.wanted.name and not _joining(code, wanted, entry.statement.parent):
        project.edit(path, [MoveEdit(entry.specifier.start_byte + 1, entry.specifier.end_byte - 1, wanted.module)])
        return
    add_beside(project, path, entry, wanted)
    code = project.code(path)
    again = [one for one in entries(code) if one == entry]
    remove(project, path, min(again, key=lambda one: abs(one.item.start_byte - entry.item.start_byte)))


def remove(project: MovingProject, path: str, entry: ScriptImport) -> None:
    code = project.code(path)
    item = entry.item
    holder = item.parent or item
    if holder.type in _LISTS and len([one for one in holder.named_children if not one.is_extra]) == 1:
        item = holder
    if not _others(code, entry):
        project.edit(path, [removal(code, *entry.statement.byte_range)])
    elif item.parent and item.parent.type == "variable_declarator":
        project.edit(path, [without_item(code, item.parent)])
    else:
        project.edit(path, [without_item(code, item)])


def _others(code: CodeVersion, entry: ScriptImport) -> bool:
    """Whether its statement declares anything else."""
    if entry.statement.type in _DECLARATIONS:
        pattern = entry.item.parent
        is_shared = pattern is not None and pattern.type == "object_pattern" and pattern.named_child_count > 1
        return is_shared or len(children(entry.statement, "variable_declarator")) > 1
    return len(list(_module_entries(code, entry.statement))) > 1


def _item(wanted: WantedScriptImport) -> str:
    if wanted.local == wanted.name:
        return wanted.name
    if wanted.form == "require":
        return f"{wanted.name}: {wanted.local}"
    return f"{wanted.name} as {wanted.local}"


def _beside(code: CodeVersion, entry: ScriptImport, wanted: WantedScriptImport) -> MoveEdit:
    line = indent_at(code, entry.statement.start_byte) + line_for(wanted, code)
    return _joining(code, wanted, entry.statement.parent) or after_line(code, entry.statement.end_byte, line)


def _joining(code: CodeVersion, wanted: WantedScriptImport, scope: Node | None) -> MoveEdit | None:
    if wanted.name in ("*", "default") or (wanted.form == "require" and scope != code.root):
        return None
    for entry in entries(code):
        holder = entry.item.parent
        is_alike = (entry.wanted.module, entry.wanted.form) == (wanted.module, wanted.form)
        if not is_alike or holder is None or holder.type not in _LISTS or entry.statement.parent != scope:
            continue
        items = [one for one in holder.named_children if not one.is_extra]
        if (child(entry.statement, "type") is not None) == wanted.is_type:
            return with_item(code, items, _item(wanted))
        if wanted.is_type and any(child(one, "type") for one in items):
            return with_item(code, items, f"type {_item(wanted)}")
    return None


def _leading_imports(code: CodeVersion) -> list[Node]:
    statements = {entry.statement for entry in entries(code) if entry.wanted.form != "export"}
    found = []
    for node in code.root.named_children:
        if node in statements or node.type == "import_statement":
            found.append(node)
        elif not node.is_extra and node.type != "hash_bang_line" and not is_directive(node):
            break
    return found


def is_directive(node: Node) -> bool:
    return node.type == "expression_statement" and node.named_children[0].type == "string"


def _preamble_end(code: CodeVersion) -> int:
    """Below `"use strict"`, and below any comments that are not about the first statement."""
    end = file_start(code)
    for node in code.root.named_children:
        following = node.next_named_sibling
        stands_apart = following is None or following.start_point[0] > node.end_point[0] + 1
        if node.type == "hash_bang_line" or is_directive(node):
            end = node.end_byte
        elif node.type != "comment":
            break
        elif stands_apart or code.text(node).startswith(("///", "// @ts-nocheck", "// @flow")):
            end = node.end_byte
    return end


def exports_object(code: CodeVersion) -> Node | None:
    """The right side of `module.exports = ...`."""
    for statement in children(code.root, "expression_statement"):
        assignment = statement.named_children[0]
        if code.field(assignment, "left") == "module.exports":
            return assignment.child_by_field_name("right")
    return None


def local_exports(code: CodeVersion) -> Iterator[tuple[str, str, Node]]:
    """What is exported apart from its declaration: the local name, the public one, and the item or statement."""
    for statement in children(code.root, "export_statement"):
        if statement.child_by_field_name("source") is None and statement.child_by_field_name("declaration") is None:
            for item in descendants(child(statement, "export_clause") or statement.children[0], "export_specifier"):
                yield code.field(item, "name"), code.field(item, "alias") or code.field(item, "name"), item
        if child(statement, "default") and (value := child(statement, "identifier")):
            yield code.text(value), "default", statement
    for item in children(exports_object(code), "shorthand_property_identifier", "pair"):
        yield code.field(item, "value") or code.text(item), code.field(item, "key") or code.text(item), item
    for statement in children(code.root, "expression_statement"):
        assignment = statement.named_children[0]
        holder, _, name = code.field(assignment, "left").rpartition(".")
        if holder in ("exports", "module.exports"):
            yield code.field(assignment, "right"), name, statement
