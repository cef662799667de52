"""Run the commands of `editing.checks` that an edit's paths call for."""

import re
import shlex
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from weline_py.config import Check
from weline_py.editing.transactions.entry import CheckResult, StoredChange
from weline_py.editing.transactions.locks import raise_if_cancelled
from weline_py.platforms import current
from weline_py.workspace import Workspace
from weline_py.workspace.globs import pattern_matcher

PATHS_ARGUMENT = "{paths}"
_OUTPUT_BYTES = 3000
_POLL_SECONDS = 0.05
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]")


def run_checks(
    checks: Sequence[Check], workspace: Workspace, files: Sequence[StoredChange], cancel: threading.Event | None
) -> tuple[CheckResult, ...]:
    """Runs the checks in the order of the config file, up to the first that fails."""
    results: list[CheckResult] = []
    for check in checks:
        if command := _command(check, workspace, files):
            results.append(_run(check, command, workspace, cancel))
            if results[-1].status == "failed":
                break
    return tuple(results)


def _command(check: Check, workspace: Workspace, files: Sequence[StoredChange]) -> list[str]:
    """Empty when the check is not for this edit."""
    if not workspace.belongs_to(check.repository):
        return []
    matching = [file for file in files if not check.paths or pattern_matcher(check.paths)(file.path)]
    # With `./`, a file named `--fix` is not an option.
    present = [f"./{file.path}" for file in matching if file.after]
    if not matching or (PATHS_ARGUMENT in check.command and not present):
        return []
    command = []
    for argument in check.command:
        if argument == PATHS_ARGUMENT:
            command += present
        else:
            command.append(argument)
    return command


def _run(check: Check, command: list[str], workspace: Workspace, cancel: threading.Event | None) -> CheckResult:
    name = check.name or shlex.join(check.command)
    try:
        process = current.start_group(
            command,
            cwd=workspace.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        )
    except OSError as error:
        problem = f"Cannot run {command[0]}: {error.strerror}. Ask the user to correct the setting editing.checks."
        return CheckResult(name, "failed", output=problem)
    tail = bytearray()
    reader = threading.Thread(target=_keep_tail, args=(process.stdout, tail), daemon=True)
    reader.start()
    try:
        exit_code = _wait(process, check.timeout.total_seconds(), cancel)
    finally:
        current.kill_group(process.pid)
        process.wait()
        reader.join(timeout=1)  # A daemon that left the group may keep the pipe open.
    if exit_code == 0:
        return CheckResult(name, "passed", exit_code=0)
    output = _TERMINAL_CODES.sub("", bytes(tail).decode("utf-8", "replace")).strip()
    if exit_code is None:
        output = f"{output}\nStopped at its timeout of {check.timeout.total_seconds():g} s.".lstrip()
    return CheckResult(name, "failed", exit_code=exit_code, output=output)


def _wait(process: subprocess.Popen[bytes], seconds: float, cancel: threading.Event | None) -> int | None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        raise_if_cancelled(cancel)
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(left, _POLL_SECONDS))
    return None


def _keep_tail(stream: IO[bytes], tail: bytearray) -> None:
    with stream:
        while chunk := stream.read(65536):
            tail += chunk
            del tail[:-_OUTPUT_BYTES]
