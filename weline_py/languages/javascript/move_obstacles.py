"""What stands in the way of moving a JavaScript or TypeScript symbol."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MovingProject,
    Span,
    cannot_stand_alone,
    descendants,
    within,
)
from weline_py.languages.common.move_text import (
    joined,
)
from weline_py.languages.javascript.declarations import (
    ScriptDeclarations,
    declarations,
    is_commonjs,
    is_module,
    is_script_file,
)
from weline_py.languages.javascript.import_edits import Form, bound, uses
from weline_py.languages.naming import folder_of, nearest, relative, text_of

_OWN_PLACE = re.compile(r"\b__dirname\b|\b__filename\b|\bimport\.meta\.(?:url|dirname|filename)\b")
_PACKAGE_TYPE = re.compile(r'"type"\s*:\s*"(module|commonjs)"')
JSX = ("jsx_element", "jsx_self_closing_element")


def refuse_inner(code: CodeVersion, move: Move) -> None:
    for path in (move.source, move.destination):
        if not is_script_file(path):
            raise CannotMoveError(f"{path} is a component, whose template may use its names. Use text edits.")
    statements = [found.statement.byte_range for found in moved_declarations(code, move)]
    for name, rank in zip(move.names, move.ranks, strict=True):
        for symbol in code.symbols([name])[rank : rank + 1]:
            if code.slice(0, symbol.name_byte).endswith("exports."):
                raise CannotMoveError(f"`{name}` is only a property of `exports`. Give it a declaration first.")
            if symbol.parent is not None or not within(symbol.name_byte, statements):
                raise cannot_stand_alone(symbol)


def moved_declarations(code: CodeVersion, move: Move) -> list[ScriptDeclarations]:
    return [found for found in declarations(code) if found.name in move.names]


def refuse_unmovable(project: MovingProject, move: Move, spans: Sequence[Span]) -> None:
    code = project.code(move.source)
    if not is_module(code) and not is_commonjs(code):
        raise CannotMoveError(f"{move.source} is a script, whose names are global. Move the code with text edits.")
    if any(name in bound(code) for name in move.names):
        raise CannotMoveError(f"`{move.names[0]}` is an import. Move the symbol from the file that defines it.")
    own = {found.name for found in declarations(code)}
    for name in own & {word.text for word in code.free_words(spans)} | set(move.names):
        for node in uses(code, name):
            if is_assigned(node) and within(node.start_byte, spans) != (name in move.names):
                where = code.where(node.start_byte)
                raise CannotMoveError(f"{where} assigns `{name}`, and an import cannot be assigned. Move both.")
    text = joined(code, spans)
    if (place := _OWN_PLACE.search(text)) and folder_of(move.source) != folder_of(move.destination):
        raise CannotMoveError(f"It uses `{place[0]}`, which would be another folder. Choose a file beside this one.")
    if is_commonjs(code) and any(word.text in ("exports", "module") for word in code.free_words(spans)):
        raise CannotMoveError("It uses its module's `exports`, which would be another object. Use text edits.")
    if has_jsx(code, spans) and move.destination.endswith("ts"):
        raise CannotMoveError(f"It holds JSX, which {move.destination} cannot. Choose a .tsx file.")


def is_assigned(node: Node) -> bool:
    while node.parent and node.parent.type in ("array_pattern", "object_pattern", "non_null_expression"):
        node = node.parent
    parent = node.parent
    if parent is None or parent.type == "update_expression":
        return parent is not None
    return parent.type.endswith("assignment_expression") and parent.child_by_field_name("left") == node


def has_jsx(code: CodeVersion, spans: Sequence[Span]) -> bool:
    return any(within(node.start_byte, spans) for node in descendants(code.root, *JSX))


def _fixed_form(project: MovingProject, path: str) -> Form | None:
    """The kind of module that a file's extension, or its package, prescribes."""
    if path.endswith((".mjs", ".cjs")):
        return "import" if path.endswith(".mjs") else "require"
    manifest = nearest(project, path, "package.json")
    if not manifest or not path.endswith(".js"):
        return None
    declared = _PACKAGE_TYPE.search(text_of(project, manifest))
    if declared is None:
        return None
    return "import" if declared[1] == "module" else "require"


def refuse_other_kind(project: MovingProject, move: Move, form: Form) -> None:
    there = project.code(move.destination)
    if len({path.endswith(("ts", "tsx")) for path in (move.source, move.destination)}) > 1:
        raise CannotMoveError(f"One of {move.source} and {move.destination} is TypeScript, and the other is not.")
    if move.source.endswith(".d.ts") != move.destination.endswith(".d.ts"):
        raise CannotMoveError(f"Only one of {move.source} and {move.destination} is a declaration file.")
    fixed = _fixed_form(project, move.destination)
    if fixed not in (None, form, _fixed_form(project, move.source)):
        raise CannotMoveError(
            f"Node loads only one of {move.source} and {move.destination} as CommonJS. Choose another file."
        )
    if sign := re.search(r"""[#?%'"\\]""", relative(move.destination, folder_of(move.source))):
        raise CannotMoveError(
            f"An import cannot name {move.destination}, because of its `{sign[0]}`. Choose another path."
        )
    if is_module(there) if form == "require" else is_commonjs(there):
        raise CannotMoveError(f"Only one of {move.source} and {move.destination} is CommonJS. Choose another file.")
    if project.original(move.destination) and declarations(there) and not (is_module(there) or is_commonjs(there)):
        raise CannotMoveError(f"{move.destination} is a script, whose names are global. Choose a module.")
