"""change_signature: the declaration, its overrides and its calls, in every file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from weline_py.editing.failures import RefusalError
from weline_py.editing.locating import UNFINISHED_RENAME
from weline_py.editing.operations.base import Operation
from weline_py.editing.operations.change_signature import ChangeSignature
from weline_py.editing.refactorings.context import Codebase, Expansion
from weline_py.editing.refactorings.signature.bodies import refuse_unused_variables
from weline_py.editing.refactorings.signature.change import SignatureChange
from weline_py.editing.refactorings.signature.code_files import CodeFiles, SignatureFile
from weline_py.editing.splicing.copied_spans import with_carried
from weline_py.editing.splicing.splices import Splice, spliced
from weline_py.errors import ErrorCode
from weline_py.languages.common.signature_model import UnfitError


def change_signatures(operations: Sequence[ChangeSignature], codebase: Codebase) -> Expansion:
    """Takes all the changes of a plan together, since one call may be an argument of another."""
    known = {}
    for operation in operations:
        with _refusing(operation):
            source = codebase.snapshot.source(codebase.layout.origin(operation.path))
            known[source.path] = source.data
    codebase.index.include(list(known))
    codebase.locator.require_index(UNFINISHED_RENAME, anew=True)
    while True:
        files = CodeFiles(codebase, known)
        expansion = _expand(operations, files)
        read = _read(list(expansion.splices), codebase)
        # The graph reads the disk itself, and a file that is not locked yet may change between the two reads.
        if all(files.contents[path] == data for path, data in read.items()):
            return expansion
        known |= read


def _expand(operations: Sequence[ChangeSignature], files: CodeFiles) -> Expansion:
    changes: list[SignatureChange] = []
    dropped: defaultdict[str, list[Node]] = defaultdict(list)
    for operation in operations:
        with _refusing(operation):
            change = SignatureChange(operation, files)
            change.change_calls()
            _refuse_repeat(change, changes)
        changes.append(change)
        for path, nodes in change.dropped.items():
            dropped[path] += nodes
    expansion = Expansion()
    for change in changes:
        with _refusing(change.operation):
            change.change_declarations(dropped)
        _add(change, expansion)
    for path, splices in expansion.splices.items():
        if file := files.open(path):
            with _refusing(splices[0].operation):
                splices[:] = _finished(file, splices, dropped[path], files.codebase.splices.get(path, ()))
    return expansion


def _add(change: SignatureChange, expansion: Expansion) -> None:
    expansion.notes += change.notes
    for path, splices in change.splices.items():
        if splices:
            expansion.splices.setdefault(path, []).extend(splices)
    for one in [*change.declarations, change.target]:
        if one.definition:
            expansion.updated_signatures[one.file.path, one.definition.symbol.qualified_name] = one is change.target


def _finished(
    file: SignatureFile, splices: list[Splice], dropped: Sequence[Node], others: Sequence[Splice]
) -> list[Splice]:
    """The file's final splices.

    Those inside dropped arguments are left out, and the imports that only those arguments needed are removed.
    """
    staying = [one for one in splices if not any(_is_inside(one, node) for node in dropped)]
    if not file.rules.rejects_unused_variables:
        return staying
    refuse_unused_variables(file, dropped, others)
    after = spliced(file.data, with_carried(file.data, [*staying, *others]))
    for span in file.rules.orphaned_imports(file.reader.root, file.data, after):
        if not any(other.start < span.end and span.start < other.end for other in others):
            staying.append(Splice(splices[0].operation, *span, b""))
    return staying


def _is_inside(splice: Splice, node: Node) -> bool:
    """The splice that drops an argument may have just its span."""
    is_whole = (splice.start, splice.end) == node.byte_range
    return (
        node.start_byte < splice.end and node.start_byte <= splice.start <= splice.end <= node.end_byte and not is_whole
    )


def _refuse_repeat(change: SignatureChange, earlier: Sequence[SignatureChange]) -> None:
    own = {declaration.key for declaration in change.declarations}
    for other in earlier:
        if shared := [declaration for declaration in other.declarations if declaration.key in own]:
            message = f"{other.operation.label} changes the function at {shared[0].place} too. Make the two into one."
            raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message)


def _read(paths: list[str], codebase: Codebase) -> dict[str, bytes]:
    codebase.locator.resolve_all(paths)
    try:
        return {path: codebase.snapshot.source(codebase.locator.writable(path)).data for path in paths}
    except RefusalError as refusal:
        message = f"{refusal.message} It holds a use: name it in `exclude` to change the rest."
        raise RefusalError(refusal.code, message) from refusal


@contextmanager
def _refusing(operation: Operation) -> Iterator[None]:
    try:
        yield
    except UnfitError as error:
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, str(error), operation=operation) from error
    except RefusalError as refusal:
        refusal.operation = operation
        raise
