"""`learningctl index` and `learningctl gc`."""

from typing import Annotated

import typer

from weline_py.cli.options import AsJson, Config, DataDir, Repository
from weline_py.cli.terminal import run
from weline_py.tools.indexing import INDEX_PROJECT, collect_garbage


def add_to(app: typer.Typer) -> None:
    app.command()(index)
    app.command()(gc)


def index(
    full: Annotated[bool, typer.Option("--full", help="Start again from nothing.")] = False,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Bring the index up to date, and describe it. Every other command does the first by itself."""
    arguments = {"repository": repository, "mode": "full" if full else "incremental"}
    run(lambda toolbox, caller: toolbox.call(INDEX_PROJECT, arguments, caller), as_json=as_json)


def gc(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Remove the indexes of work trees that are gone."""
    run(lambda toolbox, _: collect_garbage(toolbox.settings, dry_run=dry_run), as_json=as_json)
