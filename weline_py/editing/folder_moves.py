"""Expand a move_file of a folder into one move for each file in it that git lists."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from weline_py.config import EditingSettings
from weline_py.editing.failures import RefusalError
from weline_py.editing.limits import refuse_above
from weline_py.editing.operations.base import FileOperation
from weline_py.editing.operations.create_file import CreateFile
from weline_py.editing.operations.move_file import MoveFile
from weline_py.editing.transactions.respelling import is_one_file
from weline_py.errors import ErrorCode
from weline_py.index import Index
from weline_py.languages.naming import folder_of, folders_above, is_within, name_of
from weline_py.platforms import current
from weline_py.platforms.paths import relative_path
from weline_py.spelling import Speller
from weline_py.words.phrases import counted, listed
from weline_py.workspace.exclusions import NOT_A_FILE, is_utf8

IGNORE_FILE = ".gitignore"


@dataclass(frozen=True)
class FolderMove:
    operation: MoveFile
    files: tuple[FileOperation, ...]
    note: str  # On what stays behind.


def expand_folder(operation: MoveFile, index: Index, limits: EditingSettings) -> FolderMove:
    spell = Speller(index.workspace.root).spell
    folder = spell(operation.path)
    if is_within(operation.new_path, operation.path):
        raise RefusalError(
            ErrorCode.EDIT_PLAN_CONFLICT, f"{folder} cannot be moved into itself. Choose a path outside it."
        )
    skipped = index.skipped()
    paths = sorted(path for path in (*index.paths(), *skipped) if is_within(path, folder))
    root = index.workspace.root
    on_disk = set()
    for parent, subfolders, names in os.walk(root / folder):
        inner = relative_path(parent, root)
        if ".git" in (*subfolders, *names) and any(is_within(path, inner) for path in paths):
            raise RefusalError(
                ErrorCode.EDIT_TARGET_INVALID, f"{inner} is a repository of its own. Ask the user to move it."
            )
        on_disk |= {f"{inner}/{name}" for name in names}
        linked = [name for name in subfolders if current.is_link(os.path.join(parent, name))]
        on_disk |= {f"{inner}/{name}" for name in linked}
        subfolders[:] = [name for name in subfolders if name not in linked]  # `walk` follows a junction.
    on_disk = set(map(spell, on_disk))
    if links := [path for path in paths if skipped.get(path) == NOT_A_FILE and os.path.lexists(root / path)]:
        message = f"A plan cannot move a link, and {folder} holds {listed(links, 5)}. Ask the user to move it."
        raise RefusalError(ErrorCode.EDIT_SYMLINK_FORBIDDEN, message)
    if any(is_within(path, folder) for path in (*index.hidden(), *index.gaps())):
        message = f"{folder} holds files that are hidden from agents, or not checked out. Ask the user to move it."
        raise RefusalError(ErrorCode.EDIT_PATH_DENIED, message)
    paths = [path for path in paths if path in on_disk]
    if not paths:
        raise RefusalError(
            ErrorCode.EDIT_TARGET_INVALID, f"{folder} holds no file that git lists. Name each file to move."
        )
    refuse_above(limits, "max_files", 2 * len(paths), f"With the old and the new path of each, {folder} counts as")
    endings = [path[len(folder) :] for path in paths]
    files = [replace(operation, path=operation.path + end, new_path=operation.new_path + end) for end in endings]
    rule_files = [file for file in files if name_of(file.path) == IGNORE_FILE]
    _refuse_arriving_exceptions([file for file in rule_files if not is_one_file(root, file.path, file.new_path)], root)
    note = ""
    staying = on_disk.difference(paths)
    if is_one_file(root, folder, operation.new_path):
        staying.clear()  # The folder itself is renamed, with all that it holds.
    if staying:
        note = f"Left in {folder}/: {counted(len(staying), 'file')} that git ignores."
    needed = [file for file in rule_files if any(is_within(path, folder_of(file.path)) for path in staying)]
    if needed:
        note += f" Copied, not moved, so that git still does: {listed([file.path for file in needed], 5)}."
    moved = [file for file in files if file not in needed]
    return FolderMove(operation, (*moved, *(_copy(file, root) for file in needed)), note)


def counterparts(moved: Iterable[tuple[str, str]], paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of an old folder and the new folder that takes its place, for the folders above `paths`."""
    folders = sorted({folder for path in paths for folder in folders_above(path)})
    for old, new in moved:
        yield from ((old + folder[len(new) :], folder) for folder in folders if is_within(folder, new))


def _copy(move: MoveFile, root: Path) -> CreateFile:
    data = (root / move.path).read_bytes()
    if not is_utf8(data):
        message = f"{move.path} must stay for what it ignores, and is not UTF-8. Ask the user to move the folder."
        raise RefusalError(ErrorCode.EDIT_ENCODING_UNSUPPORTED, message)
    return CreateFile.on_behalf_of(move, move.new_path, data.decode())


def _refuse_arriving_exceptions(rule_files: Sequence[MoveFile], root: Path) -> None:
    """A rule with `!` would also apply to what the destination holds already."""
    for file in rule_files:
        target = root / folder_of(file.new_path)
        if not target.is_dir() or not any(target.iterdir()):
            continue
        if any(line.startswith(b"!") for line in (root / file.path).read_bytes().splitlines()):
            message = f"As {file.new_path}, the `!` rules of {file.path} could expose ignored files. Use a new folder."
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)
