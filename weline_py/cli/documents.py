"""`learningctl docs` and `learningctl report`."""

import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from weline_py.cli.generated import add_command
from weline_py.cli.options import AsJson, Config, DataDir, Repository, group
from weline_py.cli.terminal import run
from weline_py.tools import documents
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.toolbox import Toolbox

_DRIFTED = 3


def add_to(app: typer.Typer) -> None:
    docs = group(app, "docs", "Keep documents level with the code.")
    docs.command()(check)
    add_command(docs, "sync", documents.SYNC, "module")
    app.command()(report)


def check(
    module: Annotated[str, typer.Argument(help="Its name or folder. Default: all.", show_default=False)] = "",
    path: Annotated[list[str] | None, typer.Option("--path", "-p", help="Only this document or folder.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail for suspect documents too.")] = False,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Name the lines of documents that the code has left behind. Exit status 3 if one is stale or in conflict."""
    arguments = {"module": module, "paths": path, "repository": repository}
    counts = run(
        lambda toolbox, caller: toolbox.call(documents.DRIFT, arguments, caller), as_json=as_json
    ).structured()["counts"]
    if counts["stale"] or counts["conflict"] or (strict and counts["suspect"]):
        raise typer.Exit(_DRIFTED)


def report(
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: in the data folder.")] = None,
    opens: Annotated[bool | None, typer.Option("--open/--no-open", help="Default: ask, in a terminal.")] = None,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Write one HTML page with the index, the edits, the lessons and the skills of this repository."""
    from weline_py.report.page import write_report

    def work(toolbox: Toolbox, caller: Caller) -> Answer:
        path = write_report(toolbox, caller, repository, output)
        return Answer(f"Wrote {path}", lambda: {"path": str(path)})

    path = Path(run(work, as_json=as_json).structured()["path"])
    may_ask = opens is None and not as_json and sys.stdin.isatty() and sys.stdout.isatty()
    if opens or (may_ask and typer.confirm("Open it in your browser?", default=True)):
        webbrowser.open(path.as_uri())
