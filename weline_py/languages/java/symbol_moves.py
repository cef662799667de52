"""move_symbol for Java: a top-level type, or a static member."""

import re
from collections.abc import Sequence

from tree_sitter import Node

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
    shares_declaration,
    within,
)
from weline_py.languages.common.move_setup import note_left_behind, note_now_run, set_up_behind
from weline_py.languages.common.move_text import appended, cut, indent_at, joined, reindented, spans_of
from weline_py.languages.java import import_edits, widening
from weline_py.languages.java.import_edits import JavaImport, bare_words, entries, is_bare, package_files
from weline_py.languages.java.module_names import declared_package, package_for
from weline_py.languages.java.moved_users import (
    follow_package,
    full_name,
    spelled_in,
    update_member_users,
    update_type_users,
)
from weline_py.languages.java.widening import access, declaration, level_between, modifiers, outside, with_access
from weline_py.languages.naming import stem_of
from weline_py.syntax.model import Symbol
from weline_py.syntax.nodes import child, children

_ALWAYS_STATIC = ("enum_declaration", "interface_declaration", "record_declaration", "annotation_type_declaration")
_TYPES = ("class_declaration", *_ALWAYS_STATIC)


def move_symbols(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    symbols = code.symbols(move.names)
    for symbol in symbols:
        _refuse_unmovable(project, move, symbol)
        _check_setup(project, code, symbol)
    is_new = not project.has(move.destination)
    if is_new:
        project.create(move.destination, _header(project, move))
    is_own_file = is_new and any(symbol.name == stem_of(move.destination) for symbol in symbols)
    kinds = {symbol.parent is None or (is_own_file and symbol.name == stem_of(move.destination)) for symbol in symbols}
    if len(kinds) > 1:
        raise CannotMoveError("A top-level type and a member cannot go to one file in one plan. Send two plans.")
    is_top_level = kinds.pop()
    if is_new and not is_top_level:
        _create_holder(project, move)
    for symbol in symbols:
        _refuse_taken(project, move, symbol, is_top_level)
    if not is_top_level:
        blocks = children(_holder(project, move).child_by_field_name("body"), "static_initializer")
        note_now_run(project, project.code(move.destination), blocks)
    _open_up(project, move)
    changes_package = bool(level_between(project, move.source, move.destination))
    holder = full_name(project, move.destination, stem_of(move.destination))
    for name in move.names:
        if "." in name:
            package = declared_package(project, move.destination)
            new_owner = package if is_top_level else holder
            update_member_users(project, move, name, _spans(project, move), new_owner)
        elif changes_package:
            update_type_users(project, move, name)
    _carry(project, move, is_top_level)
    code = project.code(move.source)
    for name in move.names:
        if "." not in name and bare_words(code, name):
            import_edits.add(project, move.source, JavaImport(full_name(project, move.destination, name)))
    if changes_package and is_top_level:
        follow_package(project, move, not code.outline.symbols)
    if not code.outline.symbols:
        project.delete(move.source)


def _spans(project: MovingProject, move: Move) -> list[Span]:
    code = project.code(move.source)
    return spans_of(project, code, code.symbols(move.names))


def _is_static(code: CodeVersion, node: Node) -> bool:
    in_interface = node.parent is not None and node.parent.type == "interface_body"
    is_implied = node.type in (*_ALWAYS_STATIC, "constant_declaration") or (in_interface and node.type in _TYPES)
    return is_implied or "static" in modifiers(code, node)


def _refuse_unmovable(project: MovingProject, move: Move, symbol: Symbol) -> None:
    code = project.code(move.source)
    node = declaration(code, symbol)
    if symbol.parent is None:
        if access(code, node) == "public" and symbol.name != stem_of(move.destination):
            raise CannotMoveError(f"The public type `{symbol.name}` must be in a file named {symbol.name}.java.")
    elif not _is_static(code, node) or symbol.name == "serialVersionUID":
        raise cannot_stand_alone(symbol)
    declarators = children(node, "variable_declarator")
    if len(declarators) > 1:
        raise shares_declaration(symbol.name)
    if declarators and "final" in modifiers(code, node) and not declarators[0].child_by_field_name("value"):
        raise CannotMoveError(f"`{symbol.name}` gets its value in a static block, which must be in its class.")
    if "native" in modifiers(code, node):
        raise CannotMoveError(f"`{symbol.name}` is native, and bound to the name of its class.")
    if "synchronized" in modifiers(code, node):
        owner = symbol.qualified_name.rpartition(".")[0]
        raise CannotMoveError(
            f"`{symbol.name}` is static and synchronized, so it locks its class, and would take another lock after "
            f"the move. Replace the modifier with a `synchronized ({owner}.class)` block first."
        )


def _check_setup(project: MovingProject, code: CodeVersion, symbol: Symbol) -> None:
    """A use of a member runs the static blocks of its class, and of no other."""
    node = declaration(code, symbol)
    if node.type in _TYPES:
        return
    blocks = children(node.parent, "static_initializer")
    if node.type == "field_declaration":
        statements = [one for block in blocks for one in descendants(block, "expression_statement")]
        for statement in statements:
            if re.match(rf"(?:\w+\.)?{re.escape(symbol.name)}\b", code.text(statement)):
                raise set_up_behind(code, symbol.name, statement.start_byte)
    note_left_behind(project, code, blocks)


def _header(project: MovingProject, move: Move) -> str:
    """The new file's package line, below the old file's licence."""
    code = project.code(move.source)
    package = package_for(project, move.destination, move.source)
    if not package:
        return ""
    licence = ""
    if line := child(code.root, "package_declaration"):
        licence = code.slice(0, line.start_byte).replace("\r\n", "\n").lstrip("\ufeff")
    return f"{licence}package {package};\n"


def _create_holder(project: MovingProject, move: Move) -> None:
    name = stem_of(move.destination)
    if not name.isidentifier():
        raise CannotMoveError(f"`{name}` cannot be the name of a Java class. Choose another file name.")
    project.edit(move.destination, [appended(project.code(move.destination), f"public final class {name} {{\n}}")])


def _holder(project: MovingProject, move: Move) -> Node:
    there = project.code(move.destination)
    symbols = there.symbols([stem_of(move.destination)])
    if not symbols or declaration(there, symbols[0]).type not in ("class_declaration", "record_declaration"):
        raise CannotMoveError(f"{move.destination} has no class of its own name to take a member.")
    return declaration(there, symbols[0])


def _refuse_taken(project: MovingProject, move: Move, symbol: Symbol, is_top_level: bool) -> None:
    there = project.code(move.destination)
    old = full_name(project, move.source, symbol.qualified_name)
    if any(entry.local == symbol.name and entry.path != old for entry in entries(there)):
        raise name_clash(symbol.name, there.path)
    if not is_top_level:
        _holder(project, move)
        meant = [one for word in bare_words(there, symbol.name) for one in project.meaning(there.path, word)]
        if there.symbols([f"{stem_of(there.path)}.{symbol.name}"]) or any(one.path != move.source for one in meant):
            raise name_clash(symbol.name, there.path)
        return
    for path in package_files(project, move.destination):
        if path != move.source and project.code(path).symbols([symbol.name]):
            raise name_clash(symbol.name, path)


def _open_up(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    spans = _spans(project, move)
    level = level_between(project, move.source, move.destination)
    moved = {move.source: spans}
    others = [path for path in package_files(project, move.source) if level and path != move.source]
    staying = {path: [(0, len(project.code(path).data))] for path in others} | {move.source: outside(code, spans)}
    inner = widening.needed(project, moved, staying, level, move.destination)
    edits = [*inner, *widening.needed(project, staying, moved, level, "")]
    for symbol in code.symbols(move.names):
        node = declaration(code, symbol)
        # It was inherited, or in reach from its package.
        if symbol.parent is not None and access(code, node) == "protected":
            edits.append((move.source, with_access(code, node, "public")))
    widening.apply(project, edits)
    there = project.code(move.destination)
    if "." not in move.names[0]:
        return
    for symbol in there.symbols([stem_of(move.destination)]):
        is_public = any(access(code, declaration(code, one)) == "public" for one in code.symbols(move.names))
        if (inner and level) or is_public:
            project.edit(there.path, [with_access(there, declaration(there, symbol), "public")])


def _carry(project: MovingProject, move: Move, is_top_level: bool) -> None:
    code = project.code(move.source)
    spans = _spans(project, move)
    words = [word for word in code.words(spans) if is_bare(code, word)]
    needs: list[JavaImport] = []
    edits = []
    for word in words:
        edits += _spelling(project, move, spans, word, needs)
    for symbol in code.symbols(move.names):
        edits += _modifier_edits(code, symbol, is_top_level)
    text = joined(code, spans, edits)
    there = project.code(move.destination)
    old_indent = indent_at(code, declaration(code, code.symbols(move.names)[0]).start_byte)
    if is_top_level:
        project.edit(there.path, [appended(there, reindented(text, old_indent, ""))])
    else:
        project.edit(there.path, [_into_class(there, _holder(project, move), text, old_indent, code, move)])
    for entry in needs:
        import_edits.add(project, move.destination, entry)
    for name in move.names:
        own = full_name(project, move.destination, f"{stem_of(there.path)}.{name.rpartition('.')[2]}")
        for is_static in (True, False):
            import_edits.remove(project, there.path, JavaImport(own, is_static))
    cut(project, move.source, spans)
    for name in dict.fromkeys(word.text for word in words):
        import_edits.drop_unused(project, move.source, name)


def _spelling(
    project: MovingProject, move: Move, spans: Sequence[Span], word: Word, needs: list[JavaImport]
) -> list[MoveEdit]:
    """What keeps a bare name's meaning in the new file: imports, which it adds to `needs`, and a qualifier."""
    code = project.code(move.source)
    found = project.meaning(code.path, word)
    if not code.is_code(word):
        found = [one for use in bare_words(code, word.text) for one in project.meaning(code.path, use)]
    imports = entries(code)
    named = [entry for entry in imports if entry.local == word.text]
    # A class's own head sees its nested types only through an import.
    needs += [entry for entry in named if any(f".{name}." in entry.path for name in move.names)]
    namesakes = [one for one in code.outline.symbols if one.name == word.text]
    if named and not any(declaration(code, one).type in _TYPES for one in namesakes) and _is_type_name(code, word):
        return _imported(project, move, word, named, needs)
    is_own = any(within(one.name_byte, spans) for one in namesakes)
    if any(one.path == code.path and within(one.symbol.name_byte, spans) for one in found) or (is_own and not found):
        return []
    is_local = any(one.path == code.path for one in found)
    if named and not is_local:
        return _imported(project, move, word, named, needs)
    if not found:
        is_type = word.text[0].isupper() and not word.text.isupper()
        needs += [entry for entry in imports if entry.local == "*" and (word.text[0].isupper() or entry.is_static)]
        if is_type and project.code(move.destination).symbols([word.text, f"{stem_of(move.destination)}.{word.text}"]):
            raise name_clash(word.text, move.destination)
        return []
    path, symbol = found[0]
    owner = symbol.qualified_name.rpartition(".")[0]
    if owner and not _needs_owner(project, code, spans, word, path, symbol):
        needs += [entry for entry in imports if entry.local == "*" and owner in entry.path]
        return []
    outermost, dot, inner = (owner or symbol.name).partition(".")
    written, wanted = spelled_in(project, move.destination, full_name(project, path, outermost))
    needs += [wanted] if wanted else []
    if not owner:
        return [MoveEdit(word.start, word.end, written)]
    return [MoveEdit(word.start, word.start, f"{written}{dot}{inner}.")]


def _is_type_name(code: CodeVersion, word: Word) -> bool:
    """A field may have a type's name, as in `Converter<URL> URL`."""
    return code.node_at(word.start, word.end).type == "type_identifier" or code.data.startswith(b"::new", word.end)


def _needs_owner(
    project: MovingProject, code: CodeVersion, spans: Sequence[Span], word: Word, path: str, symbol: Symbol
) -> bool:
    """Whether a member was in scope only through the class that the code leaves."""
    other = project.code(path)
    node = declaration(other, symbol)
    parent = code.node_at(word.start, word.end).parent
    if node.type == "enum_constant" and parent and parent.type == "switch_label":
        return False
    is_reachable = node.type == "enum_constant" or node.type in _TYPES or _is_static(other, node)
    leaves_class = any(
        one.parent is not None and one.start_byte == span[0] for one in code.outline.symbols for span in spans
    )
    return is_reachable and leaves_class


def _imported(
    project: MovingProject, move: Move, word: Word, named: Sequence[JavaImport], needs: list[JavaImport]
) -> list[MoveEdit]:
    there = project.code(move.destination)
    entry = named[0]
    own = full_name(project, there.path, stem_of(there.path))
    if entry.path in (own, f"{own}.{word.text}"):
        return []
    if entry.is_static:
        is_hidden = any(symbol.name == word.text for symbol in there.outline.symbols)
        if is_hidden:
            return [MoveEdit(word.start, word.end, entry.path)]
        needs += named
        return []
    written, wanted = spelled_in(project, there.path, entry.path)
    needs += [wanted] if wanted else []
    return [MoveEdit(word.start, word.end, written)]


def _modifier_edits(code: CodeVersion, symbol: Symbol, is_top_level: bool) -> list[MoveEdit]:
    node = declaration(code, symbol)
    present = modifiers(code, node)
    if symbol.parent is None:
        return []
    if is_top_level:
        edits = [
            MoveEdit(one.start_byte, one.end_byte + 1) for word, one in present.items() if word in ("static", "private")
        ]
        is_implied = access(code, node) == "public" and "public" not in present
        if is_implied:
            edits.append(with_access(code, node, "public"))
        return edits
    if node.parent is None or node.parent.type != "interface_body":
        return []
    # What an interface implies, a class must say.
    implied = [access(code, node), "static"]
    if node.type == "constant_declaration":
        implied.append("final")
    start = with_access(code, node, "public").start
    return [MoveEdit(start, start, "".join(f"{word} " for word in implied if word not in present))]


def _into_class(
    there: CodeVersion, holder: Node, text: str, old_indent: str, code: CodeVersion, move: Move
) -> MoveEdit:
    """A field goes above the first one that uses it, since fields are set in their order."""
    body = holder.child_by_field_name("body") or holder
    members = body.named_children
    new_indent = indent_at(there, members[0].start_byte) if members else old_indent
    text = reindented(text, old_indent, new_indent)
    names = [symbol.name for symbol in code.symbols(move.names) if symbol.kind in ("property", "constant", "variable")]
    for position, member in enumerate(members):
        is_eager = member.type in ("field_declaration", "static_initializer")
        if is_eager and any(word.text in names for word in there.words([member.byte_range])):
            earlier = [one for one in members[:position] if not one.is_extra]
            end = earlier[-1].end_byte if earlier else body.start_byte + 1
            return MoveEdit(end, end, f"\n{text}")
    end = len(there.data[: body.end_byte - 1].rstrip())
    closing = "" if b"\n" in there.data[end : body.end_byte] else "\n"
    opening = "\n\n" if members else "\n"
    return MoveEdit(end, end, opening + text + closing)
