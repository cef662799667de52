"""Where each Rust module is after some moves, and the `mod` declarations that put it there."""

import re
from collections import defaultdict

from weline_py.languages.moving import MoveError, Moves
from weline_py.languages.naming import folder_of, is_within, join, name_of, nearest, relative
from weline_py.languages.rust.crate_tree import CrateModule, own_folder
from weline_py.languages.rust.module_files import ModuleDeclaration
from weline_py.languages.rust.module_names import crate_roots, module_parts

ModulePath = tuple[str, ...]
_CONDITION = re.compile(r"#!?\[cfg\(.*?\)\]", re.DOTALL)
_MACRO_USE = "#[macro_use]"


class ModuleMoves:
    """For one crate."""

    def __init__(self, moves: Moves, root: CrateModule) -> None:
        self._moves = moves
        self.root = root
        self.modules = list(root.walk())
        self._paths: dict[CrateModule, ModulePath] = {root: ()}
        self._by_folder = {self._new_folder(module): module for module in reversed(self.modules)}
        self.created: dict[ModulePath, str] = {}  # The modules that a new folder needs, each with that folder.
        self.by_new_path = {self.new(module): module for module in reversed(self.modules)}
        self.reparented = [one for one in self.modules if one.parent and self.new(one)[:-1] != self.new(one.parent)]
        self.changed = [one for one in self.modules if self.new(one) != one.path]

    def new(self, module: CrateModule) -> ModulePath:
        if module not in self._paths and module.parent:
            if self._follows_its_file(module):
                self._paths[module] = self._path_in(self._new_folder(module), module)
            else:
                self._paths[module] = (*self.new(module.parent), module.name)
        return self._paths[module]

    def _follows_its_file(self, module: CrateModule) -> bool:
        if module.inner or module.declaration is None or module.declaration.path_attribute or module.parent is None:
            return False
        return self._new_folder(module) != join(self._new_folder(module.parent), module.name.removeprefix("r#"))

    def _new_folder(self, module: CrateModule) -> str:
        if module.inner and module.parent:
            return join(self._new_folder(module.parent), module.name)
        path = self._moves.destination(module.file.code.path)
        if module.declaration is None or module.declaration.path_attribute:
            return folder_of(path)
        return own_folder(path)

    def _path_in(self, folder: str, module: CrateModule) -> ModulePath:
        old = module.file.code.path
        new = self._moves.destination(old)
        root = self._moves.destination(self.root.file.code.path)
        is_same_package = nearest(self._moves.after, new, "Cargo.toml") == nearest(
            self._moves.after, root, "Cargo.toml"
        )
        is_root = new in crate_roots(self._moves.after, new)
        if (
            not is_within(folder_of(folder), folder_of(root))
            or folder == folder_of(root)
            or not is_same_package
            or is_root
        ):
            raise MoveError(
                f"{old} is a module of {self.root.file.code.path}, and {new} could not be one of {root}. "
                "Choose a path below that crate's folder, or move without update_imports."
            )
        name = module_parts(f"{name_of(folder)}.rs", "")
        if parent := self._by_folder.get(folder_of(folder)):
            return (*self.new(parent), *name)
        parent_path = self._path_in(folder_of(folder), module)
        self.created[parent_path] = folder_of(folder)
        return (*parent_path, *name)

    def refuse_unsound(self) -> None:
        for module in self.changed:
            path = self.new(module)
            rivals = [one for one in self.modules if self.new(one) == path and one.path != module.path]
            if rivals:
                raise MoveError(
                    f"{rivals[0].file.code.path} already has a module `{path[-1]}` there. Choose another name."
                )
        for module in self.reparented:
            place = module.file.code.path
            if module.declaration and module.declaration.in_macro:
                raise MoveError(f"A macro declares the module of {place}. Move it without update_imports.")
            gained = [one for one in self._new_ancestors(module) if one not in module.lineage()]
            held = {condition for one in module.lineage() for condition in conditions(one)}
            for ancestor in gained:
                if extra := set(conditions(ancestor)) - held:
                    raise MoveError(
                        f"The module `{ancestor.name}` is built only with {min(extra)}, and {place} without. "
                        "Choose another folder."
                    )

    def _new_ancestors(self, module: CrateModule) -> list[CrateModule]:
        path = self.new(module)
        return [self.by_new_path[path[:length]] for length in range(len(path)) if path[:length] in self.by_new_path]

    def update_declarations(self, visibilities: dict[ModulePath, str]) -> None:
        """`visibilities` has those that change, and those of the new modules."""
        # The statements that each module gains, each with the module that was declared by it or leads to it.
        gained: defaultdict[ModulePath, list[tuple[list[str], CrateModule]]] = defaultdict(list)
        for module in self.modules:
            if module.parent and module.declaration and module not in self.reparented:
                self._update_in_place(module, module.parent, module.declaration, visibilities)
        for module in self.reparented:
            gained[self.new(module)[:-1]].append((self._carried(module, visibilities), module))
        for path in sorted(self.created, key=len, reverse=True):
            statements = gained.pop(path)
            lines = [line for statement, _ in statements for line in statement]
            self._create(path, lines, visibilities.get(path, ""))
            own = [f"{visibilities.get(path, '')} mod {path[-1]};".lstrip()]
            if _MACRO_USE in lines:
                own.insert(0, _MACRO_USE)
            gained[path[:-1]].append((own, statements[0][1]))
        replaced = set()
        for path, statements in gained.items():
            for lines, module in statements:
                if self._declare(self.by_new_path[path], lines, module):
                    replaced.add(module)
        for module in self.reparented:
            if module.parent and module.declaration and module not in replaced:
                code = module.parent.file.code
                self._moves.replace(code.path, code.with_line(module.declaration.start, module.declaration.end), "")

    def _update_in_place(
        self,
        module: CrateModule,
        parent: CrateModule,
        declaration: ModuleDeclaration,
        visibilities: dict[ModulePath, str],
    ) -> None:
        code = parent.file.code
        self._moves.replace(code.path, (declaration.name.start, declaration.name.end), self.new(module)[-1])
        if visibility := visibilities.get(self.new(module)):
            self._moves.replace(code.path, (declaration.visibility[0], declaration.keyword), f"{visibility} ")
        if declaration.path_attribute and not module.inner:
            if parent.inner:
                base = self._new_folder(parent)
            else:
                base = folder_of(self._moves.destination(code.path))
            target = self._moves.destination(module.file.code.path)
            if join(base, code.between(*declaration.path_attribute)) != target:
                self._moves.replace(code.path, declaration.path_attribute, relative(target, base))

    def _carried(self, module: CrateModule, visibilities: dict[ModulePath, str]) -> list[str]:
        """The lines that declare a module in its new parent, with the conditions of the modules that it leaves."""
        if module.parent is None or module.declaration is None:
            return []
        file = module.parent.file
        lines = [line.strip() for line in file.attributes(module.declaration).splitlines() if line.strip()]
        kept = self._new_ancestors(module)
        for ancestor in module.parent.lineage():
            lines += [one for one in conditions(ancestor) if ancestor not in kept and one not in lines]
        visibility = visibilities.get(self.new(module), file.code.between(*module.declaration.visibility))
        return [*lines, f"{visibility} mod {self.new(module)[-1]};".lstrip()]

    def _create(self, path: ModulePath, lines: list[str], visibility: str) -> None:
        folder = self.created[path]
        owners = [one for one in self.modules[1:] if not one.inner and any(not child.inner for child in one.children)]
        flat = sum(name_of(one.file.code.path) != "mod.rs" for one in owners)
        is_flat = flat * 2 > len(owners) and name_of(self.root.file.code.path) in ("lib.rs", "main.rs")
        new = f"{folder}.rs" if is_flat else join(folder, "mod.rs")
        if visibility == "pub" and "missing_docs" in self.root.file.words:
            lines = [f"//! The `{path[-1]}` module.", "", *lines]
        newline = self.root.file.code.newline
        self._moves.created[new] = newline.join(lines) + newline

    def _declare(self, parent: CrateModule, lines: list[str], origin: CrateModule) -> bool:
        """Whether it took the place of the origin's declaration. Macros are visible only after theirs."""
        code = parent.file.code
        if origin.parent is parent and origin.declaration:
            separator = code.newline + code.indent(origin.declaration.start)
            self._moves.replace(code.path, (origin.declaration.start, origin.declaration.end), separator.join(lines))
            return True
        staying = [one.declaration for one in parent.children if one not in self.reparented and not one.inner]
        anchors = [one for one in staying if one and not one.in_macro]
        anchors = [one for one in anchors if "test" not in parent.file.attributes(one)] or anchors
        if anchors and _MACRO_USE not in lines:
            separator = code.newline + code.indent(anchors[-1].start)
            self._moves.insert(code.path, code.line_end(anchors[-1].end), separator + separator.join(lines))
        elif parent.inner and parent.declaration and parent.declaration.body is not None:
            separator = f"{code.newline}{code.indent(parent.declaration.start)}    "
            self._moves.insert(code.path, parent.declaration.body + 1, separator + separator.join(lines))
        else:
            self._declare_first(parent, code.newline.join(lines))
        return False

    def _declare_first(self, parent: CrateModule, text: str) -> None:
        code = parent.file.code
        for node in code.root.children:
            is_heading = "comment" in node.type and not code.text(node).startswith(("///", "/**"))
            if node.type != "inner_attribute_item" and not is_heading:
                self._moves.insert(code.path, node.start_byte, text + code.newline * 2)
                return
        gap = code.newline if code.data and not code.data.endswith(b"\n") else ""
        self._moves.insert(code.path, len(code.data), gap + text + code.newline)


def conditions(module: CrateModule) -> list[str]:
    """The `cfg` attributes of its declaration, and at the top of its file."""
    if module.parent is None or module.declaration is None:
        return []
    code = module.file.code
    inside = [
        code.text(node) for node in code.root.children if node.type == "inner_attribute_item" and not module.inner
    ]
    text = "\n".join([module.parent.file.attributes(module.declaration), *inside])
    return [" ".join(found.split()).replace("#!", "#") for found in _CONDITION.findall(text)]
