import os
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.editing.faults import before_rename_to, intercepted
from tests.editing.support import cause, text
from weline_py.editing.transactions.locks import Locks
from weline_py.errors import WelineError


def test_edits_to_shared_files_in_any_order_lose_nothing(project):
    project.write(dict.fromkeys(("a.txt", "b.txt", "c.txt"), "END\n"))

    def add(number):
        paths = ["a.txt", "b.txt", "c.txt"][:: 1 if number % 2 else -1]
        project.apply(*(text(path, "END", f"{number}\nEND") for path in paths))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(24)))
    assert project.text("a.txt") == project.text("b.txt") == project.text("c.txt")
    assert sorted(map(int, project.text("a.txt").split()[:-1])) == list(range(24))
    assert not list(project.settings.data_dir.glob("edit-locks/*/*"))


def test_the_same_plan_from_several_agents_lands_once(project):
    project.write({"a.txt": "END\n"})

    def send(_):
        try:
            return project.apply(text("a.txt", "END", "x\nEND")).state
        except WelineError as error:
            return cause(error)

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(send, range(4))) == ["EDIT_ALREADY_APPLIED"] * 3 + ["validated"]
    assert project.text("a.txt") == "x\nEND\n"


def test_a_lock_wait_ends_with_the_wait_and_the_holder_and_other_files_go_on(project):
    project.write({"a.txt": "a\n", "b.txt": "b\n"})
    project.configure(lock_timeout_ms=20)
    cancel = threading.Event()
    with Locks(project.settings.data_dir / "edit-locks" / project.index.workspace.key, 0).holding(["A.TXT"], "apply"):
        error = project.refused(text("a.txt", "a", "x"))
        project.apply(text("b.txt", "b", "x"))
        cancel.set()
        assert project.refused(text("a.txt", "a", "x"), cancel=cancel).code == "EDIT_CANCELLED"
    assert (error.code, error.retryable) == ("EDIT_LOCK_TIMEOUT", True)
    assert error.details["wait_ms"] >= error.details["timeout_ms"] == 20
    assert f"process {os.getpid()}" in error.message


def test_a_running_edit_is_not_taken_for_an_interrupted_one(project):
    project.write({"a.txt": "a\n", "b.txt": "b\n"})
    seen = []

    def look():
        seen.extend([project.editor.unsettled(), project.editor.recent().edits[0].state])

    with intercepted(before_rename_to(project.root / "b.txt", look)):
        project.apply(text("a.txt", "a", "A"), text("b.txt", "b", "B"))
    assert seen == [(), "applying"]
    assert project.text("a.txt") == "A\n"
