"""The table of commands. A command's module is imported only when it runs: all of them would double the start."""

from dataclasses import dataclass
from importlib import import_module
from typing import Annotated, Any

import typer
import typer.main
from typer.core import TyperCommand, TyperGroup

from weline_py.cli.options import Config, DataDir
from weline_py.version import VERSION


@dataclass(frozen=True)
class Command:
    name: str
    module: str  # It has an `add_to`.
    summary: str  # An empty one hides the command.


SECTIONS = {
    "Daily work": (
        Command("bundle", "reading", "Print the code that a task needs."),
        Command("apply", "edits", "Apply an edit plan: every file changes, or none."),
        Command("edits", "edits", "List recent edits, show one, or resolve an interrupted one."),
        Command("rollback", "edits", "Undo an edit."),
        Command("review", "learning", "Accept or reject the lessons that wait for you."),
        Command("report", "documents", "Write an HTML page about this repository."),
        Command("docs", "documents", "Find documents that no longer match the code."),
    ),
    "Setup": (
        Command("install", "setup", "Add Weline to your coding agents."),
        Command("uninstall", "setup", "Remove Weline from your coding agents."),
        Command("doctor", "setup", "Check the installation, and say how to fix each problem."),
        Command("servers", "servers", "Turn language servers on or off for this repository."),
        Command("scheduler", "scheduler", "Run the learning worker on a timer."),
    ),
    "Lessons and skills": (
        Command("memory", "memory", "Record, search and manage lessons."),
        Command("learn", "history", "Learn from past Codex and Claude Code sessions."),
        Command("skills", "skills", "Find, scan, install and try skills."),
        Command("check", "memory", "Show how a shell command went in earlier sessions."),
        Command("loop", "memory", "Show the state of learning, and what to do next."),
        Command("events", "memory", "Read or record what agents have done."),
        Command("evidence", "learning", "Add a fact for or against a lesson."),
        Command("outcome", "learning", "Record whether following a lesson worked."),
        Command("proposal", "learning", "Propose lessons for AGENTS.md, a skill, a test or the docs."),
    ),
    "Maintenance": (
        Command("index", "indexes", "Update the index, and describe it."),
        Command("project", "setup", "Show the project's id, and where its data is."),
        Command("jobs", "learning", "Show the worker's queue and its model calls."),
        Command("gc", "indexes", "Remove the indexes of work trees that no longer exist."),
        Command("delete", "learning", "Delete what was learned in a session or a project."),
    ),
    "For scripts and hosts": (
        Command("intelligence", "intelligence", "Call any MCP tool, with JSON in and JSON out."),
        Command("intel", "intelligence", ""),
        Command("hook", "learning", "Record one event of a host. The host runs this itself."),
    ),
}
COMMANDS = {command.name: command for section in SECTIONS.values() for command in section}


class LazyCommands(TyperGroup):
    """Lists and completes the commands from the table, and loads only the one that is named."""

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        for name, command in COMMANDS.items():
            self.add_command(TyperCommand(name, short_help=command.summary, hidden=not command.summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        return name, typer.main.get_group(app_for(name)).commands[name], rest

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, commands in SECTIONS.items():
            rows = [(command.name.ljust(width), command.summary) for command in commands if command.summary]
            with formatter.section(title):
                formatter.write_dl(rows)


def lazy_app() -> typer.Typer:
    app = typer.Typer(cls=LazyCommands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(common)
    return app


def app_for(name: str = "") -> typer.Typer:
    """An app with the commands of the named command's module. Without a name, it has all commands."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.callback()(common)
    commands = [COMMANDS[name]] if name in COMMANDS else COMMANDS.values()
    for module in dict.fromkeys(command.module for command in commands):
        import_module(f"weline_py.cli.{module}").add_to(app)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(VERSION)
        raise typer.Exit


def common(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Weline gives a coding agent the code that a task needs in one call, and makes its whole edit in another."""
