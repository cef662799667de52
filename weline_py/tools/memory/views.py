"""Records as the API shows them. The models here are also `schemas/`."""

import time
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from weline_py.learning.inbox import digest
from weline_py.learning.lesson_text import line_of
from weline_py.learning.records import (
    SERVED,
    Category,
    Event,
    Evidence,
    Kind,
    Layer,
    Lesson,
    LessonHit,
    Scope,
    Status,
    iso,
)
from weline_py.learning.service import reading
from weline_py.learning.service.context import Learning
from weline_py.words.markdown import one_line

_TRUST = {"user": 1.0, "first_hand": 1.0, "host": 0.9, "claim": 0.3}


class View(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ExperienceScope(View):
    level: Scope
    paths: list[str]
    languages: list[str]
    surface: str
    environment_constraints: list[str]


class Experience(View):
    schema_version: Literal["experience.v1"] = "experience.v1"
    experience_id: str
    project_id: str
    version: int
    fingerprint: str
    title: str
    category: Category
    knowledge_type: Kind
    problem_pattern: str
    trigger: str
    root_cause: str
    reusable_rule: str
    correct_approach: str
    positive_example: str
    negative_example: str
    wrong_approaches: list[str]
    corrections: list[str]
    verification: list[str]
    scope: ExperienceScope
    layer: Layer
    tags: list[str]
    exceptions: list[str]
    confidence: float
    confidence_breakdown: dict[str, int]
    status: Status
    waits_for: str
    known_in: str
    learned_by: str
    reused_by: list[str]
    source_session_count: int
    source_session_ids: list[str]
    evidence_ids: list[str]
    supersedes_id: str | None
    superseded_by_id: str | None
    valid_from: str
    valid_until: str | None
    first_seen_at: str
    last_seen_at: str
    created_at: str
    updated_at: str


class EventView(View):
    schema_version: Literal["event.v1"] = "event.v1"
    event_id: str
    project_id: str
    session_id: str
    turn_id: str
    observed_at: str
    source: str
    type: str
    content_redacted: str
    content_hash: str
    dedup_key: str
    trust: dict[Literal["class", "score"], str | float]
    context: dict[str, Any]


class Proposal(View):
    schema_version: Literal["proposal.v1"] = "proposal.v1"
    proposal_id: str
    project_id: str
    source_experience_ids: list[str]
    target: str
    scope: list[str]
    proposed_rule: str
    rationale: str
    exceptions: list[str]
    validation_plan: list[str]
    rollback: str
    status: Literal["pending_review"] = "pending_review"
    caller_suggestion: dict[str, str]
    created_at: str
    updated_at: str


def experience(learning: Learning, lesson: Lesson) -> dict[str, Any]:
    details = reading.details(learning, lesson)
    cited = details.evidence
    sessions = sorted({one.session for one in cited} - {""})
    times = [one.at for one in cited] or [lesson.created_at]
    return Experience(
        experience_id=lesson.id,
        project_id=details.project_id,
        version=lesson.version,
        fingerprint=digest(lesson.fingerprint.key),
        title=lesson.heading,
        category=lesson.category,
        knowledge_type=lesson.kind,
        problem_pattern=lesson.problem,
        trigger=lesson.trigger,
        root_cause=lesson.root_cause,
        reusable_rule=lesson.rule,
        correct_approach=lesson.positive_example,
        positive_example=lesson.positive_example,
        negative_example=lesson.negative_example,
        wrong_approaches=[lesson.negative_example] if lesson.negative_example else [],
        corrections=list(dict.fromkeys(one.claim for one in cited if one.kind == "user_intent")),
        verification=list(dict.fromkeys(one.claim for one in cited if one.proves and one.is_outcome)),
        scope=ExperienceScope(
            level=lesson.scope,
            paths=list(lesson.paths),
            languages=list(lesson.languages),
            surface=lesson.surface,
            environment_constraints=list(lesson.environment),
        ),
        layer=lesson.layer,
        tags=list(lesson.tags),
        exceptions=list(lesson.exceptions),
        confidence=lesson.confidence,
        confidence_breakdown={"verified_evidence": sum(one.proves for one in cited), "verified_reuses": details.reuses},
        status=lesson.status,
        waits_for=lesson.waits_for,
        known_in=lesson.known_in,
        learned_by=lesson.agent,
        reused_by=details.reusers,
        source_session_count=len(sessions),
        source_session_ids=sessions,
        evidence_ids=[one.id for one in cited],
        supersedes_id=lesson.supersedes or None,
        superseded_by_id=lesson.superseded_by or None,
        valid_from=iso(lesson.valid_from),
        valid_until=iso(lesson.valid_until) if lesson.valid_until else None,
        first_seen_at=iso(min(times)),
        last_seen_at=iso(max(times)),
        created_at=iso(lesson.created_at),
        updated_at=iso(lesson.updated_at),
    ).model_dump()


def hit_fields(learning: Learning, hit: LessonHit) -> dict[str, Any]:
    return experience(learning, hit.lesson) | {"score": round(hit.score, 4)}


def hit_line(learning: Learning, hit: LessonHit) -> str:
    lesson = hit.lesson
    is_served = lesson.status in SERVED
    reusers = reading.reusers_of(learning, lesson)
    gone = ""
    if is_served and lesson.project == learning.project:
        gone = learning.serving.gone_name(lesson)
    marks = {
        lesson.status: is_served,
        f"{lesson.status.upper()}, not to be relied on": not is_served,
        "global": lesson.scope == "global",
        "archived": lesson.layer == "archive",
        "expired": lesson.has_expired and is_served,
        f"withheld, since {gone} is gone": bool(gone),
        f"not in force until {iso(lesson.valid_from)[:10]}": lesson.valid_from > time.time(),
        f"revises {lesson.supersedes}": bool(lesson.supersedes) and not is_served,
        f"learned by {lesson.agent}": True,
        f"verified reuse by {', '.join(reusers)}": bool(reusers),
        f"also in {lesson.known_in}": bool(lesson.known_in),
        f"tags: {', '.join(lesson.tags)}": bool(lesson.tags),
    }
    return f"{line_of(lesson)} ({one_line('; '.join(mark for mark, holds in marks.items() if holds))})"


def evidence_fields(one: Evidence) -> dict[str, Any]:
    named = {"evidence_id": one.id, "type": one.kind, "session_id": one.session, "observed_at": iso(one.at)}
    return named | {name: getattr(one, name) for name in ("claim", "agent", "polarity", "strength", "verified")}


def evidence_line(one: Evidence) -> str:
    facts = [one.agent, one.kind]
    if not one.verified:
        facts.append("unverified")
    if one.polarity != "supports":
        facts.append("against")
    return one_line(f"{iso(one.at)[:16]} {', '.join(facts)}: {one.claim} [{one.id}]")


def event_fields(project_id: str, event: Event, evidence_id: str | None = None) -> dict[str, Any]:
    return EventView(
        event_id=event.id,
        project_id=project_id,
        session_id=event.session,
        turn_id=event.turn,
        observed_at=iso(event.at),
        source=event.agent,
        type=event.kind,
        content_redacted=event.content,
        content_hash=digest(event.content),
        dedup_key=event.id.removeprefix("evt-"),
        trust={"class": event.trust, "score": _TRUST[event.trust]},
        context=event.data | {"outcome": event.outcome or None, "evidence_id": evidence_id},
    ).model_dump()
