"""move_symbol for PHP: a class, a function or a constant of a namespace."""

import re
from collections.abc import Sequence

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MoveEdit,
    MovePlace,
    MovingProject,
    Span,
    cannot_stand_alone,
    name_clash,
    shares_declaration,
    within,
)
from weline_py.languages.common.move_text import appended, cut, joined, paragraph_at, spans_of
from weline_py.languages.naming import folder_of, nearest, relative, stem_of, text_of
from weline_py.languages.php import name_edits
from weline_py.languages.php.module_names import autoloaded_namespace, namespace_for
from weline_py.languages.php.move_obstacles import (
    check_setup,
    note_side_effects,
    refuse_other_behaviour,
    refuse_second_load,
)
from weline_py.languages.php.name_edits import (
    Kind,
    NameReference,
    UseEntry,
    entries,
    namespace_of,
    references,
    resolved,
)
from weline_py.syntax.model import Symbol
from weline_py.syntax.nodes import child, children

_HEADER = ("php_tag", "declare_statement", "namespace_definition", "namespace_use_declaration", "comment")


def move_symbols(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    if not project.has(move.destination):
        project.create(move.destination, _header(project, move))
    _refuse_unmovable(project, move)
    symbols = code.symbols(move.names)
    needs_loading = [symbol for symbol in symbols if not _is_autoloaded(project, move.destination, symbol)]
    changes_namespace = namespace_of(code) != namespace_of(project.code(move.destination))
    for symbol in symbols:
        _refuse_taken(project, move, symbol, changes_namespace)
        if symbol in needs_loading and _is_autoloaded(project, move.source, symbol):
            raise CannotMoveError(
                f"The autoloader would not find `{symbol.name}` in {move.destination}. Name the file after the class."
            )
    refuse_other_behaviour(project, move, _spans(project, move))
    if not needs_loading and all(_is_autoloaded(project, move.source, symbol) for symbol in symbols):
        check_setup(project, move, _spans(project, move))
    _carry(project, move)
    for symbol in symbols if changes_namespace else ():
        _update_users(project, move, symbol)
    code = project.code(move.source)
    is_empty = all(node.type in _HEADER for node in code.root.named_children)
    if needs_loading or not all(_is_autoloaded(project, move.source, symbol) for symbol in symbols):
        _require(project, move.source, move.destination)
        project.note(f"{move.source} loads {move.destination}, so whatever loaded the one still gets the symbol.")
        note_side_effects(project, move.destination)
    elif is_empty and _is_required(project, move.source):
        _require(project, move.source, move.destination)
    elif is_empty:
        project.delete(move.source)


def _kind(symbol: Symbol) -> Kind:
    if symbol.kind == "function":
        return "function"
    return "const" if symbol.kind == "constant" else "class"


def _full_name(code: CodeVersion, name: str) -> str:
    return f"{namespace_of(code)}\\{name}".lstrip("\\")


def _header(project: MovingProject, move: Move) -> str:
    """With the old file's licence and `declare`."""
    code = project.code(move.source)
    namespace = namespace_of(code)
    if folder_of(move.source) != folder_of(move.destination) and namespace:
        namespace = namespace_for(project, move.destination, move.source) or namespace
    elif folder_of(move.source) != folder_of(move.destination):
        namespace = autoloaded_namespace(project, move.destination) or ""
    line = child(code.root, "namespace_definition")
    end = line.start_byte if line else name_edits.header_end(code, with_imports=False)
    tag = child(code.root, "php_tag")
    above = code.slice(tag.start_byte if tag else 0, end).replace("\r\n", "\n")
    if not line:
        above += "\n\n"
    return f"{above}namespace {namespace};\n" if namespace else f"{above.rstrip()}\n"


def _refuse_unmovable(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    for path in (move.source, move.destination):
        if not name_edits.has_plain_namespace(project.code(path)):
            raise CannotMoveError(f"{path} has several namespaces, or one in braces. Move the code with text edits.")
    there = project.code(move.destination)
    if not child(there.root, "php_tag") or children(there.root, "text_interpolation", "return_statement"):
        raise CannotMoveError(f"{move.destination} ends in `?>` or `return`, or has HTML. Choose another file.")
    for symbol in code.symbols(move.names):
        if symbol.parent is not None:
            raise cannot_stand_alone(symbol)
        span = _guarded(code, (symbol.start_byte, symbol.end_byte))
        if not any(within(node.start_byte, [span]) and not node.is_extra for node in code.root.named_children):
            raise CannotMoveError(f"`{symbol.name}` is defined under a condition, at {code.where(symbol.name_byte)}.")
        if any(one.parent is None and one != symbol and within(one.name_byte, [span]) for one in code.outline.symbols):
            raise shares_declaration(symbol.name)


def _spans(project: MovingProject, move: Move) -> list[Span]:
    code = project.code(move.source)
    return [_guarded(code, span) for span in spans_of(project, code, code.symbols(move.names))]


def _guarded(code: CodeVersion, span: Span) -> Span:
    """With the `if (!function_exists(...))` around it, if that holds nothing else."""
    for node in children(code.root, "if_statement"):
        body = node.child_by_field_name("body")
        inside = [one for one in body.named_children if not one.is_extra] if body else []
        is_guard = "_exists" in code.field(node, "condition") and not node.child_by_field_name("alternative")
        if is_guard and len(inside) == 1 and within(inside[0].start_byte, [span]):
            return node.byte_range
    return span


def _is_autoloaded(project: MovingProject, path: str, symbol: Symbol) -> bool:
    """A class in a file that is named after it; PSR-0 reads `_` as a folder's end."""
    if _kind(symbol) != "class":
        return False
    is_named = f"/{path}".endswith((f"/{symbol.name}.php", f"/{symbol.name.replace('_', '/')}.php"))
    if "_" in symbol.name and not namespace_of(project.code(path)):
        is_named = f"/{path}".endswith(f"/{symbol.name.replace('_', '/')}.php")
    return is_named and nearest(project, path, "composer.json") is not None


def _is_required(project: MovingProject, path: str) -> bool:
    manifest = nearest(project, path, "composer.json")
    if manifest and f'{relative(path, folder_of(manifest))}"' in text_of(project, manifest):
        return True
    pattern = re.compile(rb"(?:require|include)[^;]*\b%b\.php" % re.escape(stem_of(path).encode()))
    return any(pattern.search(project.content(other)) for other in project.holding(stem_of(path)))


def _defining_files(project: MovingProject, kind: Kind, full: str) -> list[str]:
    name = full.rpartition("\\")[2]
    found = []
    for path in project.holding(name):
        code = project.code(path)
        is_defined = any(_kind(symbol) == kind for symbol in code.symbols([name]))
        if is_defined and _full_name(code, name).lower() == full.lower():
            found.append(path)
    return found


def _refuse_taken(project: MovingProject, move: Move, symbol: Symbol, changes_namespace: bool) -> None:
    there = project.code(move.destination)
    old = _full_name(project.code(move.source), symbol.name)
    for entry in entries(there):
        if entry.kind == _kind(symbol) and entry.local.lower() == symbol.name.lower() and entry.full != old:
            raise name_clash(symbol.name, there.path)
    for path in _defining_files(project, _kind(symbol), _full_name(there, symbol.name)):
        if changes_namespace or path == there.path:
            raise name_clash(symbol.name, path)


def _carry(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    spans = _spans(project, move)
    imports = entries(code)
    used = [reference for reference in references(code) if within(reference.start, spans)]
    needs: list[UseEntry] = []
    edits = [edit for reference in used for edit in _spelling(project, move, reference, needs)]
    text = joined(code, spans, edits)
    if re.search(r"\b__(?:DIR|FILE)__\b", text) and folder_of(move.source) != folder_of(move.destination):
        raise CannotMoveError("It uses `__DIR__` or `__FILE__`, which would change. Choose a file beside this one.")
    if "__NAMESPACE__" in text and namespace_of(code) != namespace_of(project.code(move.destination)):
        raise CannotMoveError("It uses `__NAMESPACE__`, which would change. Choose a file of the same namespace.")
    project.edit(move.destination, [appended(project.code(move.destination), text)])
    for entry in needs:
        name_edits.add(project, move.destination, entry)
    _load_what_stays(project, move, spans, used)
    cut(project, move.source, spans)
    left = {name_edits.import_for(imports, reference) for reference in references(project.code(move.source))}
    for entry in filter(None, {name_edits.import_for(imports, reference) for reference in used} - left):
        name_edits.remove(project, move.source, entry)


def _spelling(project: MovingProject, move: Move, reference: NameReference, needs: list[UseEntry]) -> list[MoveEdit]:
    """What keeps a name's meaning in the new file: an import, which it adds to `needs`, or its full name."""
    code = project.code(move.source)
    there = project.code(move.destination)
    imports = entries(code)
    entry = name_edits.import_for(imports, reference)
    full = resolved(namespace_of(code), imports, reference)
    is_bare = "\\" not in reference.written
    if reference.written.startswith("\\") or (is_bare and not entry and reference.written in move.names):
        return []
    is_guess = not entry and (reference.is_doc or (is_bare and reference.kind != "class"))
    if is_guess and not _defining_files(project, reference.kind, full):
        theirs = resolved(namespace_of(there), entries(there), reference)
        is_hidden = name_edits.import_for(entries(there), reference) or there.symbols([reference.written])
        if reference.is_doc or not is_hidden or theirs == reference.written:
            return []
        full = reference.written
    is_global = reference.kind != "class" and "\\" not in full and not name_edits.import_for(entries(there), reference)
    if resolved(namespace_of(there), [*entries(there), *needs], reference) == full:
        return []
    if is_global and not entry and not there.symbols([full]):
        return []
    wanted = UseEntry(reference.kind, full)
    if entry:
        wanted = UseEntry(entry.kind, entry.full, entry.alias)
    if (entry or is_bare) and _is_free(there, wanted, needs):
        needs.append(wanted)
        return []
    return [MoveEdit(reference.start, reference.end, f"\\{full}")]


def _is_free(code: CodeVersion, wanted: UseEntry, pending: Sequence[UseEntry] = ()) -> bool:
    """Whether an import would change the meaning of no name in a file."""
    names = [entry.local for entry in (*entries(code), *pending) if entry.kind == wanted.kind]
    names += [symbol.name for symbol in code.outline.symbols if symbol.parent is None]
    names += [one.written.partition("\\")[0] for one in references(code) if one.kind == wanted.kind and not one.is_doc]
    return wanted.local.lower() not in map(str.lower, names)


def _load_what_stays(project: MovingProject, move: Move, spans: Sequence[Span], used: Sequence[NameReference]) -> None:
    """The new file may be loaded without the old one."""
    code = project.code(move.source)
    staying = [one for one in code.outline.symbols if one.parent is None and not within(one.name_byte, spans)]
    staying = [one for one in staying if not _is_autoloaded(project, move.source, one)]
    names = {reference.written.rpartition("\\")[2] for reference in used if not reference.is_doc}
    needed = [symbol.name for symbol in staying if symbol.name in names]
    for name in needed:
        if re.search(rf"\b(?:extends|implements|use)\s[^{{;]*\b{name}\b", joined(code, spans)):
            raise CannotMoveError(
                f"It would make a cycle that breaks the program: {move.source} -> {move.destination} -> {move.source}. "
                f"It needs `{name}` when it is declared. Move that along with it in the same plan."
            )
    is_loaded_alone = project.original(move.destination) or any(
        _is_autoloaded(project, move.destination, symbol) for symbol in code.symbols(move.names)
    )
    if needed and is_loaded_alone:
        _require(project, move.destination, move.source)


def _require(project: MovingProject, path: str, target: str) -> None:
    code = project.code(path)
    way = relative(target, folder_of(path))
    if not re.search(rb"(?:require|include)[^;]*/%b['\"]" % re.escape(way.encode()), code.data):
        refuse_second_load(project, path, target)
        quoted = way.replace("'", "\\'")
        project.edit(path, [paragraph_at(code, name_edits.header_end(code), f"require_once __DIR__ . '/{quoted}';")])


def _update_users(project: MovingProject, move: Move, symbol: Symbol) -> None:
    old = UseEntry(_kind(symbol), _full_name(project.code(move.source), symbol.name))
    new = UseEntry(old.kind, _full_name(project.code(move.destination), symbol.name))
    paths = project.holding(symbol.name)
    chosen = project.decide(symbol.name, [one for path in paths for one in _in_strings(project.code(path), old)])
    for path in paths:
        code = project.code(path)
        edits = []
        for place in (one for one in chosen if one.path == path):
            separator = "\\\\" if "\\\\" in code.slice(place.start, place.end) else "\\"
            edits.append(MoveEdit(place.start, place.end, new.full.replace("\\", separator)))
        project.edit(path, edits)
        _update_file(project, path, old, new)


def _in_strings(code: CodeVersion, old: UseEntry) -> list[MovePlace]:
    pattern = rb"""["']\\{0,2}(%b)(?=["':@])""" % rb"\\{1,2}".join(map(re.escape, old.full.encode().split(b"\\")))
    spans = [match.span(1) for match in re.finditer(pattern, code.data)]
    return [MovePlace(code.path, *span, name_edits.is_name_in_string(code.data, *span)) for span in spans]


def _update_file(project: MovingProject, path: str, old: UseEntry, new: UseEntry) -> None:
    code = project.code(path)
    imports = entries(code)
    namespace = namespace_of(code)
    direct = [entry for entry in imports if (entry.kind, entry.full.lower()) == (old.kind, old.full.lower())]
    found = []
    for reference in references(code):
        entry = name_edits.import_for(imports, reference)
        falls_back = old.kind != "class" and not entry and reference.written == old.full
        is_it = falls_back or resolved(namespace, imports, reference).lower() == old.full.lower()
        if reference.kind == old.kind and is_it and entry not in direct:
            found.append(reference)
    if not name_edits.has_plain_namespace(code) and code.spelled(new.local):
        raise CannotMoveError(f"{path} may use `{new.local}`, and has its namespaces in braces. Use text edits.")
    edits = [MoveEdit(one.start, one.end, f"\\{new.full}") for one in found if "\\" in one.written]
    is_home = _full_name(code, new.local) == new.full
    needs_import = any("\\" not in one.written for one in found) and not is_home
    # An import also stands for the namespace of its name, which does not move: `Cart\Item` beside `Cart`.
    prefixes = [entry.local for entry in direct] + ([new.local] if needs_import else [])
    for reference in references(code) if old.kind == "class" else ():
        first, backslash, _ = reference.written.partition("\\")
        if backslash and first in prefixes and reference not in found:
            edits.append(MoveEdit(reference.start, reference.end, f"\\{resolved(namespace, imports, reference)}"))
    project.edit(path, edits)
    if needs_import:
        name_edits.add(project, path, new)
    for entry in direct:
        if entry.alias or not is_home:
            name_edits.add(project, path, new._replace(alias=entry.alias))
        name_edits.remove(project, path, entry)
    left = {name_edits.import_for(imports, reference) for reference in references(project.code(path))}
    for entry in filter(None, {name_edits.import_for(imports, reference) for reference in found} - left):
        name_edits.remove(project, path, entry)
