"""Point the users of a Java type, or of a static member, at its new place."""

import re

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MoveEdit,
    MovePlace,
    MovingProject,
    Span,
    Word,
    within,
)
from weline_py.languages.java import import_edits
from weline_py.languages.java.import_edits import JavaImport, bare_words, entries, package_files
from weline_py.languages.java.module_names import declared_package
from weline_py.languages.naming import folders_above, join, stem_of

_QUALIFIER = re.compile(rb"(?<![\w.)\]])([\w.]+?)\s*(?:\.\s*(?:<[^;(]*>)?|::|#)\s*\Z")


def full_name(project: MovingProject, path: str, name: str) -> str:
    return f"{declared_package(project, path)}.{name}".lstrip(".")


def spelled_in(project: MovingProject, path: str, type_name: str) -> tuple[str, JavaImport | None]:
    """How a file can write a type, and the import that this needs. It is written in full if its name is taken."""
    code = project.code(path)
    package, _, name = type_name.rpartition(".")
    if not package and declared_package(project, path):
        raise CannotMoveError(f"{path} needs `{name}`, and cannot import from the default package.")
    imported = [entry.path for entry in entries(code) if entry.local == name]
    if imported == [type_name]:
        return name, None
    if imported:
        return type_name, None
    own = [symbol for symbol in code.outline.symbols if symbol.name == name and symbol.kind != "method"]
    if package == declared_package(project, path):
        is_hidden = any(symbol.parent is not None for symbol in own)
        written = type_name if is_hidden else name
        return written, None
    if own or bare_words(code, name):
        return type_name, None
    return name, JavaImport(type_name)


def update_type_users(project: MovingProject, move: Move, name: str) -> None:
    """Updates the users of a top-level type that changes its package."""
    old = full_name(project, move.source, name)
    new = full_name(project, move.destination, name)
    old_package = declared_package(project, move.source)
    places = _full_name_places(project, name, old) if old_package else []
    chosen = project.decide(name, places)
    for path in project.holding(name):
        code = project.code(path)
        imports = entries(code)
        is_explicit = any(entry.local == name for entry in imports)
        sees_package = declared_package(project, path) == old_package or any(
            entry.path == f"{old_package}.*" for entry in imports
        )
        is_own = any(symbol.name == name and symbol.kind != "method" for symbol in code.outline.symbols)
        needs_import = sees_package and not is_explicit and not is_own and bare_words(code, name)
        if not path.endswith(".java") and (code.uses(name) or any(place.path == path for place in chosen)):
            raise CannotMoveError(f"{path} may use `{name}`, and is not Java. Move the type with text edits.")
        if "." not in new and (needs_import or is_explicit) and declared_package(project, path):
            raise CannotMoveError(f"{path} uses `{name}`, and cannot import from the default package.")
        project.edit(path, [MoveEdit(place.start, place.end, new) for place in chosen if place.path == path])
        if declared_package(project, path) == declared_package(project, move.destination):
            import_edits.remove(project, path, JavaImport(new))
        elif needs_import:
            import_edits.add(project, path, JavaImport(new))


def _full_name_places(project: MovingProject, name: str, qualified: str) -> list[MovePlace]:
    """Where a type is written with its package. A place inside a longer string is not certain."""
    places = []
    for path in project.holding(name):
        code = project.code(path)
        for word in code.spelled(name):
            start = word.end - len(qualified.encode())
            if code.slice(start, word.end) == qualified and not re.match(rb"[\w.]", code.data[start - 1 : start]):
                is_in_string = code.reader.site(word.start, word.end).kind == "string"
                is_whole_string = code.slice(start - 1, word.end + 1) == f'"{qualified}"'
                places.append(MovePlace(path, start, word.end, is_whole_string or not is_in_string))
    return places


def follow_package(project: MovingProject, move: Move, is_emptied: bool) -> None:
    """A module exports the new package if it did the old, and nothing names a package that is gone."""
    old = declared_package(project, move.source)
    new = declared_package(project, move.destination)
    others = [path for path in package_files(project, move.source) if path != move.source]
    is_gone = is_emptied and not any(project.code(path).outline.symbols for path in others)
    if is_gone and old:
        for path in project.holding(old.rpartition(".")[2]):
            import_edits.remove(project, path, JavaImport(f"{old}.*"))
    manifests = (join(folder, "module-info.java") for folder in folders_above(move.destination))
    for path in list(filter(project.has, manifests))[:1]:
        code = project.code(path)
        line = re.search(rb"([ \t]*)exports\s+%b\b(?!\.)[^;]*;" % re.escape(old.encode()), code.data)
        if line and not re.search(rb"exports\s+%b[\s;]" % re.escape(new.encode()), code.data):
            added = line[0].decode().replace(old, new, 1)
            if is_gone:
                project.edit(path, [MoveEdit(*line.span(), added)])
            else:
                project.edit(path, [MoveEdit(line.end(), line.end(), f"\n{added}")])


def update_member_users(project: MovingProject, move: Move, name: str, spans: list[Span], holder: str) -> None:
    """`holder` is the full name of the type that gets the member; for a type that leaves its class, the package."""
    symbols = project.code(move.source).symbols([name])
    owner, _, bare = name.rpartition(".")
    found = list(filter(None, (_judged(project, move, name, one) for one in project.uses(move.source, symbols))))
    places = project.decide(bare, found)
    for path in dict.fromkeys(place.path for place in places):
        if not path.endswith(".java"):
            raise CannotMoveError(f"{path} uses `{bare}`, and is not Java. Move it with text edits.")
        own = [place for place in places if place.path == path]
        moved = spans if path == move.source else []
        _rewrite(project, move, own, moved, holder)
        if path != move.source:
            import_edits.drop_unused(project, path, owner.rpartition(".")[2])


def _judged(project: MovingProject, move: Move, name: str, place: MovePlace) -> MovePlace | None:
    """A static member is reached through its class, so it needs no receiver's type. All its overloads move."""
    code = project.code(place.path)
    word = Word(code.slice(place.start, place.end), place.start, place.end)
    # A subclass's method of the same name hides it, and is no use of it.
    if any(symbol.name_byte == word.start for symbol in code.outline.symbols):
        return None
    if place.certain:
        return place
    found = project.meaning(place.path, word)
    ours = [one for one in found if (one.path, one.symbol.qualified_name) == (move.source, name)]
    if not ours:
        return None
    return place._replace(certain=ours == found)


def _rewrite(project: MovingProject, move: Move, places: list[MovePlace], moved: list[Span], holder: str) -> None:
    path = places[0].path
    code = project.code(path)
    name = code.slice(places[0].start, places[0].end)
    words = [Word(name, place.start, place.end) for place in places]
    is_top_level = holder == declared_package(project, move.destination)
    is_imported = any(code.is_in(word, ["import_declaration"]) for word in words)
    wanted: JavaImport | None
    if is_top_level:
        prefix = ""
        wanted = JavaImport(f"{holder}.{name}".lstrip("."))
    else:
        prefix, wanted = _prefix(project, move, path, holder)
    edits = []
    uses_prefix = False
    for word in words:
        qualifier = _qualifier(code, word)
        node = code.node_at(word.start, word.end)
        if code.is_in(word, ["import_declaration"]) and qualifier:
            edits.append(MoveEdit(qualifier.start, qualifier.end, holder))
            if is_top_level:
                static = re.search(rb"static\s+\Z", code.data[: qualifier.start])
                if static and code.data.startswith(b";", word.end):
                    edits.append(MoveEdit(*static.span()))
        elif qualifier and is_top_level:
            edits.append(MoveEdit(qualifier.start, word.start))
            uses_prefix = True
        elif qualifier:
            edits.append(MoveEdit(qualifier.start, qualifier.end, prefix))
            uses_prefix = True
        elif not code.is_free(word) and node.parent and node.parent.type in ("method_invocation", "field_access"):
            raise CannotMoveError(f"{code.where(word.start)} reaches `{name}` through a value. Name its class there.")
        elif not is_imported and not within(word.start, moved) and path != move.destination:
            if not is_top_level:
                edits.append(MoveEdit(word.start, word.start, f"{prefix}."))
            uses_prefix = True
    project.edit(path, edits)
    if wanted and uses_prefix:
        import_edits.add(project, path, wanted)


def _prefix(project: MovingProject, move: Move, path: str, holder: str) -> tuple[str, JavaImport | None]:
    if path == move.destination:
        return (stem_of(path), None)
    return spelled_in(project, path, holder)


def _qualifier(code: CodeVersion, word: Word) -> Word | None:
    match = _QUALIFIER.search(code.data, max(0, word.start - 200), word.start)
    if not match:
        return None
    return Word(match[1].decode(), *match.span(1))
