"""Strategies of several steps. One success may be luck, so each must pass trials under a person's contract."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from weline_py.config import Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.commands import Command, essence
from weline_py.learning.finding.fix_lessons import trigger_of
from weline_py.learning.fingerprint import Fingerprint
from weline_py.learning.inbox import evidence_id
from weline_py.learning.intake import Intake
from weline_py.learning.records import FINAL, SERVED, Actor, Event, Evidence, Lesson, Strategy
from weline_py.learning.store import Store, events, evidence, lessons, sessions, strategies
from weline_py.learning.store.strategies import Trial
from weline_py.words.markdown import code_span

_log = logging.getLogger(__name__)
STAGED_AT = 5
ACTIVE_AT = 7
_FIXES_FOR_A_CANDIDATE = 2


class Strategies:
    """Call the methods that change something inside `store.change()`."""

    def __init__(self, store: Store, settings: Settings, project: str, actor: Actor) -> None:
        self._store = store
        self._settings = settings
        self._project = project
        self._actor = actor

    def notice(self, fix: Evidence) -> None:
        """The same failure, mended again by the same commands, is a candidate."""
        if not fix.data.get("steps") or fix.data["edited"]:
            return
        same = evidence.with_signature(self._store, self._project, fix.signature)
        if len(same) < _FIXES_FOR_A_CANDIDATE:
            return
        known = lessons.with_fingerprint(self._store, self._project, Fingerprint(words=fix.signature))
        lesson = known[0] if known else self._propose(fix)
        evidence.cite(self._store, lesson.id, same)

    def all(self) -> list[Strategy]:
        return list(map(self.find, strategies.live_ids(self._store, self._project)))

    def find(self, lesson_id: str) -> Strategy:
        strategy = strategies.find(self._store, lesson_id)
        if strategy is None or strategy.lesson.project != self._project or strategy.lesson.status in FINAL:
            raise WelineError(
                ErrorCode.NOT_FOUND, f"This project has no strategy {lesson_id[:80]!r}. List them, to get an id."
            )
        return strategy

    def set_contract(self, lesson_id: str, commands: Sequence[str], check: str) -> Strategy:
        """Earlier trials were of other commands, so the count starts again."""
        strategy = self.find(lesson_id)
        commands = tuple(commands) or strategy.commands
        if hidden := [one for one in (*commands, check) if Command(one).outcome(0) != "passed" or not essence(one)]:
            raise WelineError(
                ErrorCode.VALIDATION_FAILED, f"`{hidden[0]}` only reads, or hides its exit code. Give a plain command."
            )
        if essence(check) in map(essence, commands):
            raise WelineError(
                ErrorCode.VALIDATION_FAILED, "The check must be another command than those that it judges."
            )
        strategies.drop_open_trials(self._store, lesson_id)
        lesson = _needing_trials(_worded(strategy.lesson, commands, check))
        return self._put(Strategy(self._save(lesson, "It has a contract."), "trial", commands, check, 0))

    def begin(self, lesson_id: str) -> str:
        """Returns the trial's id. A turn has one trial of a strategy."""
        if not self.find(lesson_id).check:
            raise WelineError(
                ErrorCode.TRIAL_REFUSED,
                f"{lesson_id} has no contract. Ask the user to run `learningctl skills contract`.",
            )
        session = sessions.find(self._store, self._project, self._actor.session)
        if not (session and session.turn and session.turn == self._actor.turn):
            raise WelineError(
                ErrorCode.TRIAL_REFUSED, "No hook has reported this turn, so nothing could prove a trial."
            )
        return strategies.begin_trial(self._store, self._project, lesson_id, self._actor)

    def complete(self, trial_id: str) -> tuple[str, Strategy]:
        """Returns success or regression. Anything else is refused, and changes nothing."""
        trial = strategies.find_trial(self._store, self._project, trial_id)
        if trial is None or (trial.session, trial.turn) != (self._actor.session, self._actor.turn):
            raise WelineError(ErrorCode.TRIAL_REFUSED, f"This turn began no trial {trial_id[:80]!r}. Begin one.")
        if trial.result:
            raise WelineError(ErrorCode.TRIAL_REFUSED, f"{trial_id} was completed before, and counts once.")
        strategy = self.find(trial.lesson_id)
        return self._decide(trial_id, strategy, self._check_of(trial, strategy))

    def settle_abandoned(self) -> None:
        """A regression counts even if the agent never completes its trial. A success does not."""
        for trial in strategies.abandoned_trials(self._store, self._project):
            strategies.end_trial(self._store, trial.id, "abandoned")
            try:
                strategy = self.find(trial.lesson_id)
                check = self._check_of(trial, strategy)
                if check.outcome == "failed":
                    self._decide(trial.id, strategy, check)
            except WelineError:  # The strategy is gone, or its check never ran.
                _log.debug("Cannot settle the trial %s", trial.id, exc_info=True)

    def adopt(self, lesson: Lesson, commands: Sequence[str]) -> None:
        """One from a file. It needs a contract and trials here too."""
        lesson = self._save(replace(lesson, wait="needs_contract"), "It is a strategy.")
        self._put(Strategy(lesson, "candidate", tuple(commands), "", 0))

    def _check_of(self, trial: Trial, strategy: Strategy) -> Event:
        seen = events.of_turn(self._store, self._project, trial.session, trial.turn, trial.after_seq)
        return _check_after(strategy, [event for event in seen if event.kind == "tool_result"])

    def _decide(self, trial_id: str, strategy: Strategy, check: Event) -> tuple[str, Strategy]:
        if strategies.has_decided_a_trial(self._store, check.id):
            raise WelineError(ErrorCode.TRIAL_REFUSED, "That run of the check has counted for another trial.")
        result = "success" if check.outcome == "passed" else "regression"
        strategies.end_trial(self._store, trial_id, result, check.id)
        self._store.audit(self._project, self._actor.name, f"trial {result}", strategy.lesson.id, trial_id)
        if seen := evidence.find(self._store, self._project, evidence_id(check.id)):
            evidence.cite(self._store, strategy.lesson.id, [seen.id])
        if result == "success":
            return result, self._put(self._advanced(strategy))
        return result, self._put(self._demoted(strategy))

    def _advanced(self, strategy: Strategy) -> Strategy:
        successes = strategy.successes + 1
        lesson = strategy.lesson
        if successes >= ACTIVE_AT:
            stage = "active"
        elif successes >= STAGED_AT:
            stage = "staged"
        else:
            stage = "trial"
        if stage == "active" and strategy.stage != "active":
            intake = Intake(self._store, self._settings.analysis.automatic_learning, self._actor)
            lesson = intake.validate(replace(lesson, confidence=0.95), f"It passed {successes} trials.")
        return replace(strategy, lesson=lesson, stage=stage, successes=successes)

    def _demoted(self, strategy: Strategy) -> Strategy:
        lesson = strategy.lesson
        if lesson.status in SERVED:
            lesson = self._save(_needing_trials(lesson), "Its check failed in a trial.")
        return replace(strategy, lesson=lesson, stage="demoted", successes=0)

    def _propose(self, fix: Evidence) -> Lesson:
        failed = fix.data["failed"]
        error = fix.data["error"]
        problem = f"{code_span(failed)} fails"
        if error:
            problem += f" with {code_span(error)}"
        lesson = Lesson(
            "",
            negative_example=failed,
            kind="skill_knowledge",
            category="debugging_strategy",
            problem=problem,
            trigger=trigger_of(Command(failed).main),
            surface="shell",
            project=self._project,
            fingerprint=Fingerprint(words=fix.signature),
            agent=fix.agent,
            needs_person=True,
            wait="needs_contract",
        )
        lesson = self._save(
            _worded(lesson, fix.data["steps"], fix.data["passed"]), "The same failure was fixed the same way."
        )
        return self._put(Strategy(lesson, "candidate", tuple(fix.data["steps"]), "", 0)).lesson

    def _put(self, one: Strategy) -> Strategy:
        strategies.put(self._store, one)
        return one

    def _save(self, lesson: Lesson, reason: str) -> Lesson:
        return lessons.save(self._store, lesson, self._actor, reason)


def _needing_trials(lesson: Lesson) -> Lesson:
    return replace(lesson, status="candidate", wait="needs_trials", wait_on=str(ACTIVE_AT))


def _worded(lesson: Lesson, commands: Sequence[str], check: str) -> Lesson:
    steps = ", then ".join(map(code_span, commands))
    rule = f"When {lesson.problem}, run {steps}. Check with {code_span(check)}."
    return replace(lesson, rule=rule, positive_example=" && ".join([*commands, check]))


def _check_after(strategy: Strategy, seen: list[Event]) -> Event:
    """The first run of the check after all the commands have passed, in order, with no other change between."""
    wanted = list(map(essence, strategy.commands))
    done = 0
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
        ErrorCode.TRIAL_UNPROVEN, f"The hooks have not seen {order}. Run each from the root, with nothing else between."
    )
