"""Open the Java types and members that a move puts out of their users' reach."""

from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    MoveEdit,
    MovingProject,
    Span,
    Word,
    within,
)
from weline_py.languages.java.module_names import declared_package
from weline_py.languages.naming import stem_of
from weline_py.syntax.model import Symbol
from weline_py.syntax.nodes import child

Parts = Mapping[str, Sequence[Span]]  # Of several files.
_LEVELS = ("private", "", "protected", "public")
_ALL_PUBLIC = ("interface_body", "annotation_type_body")


def declaration(code: CodeVersion, symbol: Symbol) -> Node:
    name = code.node_at(symbol.name_byte, symbol.name_byte + 1)
    node = name.parent or name
    if node.type == "variable_declarator" and node.parent:
        return node.parent
    return node


def modifiers(code: CodeVersion, node: Node) -> dict[str, Node]:
    holder = child(node, "modifiers")
    if not holder:
        return {}
    return {code.text(one): one for one in holder.children if not one.is_named}


def access(code: CodeVersion, node: Node) -> str:
    if stated := next((level for level in _LEVELS if level in modifiers(code, node)), ""):
        return stated
    is_implied = node.type == "enum_constant" or (node.parent is not None and node.parent.type in _ALL_PUBLIC)
    return "public" if is_implied else ""


def with_access(code: CodeVersion, node: Node, level: str) -> MoveEdit:
    present = modifiers(code, node)
    for old in _LEVELS:
        if old in present:
            return MoveEdit(present[old].start_byte, present[old].end_byte + 1, f"{level} ".lstrip())
    first = next(iter(present.values()), None) or next(one for one in node.children if one.type != "modifiers")
    return MoveEdit(first.start_byte, first.start_byte, f"{level} ".lstrip())


def needed(
    project: MovingProject, providers: Parts, users: Parts, level: str, new_path: str
) -> list[tuple[str, MoveEdit]]:
    """The edits that widen what `providers` declare and `users` use.

    `new_path` is the file that the providers go to, if they move.
    """
    words: dict[str, list[tuple[str, Word]]] = {}
    for path, spans in users.items():
        for word in project.code(path).words(spans):
            words.setdefault(word.text, []).append((path, word))
    edits: list[tuple[str, MoveEdit]] = []
    for path, spans in providers.items():
        code = project.code(path)
        for symbol in code.outline.symbols:
            if symbol.name not in words or not within(symbol.name_byte, spans):
                continue
            node = declaration(code, symbol)
            if _LEVELS.index(access(code, node)) >= _LEVELS.index(level):
                continue
            if any(_reaches(project, code, symbol, *place) for place in words[symbol.name]):
                edits += _opened(project, code, symbol, level, new_path)
    return edits


def _reaches(project: MovingProject, code: CodeVersion, symbol: Symbol, path: str, word: Word) -> bool:
    node = declaration(code, symbol)
    user = project.code(path)
    if not user.is_code(word) or (access(code, node) == "private" and path != code.path):
        return False
    if any(outer.type in ("block", "constructor_body") for outer in code.around(node)):
        return False
    if path == code.path and user.is_in(word, ["import_declaration"]):
        return False
    place = user.node_at(word.start, word.end)
    holders = [outer.type for outer in user.around(place)[:3]]
    if node.type.endswith("constructor_declaration"):
        is_enum = node.parent is not None and node.parent.type == "enum_body_declarations"
        is_extended = "superclass" in holders and access(code, node) != "protected"
        return not is_enum and (is_extended or "object_creation_expression" in holders or "method_reference" in holders)
    is_declared = place.parent is not None and place.parent.type == "method_declaration"
    if access(code, node) == "protected":
        is_inherited = is_declared or user.is_free(word) or user.data.endswith((b"this.", b"super."), 0, word.start)
        if is_inherited and (path != code.path or "static" not in modifiers(code, node)):
            return False
    found = project.meaning(path, word)
    if any(one.path == code.path and one.symbol.qualified_name == symbol.qualified_name for one in found):
        return True
    is_unknown = not found and not user.is_free(word) and user.data.endswith((b".", b"::"), 0, word.start)
    knows_owner = bool(user.spelled(symbol.qualified_name.rpartition(".")[0].rpartition(".")[2] or symbol.name))
    may_override = is_declared and node.type == "method_declaration" and access(code, node) != "private"
    return (is_unknown or may_override) and knows_owner


def _opened(
    project: MovingProject, code: CodeVersion, symbol: Symbol, level: str, new_path: str
) -> Iterator[tuple[str, MoveEdit]]:
    node = declaration(code, symbol)
    if symbol.parent is None and symbol.name != stem_of(new_path or code.path):
        raise CannotMoveError(f"`{symbol.name}` would have to be public, so give it a file of its own first.")
    yield code.path, with_access(code, node, level)
    if symbol.parent is not None and level == "public" and not new_path:
        owner = code.outline.symbols[symbol.parent]
        if access(code, declaration(code, owner)) != "public" and owner.qualified_name.startswith(stem_of(code.path)):
            yield from _opened(project, code, owner, level, new_path)
    if node.type != "method_declaration" or {"static", "private", "final"} & modifiers(code, node).keys():
        return
    # An override may not be less open than what it overrides.
    for place in project.uses(code.path, [symbol]):
        other = project.code(place.path)
        method = other.node_at(place.start, place.end).parent
        if method and method.type == "method_declaration" and access(other, method) not in ("public", "private"):
            yield place.path, with_access(other, method, level)


def apply(project: MovingProject, edits: Sequence[tuple[str, MoveEdit]]) -> None:
    for path in dict.fromkeys(path for path, _ in edits):
        project.edit(path, [edit for other, edit in edits if other == path])


def level_between(project: MovingProject, one: str, other: str) -> str:
    if declared_package(project, one) == declared_package(project, other):
        return ""
    return "public"


def outside(code: CodeVersion, spans: Sequence[Span]) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in span), len(code.data)]
    return list(zip(edges[::2], edges[1::2], strict=True))
