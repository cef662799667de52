"""Windows. `posix.py` says what each method is for."""

from __future__ import annotations

import errno
import msvcrt
import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path
    from subprocess import Popen
    from typing import Any, BinaryIO, TypeVar

    T = TypeVar("T")

assert sys.platform == "win32"

# A virus scanner or a search indexer opens each new file for a moment.
PATIENCE_SECONDS = 2.0
_PAUSE_SECONDS = 0.01
_HELD_OPEN = "Another program holds it open"
_SHARING_VIOLATIONS = (32, 33)
_STANDS_FOR_ANOTHER_NAME = 0x20000000  # In the tag of a link or a junction, but not of a file that OneDrive keeps.
_KEPT_ATTRIBUTES = stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM | stat.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
_TICKS_BEFORE_1970 = 116_444_736_000_000_000
_SECOND = 1_000_000_000
_CREATE_SUSPENDED = 4
_QUERY_PROCESS = 0x1000


class Windows:
    LOCKED_BYTES = 65536
    BASIC_VARIABLES: tuple[str, ...] = (
        *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "PROCESSOR_ARCHITECTURE"),
        *("USERNAME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA"),
        *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"),
    )

    def __init__(self) -> None:
        self._jobs: dict[int, int] = {}

    def open(self, path: str | Path, flags: int, mode: int = 0o600) -> int:
        return _with_retries(lambda: os.open(path, flags | os.O_BINARY, mode), path)

    def open_for_reading(self, path: Path) -> int:
        """Unlike `os.open`, it lets others rename or remove the file meanwhile."""
        from weline_py.platforms import windows_api as api

        if self.is_link(path):
            raise OSError(errno.ELOOP, "It is a link", str(path))
        handle = _with_retries(lambda: api.open_handle(str(path), api.READ, 0), path)
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)

    def lstat(self, path: str | Path) -> os.stat_result:
        return _status(path, follows_links=False)

    def stat(self, path: str | Path) -> os.stat_result:
        return _status(path, follows_links=True)

    def is_link(self, path: str | Path) -> bool:
        try:
            return bool(os.lstat(path).st_reparse_tag & _STANDS_FOR_ANOTHER_NAME)
        except (OSError, ValueError):
            return False

    def is_plain_folder(self, entry: os.DirEntry[str]) -> bool:
        if not entry.is_dir(follow_symlinks=False):
            return False
        return not entry.stat(follow_symlinks=False).st_reparse_tag & _STANDS_FOR_ANOTHER_NAME

    def sync_descriptor(self, descriptor: int) -> None:
        os.fsync(descriptor)

    def sync(self, path: Path) -> None:
        """It takes the right to write. `set_mode` has synced a read-only file."""
        found = os.lstat(path)
        if stat.S_ISDIR(found.st_mode):
            _sync_folder(path)
        elif found.st_mode & stat.S_IWRITE:
            descriptor = self.open(path, os.O_RDWR)
            try:
                self.sync_descriptor(descriptor)
            finally:
                os.close(descriptor)

    def sync_all(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self.sync(path)

    def rename(self, source: str | Path, target: str | Path) -> None:
        _with_retries(lambda: os.replace(source, target), target, source)

    def rename_to_free_name(self, source: Path, target: Path) -> None:
        _with_retries(lambda: os.rename(source, target), source)

    def remove(self, path: str | Path) -> None:
        if not os.access(path, os.W_OK):
            os.chmod(path, stat.S_IWRITE)
        _with_retries(lambda: os.unlink(path), path)

    def make_folder(self, path: Path, mode: int) -> None:
        """It takes its parent's access list. Python would give it a private one for the mode 0o700."""
        os.mkdir(path)

    def remove_folder(self, path: Path) -> None:
        """A folder that is some program's working folder stays."""
        try:
            os.rmdir(path)
        except PermissionError as error:
            if error.winerror not in _SHARING_VIOLATIONS:
                raise

    def copy_attributes(self, source: Path, target: Path, descriptor: int) -> None:
        """Named streams, attributes such as "hidden", and the access list."""
        import shutil

        from weline_py.platforms import windows_api as api
        from weline_py.platforms.failures import logged_failure

        for name in api.stream_names(str(source)):
            with (
                logged_failure("The stream %s of %s was not kept", name, source),
                open(f"{source}{name}", "rb") as old,
                open(f"{target}{name}", "wb") as new,
            ):
                shutil.copyfileobj(old, new)
        with logged_failure("The attributes of %s were not kept", source):
            if kept := os.lstat(source).st_file_attributes & _KEPT_ATTRIBUTES:
                api.set_attributes(str(target), kept | stat.FILE_ATTRIBUTE_ARCHIVE)
        # A network share often lets a user change a file, but not its access list.
        with logged_failure("The access list of %s was not kept", source):
            api.copy_access_list(str(source), str(target))

    def set_owner(self, descriptor: int, owner: tuple[int, int]) -> None:
        """Only an administrator can give a file away."""

    def set_mode(self, path: Path, descriptor: int, mode: int) -> None:
        """All that a mode says here is whether the file is read-only."""
        if not mode & stat.S_IWRITE:
            self.sync_descriptor(descriptor)
            os.chmod(path, mode)

    def allow_open_files(self, count: int) -> None:
        """A process may have 8,192 descriptors from its start."""

    def try_lock(self, descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def wait_for_lock(self, descriptor: int) -> None:
        # The waiting form of `locking`, which portalocker uses too, gives up after ten seconds.
        while not self.try_lock(descriptor):
            time.sleep(_PAUSE_SECONDS)

    def unlock(self, descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

    def is_still_at(self, file: BinaryIO, path: Path) -> bool:
        """Nobody can remove a file that `open` has opened."""
        return True

    def discard_lock_file(self, file: BinaryIO, path: Path) -> None:
        """The removal fails while anyone has the file open, and so leaves it to the next holder."""
        file.close()
        os.unlink(path)

    def hand_over_lock(self, descriptor: int) -> list[str]:
        """A child does not inherit a lock, so it must take its own."""
        self.unlock(descriptor)
        os.close(descriptor)
        return []

    def find_program(self, name: str, folder: str | Path | None = None) -> str | None:
        from weline_py.platforms.windows_commands import find_program

        return find_program(name, folder)

    def command_line(self, command: Sequence[str], folder: str | Path | None = None) -> Sequence[str] | str:
        from weline_py.platforms.windows_commands import command_line

        return command_line(command, folder)

    def start_group(self, command: Sequence[str], **options: Any) -> Popen[bytes]:
        import subprocess

        from weline_py.platforms import windows_api as api

        # Suspended, so that it starts no child before it is in the job.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        process = subprocess.Popen(self.command_line(command, options.get("cwd")), creationflags=flags, **options)
        try:
            self._jobs[process.pid] = api.resume_in_new_job(process.pid)
        except OSError:
            with process:
                process.kill()
            raise
        return process

    def kill_group(self, leader: int) -> None:
        from weline_py.platforms import windows_api as api

        if job := self._jobs.pop(leader, None):
            api.end_job(job)

    def start_dependent(self, command: Sequence[str], **options: Any) -> tuple[Popen[bytes], Callable[[], None]]:
        process = self.start_group(command, **options)
        return process, lambda: self.kill_group(process.pid)

    def detach(self, command: list[str]) -> None:
        import subprocess

        def start(flags: int) -> None:
            quiet = subprocess.DEVNULL
            # Nobody can remove a folder while it is the working folder of a process.
            folder = os.environ["SYSTEMROOT"]
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, cwd=folder, creationflags=flags)

        # With no console at all, each git that it starts would open a window.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # The host's job lets no process leave.
            start(flags)

    def is_alive(self, process_id: int) -> bool:
        """`os.kill(process_id, 0)` would send it Ctrl-C."""
        import _winapi

        try:
            process = _winapi.OpenProcess(_QUERY_PROCESS, False, process_id)
        except OSError as error:
            return isinstance(error, PermissionError)
        try:
            return _winapi.GetExitCodeProcess(process) == _winapi.STILL_ACTIVE
        finally:
            _winapi.CloseHandle(process)

    def use_utf8(self) -> None:
        import io

        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8", errors="replace")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _with_retries(action: Callable[[], T], *paths: str | Path) -> T:
    """Try again while another program may hold one of the paths open. Windows often calls that "access denied"."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError as error:
            if time.monotonic() < deadline:
                time.sleep(_PAUSE_SECONDS)
            elif error.winerror in _SHARING_VIOLATIONS or any(map(_is_held_open, paths)):
                raise PermissionError(errno.EACCES, _HELD_OPEN, str(paths[0])) from error
            else:
                raise


def _is_held_open(path: str | Path) -> bool:
    from weline_py.platforms import windows_api as api

    try:
        api.close(api.open_handle(str(path), api.READ, 0, sharing=0))
    except OSError as error:
        return error.winerror in _SHARING_VIOLATIONS
    return False


def _sync_folder(path: Path) -> None:
    from weline_py.platforms import windows_api as api
    from weline_py.platforms.failures import logged_failure

    # Only NTFS and ReFS can, and only for a user who may write there.
    with logged_failure("The folder %s was not synced", path):
        api.flush_folder(str(path))


def _status(path: str | Path, *, follows_links: bool) -> os.stat_result:
    """A file's status, whose ctime is the time of the last change. Python's own gives the time of creation."""
    from weline_py.platforms import windows_api as api

    flags = 0 if follows_links else api.OPEN_LINK_ITSELF
    basic, more = api.information(str(path), flags)
    kind = stat.S_IFDIR if basic.attributes & stat.FILE_ATTRIBUTE_DIRECTORY else stat.S_IFREG
    is_special = basic.attributes & stat.FILE_ATTRIBUTE_REPARSE_POINT and not follows_links
    if is_special and os.lstat(path).st_reparse_tag & _STANDS_FOR_ANOTHER_NAME:
        kind = stat.S_IFLNK
    written = (basic.written - _TICKS_BEFORE_1970) * 100
    changed = (basic.changed - _TICKS_BEFORE_1970) * 100
    if not basic.changed:
        changed = written - written % _SECOND  # FAT has no such time. Whole seconds mark a stamp as coarse.
    inode = more.index_high << 32 | more.index_low
    size = more.size_high << 32 | more.size_low
    fields = (kind, inode, more.volume, more.links, 0, 0, size, 0, written // _SECOND, changed // _SECOND)
    return os.stat_result(fields, {"st_mtime_ns": written, "st_ctime_ns": changed})
