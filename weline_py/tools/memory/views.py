"""Records as the API shows them. The models here are also `schemas/`."""

import time
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from weline_py.learning import evidence, reuse
from weline_py.learning.inbox import digest
from weline_py.learning.records import SERVED, Category, Event, Evidence, Kind, Layer, Lesson, Scope, Status, iso
from weline_py.learning.search import Hit
from weline_py.learning.serving import line_of
from weline_py.tools.memory.desk import Desk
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


def experience(desk: Desk, lesson: Lesson) -> dict[str, Any]:
    cited = visible_evidence(desk, lesson)
    sessions, times = sorted({one.session for one in cited} - {""}), [one.at for one in cited] or [lesson.created_at]
    reuses = desk.store.value("SELECT reuses FROM lessons WHERE id = ?", lesson.id)
    return Experience(
        experience_id=lesson.id,
        project_id=desk.project_id(lesson.project),
        version=lesson.version,
        fingerprint=digest(lesson.fingerprint),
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
        wrong_approaches=[lesson.negative_example] * bool(lesson.negative_example),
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
        confidence_breakdown={"verified_evidence": sum(one.proves for one in cited), "verified_reuses": reuses},
        status=lesson.status,
        waits_for=lesson.waits_for,
        known_in=lesson.known_in,
        learned_by=lesson.agent,
        reused_by=reuse.reusers_of(desk.store, lesson.id),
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


def visible_evidence(desk: Desk, lesson: Lesson) -> list[Evidence]:
    """A global lesson is shared. What happened in its project is not."""
    return [
        one for one in evidence.cited_by(desk.store, lesson.id) if desk.actor.is_person or one.project == desk.project
    ]


def hit_fields(desk: Desk, hit: Hit) -> dict[str, Any]:
    return experience(desk, hit.lesson) | {"score": round(hit.score, 4)}


def hit_line(desk: Desk, hit: Hit) -> str:
    lesson, reusers = hit.lesson, reuse.reusers_of(desk.store, hit.lesson.id)
    marks = [
        lesson.status if lesson.status in SERVED else f"{lesson.status.upper()}, not to be relied on",
        *["global"] * (lesson.scope == "global"),
        *["archived"] * (lesson.layer == "archive"),
        *["expired"] * (lesson.has_expired and lesson.status in SERVED),
        *[f"not in force until {iso(lesson.valid_from)[:10]}"] * (lesson.valid_from > time.time()),
        *[f"revises {lesson.supersedes}"] * bool(lesson.supersedes and lesson.status not in SERVED),
        f"learned by {lesson.agent}",
        *[f"verified reuse by {', '.join(reusers)}"] * bool(reusers),
        *[f"also in {lesson.known_in}"] * bool(lesson.known_in),
        *[f"tags: {', '.join(lesson.tags)}"] * bool(lesson.tags),
    ]
    return f"{line_of(lesson)} ({one_line('; '.join(marks))})"


def evidence_fields(one: Evidence) -> dict[str, Any]:
    named = {"evidence_id": one.id, "type": one.kind, "session_id": one.session, "observed_at": iso(one.at)}
    return named | {name: getattr(one, name) for name in ("claim", "agent", "polarity", "strength", "verified")}


def evidence_line(one: Evidence) -> str:
    doubts = ", unverified" * (not one.verified) + ", against" * (one.polarity != "supports")
    return one_line(f"{iso(one.at)[:16]} {one.agent}, {one.kind}{doubts}: {one.claim} [{one.id}]")


def event_fields(desk: Desk, event: Event, evidence_id: str | None = None) -> dict[str, Any]:
    return EventView(
        event_id=event.id,
        project_id=desk.project_id(),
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
