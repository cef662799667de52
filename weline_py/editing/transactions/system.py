"""Every call that an edit makes to the operating system. What differs between systems is in `platforms`."""

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from weline_py.editing.changes import Version
from weline_py.platforms import current


def status(path: Path) -> os.stat_result | None:
    """The status of the path itself, not of what it links to. None when nothing is there."""
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_plain_file(path: Path, found: os.stat_result) -> bool:
    return stat.S_ISREG(found.st_mode) and not is_behind_link(path)


def is_behind_link(path: Path) -> bool:
    return Path(os.path.realpath(path)) != path


def is_read_only(path: Path, found: os.stat_result) -> bool:
    # `access` alone says yes to root.
    return not found.st_mode & 0o222 or not os.access(path, os.W_OK)


def open_for_reading(path: Path) -> BinaryIO:
    return open(current.open_for_reading(path), "rb")


def read(path: Path) -> Version:
    with open_for_reading(path) as file:
        found = os.fstat(file.fileno())
        return Version(file.read(), stat.S_IMODE(found.st_mode), (found.st_uid, found.st_gid))


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except FileNotFoundError:
        return []


def write_new(path: Path, version: Version, attributes_of: Path | None = None) -> None:
    """Does not sync. The file gets the extended attributes of `attributes_of`, which include access lists."""
    initial_mode = 0o666 if version.mode is None else 0o600
    descriptor = current.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, initial_mode)
    try:
        _write_all(descriptor, version.data)
        if attributes_of:
            current.copy_attributes(attributes_of, path, descriptor)
        if version.owner:
            current.set_owner(descriptor, version.owner)
        if version.mode is not None:
            # This comes last, since a write or a change of owner clears the set-id bits.
            current.set_mode(path, descriptor, version.mode)
    finally:
        os.close(descriptor)


def append_synced(path: Path, data: bytes) -> None:
    descriptor = current.open(path, os.O_WRONLY | os.O_APPEND)
    try:
        _write_all(descriptor, data)
        current.sync_descriptor(descriptor)
    finally:
        os.close(descriptor)


def sync(paths: Iterable[Path]) -> None:
    """Flushes files or folders to the disk."""
    current.sync_all(list(paths))


def rename(source: Path, target: Path) -> None:
    current.rename(source, target)


def rename_to_free_name(source: Path, target: Path) -> None:
    """Raises FileExistsError where `rename` would replace."""
    current.rename_to_free_name(source, target)


def remove(path: Path) -> None:
    # On a read-only file system, `unlink` fails even for a file that is not there.
    if status(path):
        with suppress(FileNotFoundError):
            current.remove(path)


def folder_mode(path: Path) -> int | None:
    found = status(path)
    if found and stat.S_ISDIR(found.st_mode):
        return stat.S_IMODE(found.st_mode)
    return None


def make_folder(path: Path, mode: int | None = None) -> None:
    with suppress(FileExistsError):
        if mode is None:
            os.mkdir(path)
            return
        current.make_folder(path, mode | 0o700)  # The edit has yet to fill it.


def remove_folder_if_empty(path: Path) -> None:
    try:
        if status(path):
            current.remove_folder(path)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOENT, errno.ENOTDIR):
            raise


def open_lock_file(path: Path) -> BinaryIO:
    return open(current.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
