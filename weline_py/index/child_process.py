"""A function of Weline's in a process of its own. It exits when its pipe closes, so none outlives its parent."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

PROCESS_FAILURES = (EOFError, OSError, pickle.UnpicklingError)


class ChildProcess:
    """For one thread at a time. Each method but `stop` may raise one of `PROCESS_FAILURES`."""

    def __init__(self, module: str) -> None:
        """The module has a `main` that calls `serve`."""
        code = f"import sys; sys.path += sys.argv[1:]; import {module} as child; child.main()"
        package_parent = str(Path(__file__).parents[2])
        # -P keeps the working directory, which may be a stranger's repository, off the import path.
        command = [sys.executable, "-P", "-c", code, package_parent]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, *arguments: object) -> None:
        assert self._process.stdin
        pickle.dump(arguments, self._process.stdin)
        self._process.stdin.flush()

    def receive(self) -> Any:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def serve(function: Callable[..., object]) -> NoReturn:
    # Ctrl-C reaches the whole process group, and dying of it would look like a crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError):
        while True:
            arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(function(*arguments), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)
