"""Strategies of several steps. One success may be luck, so each must pass trials under a person's contract."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning import events, evidence, lessons
from weline_py.learning.admission import Admission
from weline_py.learning.commands import Command, essence
from weline_py.learning.finding.drafts import trigger_of
from weline_py.learning.records import SERVED, Actor, Event, Evidence, Lesson
from weline_py.learning.store import Store
from weline_py.words.markdown import code_span

STAGED_AT, ACTIVE_AT = 5, 7
_FIXES_FOR_A_CANDIDATE = 2
_NEEDS_CONTRACT = "It is a strategy. Give it a contract with `learningctl skills contract`."
_NEEDS_TRIALS = f"It is a strategy, and is offered after {ACTIVE_AT} verified trials."


@dataclass(frozen=True)
class Strategy:
    lesson: Lesson
    stage: str  # candidate, trial, staged, active or demoted.
    commands: tuple[str, ...]
    check: str
    successes: int


class Strategies:
    """Call the methods that change something inside `store.change()`."""

    def __init__(self, store: Store, settings: Settings, project: str, actor: Actor) -> None:
        self._store, self._settings, self._project, self._actor = store, settings, project, actor

    def notice(self, fix: Evidence) -> None:
        """The same failure, mended again by the same commands, is a candidate."""
        if not fix.data.get("steps") or fix.data["edited"]:
            return
        sql = "SELECT id FROM evidence WHERE project = ? AND signature = ? AND NOT json_extract(data, '$.edited')"
        same = self._store.column(sql, self._project, fix.signature)
        if len(same) < _FIXES_FOR_A_CANDIDATE:
            return
        known = lessons.where(self._store, "fingerprint = ? AND project = ?", fix.signature, self._project)
        lesson = known[0] if known else self._propose(fix)
        evidence.cite(self._store, lesson.id, same)

    def all(self) -> list[Strategy]:
        sql = """SELECT id FROM strategies JOIN lessons ON id = lesson
            WHERE project = ? AND status NOT IN ('rejected', 'deprecated')"""
        return list(map(self.find, self._store.column(sql, self._project)))

    def find(self, lesson_id: str) -> Strategy:
        row = self._store.row("SELECT stage, commands, proof, successes FROM strategies WHERE lesson = ?", lesson_id)
        lesson = lessons.find(self._store, lesson_id)
        if not (row and lesson and lesson.project == self._project) or lesson.status in ("rejected", "deprecated"):
            raise WelineError("NOT_FOUND", f"This project has no strategy {lesson_id[:80]!r}. List them, to get an id.")
        return Strategy(lesson, row[0], tuple(json.loads(row[1])), row[2], row[3])

    def set_contract(self, lesson_id: str, commands: Sequence[str], check: str) -> Strategy:
        """Earlier trials were of other commands, so the count starts again."""
        strategy = self.find(lesson_id)
        commands = tuple(commands) or strategy.commands
        if hidden := [one for one in (*commands, check) if Command(one).outcome(0) != "passed" or not essence(one)]:
            raise WelineError(
                "VALIDATION_FAILED", f"`{hidden[0]}` only reads, or hides its exit code. Give a plain command."
            )
        if essence(check) in map(essence, commands):
            raise WelineError("VALIDATION_FAILED", "The check must be another command than those that it judges.")
        self._store.run("DELETE FROM trials WHERE lesson = ? AND result = ''", lesson_id)
        lesson = replace(_worded(strategy.lesson, commands, check), status="candidate", waits_for=_NEEDS_TRIALS)
        return self._put(Strategy(self._save(lesson, "It has a contract."), "trial", commands, check, 0))

    def begin(self, lesson_id: str) -> str:
        """Returns the trial's id. A turn has one trial of a strategy."""
        if not self.find(lesson_id).check:
            raise WelineError(
                "TRIAL_REFUSED", f"{lesson_id} has no contract. Ask the user to run `learningctl skills contract`."
            )
        turn = {"project": self._project, "session": self._actor.session, "turn": self._actor.turn}
        if not self._store.value(
            "SELECT 1 FROM sessions WHERE project = ? AND id = ? AND turn = ? AND turn != ''", *turn.values()
        ):
            raise WelineError("TRIAL_REFUSED", "No hook has reported this turn, so nothing could prove a trial.")
        after = self._store.value("SELECT max(seq) FROM events") or 0
        self._store.insert("trials", id=f"trial-{os.urandom(6).hex()}", lesson=lesson_id, after_seq=after, **turn)
        return str(
            self._store.value(
                "SELECT id FROM trials WHERE lesson = ? AND project = ? AND session = ? AND turn = ?",
                lesson_id,
                *turn.values(),
            )
        )

    def complete(self, trial_id: str) -> tuple[str, Strategy]:
        """Returns success or regression. Anything else is refused, and changes nothing."""
        trial = self._store.row("SELECT * FROM trials WHERE id = ? AND project = ?", trial_id, self._project)
        if trial is None or (trial["session"], trial["turn"]) != (self._actor.session, self._actor.turn):
            raise WelineError("TRIAL_REFUSED", f"This turn began no trial {trial_id[:80]!r}. Begin one.")
        if trial["result"]:
            raise WelineError("TRIAL_REFUSED", f"{trial_id} was completed before, and counts once.")
        strategy = self.find(trial["lesson"])
        return self._decide(trial_id, strategy, self._check_of(trial, strategy))

    def settle_abandoned(self) -> None:
        """A regression counts even if the agent never completes its trial. A success does not."""
        over = "NOT EXISTS (SELECT 1 FROM sessions WHERE project = ?1 AND id = session AND turn = trials.turn)"
        for trial in self._store.rows(
            f"SELECT * FROM trials WHERE project = ?1 AND result = '' AND {over}", self._project
        ):
            self._store.run("UPDATE trials SET result = 'abandoned' WHERE id = ?", trial["id"])
            with suppress(WelineError):
                if (check := self._check_of(trial, strategy := self.find(trial["lesson"]))).outcome == "failed":
                    self._decide(trial["id"], strategy, check)

    def adopt(self, lesson: Lesson, commands: Sequence[str]) -> None:
        """One from a file. It needs a contract and trials here too."""
        self._put(
            Strategy(
                self._save(replace(lesson, waits_for=_NEEDS_CONTRACT), "It is a strategy."),
                "candidate",
                tuple(commands),
                "",
                0,
            )
        )

    def _check_of(self, trial: sqlite3.Row, strategy: Strategy) -> Event:
        seen = """project = ? AND session = ? AND turn = ? AND seq > ?
            AND trust = 'host' AND kind = 'tool_result' ORDER BY seq"""
        turn = (trial[name] for name in ("project", "session", "turn", "after_seq"))
        return _check_after(strategy, events.where(self._store, seen, *turn))

    def _decide(self, trial_id: str, strategy: Strategy, check: Event) -> tuple[str, Strategy]:
        if self._store.value("SELECT 1 FROM trials WHERE event = ?", check.id):
            raise WelineError("TRIAL_REFUSED", "That run of the check has counted for another trial.")
        result = "success" if check.outcome == "passed" else "regression"
        self._store.run("UPDATE trials SET result = ?, event = ? WHERE id = ?", result, check.id, trial_id)
        self._store.audit(self._project, self._actor.name, f"trial {result}", strategy.lesson.id, trial_id)
        if evidence.find(self._store, self._project, cited := evidence.evidence_id(check.id)):
            evidence.cite(self._store, strategy.lesson.id, [cited])
        return result, self._put(self._advanced(strategy) if result == "success" else self._demoted(strategy))

    def _advanced(self, strategy: Strategy) -> Strategy:
        successes, lesson = strategy.successes + 1, strategy.lesson
        stage = "active" if successes >= ACTIVE_AT else "staged" if successes >= STAGED_AT else "trial"
        if stage == "active" != strategy.stage:
            admission = Admission(self._store, self._settings.analysis.automatic_learning, self._actor)
            lesson = admission.validate(replace(lesson, confidence=0.95), f"It passed {successes} trials.")
        return replace(strategy, lesson=lesson, stage=stage, successes=successes)

    def _demoted(self, strategy: Strategy) -> Strategy:
        lesson = strategy.lesson
        if lesson.status in SERVED:
            lesson = self._save(
                replace(lesson, status="candidate", waits_for=_NEEDS_TRIALS), "Its check failed in a trial."
            )
        return replace(strategy, lesson=lesson, stage="demoted", successes=0)

    def _propose(self, fix: Evidence) -> Lesson:
        failed, error = fix.data["failed"], fix.data["error"]
        lesson = Lesson(
            "",
            negative_example=failed,
            kind="skill_knowledge",
            category="debugging_strategy",
            problem=f"{code_span(failed)} fails" + f" with {code_span(error)}" * bool(error),
            trigger=trigger_of(Command(failed).main),
            surface="shell",
            project=self._project,
            fingerprint=fix.signature,
            agent=fix.agent,
            needs_person=True,
            waits_for=_NEEDS_CONTRACT,
        )
        lesson = self._save(
            _worded(lesson, fix.data["steps"], fix.data["passed"]), "The same failure was fixed the same way."
        )
        return self._put(Strategy(lesson, "candidate", tuple(fix.data["steps"]), "", 0)).lesson

    def _put(self, one: Strategy) -> Strategy:
        row = one.lesson.id, one.stage, json.dumps(one.commands), one.check, one.successes
        self._store.run("REPLACE INTO strategies VALUES (?, ?, ?, ?, ?)", *row)
        return one

    def _save(self, lesson: Lesson, reason: str) -> Lesson:
        return lessons.save(self._store, lesson, self._actor, reason)


def _worded(lesson: Lesson, commands: Sequence[str], check: str) -> Lesson:
    steps = ", then ".join(map(code_span, commands))
    rule = f"When {lesson.problem}, run {steps}. Check with {code_span(check)}."
    return replace(lesson, rule=rule, positive_example=" && ".join([*commands, check]))


def _check_after(strategy: Strategy, seen: list[Event]) -> Event:
    """The first run of the check after all the commands have passed, in order, with no other change between."""
    wanted, done = list(map(essence, strategy.commands)), 0
    for event in seen:
        words = [] if event.data.get("folder") else essence(event.content)
        if done == len(wanted) and words == essence(strategy.check) and event.outcome in ("passed", "failed"):
            return event
        if done < len(wanted) and words == wanted[done] and event.outcome == "passed":
            done += 1
        elif event.data.get("edits") or event.program:
            done = int(words == wanted[0] and event.outcome == "passed")
    order = ", then ".join(map(code_span, [*strategy.commands, strategy.check][done:]))
    raise WelineError(
        "TRIAL_UNPROVEN", f"The hooks have not seen {order}. Run each from the root, with nothing else between."
    )
