"""Tell from `current.lstat` alone whether a file or folder has changed."""

import os
import time
from collections.abc import Iterable
from operator import attrgetter

from weline_py.platforms import current

UNSETTLED = 0  # A stamp that matches no file, so that the next check reads the file again.
_SECOND = 1_000_000_000
_BATCH_FILES = 256
# ctime and inode catch a change that keeps both size and mtime.
_fields = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def stamp_of(status: os.stat_result) -> int:
    return hash(_fields(status))


def maybe_changed(prefix: str, paths: list[str], stamps: list[int]) -> list[str]:
    """The paths whose files no longer have these stamps. One that cannot be read brings its neighbours along."""
    suspects = []
    for start in range(0, len(paths), _BATCH_FILES):
        end = start + _BATCH_FILES
        suspects += _maybe_changed_in_batch(prefix, paths[start:end], stamps[start:end])
    return suspects


def _maybe_changed_in_batch(prefix: str, paths: list[str], stamps: list[int]) -> list[str]:
    # This loop over every file is a large part of a warm call, so it stays in C.
    statuses = map(current.lstat, map(prefix.__add__, paths))
    try:
        found = list(map(hash, map(_fields, statuses)))
    except OSError:
        return paths
    if found == stamps:
        return []
    return [path for path, stamp, now in zip(paths, stamps, found, strict=True) if stamp != now]


def is_coarse(status: os.stat_result) -> bool:
    """Whether the file system seems to count whole seconds."""
    return not status.st_ctime_ns % _SECOND


def settled_stamp(status: os.stat_result, read_at_ns: int | None = None) -> int:
    """A file that is written again within one tick of the file system's clock keeps its stamp."""
    now = time.time_ns()
    tick = 2 * _SECOND if is_coarse(status) else _SECOND // 25
    return UNSETTLED if (read_at_ns or now) - tick <= status.st_ctime_ns <= now + tick else stamp_of(status)


def stamps_by_file(files: Iterable[str], read_at_ns: int | None = None) -> dict[str, int | None]:
    """None for a file that is not there."""
    stamps: dict[str, int | None] = {}
    for file in files:
        try:
            stamps[file] = settled_stamp(current.stat(file), read_at_ns)
        except OSError:
            stamps[file] = None
    return stamps
