import os

import pytest

from tests.sessions import Session, configure
from tests.support import Repo
from weline_py import open_project
from weline_py.config import Settings


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("LEARNING_MCP_", "WELINE_", "GIT_", "XDG_", "CODEX_", "CLAUDE_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture
def settings(private_home):
    return Settings(data_dir=private_home / ".learning-mcp")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def project(repo):
    with open_project(repo.root) as opened:
        yield opened


@pytest.fixture
def session(repo):
    configure()
    return Session(repo.commit({"README.md": "# Shop\n"}).root)
