"""Print, install and remove the worker's timer."""

import os
import shlex
import subprocess
import sys

from weline_py.config import Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts import timers
from weline_py.hosts.host import Launch
from weline_py.hosts.installing import replace_file
from weline_py.tools.calling import Answer

# To find git and Codex. No key is ever written to a timer's files.
_PASSED_ON = ("PATH", "CODEX_HOME", "CODEX_CLI_PATH", "LEARNING_MCP_SKILL_OUTPUT_DIR")


def carry_out(settings: Settings, action: str, system: str | None, max_jobs: int) -> Answer:
    launch = Launch.of(settings, None)
    command = [launch.command, "-P", "-m", "weline_py.cli.daemon", "drain", "--max-jobs", str(max_jobs), *launch.places]
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    seconds = max(round(settings.scheduler.launchd_interval.total_seconds()), 1)
    if sys.platform == "win32":
        raise no_timer_on_windows(command, seconds)
    if not system:
        system = "launchd" if sys.platform == "darwin" else "systemd"
    make_timer = timers.launchd if system == "launchd" else timers.systemd
    timer = make_timer(command, environment, seconds)
    fields = {"system": system, "files": {str(path): text for path, text in timer.files.items()}}
    if action == "print":
        return Answer("\n".join(f"# {path}\n{text}" for path, text in timer.files.items()), lambda: fields)
    if action in ("install", "uninstall") and any(path.exists() for path in timer.files):
        for words in timer.stop:
            _failure_of(words)  # It may not be loaded.
        for path in timer.files:
            path.unlink(missing_ok=True)
    if action == "install":
        _install(timer)
    elif action in ("kickstart", "run-now"):
        failure = _failure_of(timer.run_now)
        if failure:
            advice = "Run `learningctl scheduler install`, or `learningd drain`."
            raise WelineError(ErrorCode.SCHEDULER_FAILED, f"{failure} {advice}")
    is_installed = all(path.exists() for path in timer.files)
    is_active = is_installed and not _failure_of(timer.status)
    if is_active:
        state = f"runs every {seconds} s"
    elif is_installed:
        state = "is installed, but not active"
    else:
        state = "is not installed"
    return Answer(f"The {system} timer {state}.", lambda: fields | {"installed": is_installed, "active": is_active})


def no_timer_on_windows(command: list[str], seconds: int) -> WelineError:
    return WelineError(
        ErrorCode.SCHEDULER_FAILED,
        "Weline sets up no timer on Windows. Hooks start the worker when a turn ends, so only sessions that were cut "
        f"off wait for one. Keep `learningd run` running, or have Task Scheduler run this every {seconds} s:\n"
        f"{subprocess.list2cmdline(command)}",
    )


def _install(timer: timers.Timer) -> None:
    try:
        for path, text in timer.files.items():
            replace_file(path, text)
        failure = next(filter(None, map(_failure_of, timer.start)), "")
    except OSError as error:
        failure = f"{error}."
    if failure:
        for path in filter(os.path.exists, timer.files):
            path.unlink()
        raise WelineError(
            ErrorCode.SCHEDULER_FAILED, f"{failure} Nothing is installed. `learningd run` needs no timer."
        )


def _failure_of(words: list[str]) -> str:
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"`{shlex.join(words)}` did not run: {error}."
    if done.returncode:
        return f"`{shlex.join(words)}` failed: {done.stderr.strip().rstrip('.')}."
    return ""
