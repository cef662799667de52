"""Record a lesson on purpose: a person's, an agent's, or the user's as an agent quotes it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.anchors import AnchorLookup
from weline_py.learning.fingerprint import Fingerprint
from weline_py.learning.records import MEMORY_TYPES, SERVED, Event, Evidence, Lesson, LessonDraft, MemoryType, Scope
from weline_py.learning.service.context import Learning
from weline_py.learning.store import anchors, events, evidence, lessons
from weline_py.learning.verdicts import refusal


@dataclass(frozen=True)
class NewLesson:
    """What is left out is taken from the lesson that it supersedes."""

    content: str
    type: MemoryType | None = None
    tags: Sequence[str] = ()
    paths: Sequence[str] = ()
    positive_example: str = ""
    negative_example: str = ""
    trigger: str = ""
    valid_from: float | None = None
    valid_until: float | None = None
    supersedes: str = ""
    scope: Scope | None = None
    quote: str = ""


@dataclass(frozen=True)
class Recorded:
    lesson: Lesson
    is_duplicate: bool
    remark: str = ""  # Why a quote did not count.


def record(learning: Learning, new: NewLesson) -> Recorded:
    recorded = _record_quoted(learning, new) if new.quote else _record(learning, new)
    lesson = recorded.lesson
    if lesson.status in SERVED and not recorded.is_duplicate and learning.owns_root():
        anchors.put(learning.store, lesson.id, AnchorLookup(learning.root).anchors_of(lesson))
    return recorded


def drafted(learning: Learning, new: NewLesson) -> Lesson:
    """A candidate that waits for a person."""
    earlier = _superseded(learning, new)
    if new.valid_until and new.valid_until < (new.valid_from or time.time()):
        raise WelineError(
            ErrorCode.VALIDATION_FAILED, "valid_until is before valid_from, which is now unless you give it."
        )
    valid_until = new.valid_until or None
    if valid_until is None and not earlier.has_expired:
        valid_until = earlier.valid_until
    lesson = Lesson(
        new.content,
        new.positive_example or earlier.positive_example,
        new.negative_example or earlier.negative_example,
        kind=earlier.kind,
        category=earlier.category,
        trigger=new.trigger or earlier.trigger,
        paths=tuple(new.paths) or earlier.paths,
        tags=tuple(dict.fromkeys(new.tags)) or earlier.tags,
        project=learning.project,
        fingerprint=Fingerprint.of_rule(new.content),
        scope=new.scope or earlier.scope,
        layer=earlier.layer,
        agent=learning.actor.name,
        needs_person=True,
        wait="from_agent",
        supersedes=earlier.id,
        valid_from=new.valid_from or 0,
        valid_until=valid_until,
    )
    if new.type in ("workflow", "problem"):
        return replace(lesson, kind="skill_knowledge", category=MEMORY_TYPES[new.type][0])
    if new.type:
        return replace(lesson, kind="project_rule", category=MEMORY_TYPES[new.type][0])
    return lesson


def _record(learning: Learning, new: NewLesson) -> Recorded:
    with learning.changing():
        lesson = drafted(learning, new)
        if twin := _exact_twin(learning, lesson):
            return Recorded(_with_tags(learning, twin, lesson.tags), is_duplicate=True)
        lesson = lessons.save(learning.store, lesson, learning.actor, "Recorded.")
        if learning.actor.is_person:
            lesson = learning.verdicts.mark(lesson, "validated", "The user recorded it.")
    return Recorded(lesson, is_duplicate=False)


def _exact_twin(learning: Learning, lesson: Lesson) -> Lesson | None:
    """What is recorded on purpose is kept, however near to another lesson's words it is."""
    twin = learning.intake.comparison.twin_of(lesson)
    if twin is None or twin.fingerprint != lesson.fingerprint:
        return None
    if learning.actor.is_person and twin.status not in SERVED:
        return None
    return twin


def _with_tags(learning: Learning, lesson: Lesson, tags: tuple[str, ...]) -> Lesson:
    if not learning.actor.is_person or set(tags) <= set(lesson.tags):
        return lesson
    tagged = replace(lesson, tags=tuple(dict.fromkeys(lesson.tags + tags)))
    return lessons.save(learning.store, tagged, learning.actor, "More tags.")


def _superseded(learning: Learning, new: NewLesson) -> Lesson:
    earlier = Lesson("", category="project_fact")
    if new.supersedes:
        earlier = learning.own_lesson(new.supersedes)
    if lessons.find(learning.store, earlier.superseded_by):
        raise WelineError(
            ErrorCode.CONFLICT, f"{earlier.id} was superseded by {earlier.superseded_by}. Revise that one."
        )
    if "global" in (new.scope, earlier.scope) and not learning.actor.is_person:
        raise refusal("Only a person makes or revises a global lesson. Record a new one for this project.", "memory")
    if earlier.scope == "global" and new.scope == "project":
        message = f"Other projects use {earlier.id}. Add a new lesson here, or move it first."
        raise WelineError(ErrorCode.VALIDATION_FAILED, message)
    return earlier


def _record_quoted(learning: Learning, new: NewLesson) -> Recorded:
    """The agent has understood the prompt. That the user said it is still for a hook to prove."""
    from weline_py.learning.documents import Documents
    from weline_py.learning.finding.agent_wording import may_mean_the_same
    from weline_py.learning.finding.rule_lessons import LASTING, word_of

    quoted = _quoted_prompt(learning, new.quote)
    if quoted is None:
        remark = "No hook saw the user type that quote in this turn, so it does not count as their word."
        return replace(_record(learning, new), remark=remark)
    prompt, said = quoted
    if not may_mean_the_same(new.content, said, prompt.content):
        remark = "The content does not say what the quote says. If the quote is the rule, give it as content too."
        return replace(_record(learning, new), remark=remark)
    word = word_of(prompt, said, LASTING, "quote")
    lesson = _as_users_rule(drafted(learning, new), word)
    documents = Documents(learning.root, learning.settings)
    documents.load()
    lesson = documents.compared(lesson)
    with learning.changing():
        is_known = learning.intake.comparison.twin_of(lesson) is not None
        evidence.add(learning.store, word)
        stored = learning.intake.admit(LessonDraft(lesson, (word.id,)))
    remark = ""
    if stored.rule != new.content:
        remark = f"It reads, in the user's words: {stored.rule}"
    return Recorded(stored, is_known, remark)


def _quoted_prompt(learning: Learning, quote: str) -> tuple[Event, str] | None:
    """The prompt of this turn that holds the quote, and the user's words there."""
    from weline_py.learning.finding.quotes import sentences_quoted

    actor = learning.actor
    if not actor.turn:
        return None
    seen = events.of_turn(learning.store, learning.project, actor.session, actor.turn)
    for prompt in (event for event in seen if event.kind == "user_prompt" and event.trust == "user"):
        if said := sentences_quoted(prompt.content, quote):
            return prompt, said
    return None


def _as_users_rule(lesson: Lesson, word: Evidence) -> Lesson:
    """The rule is the user's sentence. Nothing of the agent's rides on it: no wording, limit, date or example."""
    from weline_py.learning.finding.rule_lessons import draft_of

    own = draft_of(word).lesson
    return replace(
        own, tags=lesson.tags, project=lesson.project, agent=lesson.agent, fingerprint=Fingerprint.of_rule(own.rule)
    )
