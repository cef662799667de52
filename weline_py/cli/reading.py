"""`learningctl bundle`."""

from typing import Annotated

import typer

from weline_py.cli.options import AsJson, Config, DataDir, Repository, number_option
from weline_py.cli.terminal import call_tool, paths_as_meant


def add_to(app: typer.Typer) -> None:
    app.command()(bundle)


def bundle(
    context: typer.Context,
    task: Annotated[str, typer.Argument(help="The change or question, in plain words.", show_default=False)] = "",
    hints: Annotated[
        list[str] | None, typer.Option("--hint", "-t", help="A guess at a name or text, in any case and style.")
    ] = None,
    read: Annotated[
        list[str] | None, typer.Option("--read", help="Show a file, file:120-180, file:Symbol or Symbol.")
    ] = None,
    symbols: Annotated[
        list[str] | None, typer.Option("--symbol", "-s", help="Show a symbol's definition and all its uses.")
    ] = None,
    search: Annotated[list[str] | None, typer.Option("--search", "-e", help="Show every occurrence of a text.")] = None,
    callees: Annotated[bool, typer.Option("--callees", help="Also show what each --symbol calls.")] = False,
    history: Annotated[
        bool, typer.Option("--history", help="Also show the last commits that changed the code asked for.")
    ] = False,
    changes: Annotated[
        str, typer.Option(help="Show a diff: HEAD (what is uncommitted), staged, a branch, a commit or A..B.")
    ] = "",
    regex: Annotated[bool, typer.Option("--regex", "-E", help="Take --search as a regular expression (RE2).")] = False,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="Let --search ignore case.")] = False,
    paths: Annotated[
        list[str] | None, typer.Option("--path", "-p", help="Look only in this file, file:120-180, folder or glob.")
    ] = None,
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", help="Show only this kind: code, test, doc, config, skill or rule.")
    ] = None,
    module: Annotated[str, typer.Option(help="Look only in this module.", show_default=False)] = "",
    token_budget: Annotated[
        str | None,
        number_option("--budget", "--token-budget", about="The most tokens to print. Default: as needed, up to 8000."),
    ] = None,
    outline: Annotated[bool, typer.Option("--outline", help="Show only signatures and their line numbers.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Also show what each signal adds to the ranking.")] = False,
    max_regions: Annotated[str | None, number_option(about="Show at most this many regions of code.")] = None,
    max_chunks_per_file: Annotated[
        str | None, number_option(about="Show at most this many regions of one file.")
    ] = None,
    cursor: Annotated[
        str, typer.Option(help="Continue an answer: copy this from its Next line.", show_default=False)
    ] = "",
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Print the code that a task needs. --hint, --read, --symbol, --search, --path and --kind may be repeated."""
    arguments = {
        "task": task,
        "hints": hints,
        "read": paths_as_meant(read, repository),
        "symbols": symbols,
        "search": search,
        "callees": callees,
        "history": history,
        "changes": changes,
        "regex": regex,
        "ignore_case": ignore_case,
        "paths": paths_as_meant(paths, repository),
        "kinds": kinds,
        "module": module,
        "token_budget": token_budget,
        "max_regions": max_regions,
        "max_chunks_per_file": max_chunks_per_file,
        "outline": outline,
        "explain": explain,
        "cursor": cursor,
        "repository": repository,
    }
    call_tool(context, "get_edit_bundle", lambda: arguments, as_json=as_json)
