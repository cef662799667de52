"""Point the users of a JavaScript or TypeScript symbol at its new module."""

from dataclasses import replace

from tree_sitter import Node

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MoveEdit,
    MovingProject,
    name_clash,
)
from weline_py.languages.common.move_text import free_alias
from weline_py.languages.javascript import import_edits
from weline_py.languages.javascript.declarations import is_script_file
from weline_py.languages.javascript.import_edits import ScriptImport, WantedScriptImport, entries, uses
from weline_py.languages.javascript.module_names import module_name
from weline_py.languages.naming import folder_of, name_of, stem_of

_QUALIFIED = ("member_expression", "nested_type_identifier", "nested_identifier")


def leads_to(project: MovingProject, path: str, module: str, file: str) -> bool:
    return file in project.imported_files(path, module)


def update_users(project: MovingProject, move: Move, name: str, is_type: bool) -> str:
    """`name` is the exported one. Gives the place of a user that must go on finding it in the old module, if any."""
    stays = ""
    word = stem_of(move.source)
    if word == "index":
        word = name_of(folder_of(move.source))
    for path in dict.fromkeys([*project.holding(name), *project.holding(word)]):
        if path == move.source or move.source not in project.imports_of(path):
            continue
        stays = stays or _whole_use(project, move, project.code(path), name)
        _named(project, move, path, name)
        if is_script_file(path):
            _qualified(project, move, path, name)
        _passed_on(project, move, path, name, is_type)
    return stays


def _from_source(project: MovingProject, move: Move, path: str, name: str) -> list[ScriptImport]:
    found = [entry for entry in entries(project.code(path)) if entry.wanted.name == name]
    return [entry for entry in found if leads_to(project, path, entry.wanted.module, move.source)]


def _new_specifier(project: MovingProject, move: Move, path: str, like: str) -> str:
    module = module_name(project, path, move.destination, like)
    if not leads_to(project, path, module, move.destination):
        raise CannotMoveError(f"{path} uses it, and has no way to import {move.destination}. Choose another file.")
    return module


def _named(project: MovingProject, move: Move, path: str, name: str) -> None:
    for _ in _from_source(project, move, path, name):
        entry = _from_source(project, move, path, name)[0]
        if path == move.destination:
            _use_own(project, move, entry)
        else:
            module = _new_specifier(project, move, path, entry.wanted.module)
            import_edits.redirect(project, path, entry, replace(entry.wanted, module=module))


def _use_own(project: MovingProject, move: Move, entry: ScriptImport) -> None:
    """The file that imported the symbol now has it."""
    path = move.destination
    wanted = entry.wanted
    own = move.names[0] if wanted.name == "default" else wanted.name
    if wanted.local != own:
        code = project.code(path)
        nodes = uses(code, wanted.local)
        is_plain = all(node.type in ("identifier", "type_identifier") for node in nodes)
        if wanted.form == "export" or not is_plain or any(code.reader.scopes.lookup(own.encode(), n) for n in nodes):
            raise name_clash(own, path)
        project.edit(path, [MoveEdit(*node.byte_range, own) for node in nodes])
    import_edits.remove(project, path, next(one for one in entries(project.code(path)) if one == entry))


def _namespace_uses(code: CodeVersion, entry: ScriptImport) -> list[Node]:
    if entry.statement.parent == code.root:
        return uses(code, entry.wanted.local)
    scope = entry.statement.parent or code.root
    words = [word for word in code.spelled(entry.wanted.local) if entry.item.end_byte < word.start < scope.end_byte]
    nodes = [code.node_at(word.start, word.end) for word in words]
    return [node for node in nodes if node.type == "identifier"]


def _member(code: CodeVersion, node: Node) -> str:
    """The `b` of `a.b`, for the node of `a`."""
    parent = node.parent
    return code.text(parent.named_children[-1]) if parent and parent.type in _QUALIFIED else ""


def _qualified(project: MovingProject, move: Move, path: str, name: str) -> None:
    for position in reversed(range(len(_from_source(project, move, path, "*")))):
        code = project.code(path)
        entry = _from_source(project, move, path, "*")[position]
        if entry.wanted.form == "export":
            continue
        all_uses = _namespace_uses(code, entry)
        nodes = [node for node in all_uses if _member(code, node) == name]
        if not nodes:
            continue
        if path == move.destination:
            own = move.names[0] if name == "default" else name
            if any(code.is_captured(own, node.start_byte) for node in nodes):
                raise name_clash(own, path)
            project.edit(path, [MoveEdit(*(node.parent or node).byte_range, own) for node in nodes])
        else:
            wanted = _namespace_for(project, move, code, entry)
            project.edit(path, [MoveEdit(*node.byte_range, wanted.local) for node in nodes])
            import_edits.add_beside(project, path, _from_source(project, move, path, "*")[position], wanted)
        if len(nodes) == len(all_uses):
            import_edits.remove(project, path, _from_source(project, move, path, "*")[position])


def _namespace_for(project: MovingProject, move: Move, code: CodeVersion, entry: ScriptImport) -> WantedScriptImport:
    for other in entries(code):
        wanted = other.wanted
        is_alike = (wanted.name, wanted.form) == ("*", entry.wanted.form) and wanted.is_type <= entry.wanted.is_type
        is_beside = other.statement.parent == entry.statement.parent
        if not (is_alike and is_beside and leads_to(project, code.path, wanted.module, move.destination)):
            continue
        if not any(code.is_captured(wanted.local, node.start_byte) for node in _namespace_uses(code, entry)):
            return wanted
    stem = stem_of(move.destination)
    first, *rest = (name_of(folder_of(move.destination)) if stem == "index" else stem).replace("_", "-").split("-")
    alias = first + "".join(part.capitalize() for part in rest)
    alias = free_alias(code, alias if alias.isidentifier() else "moved", "Module")
    return replace(entry.wanted, module=_new_specifier(project, move, code.path, entry.wanted.module), local=alias)


def _passed_on(project: MovingProject, move: Move, path: str, name: str, is_type: bool) -> None:
    """`export *` of the old module gave the name, so its file must go on giving it."""
    stars = [entry for entry in entries(project.code(path)) if entry.wanted.name == "*" and not entry.wanted.local]
    old = [entry for entry in stars if leads_to(project, path, entry.wanted.module, move.source)]
    if not old or name == "default" or path == move.destination or project.code(path).symbols([name]):
        return
    is_given = any(one.wanted.form == "export" and one.wanted.local == name for one in entries(project.code(path)))
    if not is_given and not any(leads_to(project, path, entry.wanted.module, move.destination) for entry in stars):
        module = _new_specifier(project, move, path, old[0].wanted.module)
        import_edits.add_beside(project, path, old[0], WantedScriptImport(module, name, name, "export", is_type))


def _whole_use(project: MovingProject, move: Move, code: CodeVersion, name: str) -> str:
    """A place that takes the old module as a value, so that no edit there can follow the name."""
    read = {entry.specifier.start_point[0] + 1 for entry in entries(code)}
    for item in code.outline.imports if code.spelled(name) else ():
        is_read = any(line in read for line in range(item.start_line, item.end_line + 1))
        is_call = any(call in code.data.split(b"\n")[item.start_line - 1] for call in (b"import(", b"require("))
        if not is_read and is_call and leads_to(project, code.path, item.module, move.source):
            return f"{code.path}:{item.start_line}"
    for entry in _from_source(project, move, code.path, "*"):
        if entry.wanted.local and (entry.wanted.form == "export" or not is_script_file(code.path)):
            return code.where(entry.item.start_byte)
        for node in _namespace_uses(code, entry) if entry.wanted.local else ():
            if not _member(code, node):
                return code.where(node.start_byte)
    for item in code.outline.imports:
        is_passed_on = item.reexport and b"module.exports" in code.data and item.name == "*"
        if is_passed_on and leads_to(project, code.path, item.module, move.source):
            return f"{code.path}:{item.start_line}"
    return ""
