"""The five stages from event to skill, each with what is stuck in it. This advises, and never acts."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning.lessons import one_of
from weline_py.learning.records import PENDING, SERVED, day_of
from weline_py.learning.reuse import SETBACKS
from weline_py.learning.store import Store
from weline_py.skills.folder import MANIFEST
from weline_py.skills.publishing import folders_of, ripe_lessons

Colour = Literal["green", "yellow", "red"]
TITLES = {
    "candidates": "Candidates",
    "evidence": "Evidence",
    "review": "Awaiting review",
    "verdicts": "Verdicts",
    "skills": "Wired into skills",
}
_PENDING = f"FROM lessons WHERE project = ?1 AND {one_of('status', PENDING)}"


@dataclass(frozen=True)
class Stage:
    key: str
    colour: Colour
    backlog: int | None  # None when it cannot be read.
    summary: str
    action: str = ""


def next_actions(stages: list[Stage]) -> list[str]:
    """The red stages first. Among equals the earlier, since it feeds the later."""
    urgent = sorted((stage for stage in stages if stage.colour != "green"), key=lambda stage: stage.colour != "red")
    return list(dict.fromkeys(stage.action for stage in urgent))


def unreadable(key: str, reason: object) -> Stage:
    return Stage(key, "yellow", None, f"It cannot be read: {reason}", "Run `learningctl doctor`.")


class Stages:
    def __init__(self, store: Store, settings: Settings, project: str, root: str) -> None:
        self._store, self._settings, self._project, self._root = store, settings, project, root

    def all(self) -> list[Stage]:
        readers: list[Callable[[], Stage]] = [
            self._candidates,
            self._evidence,
            self._review,
            self._verdicts,
            self._skills,
        ]
        stages = []
        for key, read in zip(TITLES, readers, strict=True):
            try:
                stages.append(read())
            except (OSError, ValueError, LookupError, TypeError, WelineError) as error:
                stages.append(unreadable(key, error))
        return stages

    def _candidates(self) -> Stage:
        lessons, events = (self._count(f"FROM {table} WHERE project = ?1") for table in ("lessons", "events"))
        if not (lessons or events):
            return Stage(
                "candidates",
                "yellow",
                0,
                "Nothing is recorded yet.",
                "Run `learningctl install`, and work with an agent.",
            )
        idle = time.time() - self._settings.scheduler.session_idle_after.total_seconds()
        behind = self._count(
            f"FROM sessions WHERE project = ?1 AND iif(last_at < {idle}, last_seq, stopped_seq) > analysed_seq"
        )
        is_dead = self._count("FROM jobs WHERE project = ?1 AND state = 'dead'")
        action = f"Run `{'learningctl jobs --retry`, then `' * bool(is_dead)}learningd drain`."
        return self._stage(
            "candidates",
            behind,
            f"Lessons: {lessons}. Events: {events}. Sessions not analysed: {behind}.",
            action,
        )

    def _evidence(self) -> Stage:
        proven = """SELECT 1 FROM citations JOIN evidence ON evidence.id = citations.evidence
            WHERE lesson = lessons.id AND verified"""
        bare = self._count(f"{_PENDING} AND NOT EXISTS ({proven})")
        action = "Add what you know with `learningctl evidence add`, or reject those that have none."
        return self._stage("evidence", bare, f"Waiting without verified evidence: {bare}.", action)

    def _review(self) -> Stage:
        count, oldest = self._store.rows(f"SELECT count(*), min(updated_at) {_PENDING}", self._project)[0]
        age = time.time() - oldest if oldest else 0
        summary = f"Waiting: {count}." + f" The oldest since {day_of(oldest or 0)}." * bool(count)
        is_overdue = age > self._settings.loop.review_within.total_seconds()
        return self._stage("review", count, summary, "Run `learningctl review`.", is_overdue=is_overdue)

    def _verdicts(self) -> Stage:
        served = f"FROM lessons WHERE project = ?1 AND {one_of('status', SERVED)}"
        doubted = f"SELECT 1 FROM uses WHERE subject = lessons.id AND at > updated_at AND {one_of('result', SETBACKS)}"
        contested, setbacks = (
            self._count(f"{_PENDING} AND status = 'contested'"),
            self._count(f"{served} AND EXISTS ({doubted})"),
        )
        rejected = self._count("FROM lessons WHERE project = ?1 AND status = 'rejected'")
        summary = f"Validated: {self._count(served)}. Rejected: {rejected}. "
        summary += f"Contested: {contested}. With a setback: {setbacks}."
        action = (
            "Run `learningctl review`."
            if contested
            else "Revise or archive the weak lessons that `learningctl loop report` lists."
        )
        return self._stage("verdicts", contested + setbacks, summary, action)

    def _skills(self) -> Stage:
        if not self._settings.knowledge.learning_skills.enabled:
            return Stage("skills", "green", 0, "Writing skills is turned off.")
        folders = folders_of(self._store, Path(self._root))
        manifests = (path for folder in folders if (path := folder / MANIFEST).exists())
        written = {
            lesson_id
            for path in manifests
            for skill in json.loads(path.read_bytes())["skills"]
            if (path.parent / skill["relative_path"]).exists()
            for lesson_id in skill["experience_ids"]
        }
        ripe = {lesson.id for lesson in ripe_lessons(self._store, self._settings, self._project)}
        summary = f"Fit for a skill: {len(ripe)}. In one: {len(ripe & written)}."
        return self._stage("skills", len(ripe ^ written), summary, "Run `learningctl skills sync`.")

    def _stage(self, key: str, backlog: int, summary: str, action: str, *, is_overdue: bool = False) -> Stage:
        limits = self._settings.loop
        is_red, is_yellow = (backlog >= max(getattr(level, key), 1) for level in (limits.red, limits.yellow))
        colour: Colour = "red" if is_red else "yellow" if is_yellow or is_overdue else "green"
        return Stage(key, colour, backlog, summary, action * (colour != "green"))

    def _count(self, source: str) -> int:
        return int(self._store.value(f"SELECT count(*) {source}", self._project))
