"""Notice a name that comes or goes in any folder that git looks into, at the cost of one `lstat` a folder."""

import logging
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from weline_py.platforms import current
from weline_py.spelling import listed_name
from weline_py.workspace.git import try_git
from weline_py.workspace.home import HomeScope
from weline_py.workspace.host_rules import RULE_ENTRIES
from weline_py.workspace.sparse import SKIPPED_TAG
from weline_py.workspace.stamps import UNSETTLED, is_coarse, settled_stamp, stamp_of

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Folder:
    stamp: int
    entries: int  # A hash of the names, and of which are folders.
    subfolders: tuple[str, ...]
    has_ignore_file: bool
    has_git_entry: bool
    has_rule_entry: bool


class Folders:
    """A folder is named by its path from the root, with a closing slash; the root is ""."""

    def __init__(self, root: Path, scope: HomeScope | None) -> None:
        self._root = root
        self._scope = scope
        self.unreadable: list[str] = []  # As of the survey.
        self._prefix = os.path.join(root, "")
        self._known: dict[str, _Folder] = {}
        self._is_sure = False

    def are_unchanged(self) -> bool:
        """Since the survey. Saving a file by a rename changes its folder's stamp, but not the names in it."""
        try:
            for name, known in self._known.items():
                if stamp_of(status := current.lstat(self._prefix + name)) != known.stamp:
                    if (now := self._read(name, status)).entries != known.entries:
                        return False
                    known.stamp = now.stamp
        except OSError:
            return False
        return self._is_sure

    def stamps(self) -> dict[str, int]:
        """While each folder still has its stamp, `are_unchanged` holds."""
        if not self._is_sure:
            return {"": UNSETTLED}
        return {name: known.stamp for name, known in self._known.items()}

    def survey(self, listed: Collection[str], listed_at_ns: int) -> list[str]:
        """Learn the folders as they were when git began to list their files.

        Returns the files in them that decide what git lists.
        """
        before = self._known
        self._known = {}
        self._is_sure = True
        holding = _with_ancestors({path[: path.rfind("/", 0, -1) + 1] for path in listed})
        if self._scope and self._scope.folder:
            holding |= _with_ancestors({self._scope.folder})
        self.unreadable = []
        queue = [""]
        while queue:
            # These hold no listed file. Unless one is ignored, a file may yet come there.
            others: list[str] = []
            for name in queue:
                folder = self._visit(name, before.get(name), listed_at_ns)
                # Git lists a nested clone by its own name, with a slash, and a submodule without.
                if folder and name not in listed and name[:-1] not in listed:
                    for inner in (f"{name}{subfolder}/" for subfolder in folder.subfolders):
                        if inner in holding:
                            queue.append(inner)
                        elif self._scope is None or self._scope.serves_untracked(inner):
                            others.append(inner)
            queue = self._not_ignored(others)
        rules = [f"{name}.gitignore" for name, folder in self._known.items() if folder.has_ignore_file]
        rules += [f"{name}.git/HEAD" for name, folder in self._known.items() if folder.has_git_entry]
        return [self._prefix + rule for rule in rules]

    def hold(self, path: str) -> bool:
        """Whether its folder is there, and is reached through no link."""
        return path[: path.rfind("/") + 1] in self._known

    def repositories(self) -> list[str]:
        """The folders below the root that have a `.git` of their own."""
        return [name for name, folder in self._known.items() if name and folder.has_git_entry]

    def with_rules(self) -> list[str]:
        """The folders that may have a host's rule files, be those ignored or not."""
        return [name for name, folder in self._known.items() if folder.has_rule_entry]

    def _visit(self, name: str, before: _Folder | None, listed_at_ns: int) -> _Folder | None:
        try:
            status = current.lstat(self._prefix + name)
            folder = before if before and before.stamp == stamp_of(status) else self._read(name, status)
        except OSError as error:
            _log.debug("The folder %r could not be listed", name, exc_info=True)
            if isinstance(error, PermissionError):
                self.unreadable.append(name)
            self._is_sure = False
            return None
        self._is_sure &= settled_stamp(status, listed_at_ns) != UNSETTLED
        self._known[name] = folder
        return folder

    def _read(self, name: str, status: os.stat_result) -> _Folder:
        # A file system that counts whole seconds, such as FAT or one over a network, may not stamp folders at all.
        stamp = UNSETTLED if is_coarse(status) else settled_stamp(status)
        os.lstat(f"{self._prefix}{name}.")  # Fails in a folder whose names can be listed, but not opened.
        with os.scandir(self._prefix + name) as scan:
            entries = {entry.name: current.is_plain_folder(entry) for entry in scan}
        stored = [inner for inner, is_folder in entries.items() if is_folder and inner != ".git"]
        subfolders = tuple(listed_name(self._prefix + name, inner) for inner in stored)
        digest = hash(frozenset(entries.items()))
        has_rule_entry = any(entry in entries for entry in RULE_ENTRIES)
        return _Folder(stamp, digest, subfolders, ".gitignore" in entries, ".git" in entries, has_rule_entry)

    def _not_ignored(self, names: list[str]) -> list[str]:
        # With a closing slash, `a/*` would match `a` itself.
        ignored = ignored_among(self._root, [name[:-1] for name in names])
        return [name for name in names if name[:-1] not in ignored]


def ignored_among(root: Path, paths: Collection[str]) -> set[str]:
    """They need not exist."""
    if not paths:
        return set()
    # `./` keeps a name from being read as pathspec magic.
    spelled = {os.fsencode(f"./{path}"): path for path in paths}
    command = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z")
    ignored = try_git(root, *command, stdin=b"\0".join(spelled) + b"\0").stdout.split(b"\0")
    return {spelled[spelling] for spelling in ignored if spelling in spelled}


def _with_ancestors(folders: set[str]) -> set[str]:
    found = {""}
    for folder in folders:
        while folder not in found:
            found.add(folder)
            folder = folder[: folder.rfind("/", 0, -1) + 1]
    return found


def not_checked_out(root: Path) -> set[str]:
    """The files that a sparse checkout leaves out, and their folders."""
    entries = os.fsdecode(try_git(root, "ls-files", "-t", "-z").stdout).split("\0")
    files = {entry[2:] for entry in entries if entry.startswith(SKIPPED_TAG)}
    return files | {
        folder[:-1] for folder in _with_ancestors({path[: path.rfind("/") + 1] for path in files}) if folder
    }
