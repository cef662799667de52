"""Moving a Java file to another package."""

import re

from weline_py.languages.code import children, span
from weline_py.languages.common.import_lines import change_imports
from weline_py.languages.java.access import widen_access
from weline_py.languages.java.module_names import package_for, source_root
from weline_py.languages.java.type_names import JavaFile, JavaPackages
from weline_py.languages.moving import MoveError, MoveRules, Moves
from weline_py.languages.naming import NamingProject, folder_of, is_within, name_of, nearest, stem_of, text_of

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_OTHER_JVM_SOURCES = (".kt", ".kts", ".scala", ".groovy")
_LOADER = re.compile(rb'\b(?:forName|loadClass)\(\s*"\Z')


def update(moves: Moves) -> None:
    new_packages = {path: _new_package(moves, path) for path in moves.moved(".java")}
    changed = {path: package for path, package in new_packages.items() if package is not None}
    packages = JavaPackages(moves, changed)
    for path in moves.moved(".java"):
        _refuse_other_source_set(moves, packages, path)
    if not changed:
        return
    names = {}
    for path, package in changed.items():
        _refuse_clashes(moves, packages, path)
        _update_package_line(moves, packages.file(path), package)
        for name in packages.file(path).top_types:
            names[f"{packages.old(path)}.{name}".lstrip(".")] = f"{package}.{name}".lstrip(".")
    emptied = {packages.old(path): new for path, new in changed.items() if _is_emptied(packages, packages.old(path))}
    words = [name.rpartition(".")[2] for name in (*names, *emptied)]
    users = moves.holding(filter(None, words), ".java")
    dropped = {path: _update_imports(moves, packages, path, names, emptied) for path in users}
    _update_full_names(moves, {old: new for old, new in names.items() if "." in old}, dropped)
    _update_exports(moves, packages, emptied)
    widen_access(moves, packages)


def type_name(_project: NamingProject, old: str, new: str, name: str) -> str:
    return stem_of(new) if name == stem_of(old) else name


def _is_emptied(packages: JavaPackages, package: str) -> bool:
    """Tests do not count, since the main code cannot see them."""
    return all(
        "/test/" in f"/{path}" or name_of(path) == "package-info.java" for path in packages.members_after(package)
    )


def _new_package(moves: Moves, old: str) -> str | None:
    """None if it keeps its package."""
    new = moves.files[old]
    root = source_root(moves.original, old)
    if folder_of(old) == folder_of(new) or name_of(old) == "module-info.java":
        return None
    if root and any(is_within(root, folder) for folder in moves.folders):
        return None
    package = package_for(moves.original, new, old)
    if package == JavaPackages(moves, {}).old(old):
        return None
    return package


def _refuse_other_source_set(moves: Moves, packages: JavaPackages, path: str) -> None:
    """What another module or source set can see is in build files, which are not read."""
    new = moves.files[path]
    if (home := _source_set(moves.original, path)) == (new_home := _source_set(moves.after, new)):
        return
    if any(is_within(home, folder) for folder in moves.folders):
        return
    names = packages.file(path).top_types
    for user in moves.holding(names, ".java"):
        stays = _source_set(moves.after, moves.destination(user)) == home and "/test" not in f"/{home}"
        if user != path and stays and not packages.file(user).words.isdisjoint(names):
            raise MoveError(
                f"{user} uses {stem_of(path)}, and may not see it in {new_home or 'the root'}, which is built "
                "apart. Move that file too, or move without update_imports."
            )
    moves.notes.append(f"{new} is built apart from {home or 'the root'}: check that its build has what it imports.")


def _source_set(project: NamingProject, path: str) -> str:
    customary = re.match(r"(?:.*/)?src/[^/]+(?=/java/)", path)
    if customary:
        return customary[0]
    return folder_of(nearest(project, path, *_BUILD_FILES) or "")


def _refuse_clashes(moves: Moves, packages: JavaPackages, path: str) -> None:
    package = packages.new(path)
    rivals = [other for other in packages.members_after(package) if other != path]
    for name in packages.file(path).top_types:
        if rival := packages.declaring(rivals, name):
            raise MoveError(f"{rival} already declares {name} in `{package}`. Rename one of the two first.")
        neighbourhood = re.compile(
            rf"(?m)^(?:package {re.escape(packages.old(path))};?\s*$|import {re.escape(packages.old(path))}\.[*_])"
        )
        for other in moves.holding([name], *_OTHER_JVM_SOURCES):
            if other not in moves.files and neighbourhood.search(text_of(moves.before, other)):
                raise MoveError(f"{other} uses {name} without an import, and is not Java. Import it there first.")


def _update_package_line(moves: Moves, file: JavaFile, package: str) -> None:
    code = file.code
    line = file.package_line
    if line is None:
        first = next(node for node in (*code.root.named_children, code.root) if "comment" not in node.type)
        start = first.start_byte if file.imports else 0
        moves.insert(code.path, start, f"package {package};{code.newline * 2}")
    elif package:
        moves.replace(code.path, span(children(line, "scoped_identifier", "identifier")[0]), package)
    else:
        moves.replace(code.path, code.with_line(*span(line)), "")


def _update_imports(
    moves: Moves, packages: JavaPackages, path: str, names: dict[str, str], emptied: dict[str, str]
) -> list[tuple[int, int]]:
    """Returns the spans of the imports that it takes away."""
    file = packages.file(path)
    code = file.code
    package = packages.new(path)
    dropped = []
    added = set()
    for name, node in file.single.items():
        new_package = names.get(name, name).rpartition(".")[0]
        if new_package == package and (name in names or path in packages.changed):
            dropped.append(node)
        elif not new_package:
            raise MoveError(f"{path} uses {name}, and nothing can import from the unnamed package.")
    wildcards = set(file.wildcards)
    for old in emptied.keys() & wildcards:
        wildcards.remove(old)
        dropped.append(file.wildcards[old])
        heirs = {packages.new(member) for member in packages.members(old)}
        if len(heirs) == 1 and emptied[old] not in (package, "", *wildcards):
            wildcards.add(emptied[old])
            added.add(f"import {emptied[old]}.*;")
    for name in file.free_names:
        if needed := _needed_import(packages, path, name, wildcards):
            added.add(f"import {needed};")
    for name, where in file.javadoc_names():
        is_free = name not in file.free_names and name not in file.imported and name not in file.top_types
        home = _home(packages, path, name) if is_free else None
        if home and packages.new(home) not in (package, "", *wildcards):
            moves.replace(path, where, f"{packages.new(home)}.{name}")
    heading = file.package_line.end_byte if file.package_line else 0
    change_imports(moves, code, file.imports, added, dropped, heading, lambda line: line.startswith("import static"))
    return [span(node) for node in dropped]


def _home(packages: JavaPackages, path: str, name: str) -> str | None:
    """The file of the project that a simple name meant."""
    visible = (packages.old(path), *packages.file(path).wildcards)
    return next(filter(None, (packages.declaring(packages.members(package), name) for package in visible)), None)


def _needed_import(packages: JavaPackages, path: str, name: str, wildcards: set[str]) -> str | None:
    """The full name, if the simple one would find nothing, or something else."""
    home = _home(packages, path, name)
    package = packages.new(path)
    nearer = packages.declaring(packages.members_after(package), name)
    found = {packages.declaring(packages.members_after(other), name) for other in wildcards} - {None}
    if home is None:
        rival = nearer or next(iter(found), None)
        if rival and rival != path and (rival in packages.changed or path in packages.changed):
            place = packages.file(path).code.place(packages.file(path).free_names[name].start_byte)
            raise MoveError(f"`{name}` at {place} would come to mean the type of {rival}. Import it by name first.")
        return None
    if nearer == home:
        return None
    is_unchanged = home not in packages.changed and path not in packages.changed
    if nearer is None and found == {home} and (is_unchanged or packages.old(home) != packages.old(path)):
        return None
    if not packages.new(home):
        raise MoveError(f"{path} uses {name}, and nothing can import from the unnamed package. Move the two together.")
    return f"{packages.new(home)}.{name}"


def _update_full_names(moves: Moves, names: dict[str, str], dropped: dict[str, list[tuple[int, int]]]) -> None:
    for path, where, name in moves.spelled_out(names, "."):
        data = moves.before.content(path)
        if any(start <= where[0] < end for start, end in dropped.get(path, ())):
            continue
        if path.endswith(".java"):
            is_quoted = moves.before.code(path).around(where[0], "string_literal") is not None
            is_certain = not is_quoted or bool(_LOADER.search(data, max(0, where[0] - 100), where[0]))
        else:
            is_certain = path.endswith(_OTHER_JVM_SOURCES) or "META-INF/services/" in path
        moves.replace(path, where, name, certain=is_certain)
    for old, new in names.items():
        for path in moves.before.files_named(old):
            moves.notes.append(f"{path} is named after the type; move it to {folder_of(path)}/{new}.")


def _update_exports(moves: Moves, packages: JavaPackages, emptied: dict[str, str]) -> None:
    """A new package is exported, or opened, as the old one was."""
    done = set()
    for path, package in packages.changed.items():
        module = nearest(moves.before, path, "module-info.java")
        old = packages.old(path)
        if module is None or (module, old, package) in done:
            continue
        done.add((module, old, package))
        code = moves.before.code(module)
        directives = code.find("exports_module_directive", "opens_module_directive")
        for node in directives:
            if code.field(node, "package") != old:
                continue
            is_there = any(one.type == node.type and code.field(one, "package") == package for one in directives)
            line = code.text(node).replace(old, package, 1)
            if emptied.get(old) == package and is_there:
                moves.replace(module, code.with_line(*span(node)), "")
            elif emptied.get(old) == package:
                moves.replace(module, span(node), line)
            elif not is_there:
                moves.insert(module, node.end_byte, code.newline + code.indent(node.start_byte) + line)


RULES = MoveRules(update, type_name=type_name)
