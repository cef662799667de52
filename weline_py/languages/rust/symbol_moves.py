"""move_symbol for Rust."""

import re
from collections.abc import Sequence
from dataclasses import replace

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MoveEdit,
    MovingProject,
    Span,
    Word,
    cannot_stand_alone,
    descendants,
    name_clash,
    within,
)
from weline_py.languages.common.move_text import appended, cut, joined, paragraph_at, spans_of
from weline_py.languages.naming import is_within
from weline_py.languages.rust import called_macros, called_traits, module_tree, use_edits
from weline_py.languages.rust.generated_functions import generated_function_called
from weline_py.languages.rust.macro_moves import move_macro
from weline_py.languages.rust.module_names import place_of
from weline_py.languages.rust.moved_needs import PRELUDE, absolute_paths, is_prelude, needed_imports
from weline_py.languages.rust.moved_users import drop_unused, mentions, update_users
from weline_py.languages.rust.use_edits import WantedUse, conditions, entries, top_entries, visibility
from weline_py.languages.rust.widening import implemented, items, widen
from weline_py.syntax.nodes import children

_DECLARED = re.compile(r"(pub(?:\([^)]*\))?\s+)?(?:struct|enum|type|fn|const|static(?:\s+(?:ref|mut))?)\s+(\w+)")


def move_symbols(project: MovingProject, move: Move) -> None:
    _refuse_unmovable(project, move)
    code = project.code(move.source)
    if any(symbol.kind == "macro" for symbol in code.symbols(move.names)):
        move_macro(project, move)
        return
    moved = {code.field(node, "name"): node for node in items(code) if code.field(node, "name") in move.names}
    is_api = module_tree.is_public(project, move.source) and any(visibility(code, n) == "pub" for n in moved.values())
    if not project.has(move.destination):
        module_tree.create(project, move, is_api and bool(place_of(project, move.source).path))
    if module_tree.built_when(project, move.destination) - module_tree.built_when(project, move.source):
        raise CannotMoveError(f"{move.destination} is built only under a `cfg` condition that {move.source} lacks.")
    stays_public = is_api and not module_tree.is_public(project, move.destination)
    stays_public = stays_public or (is_api and not place_of(project, move.source).path)
    home = ("crate", *place_of(project, move.destination).path)
    offers = {}
    for name, node in moved.items():
        is_alone = sum(code.field(other, "name") == name for other in items(code)) == 1
        only_when = conditions(code, node) if is_alone else ()
        offers[name] = WantedUse((*home, name), "", visibility(code, node), only_when)
    users = sorted({path for name in move.names for path in project.holding(name)} - {move.source})
    for name, offer in offers.items():
        update_users(project, move, name, offer, stays_public)
        _refuse_taken(project, move, name)
    _carry(project, move, users)
    for offer in offers.values():
        _keep_for_source(project, move, offer, stays_public and offer.visibility == "pub")


def _refuse_unmovable(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    for symbol in code.symbols(move.names):
        if symbol.parent is not None:
            raise cannot_stand_alone(symbol)
        if symbol.kind == "module":
            raise CannotMoveError(f"`{symbol.name}` is a module. Move its items, or its file with move_file.")
    named = [*items(code), *children(code.root, "macro_definition")]
    for name in move.names:
        if not any(code.field(node, "name") == name for node in named) and not _impls(code, move):
            raise CannotMoveError(f"`{name}` is not an item of its own. Move it with text edits.")
    if "main" in move.names and not place_of(project, move.source).path:
        raise CannotMoveError("`main` must be in the root of its crate.")
    if place_of(project, move.source).root != place_of(project, move.destination).root:
        raise CannotMoveError(f"{move.destination} is in another crate. Choose a file of the same one.")


def _impls(code: CodeVersion, move: Move) -> list[Span]:
    return [node.byte_range for node in children(code.root, "impl_item") if implemented(code, node) in move.names]


def _spans(project: MovingProject, move: Move) -> list[Span]:
    """A type takes the `impl` blocks of its file along, since they see its private fields."""
    code = project.code(move.source)
    impls = _impls(code, move)
    symbols = [one for one in code.outline.symbols if one.parent is None]
    symbols = [
        one for one in symbols if within(one.name_byte, impls) or (one.name in move.names and one.kind != "impl")
    ]
    return spans_of(project, code, symbols)


def _refuse_taken(project: MovingProject, move: Move, name: str) -> None:
    """Refuses if the destination has the name already. An import of the moved item itself is removed instead."""
    there = project.code(move.destination)
    for entry in [one for one in top_entries(there) if one.wanted.local == name][:1]:
        found = project.meaning(there.path, Word(name, entry.item.end_byte - len(name), entry.item.end_byte))
        module = module_tree.rooted(project, there.path, entry.wanted.path)[:-1]
        reexporting_files = project.imported_files(there.path, "::".join(module), line=entry.line)
        theirs = [one for file in reexporting_files for one in entries(project.code(file))]
        home = place_of(project, move.destination).path[-1:]
        means_source = any(one.path == move.source for one in found)
        comes_from_home = any(one.wanted.local == name and one.wanted.path[-2:-1] == home for one in theirs)
        if not means_source and not comes_from_home:
            raise name_clash(name, there.path)
        use_edits.remove(project, there.path, entry)
    if any(there.field(node, "name") == name for node in items(there)) or (
        name in PRELUDE and is_prelude(project, move, name)
    ):
        raise name_clash(name, there.path)


def _carry(project: MovingProject, move: Move, users: Sequence[str]) -> None:
    code = project.code(move.source)
    spans = _spans(project, move)
    macros = called_macros.local_macros(project, move, spans)
    _refuse_generated(project, move, joined(code, spans))
    macro_names = [code.field(node, "name") for node in macros]
    # The names in a macro are looked up where it is called.
    reading = sorted([*spans, *(node.byte_range for node in macros)])
    text = joined(code, reading)
    names = {word.text for word in code.words(reading)} - {*move.names, *macro_names}
    used = {name for name in names if any(within(word.start, reading) for word in mentions(code, name))}
    own = {code.field(node, "name") for node in items(code)} - set(move.names)
    called = called_traits.called_names(text)
    crossing = own & used | {name for name in own if called_traits.members_of(code, name) & called}
    taken = [
        one
        for one in top_entries(code)
        if one.wanted.local in used or called_traits.may_be_called(project, code, one, text)
    ]
    needs = needed_imports(project, move, reading, used, crossing, taken)
    rest = "".join(
        code.slice(one[1], other[0]) for one, other in zip([(0, 0), *spans], [*spans, (len(code.data), 0)], strict=True)
    )
    children_of = [path for path in users if is_within(path, module_tree.children_folder(move.source))]
    rest += "".join(project.code(path).slice(0, len(project.code(path).data)) for path in children_of)
    shared = {name for name in move.names if re.search(rf"\b{name}\b", rest) or called_traits.members_of(code, name)}
    crossing |= _made_by_macros(code, spans, used - own)
    crossing |= {name for name in own if re.search(rf"(?:self|crate|super)::(?:\w+::)*{name}\b", text)}
    edits = widen(code, spans, crossing | shared, {True: text, False: rest})
    edits += _restricted(code, spans, edits)
    # What held for the whole old module must now be said of each item.
    marks = sorted(module_tree.built_when(project, move.source) - module_tree.built_when(project, move.destination))
    needs = [replace(wanted, attributes=tuple(dict.fromkeys([*marks, *wanted.attributes]))) for wanted in needs]
    edits = [*_marked(code, spans, marks), *edits]
    _paste(project, move, joined(code, spans, [*edits, *absolute_paths(project, move, spans)]))
    project.edit(move.source, [edit for edit in edits if not within(edit.start, spans)])
    cut(project, move.source, _spans(project, move))
    home = ("crate", *place_of(project, move.source).path)
    for name in called_macros.offer_macros(project, move, macro_names):
        needs.append(WantedUse((*home, name), attributes=tuple(marks)))
    for wanted in needs:
        use_edits.add(project, move.destination, wanted)
        _open_up(project, move, wanted)
    if crossing:
        module_tree.open_to(project, move.source, move.destination)
    for entry in taken:
        now = project.code(move.source)
        staying = [one for one in top_entries(now) if one == entry]
        if staying and not called_traits.may_be_called(
            project, code, entry, now.slice(0, len(now.data)).replace("::" + entry.wanted.path[-1], "")
        ):
            drop_unused(project, move.source, entry.wanted.local)


def _refuse_generated(project: MovingProject, move: Move, text: str) -> None:
    """Refuses code that calls a private function which a macro declares, in a module that it no longer sees into."""
    there = place_of(project, move.destination).path
    outer = [file for file, _ in module_tree.declarations(project, move.source)]
    for file in (move.source, *outer):
        home = place_of(project, file).path
        if there[: len(home)] == home:
            continue
        if name := generated_function_called(project.code(file).root, text):
            raise CannotMoveError(f"It uses `{name}`, which is private and declared by a macro. Make it `pub(crate)`.")


def _made_by_macros(code: CodeVersion, spans: Sequence[Span], names: set[str]) -> set[str]:
    """The names that a macro such as `lazy_static!`, or an `extern` block, declares in the old module."""
    kinds = ("macro_invocation", "expression_statement", "foreign_mod_item")
    text = "\n".join(code.text(node) for node in children(code.root, *kinds) if not within(node.start_byte, spans))
    found = set()
    for match in _DECLARED.finditer(text):
        if match[2] not in names:
            continue
        if not match[1]:
            raise CannotMoveError(
                f"It uses `{match[2]}`, which is private and declared by a macro. Make it `pub(crate)`."
            )
        found.add(match[2])
    return found


def _open_up(project: MovingProject, move: Move, wanted: WantedUse) -> None:
    """The old module saw the private items of the modules around it, which the new one may not."""
    place = place_of(project, move.destination)
    outer = wanted.path[1:-1]
    if wanted.path[0] != "crate":
        return
    file = module_tree.module_file(project, place.root, outer)
    if file is None or place.path[: len(outer)] == outer:
        return
    module_tree.open_to(project, file, move.destination)
    if place_of(project, move.source).path[: len(outer)] == outer:
        code = project.code(file)
        nodes = [node for node in items(code) if code.field(node, "name") == wanted.path[-1]]
        project.edit(file, [edit for node in nodes for edit in module_tree.widened(code, node)])


def _restricted(code: CodeVersion, spans: Sequence[Span], edits: Sequence[MoveEdit]) -> list[MoveEdit]:
    """`pub(super)` would mean another module."""
    nodes = [node for node in descendants(code.root, "visibility_modifier") if within(node.start_byte, spans)]
    found = [MoveEdit(*node.byte_range, "pub(crate)") for node in nodes if code.text(node) not in ("pub", "pub(crate)")]
    return [edit for edit in found if edit not in edits]


def _marked(code: CodeVersion, spans: Sequence[Span], marks: Sequence[str]) -> list[MoveEdit]:
    nodes = [node for node in code.root.named_children if within(node.start_byte, spans) and not node.is_extra]
    starts = [[*use_edits.attributes(node), node][0].start_byte for node in nodes if node.type != "attribute_item"]
    return [MoveEdit(start, start, "".join(f"{mark}\n" for mark in marks)) for start in starts]


def _paste(project: MovingProject, move: Move, text: str) -> None:
    """Adds the text to the new file, above its tests if it has any."""
    there = project.code(move.destination)
    for node in children(there.root, "mod_item"):
        if "#[cfg(test)]" in conditions(there, node) and node.child_by_field_name("body"):
            symbol = next(one for one in there.symbols([there.field(node, "name")]))
            project.edit(there.path, [paragraph_at(there, symbol.start_byte, text)])
            return
    project.edit(there.path, [appended(there, text)])


def _keep_for_source(project: MovingProject, move: Move, offer: WantedUse, stays_public: bool) -> None:
    code = project.code(move.source)
    name = offer.local
    words = [word for word in mentions(code, name) if not _is_imported_there(code, word)]
    members = called_traits.members_of(project.code(move.destination), name)
    if not stays_public and called_macros.is_named_by_macro(project, move, name):
        module_tree.open_to(project, move.destination, move.source)
        use_edits.add(project, move.source, offer)
        project.note(f"{move.source} still offers `{name}`, since a macro may build a path to it.")
    elif words or stays_public or members & called_traits.called_names(code.slice(0, len(code.data))):
        module_tree.open_to(project, move.destination, move.source)
        new_visibility = "pub" if stays_public else ""
        use_edits.add(project, move.source, replace(offer, visibility=new_visibility))
    if stays_public:
        project.note(f"{move.source} still offers `{name}` with `pub use`, for other crates.")


def _is_imported_there(code: CodeVersion, word: Word) -> bool:
    """Whether the word is in an inline module that has its own import of the name."""
    scopes = [entry.statement.parent for entry in entries(code) if entry.wanted.local == word.text]
    return any(scope and scope != code.root and within(word.start, [scope.byte_range]) for scope in scopes)
