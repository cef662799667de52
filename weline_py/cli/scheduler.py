"""`learningctl scheduler`."""

from typing import Annotated, Literal

import typer

from weline_py.cli.options import AsJson, Config, DataDir
from weline_py.cli.terminal import run


def add_to(app: typer.Typer) -> None:
    app.command()(scheduler)


def scheduler(
    action: Annotated[Literal["print", "install", "status", "uninstall", "kickstart", "run-now"], typer.Argument()],
    system: Annotated[Literal["launchd", "systemd"] | None, typer.Option(help="Default: this machine's.")] = None,
    max_jobs: Annotated[int, typer.Option(help="In one run.")] = 100,
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Run `learningd drain` on a timer, for sessions whose turn never ended: print, install, status or uninstall."""
    from weline_py.hosts.scheduling import carry_out

    run(lambda toolbox, _: carry_out(toolbox.settings, action, system, max_jobs), as_json=as_json)
