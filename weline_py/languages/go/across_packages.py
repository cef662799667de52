"""What a move to another Go package needs besides: exported names, qualified uses, and no import cycle."""

from collections.abc import Iterator, Sequence
from functools import partial

from weline_py.languages.common.move_cycles import shortest_cycle
from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MoveEdit,
    MovingProject,
    Span,
    Word,
    descendants,
    name_clash,
    within,
)
from weline_py.languages.common.move_text import free_alias
from weline_py.languages.go import import_edits
from weline_py.languages.go.import_edits import Spec, specs
from weline_py.languages.go.module_names import declared_package, module_name
from weline_py.languages.naming import folder_of


def package_files(project: MovingProject, path: str) -> list[str]:
    package = declared_package(project, path)
    paths = [other for other in project.files_in(folder_of(path)) if other.endswith(".go")]
    return [other for other in paths if declared_package(project, other) == package]


def top_names(project: MovingProject, path: str) -> set[str]:
    symbols = [symbol for other in package_files(project, path) for symbol in project.code(other).outline.symbols]
    return {symbol.name for symbol in symbols if symbol.qualified_name == symbol.name}


def export(project: MovingProject, path: str, name: str) -> str:
    """Gives one of a package's names a capital, in all its files."""
    new = name[0].upper() + name[1:]
    if new == name:
        return name
    for other in package_files(project, path):
        code = project.code(other)
        embedded = [
            word for word in code.spelled(name) if code.is_in(word, ["field_declaration"]) and _is_alone(code, word)
        ]
        if (
            not new[0].isupper()
            or embedded
            or any(code.is_code(word) and _is_bare(code, word) for word in code.spelled(new))
        ):
            raise CannotMoveError(f"`{name}` would have to be exported, and `{new}` will not do. Rename it first.")
    for other in package_files(project, path):
        code = project.code(other)
        words = code.uses(name)
        for symbol in code.symbols([name]):
            words.append(Word(name, symbol.name_byte, symbol.name_byte + len(name.encode())))
            words += [word for word in code.spelled(name) if word.start == symbol.start_byte + len(b"// ")]
        project.edit(other, [MoveEdit(word.start, word.end, new) for word in words])
    project.note(f"`{name}` is now `{new}`, since another package uses it.")
    return new


def _is_alone(code: CodeVersion, word: Word) -> bool:
    field = code.reader.scopes.enclosing(code.node_at(word.start, word.end), frozenset({"field_declaration"}))
    return field is not None and field.child_by_field_name("name") is None


def _is_bare(code: CodeVersion, word: Word) -> bool:
    return code.node_at(word.start, word.end).type != "field_identifier" and code.data[word.start - 1] != ord(".")


def refuse_private_members(project: MovingProject, move: Move, spans: dict[str, list[Span]]) -> None:
    """A field or a method with a small letter cannot be reached from another package."""
    declared: dict[bool, set[str]] = {True: set(), False: set()}
    used: list[tuple[bool, CodeVersion, Word]] = []
    for path in package_files(project, move.source):
        code = project.code(path)
        for word, declares in _private_members(code):
            is_moved = within(word.start, spans.get(path, ()))
            if declares:
                declared[is_moved].add(word.text)
            else:
                used.append((is_moved, code, word))
    for is_moved, code, word in used:
        if word.text not in declared[not is_moved]:
            continue
        found = project.meaning(code.path, word) if word.text in declared[is_moved] else []
        sides = {within(one.symbol.name_byte, spans.get(one.path, ())) for one in found}
        if word.text not in declared[is_moved] or sides == {not is_moved}:
            raise CannotMoveError(
                f"{code.where(word.start)} uses `{word.text}`, which is not exported and would be in another "
                "package. Rename it with a capital first, or choose a file of the same package."
            )


def _private_members(code: CodeVersion) -> Iterator[tuple[Word, bool]]:
    for node in descendants(code.root, "field_identifier", "identifier"):
        parent = node.parent
        if parent is None or code.text(node)[0].isupper():
            continue
        is_key = parent.type == "literal_element" and code.data.startswith(b":", node.end_byte)
        if node.type == "field_identifier" or is_key:
            yield Word(code.text(node), *node.byte_range), not is_key and parent.type != "selector_expression"


def import_of(project: MovingProject, path: str, target: str) -> Spec:
    """The import by which the file `path` reaches the package of `target`: its own, or a new one."""
    code = project.code(path)
    package = declared_package(project, target)
    if package == "main" or target.endswith("_test.go"):
        raise CannotMoveError(f"{path} would have to import {target}, which is a program or a test.")
    written = module_name(project, path, target)
    for spec in specs(project, code):
        if spec.path == written and spec.alias not in ("_", "."):
            return spec
    local = free_alias(code, package, "pkg")
    while local in top_names(project, path):
        local += "pkg"
    alias = "" if local == package else local
    return Spec(written, alias, local)


def update_users(project: MovingProject, move: Move, name: str, spans: dict[str, list[Span]]) -> None:
    """Updates the uses outside the moved text. The spans are stale afterwards."""
    own = package_files(project, move.source)
    theirs = package_files(project, move.destination)
    for path in project.holding(name):
        code = project.code(path)
        old = [spec for spec in specs(project, code) if move.source in project.imported_files(path, spec.path)]
        if any(spec.alias == "." for spec in old) and code.uses(name):
            raise CannotMoveError(f"{path} takes `{name}` through a dot import. Give that import a name first.")
        places = [(word.start, word.start) for word in code.uses(name)] if path in own else []
        places = [place for place in places if not within(place[0], spans.get(path, ()))]
        for spec in old:
            qualified = (word for word in import_edits.qualifiers(code, spec.local) if _selects(code, word, name))
            places += [(word.start, word.end + 1) for word in qualified]
        if not places:
            continue
        spec_needed = None if path in theirs else import_of(project, path, move.destination)
        if spec_needed is None and any(code.reader.scopes.lookup(name.encode(), code.node_at(*at)) for at in places):
            raise name_clash(name, path)
        qualifier = f"{spec_needed.local}." if spec_needed else ""
        project.edit(path, [MoveEdit(*place, qualifier) for place in places])
        if spec_needed:
            import_edits.add(project, path, spec_needed)
        for spec in old:
            import_edits.drop_unused(project, path, spec.local)


def _selects(code: CodeVersion, qualifier: Word, name: str) -> bool:
    following = next(code.words([(qualifier.end + 1, qualifier.end + 200)]), None)
    return following is not None and following.text == name


def refuse_cycles(project: MovingProject, move: Move) -> None:
    """Go allows none."""
    if folder_of(move.source) == folder_of(move.destination):
        return
    for start in (folder_of(move.destination), folder_of(move.source)):
        if cycle := shortest_cycle(start, partial(_imported, project, start)):
            raise CannotMoveError(
                f"It would make an import cycle, which Go forbids: {' -> '.join(folder or '.' for folder in cycle)}. "
                "Move what the symbol uses along with it in the same plan, or choose another package."
            )


def _imported(project: MovingProject, start: str, folder: str) -> Sequence[str]:
    """A package's own tests count only when that package is the one that is built."""
    paths = [path for path in project.files_in(folder) if path.endswith(".go")]
    paths = [path for path in paths if not declared_package(project, path).endswith(("_test", "main"))]
    paths = [path for path in paths if folder == start or not path.endswith("_test.go")]
    return sorted({folder_of(file) for path in paths for file in project.imports_of(path)} - {folder})
