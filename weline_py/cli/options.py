"""The options that commands share. `--config` and `--data-dir` may stand before or after the command."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer


def _exported_as(variable: str) -> Callable[[Path | None], Path | None]:
    def export(path: Path | None) -> Path | None:
        if path:
            os.environ[variable] = str(path if str(path).startswith("~") else path.absolute())
        return path

    return export


Config = Annotated[
    Path | None,
    typer.Option(help="Default: ~/.learning-mcp/config.yaml.", callback=_exported_as("LEARNING_MCP_CONFIG")),
]
DataDir = Annotated[
    Path | None, typer.Option(help="Default: ~/.learning-mcp.", callback=_exported_as("LEARNING_MCP_DATA_DIR"))
]
Repository = Annotated[str, typer.Option("--repository", "-C", help="A folder in the repository. Default: this one.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def group(app: typer.Typer, name: str, about: str) -> typer.Typer:
    app.add_typer(inner := typer.Typer(rich_markup_mode=None, no_args_is_help=True, help=about), name=name)
    return inner
