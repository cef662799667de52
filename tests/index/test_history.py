from dataclasses import replace

import pytest

from tests.support import Repo
from weline_py.index import Index, history


@pytest.fixture
def stored(settings):
    opened = []

    def read(repo, most=5000):
        if not opened:
            opened.append(Index(repo.workspace, replace(settings, index=replace(settings.index, history_commits=most))))
        opened[0].history.refresh(None)
        return opened[0].history.commits()

    yield read
    opened[0].close()


def test_commits_are_stored_newest_first_with_their_terms_and_paths(repo, stored):
    repo.commit({"a.py": "1"}).commit({"a.py": "2", "订单/[id] b.py": "1"}, "Round prices").commit({"a.py": "3"}, "Tax")
    assert stored(repo) == [("tax", b"a.py"), ("round price", "a.py\0订单/[id] b.py".encode())]


def test_only_new_commits_are_read_and_those_of_another_branch_go(repo, stored, monkeypatch):
    repo.commit({"a.py": "1"}).commit({"a.py": "2"}, "One").commit({"a.py": "3"}, "Two")
    stored(repo)
    asked, read_commits = [], history.read_commits
    monkeypatch.setattr(history, "read_commits", lambda root, shas: asked.extend(shas) or read_commits(root, shas))
    repo.git("checkout", "-q", "-b", "other", "HEAD~")
    repo.commit({"b.py": "1"}, "Three")
    assert [terms for terms, _ in stored(repo)] == ["three", "one"]
    assert len(asked) == 1


def test_the_setting_bounds_the_history(repo, stored):
    repo.commit({"a.py": "1"}).commit({"a.py": "2"}, "One").commit({"a.py": "3"}, "Two")
    assert stored(repo, most=1) == [("two", b"a.py")]


def test_a_shallow_clone_has_no_history(repo, stored, tmp_path):
    repo.commit({"a.py": "1"}).commit({"a.py": "2"}, "One").git(
        "clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "c"
    )
    assert stored(Repo(tmp_path / "c")) == []


def test_a_repository_without_a_commit_has_no_history(repo, stored):
    assert stored(repo) == []
