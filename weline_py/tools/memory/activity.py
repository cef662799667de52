"""What agents have done: `record_event`, `read_events` and `check_action`."""

import json
import os
import re
import shlex
import time
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from weline_py.errors import WelineError
from weline_py.learning import events, evidence
from weline_py.learning.actions import lessons_against
from weline_py.learning.commands import Command, essence
from weline_py.learning.finding.fixes import error_line
from weline_py.learning.lessons import one_of
from weline_py.learning.records import Event, iso
from weline_py.learning.serving import line_of
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.memory import views
from weline_py.tools.memory.desk import Desk, Reply, desk_tool
from weline_py.tools.memory.fields import Cursor, Key, Text, Word
from weline_py.words.markdown import code_span, one_line

EventType = Literal[
    "session_start",
    "user_prompt",
    "tool_call",
    "tool_result",
    "pre_compact",
    "post_compact",
    "stop",
    "served",
    "check",
    "trace",
    "task_outcome",
]
_HARD_TO_UNDO = re.compile(
    r"(?i)\brm +-\w*r|\bgit +(?:reset +--hard|clean +-\w*f|push\b.*(?:--force| -f\b))"
    r"|\b(?:drop|truncate) +(?:table|database)"
    r"|\bterraform +destroy|\bkubectl +delete"
)
_LAST_RUNS = 5


class EventArguments(InRepository):
    type: Literal["trace", "task_outcome"] = Field(description="A step that you took, or how a whole task ended.")
    summary: Text = Field("", description="What happened; for a failure, its error.")
    command: Text = Field("", description="For a trace: the command, if it was one.")
    outcome: Literal["success", "failure"] | None = Field(None, description="Required for a task_outcome.")
    idempotency_key: Key = Field("", description="The same key again records nothing.")


class ReadArguments(InRepository):
    subscription: Key = Field("", description="A name. It keeps its filters and its place between calls.")
    types: ListOf[EventType] = Field([], description="Only these.")
    agents: ListOf[Word] = Field([], max_length=20, description="Only these agents' events.")
    outcomes: ListOf[Literal["passed", "failed", "unknown"]] = Field([], description="Only these.")
    session_id: Key = Field("", description="Only this session's.")
    cursor: Cursor = ""
    limit: int = Field(50, ge=1, le=200, description="1 to 200. Default 50.")


class ActionArguments(InRepository):
    command: Text = Field(min_length=1, description="The shell command that you are about to run.")


def record_event(desk: Desk, given: EventArguments) -> Reply:
    if not (given.outcome if given.type == "task_outcome" else given.summary or given.command):
        raise WelineError("VALIDATION_FAILED", "A task_outcome needs an outcome, and a trace a summary or a command.")
    if not desk.settings.collector.enabled:
        raise WelineError("DISABLED", "The user has set collector.enabled to false. Nothing was recorded.")
    started = time.time()
    outcome = {"success": "passed", "failure": "failed", None: ""}[given.outcome]
    facts = {"outcome": outcome} | ({"output": given.summary, "is_command": True} if given.command else {})
    with desk.changing():
        key, content = given.idempotency_key or os.urandom(8), given.command or given.summary
        event_id = desk.origin.post(desk.settings.data_dir, given.type, "claim", key, content, **facts)
    is_new = not events.where(desk.store, "id = ? AND at < ?", event_id, started)
    events.ingest(desk.store)
    text = (
        f"Recorded {event_id}, as a claim."
        if is_new
        else f"That key was used before, for {event_id}. Nothing was recorded."
    )
    return text, {"event_id": event_id, "trust": "claim", "recorded": is_new}


def read_events(desk: Desk, given: ReadArguments) -> Reply:
    lists: dict[str, Sequence[str]] = {
        "kind": given.types,
        "agent": given.agents,
        "outcome": given.outcomes,
        "session": [given.session_id],
    }
    filters: dict[str, list[str]] = {column: list(values) for column, values in lists.items() if any(values)}
    key = desk.project, desk.actor.name, given.subscription
    with desk.store.change():
        stored = desk.store.row(
            "SELECT filters, cursor FROM subscriptions WHERE project = ? AND agent = ? AND name = ?", *key
        )
        filters, start = (
            filters or (json.loads(stored[0]) if stored else {}),
            int(given.cursor or (stored[1] if stored else 0)),
        )
        wanted = " AND ".join(
            ["project = ? AND seq > ?", *(one_of(column, values) for column, values in filters.items())]
        )
        found = events.where(desk.store, f"{wanted} ORDER BY seq LIMIT ?", desk.project, start, given.limit + 1)
        found, has_more = found[: given.limit], len(found) > given.limit
        cursor = found[-1].seq if found else start
        if given.subscription:
            desk.store.run("REPLACE INTO subscriptions VALUES (?, ?, ?, ?, ?)", *key, json.dumps(filters), cursor)
    proofs = {
        one.id: proof.id
        for one in found
        if (proof := evidence.find(desk.store, desk.project, evidence.evidence_id(one.id)))
    }
    lines = [
        f"{_line(one)} [session {one.session}{f', {proofs[one.id]}' if one.id in proofs else ''}]" for one in found
    ]
    listed = [views.event_fields(desk, one, proofs.get(one.id)) for one in found]
    last = f"Cursor {cursor}; {'there are more' if has_more else 'there is nothing newer'}."
    return "\n".join([*lines, last]), {"events": listed, "cursor": str(cursor), "has_more": has_more}


def check_action(desk: Desk, given: ActionArguments) -> Reply:
    command, against = Command(given.command), lessons_against(desk.store, desk.project, given.command)
    recent = events.where(
        desk.store,
        "project = ? AND program = ? AND program != '' ORDER BY seq DESC LIMIT 300",
        desk.project,
        command.main.program,
    )
    runs = [event for event in recent if _gist(event.content) == _gist(given.command)]
    failures, is_risky = [run for run in runs if run.outcome == "failed"], bool(_HARD_TO_UNDO.search(given.command))
    runs = runs[:_LAST_RUNS]
    level = (
        "actionable" if against else "advisory" if is_risky or any(run.outcome == "failed" for run in runs) else "none"
    )
    checks = _ways_to_verify(desk) if level != "none" else []
    desk.note_served([lesson.id for lesson in against])
    lines = [
        f"Level: {level}." + " It is hard to undo." * is_risky + " No run of it is known." * (not runs),
        *(f"{line_of(lesson)}" for lesson in against),
        *["The last times:"] * bool(runs),
        *(f"- {_line(run)}" for run in runs),
        *[f"Verify with: {', '.join(map(code_span, checks))}"] * bool(checks),
    ]
    return "\n".join(lines), {
        "level": level,
        "history": [views.event_fields(desk, run) for run in runs],
        "failure_count": len(failures),
        "alternatives": [
            {"experience_id": one.id, "rule": one.rule, "example": one.positive_example} for one in against
        ],
        "verify": checks,
    }


def _gist(command: str) -> list[str]:
    """The same command, whichever files it was given."""
    return (
        [word for at, word in enumerate(essence(command)) if not (at and re.search(r"/|\.\w+$", word))]
        if Command(command).main.purpose
        else essence(command)
    )


def _ways_to_verify(desk: Desk) -> list[str]:
    """The user's checks, and the last test that was seen to pass."""
    own = [
        shlex.join(one.command) for one in desk.settings.editing.checks if str(one.repository.resolve()) == desk.root
    ]
    sql = """SELECT json_extract(data, '$.passed') FROM evidence WHERE project = ? AND kind = 'test_result' AND verified
        AND polarity = 'supports' ORDER BY at DESC LIMIT 1"""
    return [*own, *filter(None, desk.store.column(sql, desk.project))] or ["git status"]


def _line(event: Event) -> str:
    error = error_line(event) if event.outcome == "failed" else ""
    what = event.content[:300] or event.data.get("tool") or ", ".join(event.data.get("shown", ()))
    facts = " ".join(filter(None, [event.agent, event.kind, event.outcome, "(claimed)" * (event.trust == "claim")]))
    return one_line(f"{iso(event.at)[:16]} {facts}{f': {what}' * bool(what)}{f' ({error})' * bool(error)}")


RECORD_EVENT = desk_tool(
    "record_event",
    "For a host without Weline's hooks: report a step, or how a task ended. It is kept as a claim.",
    EventArguments,
    record_event,
    effect="adds",
)
READ_EVENTS = desk_tool(
    "read_events", "Read this project's events, oldest first, from a cursor.", ReadArguments, read_events, effect="adds"
)
CHECK_ACTION = desk_tool(
    "check_action",
    "Before a risky command: how it went the last times, safer ways from validated lessons, and how to verify. "
    "It only advises.",
    ActionArguments,
    check_action,
)
