"""Point the users of a Rust item at its new module."""

import re
from collections.abc import Sequence
from dataclasses import replace

from weline_py.languages.common.move_model import CannotMoveError, CodeVersion, Move, MoveEdit, MovingProject, Word
from weline_py.languages.naming import UnnameableError, is_within
from weline_py.languages.rust import module_tree, use_edits
from weline_py.languages.rust.module_names import module_name, place_of
from weline_py.languages.rust.module_tree import inline_modules, names_module
from weline_py.languages.rust.use_edits import RustImport, WantedUse, entries, segments

_PREFIX = re.compile(rb"(?<![\w:$])((?:\$?\w+::)+)\Z")


def update_users(project: MovingProject, move: Move, name: str, item: WantedUse, stays_public: bool) -> None:
    """`item` has the moved item's visibility and conditions. `stays_public`: the old module passes it on."""
    root = place_of(project, move.source).root
    holders = project.holding(name)
    last = place_of(project, move.source).path[-1:]
    for path in dict.fromkeys([*holders, *(other for word in last for other in project.holding(word))]):
        if stays_public and root_of(project, path) != root:
            continue
        _paths(project, move, path, name)
        _uses(project, move, path, name)
        if path != move.destination:
            _globs(project, move, path, name, item)


def root_of(project: MovingProject, path: str) -> str:
    try:
        return place_of(project, path).root
    except UnnameableError:
        return ""


def _new_prefix(project: MovingProject, move: Move, path: str, like: Sequence[str], is_inline: bool) -> tuple[str, ...]:
    if root_of(project, path) == place_of(project, move.destination).root:
        module_tree.open_to(project, move.destination, path)
    elif not module_tree.is_public(project, move.destination):
        raise CannotMoveError(f"{path} is in another crate, and {move.destination} is not public.")
    style = "" if is_inline else "::".join(like)
    prefix = segments(module_name(project, path, move.destination, style))
    if like[0] == "$crate":
        return ("$crate", *prefix[1:])
    return prefix


def prefix_of(code: CodeVersion, word: Word) -> Word | None:
    match = _PREFIX.search(code.data, max(0, word.start - 300), word.start)
    if not match:
        return None
    return Word(match[1].decode()[:-2], match.start(), word.start - 2)


def _paths(project: MovingProject, move: Move, path: str, name: str) -> None:
    """Rewrites the paths to the item, such as `cart::total()`, also among the arguments of a macro."""
    firsts = set()
    for position in range(len(project.code(path).spelled(name))):
        code = project.code(path)
        word = code.spelled(name)[position]
        prefix = prefix_of(code, word)
        if prefix is None or not code.is_code(word) or code.is_in(word, ["use_declaration"]):
            continue
        old = segments(prefix.text)
        if not names_module(project, path, old, code.line_of(word.start), move.source):
            continue
        is_inline = bool(inline_modules(code, code.node_at(word.start, word.end)))
        new = "::".join(_new_prefix(project, move, path, old, is_inline)) + "::"
        code = project.code(path)
        word = code.spelled(name)[position]
        if path == move.destination and not is_inline and old[0] != "$crate":
            is_shadowed = code.reader.scopes.lookup(name.encode(), code.node_at(word.start, word.end))
            new = "self::" if is_shadowed else ""
        project.edit(path, [MoveEdit(word.start - len(prefix.text) - 2, word.start, new)])
        firsts.add(old[0])
    for first in sorted(firsts):
        drop_unused(project, path, first)


def _taking(project: MovingProject, move: Move, path: str, name: str) -> list[RustImport]:
    found = [entry for entry in entries(project.code(path)) if name in entry.wanted.path[1:]]
    return [one for one in found if names_module(project, path, _before(one, name), one.line, move.source)]


def _before(entry: RustImport, name: str) -> tuple[str, ...]:
    return entry.wanted.path[: entry.wanted.path.index(name, 1)]


def _uses(project: MovingProject, move: Move, path: str, name: str) -> None:
    for _ in _taking(project, move, path, name):
        entry = _taking(project, move, path, name)[0]
        code = project.code(path)
        old = _before(entry, name)
        is_top = entry.statement.parent == code.root
        if path == move.destination and is_top and entry.wanted.path[len(old) :] == (entry.wanted.local,):
            use_edits.remove(project, path, entry)
            continue
        prefix = _new_prefix(project, move, path, old, bool(inline_modules(code, entry.statement)))
        wanted = replace(entry.wanted, path=prefix + entry.wanted.path[len(old) :])
        entry = use_edits.again(project, path, entry)
        if entry.item.parent == entry.statement:
            alias = f" as {wanted.alias}" if wanted.alias else ""
            project.edit(path, [MoveEdit(*entry.item.byte_range, "::".join(wanted.path) + alias)])
        else:
            use_edits.add_beside(project, path, entry, wanted)
            use_edits.remove(project, path, use_edits.again(project, path, entry))


def _globs(project: MovingProject, move: Move, path: str, name: str, item: WantedUse) -> None:
    def globs() -> list[RustImport]:
        found = [entry for entry in entries(project.code(path)) if entry.wanted.path[-1] == "*"]
        return [one for one in found if names_module(project, path, one.wanted.path[:-1], one.line, move.source)]

    for position in range(len(globs())):
        entry = globs()[position]
        code = project.code(path)
        scope = entry.statement.parent or code.root
        beside = [one.wanted for one in entries(code) if one.statement.parent == scope]
        if any(one.local == name for one in beside) or any(code.field(n, "name") == name for n in scope.named_children):
            continue
        is_used = any(scope.start_byte <= word.start < scope.end_byte for word in mentions(code, name))
        is_passed_on = bool(entry.wanted.visibility and item.visibility)
        if not (is_used or is_passed_on or _may_be_trait(project, move, name) or _is_used_below(project, path, name)):
            continue
        prefix = _new_prefix(project, move, path, entry.wanted.path[:-1], bool(inline_modules(code, entry.statement)))
        shown = entry.wanted.visibility if is_passed_on else ""
        if shown == "pub" and item.visibility != "pub":
            shown = "pub(crate)"
        marks = tuple(dict.fromkeys([*entry.wanted.attributes, *item.attributes]))
        use_edits.add_beside(project, path, globs()[position], WantedUse((*prefix, name), "", shown, marks))


def _may_be_trait(project: MovingProject, move: Move, name: str) -> bool:
    return any(symbol.kind == "trait" for symbol in project.code(move.source).symbols([name]))


def mentions(code: CodeVersion, name: str) -> list[Word]:
    """Where a file needs a name in scope: bare, or at the start of a path."""
    found = []
    for word in code.spelled(name):
        if code.data.endswith(b"::", 0, word.start) or not code.is_code(word):
            continue
        if code.is_in(word, ["use_declaration"]):
            starts = [entry for entry in entries(code) if entry.wanted.path[0] == name and len(entry.wanted.path) > 1]
            if any(one.statement.start_byte < word.start < one.statement.end_byte for one in starts):
                found.append(word)
        elif code.is_free(word) or _is_pattern(code, word):
            found.append(word)
    return found


def _is_pattern(code: CodeVersion, word: Word) -> bool:
    """The tokens of a macro are not read to the end."""
    is_selected = code.data.endswith(b".", 0, word.start) and not code.data.endswith(b"..", 0, word.start)
    return not is_selected and word.text[0].isupper() and code.is_in(word, ["token_tree"])


def _is_used_below(project: MovingProject, path: str, name: str) -> bool:
    """A child module sees its parent's private imports, and any module sees those of the crate's root."""
    folder = module_tree.children_folder(path)
    for other in project.holding(name):
        code = project.code(other)
        if not is_within(other, folder):
            continue
        for entry in entries(code):
            steps = entry.wanted.path
            if name in steps[1:] and names_module(project, other, _before(entry, name), entry.line, path):
                return True
            is_glob = other != path and steps[-1] == "*"
            if is_glob and names_module(project, other, steps[:-1], entry.line, path) and mentions(code, name):
                return True
        for word in code.spelled(name):
            prefix = prefix_of(code, word)
            if prefix and names_module(project, other, segments(prefix.text), code.line_of(word.start), path):
                return True
    return False


def drop_unused(project: MovingProject, path: str, name: str) -> None:
    for _ in range(len(entries(project.code(path)))):
        code = project.code(path)
        found = [one for one in use_edits.top_entries(code) if one.wanted.local == name and not one.wanted.visibility]
        if not found or mentions(code, name) or _is_used_below(project, path, name):
            return
        use_edits.remove(project, path, found[0])
