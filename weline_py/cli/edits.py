"""`learningctl apply`, `edits` and `rollback`."""

from typing import Annotated, Literal

import typer

from weline_py.cli.options import AsJson, Config, DataDir, Repository, Subcommands, number_option
from weline_py.cli.terminal import call_tool, read_json, run
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.toolbox import Toolbox

_edits = typer.Typer(cls=Subcommands, rich_markup_mode=None)
EditId = Annotated[str, typer.Argument(help="The edit's id, as the `edits` command lists it.")]


def add_to(app: typer.Typer) -> None:
    app.command()(apply)
    app.command()(rollback)
    app.add_typer(_edits, name="edits")


def apply(
    context: typer.Context,
    plan: Annotated[str, typer.Argument(help="A JSON file with the edit plan, or - for stdin.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Write nothing. Print each operation's verdict and the diff.")
    ] = False,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the edit even if a configured check fails.")] = False,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Apply a plan: every file changes, or none."""
    flags = {"dry_run": dry_run, "rollback_on_validation_failure": not keep, "repository": repository}
    call_tool(context, "apply_compact_edit", lambda: {"plan": read_json(plan), **flags}, as_json=as_json)


def rollback(
    context: typer.Context,
    edit_id: EditId,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Undo an edit, unless one of its files has changed since."""
    call_tool(context, "rollback_edit", lambda: {"edit_id": edit_id, "repository": repository}, as_json=as_json)


@_edits.callback(invoke_without_command=True)
def edits(
    context: typer.Context,
    limit: Annotated[str, number_option(about="How many edits to list.")] = "20",
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """List the recent edits."""
    if context.invoked_subcommand is None:
        call_tool(context, "get_edit_status", lambda: {"limit": limit, "repository": repository}, as_json=as_json)


@_edits.command()
def show(
    context: typer.Context,
    edit_id: EditId,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Print an edit's state and its diff."""
    repository, as_json = _with_group_options(context, repository, as_json)
    call_tool(context, "get_edit_status", lambda: {"edit_id": edit_id, "repository": repository}, as_json=as_json)


@_edits.command()
def resolve(
    context: typer.Context,
    edit_id: EditId,
    keep: Annotated[
        Literal["current", "before", "after"],
        typer.Option(help="Leave the files as they are now, or put them as they were before or after the edit."),
    ] = "current",
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Resolve an interrupted edit (state recovery_required), so that its files can be edited again."""
    repository, as_json = _with_group_options(context, repository, as_json)

    def work(toolbox: Toolbox, caller: Caller) -> Answer:
        from weline_py.tools.members.history import WorkspaceEdits

        return WorkspaceEdits.of_call(toolbox, caller, InRepository(repository=repository)).resolve(
            edit_id.strip(), keep
        )

    run(context, work, as_json=as_json)


def _with_group_options(context: typer.Context, repository: str, as_json: bool) -> tuple[str, bool]:
    """`edits -C DIR show ID` means the same as `edits show ID -C DIR`."""
    group = context.parent.params if context.parent else {}
    return repository or group.get("repository", ""), as_json or group.get("as_json", False)
