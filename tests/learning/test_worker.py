import json
import os
import shutil
import subprocess
import sys
import threading
from itertools import count

import pytest

from tests.learned_skills import mend_tests
from tests.sessions import PNPM, Session, as_person, configure, learn, query, stored
from tests.support import LEARNINGCTL, learningctl
from weline_py.config import load_settings
from weline_py.learning import events
from weline_py.learning.analysis import analyse
from weline_py.learning.store import jobs, open_store

WRITER = """
import io, json, sys
from weline_py.hooks.main import run
for number in range(1250):
    payload = {"session_id": sys.argv[1], "cwd": ".", "tool_name": "Read", "tool_use_id": str(number)}
    sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
    assert run(["PostToolUse", "--strict"]) == 0
"""
# Starts one worker for each line that it reads, and kills that at its Nth write to the store or the disk.
KILLER = """
import os, subprocess, sys
import weline_py.learning.analysis, weline_py.learning.providers.extraction, weline_py.skills.publishing
from weline_py.config import load_settings
from weline_py.learning.store import Store
from weline_py.worker.loop import drain

def counted(work):
    def step(*arguments, **options):
        global left
        if not (left := left - 1):
            os.kill(os.getpid(), 9)
        return work(*arguments, **options)
    return step

def work():
    Store.run = counted(Store.run)
    for name in ("unlink", "rename", "replace", "link"):
        setattr(os, name, counted(getattr(os, name)))
    drain(load_settings(), 100)
    os._exit(0)

if sys.argv[1:]:
    left = int(sys.argv[1])
    work()
for line in sys.stdin:
    left = int(line)
    if not hasattr(os, "fork"):
        print(-subprocess.call([sys.executable, *sys.orig_argv[1:], line], stdin=subprocess.DEVNULL), flush=True)
    elif child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    else:
        work()
"""


@pytest.mark.slow
def test_eight_processes_lose_none_of_ten_thousand_events(session, repo):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(number)], cwd=repo.root) for number in range(8)]

    def read():
        while any(writer.poll() is None for writer in writers):
            learn()
            threading.Event().wait(0.2)

    other = threading.Thread(target=read)
    other.start()
    read()
    other.join()
    learn()
    assert [writer.wait() for writer in writers] == [0] * 8
    assert query("SELECT count(*), count(DISTINCT session) FROM events") == [(10_000, 8)]


@pytest.mark.slow
def test_a_worker_killed_at_any_step_neither_loses_nor_doubles_a_lesson(session, repo, settings, tmp_path):
    learn()
    session.say(PNPM)
    mend_tests(session).hook("Stop")
    shutil.copytree(settings.data_dir, tmp_path / "start")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", KILLER], **pipes) as killer:
        for step in count(1):
            for folder in (settings.data_dir, repo.root / ".agents"):
                shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(tmp_path / "start", settings.data_dir)
            print(step, file=killer.stdin, flush=True)
            status = int(killer.stdout.readline())
            learn()
            assert [(lesson.status, lesson.version) for lesson in stored()] == [("validated", 2)] * 3, step
            assert query("SELECT count(*) FROM citations") == [(3,)]
            assert (query("SELECT DISTINCT state FROM jobs"), len(repo.status().splitlines())) == ([("done",)], 2), step
            if status != -9:
                break
    assert (status, step > 50) == (0, True)


def test_a_worker_whose_lease_was_taken_over_commits_nothing(session):
    configure(scheduler={"lease": "0s"})
    session.say(PNPM)
    session.hook("Stop")
    settings = load_settings()
    with open_store(settings.data_dir) as store:
        events.ingest(store)
        jobs.enqueue_sessions(store, settings.scheduler)
        slow = jobs.claim(store, settings.scheduler)
        assert jobs.claim(store, settings.scheduler).key == slow.key
        with pytest.raises(jobs.LeaseLostError):
            analyse(store, settings, slow)
    assert stored() == []


@pytest.mark.slow
def test_a_job_that_keeps_failing_dies_and_can_be_tried_again(session, repo):
    configure(scheduler={"max_attempts": 2})
    repo.write({".agents": "a file"})
    mend_tests(session).stop()
    assert (query("SELECT state FROM jobs WHERE kind = 'skills'"), learn()) == ([("waiting",)], [])
    query("UPDATE jobs SET due_at = 0")
    learn()
    assert "1 jobs gave up" in learningctl(repo.root, "doctor").stdout
    (repo.root / ".agents").unlink()
    as_person(repo.root, "jobs", "--retry")
    assert [done.failed for done in learn()] == [False]


def test_an_idle_session_is_analysed_once(session, repo):
    def learningd(mode):
        return json.loads(subprocess.check_output([LEARNINGCTL.with_name("learningd"), mode]))["processed"]

    session.say(PNPM)
    Session(repo.root).say("Never commit to main.")
    assert learningd("drain") == 0
    configure(scheduler={"session_idle_after": "0s"})
    assert [learningd(mode) for mode in ("once", "drain", "drain")] == [1, 1, 0]
    assert len(stored()) == 2


@pytest.mark.parametrize(("system", "program"), [("systemd", "systemctl"), ("launchd", "launchctl")])
def test_the_timer_is_installed_and_removed(private_home, tmp_path, monkeypatch, system, program):
    (fake := tmp_path / program).write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n[ ! -e {tmp_path}/broken ]\n')
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")

    def scheduler(action):
        return as_person(tmp_path, "scheduler", action, "--system", system, "--data-dir", tmp_path / "my data")

    files = scheduler("print")["files"]
    assert ("my data" in str(files), "made-up" in str(files), list(private_home.iterdir())) == (True, False, [])
    assert [scheduler(action)["active"] for action in ("install", "status", "uninstall")] == [True, True, False]
    (tmp_path / "broken").touch()
    assert scheduler("install")["error"]["code"] == "SCHEDULER_FAILED"
    assert not any(map(os.path.exists, files))
