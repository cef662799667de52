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
    context: typer.Context,
    full: Annotated[bool, typer.Option("--full", help="Rebuild the whole index.")] = False,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Update the index, and describe it. Other commands update it by themselves, so you rarely need this."""
    mode = "full" if full else "incremental"
    arguments = {"repository": repository, "mode": mode}
    run(context, lambda toolbox, caller: toolbox.call(INDEX_PROJECT, arguments, caller), as_json=as_json)


def gc(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the indexes, and remove none.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Remove the indexes of work trees that no longer exist."""
    run(context, lambda toolbox, _: collect_garbage(toolbox.settings, dry_run=dry_run), as_json=as_json)
