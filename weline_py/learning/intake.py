"""Take in a draft: merge it with its duplicate, pass it through the gates, and set it against its opposites."""

import time
from dataclasses import replace

from weline_py.config.settings import AutomaticLearningSettings
from weline_py.learning import gates
from weline_py.learning.comparison import LessonComparison
from weline_py.learning.finding.rule_lessons import breach_of
from weline_py.learning.fingerprint import Fingerprint
from weline_py.learning.partial_reversals import untouched_orders
from weline_py.learning.records import RULE_KINDS, SERVED, Actor, Evidence, Lesson, LessonDraft, Status
from weline_py.learning.store import Store, anchors, contradictions, evidence, lessons, notices
from weline_py.learning.topics import job_terms
from weline_py.learning.waiting_reasons import Wait, sentence_of
from weline_py.words.keywords import concepts

# The user meant such a rule to last, and would not know why it is not followed.
_WORTH_TELLING: tuple[Wait, ...] = ("against_document", "global_rule")
_VALIDATED_CONFIDENCE = 0.9
_STRONG_EVIDENCE = 0.9


class Intake:
    """Call its methods inside `store.change()`."""

    def __init__(self, store: Store, limits: AutomaticLearningSettings, actor: Actor) -> None:
        self._store = store
        self._limits = limits
        self._actor = actor
        self.comparison = LessonComparison(store, limits)

    def admit(self, draft: LessonDraft) -> Lesson:
        """The draft's evidence must be stored, in the draft's project."""
        lesson = draft.lesson
        if not lesson.fingerprint.key:
            lesson = replace(lesson, fingerprint=Fingerprint.of_rule(lesson.rule))
        cited = [evidence.require(self._store, lesson.project, one) for one in draft.evidence_ids]
        twin = self.comparison.twin_of(lesson)
        if twin:
            lesson = self._merged(lesson, twin, cited)
        else:
            lesson = self._save(lesson, "New.")
        has_new_evidence = evidence.cite(self._store, lesson.id, draft.evidence_ids)
        if twin and not has_new_evidence:
            return lesson
        if lesson.status == "rejected" and any(map(self._is_firm, cited)):
            return self._restated(lesson)
        return self.judge(lesson)

    def judge(self, lesson: Lesson) -> Lesson:
        """Give it the status that its evidence earns. What a person has decided stays."""
        if lesson.status not in ("candidate", "corroborated"):
            return lesson
        cited = evidence.cited_by(self._store, lesson.id)
        wait, wait_on = gates.obstacle(lesson, cited, self._limits.minimum_validation_confidence)
        if not wait and not self._limits.auto_validate:
            wait = "auto_validate_off"
        if wait:
            return self._hold_back(lesson, cited, wait, wait_on)
        confidence = max(gates.confidence_of(lesson, cited), _VALIDATED_CONFIDENCE)
        return self._apply_latest_word(replace(lesson, confidence=confidence))

    def validate(self, lesson: Lesson, reason: str) -> Lesson:
        """Unless an opposite lesson stands. Then neither is served until a person settles it."""
        opponents = self._opponents_of(lesson)
        # What an agent got to pass never silences what the user said.
        rules = [one for one in opponents if not one.program]  # Only a fix has a program.
        if lesson.program and rules and not self._actor.is_person:
            waiting = replace(lesson, needs_person=True, wait="against_rule", wait_on=rules[0].id)
            return self._save(waiting, "Against a rule.")
        if not lesson.program:
            fixes = [one for one in opponents if one.program]
            for fix in fixes:
                self._save(replace(fix, status="contested", wait="against_rule", wait_on=lesson.id), "Against a rule.")
            opponents = rules
        if not opponents:
            return self._save(replace(lesson, status="validated", wait="", wait_on="", needs_person=False), reason)
        for opponent in opponents:
            contradictions.add(self._store, lesson, opponent)
            self._save(replace(opponent, status="contested", wait="contradiction"), f"Against {lesson.id}.")
        against = ", ".join(opponent.id for opponent in opponents)
        return self._save(replace(lesson, status="contested", wait="contradiction"), f"Against {against}.")

    def retire(self, lesson: Lesson, reason: str, successor: str = "", at: float | None = None) -> Lesson:
        """It is no longer served, and its history stays."""
        ended = lesson.valid_until
        if not lesson.has_expired:
            ended = at or time.time()
        retired = self._save(replace(lesson, status="deprecated", superseded_by=successor, valid_until=ended), reason)
        self.withdraw(retired)
        return retired

    def replace_rule(self, old: Lesson, new: Lesson) -> None:
        self.retire(old, "The user said otherwise.", new.id)
        changed = concepts(new.rule)
        changed |= job_terms(changed, concepts(old.rule))
        self.keep_rest(old, untouched_orders(old.rule, changed))

    def keep_rest(self, old: Lesson, rest: str) -> None:
        """The part of a retired rule that the user did not take back is a rule of its own, on the same evidence."""
        if not rest or old.status not in SERVED:
            return
        kept = replace(old, rule=rest, positive_example=rest, negative_example=breach_of(rest), title="", known_in="")
        kept = replace(kept, id="", version=0, supersedes=old.id, fingerprint=Fingerprint.of_rule(rest))
        kept = self._save(kept, f"It is what is left of {old.id}.")
        evidence.cite(self._store, kept.id, [one.id for one in evidence.cited_by(self._store, old.id)])

    def withdraw(self, lesson: Lesson) -> None:
        """Its opponents that have no other one are served again."""
        opponents = contradictions.opponents_of(self._store, lesson)
        contradictions.close(self._store, lesson)
        for other in opponents:
            is_held = other.status == "contested" and other.wait == "contradiction"
            if is_held and not contradictions.opponents_of(self._store, other):
                self._save(replace(other, status="validated", wait=""), f"It is settled with {lesson.id}.")

    def last_word_on(self, lesson: Lesson) -> float:
        """When the user last stated or approved it."""
        cited = evidence.cited_by(self._store, lesson.id)
        words = [one.at for one in cited if one.is_users_word or one.data.get("by_person")]
        return max(words, default=lesson.created_at)

    def _hold_back(self, lesson: Lesson, cited: list[Evidence], wait: Wait, wait_on: str) -> Lesson:
        """Record why it waits, and tell the user where that would surprise them."""
        confidence = gates.confidence_of(lesson, cited)
        status: Status = lesson.status
        if len(gates.proofs(lesson, cited)) > 1 and confidence >= gates.LEAST_CONFIDENCE["corroborated"]:
            status = "corroborated"
        judged = replace(lesson, confidence=confidence, wait=wait, wait_on=wait_on, status=status)
        if judged == lesson:
            return lesson
        if wait in _WORTH_TELLING and wait != lesson.wait:
            self._tell("withheld", lesson)
        if wait == "doubtful":
            for opponent in self._opponents_of(lesson):
                self._tell("still_served", opponent)
        return self._save(judged, judged.waits_for)

    def _merged(self, lesson: Lesson, twin: Lesson, cited: list[Evidence]) -> Lesson:
        is_unproven = twin.confidence < gates.LEAST_CONFIDENCE["corroborated"]
        has_strong_proof = any(one.strength >= _STRONG_EVIDENCE for one in gates.proofs(lesson, cited))
        if twin.status == "candidate" and is_unproven and has_strong_proof:
            # The wording of an unproven claim must not be validated by evidence for other words.
            kept = {name: getattr(twin, name) for name in ("id", "version", "created_at", "valid_from", "tags")}
            return self._save(replace(lesson, **kept), "Evidence came for it.")
        if twin.wait == "against_document":
            return replace(twin, contradicted_in=lesson.contradicted_in)
        if twin.wait == "subject_gone" and any(map(self._is_firm, cited)):
            anchors.forget(self._store, twin.id)
            return replace(twin, needs_person=False)
        return twin

    def _restated(self, lesson: Lesson) -> Lesson:
        again = replace(lesson, status="candidate", needs_person=True, wait="restated")
        self._tell("withheld", lesson)
        if self._opponents_of(again):
            return self.validate(again, sentence_of("restated"))
        return self._save(again, sentence_of("restated"))

    def _apply_latest_word(self, lesson: Lesson) -> Lesson:
        """For a lesson that has passed the gates. The user's latest word on a subject wins."""
        reason = "Its evidence passed the gates."
        if not self._prompts_of(lesson):
            return self.validate(lesson, reason)
        stated_at = self.last_word_on(lesson)
        rivals = [one for one in self._opponents_of(lesson) if not one.program]
        if rivals and self._is_only_quoted(lesson):
            # Only the user's plain words end a rule. If the prompt has them, its analysis will find them.
            self._tell("withheld", lesson)
            waiting = replace(lesson, confidence=0.5, needs_person=True, wait="against_rule", wait_on=rivals[0].id)
            return self._save(waiting, "Against a rule.")
        # A past session may be read after a later one.
        later = next((one for one in rivals if self.last_word_on(one) > stated_at), None)
        if later:
            return self.retire(lesson, "The user said otherwise later.", later.id)
        for rival in rivals:
            self.replace_rule(lessons.require(self._store, rival.id, None), lesson)
            lesson = replace(lesson, supersedes=rival.id)
        self._tell("learned", lesson)
        return self.validate(lesson, reason)

    def _opponents_of(self, lesson: Lesson) -> list[Lesson]:
        """One prompt never contests itself."""
        prompts = self._prompts_of(lesson)
        return [one for one in self.comparison.opponents_of(lesson) if not prompts & self._prompts_of(one)]

    def _prompts_of(self, lesson: Lesson) -> set[str]:
        cited = evidence.cited_by(self._store, lesson.id)
        return {event_id for one in cited if one.is_users_word for event_id in one.event_ids}

    def _is_only_quoted(self, lesson: Lesson) -> bool:
        return all(one.data.get("speech") == "quote" for one in evidence.cited_by(self._store, lesson.id))

    def _is_firm(self, one: Evidence) -> bool:
        return one.is_users_word and one.strength >= self._limits.minimum_validation_confidence

    def _tell(self, kind: notices.NoticeKind, lesson: Lesson) -> None:
        if lesson.kind in RULE_KINDS and not self._actor.is_person:
            notices.add(self._store, lesson.project, kind, lesson.id)

    def _save(self, lesson: Lesson, reason: str) -> Lesson:
        return lessons.save(self._store, lesson, self._actor, reason)
