"""The modules of a Rust crate: what a path names, and declaring a new one."""

import re

from tree_sitter import Node

from weline_py.languages.common.move_model import CannotMoveError, CodeVersion, Move, MoveEdit, MovingProject
from weline_py.languages.common.move_text import after_line, paragraph_at
from weline_py.languages.naming import folder_of, join, stem_of, text_of
from weline_py.languages.rust.module_names import is_2015, place_of
from weline_py.languages.rust.use_edits import attributes, conditions, entries, header_end, visibility
from weline_py.syntax.nodes import child, children


def module_file(project: MovingProject, root: str, path: tuple[str, ...]) -> str | None:
    if not path:
        return root
    stem = join(folder_of(root), *path)
    return next(filter(project.has, (f"{stem}.rs", f"{stem}/mod.rs")), None)


def children_folder(file: str) -> str:
    if stem_of(file) in ("mod", "lib", "main"):
        return folder_of(file)
    return file.removesuffix(".rs")


def declarations(project: MovingProject, file: str) -> list[tuple[str, Node]]:
    """The `mod` items that lead to a file, each with its own file; the outermost first."""
    place = place_of(project, file)
    found = []
    for depth, name in enumerate(place.path):
        parent = module_file(project, place.root, place.path[:depth])
        items = []
        if parent:
            code = project.code(parent)
            items = [node for node in children(code.root, "mod_item") if code.field(node, "name") == name]
        if not parent or not items or any("path" in code.text(one)[:7] for one in attributes(items[0])):
            raise CannotMoveError(f"Weline finds no plain `mod {name};` that leads to {file}. Use text edits.")
        found.append((parent, items[0]))
    return found


def is_public(project: MovingProject, file: str) -> bool:
    return all(visibility(project.code(parent), node) == "pub" for parent, node in declarations(project, file))


def built_when(project: MovingProject, file: str) -> set[str]:
    found = {text for parent, node in declarations(project, file) for text in conditions(project.code(parent), node)}
    code = project.code(file)
    inner = map(code.text, children(code.root, "inner_attribute_item"))
    return found | {text.replace("#!", "#", 1) for text in inner if text.startswith("#![cfg(")}


def create(project: MovingProject, move: Move, is_for_others: bool, macros_at: int | None = None) -> None:
    """The new file, and its `mod` item.

    `is_for_others`: other crates are to reach it. `macros_at`: the offset from which its macros must be visible.
    """
    place = place_of(project, move.destination)
    parent = module_file(project, place.root, place.path[:-1])
    if parent is None or not place.path or module_file(project, place.root, place.path):
        raise CannotMoveError(f"No module's file is there to declare {move.destination}. Choose another folder.")
    name = place.path[-1]
    code = project.code(parent)
    is_imported = any((item.alias or item.name or item.module) == name for item in code.outline.imports)
    if code.symbols([name]) or is_imported or any(code.data.startswith(b"::", word.end) for word in code.uses(name)):
        raise CannotMoveError(f"`{name}` already means something in {parent}. Choose another file name.")
    source = project.code(move.source)
    inner = [source.text(node) for node in children(source.root, "inner_attribute_item") if move.source != place.root]
    own = declarations(project, move.source)[-1:]
    marks = sorted(built_when(project, move.source) - built_when(project, parent))
    for file, node in own:
        texts = [project.code(file).text(attribute) for attribute in attributes(node)]
        marks += [text for text in texts if "allow(" in text]
    if is_for_others and "missing_docs" in text_of(project, place.root):
        inner.insert(0, f"//! {', '.join(f'`{name}`' for name in move.names)}.")
    project.create(move.destination, "".join(f"{line}\n" for line in inner))
    keyword = "pub mod" if is_for_others else "mod"
    lines = "\n".join([*marks, f"{keyword} {name};"])
    if macros_at is not None:
        project.edit(parent, [MoveEdit(macros_at, macros_at, f"#[macro_use]\n{lines}\n")])
        return
    # After the others, so that it sees the macros that they define.
    others = [node for node in children(code.root, "mod_item") if code.text(node).endswith(";")]
    others = [node for node in others if not conditions(code, node) or parent != move.source] or others
    if others:
        project.edit(parent, [after_line(code, others[-1].end_byte, lines)])
    else:
        project.edit(parent, [paragraph_at(code, header_end(code), lines)])


def open_to(project: MovingProject, file: str, user: str) -> None:
    """Widens the private `mod` items that would hide a file's module from another file."""
    here = place_of(project, user)
    for depth in range(len(declarations(project, file))):
        parent, node = declarations(project, file)[depth]
        outer = place_of(project, parent).path
        if here.path[: len(outer)] != outer:
            project.edit(parent, widened(project.code(parent), node))


def widened(code: CodeVersion, node: Node) -> list[MoveEdit]:
    modifier = child(node, "visibility_modifier")
    if modifier is None:
        return [MoveEdit(node.start_byte, node.start_byte, "pub(crate) ")]
    if code.text(modifier) in ("pub", "pub(crate)"):
        return []
    return [MoveEdit(*modifier.byte_range, "pub(crate)")]


def inline_modules(code: CodeVersion, node: Node) -> tuple[str, ...]:
    return tuple(code.field(outer, "name") for outer in reversed(code.around(node)) if outer.type == "mod_item")


def rooted(project: MovingProject, path: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """In edition 2015, the path of a `use` starts at the crate's root without saying so."""
    if not names or names[0] in ("crate", "$crate", "self", "super", "std", "core", "alloc"):
        return names
    if not is_2015(project, path):
        return names
    full = ("crate", *filter(None, names))
    if project.imported_files(path, "::".join(full[:2])):
        return full
    return names


def _through_imports(project: MovingProject, path: str, prefix: tuple[str, ...]) -> tuple[str, ...]:
    for entry in entries(project.code(path)):
        if entry.wanted.local == prefix[0]:
            return entry.wanted.path + prefix[1:]
    return prefix


def names_module(project: MovingProject, path: str, prefix: tuple[str, ...], line: int, file: str) -> bool:
    """Whether a path, at a line of one file, is the module of another."""
    if not prefix or re.match(r"[A-Z<]", prefix[-1]):
        return False
    written = "::".join(prefix).replace("$crate", "crate")
    files = project.imported_files(path, written, line=line)
    if not files and is_2015(project, path):
        full = rooted(project, path, _through_imports(project, path, prefix))
        files = project.imported_files(path, "::".join(full), line=line)
    if file not in files:
        return False
    inline = {symbol.name for symbol in project.code(file).outline.symbols if symbol.kind == "module"}
    place = place_of(project, file)
    # A function or a macro may have a module's name, and be in another file.
    is_only_meaning = files == [file] and prefix[-1] not in inline
    return is_only_meaning or place.path[-1:] == prefix[-1:]
