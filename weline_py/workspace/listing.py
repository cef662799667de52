"""The files that git tracks or does not ignore. Git is asked again only when its answer may have changed."""

import os
import time
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.workspace.folders import Folders
from weline_py.workspace.git import git, try_git
from weline_py.workspace.stamps import UNSETTLED, stamps_by_file

_SUBMODULE_MODE = "160000 "
_NONE: list[str] = []
_GIT_FILES = ("HEAD", "index", "info/exclude", "config", "config.worktree")


class Listing:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders = Folders(root)
        self._rules: dict[str, int | None] = {}  # The stamps of the files that decide what git lists.
        self._own: list[str] = []
        self._submodules: dict[str, Listing] = {}
        self._parts: list[list[str]] = []
        self._paths: list[str] = []

    def paths(self) -> list[str]:
        """Relative to the root, those of checked-out submodules included. Some may be gone from the disk.

        While they stay the same, so does the list object.
        """
        if not self._is_current():
            self._ask_git()
        parts = [self._own, *(submodule._paths_if_sound() for submodule in self._submodules.values())]
        if list(map(id, parts)) != list(map(id, self._parts)):
            inner = zip(self._submodules, parts[1:], strict=True)
            self._parts, self._paths = parts, self._own + [f"{name}/{path}" for name, paths in inner for path in paths]
        return self._paths

    def _is_current(self) -> bool:
        rules = self._rules
        return (
            bool(rules)
            and UNSETTLED not in rules.values()
            and stamps_by_file(rules) == rules
            and self._folders.are_unchanged()
        )

    def _ask_git(self) -> None:
        self._rules, started = {}, time.time_ns()
        # `git status` would run the repository's own filters; `ls-files` runs nothing.
        listing = os.fsdecode(git(self._root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
        paths = dict.fromkeys(listing.split("\0")[:-1])  # A conflict is listed once for each side.
        rule_files = [*self._folders.survey(paths, started), *self._settings_files()]
        linked = filter(self._folders.hold, self._linked())
        self._submodules = {name: self._submodules.get(name) or Listing(self._root / name) for name in linked}
        own = [p for p in filter(self._folders.hold, paths) if not p.endswith("/") and p not in self._submodules]
        if own != self._own:
            self._own = own
        self._rules = stamps_by_file(rule_files, started)

    def _paths_if_sound(self) -> list[str]:
        """A submodule that git cannot read does not keep the rest of the repository from being served."""
        try:
            return self.paths()
        except WelineError:
            return _NONE

    def _linked(self) -> list[str]:
        if not (self._root / ".gitmodules").exists():
            return []
        entries = os.fsdecode(git(self._root, "ls-files", "-z", "--stage")).split("\0")
        linked = (entry.partition("\t")[2] for entry in entries if entry.startswith(_SUBMODULE_MODE))
        return [
            path for path in linked if (self._root / path / ".git").exists() and not (self._root / path).is_symlink()
        ]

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
