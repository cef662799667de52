"""Change a lesson's status at someone's word. A person's word is evidence; an agent's is not."""

import time
from dataclasses import replace

from weline_py.config.settings import AutomaticLearningSettings
from weline_py.errors import ErrorCode, WelineError
from weline_py.learning import gates
from weline_py.learning.inbox import evidence_id
from weline_py.learning.intake import Intake
from weline_py.learning.records import FINAL, SERVED, Actor, Evidence, Lesson, Status
from weline_py.learning.store import Store, anchors, contradictions, evidence, lessons, strategies
from weline_py.learning.waiting_reasons import sentence_of


class Verdicts:
    """Call its methods inside `store.change()`."""

    def __init__(self, store: Store, limits: AutomaticLearningSettings, actor: Actor) -> None:
        self._store = store
        self._limits = limits
        self._actor = actor
        self._intake = Intake(store, limits, actor)

    def mark(self, lesson: Lesson, status: Status, reason: str) -> Lesson:
        if status == lesson.status:
            return lesson
        self._check_permission(lesson, status)
        if self._actor.is_person and (lesson.status, status) == ("contested", "validated"):
            lesson = self._save(replace(lesson, status="revised"), reason)
        self._check_transition(lesson, status)
        if status == "validated" and lesson.status not in SERVED:
            return self._validate(lesson, reason)
        least = gates.LEAST_CONFIDENCE.get(status, 0)
        if lesson.confidence < least:
            raise refusal(f"{status} needs a confidence of {least}, and {lesson.id} has {lesson.confidence}.")
        if status == "promotion_eligible" and lesson.scope != "project":
            raise refusal("Only a lesson of one project can be promoted.")
        if status == "deprecated":
            return self._intake.retire(lesson, reason)
        lesson = self._save(replace(lesson, status=status), reason)
        if status == "rejected":
            self._intake.withdraw(lesson)
        return lesson

    def keep_both(self, lesson: Lesson, reason: str) -> Lesson:
        """For two lessons that only seem opposite."""
        if not (self._actor.is_person and contradictions.opponents_of(self._store, lesson)):
            message = f"Only a person can keep both sides, and only of a contradiction. {lesson.id} is {lesson.status}."
            raise refusal(message)
        self._intake.withdraw(lesson)
        return self._approve(lesson, reason)

    def restore(self, lesson: Lesson, reason: str) -> Lesson:
        """A person serves a retired lesson again, until the end that it had before."""
        versions = [revision.lesson for revision in lessons.history(self._store, lesson.id)]
        last_served = next((one for one in reversed(versions) if one.status in SERVED), None)
        if last_served is None:
            raise refusal(f"{lesson.id} was never served, so there is nothing to go back to.", "memory add")
        self._confirm(lesson, reason)
        for rest in lessons.rests_of(self._store, lesson):
            self._intake.retire(rest, reason, lesson.id)
        restored = replace(lesson, superseded_by="", valid_until=last_served.valid_until, confidence=1)
        return self._intake.validate(restored, reason)

    def is_own_candidate(self, lesson: Lesson) -> bool:
        """What a hook learned from the user bears the agent's name too, but is not the agent's."""
        if lesson.status != "candidate" or lesson.agent != self._actor.name:
            return False
        return lesson.wait == "from_agent" or not any(one.verified for one in evidence.cited_by(self._store, lesson.id))

    def _check_permission(self, lesson: Lesson, status: Status) -> None:
        if self._actor.is_person:
            return
        if lesson.scope == "global" or contradictions.opponents_of(self._store, lesson):
            raise refusal(f"Only a person changes {lesson.id}: it is global, or in a contradiction.")
        if status in FINAL and not self.is_own_candidate(lesson):
            raise refusal(f"Only a person ends {lesson.id} for good. If it is wrong, mark it contested.")

    def _check_transition(self, lesson: Lesson, status: Status) -> None:
        allowed = gates.NEXT_STATUSES[lesson.status]
        if status in allowed or (self._actor.is_person and status == "rejected"):
            return
        advice = "That is final; delete it, or record it anew."
        if allowed:
            advice = f"It can become: {', '.join(allowed)}."
        message = f"{lesson.id} is {lesson.status}, so it cannot become {status}. {advice}"
        raise WelineError(ErrorCode.INVALID_TRANSITION, message)

    def _validate(self, lesson: Lesson, reason: str) -> Lesson:
        strategy = strategies.find(self._store, lesson.id)
        if strategy and strategy.stage != "active":
            raise refusal(f"{lesson.id} is a strategy, which only trials validate.", "skills contract")
        if self._actor.is_person:
            return self._validate_as_person(lesson, reason)
        cited = evidence.cited_by(self._store, lesson.id)
        wait, wait_on = gates.obstacle(lesson, cited, gates.LEAST_CONFIDENCE["validated"])
        if wait or lesson.supersedes or not self._limits.auto_validate:
            raise refusal(sentence_of(wait or "needs_person", wait_on))
        return self._intake.validate(replace(lesson, confidence=gates.confidence_of(lesson, cited)), reason)

    def _validate_as_person(self, lesson: Lesson, reason: str) -> Lesson:
        self._confirm(lesson, reason)
        if lesson.wait == "subject_gone":
            anchors.forget(self._store, lesson.id)
        opponents = contradictions.opponents_of(self._store, lesson)
        losers = list(dict.fromkeys(one.id for one in (*opponents, *self._newest_revision(lesson))))
        contradictions.close(self._store, lesson)
        start = lesson.valid_from
        # A revision that gives no date of its own holds from its approval.
        if losers and lesson.valid_from == lesson.created_at:
            start = time.time()
        for loser_id in losers:
            self._intake.retire(lessons.require(self._store, loser_id, None), reason, lesson.id, start)
        supersedes = losers[-1] if losers else ""
        return self._intake.validate(replace(lesson, confidence=1, valid_from=start, supersedes=supersedes), reason)

    def _approve(self, lesson: Lesson, reason: str) -> Lesson:
        self._confirm(lesson, reason)
        return self._save(replace(lesson, status="validated", wait="", needs_person=False, confidence=1), reason)

    def _confirm(self, lesson: Lesson, claim: str) -> None:
        """Record that the person vouches for it."""
        key = evidence_id(lesson.id, lesson.version, claim)
        origin = lesson.project, "", "", self._actor.name
        word = Evidence(key, *origin, "user_confirmation", claim, strength=1, at=time.time(), data={"by_person": True})
        evidence.add(self._store, word)
        evidence.cite(self._store, lesson.id, [key])

    def _newest_revision(self, lesson: Lesson) -> list[Lesson]:
        """Of the lesson that it revises. Another revision may have been approved first."""
        newest: list[Lesson] = []
        seen = {lesson.id}
        wanted = lesson.supersedes
        while wanted not in seen and (found := lessons.find(self._store, wanted)):
            seen.add(wanted)
            newest = [found]
            wanted = found.superseded_by
        return newest

    def _save(self, lesson: Lesson, reason: str) -> Lesson:
        return lessons.save(self._store, lesson, self._actor, reason)


def refusal(reason: str, command: str = "review") -> WelineError:
    return WelineError(ErrorCode.GATE_REFUSED, f"{reason} The user can decide with `learningctl {command}`.")
