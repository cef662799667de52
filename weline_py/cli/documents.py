"""`learningctl docs` and `learningctl report`."""

import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from weline_py.cli.options import AsJson, Config, DataDir, Repository, group
from weline_py.cli.terminal import call_tool, from_here, paths_as_meant, run
from weline_py.tools import documents
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.toolbox import Toolbox

_DRIFTED = 3


def add_to(app: typer.Typer) -> None:
    docs = group(app, "docs", "Find documents that no longer match the code, and write module knowledge.")
    docs.command()(check)
    docs.command()(sync)
    app.command()(report)


def check(
    context: typer.Context,
    module: Annotated[
        str, typer.Argument(help="A module's name or folder. Default: all modules.", show_default=False)
    ] = "",
    paths: Annotated[list[str] | None, typer.Option("--path", "-p", help="Check only this document or folder.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail for suspect documents too.")] = False,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """List the lines of documents that no longer match the code. Exit status 3 if one is stale or in conflict."""
    arguments = {
        "module": _module(module, repository),
        "repository": repository,
        "paths": paths_as_meant(paths, repository),
    }
    counts = run(
        context, lambda toolbox, caller: toolbox.call(documents.DRIFT, arguments, caller), as_json=as_json
    ).structured()["counts"]
    if counts["stale"] or counts["conflict"] or (strict and counts["suspect"]):
        raise typer.Exit(_DRIFTED)


def sync(
    context: typer.Context,
    module: Annotated[str, typer.Argument(help="The module's name or folder.")],
    apply: Annotated[bool, typer.Option("--apply", help="Write the files. Default: only show the diff.")] = False,
    skill: Annotated[bool, typer.Option(help="Whether to write the skill too.")] = True,
    use_codex: Annotated[
        bool, typer.Option("--use-codex", help="Have Codex propose a plan for the outdated sections.")
    ] = False,
    task: Annotated[str, typer.Option(help="For Codex: what has changed, and why.", show_default=False)] = "",
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Preview or write a module's doc/ai/INDEX.json and its locator skill, as one edit."""
    place = {"module": _module(module, repository), "repository": repository}
    mode = "apply" if apply else "preview"
    wishes = {"mode": mode, "confirm": apply, "include_skill": skill, "use_codex": use_codex}
    call_tool(context, documents.SYNC, lambda: {**place, **wishes, "task": task}, as_json=as_json)


def _module(spelling: str, repository: str) -> str:
    if repository or not spelling:
        return spelling
    return from_here(spelling)


def report(
    context: typer.Context,
    output: Annotated[
        str, typer.Option("--output", "-o", help="The file to write. Default: one in the data folder.")
    ] = "",
    opens: Annotated[
        bool | None, typer.Option("--open/--no-open", help="Whether to open the page in a browser. Default: ask.")
    ] = None,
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

    path = Path(run(context, work, as_json=as_json).structured()["path"])
    may_ask = opens is None and not as_json and sys.stdin.isatty() and sys.stdout.isatty()
    if opens or (may_ask and typer.confirm("Open it in your browser?", default=True)):
        webbrowser.open(path.as_uri())
