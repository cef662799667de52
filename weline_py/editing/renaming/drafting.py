"""Put renames into a draft: those that a plan asks for, and those that its moves imply."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from weline_py.editing.draft_builder import DraftBuilder
from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.move_file import MoveFile
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.refactorings.move_rules import implied_renames
from weline_py.editing.renaming.rename_clashes import Renaming
from weline_py.editing.renaming.renames import Renamer
from weline_py.editing.splicing.copied_spans import rewritten_parts
from weline_py.editing.splicing.splices import Splice


def add_rename(operation: RenameSymbol, draft: DraftBuilder) -> None:
    codebase = draft.codebase
    renamer = Renamer(codebase.index, codebase.graph, codebase.locator, draft.snapshot)
    source = draft.source(operation.path)
    renaming = renamer.rename(operation, source, _rewritten_by_others(draft), draft.layout.deleted)
    for path, splices in renaming.splices.items():
        notebook = draft.snapshot.notebook(path)
        if notebook:
            splices = notebook.in_json(splices)
        draft.add(draft.snapshot.source(path), splices)
    draft.renamings.append(renaming)
    _move_files(renaming, draft)


def add_implied_renames(moves: Sequence[MoveFile], draft: DraftBuilder) -> None:
    """Renames the types that must be named after their moved files."""
    for operation in implied_renames(moves, draft.codebase):
        try:
            add_rename(operation, draft)
        except RefusalError as refusal:
            message = (
                f"{operation.target_ref} must be named {operation.new_name}, after its file. "
                f"Add a rename_symbol that does so, and settle this there: {refusal.message}"
            )
            raise RefusalError(refusal.code, message, operation=operation) from refusal


def rename_notes(draft: DraftBuilder) -> Iterator[str]:
    for renaming in draft.renamings:
        yield from renaming.notes
        path = draft.layout.destination(renaming.source.path)
        if PurePosixPath(path).stem == renaming.symbol.name:
            yield f"{path} has the old name too; move_file renames a file."


def _rewritten_by_others(draft: DraftBuilder) -> dict[str, list[Splice]]:
    rewritten = {}
    for path, splices in draft.splices.items():
        if draft.snapshot.notebook(path):
            continue  # Its splices count the bytes of its JSON.
        parts = rewritten_parts(splices)
        rewritten[path] = [part for part in parts if not isinstance(part.operation, RenameSymbol)]
    return rewritten


def _move_files(renaming: Renaming, draft: DraftBuilder) -> None:
    """Moves the files that are named after the symbol, unless the plan moves or deletes them itself."""
    operation = renaming.operation
    locator = draft.codebase.locator
    moves = {old: new for old, new in renaming.moves.items() if old not in draft.layout.leaving}
    locator.resolve_all([*moves, *moves.values()])
    for old, new in moves.items():
        path, new_path = locator.ends_of_move(old, new)
        draft.layout.add(MoveFile(index=operation.index, op_id=operation.op_id, path=path, new_path=new_path))
