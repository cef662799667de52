"""Rewrite one Go file's package clause, imports and qualifiers."""

from collections import defaultdict

from tree_sitter import Node

from weline_py.languages.code import children, span
from weline_py.languages.go.module_names import import_path, is_ignored
from weline_py.languages.go.package_files import GoReference, ImportSpec, is_key, is_keyed_by_value
from weline_py.languages.go.package_moves import GoPackages
from weline_py.languages.moving import MoveError, Moves
from weline_py.languages.naming import folder_of, name_of


class QualifierUpdater:
    def __init__(self, moves: Moves, packages: GoPackages, path: str) -> None:
        self._moves = moves
        self._packages = packages
        self._path = path
        self._file = packages.file(path)
        self._code = self._file.code
        self._is_member = not is_ignored(moves.before, path)
        self._is_inside = self._is_member and not packages.is_external_test(path)
        # The imports of the packages that lose or gain a file, each with its folder.
        self._imports = {
            spec: packages.by_import_path[spec.path]
            for spec in self._file.imports
            if spec.path in packages.by_import_path
        }

    def export_shared_names(self) -> None:
        """Exports the names that two packages come to share.

        It must run before any file's `update`, since all the uses of such a name change.
        """
        packages = self._packages
        for reference in self._file.references:
            home = self._home(reference)
            name = self._code.text(reference.name)
            if home is None or name[0].isupper() or packages.new_folder(home) == packages.new_folder(self._path):
                continue
            if (folder_of(home), name) not in packages.exported and not packages.export(home, name):
                raise MoveError(
                    f"{self._code.place(reference.name.start_byte)} uses `{name}` of {home}, which is not exported "
                    "and cannot simply get a capital. Export it with rename_symbol in this plan, "
                    "or move the two together."
                )

    def update(self) -> None:
        self._update_clause()
        if self._is_inside:
            for name, node in self._file.top_level.items():
                new_name = self._packages.exported.get((folder_of(self._path), name), name)
                self._moves.replace(self._path, span(node), new_name)
        needed: defaultdict[str, list[GoReference]] = defaultdict(list)
        for reference in self._file.references:
            if home := self._home(reference):
                self._place(reference, home, needed)
        self._refuse_captures()
        self._update_imports(needed)

    def _update_clause(self) -> None:
        clause = self._file.clause
        if clause is None or self._path not in self._packages.leaving or not self._is_member:
            return
        name = self._packages.new_name(self._packages.new_folder(self._path))
        declared = name if self._is_inside else f"{name}_test"
        self._moves.replace(self._path, span(clause), declared)
        heading = f"Package {self._file.package} ".encode()
        if (start := self._code.data.find(heading, 0, clause.start_byte)) >= 0:
            self._moves.replace(self._path, (start, start + len(heading)), f"Package {name} ")

    def _local_name(self, spec: ImportSpec) -> str:
        return spec.alias or self._packages.old_name(self._imports[spec])

    def _home(self, reference: GoReference) -> str | None:
        """The file that declares it, if that is in a package which loses or gains a file."""
        packages = self._packages
        name = self._code.text(reference.name)
        qualifier = self._code.text(reference.qualifier) or "."
        if reference.qualifier is None:
            if is_key(reference.name) and not self._is_value(reference.name):
                return None
            if self._is_member:
                homes = packages.homes(folder_of(self._path))
                if home := homes.get(packages.key(self._path, name)):
                    return home
        for spec, folder in self._imports.items():
            if self._local_name(spec) == qualifier and (reference.qualifier or name[0].isupper()):
                # What no file declares may be in one that git ignores.
                others = packages.members(folder)[:1] if reference.qualifier else []
                return packages.homes(folder).get(name, next(iter(others), None))
        return None

    def _is_value(self, key: Node) -> bool:
        """In a struct's literal, a key is a field."""
        type_node = self._file.literal_type(key)
        name = self._code.text(type_node)
        if home := self._packages.homes(folder_of(self._path)).get(self._packages.key(self._path, name)):
            spec = self._packages.file(home).top_level[name].parent
            type_node = spec.child_by_field_name("type") if spec else None
        return is_keyed_by_value(type_node)

    def _place(self, reference: GoReference, home: str, needed: dict[str, list[GoReference]]) -> None:
        packages = self._packages
        folder = packages.new_folder(home)
        name = self._code.text(reference.name)
        place = self._code.place(reference.name.start_byte)
        if not packages.is_external_test(home):
            self._moves.replace(self._path, span(reference.name), packages.exported.get((folder_of(home), name), name))
        is_near = folder == packages.new_folder(self._path)
        if is_near and self._is_member and packages.is_external_test(home) != self._is_inside:
            if reference.qualifier and self._file.is_shadowed(name, reference.name):
                raise MoveError(f"A local `{name}` at {place} would hide that of {home}. Rename it first.")
            if reference.qualifier:
                self._moves.replace(self._path, (reference.qualifier.start_byte, reference.name.start_byte), "")
            return
        if home.endswith("_test.go") and not is_near:
            raise MoveError(f"{place} uses `{name}` of {home}, and nothing can import a test. Move the two together.")
        if packages.new_name(folder) == "main" and not is_near:
            raise MoveError(
                f"{place} uses `{name}` of {home}, and nothing can import a program. Move the two together."
            )
        needed[folder].append(reference)

    def _refuse_captures(self) -> None:
        """A name that meant an import or a built-in must not come to mean something of the package."""
        packages = self._packages
        if not self._is_member or packages.new_folder(self._path) not in packages.leaving.values():
            return
        own = packages.homes(folder_of(self._path))
        names = packages.names_after(self._path)
        foreign = [spec.alias or name_of(spec.path) for spec in self._file.imports if spec not in self._imports]
        bare = [one.name for one in self._file.references if not one.qualifier and not is_key(one.name)]
        ours = set(map(self._local_name, self._imports))
        for name in sorted(names.intersection([*foreign, *map(self._code.text, bare)]) - ours):
            if packages.key(self._path, name) not in own and "." not in ours:
                raise MoveError(
                    f"`{name}` in {self._path} would clash with a name of its new package. Rename it first."
                )

    def _update_imports(self, needed: dict[str, list[GoReference]]) -> None:
        packages = self._packages
        kept: dict[str, ImportSpec] = {}
        dropped = []
        for spec, folder in self._imports.items():
            final_folder = packages.final_folder(folder)
            is_own = self._is_inside and final_folder == packages.new_folder(self._path)
            if spec.alias == "_" and not is_own:
                self._respell(spec, final_folder, "_")
            elif final_folder in needed and final_folder not in kept:
                kept[final_folder] = spec
            else:
                dropped.append(spec)
        added: list[str] = []
        for folder, references in needed.items():
            reused = kept.get(folder)
            if reused is None and dropped:
                reused = dropped.pop(0)
            name = self._qualifier(folder, references, kept.get(folder))
            if reused:
                self._respell(reused, folder, name)
            else:
                added.append(self._spec_text(folder, name))
            for reference in references:
                if reference.qualifier:
                    self._moves.replace(self._path, span(reference.qualifier), name)
                elif name != ".":
                    self._moves.insert(self._path, reference.name.start_byte, f"{name}.")
        for spec in dropped:
            self._drop(spec, dropped)
        if added:
            self._add(sorted(added))

    def _qualifier(self, folder: str, references: list[GoReference], spec: ImportSpec | None) -> str:
        """The package's name, unless the file has an alias for it, or uses that name for something else."""
        name = self._packages.new_name(folder)
        if spec and (spec.alias or name == self._local_name(spec)):
            return self._local_name(spec)
        taken = {one.alias or name_of(one.path) for one in self._file.imports if one != spec}
        taken |= self._packages.names_after(self._path)
        taken |= {self._code.text(one.name) for one in self._file.references if not one.qualifier} - {
            self._local_name(one) for one in self._imports
        }
        choices = [name, f"{name}pkg", f"{name}pkg2"]
        if spec:
            choices.insert(1, self._local_name(spec))
        for choice in choices:
            if choice not in taken and not any(self._file.is_shadowed(choice, one.name) for one in references):
                return choice
        raise MoveError(f"{self._path} uses the name `{name}` for something else. Rename that first.")

    def _spec_text(self, folder: str, name: str) -> str:
        quoted = f'"{import_path(self._moves.after, folder)}"'
        if name == self._packages.new_name(folder):
            return quoted
        return f"{name} {quoted}"

    def _respell(self, spec: ImportSpec, folder: str, name: str) -> None:
        path = import_path(self._moves.after, folder)
        if path == spec.path and name == self._local_name(spec):
            return
        text = f'{name} "{path}"' if name == spec.alias else self._spec_text(folder, name)
        group = self._group_of(spec)
        later = [other for other in group if other.path < path and other.node.start_byte > spec.node.start_byte]
        earlier = [other for other in group if other.path > path and other.node.start_byte < spec.node.start_byte]
        separator = self._code.newline + self._code.indent(spec.node.start_byte)
        if not later and not earlier:
            self._moves.replace(self._path, span(spec.node), text)
            return
        # gofmt sorts each group of lines.
        self._moves.replace(self._path, self._line_of(spec), "")
        if later:
            self._moves.insert(self._path, self._code.line_end(later[-1].node.end_byte), separator + text)
        else:
            self._moves.insert(self._path, earlier[0].node.start_byte, text + separator)

    def _group_of(self, spec: ImportSpec) -> list[ImportSpec]:
        """The imports that do not change, on the lines around one that has its line to itself."""
        code = self._code
        if not code.starts_line(spec.node.start_byte) or code.line_end(spec.node.end_byte) != spec.node.end_byte:
            return []
        rows = {one.node.start_point.row: one for one in self._file.imports if one.node.parent == spec.node.parent}
        first = last = spec.node.start_point.row
        while first - 1 in rows:
            first -= 1
        while last + 1 in rows:
            last += 1
        return [rows[row] for row in range(first, last + 1) if rows[row] not in self._imports]

    def _line_of(self, spec: ImportSpec) -> tuple[int, int]:
        return self._code.line_start(spec.node.start_byte), self._code.data.index(b"\n", spec.node.end_byte) + 1

    def _drop(self, spec: ImportSpec, dropped: list[ImportSpec]) -> None:
        code = self._code
        declaration = next(node for node in self._file.declarations if node.end_byte >= spec.node.end_byte)
        siblings = [one for one in self._file.imports if one.node.parent == spec.node.parent]
        if all(one in dropped for one in siblings):
            self._moves.replace(self._path, code.with_line(*span(declaration)), "")
            return
        start, end = code.with_line(*span(spec.node))
        if spec == siblings[-1] and not code.between(code.line_start(start - 1), start).strip():
            start = code.line_start(start - 1)
        self._moves.replace(self._path, (start, end), "")

    def _add(self, texts: list[str]) -> None:
        code = self._code
        newline = code.newline
        grouped = [
            spec for spec in self._file.imports if spec.node.parent and spec.node.parent.type != "import_declaration"
        ]
        if not grouped:
            clause = children(code.root, "package_clause")[0]
            last = [clause, *self._file.declarations][-1]
            lines = newline.join(f"import {text}" for text in texts)
            self._moves.insert(self._path, code.line_end(last.end_byte), newline * 2 + lines)
            return
        for text in texts:
            path = text.partition('"')[2]
            foreign = [spec for spec in grouped if "." in spec.path.partition("/")[0]]
            following = next((spec for spec in foreign if spec.path > path), None)
            if following and code.starts_line(following.node.start_byte):
                self._moves.insert(self._path, following.node.start_byte, f"{text}{newline}\t")
                continue
            end = (foreign or grouped)[-1].node.end_byte
            if not code.between(end, code.line_end(end)).strip().startswith((")", ";")):
                end = code.line_end(end)
            gap = newline if foreign or text != texts[0] else newline * 2
            self._moves.insert(self._path, end, f"{gap}\t{text}")
