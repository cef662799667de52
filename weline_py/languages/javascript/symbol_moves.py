"""move_symbol for JavaScript and TypeScript."""

import re
from dataclasses import replace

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
    shares_declaration,
    within,
)
from weline_py.languages.common.move_setup import destination_importers, note_now_run
from weline_py.languages.common.move_text import (
    appended,
    cut,
    joined,
    paragraph_at,
    removal,
    spans_of,
    starts_line,
    with_item,
    without_item,
)
from weline_py.languages.javascript import import_edits
from weline_py.languages.javascript.ambient import needed_declarations, refuse_shared_ambient, spans_to_copy
from weline_py.languages.javascript.declarations import declarations, is_commonjs, is_module
from weline_py.languages.javascript.import_edits import (
    Form,
    WantedScriptImport,
    bound,
    exports_object,
    local_exports,
    uses,
)
from weline_py.languages.javascript.loading import eager_names, refuse_cycles
from weline_py.languages.javascript.module_names import module_name
from weline_py.languages.javascript.move_obstacles import (
    JSX,
    moved_declarations,
    refuse_inner,
    refuse_other_kind,
    refuse_unmovable,
)
from weline_py.languages.javascript.move_setup import check_setup, open_starts, refuse_joined_statements, side_effects
from weline_py.languages.javascript.moved_needs import (
    JSX_FACTORIES,
    inner_specifiers,
    is_only_type,
    needed_imports,
    used_words,
)
from weline_py.languages.javascript.moved_users import leads_to, update_users
from weline_py.languages.naming import folder_of, nearest, relative, stem_of, text_of
from weline_py.syntax.nodes import child, children

__all__ = ["move_symbols", "refuse_cycles"]
_FILE_PRAGMA = re.compile(r"eslint-disable(?!-)|@ts-nocheck|@ts-check|@flow|@jsx|^/// *<reference (?:types|lib)")


def move_symbols(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    refuse_inner(code, move)
    refuse_unmovable(project, move, _spans(project, move))
    if not project.has(move.destination):
        project.create(move.destination, _preamble(code))
    form: Form = "require" if is_commonjs(code) else "import"
    refuse_other_kind(project, move, form)
    check_setup(project, move, _spans(project, move))
    starts = {path: open_starts(project.code(path)) for path in (move.source, move.destination)}
    there = project.code(move.destination)
    importers = destination_importers(project, move)
    public = _public_names(project, move)
    staying = {}
    for name, exported in public.items():
        staying[name] = update_users(project, move, exported, is_only_type(code, name))
    for name in move.names:
        _refuse_taken(project, move, name)
        _unlist(project, move.source, name)
    code = project.code(move.source)
    spans = _spans(project, move)
    shared = {name for name in move.names if any(not within(node.start_byte, spans) for node in uses(code, name))}
    refuse_shared_ambient(code, shared)
    ambient = needed_declarations(code, move, spans)
    pasted = sorted([*spans, *spans_to_copy(project, move, ambient)])
    copied = {found.name for found in ambient}
    used = [word for word in used_words(code, pasted) if word.text not in copied]
    needs, edits = needed_imports(project, move, used)
    edits += inner_specifiers(project, move, spans)
    if form == "import":
        edits += [edit for name in {*public, *shared} for edit in _exporting(code, name)]
    eager = {name for found in moved_declarations(code, move) for name in eager_names(code, found.statement)}
    _paste(project, move, joined(code, pasted, edits), eager)
    cut(project, move.source, spans)
    for name in dict.fromkeys(word.text for word in used):
        _drop_unused(project, move.source, name)
    for wanted in needs:
        if leads_to(project, move.destination, wanted.module, move.source):
            wanted = _offered(project, move.source, wanted, code)
        import_edits.add(project, move.destination, wanted, code)
    for name in move.names:
        if form == "require" and (name in public or name in shared):
            _offered(project, move.destination, WantedScriptImport("", name, name, form), code)
        _keep_for_source(
            project, move, code, WantedScriptImport("", public.get(name, name), name, form), staying.get(name)
        )
    if destination_importers(project, move) - importers:
        note_now_run(project, there, side_effects(there, move))
    for path in (move.source, move.destination):
        refuse_joined_statements(project.code(path), starts[path])
        if form == "import" and not is_module(project.code(path)):
            # Without it, the file's names would be global.
            project.edit(path, [appended(project.code(path), "export {}" + import_edits.punctuation(code)[1])])


def _spans(project: MovingProject, move: Move) -> list[Span]:
    """With the statements that give a function more properties, which TypeScript reads as part of it."""
    code = project.code(move.source)
    symbols = code.symbols(move.names)
    moved = moved_declarations(code, move)
    statements = [found.statement.byte_range for found in moved]
    spans = spans_of(project, code, [symbol for symbol in symbols if within(symbol.name_byte, statements)])
    for found in declarations(code):
        if found.name not in move.names and found.statement.byte_range in statements:
            raise shares_declaration(move.names[0])
    functions = [symbol.name for symbol in symbols if symbol.kind == "function"]
    for statement in children(code.root, "expression_statement"):
        if code.field(statement.named_children[0], "left").partition(".")[0] in functions:
            statements.append(statement.byte_range)
    for start, end in statements:
        parts = [span for span in spans if span[0] < end and start < span[1]]
        spans = [span for span in spans if span not in parts]
        spans.append((min([start, *(part[0] for part in parts)]), max([end, *(part[1] for part in parts)])))
    return sorted(spans)


def _preamble(code: CodeVersion) -> str:
    """What holds for a whole file, such as `"use client"`."""
    lines = []
    for node in code.root.named_children:
        if import_edits.is_directive(node) or (node.type == "comment" and _FILE_PRAGMA.search(code.text(node))):
            lines.append(code.text(node).replace("\r\n", "\n") + "\n")
        elif node.type not in ("comment", "hash_bang_line"):
            break
    return "".join(lines)


def _public_names(project: MovingProject, move: Move) -> dict[str, str]:
    """The name under which each is exported, if it is."""
    code = project.code(move.source)
    public = {local: name for local, name, _ in local_exports(code) if local == name and local in move.names}
    for found in moved_declarations(code, move):
        if found.is_exported or found.is_default:
            public[found.name] = "default" if found.is_default else found.name
    there = project.code(move.destination)
    defaults = [node for node in children(there.root, "export_statement") if child(node, "default")]
    if "default" in public.values() and (defaults or any(name == "default" for _, name, _ in local_exports(there))):
        raise CannotMoveError(f"It is the default export, and {move.destination} has one already.")
    return public


def _refuse_taken(project: MovingProject, move: Move, name: str) -> None:
    """An import of the symbol itself, through a file that passes it on, gives way."""
    path = move.destination
    there = project.code(path)
    entry = bound(there).get(name)
    found = []
    if entry:
        end = entry.item.end_byte
        found = project.meaning(path, Word(name, end - len(name), end))
    if entry and any(one.path == move.source for one in found):
        import_edits.remove(project, path, entry)
    elif name in [
        *(one.name for one in declarations(there)),
        *(one.wanted.local for one in import_edits.entries(there)),
    ]:
        raise name_clash(name, path)
    original = project.original(path)
    if original and uses(original, name) and name not in bound(original):
        raise name_clash(name, path)
    _unlist(project, path, name)


def _unlist(project: MovingProject, path: str, name: str) -> None:
    """Takes out `export { name }`, or its like in CommonJS."""
    code = project.code(path)
    for local, public, item in local_exports(code):
        if local != name or public != name:
            continue
        holder = item.parent or item
        if item.type == "expression_statement":
            project.edit(path, [removal(code, *item.byte_range)])
        elif holder.type == "export_clause" and holder.named_child_count == 1 and holder.parent:
            project.edit(path, [removal(code, *holder.parent.byte_range)])
        else:
            project.edit(path, [without_item(code, item)])
        return


def _exporting(code: CodeVersion, name: str) -> list[MoveEdit]:
    found = [one for one in declarations(code) if one.name == name and one.statement.type != "export_statement"]
    starts = []
    for one in found:
        first = next(node for node in one.statement.children if node.type != "decorator" and not node.is_extra)
        starts.append(first.start_byte)
    return [MoveEdit(start, start, "export ") for start in starts]


def _offered(project: MovingProject, path: str, wanted: WantedScriptImport, model: CodeVersion) -> WantedScriptImport:
    """Has a file export one of its own names, and gives the import for that."""
    code = project.code(path)
    name = wanted.local
    for local, public, _ in local_exports(code):
        if local == name:
            return replace(wanted, name=public)
    if any(found.name == name and found.is_default for found in declarations(code)):
        return replace(wanted, name="default")
    if wanted.form == "import":
        project.edit(path, _exporting(code, name))
        return wanted
    end = import_edits.punctuation(code, model)[1]
    exports = exports_object(code)
    if exports is None and not any(local_exports(code)):
        project.edit(path, [appended(code, f"module.exports = {{ {name} }}{end}")])
    elif exports is None or exports.type != "object":
        holder = "exports" if exports is None else "module.exports"
        project.edit(path, [appended(code, f"{holder}.{name} = {name}{end}")])
    elif items := [item for item in exports.named_children if not item.is_extra]:
        project.edit(path, [with_item(code, items, name)])
    else:
        project.edit(path, [MoveEdit(*exports.byte_range, f"{{ {name} }}")])
    return wanted


def _paste(project: MovingProject, move: Move, text: str, eager: set[str]) -> None:
    """At the end, or above the first statement that needs it while the module loads."""
    there = project.code(move.destination)
    above = 0
    for node in there.root.named_children:
        is_exports = there.text(node).startswith("module.exports =")
        if not is_exports and not eager_names(there, node) & set(move.names):
            if not node.is_extra or not starts_line(there, node.start_byte):
                above = node.end_byte
            continue
        for found in declarations(there):
            if found.name in eager and found.statement.start_byte >= above and not found.is_hoisted:
                where = there.where(node.start_byte)
                raise CannotMoveError(f"{where} needs it, before `{found.name}`, which it uses, is defined there.")
        project.edit(move.destination, [paragraph_at(there, above, text)])
        return
    project.edit(move.destination, [appended(there, text)])


def _drop_unused(project: MovingProject, path: str, name: str) -> None:
    code = project.code(path)
    entry = bound(code).get(name)
    is_factory = name in JSX_FACTORIES and any(descendants(code.root, *JSX))
    if entry and not is_factory and not uses(code, name):
        import_edits.remove(project, path, entry)


def _keep_for_source(
    project: MovingProject, move: Move, old: CodeVersion, wanted: WantedScriptImport, staying: str | None
) -> None:
    """`staying` is None for a name that was not exported, and else the place that needs it in the old module."""
    name = wanted.local
    module = module_name(project, move.source, move.destination)
    wanted = replace(wanted, module=module, is_type=is_only_type(old, name))
    is_passed_on = staying is not None and (bool(staying) or _is_entry_point(project, move.source))
    if uses(project.code(move.source), name) or (is_passed_on and wanted.form == "require"):
        import_edits.add(project, move.source, wanted, old)
    if not is_passed_on:
        return
    if wanted.form == "require":
        _offered(project, move.source, wanted, old)
    else:
        import_edits.add(project, move.source, replace(wanted, local=wanted.name, form="export"), old)
    reason = "it is an entry point of its package"
    if staying:
        reason = f"{staying} takes the module as a whole"
    project.note(f"{move.source} still exports `{name}`, since {reason}.")


def _is_entry_point(project: MovingProject, path: str) -> bool:
    manifest = nearest(project, path, "package.json")
    if manifest is None:
        return False
    inner = relative(path, folder_of(manifest))
    is_index = stem_of(path) == "index" and folder_of(inner) in ("", "src", "lib")
    return is_index or f'{inner}"' in text_of(project, manifest)
