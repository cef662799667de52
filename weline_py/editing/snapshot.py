"""The files as a plan finds them, each read once, and the reasons for which one may not be edited."""

import errno
import os
import stat
from pathlib import Path

from weline_py.config import EditingSettings
from weline_py.editing.changes import Version
from weline_py.editing.failures import RefusalError
from weline_py.editing.limits import refuse_above
from weline_py.editing.splicing.notebooks import Notebook, open_notebook
from weline_py.editing.transactions import system
from weline_py.editing.transactions.respelling import is_one_file
from weline_py.errors import ErrorCode
from weline_py.platforms.paths import relative_path
from weline_py.regions import Source
from weline_py.workspace.exclusions import is_binary
from weline_py.workspace.notebooks import shown_bytes
from weline_py.workspace.private_keys import holds_private_key


class Snapshot:
    def __init__(self, root: Path, limits: EditingSettings) -> None:
        self._root = root
        self._limits = limits
        self._versions: dict[str, Version | None] = {}
        self._sources: dict[str, Source] = {}
        self._notebooks: dict[str, Notebook | None] = {}
        self._names: dict[tuple[int, int], str] = {}
        self._bytes_read = 0

    def version(self, path: str) -> Version | None:
        """None when the path is free."""
        if path not in self._versions:
            try:
                self._versions[path] = self._read(path)
            except OSError as error:
                code = ErrorCode.EDIT_READ_FAILED
                if error.errno in (errno.ENAMETOOLONG, errno.ELOOP):
                    code = ErrorCode.EDIT_PATH_INVALID
                raise RefusalError(code, f"Cannot read {path}: {error.strerror}.") from error
        return self._versions[path]

    def expect_move(self, path: str, new_path: str) -> None:
        """Another spelling of a file's own name is free for it, although that name opens the file."""
        if path != new_path and is_one_file(self._root, path, new_path):
            self._versions[new_path] = None

    def existing(self, path: str) -> Version:
        version = self.version(path)
        if version is None:
            raise RefusalError(
                ErrorCode.EDIT_TARGET_INVALID,
                f"{path} does not exist. Check the path, or make the file with create_file.",
            )
        return version

    def source(self, path: str) -> Source:
        if path not in self._sources:
            data = self.existing(path).data
            if is_binary(data):
                message = f"{path} is binary or UTF-16. It can be moved or deleted, but not edited."
                raise RefusalError(ErrorCode.EDIT_BINARY_FORBIDDEN, message)
            self._sources[path] = Source(path, data)
        return self._sources[path]

    def notebook(self, path: str) -> Notebook | None:
        """None for any other file, and for a broken notebook, which is edited as plain text."""
        if path not in self._notebooks:
            self._notebooks[path] = open_notebook(self.source(path))
        return self._notebooks[path]

    def shown(self, path: str) -> bytes:
        """What the index and the graph read of a file."""
        return shown_bytes(path, self.source(path).data)

    def _read(self, path: str) -> Version | None:
        target = self._root / path
        found = system.status(target)
        if found is None:
            self._refuse_file_as_folder(target)
            return None
        self._refuse_unfit(path, found)
        refuse_above(self._limits, "max_file_bytes", found.st_size, f"{path} has")
        self._bytes_read += found.st_size
        refuse_above(self._limits, "max_total_bytes", self._bytes_read, "The plan's files have at least")
        version = system.read(target)
        if holds_private_key(version.data) or holds_private_key(shown_bytes(path, version.data)):
            raise RefusalError(ErrorCode.EDIT_PATH_DENIED, f"{path} holds a private key. Ask the user to change it.")
        return version

    def _refuse_unfit(self, path: str, found: os.stat_result) -> None:
        if not system.is_plain_file(self._root / path, found):
            if stat.S_ISDIR(found.st_mode):
                what = "a folder. Name each file in it"
            else:
                what = "not a regular file"
            raise RefusalError(ErrorCode.EDIT_TARGET_INVALID, f"{path} is {what}.")
        if system.is_read_only(self._root / path, found):
            raise RefusalError(ErrorCode.EDIT_PATH_DENIED, f"{path} is read-only. Ask the user to make it writable.")
        if found.st_nlink > 1:
            message = f"{path} is hard-linked, and an edit would part it from its other names. Ask the user to edit it."
            raise RefusalError(ErrorCode.EDIT_PATH_DENIED, message)
        if (other := self._names.setdefault((found.st_dev, found.st_ino), path)) != path:
            raise RefusalError(
                ErrorCode.EDIT_PLAN_CONFLICT, f"{path} and {other} are one file on this disk. Use one spelling."
            )

    def _refuse_file_as_folder(self, target: Path) -> None:
        for folder in target.parents:
            if found := system.status(folder):
                if not stat.S_ISDIR(found.st_mode):
                    message = f"{relative_path(folder, self._root)} is a file, so nothing can be inside it."
                    raise RefusalError(ErrorCode.EDIT_PARENT_INVALID, message)
                return
