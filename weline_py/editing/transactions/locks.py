"""One lock for each path, across threads and processes. It is released when its holder dies."""

import hashlib
import json
import logging
import os
import platform
import threading
import time
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import portalocker

from weline_py.config import Settings
from weline_py.editing.transactions import system
from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms import current
from weline_py.storage import private_folder
from weline_py.workspace import Workspace

_POLL_SECONDS = 0.004
_log = logging.getLogger(__name__)


def path_key(path: str) -> str:
    """Equal for names that are one file on macOS or Windows."""
    return unicodedata.normalize("NFC", path).casefold()


def raise_if_cancelled(cancel: threading.Event | None) -> None:
    if cancel and cancel.is_set():
        raise WelineError(ErrorCode.EDIT_CANCELLED, "The request was cancelled.", retryable=True)


class Locks:
    def __init__(self, folder: Path, timeout_ms: int) -> None:
        self._folder = folder
        self._timeout_ms = timeout_ms

    @classmethod
    def of(cls, workspace: Workspace, settings: Settings) -> "Locks":
        return cls(settings.data_dir / "edit-locks" / workspace.key, settings.editing.lock_timeout_ms)

    @contextmanager
    def holding(
        self, paths: Collection[str], operation: str, *, wait: bool = True, cancel: threading.Event | None = None
    ) -> Iterator[None]:
        """Taken in sorted order, so that two holders cannot wait for each other."""
        started = time.monotonic()
        owner = json.dumps({"pid": os.getpid(), "host": platform.node(), "operation": operation}).encode()
        with ExitStack() as held:
            try:
                private_folder(self._folder)
                current.allow_open_files(len(paths))
                for _, path in sorted({path_key(path): path for path in paths}.items()):
                    while not self._take(path, owner, held):
                        raise_if_cancelled(cancel)
                        waited_ms = round((time.monotonic() - started) * 1000)
                        if not wait or waited_ms >= self._timeout_ms:
                            raise self._timeout(path, operation, waited_ms)
                        time.sleep(_POLL_SECONDS)
            except (OSError, portalocker.LockException) as error:
                message = f"Cannot lock in {self._folder}: {error}. Nothing was written. Check that folder's disk."
                raise WelineError(ErrorCode.EDIT_LOCK_FAILED, message) from error
            yield

    def is_held(self, path: str) -> bool:
        """Writes nothing."""
        try:
            with system.open_for_reading(self._file(path)) as file:
                return not _try_lock(file, portalocker.LockFlags.SHARED)
        except FileNotFoundError:
            return False

    def _take(self, path: str, owner: bytes, held: ExitStack) -> bool:
        name = self._file(path)
        with ExitStack() as attempt:
            file = attempt.enter_context(system.open_lock_file(name))
            # A holder removes its file before it lets go, so the lock on a removed file means nothing.
            if not _try_lock(file, portalocker.LockFlags.EXCLUSIVE) or not current.is_still_at(file, name):
                return False
            attempt.callback(_discard_quietly, file, name)
            try:
                file.seek(current.LOCKED_BYTES)
                file.write(owner + b"\n")
            except OSError:  # The note is a courtesy, and a full disk must not stop a recovery.
                _log.debug("Cannot note who holds the lock of %s", path, exc_info=True)
            held.push(attempt.pop_all())
            return True

    def _file(self, path: str) -> Path:
        return self._folder / f"{hashlib.sha256(os.fsencode(path_key(path))).hexdigest()[:32]}.lock"

    def _timeout(self, path: str, operation: str, waited_ms: int) -> WelineError:
        owner = {}
        holder = "another edit"
        try:
            with system.open_for_reading(self._file(path)) as file:
                file.seek(current.LOCKED_BYTES)
                owner = json.loads(file.readline())
            holder = f"process {owner['pid']} on {owner['host']} ({owner['operation']})"
        except (OSError, ValueError, KeyError):
            _log.debug("Cannot tell who holds the lock of %s", path, exc_info=True)
        return WelineError(
            ErrorCode.EDIT_LOCK_TIMEOUT,
            f"Waited {waited_ms} ms for {path}, which {holder} holds. Nothing was written. "
            "Send the same request again; the setting editing.lock_timeout_ms limits the wait.",
            retryable=True,
            details={
                "scope": "file",
                "target": path,
                "operation": operation,
                "wait_ms": waited_ms,
                "timeout_ms": self._timeout_ms,
                "owner": owner,
            },
        )


def _try_lock(file: BinaryIO, kind: portalocker.LockFlags) -> bool:
    try:
        portalocker.lock(file, kind | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    return True


def _discard_quietly(file: BinaryIO, name: Path) -> None:
    try:
        current.discard_lock_file(file, name)
    except OSError:
        _log.debug("Cannot remove the lock file %s", name, exc_info=True)
