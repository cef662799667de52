"""Background work under a lease. A job's key holds its checkpoint, so the same work is never queued twice."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from weline_py.config.settings import SchedulerSettings
from weline_py.learning.inbox import digest
from weline_py.learning.records import WORKER
from weline_py.learning.store import sessions
from weline_py.learning.store.connection import Store
from weline_py.platforms import current

JobKind = Literal["analyse", "skills"]
_FIRST_RETRY_SECONDS = 5


class LeaseLostError(Exception):
    """Another worker has taken the job over, or its session was deleted."""


@dataclass(frozen=True)
class LearningJob:
    key: str
    project: str
    kind: JobKind
    subject: str  # A session, or the root of a work tree.
    checkpoint: int
    attempts: int


@dataclass(frozen=True)
class JobState:
    key: str
    state: str
    attempts: int
    note: str


def enqueue(store: Store, project: str, kind: JobKind, subject: str, checkpoint: int) -> str:
    fields = {"project": project, "kind": kind, "subject": os.fsencode(subject), "checkpoint": checkpoint}
    key = f"{kind}-{digest(project, subject, checkpoint)}"
    store.insert("jobs", key=key, due_at=time.time(), **fields)
    return key


def enqueue_sessions(store: Store, settings: SchedulerSettings) -> None:
    """Each session whose turn has ended, or that has gone quiet, with events that are not analysed."""
    idle_before = time.time() - settings.session_idle_after.total_seconds()
    for project, session, checkpoint in sessions.unanalysed(store, idle_before):
        enqueue(store, project, "analyse", session, checkpoint)


def claim(store: Store, settings: SchedulerSettings, key: str | None = None) -> LearningJob | None:
    """The oldest job that is due, or the one with `key`. No two jobs of one subject run at once."""
    with store.change():
        for row in store.rows("SELECT * FROM jobs WHERE state = 'running'"):
            if row["due_at"] <= time.time() or not current.is_alive(row["holder"]):
                _release(store, _job_of(row), settings, "Its worker stopped.", delay=0)
        sql = """SELECT * FROM jobs AS job WHERE state = 'waiting' AND due_at <= ?1 AND coalesce(key = ?2, 1)
            AND NOT EXISTS (SELECT 1 FROM jobs WHERE state = 'running' AND subject = job.subject)
            ORDER BY rowid LIMIT 1"""
        due = store.row(sql, time.time(), key)
        if due is None:
            return None
        sql = "UPDATE jobs SET state = 'running', attempts = attempts + 1, due_at = ?, holder = ? WHERE key = ?"
        store.run(sql, time.time() + settings.lease.total_seconds(), os.getpid(), due["key"])
        return _job_of(dict(due) | {"attempts": due["attempts"] + 1})


def extend(store: Store, job: LearningJob, settings: SchedulerSettings, seconds: float) -> None:
    _while_held(store, job, "due_at = ?", time.time() + seconds + settings.lease.total_seconds())


@contextmanager
def finishing(store: Store, job: LearningJob, note: str = "") -> Iterator[None]:
    """The job's results and its end are one transaction, which only its holder can commit."""
    with store.change():
        _while_held(store, job, "state = 'done', note = ?, due_at = ?", note, time.time())
        yield


def fail(store: Store, job: LearningJob, settings: SchedulerSettings, reason: str) -> None:
    with store.change():
        _release(store, job, settings, reason, delay=_FIRST_RETRY_SECONDS * 4 ** min(job.attempts - 1, 6))


def revive(store: Store) -> int:
    return store.run("UPDATE jobs SET state = 'waiting', attempts = 0, due_at = 0 WHERE state = 'dead'")


def counts(store: Store) -> dict[str, int]:
    found = dict.fromkeys(("waiting", "running", "done", "dead"), 0)
    for state, count in store.rows("SELECT state, count(*) FROM jobs GROUP BY state"):
        found[state] = count
    return found


def recent(store: Store, limit: int) -> list[JobState]:
    """The unfinished ones first."""
    sql = "SELECT key, state, attempts, note FROM jobs ORDER BY state = 'done', due_at DESC LIMIT ?"
    return [JobState(*row) for row in store.rows(sql, limit)]


def failures(store: Store, state: Literal["waiting", "dead"]) -> list[str]:
    """The newest first."""
    return store.column("SELECT note FROM jobs WHERE state = ? AND note != '' ORDER BY due_at DESC", state)


def _release(store: Store, job: LearningJob, settings: SchedulerSettings, reason: str, *, delay: float) -> None:
    state = "dead" if job.attempts >= settings.max_attempts else "waiting"
    _while_held(store, job, "state = ?, note = ?, due_at = ?", state, reason, time.time() + delay)
    store.audit(job.project, WORKER.name, "job dead" if state == "dead" else "job failed", job.key, reason)


def _while_held(store: Store, job: LearningJob, assignments: str, *values: object) -> None:
    sql = f"UPDATE jobs SET {assignments} WHERE key = ? AND state = 'running' AND attempts = ?"
    if not store.run(sql, *values, job.key, job.attempts):
        raise LeaseLostError


def _job_of(row: sqlite3.Row | dict[str, Any]) -> LearningJob:
    return LearningJob(
        row["key"], row["project"], row["kind"], os.fsdecode(row["subject"]), row["checkpoint"], row["attempts"]
    )
