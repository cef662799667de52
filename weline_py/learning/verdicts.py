"""Change a lesson's status at someone's word. A person's word is evidence; an agent's is not."""

import time
from dataclasses import replace

from weline_py.config.settings import AutomaticLearningSettings
from weline_py.errors import WelineError
from weline_py.learning import evidence, gates, lessons
from weline_py.learning.admission import CONTRADICTED, Admission
from weline_py.learning.records import SERVED, Actor, Evidence, Lesson, Status
from weline_py.learning.store import Store


class Verdicts:
    """Call its methods inside `store.change()`."""

    def __init__(self, store: Store, limits: AutomaticLearningSettings, actor: Actor) -> None:
        self._store, self._limits, self._actor = store, limits, actor
        self._admission = Admission(store, limits, actor)

    def mark(self, lesson: Lesson, status: Status, reason: str) -> Lesson:
        if status == lesson.status:
            return lesson
        if not self._actor.is_person and (lesson.scope == "global" or self.opponents(lesson)):
            raise refusal(f"Only a person changes {lesson.id}: it is global, or in a contradiction.")
        is_own_draft = lesson.status == "candidate" and lesson.agent == self._actor.name
        if status in ("rejected", "deprecated") and not (self._actor.is_person or is_own_draft):
            raise refusal(f"Only a person ends {lesson.id} for good. If it is wrong, mark it contested.")
        if self._actor.is_person and (lesson.status, status) == ("contested", "validated"):
            lesson = self._save(replace(lesson, status="revised"), reason)
        allowed = gates.NEXT_STATUSES[lesson.status]
        if status not in allowed and not (self._actor.is_person and status == "rejected"):
            advice = (
                f"It can become: {', '.join(allowed)}." if allowed else "That is final; delete it, or record it anew."
            )
            raise WelineError(
                "INVALID_TRANSITION", f"{lesson.id} is {lesson.status}, so it cannot become {status}. {advice}"
            )
        if status == "validated" and lesson.status not in SERVED:
            return self._validate(lesson, reason)
        if lesson.confidence < (least := gates.LEAST_CONFIDENCE.get(status, 0)):
            raise refusal(f"{status} needs a confidence of {least}, and {lesson.id} has {lesson.confidence}.")
        if status == "promotion_eligible" and lesson.scope != "project":
            raise refusal("Only a lesson of one project can be promoted.")
        ended = time.time() if status == "deprecated" and not lesson.has_expired else lesson.valid_until
        lesson = self._save(replace(lesson, status=status, valid_until=ended), reason)
        if status in ("rejected", "deprecated"):
            self.withdraw(lesson)
        return lesson

    def keep_both(self, lesson: Lesson, reason: str) -> Lesson:
        """For two lessons that only seem opposite."""
        if not (self._actor.is_person and self.opponents(lesson)):
            raise refusal(
                f"Only a person can keep both sides, and only of a contradiction. {lesson.id} is {lesson.status}."
            )
        self.withdraw(lesson)
        self.confirm(lesson, reason)
        return self._save(replace(lesson, status="validated", waits_for="", needs_person=False, confidence=1), reason)

    def opponents(self, lesson: Lesson) -> list[Lesson]:
        return lessons.where(self._store, "id IN (SELECT opponent FROM contradictions WHERE lesson = ?)", lesson.id)

    def withdraw(self, lesson: Lesson) -> None:
        """Its opponents that have no other one are served again."""
        opponents = self.opponents(lesson)
        self._store.run("DELETE FROM contradictions WHERE ?1 IN (lesson, opponent)", lesson.id)
        for other in opponents:
            if other.waits_for == CONTRADICTED and other.status == "contested" and not self.opponents(other):
                self._save(replace(other, status="validated", waits_for=""), f"It is settled with {lesson.id}.")

    def confirm(self, lesson: Lesson, claim: str) -> Evidence:
        """Record that the person vouches for it."""
        key = evidence.evidence_id(lesson.id, lesson.version, claim)
        origin = lesson.project, "", "", self._actor.name
        word = Evidence(key, *origin, "user_confirmation", claim, strength=1, at=time.time(), data={"by_person": True})
        evidence.add(self._store, word)
        evidence.cite(self._store, lesson.id, [key])
        return word

    def _validate(self, lesson: Lesson, reason: str) -> Lesson:
        if self._store.value("SELECT stage != 'active' FROM strategies WHERE lesson = ?", lesson.id):
            raise refusal(f"{lesson.id} is a strategy, which only trials validate.", "skills contract")
        if not self._actor.is_person:
            cited = evidence.cited_by(self._store, lesson.id)
            obstacle = gates.obstacle(lesson, cited, gates.LEAST_CONFIDENCE["validated"])
            if obstacle or lesson.supersedes or not self._limits.auto_validate:
                raise refusal(obstacle or "It waits for a person's approval.")
            return self._admission.validate(replace(lesson, confidence=gates.confidence_of(lesson, cited)), reason)
        self.confirm(lesson, reason)
        earlier = self._newest_revision(lesson)
        losers = {one.id: one for one in (*self.opponents(lesson), *earlier)}
        self._store.run("DELETE FROM contradictions WHERE ?1 IN (lesson, opponent)", lesson.id)
        # A revision that gives no date of its own holds from its approval.
        start = lesson.valid_from if lesson.valid_from != lesson.created_at or not losers else time.time()
        for loser_id in losers:
            loser = lessons.require(self._store, loser_id, None)
            ended = loser.valid_until if loser.has_expired else start
            self.withdraw(
                self._save(replace(loser, status="deprecated", superseded_by=lesson.id, valid_until=ended), reason)
            )
        lesson = replace(lesson, confidence=1, valid_from=start, supersedes=next(reversed(losers), ""))
        return self._admission.validate(lesson, reason)

    def _newest_revision(self, lesson: Lesson) -> list[Lesson]:
        """Of the lesson that it revises. Another revision may have been approved first."""
        chain, seen = list[Lesson](), {lesson.id}
        wanted = lesson.supersedes
        while wanted not in seen and (found := lessons.find(self._store, wanted)):
            chain, seen, wanted = [found], seen | {wanted}, found.superseded_by
        return chain

    def _save(self, lesson: Lesson, reason: str) -> Lesson:
        return lessons.save(self._store, lesson, self._actor, reason)


def refusal(reason: str, command: str = "review") -> WelineError:
    return WelineError("GATE_REFUSED", f"{reason} The user can decide with `learningctl {command}`.")
