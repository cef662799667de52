"""The table of commands."""

from typing import Annotated

import typer

from weline_py.cli import documents, edits, indexes, intelligence, learning, memory, reading, scheduler, setup, skills
from weline_py.cli.options import Config, DataDir
from weline_py.version import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(setup.install)
app.command()(setup.uninstall)
app.command()(setup.doctor)
app.command()(setup.project)
app.command()(indexes.index)
app.command()(indexes.gc)
app.command()(reading.bundle)
app.command()(edits.apply)
app.add_typer(edits.app, name="edits")
app.command()(edits.rollback)
learning.add_to(app)
memory.add_to(app)
skills.add_to(app)
documents.add_to(app)
app.command()(scheduler.scheduler)
app.command()(intelligence.intelligence)
app.command("intel", hidden=True)(intelligence.intelligence)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(VERSION)
        raise typer.Exit


@app.callback()
def common(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True)] = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Weline: the code that a task needs in one call, and an all-or-nothing edit in another."""
