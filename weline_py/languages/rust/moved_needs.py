"""The imports that a moved Rust item needs in its new module."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from weline_py.languages.common.move_model import (
    CodeVersion,
    Move,
    MoveEdit,
    MovingProject,
    Span,
    name_clash,
)
from weline_py.languages.common.move_text import joined
from weline_py.languages.rust import called_traits, use_edits
from weline_py.languages.rust.module_names import place_of
from weline_py.languages.rust.module_tree import rooted
from weline_py.languages.rust.moved_users import mentions
from weline_py.languages.rust.use_edits import RustImport, WantedUse, conditions, entries, top_entries
from weline_py.languages.rust.widening import items
from weline_py.syntax.sites.dialect import words as word_set

PRELUDE = word_set("""
    Self Option Some None Result Ok Err Vec String Box Clone Copy Debug Default Eq PartialEq Ord PartialOrd Hash From
    Into Iterator IntoIterator Sized Send Sync Fn FnMut FnOnce Drop AsRef AsMut ToString ToOwned TryFrom TryInto
    ExactSizeIterator DoubleEndedIterator Extend FromIterator
""")
_RELATIVE = re.compile(rb"(?<![\w:$])(?:(?:self|super)::)+")


def is_prelude(project: MovingProject, move: Move, name: str) -> bool:
    old = project.original(move.destination)
    return old is not None and bool(mentions(old, name)) and all(one.wanted.local != name for one in entries(old))


def needed_imports(
    project: MovingProject,
    move: Move,
    spans: Sequence[Span],
    used: set[str],
    crossing: set[str],
    taken: Sequence[RustImport],
) -> list[WantedUse]:
    code = project.code(move.source)
    home = ("crate", *place_of(project, move.source).path)
    needs = [replace(one.wanted, path=_absolute(project, code, one.wanted.path), visibility="") for one in taken]
    needs = [replace(one, attributes=tuple(a for a in one.attributes if a.startswith("#[cfg("))) for one in needs]
    for name in sorted(crossing):
        nodes = [node for node in items(code) if code.field(node, "name") == name]
        only_when = conditions(code, nodes[0]) if len(nodes) == 1 else ()
        needs.append(WantedUse((*home, name), attributes=only_when))
    unknown = used - crossing - {one.local for one in needs}
    needs += _globs(project, move, spans, unknown)
    there = project.code(move.destination)
    for name in sorted(unknown & PRELUDE):
        is_taken = any(one.wanted.local == name for one in top_entries(there)) or there.symbols([name])
        if is_taken and name not in ("Debug", "Hash") and not name.startswith(("Try", "From")):
            raise name_clash(name, there.path)
    marks = {conditions(code, node) for node in items(code) if code.field(node, "name") in move.names}
    if len(marks) == 1:
        common = marks.pop()
        needs = [replace(one, attributes=tuple(dict.fromkeys(common + one.attributes))) for one in needs]
    return [wanted for wanted in needs if not _has_already(project, move, wanted)]


def _globs(project: MovingProject, move: Move, spans: Sequence[Span], unknown: set[str]) -> Iterator[WantedUse]:
    """The old file's glob imports that may supply a name, or a trait, that the moved code uses."""
    code = project.code(move.source)
    words = [word for word in code.words(spans) if word.text in unknown - PRELUDE]
    called = called_traits.called_names(joined(code, spans))
    for entry in top_entries(code):
        if entry.wanted.path[-1] != "*":
            continue
        module = rooted(project, code.path, entry.wanted.path[:-1])
        files = project.imported_files(code.path, "::".join(module), line=entry.line)
        texts = [project.code(file) for file in files]
        passes_on = any(b"::*" in one.data for one in texts)
        names = {word.text for word in words} | called
        if (not files and (words or called)) or passes_on or any(one.spelled(name) for one in texts for name in names):
            marks = conditions(code, entry.statement)
            yield WantedUse(_absolute(project, code, entry.wanted.path), attributes=marks)


def _absolute(project: MovingProject, code: CodeVersion, path: tuple[str, ...], depth: int = 0) -> tuple[str, ...]:
    """A path at the top level of a file, as any module of the crate can write it."""
    here = ("crate", *place_of(project, code.path).path)
    path = rooted(project, code.path, path)
    if path[0] in ("self", "super"):
        while path and path[0] in ("self", "super"):
            if path[0] == "super":
                here = here[:-1]
            path = path[1:]
        return here + path
    if any(code.field(node, "name") == path[0] for node in items(code) if node.type != "function_item"):
        return here + path
    if len(path) < 2 or depth >= 5:
        return path
    for entry in top_entries(code):
        if entry.wanted.local == path[0] != entry.wanted.path[0]:
            return _absolute(project, code, entry.wanted.path, depth + 1) + path[1:]
    return path


def _defining_files(project: MovingProject, file: str, path: tuple[str, ...]) -> Sequence[str]:
    """The files that define what `use path;` names in a file. A path of one segment has none."""
    if len(path) < 2:
        return []
    return project.imported_files(file, "::".join(path[:-1]), path[-1])


def _has_already(project: MovingProject, move: Move, wanted: WantedUse) -> bool:
    """Whether the new file needs no such import. Refuses if it has the name for something else."""
    there = project.code(move.destination)
    home = ("crate", *place_of(project, there.path).path)
    if wanted.path[:-1] == home and not wanted.alias:
        return True
    files = _defining_files(project, there.path, wanted.path)
    if any(there.field(node, "name") == wanted.local for node in items(there)):
        if files == [there.path] and not wanted.alias:
            return True
        raise name_clash(wanted.local, there.path)
    for entry in top_entries(there):
        path = _absolute(project, there, entry.wanted.path)
        if entry.wanted.local != wanted.local or (wanted.local in ("*", "_") and path != wanted.path):
            continue
        theirs = _defining_files(project, there.path, path)
        is_standard = {path[0], wanted.path[0]} <= {"std", "core", "alloc"} and path[1:] == wanted.path[1:]
        is_same = path == wanted.path or is_standard or (files and files == theirs and path[-1] == wanted.path[-1])
        if is_same and set(conditions(there, entry.statement)) <= set(wanted.attributes):
            return True
        if not wanted.attributes or not entry.wanted.attributes or wanted.attributes == entry.wanted.attributes:
            raise name_clash(wanted.local, there.path)
    if (
        wanted.local in PRELUDE - {"Debug", "Hash"}
        and wanted.path[0] == "crate"
        and is_prelude(project, move, wanted.local)
    ):
        raise name_clash(wanted.local, there.path)
    return False


def absolute_paths(project: MovingProject, move: Move, spans: Sequence[Span]) -> Iterator[MoveEdit]:
    code = project.code(move.source)
    for start, end in spans:
        for match in _RELATIVE.finditer(code.data, start, end):
            first = next(code.words([match.span()]))
            if code.is_code(first) and not code.is_in(first, ["mod_item"]):
                path = _absolute(project, code, use_edits.segments(code.slice(*match.span())[:-2]))
                yield MoveEdit(*match.span(), "::".join(path) + "::")
