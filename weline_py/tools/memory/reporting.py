"""`learning_report`."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from weline_py.errors import WelineError
from weline_py.learning import lessons
from weline_py.learning.records import DAY, iso
from weline_py.learning.statistics import Statistics
from weline_py.skills.stages import TITLES, Stage, Stages, next_actions, unreadable
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller, Tool
from weline_py.tools.memory.desk import Desk, open_desk
from weline_py.words.markdown import one_line

if TYPE_CHECKING:
    from weline_py.tools.toolbox import Toolbox

_PARTS = {
    "status": ("stages", "next_actions"),
    "cycle": ("next_actions",),
    "log": ("log", "active_days"),
    "history": ("history",),
    "all": ("stages", "next_actions", "funnel", "reuse", "outcomes", "duplicates", "weak", "log", "active_days"),
}


class ReportArguments(InRepository):
    view: Literal["all", "status", "cycle", "log", "history"] = Field(
        "all", description="cycle is the next actions alone."
    )
    days: int = Field(30, ge=1, le=36_500, description="How far back to count. Default 30.")
    period: Literal["day", "week", "month"] = Field("week", description="By which outcomes are counted. Default week.")


def learning_report(toolbox: "Toolbox", caller: Caller, given: ReportArguments) -> Answer:
    try:
        with open_desk(toolbox, caller, given) as desk:
            fields = _gather(desk, given)
    except WelineError as error:
        if error.code != "LEARNING_UNAVAILABLE":
            raise
        fields = _stage_fields([unreadable(key, error.message) for key in TITLES])
    else:
        fields = {name: fields[name] for name in _PARTS[given.view]}
    return Answer("\n".join(map(one_line, _lines(fields))), lambda: fields)


def _gather(desk: Desk, given: ReportArguments) -> dict[str, Any]:
    counts = Statistics(desk.store, desk.project, time.time() - given.days * DAY)
    log, reuse = counts.log(), counts.reuse()
    for row in reuse:
        lesson = lessons.find(desk.store, row["subject"])
        row |= {"title": lesson.heading if lesson else row["subject"], "learned_by": lesson and lesson.agent}
    return _stage_fields(Stages(desk.store, desk.settings, desk.project, desk.root).all()) | {
        "funnel": counts.funnel(),
        "reuse": reuse,
        "outcomes": counts.outcomes(given.period),
        "duplicates": counts.duplicates() if given.view == "all" else [],
        "weak": counts.weak(),
        "log": log,
        "active_days": len(log),
        "history": [row | {"at": iso(row["at"])} for row in counts.history(100)],
    }


def _stage_fields(stages: list[Stage]) -> dict[str, Any]:
    return {
        "stages": [asdict(stage) | {"title": TITLES[stage.key]} for stage in stages],
        "next_actions": next_actions(stages),
    }


def _lines(fields: dict[str, Any]) -> Iterator[str]:
    for stage in fields.get("stages", ()):
        yield f"{stage['colour'].upper()} {stage['title']}: {stage['summary']}"
    if "next_actions" in fields:
        yield from [f"{n}. {action}" for n, action in enumerate(fields["next_actions"], 1)] or ["Nothing needs doing."]
    if "funnel" in fields:
        yield "Lessons and skills: {served} served, {claimed} with a claimed reuse, {verified} verified.".format(
            **fields["funnel"]
        )
    forms = {
        "reuse": ("Reuse:", "{agent}: {verified} verified, {claimed} claimed: {title} [{subject}]"),
        "outcomes": (
            "Outcomes:",
            "{period} {agent}: {commands_passed} commands passed, {commands_failed} failed; "
            "{tasks_passed} tasks claimed done, {tasks_failed} failed",
        ),
        "weak": ("Weak lessons:", "{experience_id}: {reason}"),
        "log": (
            f"Active days: {fields.get('active_days')}",
            "{day}: {events} events, {lessons} new lessons, {validated} validated, "
            "{rejected} rejected, {reused} reused",
        ),
        "history": ("The latest changes:", "{at} {actor}: {subject} {action}. {reason}"),
    }
    for name, (heading, form) in forms.items():
        if fields.get(name) or (name in fields and name in ("log", "history")):
            yield heading
            yield from (f"- {form.format(**row)}" for row in fields[name])
    for pair in fields.get("duplicates", ()):
        yield f"Nearly the same: {' and '.join(pair)}"


REPORT = Tool(
    "learning_report",
    "How learning goes: five stages in green, yellow or red, the next actions, reuse, and outcomes by agent.",
    ReportArguments,
    learning_report,
    read_only=True,
)
