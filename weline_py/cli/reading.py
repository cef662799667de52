"""`learningctl bundle`."""

from typing import Annotated

import typer

from weline_py.cli.options import AsJson, Config, DataDir, Repository
from weline_py.cli.terminal import call_tool, from_here
from weline_py.retrieval.request import DEFAULT_TOKENS


def add_to(app: typer.Typer) -> None:
    app.command()(bundle)


def bundle(
    task: Annotated[str, typer.Argument(help="The change or question, in words.", show_default=False)] = "",
    symbol: Annotated[list[str] | None, typer.Option("--symbol", "-s", help="A definition and all its uses.")] = None,
    search: Annotated[list[str] | None, typer.Option("--search", "-e", help="Every occurrence of a text.")] = None,
    path: Annotated[
        list[str] | None, typer.Option("--path", "-p", help="A file, file:120-180, folder or glob.")
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(help="code, test, doc, config, skill or rule.")] = None,
    module: Annotated[str, typer.Option(help="Only this module.", show_default=False)] = "",
    budget: Annotated[int, typer.Option("--budget", "--token-budget", help="In tokens.")] = DEFAULT_TOKENS,
    outline: Annotated[bool, typer.Option("--outline", help="Only signatures and their lines.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Add each signal's share in the ranks.")] = False,
    max_regions: int | None = None,
    max_chunks_per_file: int | None = None,
    cursor: Annotated[str, typer.Option(help="From a Next line.", show_default=False)] = "",
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Print the code that a task needs. --symbol, --search, --path and --kind may be repeated."""
    arguments = {
        "task": task,
        "symbols": symbol,
        "search": search,
        "paths": path if repository else [from_here(spelling) for spelling in path or ()],
        "kinds": kind,
        "module": module,
        "token_budget": budget,
        "max_regions": max_regions,
        "max_chunks_per_file": max_chunks_per_file,
        "outline": outline,
        "explain": explain,
        "cursor": cursor,
        "repository": repository,
    }
    call_tool("get_edit_bundle", lambda: arguments, as_json=as_json)
