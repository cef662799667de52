"""The Go packages before and after some moves, and the moves that no edit can make compile."""

import re
from functools import cached_property

from weline_py.languages.go.module_names import import_path, is_ignored, name_for_folder, package_name
from weline_py.languages.go.package_files import GoFile
from weline_py.languages.moving import MoveError, Moves, some
from weline_py.languages.naming import folder_of, name_of, nearest

_PLATFORMS = re.compile(
    r"_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows"
    r"|386|amd64|arm|arm64|loong64|mips\w*|ppc64(?:le)?|riscv64|s390x|wasm|test)(?=[_.])"
)
_OTHER_SOURCES = (".s", ".c", ".h", ".cc", ".cpp", ".m")


class GoPackages:
    def __init__(self, moves: Moves) -> None:
        self._moves = moves
        self._files: dict[str, GoFile] = {}
        self._homes: dict[str, dict[str, str]] = {}
        self._names: dict[str, str] = {}
        self._old_names: dict[str, str] = {}
        self._members: dict[str, list[str]] = {}
        moved = {old: new for old, new in moves.moved(".go").items() if "/testdata/" not in f"/{old}"}
        self.leaving = {old: folder_of(new) for old, new in moved.items() if folder_of(old) != folder_of(new)}
        self.exported: dict[tuple[str, str], str] = {}  # The new name for a folder's name that another package needs.
        self.sources = sorted(set(map(folder_of, self.leaving)))

    def file(self, path: str) -> GoFile:
        if path not in self._files:
            self._files[path] = GoFile(self._moves.before.code(path))
        return self._files[path]

    def members(self, folder: str) -> list[str]:
        if folder not in self._members:
            paths = [path for path in self._moves.before.files_in(folder) if path.endswith(".go")]
            self._members[folder] = [path for path in paths if not is_ignored(self._moves.before, path)]
        return self._members[folder]

    def is_external_test(self, path: str) -> bool:
        return path.endswith("_test.go") and self.file(path).package.endswith("_test")

    def new_folder(self, path: str) -> str:
        return self.leaving.get(path, folder_of(path))

    def homes(self, folder: str) -> dict[str, str]:
        """The file that declares each name of a package; of an external test's, with `_test.` before it."""
        if folder not in self._homes:
            self._homes[folder] = {
                self.key(path, name): path for path in self.members(folder) for name in self.file(path).top_level
            }
        return self._homes[folder]

    def key(self, path: str, name: str) -> str:
        return f"_test.{name}" if self.is_external_test(path) else name

    @cached_property
    def by_import_path(self) -> dict[str, str]:
        folders = {*self.sources, *self.leaving.values()}
        return {import_path(self._moves.before, folder): folder for folder in folders if self.members(folder)}

    def final_folder(self, folder: str) -> str:
        """Where a package is afterwards: elsewhere only if all its code goes to one folder."""
        paths = self.members(folder)
        folders = {self.new_folder(path) for path in [p for p in paths if not p.endswith("_test.go")] or paths}
        return folders.pop() if len(folders) == 1 else folder

    def old_name(self, folder: str) -> str:
        if folder not in self._old_names:
            self._old_names[folder] = package_name(self._moves.original, folder)
        return self._old_names[folder]

    def new_name(self, folder: str) -> str:
        if folder not in self._names:
            self._names[folder] = self._name_for(folder)
        return self._names[folder]

    def _name_for(self, folder: str) -> str:
        if any(path not in self.leaving for path in self.members(folder)):
            return self.old_name(folder)
        source = next((folder_of(path) for path, new in self.leaving.items() if new == folder), folder)
        old = self.old_name(source)
        # A program stays one, and a package that was not named after its folder keeps its name.
        is_own_name = old == "main" or name_of(source) == name_of(folder) or old != name_of(source)
        if self.final_folder(source) == folder and is_own_name and source:
            return old
        if self.final_folder(source) == folder and not source:
            return old if old == "main" else name_for_folder(folder)
        return name_for_folder(import_path(self._moves.after, folder))

    def refuse_unsound(self) -> None:
        moves = self._moves
        for old, new in moves.moved(".go").items():
            is_seen = name_of(old).startswith(("_", ".")) == name_of(new).startswith(("_", "."))
            if _PLATFORMS.findall(name_of(old)) != _PLATFORMS.findall(name_of(new)) or not is_seen:
                raise MoveError(f"Go would build {new} in other cases than {old}, by its name. Choose another name.")
        for old in self.leaving:
            manifest = nearest(moves.before, old, "go.mod") or ""
            if moves.destination(manifest) != nearest(moves.after, moves.files[old], "go.mod") and manifest:
                raise MoveError(f"{moves.files[old]} is in another Go module. Move it without update_imports.")
        for folder in self.sources:
            self._refuse_split(folder)
        for folder in set(self.leaving.values()):
            self._refuse_clashes(folder)

    def _refuse_split(self, folder: str) -> None:
        paths = self.members(folder)
        for path in paths:
            file = self.file(path)
            for receiver, method in file.methods:
                home = self.homes(folder).get(self.key(path, receiver), path)
                if self.new_folder(home) != self.new_folder(path):
                    raise MoveError(
                        f"{path} has the method {receiver}.{method}, which must be in the package of its type in "
                        f"{home}. Move the two together."
                    )
            for other in paths:
                if self.new_folder(other) != self.new_folder(path) and self.file(other).package == file.package:
                    self._refuse_hidden_members(path, other)
            if (
                file.package == "main"
                and "main" in file.top_level
                and self.new_folder(path) != self.final_folder(folder)
            ):
                raise MoveError(f"{path} has `func main`, without which its package is no program. Move the folder.")
        others = [p for p in self._moves.before.files_in(folder) if p.endswith(_OTHER_SOURCES)]
        left = [path for path in others if path not in self._moves.files]
        if left and self.final_folder(folder) != folder:
            raise MoveError(f"{some(left)} would be left without a package. Move the folder.")

    def _refuse_hidden_members(self, user: str, owner: str) -> None:
        file = self.file(user)
        code = self.file(owner).code
        required = {code.field(node, "name") for node in code.find("method_elem")}
        for name in filter(self.file(owner).hides_fields, sorted(file.unkeyed_literals)):
            raise MoveError(f"{user} sets fields of {name} that are not exported. Move it together with {owner}.")
        embedded = self.file(owner).embedded & file.member_uses.keys()
        names = embedded | (self.file(owner).members & file.member_uses.keys())
        for name in sorted(name for name in names | required if not name[0].isupper()):
            is_implemented = name in required and any(method == name for _, method in file.methods)
            if is_implemented or name in embedded or (name in names and self._may_use(user, owner, name)):
                raise MoveError(
                    f"{user} needs `{name}` of {owner}, which is not exported, and the two would be in different "
                    "packages. Export it with rename_symbol in this plan, or move the two together."
                )

    def _may_use(self, user: str, owner: str, name: str) -> bool:
        users = self._moves.users(owner, name)
        return users is None or user in users

    def _refuse_clashes(self, folder: str) -> None:
        arriving = [path for path, new in self.leaving.items() if new == folder]
        declared: dict[str, str] = {}
        for path in [*(path for path in self.members(folder) if path not in self.leaving), *arriving]:
            for name in self.file(path).top_level:
                rival = declared.setdefault(self.key(path, name), path)
                if folder_of(rival) != folder_of(path):
                    raise MoveError(f"{rival} and {path} both declare `{name}`. Rename one of the two first.")

    def export(self, home: str, name: str) -> bool:
        """Give a name a capital, unless that may meet another name, or a field is named after it."""
        new = name[0].upper() + name[1:]
        folders = {folder_of(home), *self.leaving.values()}
        word = re.compile(rb"(?<![\w.])%b\b" % new.encode())
        for file in (self.file(path) for folder in folders for path in self.members(folder)):
            is_taken = any(
                file.code.around(match.start(), "identifier", "type_identifier")
                for match in word.finditer(file.code.data)
            )
            if is_taken or name in file.embedded or b"go:linkname" in file.code.data or b'import "C"' in file.code.data:
                return False
        if not new[0].isupper() or any(
            p.endswith(_OTHER_SOURCES) for p in self._moves.before.files_in(folder_of(home))
        ):
            return False
        self.exported[folder_of(home), name] = new
        return True

    def names_after(self, path: str) -> set[str]:
        """The top-level names of the package that a file is in after the moves."""
        folder = self.new_folder(path)
        paths = [other for other in (*self.members(folder), *self.leaving) if self.new_folder(other) == folder]
        alike = [other for other in paths if self.is_external_test(other) == self.is_external_test(path)]
        return {name for other in alike for name in self.file(other).top_level}
