"""Widen what a Rust module could see only from its old place, as far as the crate and no further."""

import re
from collections.abc import Callable, Iterator, Mapping

from tree_sitter import Node

from weline_py.languages.code import Code, children, span
from weline_py.languages.moving import MoveError, Moves
from weline_py.languages.rust.crate_tree import CrateModule
from weline_py.languages.rust.generated_functions import generated_function_called
from weline_py.languages.rust.module_moves import ModuleMoves, ModulePath
from weline_py.languages.rust.path_updates import PathTargets

_CRATE = "pub(crate)"
_ITEMS = tuple(
    f"{kind}_item"
    for kind in ("function", "function_signature", "struct", "enum", "union", "type", "const", "static", "trait")
)
_IMPORTS = ("use_declaration", "extern_crate_declaration")
_DEMANDS_DOCS = re.compile(rb"#!\[(?:deny|forbid)\([^)]*\bmissing_docs\b")
_WORD = re.compile(r"\w+")


def scope_of(visibility: str, home: ModulePath) -> ModulePath:
    """The module inside which an item of `home` can be seen."""
    words = _WORD.findall(visibility)[1:]
    if not visibility:
        return home
    scope = home if words else ()
    for word in words:
        if word == "crate":
            scope = ()
        elif word == "super":
            scope = scope[:-1]
        elif word not in ("in", "self"):
            scope = (*scope, word)
    return scope


def _is_in(path: ModulePath, scope: ModulePath) -> bool:
    return path[: len(scope)] == scope


def _declared_as(module: CrateModule) -> str:
    if module.parent is None or module.declaration is None:
        return "pub"
    return module.parent.file.code.between(*module.declaration.visibility)


def module_visibilities(tree: ModuleMoves, reaches: Mapping[CrateModule, PathTargets]) -> dict[ModulePath, str]:
    """The visibility of each module that is new or must change, by its new path.

    What other crates could name stays public.
    """
    found: dict[ModulePath, str] = {}

    def open_to(path: ModulePath, user: ModulePath | None) -> None:
        for length in range(1, len(path) + 1):
            step = path[:length]
            module = tree.by_new_path.get(step)
            declared = _declared_as(module) if module else ""
            present = found.get(step, declared)
            if user is None and present != "pub":
                if module and _DEMANDS_DOCS.search(tree.root.file.code.data):
                    raise MoveError(
                        f"`{path[-1]}` is public, so the module `{step[-1]}` would have to be, and the crate denies "
                        "missing docs. Make that module public first, or choose another folder."
                    )
                found[step] = "pub"
            elif user is not None and not _is_in(user, scope_of(present, step[:-1])):
                found[step] = _CRATE

    for module in tree.modules[1:]:
        is_restricted = "(" in _declared_as(module) and _declared_as(module) != _CRATE
        if is_restricted and (module in tree.reparented or ("in " in _declared_as(module) and module in tree.changed)):
            found[tree.new(module)] = _CRATE
    for module in tree.changed:
        if all(_declared_as(one) == "pub" for one in module.lineage()):
            open_to(tree.new(module), None)
    for user, reach in reaches.items():
        for target in reach.modules:
            if target.root is not tree.root:
                continue
            if user.root is not tree.root and target in tree.changed:
                open_to(tree.new(target), None)
            elif user.root is tree.root and (target in tree.changed or user in tree.changed):
                open_to(tree.new(target), tree.new(user))
    return found


def widen_items(moves: Moves, tree: ModuleMoves, reaches: Mapping[CrateModule, PathTargets]) -> list[str]:
    """Returns the names of the widened items. The types in such an item's signature are widened with it."""
    _refuse_generated(tree)
    widened: dict[tuple[str, int], str] = {}
    forced: set[str] = set()
    count = -1
    while count != len(widened):
        count = len(widened)
        for module in tree.modules:
            outsiders = _outsiders(tree, module)
            for node, holder in _items(module):
                code = module.file.code
                visibility = _visibility_of(node)
                key = (code.path, node.start_byte)
                if key in widened or code.text(visibility) in ("pub", _CRATE):
                    continue
                users = outsiders(code.text(visibility))
                is_misplaced = "in " in code.text(visibility) and module in tree.changed
                if is_misplaced or (users and _is_wanted(tree, module, node, holder, users, reaches, forced)):
                    if visibility:
                        moves.replace(code.path, span(visibility), _CRATE)
                    else:
                        moves.replace(code.path, (node.start_byte, node.start_byte), f"{_CRATE} ")
                    widened[key] = code.field(node, "name") or code.place(node.start_byte)
                    forced.update(_signature_words(code, node))
                    if node.type in _IMPORTS and "*" in code.text(node):
                        forced.update(name for user in users for _, name in reaches[user].names)
    return list(widened.values())


def _refuse_generated(tree: ModuleMoves) -> None:
    for home in tree.modules:
        if home.inner or "macro_rules" not in home.file.words:
            continue
        for user in _outsiders(tree, home)(""):
            code = user.file.code
            if name := generated_function_called(home.file.code.root, code.text(code.root)):
                raise MoveError(
                    f"{code.path} uses `{name}`, which is private and declared by a macro of {home.file.code.path}. "
                    "Make it `pub(crate)` first."
                )


def _outsiders(tree: ModuleMoves, home: CrateModule) -> Callable[[str], list[CrateModule]]:
    """A function from a visibility to the modules that could see such an item of `home`, and no longer can."""
    known: dict[str, list[CrateModule]] = {}

    def of(visibility: str) -> list[CrateModule]:
        if visibility not in known:
            old = scope_of(visibility, home.path)
            new = scope_of(visibility, tree.new(home))
            candidates = tree.modules if home in tree.changed else tree.changed
            known[visibility] = [one for one in candidates if _is_in(one.path, old) and not _is_in(tree.new(one), new)]
        return known[visibility]

    return of


def _is_wanted(
    tree: ModuleMoves,
    home: CrateModule,
    node: Node,
    holder: Node | None,
    users: list[CrateModule],
    reaches: Mapping[CrateModule, PathTargets],
    forced: set[str],
) -> bool:
    code = home.file.code
    if holder:
        name = code.field(node, "name")
        owner = code.field(holder, "name") or "".join(_WORD.findall(code.field(holder, "type"))[:1])
        users = [user for user in users if not _means_its_own(user, reaches[user], home, owner, name)]
        is_built = any(owner in user.file.words for user in users) or (not name and owner in forced)
        if holder.type == "struct_item" and is_built and (not name or any(_builds(user, owner) for user in users)):
            return True
        pattern = re.compile(rb"(?:\.|::)\s*%b\b" % re.escape(name.encode()))
        return bool(name) and any(name in user.file.words and pattern.search(user.file.code.data) for user in users)
    names = set(_WORD.findall(code.text(node))) - {"use", "crate", "self", "super", "as"}
    if node.type not in _IMPORTS:
        names = {code.field(node, "name")}
    for user in users:
        reach = reaches[user]
        takes_all = any(not _is_in(tree.new(user), tree.new(target)) for target in reach.globbed)
        # A trait that `use super::*` brings is at work without being named.
        if takes_all and (node.type in (*_IMPORTS, "trait_item") or not names.isdisjoint(user.file.words)):
            return True
        # What is more than private may be reached through the glob import of another module.
        is_shared = _visibility_of(node) is not None
        asked = {name for module, name in reach.names if module is home or (is_shared and module is not user)}
        if not names.isdisjoint(asked) or (node.type in _IMPORTS and "*" in code.text(node) and asked):
            return True
    return node.type not in _IMPORTS and not names.isdisjoint(forced)


def _means_its_own(user: CrateModule, reach: PathTargets, home: CrateModule, owner: str, name: str) -> bool:
    """A module that takes nothing from `home`, and declares a member of the same name."""
    if owner in user.file.words or home in reach.globbed or any(module is home for module, _ in reach.names):
        return False
    members = user.file.code.find("field_declaration", "function_item")
    return any(user.file.code.field(member, "name") == name for member in members)


def _builds(user: CrateModule, name: str) -> bool:
    pattern = rb"\b%b\s*(?:::<[^{]*)?\{|\bimpl\b[^{]*\b%b\b" % (name.encode(), name.encode())
    return re.search(pattern, user.file.code.data) is not None


def _signature_words(code: Code, node: Node) -> list[str]:
    end = node.end_byte
    body = node.child_by_field_name("body")
    if body and node.type in ("function_item", "struct_item"):
        end = body.start_byte
    return _WORD.findall(code.between(node.start_byte, end))


def _visibility_of(node: Node) -> Node | None:
    before = node.prev_sibling
    if before and before.type == "visibility_modifier":
        return before
    if node.type == "tuple_type":
        return None
    return next(iter(children(node, "visibility_modifier")), None)


def _items(module: CrateModule) -> Iterator[tuple[Node, Node | None]]:
    """Everything but modules that can have a visibility. A field or a method comes with the item that holds it."""
    block: Node | None = module.file.code.root
    if module.inner and module.declaration and module.declaration.body is not None:
        if module.declaration.in_macro:
            return
        block = module.file.code.around(module.declaration.body, "declaration_list")
    if block is None:
        return
    for node in block.named_children:
        body = node.child_by_field_name("body")
        if node.type in (*_ITEMS, *_IMPORTS):
            yield node, None
        if node.type == "foreign_mod_item":
            yield from ((item, None) for item in children(body, *_ITEMS))
        elif node.type == "impl_item" and node.child_by_field_name("trait") is None:
            yield from ((item, node) for item in children(body, *_ITEMS))
        elif node.type in ("struct_item", "union_item") and body:
            fields = [*children(body, "field_declaration"), *body.children_by_field_name("type")]
            yield from ((one, node) for one in fields)
