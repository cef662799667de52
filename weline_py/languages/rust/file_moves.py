"""Moving a Rust module, with its submodules, within its crate."""

import re
from collections.abc import Iterator, Mapping

from weline_py.languages.code import decoded
from weline_py.languages.moving import MoveError, MoveRules, Moves, some
from weline_py.languages.naming import NamingProject, is_within, join, name_of
from weline_py.languages.rust.crate_tree import CrateModule, Crates, own_folder
from weline_py.languages.rust.module_moves import ModuleMoves, ModulePath
from weline_py.languages.rust.module_names import crate_roots
from weline_py.languages.rust.path_updates import PathTargets, PathUpdater
from weline_py.languages.rust.visibility import module_visibilities, widen_items

_INCLUDED = re.compile(rb'\binclude(?:_str|_bytes)?!\s*\(\s*r?#*"([^"\n]+)"')
_SUBMODULE = r"\bmod\s+(?:r#)?{}\s*[;{{]"


def update(moves: Moves) -> None:
    for path in moves.holding(map(name_of, moves.files), ".rs"):
        for match in _INCLUDED.finditer(moves.before.content(path)):
            moves.replace(path, match.span(1), moves.rebased(path, decoded(match[1])))
    if not moves.moved(".rs"):
        return
    crates = Crates(moves.before)
    trees = {root: ModuleMoves(moves, root) for path in moves.moved(".rs") for root in crates.around(path)}
    _refuse_strays(moves, trees)
    for tree in trees.values():
        tree.refuse_unsound()
        if not tree.changed:
            continue
        if name := crates.library_name(tree.root):
            crates.libraries[name] = tree.root
    reaches = _update_paths(moves, crates, trees)
    widened = []
    for tree in trees.values():
        visibilities = module_visibilities(tree, reaches)
        tree.update_declarations(visibilities)
        widened += [f"mod {path[-1]} ({to})" for path, to in visibilities.items() if path not in tree.created]
        if tree.changed:
            widened += widen_items(moves, tree, reaches)
        _update_texts(moves, tree, crates.library_name(tree.root))
    if widened:
        moves.notes.append(f"Made more visible, since the move needs it: {some(widened, 10)}.")


def companions(project: NamingProject, old: str, new: str) -> Mapping[str, str]:
    """A module's file and the folder of its submodules go together."""
    if project.is_folder(old):
        has_file = project.has(f"{old}.rs") and f"{old}.rs" not in crate_roots(project, f"{old}.rs")
        return {f"{old}.rs": f"{new}.rs"} if has_file else {}
    if not old.endswith(".rs") or old in crate_roots(project, old) or own_folder(old) == own_folder(new):
        return {}
    return {path: own_folder(new) + path[len(own_folder(old)) :] for path in _submodule_files(project, old)}


def _submodule_files(project: NamingProject, path: str) -> Iterator[str]:
    folder = own_folder(path)
    for name in re.findall(_SUBMODULE.format(r"(\w+)"), decoded(project.content(path))):
        for file in filter(project.has, (join(folder, f"{name}.rs"), join(folder, name, "mod.rs"))):
            yield file
            yield from _submodule_files(project, file)


def _refuse_strays(moves: Moves, trees: Mapping[CrateModule, ModuleMoves]) -> None:
    files = {module.file.code.path for tree in trees.values() for module in tree.modules}
    roots = {root.file.code.path for root in trees}
    for old, new in moves.moved(".rs").items():
        if old in roots and new not in crate_roots(moves.after, new):
            raise MoveError(f"{old} is the root of a crate, and Cargo would not find {new}. Name it in Cargo.toml.")
        is_included = any(
            name_of(old) in edit.text or name_of(new) in edit.text for edit in moves.edits if edit.text and edit.certain
        )
        if old not in files and not is_included and not any(is_within(old, folder) for folder in moves.folders):
            raise MoveError(f"No `mod` declaration leads to {old}. Move it without update_imports.")


def _update_paths(
    moves: Moves, crates: Crates, trees: Mapping[CrateModule, ModuleMoves]
) -> dict[CrateModule, PathTargets]:
    def new(module: CrateModule) -> ModulePath:
        if module.root in trees:
            return trees[module.root].new(module)
        return module.path

    roots = [root for root, tree in trees.items() if tree.changed]
    if crates.libraries:
        for path in moves.holding(crates.libraries, ".rs"):
            roots += crates.around(path)
    reaches = {}
    for root in dict.fromkeys(roots):
        arrivals = []
        if root in trees:
            moved = [one for one in trees[root].changed if one in trees[root].reparented or new(one)[-1] != one.name]
            arrivals = [*trees[root].created, *map(new, moved)]
        for module in root.walk():
            updater = PathUpdater(moves, crates, new, module)
            updater.update({path[-1] for path in arrivals if path[:-1] == new(module)})
            reaches[module] = updater.reach
    return reaches


def _update_texts(moves: Moves, tree: ModuleMoves, library: str | None) -> None:
    """The examples in doc comments are compiled, and their links are checked."""
    own = {module.file.code.path for module in tree.modules}
    for start in filter(None, ("crate", library)):
        names = {"::".join((start, *one.path)): "::".join((start, *tree.new(one))) for one in tree.changed}
        for path, where, name in moves.spelled_out(names, "::"):
            if not path.endswith(".rs"):
                if start == library:
                    moves.replace(path, where, name, certain=False)
                continue
            holder = moves.before.code(path).around(where[0], "line_comment", "block_comment", "string_literal")
            if holder and (start == library or path in own):
                is_certain = (
                    "comment" in holder.type or moves.before.code(path).around(where[0], "attribute") is not None
                )
                moves.replace(path, where, name, certain=is_certain)


def check(moves: Moves) -> None:
    """A `macro_rules!` is visible only in the text that follows it."""
    moved = moves.moved(".rs")
    before = Crates(moves.before)
    after = Crates(moves.after)
    for root in {root for path in moved for root in before.around(path)}:
        path = root.file.code.path
        if not any("macro_rules" in module.file.words for module in root.walk()):
            continue
        known = {(moves.destination(file), name) for file, name in _unseen_macros(root, set())}
        for file, name in _unseen_macros(after.crate(moves.destination(path)), set()):
            if (file, name) not in known and file not in moves.created:
                raise MoveError(
                    f"{file} would come before the definition of `{name}!`, or outside its module. "
                    "Choose another folder, or import the macro with `use` first."
                )


def _unseen_macros(module: CrateModule, seen: set[str]) -> Iterator[tuple[str, str]]:
    """The calls of macros that are not defined above them. `seen` gains the module's own."""
    file = module.file
    nested = {child.declaration.name.start: child for child in module.children if child.declaration}
    defined = {file.text_at(at + 2) for at, token in enumerate(file.tokens) if token.text == "macro_rules"}
    for position, token in enumerate(file.tokens):
        is_call = file.text_at(position + 1) == "!" and file.text_at(position + 2) in ("(", "[", "{")
        if not (is_call or token.start in nested or token.text == "macro_rules"):
            continue
        if file.inner_at(token.start) != module.inner:
            continue
        if child := nested.get(token.start):
            inside = set(seen)
            yield from _unseen_macros(child, inside)
            is_shared = child.declaration and "macro_use" in file.attributes(child.declaration)
            if is_shared or b"#![macro_use]" in child.file.code.data:
                seen |= inside
        elif token.text == "macro_rules":
            seen.add(file.text_at(position + 2))
        elif token.text not in seen and token.text not in defined and file.text_at(position - 1) != "::":
            yield file.code.path, token.text


RULES = MoveRules(
    update, companions, check, manifests=r"Cargo\.toml", folder_keys=("path", "members", "default-members", "exclude")
)
