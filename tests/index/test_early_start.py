"""A bundle is begun while another process checks the stamps. No change may slip through that."""

import os
import threading
import time

import psutil
import pytest

from tests.support import not_on_windows
from weline_py import WelineError, open_project
from weline_py.cancellation import Cancelled, cancellable, stop_if_cancelled
from weline_py.index import Index, early_start, stamp_checker
from weline_py.index.early_start import answer_while_checking

CLOCK_TICK = 0.06


@pytest.fixture(autouse=True)
def any_repository_is_large(monkeypatch):
    monkeypatch.setattr(stamp_checker, "_FEWEST_FILES", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def function(name):
    return f"def {name}():\n    pass\n"


def checkers():
    found = []
    for child in psutil.Process().children():
        if child.status() != psutil.STATUS_ZOMBIE and "stamp_checker" in " ".join(child.cmdline()):
            found.append(child)
    return found


def answers(index, name):
    """The files that define a name, as each run of the answer saw them."""
    runs = []

    def answer(refresh):
        refresh(None, None, None)
        runs.append([found.path for found in index.definitions(name)])
        return runs[-1]

    assert answer_while_checking(index, answer) is runs[-1]
    return runs


def warm_up(index):
    time.sleep(CLOCK_TICK)
    for _ in range(4):
        answers(index, "anything")


@pytest.fixture
def index(repo, settings):
    repo.commit({"a.py": function("one"), "pkg/b.py": function("two")})
    opened = Index(repo.workspace, settings)
    warm_up(opened)
    yield opened
    opened.close()


def test_an_unchanged_tree_is_answered_once_without_a_scan_in_this_process(index, monkeypatch):
    monkeypatch.setattr(index, "refresh", lambda *_: pytest.fail("the caller's own process has scanned"))
    assert answers(index, "one") == [["a.py"]]


def test_a_file_that_keeps_its_size_and_mtime_starts_the_answer_again(repo, index):
    before = (repo.root / "a.py").stat()
    (repo.root / "a.py").write_text(function("six"), newline="")
    os.utime(repo.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert answers(index, "six") == [[], ["a.py"]]


@pytest.mark.parametrize("path", ["c.py", "pkg/c.py", "new/c.py"])
def test_a_new_file_is_seen(repo, index, path):
    repo.write({path: function("three")})
    assert answers(index, "three")[-1] == [path]


def test_a_deleted_file_is_seen(repo, index):
    (repo.root / "pkg/b.py").unlink()
    assert answers(index, "two")[-1] == []


def test_a_new_file_in_a_submodule_is_seen(repo, index, tmp_path):
    library = type(repo).create(tmp_path / "library").commit({"src/c.py": function("three")})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "library")
    warm_up(index)
    repo.write({"library/src/d.py": function("four")})
    assert answers(index, "four") == [[], ["library/src/d.py"]]


def test_a_new_rule_in_a_subfolder_hides_its_file(repo, index):
    repo.write({"pkg/.cursorignore": "b.py\n"})
    assert answers(index, "two")[-1] == []


def test_many_changed_files_are_seen(repo, index):
    files = {f"many/m{number}.py": function("old") for number in range(70)}
    repo.write(files)
    warm_up(index)
    repo.write(dict.fromkeys(files, function("new")))
    assert answers(index, "new")[-1] == sorted(files)


def test_a_file_that_was_saved_twice_within_a_tick_is_seen(repo, index):
    repo.write({"a.py": function("six")})
    index.refresh_paths(["a.py"])
    repo.write({"a.py": function("ten")})
    assert answers(index, "ten")[-1] == ["a.py"]


def test_welines_own_edit_does_not_start_the_answer_again(repo, index):
    repo.write({"pkg/staged": function("six")})
    os.replace(repo.root / "pkg/staged", repo.root / "pkg/b.py")
    index.refresh_paths(["pkg/b.py"])
    assert answers(index, "six") == [["pkg/b.py"]]


def test_an_error_counts_only_if_the_index_was_fresh(repo, index):
    def answer(refresh):
        refresh(None, None, None)
        if not index.definitions("six"):
            raise WelineError("NOT_FOUND", "There is no six.")
        return "found"

    with pytest.raises(WelineError, match="no six"):
        answer_while_checking(index, answer)
    repo.write({"a.py": function("six")})
    assert answer_while_checking(index, answer) == "found"


def test_a_long_answer_stops_as_soon_as_a_change_is_found(repo, index):
    def answer(refresh):
        refresh(None, None, None)
        deadline = time.monotonic() + 30
        while not index.definitions("six"):
            stop_if_cancelled()
            if time.monotonic() > deadline:
                raise SystemExit("it was not stopped")
        return "found"

    repo.write({"a.py": function("six")})
    assert answer_while_checking(index, answer) == "found"


@pytest.mark.parametrize("has_changed", [False, True])
def test_a_cancelled_call_is_not_started_again(repo, index, has_changed):
    cancel = threading.Event()
    runs = []

    def answer(refresh):
        runs.append(refresh(None, None, None))
        cancel.set()
        stop_if_cancelled()

    if has_changed:
        repo.write({"a.py": function("six")})
    with cancellable(cancel), pytest.raises(Cancelled):
        answer_while_checking(index, answer)
    assert len(runs) == 1


def test_changes_are_seen_after_the_other_process_was_killed(repo, index):
    (checker,) = checkers()
    checker.kill()
    for name in ("six", "ten"):
        repo.write({"a.py": function(name)})
        assert answers(index, name)[-1] == ["a.py"]
    assert checkers() == []


@not_on_windows("the venv's launcher, and not the checker, would be suspended")
def test_a_stuck_process_holds_up_no_answer_and_its_late_reply_counts_for_none(repo, index, monkeypatch):
    monkeypatch.setattr(early_start, "_MOST_SECONDS", 0.1)
    (checker,) = checkers()
    checker.suspend()
    assert answers(index, "one") == [["a.py"], ["a.py"]]
    repo.write({"a.py": function("six")})
    assert answers(index, "six") == [["a.py"]]
    checker.resume()
    repo.write({"a.py": function("ten")})
    assert answers(index, "ten")[-1] == ["a.py"]


@not_on_windows("the venv's launcher, and not the checker, would be suspended")
def test_a_question_that_overfills_the_pipe_of_a_stuck_process_holds_up_nothing(index):
    (checker,) = checkers()
    checker.suspend()
    resuming = threading.Timer(30, checker.resume)
    resuming.start()
    suspects = index._scanner._checker.start([f"{number:0>200}" for number in range(2000)], [1] * 2000)
    was_still_suspended = resuming.is_alive()
    resuming.cancel()
    checker.resume()
    assert was_still_suspended
    assert len(suspects.result()) == 2000


def test_a_file_that_is_hidden_while_its_change_is_found_is_not_indexed(repo, index):
    repo.write({"a.py": function("six")})
    suspects = index.start_refresh().result()
    assert "a.py" in suspects
    repo.write({".cursorignore": "a.py\n"})
    index.refresh(suspects=suspects)
    assert index.definitions("six") == []


def test_one_bundle_starts_no_process_and_closing_ends_it(repo):
    repo.commit({"a.py": function("one")})
    with open_project(repo.root) as project:
        project.get_bundle(symbols=["one"])
        assert checkers() == []
        for _ in range(3):
            time.sleep(CLOCK_TICK)
            project.get_bundle(symbols=["one"])
        assert len(checkers()) == 1
        repo.write({"a.py": function("one") + "\none()\n", "b.py": "from a import one\n"})
        assert "1 definition and 2 uses" in project.get_bundle(symbols=["one"]).text
    assert checkers() == []
