"""A move that changes only letter case or Unicode form, on a disk where both names open one file.

Filling the new path and removing the old would remove the file. So the name is changed in place, and then the bytes.
"""

import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from weline_py.editing.transactions import system
from weline_py.spelling import composed, folded, stored_name

_NAME_KEPT = "This disk does not keep that spelling of the name. Choose another name"


def twins_among(root: Path, paths: Iterable[str]) -> dict[str, str]:
    """Maps each path that opens the same file as another of the paths to that other path."""
    first_spellings: dict[str, str] = {}
    twins = {}
    for path in paths:
        other = first_spellings.setdefault(folded(path), path)
        if other != path and is_one_file(root, path, other):
            twins[path] = other
            twins[other] = path
    return twins


def is_one_file(root: Path, path: str, other: str) -> bool:
    """Whether two paths open one file or folder.

    It compares names, since some file systems give each spelling an inode number of its own.
    """
    if folded(path) != folded(other) or not (system.status(root / path) and system.status(root / other)):
        return False
    return stored_path(root, path) == stored_path(root, other)


def stored_path(root: Path, path: str) -> Path:
    place = root
    for name in path.split("/"):
        place /= stored_name(place, name)
    return place


def is_spelled(root: Path, path: str, twin: str) -> bool:
    """Whether the disk has `path`'s spelling wherever the two differ."""
    return not any(_misspelled(root, path, twin))


def respell(root: Path, path: str, twin: str, edit_id: str) -> list[Path]:
    """Give the file, and its folders, `path`'s spelling wherever the two differ. Returns the folders to sync."""
    folders = []
    for present, wanted in _misspelled(root, path, twin):
        system.rename(present, wanted)
        # Linux's own drivers and Wine see one file at both ends, and do nothing.
        if stored_name(wanted.parent, wanted.name) == present.name:
            system.rename(present, _third_name(wanted, edit_id))
            if not _leave_third_name(wanted, edit_id):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
        folders.append(wanted.parent)
    if not is_spelled(root, path, twin):
        raise OSError(errno.ENOTSUP, _NAME_KEPT, path)
    return folders


def leave_third_names(root: Path, paths: Iterable[str], edit_id: str) -> None:
    """Bring back each file or folder that an interrupted `respell` has left between its two renames."""
    first_spellings: dict[str, str] = {}
    for path in paths:
        if first_spellings.setdefault(folded(path), path) == path:
            continue
        place = root
        for name in path.split("/"):
            place /= name
            _leave_third_name(place, edit_id)


def _third_name(place: Path, edit_id: str) -> Path:
    digest = hashlib.sha256(os.fsencode(folded(place.name))).hexdigest()
    return place.with_name(f".weline-{edit_id[-16:]}-{digest[:12]}.moving")


def _leave_third_name(place: Path, edit_id: str) -> bool:
    third = _third_name(place, edit_id)
    if system.status(third) is None or system.status(place) or system.is_behind_link(third):
        return False
    system.rename(third, place)
    system.sync([place.parent])
    return True


def _misspelled(root: Path, path: str, twin: str) -> Iterator[tuple[Path, Path]]:
    """From the top down: a file or folder as it is spelled, and as it should be."""
    folder = root
    for name, other in zip(path.split("/"), twin.split("/"), strict=True):
        if name != other:
            stored = stored_name(folder, name)
            changes_form = composed(name) == composed(other)
            # HFS+ decomposes every name, so the form counts only where nothing else is to change.
            if stored != name and (changes_form or composed(stored) != composed(name)):
                yield folder / stored, folder / name
        folder /= name
