"""A host waits for the list of tools before its first turn, so the server must not load what only a call needs."""

import sys

import pytest

from tests.server.wire import wire

HEAVY = ("tree_sitter", "typer", "sqlite_utils", "jinja2", "pygit2", "numpy")
# The server ends with `os._exit`, which runs no exit handler.
REPORTING_SERVER = """
import os, pathlib, sys
from weline_py.server.main import main

report = pathlib.Path(sys.argv.pop(1))
real_exit = os._exit

def reporting_exit(status):
    report.write_text(" ".join(sys.modules))
    real_exit(status)

os._exit = reporting_exit
main()
"""


@pytest.mark.parametrize("profile", ["default", "full"])
def test_listing_the_tools_imports_no_heavy_module(repo, tmp_path, profile):
    report = tmp_path / "modules.txt"
    with wire(repo.root, command=[sys.executable, "-c", REPORTING_SERVER, report, "--profile", profile]) as client:
        names = [tool["name"] for tool in client.request("tools/list")["tools"]]
    assert "get_edit_bundle" in names
    modules = report.read_text().split()
    assert "weline_py.tools.table" in modules
    assert [name for name in modules if "." not in name and name.startswith(HEAVY)] == []
