"""Move a `macro_rules!` macro. Its names are resolved where it is called, so it needs no imports."""

import re
from collections.abc import Sequence

from weline_py.languages.common.move_model import CannotMoveError, Move, MovingProject, name_clash
from weline_py.languages.common.move_text import appended, cut, joined, spans_of
from weline_py.languages.rust import module_tree, use_edits
from weline_py.languages.rust.called_macros import can_import, sees_macro
from weline_py.languages.rust.module_names import place_of
from weline_py.languages.rust.moved_users import root_of
from weline_py.languages.rust.use_edits import WantedUse
from weline_py.syntax.nodes import children


def move_macro(project: MovingProject, move: Move) -> None:
    name = move.names[0]
    code = project.code(move.source)
    spans = spans_of(project, code, code.symbols([name]))
    text = joined(code, spans)
    has_paths = can_import(project, move.source, name)
    callers = [path for path in project.holding(name) if f"{name}!".encode() in project.code(path).data]
    is_shared = callers not in ([], [move.source]) or any(code.is_in(word, ["mod_item"]) for word in code.spelled(name))
    is_plain = len(move.names) == len(code.symbols([name])) == 1 and not re.search(r"#\[(?:macro_export|cfg)", text)
    if is_shared or not has_paths or not is_plain or any(one.wanted.local == name for one in use_edits.entries(code)):
        _move_by_place(project, move, callers)
        return
    if not project.has(move.destination):
        module_tree.create(project, move, is_for_others=False)
    there = project.code(move.destination)
    if module_tree.built_when(project, there.path) - module_tree.built_when(project, move.source):
        raise CannotMoveError(f"{there.path} is built only under a `cfg` condition that {move.source} lacks.")
    if there.symbols([name]) or any(entry.wanted.local == name for entry in use_edits.entries(there)):
        raise name_clash(name, there.path)
    if callers:
        text += f"\npub(crate) use {name};"
    project.edit(there.path, [appended(there, text)])
    code = project.code(move.source)
    cut(project, move.source, spans_of(project, code, code.symbols([name])))
    if callers:
        module_tree.open_to(project, there.path, move.source)
        use_edits.add(project, move.source, WantedUse(("crate", *place_of(project, there.path).path, name)))


def _move_by_place(project: MovingProject, move: Move, callers: Sequence[str]) -> None:
    """Moves the macro to a new module, which is declared above the old place with `#[macro_use]`."""
    name = move.names[0]
    code = project.code(move.source)
    start = _declaration_place(project, move, callers)
    if start is None:
        raise CannotMoveError(
            f"The macro `{name}` is found by its place in the text. Move it alone to a new file beside this one, "
            "or use text edits."
        )
    text = joined(code, spans_of(project, code, code.symbols([name])))
    module_tree.create(project, move, is_for_others=False, macros_at=start)
    project.edit(move.destination, [appended(project.code(move.destination), text)])
    code = project.code(move.source)
    cut(project, move.source, spans_of(project, code, code.symbols([name])))


def _declaration_place(project: MovingProject, move: Move, callers: Sequence[str]) -> int | None:
    """The offset in the parent module for the new `mod` item. None if the move could change what a call means."""
    name = move.names[0]
    code = project.code(move.source)
    nodes = [node for node in children(code.root, "macro_definition") if code.field(node, "name") == name]
    if project.has(move.destination) or len(move.names) > 1 or len(code.symbols([name])) > 1 or not nodes:
        return None
    here = place_of(project, move.source)
    for path in callers:
        if root_of(project, path) == here.root and not sees_macro(project, path, move.source, nodes[0]):
            return None
        if path != move.source and any(one.kind == "macro" for one in project.code(path).symbols([name])):
            return None
    parent = place_of(project, move.destination).path[:-1]
    if parent == here.path:
        return code.symbols([name])[0].start_byte
    if parent != here.path[:-1]:
        return None
    file, node = module_tree.declarations(project, move.source)[-1]
    parent_code = project.code(file)
    while above := node.prev_named_sibling:
        if not parent_code.text(above).startswith(("#[", "///", "/**")):
            break
        node = above
    return node.start_byte
