"""What a plan may do with names on a disk that ignores letter case or Unicode form."""

import posixpath
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from weline_py.editing.changes import Change
from weline_py.editing.failures import Failure, RefusalError
from weline_py.editing.operations.base import Operation, Relocation
from weline_py.editing.transactions.respelling import is_one_file, stored_path, twins_among
from weline_py.errors import ErrorCode
from weline_py.index import Index
from weline_py.languages.naming import folders_above, is_within
from weline_py.spelling import composed, folded, ignores_case
from weline_py.words.phrases import listed


def respelled_ends(root: Path, path: str, typed_old: str, typed_new: str) -> tuple[str, str] | None:
    """The old and new path of a move whose two names open the file at `path`; None if they are typed alike."""
    old_names = []
    new_names = []
    typed_olds = _names(typed_old)
    typed_news = _names(typed_new)
    names = path.split("/")
    for stored in reversed(stored_path(root, path).parts[-len(names) :]):
        old = new = names.pop()
        typed_as = typed_olds.pop() if typed_olds else old
        wanted = typed_news.pop() if typed_news else typed_as
        if wanted != typed_as and folded(wanted) == folded(old):
            new = wanted
            if composed(wanted) == composed(old):
                old = stored  # Only the form changes, and `path` has the composed one.
        old_names.append(old)
        new_names.append(new)
    if old_names == new_names:
        return None
    return "/".join(reversed(old_names)), "/".join(reversed(new_names))


def respellings(root: Path, operations: Iterable[Operation]) -> list[Relocation]:
    """The moves that only spell a file's name otherwise."""
    moves = [operation for operation in operations if isinstance(operation, Relocation)]
    return [move for move in moves if move.path != move.new_path and is_one_file(root, move.path, move.new_path)]


def two_spellings(root: Path, typed: Sequence[Operation], located: Sequence[Operation]) -> list[Failure]:
    """A failure for each operation that spells a file or folder otherwise than an earlier one does."""
    if not ignores_case(root):
        return []
    moves = respellings(root, located)
    ends = {folded(place) for move in moves for place in (move.path, *folders_above(move.path))}
    files = [(operation, "/".join(_names(path))) for operation in typed for path in operation.paths]
    failures = list(_clashes(root, [(operation, path) for operation, path in files if folded(path) not in ends]))
    # A path that exists has one spelling by now. What is yet to be made, or is being renamed, may have two.
    leaving = {move.path for move in moves}
    places = []
    for operation in located:
        for path in operation.paths:
            if path not in leaving:
                places += [(operation, place) for place in (path, *folders_above(path))]
    return failures or list(_clashes(root, places))


def renamed_folders(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The folders whose own name a respelling of a file changes, from the top down."""
    old_names = old.split("/")
    new_names = new.split("/")
    for depth in range(1, len(old_names)):
        if old_names[depth - 1] != new_names[depth - 1]:
            yield "/".join(old_names[:depth]), "/".join(new_names[:depth])


def partly_moved_folders(moves: Sequence[Relocation], index: Index, wait: float) -> Iterator[Failure]:
    """A folder has one spelling, so all its files move or none."""
    moved = {composed(move.path) for move in moves}
    folders = {pair: move for move in moves for pair in renamed_folders(move.path, move.new_path)}
    if not folders:
        return
    if not index.refresh(wait).complete:
        message = "The index is still being built, so the folder's files are unknown. Send the plan again in a moment."
        yield Failure(moves[0], RefusalError(ErrorCode.EDIT_SYMBOL_INDEX_UNAVAILABLE, message))
        return
    paths = [*index.paths(), *index.skipped()]
    for (old, new), move in folders.items():
        if any(is_within(path, composed(old)) for path in (*index.hidden(), *index.gaps())):
            message = f"{old} holds files that are hidden from agents, or not checked out. Ask the user to rename it."
            yield Failure(move, RefusalError(ErrorCode.EDIT_PATH_DENIED, message))
        elif staying := [path for path in paths if is_within(path, composed(old)) and path not in moved]:
            message = (
                f"{old} and {new} are one folder on this disk, and {listed(staying, 3)} would stay in it. "
                "Move the folder itself, with update_imports."
            )
            yield Failure(move, RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message))


def git_notes(root: Path, changes: Sequence[Change]) -> list[str]:
    """Git ignores case where the disk does, so a commit would keep the old name."""
    twins = twins_among(root, (change.path for change in changes))
    renames = {}
    for change in changes:
        old = change.moved_from
        if old and change.path in twins and composed(old) != composed(change.path):
            top, new = next(renamed_folders(old, change.path), (old, change.path))
            renames[top] = new
    if not renames:
        return []
    forget = f"git rm -r --cached --ignore-unmatch -- {shlex.join(renames)}"
    add = f"git add -- {shlex.join(renames.values())}"
    return [f"Git does not notice a change of case on this disk. To record it: `{forget}`, then `{add}`."]


def _names(typed: str) -> list[str]:
    return posixpath.normpath(typed.replace("\\", "/")).split("/")


def _clashes(root: Path, paths: Iterable[tuple[Operation, str]]) -> Iterator[Failure]:
    first_spellings: dict[str, str] = {}
    refused = set()
    for operation, path in paths:
        other = first_spellings.setdefault(folded(path), path)
        if other != path and operation.index not in refused and not _are_two(root, path, other):
            refused.add(operation.index)
            message = (
                f"{path} and {other} are one name on this disk. Use one spelling. "
                "To change a spelling, send a move_file in a plan of its own."
            )
            yield Failure(operation, RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message))


def _are_two(root: Path, path: str, other: str) -> bool:
    """Windows keeps the two Unicode forms apart, and can be told to heed case in one folder."""
    return (root / path).exists() and (root / other).exists() and not is_one_file(root, path, other)
