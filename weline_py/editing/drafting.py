"""Resolve every operation against the old bytes, and build the new ones in memory."""

from collections.abc import Iterator

from weline_py.config import EditingSettings
from weline_py.editing.auto_run_files import unasked_run_notes
from weline_py.editing.draft import Draft, Rebase
from weline_py.editing.draft_builder import DraftBuilder
from weline_py.editing.failures import Failure, RefusalError, operations_error
from weline_py.editing.new_files import SplicesByPath, changes_of
from weline_py.editing.operations.base import Operation
from weline_py.editing.operations.move_file import moves_with_imports
from weline_py.editing.plan import EditPlan
from weline_py.editing.refactorings.file_moves import ImportUpdate, update_imports
from weline_py.editing.renaming.drafting import add_implied_renames, rename_notes
from weline_py.editing.renaming.rename_clashes import refuse_collisions
from weline_py.editing.spellings import git_notes
from weline_py.editing.splicing.copied_spans import with_carried
from weline_py.editing.splicing.deletions import close_gaps
from weline_py.editing.splicing.doc_and_decorators import keep_preambles
from weline_py.editing.splicing.guards import is_unchanged
from weline_py.editing.splicing.lost_definitions import harm_to_neighbours
from weline_py.editing.splicing.notebooks import refuse_symbol_operation
from weline_py.editing.splicing.splices import Splice, overlaps, spliced
from weline_py.errors import ErrorCode
from weline_py.regions import Source
from weline_py.workspace.private_keys import holds_private_key


def draft_plan(plan: EditPlan, draft: DraftBuilder, limits: EditingSettings) -> Draft:
    _apply_operations(draft)
    _find_conflicts(draft)
    if draft.failures:
        raise operations_error(plan, draft.failures)
    splices, splice_notes = _tidy_splices(draft)
    imports = _update_imports(plan, draft, splices)
    changes = changes_of(draft, splices, imports.contents, limits)
    _refuse_harm_to_neighbours(plan, draft, splices)
    root = draft.codebase.index.workspace.root
    return Draft(
        changes=changes,
        rebased=tuple(_rebases(draft)),
        notes=(
            *rename_notes(draft),
            *draft.notes,
            *git_notes(root, changes),
            *splice_notes,
            *unasked_run_notes(changes),
        ),
        renamed={renaming.symbol.name: renaming.new_name for renaming in draft.renamings},
        updated_moves=imports.moves,
        updated_signatures=draft.updated_signatures,
    )


def _apply_operations(draft: DraftBuilder) -> None:
    for operation in draft.operations:
        with draft.collecting(operation):
            refuse_symbol_operation(operation)
    refused = {failure.operation for failure in draft.failures}
    operations = [operation for operation in draft.operations if operation not in refused]
    for operation in sorted(operations, key=lambda operation: operation.stage):
        with draft.collecting(operation):
            _refuse_unfit_text(operation)
            operation.apply(draft)
    moves = moves_with_imports(operations)
    if moves and not draft.failures:
        with draft.collecting(moves[0]):
            add_implied_renames(moves, draft)


def _refuse_unfit_text(operation: Operation) -> None:
    text = operation.new_text
    if "\0" in text:
        message = "The new text holds a NUL character. Write it as an escape."
        raise RefusalError(ErrorCode.EDIT_BINARY_FORBIDDEN, message)
    if holds_private_key(text.encode()):
        message = "The new text holds a private key, so Weline could not show the file again. Ask the user to add it."
        raise RefusalError(ErrorCode.EDIT_PATH_DENIED, message)


def _find_conflicts(draft: DraftBuilder) -> None:
    """Finds what shows only once all operations are in: overlaps, a notebook's broken JSON, and names that collide."""
    for path, splices in draft.splices.items():
        source = draft.snapshot.source(path)
        splices[:] = with_carried(source.data, splices)
        draft.failures += _overlap_failures(source, splices)
    for path, splices in draft.splices.items():
        if draft.failures:
            return
        if notebook := draft.snapshot.notebook(path):
            draft.failures += notebook.damage(splices)
    if draft.failures:
        return
    for renaming in draft.renamings:
        with draft.collecting(renaming.operation):
            refuse_collisions(renaming, draft.splices, draft.layout.deleted, draft.snapshot)


def _overlap_failures(source: Source, splices: list[Splice]) -> Iterator[Failure]:
    pairs = {(one.operation, other.operation): other.start for one, other in overlaps(splices)}
    for pair, start in pairs.items():
        earlier, later = sorted(pair, key=lambda operation: operation.index)
        message = f"It overlaps {earlier.label} at {source.path}:{source.line_of(start)}. Make the two into one."
        yield Failure(later, RefusalError(ErrorCode.EDIT_RANGE_OVERLAP, message))


def _tidy_splices(draft: DraftBuilder) -> tuple[SplicesByPath, list[str]]:
    """A replaced symbol keeps its doc comment and decorators, and a deleted one takes its blank lines along."""
    tidied = {}
    notes = []
    for path, splices in draft.splices.items():
        source = draft.snapshot.source(path)
        with_preambles = keep_preambles(source, splices)
        notes += [f"{path}: {splice.note}" for splice in with_preambles if splice.note]
        tidied[path] = close_gaps(source, with_preambles)
    return tidied, list(dict.fromkeys(notes))


def _update_imports(plan: EditPlan, draft: DraftBuilder, splices: SplicesByPath) -> ImportUpdate:
    """Updates the imports of moved files. It runs last, so that it sees the imports which other operations write."""
    moves = moves_with_imports(draft.operations)
    if not moves:
        return ImportUpdate()
    edited = {path: spliced(draft.snapshot.source(path).data, own) for path, own in splices.items()}
    for path, content in draft.layout.created.items():
        if path not in draft.layout.leaving:
            edited[path] = content.encode()
    try:
        update = update_imports(moves, draft.folders, draft.codebase, edited)
    except RefusalError as refusal:
        raise operations_error(plan, [Failure(refusal.operation or moves[0], refusal)]) from refusal
    draft.notes += update.notes
    draft.notes += [folder.note for folder in draft.folders if folder.note]
    return update


def _refuse_harm_to_neighbours(plan: EditPlan, draft: DraftBuilder, splices: SplicesByPath) -> None:
    failures: list[Failure] = []
    for path, own in splices.items():
        failures += harm_to_neighbours(draft.snapshot.source(path), own)
    if failures:
        raise operations_error(plan, failures)


def _rebases(draft: DraftBuilder) -> Iterator[Rebase]:
    for path, splices in draft.splices.items():
        now = draft.snapshot.source(path).sha256
        for splice in splices:
            operation = splice.operation
            if operation.expected_file_sha256 and operation.path == path and not is_unchanged(operation, now):
                yield Rebase(path, operation.expected_file_sha256, now)
                break
