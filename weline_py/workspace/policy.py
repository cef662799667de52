"""Turn a path as someone spelled it into a path that may be read or written."""

import os
import stat
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.workspace.links import is_direct
from weline_py.workspace.secrets import is_secret_content, is_secret_path
from weline_py.workspace.worktree import Workspace

_HOST_SETTINGS = frozenset({".codex", ".claude", ".cursor", ".agents", ".mcp.json"})
_MAX_PATH_BYTES = 4000


@cache
def pattern_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Match repository paths against patterns in .gitignore syntax."""
    if not patterns:
        return lambda path: False
    import pathspec

    return pathspec.GitIgnoreSpec.from_lines(patterns).match_file


def _segments(path: str) -> list[str]:
    # Windows ignores trailing dots and spaces, and macOS and Windows ignore case.
    return [segment.rstrip(". ") for segment in path.casefold().split("/")]


def _within(path: Path | str, folder: Path) -> bool:
    return f"{path}/".casefold().startswith(os.path.join(folder, "").casefold())


class PathPolicy:
    """Paths that it returns are relative to the root, with `/`, and with links resolved."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self._workspace = workspace
        self._settings = settings
        self._prefix = os.path.join(workspace.root, "")

    def readable(self, spelling: str) -> str:
        """The path need not exist. The root is ""."""
        path = self._resolve(spelling, "PATH_INVALID", "PATH_SCOPE_VIOLATION")
        if reason := self._why_hidden(path):
            raise WelineError("PATH_DENIED", f"{spelling} {reason}, so Weline does not show it.")
        return path

    def writable(self, spellings: Sequence[str]) -> list[str]:
        """Resolve the paths of one plan, which need not exist; refuse the first that may not be written."""
        hooks_dir = self._workspace.hooks_dir()
        paths = []
        for spelling in spellings:
            path = self._resolve(spelling, "EDIT_PATH_INVALID", "EDIT_PATH_DENIED")
            if not path:
                raise WelineError("EDIT_PATH_INVALID", f"{spelling!r} is the repository's root. Name a file.")
            if reason := self._why_hidden(path) or self._why_protected(path, hooks_dir):
                raise WelineError("EDIT_PATH_DENIED", f"{spelling} {reason}. Ask the user to change it.")
            paths.append(path)
        return paths

    def own(self, spelling: str) -> str:
        """Resolve a file that Weline itself generates or installs, which may lie among a host's settings."""
        path = self._resolve(spelling, "EDIT_PATH_INVALID", "EDIT_PATH_DENIED")
        is_renamed = path.rpartition("/")[2] != spelling.rpartition("/")[2]
        if reason := self._why_hidden(path) or self._why_denied(path) or "is a link to another file" * is_renamed:
            raise WelineError("EDIT_PATH_DENIED", f"{spelling} {reason}, so Weline does not write it.")
        return path

    def read(self, path: str, limit: int) -> bytes | None:
        """The bytes of a file that may be shown; None if it is gone, a link, special, secret or above `limit`."""
        absolute = self._prefix + path
        if not is_direct(self._prefix, path) or self._why_hidden(path):
            return None
        try:
            status = os.stat(absolute)
            if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
                return None
            with open(absolute, "rb") as file:
                data = file.read()
        except OSError:
            return None
        return None if is_secret_content(data) else data

    def files_under(self, folder: str, most: int) -> list[str]:
        """The files of a folder that may be shown, from the disk."""
        walk = os.walk(self._prefix + folder)
        paths = (
            f"{parent.removeprefix(self._prefix)}/{name}".lstrip("/") for parent, _, names in walk for name in names
        )
        return sorted(islice((path for path in paths if not self._why_hidden(path)), most))

    def is_in_other_work_tree(self, path: str) -> bool:
        return self._other_work_tree(self._workspace.root / path) is not None

    def _resolve(self, spelling: str, invalid_code: str, outside_code: str) -> str:
        if "\0" in spelling or len(spelling) > _MAX_PATH_BYTES:
            raise WelineError(invalid_code, f"{spelling[:80]!r} is not a path. Give one relative to the repository.")
        absolute = os.path.join(self._prefix, spelling)
        if "\\" in spelling and not os.path.lexists(absolute):
            absolute = os.path.join(self._prefix, spelling.replace("\\", "/"))
        real = Path(os.path.realpath(absolute))
        if not real.is_relative_to(self._workspace.root):
            raise WelineError(
                outside_code, f"{spelling} leads outside the repository {self._workspace.root}. Name a path inside it."
            )
        return "/".join(real.relative_to(self._workspace.root).parts)

    def _why_hidden(self, path: str) -> str | None:
        absolute = self._prefix + path
        if ".git" in _segments(path) or _within(absolute, self._workspace.git_dir):
            return "is git's own data"
        if _within(absolute, self._settings.data_dir) and not _within(self._workspace.root, self._settings.data_dir):
            return "is Weline's own data"
        return "holds secrets, by its name" if is_secret_path(path) else None

    def _why_protected(self, path: str, hooks_dir: Path) -> str | None:
        absolute = self._workspace.root / path
        editing = self._settings.editing
        if _HOST_SETTINGS.intersection(_segments(path)):
            return "holds a coding agent's settings, which no plan may write"
        if _within(absolute, hooks_dir) and not _within(self._workspace.root, hooks_dir):
            return "is in git's hooks folder, which no plan may write"
        source = self._settings.source
        if ".learning-mcp" in _segments(path) or (source and _within(absolute, source)):
            return "is Weline's own configuration, which no plan may write"
        if other := self._other_work_tree(absolute):
            return f"belongs to another work tree. To edit there, pass {other} as `repository`"
        roots = [self._workspace.root / root for root in editing.allowed_roots]
        if roots and not any(absolute.is_relative_to(root) for root in roots):
            return "is outside the setting editing.allowed_roots"
        return self._why_denied(path)

    def _why_denied(self, path: str) -> str | None:
        is_denied = pattern_matcher(tuple(pattern.casefold() for pattern in self._settings.editing.denied_paths))
        return "matches the setting editing.denied_paths" if is_denied(path.casefold()) else None

    def _other_work_tree(self, absolute: Path) -> Path | None:
        """A linked work tree inside this one has its own locks and journal. Submodules are part of this one."""
        for folder in absolute.parents:
            if folder == self._workspace.root:
                break
            marker = folder / ".git"
            if os.path.isfile(marker) and b"/worktrees/" in (link := marker.read_bytes()) and b"/modules/" not in link:
                return folder
        return None
