"""move_symbol: find what moves, let its language's rules edit a draft, and check the result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType

from weline_py.editing.failures import RefusalError
from weline_py.editing.locating import UNFINISHED_RENAME
from weline_py.editing.operations.move_symbol import MoveSymbol
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.refactorings.context import Codebase, Expansion
from weline_py.editing.refactorings.moving_project import MovingProject
from weline_py.editing.renaming.rename_clashes import whole_word
from weline_py.editing.splicing.targets import find_declarations
from weline_py.errors import ErrorCode
from weline_py.languages import language_of, part, title_of
from weline_py.languages.common.move_model import CannotMoveError, Move
from weline_py.languages.names import Spelling
from weline_py.languages.naming import UnnameableError, folders_above, is_within


def move_symbols(operations: Sequence[MoveSymbol], codebase: Codebase) -> Expansion:
    """Takes all the moves of a plan together, since they may use each other or share a file."""
    paths = [path for operation in operations for path in operation.paths]
    codebase.index.include([path for path in paths if codebase.snapshot.version(path)])
    codebase.locator.require_index(UNFINISHED_RENAME, anew=True)
    project = MovingProject(codebase, operations)
    groups = _groups(operations, codebase)
    for move, group in groups.items():
        project.operations = group
        with _reported_as(group[0]):
            _rules(move.source, codebase).move_symbols(project, move)
    # Only now, since a later move may undo the cycle of an earlier one.
    for move, group in groups.items():
        project.operations = group
        check = getattr(_rules(move.source, codebase), "refuse_cycles", None)
        with _reported_as(group[0]):
            if check:
                check(project, move)
    expansion = project.expansion()
    _refuse_renamed_names(expansion, codebase)
    return expansion


@contextmanager
def _reported_as(operation: MoveSymbol) -> Iterator[None]:
    try:
        yield
    except (CannotMoveError, UnnameableError) as error:
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, str(error), operation=operation) from error
    except RefusalError as refusal:
        refusal.operation = refusal.operation or operation
        raise


def _rules(path: str, codebase: Codebase) -> ModuleType:
    language = codebase.snapshot.source(path).language
    rules = part(language, "symbol_moves")
    if rules is None:
        raise CannotMoveError(
            f"Weline cannot move a symbol of {path}: it has no rules for the imports of {title_of(language)}. "
            "Use replace_symbol with an empty replacement, and create_file or insert_after_symbol."
        )
    return rules


def _groups(operations: Sequence[MoveSymbol], codebase: Codebase) -> dict[Move, list[MoveSymbol]]:
    """Symbols that go the same way move as one, so that they need not import each other."""
    routes: dict[tuple[str, str], dict[str, MoveSymbol]] = {}
    taken: dict[tuple[str, str], MoveSymbol] = {}
    ranks: dict[MoveSymbol, int] = {}
    for operation in operations:
        with _reported_as(operation):
            _refuse_paths(operation, codebase)
            source = codebase.snapshot.source(operation.path)
            symbol = find_declarations(operation, source)[0]
            name = symbol.qualified_name
            ranks[operation] = [one for one in source.outline.symbols if one.qualified_name == name].index(symbol)
            first = taken.setdefault((operation.path, name), operation)
            if first.new_path != operation.new_path:
                raise RefusalError(
                    ErrorCode.EDIT_PLAN_CONFLICT, f"{first.label} already moves {name}. Keep one of them."
                )
        routes.setdefault((operation.path, operation.new_path), {}).setdefault(name, operation)
    groups = {}
    for route, named in routes.items():
        group = list(named.values())
        groups[Move(*route, tuple(named), tuple(ranks[operation] for operation in group))] = group
    return groups


def _refuse_paths(operation: MoveSymbol, codebase: Codebase) -> None:
    source = codebase.snapshot.source(operation.path)
    rules = _rules(operation.path, codebase)
    if operation.new_path == operation.path:
        raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, f"{operation.target} is in {operation.path} already.")
    for path in operation.paths:
        other = codebase.layout.leaving.get(path) or codebase.layout.arriving.get(path)
        if other:
            message = f"{other.label} ({other.kind}) also has {path}. Send the two as separate plans."
            if not other.leaves:
                message = f"{other.label} creates {path}. Leave that out: move_symbol makes the file."
            raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message)
    _refuse_moving_folder(operation.new_path, codebase)
    present = codebase.snapshot.version(operation.new_path)
    content = present.data if present else b""
    theirs = part(language_of(operation.new_path, content), "symbol_moves")
    if theirs is None or theirs.move_symbols is not rules.move_symbols:
        raise CannotMoveError(
            f"{operation.new_path} is not a {title_of(source.language)} file. Give one in `new_path`."
        )
    if present and not codebase.index.has(operation.new_path):
        raise CannotMoveError(f"{operation.new_path} is not indexed, so its names are unknown. Choose another file.")


def _refuse_moving_folder(path: str, codebase: Codebase) -> None:
    """A folder's move takes only the files that it has now, so a new one would stay behind."""
    moves = {old: one for old, one in codebase.layout.leaving.items() if one.fills}
    if not moves:
        return
    for folder in filter(None, folders_above(path)):
        files = [file for file in codebase.index.paths() if is_within(file, folder)]
        if files and all(file in moves and not is_within(moves[file].fills, folder) for file in files):
            message = (
                f"{moves[files[0]].label} moves {folder} away, which is to hold {path}. Send the two as separate plans."
            )
            raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message)


def _refuse_renamed_names(expansion: Expansion, codebase: Codebase) -> None:
    """A rename reads the old bytes, so it would miss what a move writes."""
    texts = [splice.text for splices in expansion.splices.values() for splice in splices]
    texts += [content.encode() for content in expansion.created.values()]
    for operation in codebase.operations:
        if not isinstance(operation, RenameSymbol):
            continue
        found = codebase.index.find_uid(operation.symbol_uid) if operation.symbol_uid else None
        name = found.symbol.name if found else Spelling.parse(operation.target).parts[-1]
        if any(map(whole_word(name).search, texts)):
            message = f"{operation.label} renames `{name}`, which the moved text holds. Send the two as separate plans."
            raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message)
