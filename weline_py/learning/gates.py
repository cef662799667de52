"""The checks that decide a lesson's status. No model has a say here."""

from collections.abc import Sequence

from weline_py.learning.records import NON_TECHNICAL, Evidence, Lesson, Status
from weline_py.learning.stance import Stance
from weline_py.learning.topics import topics_of
from weline_py.redaction import MASK
from weline_py.words.keywords import concepts

NEXT_STATUSES: dict[Status, tuple[Status, ...]] = {
    "candidate": ("corroborated", "validated", "rejected", "contested", "deprecated"),
    "corroborated": ("validated", "rejected", "contested", "deprecated"),
    "validated": ("promotion_eligible", "contested", "deprecated", "revised"),
    "promotion_eligible": ("validated", "contested", "deprecated"),
    "promoted": ("contested", "deprecated", "revised"),
    "contested": ("revised", "deprecated", "rejected"),
    "revised": ("validated", "rejected", "contested"),
    "rejected": (),
    "deprecated": (),
}
LEAST_CONFIDENCE: dict[Status, float] = {"corroborated": 0.65, "validated": 0.78, "promotion_eligible": 0.9}
_UNPROVEN = 0.5


def proofs(lesson: Lesson, evidence: Sequence[Evidence]) -> list[Evidence]:
    """The user's word proves what the user wants. Only an outcome proves how things work."""
    takes_a_word = lesson.category in NON_TECHNICAL and lesson.kind in ("project_rule", "global_rule")
    return [
        one
        for one in evidence
        if one.proves and (one.is_outcome or (takes_a_word and one.kind == "user_intent")) and _bears_on(one, lesson)
    ]


def confidence_of(lesson: Lesson, evidence: Sequence[Evidence]) -> float:
    return max((one.strength for one in proofs(lesson, evidence)), default=_UNPROVEN)


def obstacle(lesson: Lesson, evidence: Sequence[Evidence], least_strength: float) -> str:
    """Why it cannot be validated without a person; "" if it can."""
    examples = {" ".join(example.casefold().split()) for example in (lesson.positive_example, lesson.negative_example)}
    obstacles = {
        "It waits for a person's approval.": lesson.needs_person,
        "Only a person approves a global rule.": lesson.kind == "global_rule" or lesson.scope == "global",
        "A secret in it was masked.": MASK in lesson.rule,
        "It is temporary.": lesson.category == "temporary_context",
        "No verified evidence shows it.": not proofs(lesson, evidence),
        "It needs two different examples.": len(examples - {""}) < 2,
        "An observation needs a surface and an environment.": lesson.kind == "operational_observation"
        and not (lesson.surface and lesson.environment),
        "Its paths lead outside the project.": any(
            path.startswith(("/", "~")) or ".." in path.split("/") for path in lesson.paths
        ),
        "Its evidence is weak: something else may have caused the result.": confidence_of(lesson, evidence)
        < least_strength,
        "Some evidence speaks against it.": any(one.verified and one.polarity != "supports" for one in evidence),
    }
    return next((reason for reason, holds in obstacles.items() if holds), "")


def _bears_on(evidence: Evidence, lesson: Lesson) -> bool:
    """A real id does not prove whatever cites it: a lesson must say what its evidence shows."""
    if evidence.data.get("by_person"):
        return True
    own, shown = concepts(lesson.rule), concepts(evidence.claim)
    if evidence.kind == "user_intent":
        is_reversed = Stance.of(lesson.rule).opposes(Stance.of(evidence.claim), 0.5)
        return len(own & shown.union(topics_of(shown))) > len(own) / 2 and not is_reversed
    passed, failed = evidence.data.get("passed", ""), evidence.data.get("failed", "")
    seen = concepts(f"{evidence.claim} {evidence.data.get('error', '')} {evidence.data.get('fingerprint', '')}")
    is_same_fix = lesson.fingerprint == evidence.data.get("fingerprint")
    is_shown = " ".join(passed.split()) in " ".join(lesson.positive_example.split())
    names_the_fix = own & (concepts(passed) - concepts(failed) or shown)
    names_other_code = concepts(" ".join(lesson.rule.split("`")[1::2])) - seen
    return bool(passed and (is_same_fix or (is_shown and names_the_fix)) and not names_other_code)
