"""Take in a draft: merge it with its duplicate, pass it through the gates, and set it against its opposites."""

from dataclasses import replace

from weline_py.config.settings import AutomaticLearningSettings
from weline_py.learning import evidence, gates, lessons
from weline_py.learning.records import PENDING, SERVED, Actor, Draft, Lesson
from weline_py.learning.search import Filter, with_terms
from weline_py.learning.stance import Stance
from weline_py.learning.store import Store
from weline_py.learning.topics import topics_of
from weline_py.words.keywords import concepts, keywords

_NEIGHBOURS = 50
_RESTATED = "It was rejected, and then the user said it again."
CONTRADICTED = "It contradicts another lesson."


class Admission:
    """Call its methods inside `store.change()`."""

    def __init__(self, store: Store, limits: AutomaticLearningSettings, actor: Actor) -> None:
        self._store, self._limits, self._actor = store, limits, actor

    def admit(self, draft: Draft) -> Lesson:
        """The draft's evidence must be stored, in the draft's project."""
        lesson = replace(draft.lesson, fingerprint=draft.lesson.fingerprint or fingerprint_of(draft.lesson.rule))
        cited = [evidence.require(self._store, lesson.project, one) for one in draft.evidence_ids]
        twin = self.twin_of(lesson)
        if twin is None:
            lesson = self._save(lesson, "New.")
        elif (
            twin.status == "candidate"
            and gates.proofs(lesson, cited)
            and twin.confidence < gates.LEAST_CONFIDENCE["corroborated"]
        ):
            # The wording of an unproven claim must not be validated by evidence for other words.
            kept = {name: getattr(twin, name) for name in ("id", "version", "created_at", "valid_from", "tags")}
            lesson = self._save(replace(lesson, **kept), "Evidence came for it.")
        else:
            lesson = twin
        is_restated = lesson.status == "rejected" and any(one.kind == "user_intent" for one in cited)
        is_news = evidence.cite(self._store, lesson.id, draft.evidence_ids)
        if is_news and is_restated:
            again = replace(lesson, status="candidate", needs_person=True, waits_for=_RESTATED)
            return self.validate(again, _RESTATED) if self.opponents_of(again) else self._save(again, _RESTATED)
        return self.judge(lesson) if is_news or twin is None else lesson

    def judge(self, lesson: Lesson) -> Lesson:
        """Give it the status that its evidence earns. What a person has decided stays."""
        if lesson.status not in ("candidate", "corroborated"):
            return lesson
        cited = evidence.cited_by(self._store, lesson.id)
        confidence = gates.confidence_of(lesson, cited)
        reason = gates.obstacle(lesson, cited, self._limits.minimum_validation_confidence)
        if not (reason or self._limits.auto_validate):
            reason = "The setting auto_validate is off."
        if not reason:
            return self.validate(replace(lesson, confidence=max(confidence, 0.9)), "Its evidence passed the gates.")
        is_repeated = len(gates.proofs(lesson, cited)) > 1 and confidence >= gates.LEAST_CONFIDENCE["corroborated"]
        judged = replace(
            lesson, confidence=confidence, waits_for=reason, status="corroborated" if is_repeated else lesson.status
        )
        return lesson if judged == lesson else self._save(judged, reason)

    def validate(self, lesson: Lesson, reason: str) -> Lesson:
        """Unless an opposite lesson stands. Then neither is served until a person settles it."""
        opponents = self.opponents_of(lesson)
        # What an agent got to pass never silences what the user said.
        if lesson.program and not self._actor.is_person and (rules := [one.id for one in opponents if not one.program]):
            return self._save(
                replace(lesson, needs_person=True, waits_for=f"It goes against {rules[0]}."), "Against a rule."
            )
        for fix in [one for one in opponents if one.program and not lesson.program]:
            opponents.remove(fix)
            self._save(replace(fix, status="contested", waits_for=f"It goes against {lesson.id}."), "Against a rule.")
        for opponent in opponents:
            self._store.insert("contradictions", lesson=lesson.id, opponent=opponent.id)
            self._store.insert("contradictions", lesson=opponent.id, opponent=lesson.id)
            self._save(replace(opponent, status="contested", waits_for=CONTRADICTED), f"Against {lesson.id}.")
        if opponents:
            against = ", ".join(opponent.id for opponent in opponents)
            return self._save(replace(lesson, status="contested", waits_for=CONTRADICTED), f"Against {against}.")
        return self._save(replace(lesson, status="validated", waits_for="", needs_person=False), reason)

    def twin_of(self, lesson: Lesson) -> Lesson | None:
        """A rejected lesson counts, so that it is not validated again. A deprecated one may be learned anew."""
        stance, similarity = Stance.of(lesson.rule), self._limits.duplicate_similarity
        statuses = (*SERVED, *PENDING, "rejected")
        condition = f"fingerprint = ? AND project = ? AND {lessons.one_of('lessons.status', statuses)}"
        same = lessons.where(self._store, condition, lesson.fingerprint, lesson.project)
        near = (
            other
            for other in self._neighbours(lesson, statuses)
            if not (lesson.program and other.program) and stance.repeats(Stance.of(other.rule), similarity)
        )
        twins = (other for other in (*same, *near) if other.paths == lesson.paths and other.id != lesson.id)
        return next((twin for twin in twins if not twin.has_expired and twin.id != lesson.supersedes), None)

    def opponents_of(self, lesson: Lesson) -> list[Lesson]:
        return [
            other
            for other in self._neighbours(lesson, (*SERVED, "contested"))
            if other.id not in (lesson.id, lesson.supersedes) and not other.has_expired and self._oppose(lesson, other)
        ]

    def _oppose(self, lesson: Lesson, other: Lesson) -> bool:
        if bool(lesson.program) != bool(other.program):
            fix, rule = (lesson, other) if lesson.program else (other, lesson)
            (wrong, right), unwanted = map(concepts, fix.fingerprint.split("\n")[1:]), Stance.of(rule.rule).con
            return bool(unwanted & (right - wrong)) and unwanted <= right
        if lesson.paths != other.paths:
            return False
        if lesson.program:
            return lesson.fingerprint.split("\n")[1:] == other.fingerprint.split("\n")[:0:-1]
        return Stance.of(lesson.rule).opposes(Stance.of(other.rule), self._limits.conflict_similarity)

    def _neighbours(self, lesson: Lesson, statuses: tuple[str, ...]) -> list[Lesson]:
        """In its own project only: what happens in one project never changes a lesson that others use."""
        terms, wanted = keywords(lesson.rule), Filter(lesson.project, "project", statuses)
        return [hit.lesson for hit in with_terms(self._store, [*terms, *topics_of(terms)], wanted, _NEIGHBOURS)]

    def _save(self, lesson: Lesson, reason: str) -> Lesson:
        return lessons.save(self._store, lesson, self._actor, reason)


def fingerprint_of(rule: str) -> str:
    return " ".join(rule.casefold().split()).rstrip(".!。！")
