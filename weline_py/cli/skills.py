"""`learningctl skills`."""

import typer

from weline_py.cli.generated import add_command
from weline_py.cli.options import group
from weline_py.tools.memory import upkeep


def add_to(app: typer.Typer) -> None:
    skills = group(app, "skills", "Find, scan, install and try skills.")
    add_command(skills, "sync", upkeep.SYNC_SKILLS)
