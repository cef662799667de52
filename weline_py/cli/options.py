"""The options that commands share. `--config` and `--data-dir` may stand before or after the command."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

Config = Annotated[Path | None, typer.Option(help="The config file. Default: ~/.learning-mcp/config.yaml.")]
DataDir = Annotated[Path | None, typer.Option(help="The folder for Weline's data. Default: ~/.learning-mcp.")]
Repository = Annotated[
    str, typer.Option("--repository", "-C", help="A folder in the repository. Default: the current folder.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def places_of(context: typer.Context) -> tuple[Path | None, Path | None]:
    """`--config` and `--data-dir`. Where one is given twice, the later one counts."""
    return _path_option(context, "config"), _path_option(context, "data_dir")


def _path_option(context: Any, name: str) -> Path | None:
    while context is not None:
        if value := context.params.get(name):
            return Path(value)
        context = context.parent
    return None


class Subcommands(TyperGroup):
    """Wraps a long description in the list of commands, where typer would cut it off."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.help or "") for name, command in self.commands.items()])


def group(app: typer.Typer, name: str, about: str) -> typer.Typer:
    inner = typer.Typer(cls=Subcommands, rich_markup_mode=None, no_args_is_help=True, help=about)
    app.add_typer(inner, name=name)
    return inner


def number_option(*flags: str, about: str) -> object:
    """The value stays text, so that the tool refuses a bad one with an error code, and in JSON under `--json`."""
    return typer.Option(*flags, help=about, metavar="INTEGER")
