import json
import os
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from tests.hooks.support import answer_to
from tests.sessions import PNPM, configure, everything_under, learn, query, stored
from tests.support import WINDOWS, learningctl
from weline_py import mailbox
from weline_py.index import Index

TOKEN = "ghp_" + "madeUp01" * 4


def hook(session, event, *options, **fields):
    return learningctl(session.folder, "hook", event, *options, stdin=json.dumps(session.payload(event, **fields)))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def refreshers(repo):
    parents = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if {"weline_py.worker.refresher", str(repo.root)} <= set(process.cmdline()):
                parents[process] = process.ppid()
    # On Windows, an environment's python.exe starts the real one as its child.
    return [process for process, parent in parents.items() if parent not in {other.pid for other in parents}]


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["hook", "Stop"], "{", "not JSON"),
        (["hook", "Stop"], "[]", "one JSON object"),
        (["hook", "Stop"], "{}", "session_id"),
        (["hook", "Nonsense"], "{}", "no hook for"),
        (["hook"], "{}", "no hook for"),
        (["hook", "Stop", "--wrong"], "{}", "--wrong is not an option"),
        (["--config", "/gone.yaml", "hook", "Stop"], "{}", "gone.yaml"),
    ],
)
@pytest.mark.slow
def test_a_fault_ends_with_status_0_and_doctor_tells_of_it(repo, arguments, stdin, cause):
    done = learningctl(repo.root, *arguments, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert cause in learningctl(repo.root, "doctor").stdout
    assert learningctl(repo.root, *arguments, "--strict", stdin=stdin).returncode == 1


def test_a_data_folder_that_cannot_be_written_blocks_nothing(session, tmp_path):
    (tmp_path / "file").touch()
    done = hook(session, "UserPromptSubmit", "--data-dir", str(tmp_path / "file/data"), prompt=PNPM)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.slow
def test_a_locked_store_loses_no_event(session, repo, settings):
    learn()
    with closing(sqlite3.connect(settings.data_dir / "learning.sqlite", isolation_level=None)) as holder:
        holder.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert hook(session, "UserPromptSubmit", prompt=PNPM).returncode == 0
        assert "learning.sqlite: database is locked" in learningctl(repo.root, "doctor").stdout
    session.stop()
    assert len(stored()) == 1


def test_stop_starts_a_worker(session):
    hook(session, "UserPromptSubmit", prompt=PNPM)
    assert hook(session, "Stop").stdout == ""
    eventually(stored)


def test_events_are_bounded_idempotent_and_skippable(session):
    for _ in range(2):
        for event in ("SessionStart", "PreToolUse", "PostToolUse", "PreCompact", "PostCompact"):
            session.hook(event, tool_name="Bash", tool_use_id="one", tool_input={"command": "x " * 100_000})
        session.hook("UserPromptSubmit", prompt="y \ud800" * 100_000)
    session.say(PNPM, do_not_learn=True)
    session.stop()
    assert query("SELECT count(*), max(length(content)) < 8100 FROM events") == [(7, 1)]
    assert stored() == []


def test_a_token_reaches_no_file(session, repo, settings):
    session.say(f"Always use the token {TOKEN} in this repo.")
    session.run(f"pytest --auth {TOKEN}", 1, f"Error: bad {TOKEN}").run(f"python -m pytest --auth {TOKEN}")
    session.run("make", 2, f"{TOKEN}\nError: no compiler").run("CC=gcc make")
    session.run("npm run build", 1).run("pnpm run build")
    assert TOKEN.encode() not in everything_under(settings.data_dir)
    session.stop()
    assert [lesson.status for lesson in stored()] == ["candidate", "candidate", "validated", "validated"]
    assert ("SKILL.md" in repo.status(), TOKEN.encode() in everything_under(settings.data_dir, repo.root)) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ([], {"tool_name": "Bash"}),
        (["--host", "claude"], {"tool_name": "Shell", "cursor_version": "3"}),
        (["--host", "gemini"], {"tool_name": "run_shell_command", "tool_response": {"llmContent": "Output: ok"}}),
    ],
)
def test_a_hook_that_only_records_imports_nothing_heavy(session, options, fields):
    session.run("make")
    payload = session.payload("PostToolUse", tool_input={"command": "make"}, tool_use_id="x", **fields)
    command = [sys.executable, "-X", "importtime", "-m", "weline_py.cli", "hook", "PostToolUse", "--strict", *options]
    done = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"typer", "pydantic", "yaml", "dataclasses", "sqlite3", "subprocess", "logging", "json"} == {
        "json"
    }


def test_a_hook_gives_its_places_to_the_worker_as_arguments(session, tmp_path):
    (config := tmp_path / "other.yaml").write_text("debug_log: true\n")
    places = ["--config", str(config), "--data-dir", str(tmp_path / "data")]
    assert hook(session, "Stop", "--strict", *places).returncode == 0
    log = tmp_path / "data/debug.log"
    eventually(lambda: "The worker ran" in log.read_text("utf-8"))
    assert "Running the hook Stop" in log.read_text("utf-8")


def test_a_hook_leaves_the_environment_alone(session, tmp_path):
    before = dict(os.environ)
    answer_to(shlex.join(["hook", "Stop", "--data-dir", str(tmp_path / "data")]), session.payload("Stop"))
    assert (tmp_path / "data/inbox").is_dir()
    assert dict(os.environ) == before


@pytest.mark.slow
def test_the_refresher_builds_the_index_in_the_data_folder_that_the_hook_names(session, repo, tmp_path):
    configure(index={"auto_refresh": True})
    hook(session, "SessionStart", "--data-dir", tmp_path / "data")
    eventually(lambda: list(tmp_path.glob("data/indexes/*/project.sqlite")))
    eventually(lambda: not refreshers(repo))


def test_a_write_asks_for_its_exact_paths_and_a_read_for_nothing(session, repo, settings):
    configure(index={"auto_refresh": True})
    session.folder = repo.write({"web/a.txt": ""}).root / "web"
    session.run("cat a.txt | grep x").edit("a.txt").run("make")
    session.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(repo.root / "b.txt")})
    (folder,) = (settings.data_dir / "refresh").iterdir()
    assert list(map(mailbox.read, mailbox.waiting(str(folder)))) == [["web/a.txt"], [], ["b.txt"]]


@pytest.mark.slow
def test_one_process_warms_the_index_and_follows_a_burst_of_writes_and_exits(session, repo, settings):
    configure(index={"auto_refresh": True})
    assert "get_edit_bundle" in hook(session, "SessionStart").stdout
    for name in ("a.py", "b.py", "c.py"):
        hook(
            session,
            "PostToolUse",
            tool_name="Write",
            tool_input={"file_path": name},
            cwd=str(repo.write({name: "x = 1\n"}).root),
        )
    if WINDOWS:  # Several may start there, and all but one end at once.
        eventually(lambda: len(refreshers(repo)) == 1)
    assert len(refreshers(repo)) == 1
    eventually(lambda: not refreshers(repo))
    with closing(Index(repo.workspace, settings)) as index:
        assert index.summary().files == 4
