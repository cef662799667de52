"""The files that git tracks or does not ignore. Git is asked again only when its answer may have changed."""

import logging
import os
import time
from collections.abc import Collection
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.platforms import current
from weline_py.spelling import Speller
from weline_py.workspace.folders import Folders
from weline_py.workspace.git import git, try_git
from weline_py.workspace.globs import escape_glob
from weline_py.workspace.home import HomeScope
from weline_py.workspace.sparse import SKIPPED_TAG
from weline_py.workspace.stamps import UNSETTLED, stamps_by_file
from weline_py.workspace.submodules import recorded_submodules
from weline_py.workspace.worktree import Workspace

_log = logging.getLogger(__name__)
_UNTRACKED_TAG = "? "
_NONE: list[str] = []
_GIT_FILES = ("HEAD", "index", "info/exclude", "config", "config.worktree")


class Listing:
    def __init__(self, root: Path, scope: HomeScope | None = None) -> None:
        """Untracked files are listed only where `scope` serves them."""
        self._root = root
        self._scope = scope
        self._folders = Folders(root, scope)
        self._gaps: dict[str, str] = {}
        self._rule_folders: list[str] = []
        self._has_failed = False
        self._rules: dict[str, int | None] = {}  # The stamps of the files that decide what git lists.
        self._own: list[str] = []
        self._untracked: list[str] = []
        self._submodules: dict[str, Listing] = {}
        self._parts: list[list[str]] = []
        self._paths: list[str] = []

    @classmethod
    def of(cls, workspace: Workspace) -> "Listing":
        return cls(workspace.root, workspace.home_scope)

    def gaps(self) -> dict[str, str]:
        """What belongs to the work tree and was not in the last `paths`, with the reason. A folder ends in a slash."""
        if self._has_failed:
            return {"": "submodule that git cannot read"}
        gaps = dict(self._gaps)
        for name, submodule in self._submodules.items():
            gaps |= {f"{name}/{path}": why for path, why in submodule.gaps().items()}
        return gaps

    def untracked(self) -> list[str] | None:
        """As of the last `paths`, without nested clones. None in the home folder, of which only parts are listed."""
        return None if self._scope else self._untracked

    def rule_folders(self) -> list[str]:
        """The folders that may have a host's rule files, as of the last `paths`."""
        folders = list(self._rule_folders)
        for name, submodule in self._submodules.items():
            folders += [f"{name}/{folder}" for folder in submodule.rule_folders()]
        return folders

    def folder_stamps(self) -> dict[str, int]:
        """As of the last `paths`. The root is "", and any other folder ends in a slash."""
        stamps = self._folders.stamps()
        for name, submodule in self._submodules.items():
            stamps |= {f"{name}/{folder}": stamp for folder, stamp in submodule.folder_stamps().items()}
        return stamps

    def paths(self, *, checks_folders: bool = True) -> list[str]:
        """Relative to the root, those of checked-out submodules included. Some may be gone from the disk.

        While they stay the same, so does the list object. A caller who does not have the folders checked must then
        compare `folder_stamps` with the disk.
        """
        if not self._has_same_rules() or (checks_folders and not self._folders.are_unchanged()):
            self._ask_git()
        parts = [self._own]
        for submodule in self._submodules.values():
            parts.append(submodule._paths_if_sound(checks_folders=checks_folders))
        if list(map(id, parts)) != list(map(id, self._parts)):
            inner = zip(self._submodules, parts[1:], strict=True)
            self._parts = parts
            self._paths = self._own + [f"{name}/{path}" for name, paths in inner for path in paths]
        return self._paths

    def _has_same_rules(self) -> bool:
        rules = self._rules
        return bool(rules) and UNSETTLED not in rules.values() and stamps_by_file(rules) == rules

    def _ask_git(self) -> None:
        self._rules = {}
        started = time.time_ns()
        # Where the disk ignores case, git lists a renamed file by the name that it was added with.
        spell = Speller(self._root).spell
        entries = [entry[:2] + spell(entry[2:]) for entry in self._entries()]
        paths = dict.fromkeys(entry[2:] for entry in entries)  # A conflict is listed once for each side.
        rule_files = [*self._folders.survey(paths, started), *self._settings_files()]
        linked = list(map(spell, recorded_submodules(self._root)))
        present = [name for name in linked if self._is_checked_out(name)]
        self._submodules = {name: self._submodules.get(name) or self._listing_of(name) for name in present}
        skipped = (entry[2:] for entry in entries if entry.startswith(SKIPPED_TAG))
        absent = [path for path in skipped if not os.path.lexists(os.path.join(self._root, path))]
        left_out = {*linked, *absent}
        own = [path for path in filter(self._folders.hold, paths) if not path.endswith("/") and path not in left_out]
        if own != self._own:
            self._own = own
        others = (entry[2:] for entry in entries if entry.startswith(_UNTRACKED_TAG))
        self._untracked = [path for path in others if not path.endswith("/")]
        self._gaps = self._find_gaps(paths, linked, absent)
        self._rule_folders = self._folders.with_rules()
        self._rules = stamps_by_file(rule_files, started)

    def _entries(self) -> list[str]:
        """Each is a tag, a space and a path. `git status` would run the repository's filters; this runs nothing."""
        command = ("ls-files", "-z", "-t", "--exclude-standard")
        scope = self._scope
        if scope is None:
            listing = git(self._root, *command, "--cached", "--others")
        else:
            listing = git(self._root, *command, "--cached")
            if scope.home:
                listing += git(self._root, *command, "--others", f"--exclude=/{escape_glob(scope.home)}")
            if scope.folder:
                listing += git(self._root, *command, "--others", "--", scope.folder)
        return os.fsdecode(listing).split("\0")[:-1]

    def _find_gaps(self, paths: Collection[str], linked: list[str], absent: list[str]) -> dict[str, str]:
        gaps = dict.fromkeys(absent, "outside the sparse checkout")
        for name in linked:
            if name not in self._submodules and name not in gaps:
                gaps[f"{name}/"] = "submodule that is not checked out"
        for name in self._folders.repositories():
            # Git lists a nested clone with a slash, and one that was added without `git submodule` without.
            if name in paths or (name[:-1] in paths and name[:-1] not in self._submodules):
                gaps[name] = "nested clone"
        return gaps | dict.fromkeys(self._folders.unreadable, "unreadable folder")

    def _is_checked_out(self, name: str) -> bool:
        folder = self._root / name
        return self._folders.hold(name) and os.path.exists(folder / ".git") and not current.is_link(folder)

    def _listing_of(self, submodule: str) -> "Listing":
        is_open = self._scope is None or self._scope.serves_untracked(f"{submodule}/")
        return Listing(self._root / submodule, None if is_open else HomeScope(None))

    def _paths_if_sound(self, *, checks_folders: bool) -> list[str]:
        """A submodule that git cannot read does not keep the rest of the repository from being served."""
        try:
            paths = self.paths(checks_folders=checks_folders)
        except WelineError:
            _log.debug("The submodule %s could not be listed", self._root, exc_info=True)
            paths = _NONE
        self._has_failed = paths is _NONE
        return paths

    def _settings_files(self) -> list[str]:
        own = git(self._root, "rev-parse", *(word for name in _GIT_FILES for word in ("--git-path", name)))
        chosen = try_git(self._root, "config", "--path", "--get", "core.excludesFile").stdout
        folder = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
        users = [os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"), f"{folder}/config"]
        names = [*os.fsdecode(own + chosen).splitlines(), *users, f"{folder}/ignore"]
        # Each entry is its file, and then its key and value.
        includes = try_git(self._root, "config", "--show-origin", "-z", "--path", "--get-regexp", r"^include.*\.path$")
        fields = os.fsdecode(includes.stdout).split("\0")
        for origin, entry in zip(fields[::2], fields[1::2], strict=False):
            names.append(os.path.join(os.path.dirname(origin.removeprefix("file:")), entry.partition("\n")[2]))
        return [os.path.join(self._root, name) for name in names if name]
