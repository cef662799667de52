"""Turn a path as someone spelled it into a path that may be read or written."""

import logging
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from weline_py.config import Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms import current
from weline_py.platforms.paths import folder_prefix, slashed
from weline_py.spelling import Speller, real_path
from weline_py.workspace.exclusions import NOT_A_FILE, SECRET, TOO_LARGE, UNREADABLE, excluded_by_content, is_binary
from weline_py.workspace.globs import pattern_matcher
from weline_py.workspace.home import TrackedFiles
from weline_py.workspace.hook_folders import IN_HOOKS_FOLDER, HookFolders
from weline_py.workspace.host_rules import HostRules
from weline_py.workspace.host_settings import host_settings_elsewhere, is_host_setting
from weline_py.workspace.links import is_direct
from weline_py.workspace.notebooks import is_notebook, searchable_bytes, shown_bytes, size_limit
from weline_py.workspace.private_keys import holds_private_key, without_private_keys
from weline_py.workspace.secrets import is_secret_path
from weline_py.workspace.sparse import outside_sparse_checkout
from weline_py.workspace.tool_folders import tool_folder_of
from weline_py.workspace.windows_names import is_member_of_letter, is_on_other_machine, why_unfit, without_long_prefix
from weline_py.workspace.worktree import Workspace

_log = logging.getLogger(__name__)
MAX_PATH_BYTES = 4000
_GIT_NAMES = frozenset((".git", "git~1"))  # The second is its short name on Windows.
_OUTSIDE_HOME_SCOPE = "is neither tracked nor in the working folder, in a work tree that holds the home folder"
_NOT_CHECKED_OUT = "is tracked, but outside the sparse checkout. Run `git sparse-checkout add` for its folder first"


def _segments(path: str) -> list[str]:
    # Windows ignores trailing dots and spaces, and macOS and Windows ignore case.
    return [segment.rstrip(". ") for segment in path.casefold().split("/")]


def _within(path: Path | str, folder: Path) -> bool:
    return f"{slashed(path)}/".casefold().startswith(folder_prefix(folder).casefold())


def _refuse_unfit(spelling: str, code: str) -> None:
    if reason := why_unfit(without_long_prefix(spelling)):
        raise WelineError(code, f"{spelling[:200]!r} {reason}. Choose another path.")


class PathPolicy:
    """Paths that it returns are relative to the root, with `/`, and with links resolved."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self._workspace = workspace
        self._settings = settings
        self._prefix = folder_prefix(workspace.root)
        self._data_prefix: str | None = None
        if not _within(workspace.root, settings.data_dir):
            self._data_prefix = folder_prefix(settings.data_dir).casefold()
        self._tool_folder = tool_folder_of(workspace.root)
        self.host_rules = HostRules(workspace)
        self._tracked = TrackedFiles(workspace.root, workspace.git_dir)

    def refresh(self) -> None:
        """Notice changed rules. All that takes a spelling does so by itself; `read` and `may_show` do not."""
        self.host_rules.refresh()
        if self._workspace.home_scope:
            self._tracked.refresh()

    def readable(self, spelling: str) -> str:
        """The path need not exist. The root is ""."""
        self.refresh()
        if is_member_of_letter(spelling):
            return spelling
        path = self._resolve(spelling, ErrorCode.PATH_INVALID, ErrorCode.PATH_SCOPE_VIOLATION)
        reason = self._why_private(path)
        # Anything else may be a glob, a symbol or a folder, whose files are judged one by one.
        if not reason and os.path.isfile(self._prefix + path):
            reason = self._why_withheld(path) or self._why_hidden_by_host(self._as_spelled(spelling))
        if reason:
            raise WelineError(ErrorCode.PATH_DENIED, f"{spelling} {reason}, so Weline does not show it.")
        return path

    def writable(self, spellings: Sequence[str]) -> list[str]:
        """Resolve the paths of one plan, which need not exist; refuse the first that may not be written."""
        self.refresh()
        hooks = HookFolders([self._workspace.root])
        moved_settings = host_settings_elsewhere(self._workspace.root)
        paths = []
        for spelling in spellings:
            path = self._resolve_for_writing(spelling)
            if not path:
                raise WelineError(ErrorCode.EDIT_PATH_INVALID, f"{spelling!r} is the repository's root. Name a file.")
            reason = self._why_hidden(path) or self._why_protected(path, hooks, moved_settings)
            if reason := reason or self._why_denied_by_host(self._as_spelled(spelling)):
                raise WelineError(ErrorCode.EDIT_PATH_DENIED, f"{spelling} {reason}. Ask the user to change it.")
            paths.append(path)
        absent = outside_sparse_checkout(self._workspace.root, paths)
        for spelling, path in zip(spellings, paths, strict=True):
            if path in absent:
                raise WelineError(ErrorCode.EDIT_PATH_DENIED, f"{spelling} {_NOT_CHECKED_OUT}.")
        return paths

    def own(self, spelling: str) -> str:
        """Resolve a file that Weline itself generates or installs, which may lie among a host's settings."""
        self.refresh()
        path = self._resolve_for_writing(spelling)
        reason = self._why_hidden(path) or self._why_denied(path)
        if not reason and path.rpartition("/")[2] != spelling.rpartition("/")[2]:
            reason = "is a link to another file"
        if reason:
            raise WelineError(ErrorCode.EDIT_PATH_DENIED, f"{spelling} {reason}, so Weline does not write it.")
        return path

    def require_restorable(self, paths: Sequence[str]) -> None:
        """Refuse an agent's rollback of files that have been hidden, or closed to edits, since the edit."""
        self.refresh()
        for path in paths:
            if reason := self._why_hidden(path) or self._why_denied_by_host(path):
                advice = "Ask the user to run `learningctl rollback`."
                message = f"Nothing was rolled back: {path} {reason}. {advice}"
                raise WelineError(ErrorCode.EDIT_PATH_DENIED, message, details={"paths": [path]})

    def may_show(self, path: str) -> bool:
        """By its path alone, which need not exist."""
        return self._why_hidden(path) is None

    def read(self, path: str, limit: int) -> bytes | None:
        """What may be shown of a file; None if it is gone, a link, special, secret or above `limit`."""
        data = self.read_raw(path, size_limit(path, limit))
        if data is None:
            return None
        shown = shown_bytes(path, data)
        if shown is not data and holds_private_key(shown):
            return None
        return shown if len(shown) <= limit else None

    def read_raw(self, path: str, limit: int) -> bytes | None:
        """As `read`, but a notebook comes as its JSON."""
        data = self._bytes(path, limit)
        return None if data is None or holds_private_key(data) else data

    def read_to_search(self, path: str, limit: int) -> bytes | None:
        """For telling whether a file holds a text, never for showing. Private keys are blanked.

        A binary file comes without its NULs, which makes the ASCII text of UTF-16 and UTF-32 searchable.
        """
        data = self._bytes(path, size_limit(path, limit))
        if data is None:
            return None
        data = searchable_bytes(path, shown_bytes(path, data))
        if len(data) > limit:
            return None
        return without_private_keys(data.translate(None, b"\0") if is_binary(data) else data)

    def why_not_shown(self, path: str, limit: int) -> str:
        """Of a file that `read` refuses, or that is binary."""
        if reason := self._why_hidden(path):
            return f"it {reason}"
        data = self._bytes(path, size_limit(path, limit))
        if data is None and is_notebook(path):
            return f"it is unreadable, or a notebook above {size_limit(path, limit) >> 20} MiB"
        if data is None or len(shown_bytes(path, data)) > limit:
            return "it is unreadable, or above editing.max_file_bytes"
        if is_binary(data):
            return "it is binary, or text in UTF-16"
        return "it holds a private key, so Weline neither shows nor edits it"

    def files_under(self, folder: str, most: int) -> tuple[list[str], list[str]]:
        """From the disk: up to `most` files of a folder that may be shown, and those that are secret or hidden."""
        shown: list[str] = []
        withheld = []
        for path in self._walk(folder):
            if len(shown) >= most:
                break
            if self.may_show(path):
                shown.append(path)
            elif not self.is_own_data(path) and (self.is_secret(path) or self.host_rules.hidden_by(path)):
                withheld.append(path)
        return sorted(shown), withheld

    def why_skipped(self, path: str, limit: int) -> str:
        """In the index's words, for a file that git does not list."""
        absolute = self._prefix + path
        if self.is_secret(path):
            return SECRET
        if current.is_link(absolute) or not os.path.isfile(absolute):
            return NOT_A_FILE
        data = self._bytes(path, limit)
        if data is None:
            return TOO_LARGE if os.access(absolute, os.R_OK) else UNREADABLE
        return excluded_by_content(path, data, asked_for=True) or "not listed by git"

    def is_secret(self, path: str) -> bool:
        """By its name, also the one that it has from the home folder."""
        return is_secret_path(path) or (bool(self._tool_folder) and is_secret_path(self._tool_folder + path))

    def is_own_data(self, path: str) -> bool:
        return self._data_prefix is not None and f"{self._prefix}{path}/".casefold().startswith(self._data_prefix)

    def is_in_other_work_tree(self, path: str) -> bool:
        return self._other_work_tree(self._workspace.root / path) is not None

    def _resolve_for_writing(self, spelling: str) -> str:
        if sys.platform == "win32" and not is_on_other_machine(spelling, self._workspace.root):
            _refuse_unfit(spelling, ErrorCode.EDIT_PATH_INVALID)
        return self._resolve(spelling, ErrorCode.EDIT_PATH_INVALID, ErrorCode.EDIT_PATH_DENIED)

    def _resolve(self, spelling: str, invalid_code: str, outside_code: str) -> str:
        if "\0" in spelling or len(spelling) > MAX_PATH_BYTES:
            raise WelineError(invalid_code, f"{spelling[:80]!r} is not a path. Give one relative to the repository.")
        if is_on_other_machine(spelling, self._workspace.root):
            raise self._outside(spelling, outside_code)
        absolute = os.path.join(self._prefix, spelling)
        if sys.platform == "win32":
            absolute = os.path.join(self._prefix, without_long_prefix(spelling))
            # A name that leads nowhere may be a glob or a symbol.
            if os.path.lexists(absolute):
                _refuse_unfit(spelling, invalid_code)
        if "\\" in spelling and not os.path.lexists(absolute):
            absolute = os.path.join(self._prefix, spelling.replace("\\", "/"))
        real = Path(os.path.realpath(absolute))
        if not real.is_relative_to(self._workspace.root):
            real = Path(real_path(real))  # The root may be typed in another case.
        if not real.is_relative_to(self._workspace.root):
            raise self._outside(spelling, outside_code)
        return Speller(self._workspace.root).spell("/".join(real.relative_to(self._workspace.root).parts))

    def _outside(self, spelling: str, code: str) -> WelineError:
        message = f"{spelling} leads outside the repository {self._workspace.root}. Name a path inside it."
        return WelineError(code, message)

    def _as_spelled(self, spelling: str) -> str:
        """With its links unresolved: a host's rule may name the link."""
        return slashed(os.path.normpath(os.path.join(self._prefix, spelling))).removeprefix(self._prefix)

    def _bytes(self, path: str, limit: int) -> bytes | None:
        absolute = self._prefix + path
        if not is_direct(self._prefix, path) or self._why_hidden(path):
            return None
        try:
            status = os.stat(absolute)
            if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
                return None
            with open(absolute, "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None
        except OSError:
            _log.debug("%s could not be read", path, exc_info=True)
            return None

    def _walk(self, folder: str) -> Iterator[str]:
        start = folder_prefix(folder)
        scope = self._workspace.home_scope
        if scope is None:
            yield from self._walk_disk(start)
            return
        # The home folder is too large to walk.
        yield from (path for path in self._tracked.paths if path.startswith(start) and not scope.serves_untracked(path))
        if scope.serves_untracked(start):
            yield from self._walk_disk(start, without=scope.home)
        if scope.folder and scope.folder != start and scope.folder.startswith(start):
            yield from self._walk_disk(scope.folder)

    def _walk_disk(self, start: str, without: str = "") -> Iterator[str]:
        for parent, subfolders, names in os.walk(self._prefix + start):
            folder = folder_prefix(parent).removeprefix(self._prefix)
            subfolders[:] = [name for name in subfolders if name != ".git" and f"{folder}{name}/" != without]
            # `walk` follows a junction.
            subfolders[:] = [name for name in subfolders if not current.is_link(self._prefix + folder + name)]
            yield from (folder + name for name in names)

    def _why_hidden(self, path: str) -> str | None:
        return self._why_private(path) or self._why_withheld(path)

    def _why_withheld(self, path: str) -> str | None:
        scope = self._workspace.home_scope
        if scope and not scope.serves_untracked(path) and path not in self._tracked.paths:
            return _OUTSIDE_HOME_SCOPE
        return self._why_hidden_by_host(path)

    def _why_hidden_by_host(self, path: str) -> str | None:
        file = self.host_rules.hidden_by(path)
        return f"is hidden from agents by {file}" if file else None

    def _why_denied_by_host(self, path: str) -> str | None:
        file = self.host_rules.write_denied_by(path)
        return f"is closed to agents' edits by {file}" if file else None

    def _why_private(self, path: str) -> str | None:
        absolute = self._prefix + path
        if _GIT_NAMES.intersection(_segments(path)) or _within(absolute, self._workspace.git_dir):
            return "is git's own data"
        if self.is_own_data(path):
            return "is Weline's own data"
        return "holds secrets, by its name" if self.is_secret(path) else None

    def _why_protected(self, path: str, hooks: HookFolders, moved_settings: list[Path]) -> str | None:
        absolute = self._workspace.root / path
        editing = self._settings.editing
        folders = (self._tool_folder, self._workspace.outer_path)
        is_setting = any(is_host_setting(_segments(folder + path)) for folder in folders)
        if is_setting or any(_within(absolute, place) for place in moved_settings):
            return "holds a coding agent's settings, which no plan may write"
        if hooks.hold(absolute):
            return IN_HOOKS_FOLDER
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
        if any(is_denied(name.casefold()) for name in (path, *self._paths_in_clones(path))):
            return "matches the setting editing.denied_paths"
        return self._why_denied_by_host(path)

    def _paths_in_clones(self, path: str) -> Iterator[str]:
        """The path as each nested clone around it spells it."""
        segments = path.split("/")
        for depth in range(1, len(segments)):
            if os.path.isdir(os.path.join(self._prefix, *segments[:depth], ".git")):
                yield "/".join(segments[depth:])

    def _other_work_tree(self, absolute: Path) -> Path | None:
        """A linked work tree inside this one has its own locks and journal. Submodules are part of this one."""
        for folder in absolute.parents:
            if folder == self._workspace.root:
                break
            marker = folder / ".git"
            if os.path.isfile(marker) and b"/worktrees/" in (link := marker.read_bytes()) and b"/modules/" not in link:
                return folder
        return None
