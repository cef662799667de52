import subprocess
import sys
import threading
from contextlib import closing

import pytest

from weline_py.cancellation import Cancelled, cancellable
from weline_py.config import load_settings
from weline_py.index import updater, workers
from weline_py.index.build_queue import BuildQueue
from weline_py.index.extraction import Job
from weline_py.tools.calling import Caller
from weline_py.tools.table import tool_named
from weline_py.tools.toolbox import Toolbox

FILES = {f"app/part{n:03}.py": f"def change_{n}(record):\n    record.value = {n}\n" for n in range(900)}
GATE = {"zoo/gate.py": "def gate(record):\n    return record.is_read_only\n"}


@pytest.fixture
def ask(repo):
    toolbox = Toolbox(load_settings())

    def ask(tool="get_edit_bundle", **arguments):
        return toolbox.call(tool_named(tool), arguments, Caller(start_folder=repo.root)).text

    yield ask
    toolbox.close()


@pytest.fixture
def stalled_build(monkeypatch):
    """The build stores nothing until a call has named its files. After the hinted file, it waits for the test."""
    hurried = threading.Event()
    hurry = BuildQueue.hurry
    resumed = threading.Event()
    store = updater.store
    stored = set()

    def store_until_the_gate(database, results, removed=()):
        hurried.wait(60)
        if GATE.keys() <= stored:
            resumed.wait(60)
        store(database, results, removed)
        stored.update(result.path for result in results)

    monkeypatch.setattr(BuildQueue, "hurry", lambda *arguments: hurry(*arguments) or hurried.set())
    monkeypatch.setattr(updater, "store", store_until_the_gate)
    monkeypatch.setattr(updater, "VERY_MANY_FILES", 100)
    yield resumed
    resumed.set()


def test_a_first_call_with_hints_answers_from_their_files_and_says_so(repo, ask, stalled_build):
    repo.commit(FILES | GATE)
    text = ask(task="archived records can be changed", hints=["readOnly"])
    assert text.startswith("Partial answer.")
    assert text.partition("\n## ")[2].startswith("zoo/gate.py")
    stalled_build.set()
    assert "Partial answer" not in ask(task="archived records can be changed", hints=["no such text"])


def test_asking_again_after_an_early_answer_waits_for_the_rest(repo, ask, stalled_build, monkeypatch):
    repo.commit(FILES | GATE)
    assert ask(task="archived records can be changed", hints=["readOnly"]).startswith("Partial answer.")
    await_build = updater.Updater._await
    awaited = []

    def resume_and_await(self, build, since, total, first, *rest):
        awaited.extend(first)
        stalled_build.set()
        return await_build(self, build, since, total, first, *rest)

    monkeypatch.setattr(updater.Updater, "_await", resume_and_await)
    assert "Partial answer" not in ask(task="archived records can be changed", hints=["record"])
    assert awaited == []


def test_files_that_a_call_waits_for_go_first_and_none_is_lost():
    queue = BuildQueue()
    paths = [f"{n}.py" for n in range(200)]
    batches = queue.batches(map(Job, paths))
    taken = [job.path for job in next(batches)]
    queue.hurry(["199.py", "0.py", "not listed"])
    assert [job.path for job in next(batches)] == ["199.py"]
    taken += [job.path for batch in batches for job in batch]
    assert taken == paths[:-1]


@pytest.mark.parametrize(
    "arguments",
    [{"task": "change the record"}, {"search": ["record"]}, {"symbols": ["gate"]}, {"tool": "check_document_drift"}],
)
def test_a_cancelled_call_stops_and_leaves_the_next_one_whole(repo, ask, arguments):
    repo.commit({**GATE, "README.md": "Call `gate`.\n"})
    ask(search=["something else"])
    cancel = threading.Event()
    cancel.set()
    with cancellable(cancel), pytest.raises(Cancelled):
        ask(**arguments)
    answer = ask(**arguments)
    assert "record.is_read_only" in answer or answer == "Documents: 1 fresh."


def test_a_batch_ends_at_a_large_file():
    jobs = [Job("a.py", size=10), Job("b.py", size=1 << 20), Job("c.py", size=10)]
    assert list(BuildQueue().batches(jobs)) == [jobs[:2], jobs[2:]]


@pytest.mark.parametrize(
    ("limit", "value", "processes"),
    [("_BYTES_PER_PROCESS", 1000, 1), ("_BYTES_PER_PROCESS", 150, 2), ("_LARGE_CODE_BYTES", 50, 3)],
)
def test_a_worker_is_replaced_after_much_text_or_a_large_file(repo, monkeypatch, limit, value, processes):
    repo.commit({f"{name}.py": f"def {name}(): pass\n" for name in "abc"})
    batches = [[Job(f"{name}.py", size=100)] for name in "abc"]
    started = []
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **options: started.append(args) or start(*args, **options))
    monkeypatch.setattr(workers, "_MOST_WORKERS", 1)
    monkeypatch.setattr(workers, limit, value)
    results = [result for batch in workers.extract_in_parallel(str(repo.root), batches, 1000) for result in batch]
    assert [(result.path, result.document.symbol_count) for result in results] == [
        ("a.py", 1),
        ("b.py", 1),
        ("c.py", 1),
    ]
    assert len(started) == processes


@pytest.mark.parametrize(("deaths", "symbols"), [(1, 1), (2, 0)])
def test_a_file_loses_its_symbols_only_if_two_workers_die_of_it(repo, monkeypatch, deaths, symbols):
    repo.commit({"a.py": "def a(): pass\n"})
    dying = [[sys.executable, "-c", ""]] * deaths
    start = subprocess.Popen

    def start_worker(command, **options):
        if dying:
            command = dying.pop()
        return start(command, **options)

    monkeypatch.setattr(subprocess, "Popen", start_worker)
    ((result,),) = workers.extract_in_parallel(str(repo.root), [[Job("a.py", size=100)]], 1000)
    assert result.document.symbol_count == symbols


def test_workers_do_not_run_far_ahead_with_large_files(repo):
    repo.commit({"a.txt": "text"})
    batches = iter([[Job("a.txt", size=3 << 20)]] * 5)
    with closing(workers.extract_in_parallel(str(repo.root), batches, 4 << 20)) as results:
        next(results)
        assert len(list(batches)) == 3
