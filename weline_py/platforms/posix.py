"""Linux, and what macOS shares with it."""

from __future__ import annotations

import errno
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path
    from subprocess import Popen
    from typing import Any, BinaryIO

assert sys.platform != "win32"

_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)
_SPARE_DESCRIPTORS = 256
# It waits for the end of its input, which comes however Weline ends, and then ends its own process group.
_KEEPER = ("/bin/sh", "-c", "read -r line; kill -s KILL 0")


class Posix:
    LOCKED_BYTES = 0  # How many bytes at the start of a locked file others cannot read.
    BASIC_VARIABLES: tuple[str, ...] = ("HOME", "USER", "LOGNAME", "TMPDIR")  # Any program may need these.

    # For stamps: the ctime is the time of the last change. They are the C functions, since a scan calls little else.
    lstat = staticmethod(os.lstat)
    stat = staticmethod(os.stat)
    is_link = staticmethod(os.path.islink)

    def is_plain_folder(self, entry: os.DirEntry[str]) -> bool:
        return entry.is_dir(follow_symlinks=False)

    def open(self, path: str | Path, flags: int, mode: int = 0o600) -> int:
        """A descriptor that reads and writes bytes as they are."""
        return os.open(path, flags, mode)

    def open_for_reading(self, path: Path) -> int:
        """Refuses a link."""
        # Without O_NONBLOCK, a pipe that has taken the file's place would hold the edit for ever.
        return os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)

    def sync_descriptor(self, descriptor: int) -> None:
        os.fsync(descriptor)

    def sync(self, path: Path) -> None:
        """A file or a folder."""
        descriptor = os.open(path, os.O_RDONLY)
        try:
            self.sync_descriptor(descriptor)
        except OSError as error:
            # Some network and shared file systems cannot sync a folder.
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise
        finally:
            os.close(descriptor)

    def sync_all(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self.sync(path)

    def rename(self, source: str | Path, target: str | Path) -> None:
        os.replace(source, target)

    def rename_to_free_name(self, source: Path, target: Path) -> None:
        """Raises FileExistsError where `rename` would replace."""
        try:
            os.link(source, target)
        except OSError as error:
            if error.errno not in _NO_HARD_LINKS:
                raise
            if os.path.lexists(target):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from error
            os.replace(source, target)
        else:
            os.unlink(source)

    def remove(self, path: str | Path) -> None:
        os.unlink(path)

    def make_folder(self, path: Path, mode: int) -> None:
        os.mkdir(path, 0o700)
        os.chmod(path, mode)

    def remove_folder(self, path: Path) -> None:
        os.rmdir(path)

    def copy_attributes(self, source: Path, target: Path, descriptor: int) -> None:
        """Extended attributes, which include access lists. `descriptor` is the target, open for writing."""
        from weline_py.platforms.failures import logged_failure

        if sys.platform == "linux":
            with logged_failure("The attributes of %s could not be listed", source):
                for name in os.listxattr(source):
                    # Some are the system's alone to set.
                    with logged_failure("The attribute %s of %s was not kept", name, source):
                        os.setxattr(descriptor, name, os.getxattr(source, name))

    def set_owner(self, descriptor: int, owner: tuple[int, int]) -> None:
        found = os.fstat(descriptor)
        if (found.st_uid, found.st_gid) != owner:
            try:
                os.fchown(descriptor, *owner)
            except PermissionError as error:
                raise PermissionError(error.errno, "Its owner or group is one that this user cannot keep") from error

    def set_mode(self, path: Path, descriptor: int, mode: int) -> None:
        os.fchmod(descriptor, mode)

    def allow_open_files(self, count: int) -> None:
        """macOS starts a process with 256 descriptors, and each lock takes one."""
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count + _SPARE_DESCRIPTORS
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            return
        if hard != resource.RLIM_INFINITY:
            wanted = min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

    def try_lock(self, descriptor: int) -> bool:
        """For hooks, which cannot afford to import portalocker. The lock ends with its holder."""
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def wait_for_lock(self, descriptor: int) -> None:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)

    def unlock(self, descriptor: int) -> None:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_UN)

    def is_still_at(self, file: BinaryIO, path: Path) -> bool:
        try:
            return os.path.samestat(os.lstat(path), os.fstat(file.fileno()))
        except FileNotFoundError:
            return False

    def discard_lock_file(self, file: BinaryIO, path: Path) -> None:
        """Remove it, and end its lock. Whoever locks the removed file learns of that from `is_still_at`."""
        with file:
            os.unlink(path)

    def hand_over_lock(self, descriptor: int) -> list[str]:
        """Let the next detached process be born holding a lock. Returns the arguments that tell it so."""
        os.set_inheritable(descriptor, True)
        return [str(descriptor)]

    def kill_group(self, leader: int) -> None:
        import signal
        from contextlib import suppress

        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)

    def start_group(self, command: Sequence[str], **options: Any) -> Popen[bytes]:
        """`kill_group` ends it with the programs that it has started. The options are those of `Popen`."""
        import subprocess

        return subprocess.Popen(command, start_new_session=True, **options)

    def start_dependent(self, command: Sequence[str], **options: Any) -> tuple[Popen[bytes], Callable[[], None]]:
        """A process that cannot outlive this one, and a function that ends it with the programs that it has started."""
        import subprocess

        quiet = subprocess.DEVNULL
        keeper = subprocess.Popen(
            _KEEPER, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, cwd="/", env={}, process_group=0
        )

        def end() -> None:
            if keeper.returncode is None:
                self.kill_group(keeper.pid)
                keeper.communicate()

        try:
            return subprocess.Popen(command, process_group=keeper.pid, **options), end
        except (OSError, ValueError):
            end()
            raise

    def detach(self, command: list[str]) -> None:
        """Start a process that shares no pipe with this one, and outlives it and its process group."""
        silence = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        try:
            os.posix_spawn(command[0], command, os.environ, file_actions=silence, setsid=True)
        except NotImplementedError:
            # conda-forge and uv build Python for an old C library. Importing this costs a hook some milliseconds.
            import subprocess

            quiet = subprocess.DEVNULL
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, close_fds=False, start_new_session=True)

    def is_alive(self, process_id: int) -> bool:
        try:
            os.kill(process_id, 0)
        except OSError as error:
            return isinstance(error, PermissionError)
        return True

    def find_program(self, name: str, folder: str | Path | None = None) -> str | None:
        """A name with a slash starts from `folder`. Any other is looked for on PATH."""
        import shutil

        if "/" in name:
            name = os.path.join(folder or "", name)
        return shutil.which(name)

    def command_line(self, command: Sequence[str], folder: str | Path | None = None) -> Sequence[str] | str:
        """What `Popen` needs to run these words in `folder`."""
        return command

    def use_utf8(self) -> None:
        """Make the standard streams carry UTF-8 and plain line feeds, as they do here already."""
