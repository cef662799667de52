"""The commands for what hooks have taught: `review`, `evidence`, `outcome`, `proposal`, `delete` and `jobs`."""

import sys
from typing import Annotated

import typer

from weline_py.cli.generated import add_command
from weline_py.cli.options import Config, DataDir, Repository, Subcommands, group
from weline_py.cli.terminal import run, show
from weline_py.errors import WelineError
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.memory import admin, reading, reviewing
from weline_py.tools.toolbox import Toolbox

_VERDICTS = {"v": "validated", "r": "rejected", "b": "validated"}


def add_to(app: typer.Typer) -> None:
    app.command()(hook)
    review = typer.Typer(cls=Subcommands, rich_markup_mode=None)
    app.add_typer(review, name="review")
    review.callback(invoke_without_command=True)(walk)
    add_command(review, "list", reading.CANDIDATES, about="List the lessons that wait for review, and why.")
    add_command(review, "dismiss", reviewing.DISMISS, about="Clear all doubtful rules from the review queue.")
    add_command(review, "mark", reviewing.MARK, flags={"experience_id": "id"})
    flags = {"experience_id": "experience", "session_id": "session"}
    add_command(
        group(app, "evidence", "Add a fact for or against a lesson."),
        "add",
        reviewing.ADD_EVIDENCE,
        flags=flags | {"evidence_id": "id"},
    )
    add_command(
        group(app, "outcome", "Record whether following a lesson worked."), "record", reviewing.OUTCOME, flags=flags
    )
    proposal = group(app, "proposal", "Propose lessons for AGENTS.md, a skill, a test or the docs.")
    add_command(proposal, "list", reviewing.PROPOSALS)
    add_command(proposal, "add", reviewing.PROMOTION, "source_experience_ids")
    delete = group(app, "delete", "Delete what was learned in a session or a project. This cannot be undone.")
    add_command(delete, "session", admin.DELETE_SESSION)
    add_command(delete, "project", admin.DELETE_PROJECT)
    add_command(app, "jobs", admin.JOBS)


def hook(
    event: Annotated[
        str, typer.Argument(help="The event's name, such as SessionStart. Its payload is read from stdin.")
    ],
    host: Annotated[str, typer.Option(help="codex or claude. Default: detected from the payload.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Also print whether an event was recorded.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Print any failure, and exit with status 1.")] = False,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Record one event of a host, and print what the model should know. `install` sets this up."""
    # Only its help is shown from here: `main` runs a hook before typer is imported.


def walk(context: typer.Context, repository: Repository = "", config: Config = None, data_dir: DataDir = None) -> None:
    """Go through the lessons that wait for you, one by one."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"repository": repository}}
        return

    def work(toolbox: Toolbox, caller: Caller) -> Answer:
        place = {"repository": repository}
        seen: set[str] = set()

        def waiting() -> list[str]:
            """Asked anew each time, since one verdict may settle another lesson."""
            page = toolbox.call(reading.CANDIDATES, place | {"limit": 100, "cursor": str(len(seen))}, caller)
            return [one["experience_id"] for one in page.structured()["candidates"]]

        while ids := waiting():
            lesson = place | {"experience_id": ids[0]}
            explained = toolbox.call(reading.EXPLAIN, lesson, caller)
            show(f"\n{explained.text}", sys.stdout)
            verdicts = "[v]alidate, [r]eject"
            if explained.structured()["contradictions"]:
                verdicts += ", keep [b]oth"
            print(f"{verdicts}, [s]kip or [q]uit? ", end="", flush=True)
            choice = (sys.stdin.readline() or "q").strip().lower()[:1]
            if choice == "q":
                break
            if choice in _VERDICTS:
                verdict = {
                    "status": _VERDICTS[choice],
                    "reason": "Reviewed in the terminal.",
                    "keep_both": choice == "b",
                }
                try:
                    show(toolbox.call(reviewing.MARK, lesson | verdict, caller).text, sys.stdout)
                    continue
                except WelineError as error:
                    show(f"ERROR {error}", sys.stdout)
            seen.add(ids[0])
        if ids or seen:
            return Answer("\nThe rest waits for another time.", dict)
        return Answer("Nothing waits for review.", dict)

    run(context, work, as_json=False)
