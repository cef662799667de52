"""Compare the stamps of many files in a child process. A thread would wait for the GIL after each `lstat`."""

import logging
import marshal
import os
import weakref
from concurrent.futures import Future
from functools import partial
from typing import Any

from weline_py.index.background import in_background
from weline_py.index.child_process import PROCESS_FAILURES, ChildProcess, serve
from weline_py.workspace.stamps import maybe_changed

_log = logging.getLogger(__name__)
_FEWEST_FILES = 800  # Fewer take under 5 ms, which is not worth a process.

# The paths that may have changed, or None if the process has failed.
Suspects = Future[list[str] | None]


class StampChecker:
    """For one thread at a time."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._process: ChildProcess | None = None
        self._latest: Suspects | None = None
        self._sent: tuple[list[str], list[int]] | None = None
        self._was_wanted = False
        self._has_ended = False

    def prepare(self, file_count: int) -> bool:
        """Whether `start` may be called. The second call starts the process, so a one-off command never does."""
        if self._has_ended or file_count < _FEWEST_FILES or os.cpu_count() == 1:
            return False
        if self._process:
            return self._latest is None or self._latest.done()
        if self._was_wanted:
            self._start_process()
        self._was_wanted = True
        return False

    def start(self, paths: list[str], stamps: list[int]) -> Suspects:
        assert self._process
        # Never done. If the steps below are interrupted, no later question gets this one's answer.
        self._latest = Future()
        packed = None
        if (paths, stamps) != self._sent:
            self._sent = (paths, stamps)
            # Several times as fast as pickle, which notes each path in case it comes again.
            packed = marshal.dumps((self._prefix, paths, stamps))
        # A long question would block on the pipe of a process that is stuck.
        self._latest = in_background(partial(self._ask, self._process, packed))
        return self._latest

    def stop(self) -> None:
        """For good. The index then checks its files by itself."""
        self._has_ended = True
        if self._process:
            self._process.stop()

    def _start_process(self) -> None:
        try:
            self._process = ChildProcess(__name__)
        except OSError:
            _log.debug("The process that checks stamps did not start", exc_info=True)
            self._has_ended = True
        else:
            # A project that has not been used for long is dropped without being closed.
            weakref.finalize(self, self._process.stop)

    def _ask(self, process: ChildProcess, packed: bytes | None) -> list[str] | None:
        try:
            process.send(packed)
            suspects: list[str] = process.receive()
        except (*PROCESS_FAILURES, ValueError):  # `stop` closes the pipe.
            _log.debug("The process that checks stamps has ended", exc_info=True)
            self.stop()
            return None
        return suspects


def main() -> None:
    question: list[Any] = []

    def check(packed: bytes | None) -> list[str]:
        """None repeats the last question."""
        if packed is not None:
            question[:] = marshal.loads(packed)
        return maybe_changed(*question)

    serve(check)
