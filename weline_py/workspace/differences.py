"""The paths that differ between two states of the repository. No filter, text converter or external diff is run."""

import logging
import os
import stat
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from weline_py.errors import WelineError
from weline_py.platforms.paths import slashed
from weline_py.workspace.comparisons import STAGED, WORK_TREE, Comparison, comparison_for
from weline_py.workspace.git import git, try_git
from weline_py.workspace.old_versions import blob_id, blob_sizes_in, is_blob, read_blobs
from weline_py.workspace.staged import ask_about_index
from weline_py.workspace.submodules import SUBMODULE_MODE, recorded_submodules
from weline_py.workspace.worktree import Workspace, open_workspace

_log = logging.getLogger(__name__)
ON_DISK = "on disk"
_UNDONE_ON_A_BRANCH = "the change is committed or staged, but undone on the disk"
_UNDONE = "the change is staged, but undone on the disk. `staged` shows it"
_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
_REGULAR_FILE = "100644"
_LARGEST_HASHED = 64 << 20
_RECENT_BYTES = 4 << 20
# A blob never changes, and each page of a diff asks for the same ones.
_recent_blobs: LRUCache[tuple[Path, str], bytes] = LRUCache(_RECENT_BYTES, lambda data: len(data) + 200)
_recent_blobs_lock = threading.Lock()


class Difference(NamedTuple):
    path: str
    old_blob: str  # Empty where there was no file.
    new_blob: str  # The same, or ON_DISK.
    old_mode: str = ""
    new_mode: str = _REGULAR_FILE
    is_untracked: bool = False
    remark: str = ""  # Why it has no lines to show.


class GitReport(NamedTuple):
    """What git says of two states. It knows nothing of untracked files."""

    comparison: Comparison
    differences: list[Difference]
    submodules: Sequence[Difference] = ()  # Those with changes inside, where the head is the work tree.


def differences_of(workspace: Workspace, comparison: Comparison) -> list[Difference]:
    report = ask_git(workspace, comparison)
    if comparison.head != WORK_TREE:
        return report.differences
    return all_on_disk(workspace, report, staged_since(workspace, comparison.base), None)


def ask_git(workspace: Workspace, comparison: Comparison) -> GitReport:
    root = workspace.root
    base = comparison.base
    if comparison.head == STAGED:
        return GitReport(comparison, staged_since(workspace, base))
    if comparison.head != WORK_TREE:
        listing = git(root, "diff-tree", "-r", *_RAW, base, comparison.head, "--")
        return GitReport(comparison, list(_parsed(listing, "")))
    # The index walks the work tree at the same time, and git's threads would only take its core.
    settings = [*_without_filters(root), ("core.preloadIndex", "false")]
    listing = git(root, "diff-index", *_RAW, base, "--", settings=settings)
    on_disk = list(_parsed(listing, ON_DISK))
    return GitReport(comparison, on_disk, list(_submodules_with_changes(workspace)))


def staged_since(workspace: Workspace, base: str) -> list[Difference]:
    """Git's index has no one version of a file in conflict, so its new side is ON_DISK."""
    return list(_parsed(ask_about_index(workspace, "diff-index", "--cached", *_RAW, base, "--"), ""))


def all_on_disk(
    workspace: Workspace, report: GitReport, staged: Sequence[Difference], untracked: Sequence[str] | None
) -> list[Difference]:
    """Complete a report on the work tree. `untracked` spares git a walk, for a caller that has a fresh listing."""
    root = workspace.root
    if untracked is None:
        untracked = _untracked(workspace)
    found = {one.path: one for one in report.differences}
    for path in untracked:
        # After `git rm --cached`, a file is both deleted and untracked.
        deleted = found.get(path, Difference(path, "", ""))
        found[path] = deleted._replace(new_blob=ON_DISK, new_mode=_mode_on_disk(root / path), is_untracked=True)
    found = {path: one for path, one in found.items() if not _is_only_touched(root, one)}
    remark = _UNDONE_ON_A_BRANCH if report.comparison.commits else _UNDONE
    # Neither shows on the disk against the base, but `git status` lists both.
    for one in staged:
        found.setdefault(one.path, one._replace(remark=remark))
    for submodule in report.submodules:
        found.setdefault(submodule.path, submodule)
    return list(found.values())


def read_small_blobs(root: Path, blobs: Iterable[str], limit: int) -> dict[str, bytes]:
    """Those that this clone has, and that are not above the limit."""
    wanted = list(dict.fromkeys(blobs))
    with _recent_blobs_lock:
        found = {blob: _recent_blobs[root, blob] for blob in wanted if (root, blob) in _recent_blobs}
    read = _read_from_git(root, [blob for blob in wanted if blob not in found], limit)
    for blob, data in read.items():
        _keep_blob(root, blob, data)
    return {blob: data for blob, data in (found | read).items() if len(data) <= limit}


def remember_old_version(root: Path, data: bytes) -> None:
    """If git has these very bytes under SHA-1, a later diff need not ask for them."""
    _keep_blob(root, blob_id(data), data)


def _keep_blob(root: Path, blob: str, data: bytes) -> None:
    if len(data) < _RECENT_BYTES // 4:
        with _recent_blobs_lock:
            _recent_blobs[root, blob] = data


def _read_from_git(root: Path, blobs: list[str], limit: int) -> dict[str, bytes]:
    if not blobs:
        return {}
    listing = try_git(root, "cat-file", "--batch-check", stdin="\n".join([*blobs, ""]).encode()).stdout
    small = [blob for blob, size in blob_sizes_in(listing).items() if size <= limit]
    return dict(read_blobs(root, small))


def _parsed(listing: bytes, unhashed: str) -> Iterator[Difference]:
    """`unhashed` stands for the new side of a file that git has not hashed."""
    fields = os.fsdecode(listing).split("\0")
    for facts, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_blob, new_blob, status = facts.removeprefix(":").split()
        if not old_blob.strip("0"):
            old_blob = ""
        if status == "D":
            new_blob = ""
        elif unhashed or not new_blob.strip("0"):
            new_blob = ON_DISK
        yield Difference(path, old_blob, new_blob, old_mode, new_mode)


def _submodules_with_changes(workspace: Workspace) -> Iterator[Difference]:
    """Git would ask each with `git status`, which runs its filters."""
    root = workspace.root
    for path, commit in recorded_submodules(root).items():
        if (root / path).is_symlink() or not (root / path / ".git").exists():
            continue
        try:
            inner = open_workspace(root / path)
            if inner.root != root and differences_of(inner, comparison_for(inner, "HEAD")):
                yield Difference(path, commit, ON_DISK, SUBMODULE_MODE, SUBMODULE_MODE)
        except WelineError:  # Git cannot read it, and so knows of no change either.
            _log.debug("The submodule %s could not be compared", path, exc_info=True)


def _without_filters(root: Path) -> list[tuple[str, str]]:
    """Git would run a clean filter on a file that is as new as its index."""
    keys = os.fsdecode(try_git(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.").stdout).split("\0")
    drivers = {key.rpartition(".")[0] for key in keys if key}
    switches = (("clean", ""), ("process", ""), ("required", "false"))
    return [(f"{driver}.{name}", value) for driver in sorted(drivers) for name, value in switches]


def _untracked(workspace: Workspace) -> list[str]:
    scope = workspace.home_scope
    if scope and not scope.folder:
        return []  # The home folder is too large to walk.
    folders = [scope.folder] if scope and scope.folder else []
    listing = git(workspace.root, "ls-files", "-z", "--others", "--exclude-standard", "--", *folders)
    # A nested clone is listed with a slash, and has changes of its own.
    return [path for path in os.fsdecode(listing).split("\0")[:-1] if not path.endswith("/")]


def _mode_on_disk(file: Path) -> str:
    if file.is_symlink():
        return "120000"
    # Windows has no such bit, and `access` says yes there.
    return "100755" if sys.platform != "win32" and os.access(file, os.X_OK) else _REGULAR_FILE


def _is_only_touched(root: Path, difference: Difference) -> bool:
    """Git goes by a file's times here, since to look at its content it would have to run filters."""
    if difference.new_blob != ON_DISK or not difference.old_blob or difference.old_mode != difference.new_mode:
        return False
    file = root / difference.path
    try:
        status = file.lstat()
        if stat.S_ISLNK(status.st_mode):
            return is_blob(os.fsencode(slashed(os.readlink(file))), difference.old_blob)
        is_hashed = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_HASHED
        return is_hashed and is_blob(file.read_bytes(), difference.old_blob)
    except OSError:
        _log.debug("%s could not be read, so it counts as changed", file, exc_info=True)
        return False
