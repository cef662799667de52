"""What a Python module does while it is imported."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from weline_py.languages.common.move_cycles import LoadStep, refuse_breaking_cycle
from weline_py.languages.common.move_model import CannotMoveError, CodeVersion, Move, MovingProject, Word
from weline_py.languages.common.move_text import paragraph_at
from weline_py.languages.naming import folders_above, join
from weline_py.languages.python import import_edits
from weline_py.languages.python.import_edits import STATEMENTS, entries, is_typing_block

_COMPOUND = ("if_statement", "try_statement", "with_statement", "block", "else_clause", "elif_clause")


def refuse_cycles(project: MovingProject, move: Move) -> None:
    try:
        _load_on_paper(project, move)
    except CannotMoveError as refusal:
        # It is enough where the package always loads the old module first.
        if not _import_late(project, move):
            raise
        try:
            _load_on_paper(project, move)
        except CannotMoveError:
            raise refusal from None
        project.note(f"{move.source} and {move.destination} import each other, so the first does it further down.")


def _import_late(project: MovingProject, move: Move) -> bool:
    """Puts the old module's import of the moved names right above the first statement that needs them."""
    present = [one for one in entries(project.code(move.source)) if one.wanted.name in move.names]
    present = [one for one in present if one.level == "top"]
    if not present:
        return False
    for entry in present:
        import_edits.remove(
            project, move.source, next(one for one in entries(project.code(move.source)) if one == entry)
        )
    code = project.code(move.source)
    names = ", ".join(entry.wanted.item for entry in present)
    line = f"from {present[0].wanted.module} import {names}  # noqa: E402"
    user = first_user(code, move.names)
    project.edit(move.source, [paragraph_at(code, end_above(code, user), line, gap=2)])
    return True


def first_user(code: CodeVersion, names: Collection[str]) -> Node | None:
    """The first statement that needs one of the names while the module loads, or that runs it as a program."""
    for node in code.root.named_children:
        if "__name__" in code.field(node, "condition") or eager_names(code, node) & set(names):
            return node
    return None


def end_above(code: CodeVersion, statement: Node | None) -> int:
    """Where the code above a statement and its comments ends. For None, the end of the file."""
    if statement is None:
        return len(code.data)
    above = statement.prev_named_sibling
    while above and above.is_extra and above.start_point[1] == 0:
        above = above.prev_named_sibling
    return above.end_byte if above else 0


def _load_on_paper(project: MovingProject, move: Move) -> None:
    refuse_breaking_cycle(project, move, _steps, lambda path: _loads(project, path))


def defers_annotations(code: CodeVersion) -> bool:
    futures = (node for node in code.root.named_children if node.type == "future_import_statement")
    return any("annotations" in code.text(node) for node in futures)


def eager_nodes(code: CodeVersion, statement: Node) -> Iterator[Node]:
    """The names and attributes that running a statement reads, also in the file's functions that it calls."""
    skips_types = defers_annotations(code)
    pending = [statement]
    called = set()
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "attribute"):
            yield node
        if (node.type == "type" and skips_types) or node.type in STATEMENTS or is_typing_block(code, node):
            continue
        if node.type in ("call", "decorator") and (name := code.text(node.named_children[0])) not in called:
            called.add(name)
            pending += _bodies(code, name)
        is_function = node.type in ("function_definition", "lambda")
        body = node.child_by_field_name("body") if is_function else None
        pending += [child for child in node.named_children if child != body]


def eager_names(code: CodeVersion, statement: Node) -> set[str]:
    words = (Word(code.text(n), *n.byte_range) for n in eager_nodes(code, statement) if n.type == "identifier")
    return {word.text for word in words if code.is_free(word)}


def _bodies(code: CodeVersion, name: str) -> list[Node]:
    if not name.isidentifier() or f"def {name}(".encode() not in code.data:
        return []
    definitions = (node.child_by_field_name("definition") or node for node in code.root.named_children)
    functions = (
        node for node in definitions if node.type == "function_definition" and code.field(node, "name") == name
    )
    bodies = [node.child_by_field_name("body") for node in functions]
    return [body for body in bodies if body]


def _loads(project: MovingProject, path: str) -> list[LoadStep]:
    """A module's packages come first."""
    packages = [join(folder, "__init__.py") for folder in folders_above(path) if folder]
    return [LoadStep("load", file) for file in (*reversed(packages), path) if project.has(file)]


def loaded_statements(code: CodeVersion, node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type not in _COMPOUND:
            yield child
        elif not is_typing_block(code, child) and "__name__" not in code.field(child, "condition"):
            yield from loaded_statements(code, child)


def _steps(project: MovingProject, code: CodeVersion) -> Iterator[LoadStep]:
    modules: dict[str, str] = {}
    for statement in loaded_statements(code, code.root):
        if statement.type in STATEMENTS:
            yield from _import_steps(project, code, statement, modules)
            continue
        for node in eager_nodes(code, statement) if modules else ():
            if file := modules.get(code.field(node, "object")):
                yield LoadStep("need", file, code.field(node, "attribute"))
        declared = statement.child_by_field_name("definition") or statement
        if statement.type == "expression_statement":
            declared = statement.named_children[0]
        if name := code.field(declared, "name") or code.field(declared, "left"):
            yield LoadStep("define", name=name)


def _import_steps(
    project: MovingProject, code: CodeVersion, statement: Node, modules: dict[str, str]
) -> Iterator[LoadStep]:
    for entry in entries(code, statement):
        wanted = entry.wanted
        own = project.imported_files(code.path, wanted.module)[:1]
        for file in project.imported_files(code.path, wanted.module, wanted.name or None)[:1]:
            yield from _loads(project, file)
            if wanted.name and [file] == own:
                yield LoadStep("need", file, wanted.name)
            else:
                modules[wanted.alias or wanted.name or wanted.module] = file
        yield LoadStep("define", name=wanted.local)
