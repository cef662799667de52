"""`learningctl install`, `uninstall`, `doctor` and `project`, and `weline-mcp-install`."""

import sys
from typing import Annotated, Literal

import typer

from weline_py.cli.options import AsJson, Config, DataDir, Repository, places_of
from weline_py.cli.terminal import printed_form, run, show
from weline_py.config import Profile
from weline_py.config.loading import settings_despite_faults
from weline_py.hosts.host import SERVER_NAME, Launch
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.health import DESCRIBE_PROJECT
from weline_py.tools.toolbox import Toolbox

_HOST_NAMES = "codex, claude, cursor, gemini, opencode, vscode, copilot, windsurf, zed or qwen"
_OFFER = "Let Claude Code call Weline's read-only tools without asking each time?"
HostName = Annotated[str, typer.Argument(help=f"{_HOST_NAMES}. Default: every host that is found.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Change nothing, and show the diff.")]
ServerName = Annotated[str, typer.Option(help="The host's name for the server.")]


def add_to(app: typer.Typer) -> None:
    for command in (install, uninstall, doctor, project):
        app.command()(command)


def install(
    context: typer.Context,
    host: HostName = "",
    dry_run: DryRun = False,
    profile: Annotated[
        Profile | None,
        typer.Option(help="The set of tools. `learning` adds those for memory and skills, and `full` has every tool."),
    ] = None,
    plugin: Annotated[bool, typer.Option("--plugin", help="For Codex: write a plugin.")] = False,
    no_hooks: Annotated[
        bool, typer.Option("--no-hooks", help="Add no hooks, and take out those that are there.")
    ] = False,
    server_name: ServerName = SERVER_NAME,
    repository: Annotated[
        str, typer.Option("--repository", "-C", help="The repository to offer language servers for. Default: this one.")
    ] = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
    allow: Annotated[
        Literal["reads", "edits", "none"] | None,
        typer.Option(help="For Claude Code: the tools to allow without asking. Default: ask, or leave as is."),
    ] = None,
) -> None:
    """Register the server and the hooks with a host, for all repositories."""
    from weline_py.hosts import installing, language_servers

    def work(toolbox: Toolbox, _caller: Caller) -> Answer:
        launch = Launch.of(toolbox.settings, profile, server_name)
        workspace = language_servers.workspace_for_offers(repository)
        allowance = allow
        may_ask = allow is None and not (dry_run or as_json or plugin) and sys.stdin.isatty() and sys.stdout.isatty()
        if may_ask and installing.may_offer_rules(toolbox.settings.data_dir, host) and typer.confirm(_OFFER, True):
            allowance = "reads"
        answer = installing.install(
            toolbox.settings.data_dir, host, launch, plugin=plugin, hooks=not no_hooks, dry_run=dry_run, allow=allowance
        )
        return language_servers.with_offers(answer, toolbox.settings, workspace)

    run(context, work, as_json=as_json)


def uninstall(
    context: typer.Context,
    host: HostName = "",
    dry_run: DryRun = False,
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Remove what `install` added to your hosts. Your data folder stays."""
    from weline_py.hosts import installing

    run(
        context,
        lambda toolbox, _: installing.uninstall(toolbox.settings.data_dir, host, dry_run=dry_run),
        as_json=as_json,
        load=settings_despite_faults,
    )


def doctor(
    context: typer.Context,
    repository: Repository = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Check the machine, the config, this repository and each host. Exit status 1 if there is a problem."""
    from weline_py.hosts.doctor import examine

    answer, is_well = examine(repository, *places_of(context))
    show(printed_form(answer, as_json=as_json), sys.stdout)
    if not is_well:
        raise typer.Exit(1)


def project(
    context: typer.Context,
    repository: Annotated[
        str,
        typer.Option("--repository", "-C", "--cwd", help="A folder in the repository. Default: the current folder."),
    ] = "",
    as_json: AsJson = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Show the project's id, and where its data is."""
    run(
        context,
        lambda toolbox, caller: toolbox.call(DESCRIBE_PROJECT, {"repository": repository}, caller),
        as_json=as_json,
    )


def register(
    context: typer.Context,
    register_codex: Annotated[bool, typer.Option("--register-codex", help="Register the server with Codex.")],
    server_name: ServerName = SERVER_NAME,
    dry_run: DryRun = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """The same as `learningctl install codex`."""
    install(context, "codex", dry_run, server_name=server_name)


def main() -> None:
    typer.run(register)
