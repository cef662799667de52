"""Move events from the inbox into the store, read them, and let them expire."""

import json
import os
import sqlite3
import time
from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

from weline_py import mailbox
from weline_py.learning import evidence, reuse
from weline_py.learning.commands import Command
from weline_py.learning.finding.drafts import RESULT_KINDS
from weline_py.learning.inbox import inbox_of
from weline_py.learning.records import HOUR, Actor, Event, Evidence
from weline_py.learning.store import Store
from weline_py.words.markdown import code_span

HOOKED = ("user", "host")
_BATCH = 500
_MOST_WAITING = 100_000


def ingest(store: Store) -> int:
    """A message is removed only after its commit, and a second reading adds nothing. Returns how many were new."""
    count, waiting = 0, mailbox.waiting(inbox_of(store.data_dir))
    for start in range(0, len(waiting), _BATCH):
        with store.change():
            messages = map(mailbox.read, waiting[start : start + _BATCH])
            count += sum(_take(store, message) for message in messages if isinstance(message, dict))
        mailbox.remove(waiting[start : start + _BATCH])
    return count


def where(store: Store, condition: str, *arguments: object) -> list[Event]:
    return list(map(_of_row, store.rows(f"SELECT * FROM events WHERE {condition}", *arguments)))


def in_current_turn(store: Store, project: str, root: str, actor: Actor) -> Actor:
    """Only Codex tells a server its session. For another host, it is the one turn that its hooks show under way."""
    sql = "SELECT id, turn FROM sessions WHERE project = ? AND agent = ? AND root = ? AND turn != '' AND last_at > ?"
    turns = [] if actor.turn else store.rows(sql, project, actor.name, os.fsencode(root), time.time() - HOUR)
    return replace(actor, session=turns[0][0], turn=turns[0][1]) if len(turns) == 1 else actor


def expire(store: Store, retention: timedelta) -> None:
    oldest = time.time() - retention.total_seconds()
    with store.change():
        if not store.run("DELETE FROM events WHERE at < ?", oldest):
            return
        store.run("DELETE FROM sessions WHERE last_at < ?", oldest)
        store.run("DELETE FROM model_calls WHERE at < min(?, ?)", oldest, time.time() - 24 * HOUR)
        store.run("DELETE FROM jobs WHERE state = 'done' AND due_at < ?", oldest)
        cited = "SELECT evidence FROM citations UNION SELECT evidence FROM uses"
        store.run(f"DELETE FROM evidence WHERE at < ? AND id NOT IN ({cited})", oldest)


def trim_inbox(data_dir: object, retention: timedelta) -> None:
    """For the time in which the store cannot be opened. A message's name starts with its time."""
    waiting, oldest = (
        mailbox.waiting(inbox_of(data_dir)),
        f"{max(time.time_ns() - int(retention.total_seconds() * 1e9), 0):020}",
    )
    mailbox.remove(
        [path for age, path in enumerate(reversed(waiting)) if age >= _MOST_WAITING or os.path.basename(path) < oldest]
    )


def _take(store: Store, message: dict[str, Any]) -> bool:
    root = str(message.pop("root"))
    event = _completed(store, Event(seq=0, program="", outcome="", **message), root)
    fields = asdict(event) | {"seq": None, "data": json.dumps(event.data)}
    is_new = store.insert("events", **fields)
    if event.trust in HOOKED:
        _note_session(store, event, root, is_new=is_new)
    if is_new:
        work_tree(store, event.project, root)
        reuse.follow(store, event, _result_of(store, event))
    return is_new


def work_tree(store: Store, project: str, root: str, project_id: str = "") -> None:
    sql = """INSERT INTO work_trees VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET project = ?2, project_id = ?3
        WHERE project != ?2 OR ?3 NOT IN ('', project_id)"""
    store.run(sql, os.fsencode(root), project, project_id)


def _completed(store: Store, event: Event, root: str) -> Event:
    """With its turn, and with what its command and exit code mean."""
    if event.trust not in HOOKED:
        actor = in_current_turn(store, event.project, root, Actor(event.agent, False, event.session, event.turn))
        program = Command(event.content).main.program if event.data.get("is_command") else ""
        return replace(
            event, session=actor.session, turn=actor.turn, program=program, outcome=event.data.get("outcome", "")
        )
    if not event.turn:
        current = store.value("SELECT turn FROM sessions WHERE project = ? AND id = ?", event.project, event.session)
        event = replace(event, turn=event.id if event.kind == "user_prompt" else current or "")
    if event.kind != "tool_result" or not event.content:
        return event
    command = Command(event.content)
    program = "" if command.only_reads else command.main.program or "shell"
    return replace(event, program=program, outcome=command.outcome(event.data.get("exit_code")))


def _note_session(store: Store, event: Event, root: str, *, is_new: bool) -> None:
    key = event.project, event.session
    if is_new:
        store.insert("sessions", project=key[0], id=key[1], agent=event.agent, root=os.fsencode(root), last_at=event.at)
        sql = """UPDATE sessions SET agent = ?, root = ?, turn = ?, last_at = ?, read_only = coalesce(?, read_only),
            last_seq = (SELECT seq FROM events WHERE id = ?) WHERE project = ? AND id = ?"""
        store.run(
            sql, event.agent, os.fsencode(root), event.turn, event.at, event.data.get("read_only"), event.id, *key
        )
    if event.kind == "stop":
        store.run("UPDATE sessions SET stopped_seq = last_seq, turn = '' WHERE project = ? AND id = ?", *key)


def _result_of(store: Store, event: Event) -> Evidence | None:
    """What a hook or Weline itself saw a command do. A claim is never a result."""
    if (
        event.outcome not in ("passed", "failed")
        or event.trust == "claim"
        or not (event.program or event.kind == "check")
    ):
        return None
    kind = RESULT_KINDS.get(Command(event.content).main.purpose, "runtime_observation")
    origin = event.project, event.session, event.turn, event.agent
    claim = f"{code_span(event.content[:300])} {event.outcome}."
    polarity = "supports" if event.outcome == "passed" else "contradicts"
    data = {"events": [event.id], event.outcome: event.content[:300], "is_check": event.kind == "check"}
    result = Evidence(evidence.evidence_id(event.id), *origin, kind, claim, polarity, 0.95, at=event.at, data=data)
    evidence.add(store, result)
    return result


def _of_row(row: sqlite3.Row) -> Event:
    return Event(**dict(row) | {"data": json.loads(row["data"])})
