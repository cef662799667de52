"""Judge lessons: their status, their evidence, how their use went, and proposals to promote them."""

import time
from typing import Literal

from pydantic import Field

from weline_py.config.settings import PromotionTarget
from weline_py.errors import WelineError
from weline_py.learning import evidence, reuse
from weline_py.learning.admission import Admission
from weline_py.learning.inbox import digest
from weline_py.learning.records import SERVED, Evidence, EvidenceKind, Status, iso
from weline_py.learning.reuse import Result, Use
from weline_py.learning.verdicts import refusal
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.memory import views
from weline_py.tools.memory.desk import Desk, Reply, desk_tool
from weline_py.tools.memory.fields import Id, Key, Text
from weline_py.tools.memory.reading import LessonArguments


class MarkArguments(LessonArguments):
    status: Status = Field(description="The new status. Nothing sets promoted.")
    reason: Text = Field(min_length=1, description="Why, for the record.")
    keep_both: bool = Field(False, description="With validated, from the CLI: its opponent stays valid too.")
    actor: Text = Field("", description="Who, for the record.")


class EvidenceArguments(InRepository):
    type: EvidenceKind = Field(description="What kind of fact it is.")
    claim: Text = Field(min_length=1, description="The fact.")
    experience_id: str = Field("", description="The lesson that it bears on.")
    polarity: Literal["supports", "contradicts"] = Field("supports", description="For the lesson, or against it.")
    strength: float = Field(0.8, ge=0, le=1, description="0 to 1.")
    verified: bool = Field(False, description="You have seen it yourself.")
    locator: Text = Field("", description="Where it can be checked.")
    evidence_id: Key = Field("", description="An id of your own, to make a repeat harmless.")
    session_id: Key = Field("", description="The session that it comes from.")
    actor: Text = Field("", description="Who, for the record.")


class OutcomeArguments(InRepository):
    experience_ids: ListOf[Id] = Field(min_length=1, max_length=50, description="Lessons, or skills as skill:NAME.")
    result: Result = Field(description="How it went.")
    idempotency_key: Key = Field("", description="Any text. The same key again records nothing.")
    evidence_ids: ListOf[Id] = Field([], max_length=50, description="Of commands or checks that passed in this turn.")
    comment: Text = Field("", description="What happened.")
    applied: bool = Field(True, description="False if it was read but not followed.")
    user_confirmed: bool = Field(False, description="Counts only from the CLI.")
    session_id: Key = Field("", description="Counts only from the CLI: the session whose use is meant.")
    actor: Text = Field("", description="Who, for the record.")


class PromotionArguments(InRepository):
    source_experience_ids: ListOf[Id] = Field(min_length=1, max_length=50, description="Validated lessons.")
    target: PromotionTarget = Field(description="Where the rule should go.")
    idempotency_key: Key = Field("", description="The same key again makes no second proposal.")
    suggested_rule: Text = Field("", description="Kept beside the rule, which comes from the lessons.")
    suggested_scope: Text = Field("", description="Kept beside the scope, which comes from the lessons.")
    validation_plan: ListOf[Text] = Field([], max_length=20, description="How a person can check it.")
    rationale: Text = Field("", description="Why.")


class ProposalArguments(InRepository):
    limit: int = Field(50, ge=1, le=1000, description="How many.")


def mark_experience(desk: Desk, given: MarkArguments) -> Reply:
    with desk.changing(desk.lesson(given.experience_id).project):
        lesson, verdicts = desk.lesson(given.experience_id), desk.named(given.actor).verdicts
        keeps_both = given.keep_both and given.status == "validated"
        lesson = (
            verdicts.keep_both(lesson, given.reason)
            if keeps_both
            else verdicts.mark(lesson, given.status, given.reason)
        )
    is_served = lesson.status in SERVED
    remarks = [
        f"{lesson.id} is {lesson.status}.",
        *[lesson.waits_for] * (lesson.status == "contested"),
        *[f"It supersedes {lesson.supersedes}."] * bool(lesson.supersedes and is_served),
        *[f"For all projects, run `learningctl memory move {lesson.id} global`."]
        * (is_served and (lesson.kind, lesson.scope) == ("global_rule", "project")),
    ]
    return " ".join(remarks).rstrip(), {"experience": views.experience(desk, lesson)}


def add_evidence(desk: Desk, given: EvidenceArguments) -> Reply:
    lesson, actor = desk.lesson(given.experience_id) if given.experience_id else None, desk.named(given.actor).actor
    project = lesson.project if lesson else desk.project
    key = given.evidence_id or evidence.evidence_id(project, given.type, given.claim, given.polarity, given.verified)
    facts = given.type, given.claim, given.polarity, given.strength, given.verified, time.time()
    fact = Evidence(
        key, project, given.session_id, "", actor.name, *facts, data={"by_person": True, "locator": given.locator}
    )
    with desk.changing(project):
        evidence.add(desk.store, fact)
        if (stored := evidence.find(desk.store, project, key)) is None or stored.claim != fact.claim:
            raise WelineError("CONFLICT", f"{key} is other evidence, and evidence never changes. Choose another id.")
        if lesson and evidence.cite(desk.store, lesson.id, [key]):
            lesson = Admission(desk.store, desk.settings.analysis.automatic_learning, actor).judge(
                desk.lesson(lesson.id)
            )
            if fact.verified and not fact.proves and lesson.status in SERVED:
                lesson = desk.verdicts.mark(lesson, "contested", f"{key} speaks against it.")
    text = f"Stored as {key}." + (f" {lesson.id} is {lesson.status}. {lesson.waits_for}" if lesson else "")
    return text.rstrip(), {
        "evidence": views.evidence_fields(stored),
        "experience": lesson and views.experience(desk, lesson),
    }


def record_outcome(desk: Desk, given: OutcomeArguments) -> Reply:
    actor, outcomes = desk.named(given.actor).actor if desk.actor.is_person else desk.actor, []
    session, result = (
        given.session_id if actor.is_person else actor.session,
        given.result if given.applied else "ignored",
    )
    with desk.changing():
        proofs = [evidence.require(desk.store, desk.project, one) for one in given.evidence_ids]
        for name in dict.fromkeys(given.experience_ids):
            lesson = None if name.startswith("skill:") else desk.own_lesson(name)
            subject, confirmed = lesson.id if lesson else desk.skill(name).id, given.user_confirmed and actor.is_person
            if confirmed and lesson and lesson.status not in SERVED:
                raise refusal(f"{subject} is {lesson.status}, so it has no reuse to confirm.")
            use = Use(
                subject,
                desk.project,
                session,
                actor.turn,
                actor.name,
                "applied",
                time.time(),
                result,
                "",
                given.comment,
            )
            is_new, doubt = reuse.record(
                desk.store, use, given.idempotency_key or f"{use.at}", actor, proofs, confirmed=confirmed
            )
            outcomes.append({"experience_id": subject, "recorded": is_new, "verified": not doubt, "note": doubt})
    lines = (
        f"{one['experience_id']}: " + (f"claimed, not verified. {one['note']}" if one["note"] else "verified.")
        for one in outcomes
    )
    return "\n".join(lines), {"outcomes": outcomes}


def request_promotion(desk: Desk, given: PromotionArguments) -> Reply:
    if given.target not in (allowed := desk.settings.promotion.allowed_targets):
        raise WelineError("VALIDATION_FAILED", f"promotion.allowed_targets has only: {', '.join(allowed)}.")
    sources = [desk.own_lesson(one) for one in dict.fromkeys(given.source_experience_ids)]
    if unripe := [lesson.id for lesson in sources if lesson.status not in SERVED or lesson.has_expired]:
        raise refusal(f"Only validated lessons can be promoted, and {unripe[0]} is not one.")
    ids, now = sorted(lesson.id for lesson in sources), time.time()
    proposal = views.Proposal(
        proposal_id="proposal-" + digest(desk.project, given.idempotency_key or (given.target, ids)),
        project_id=desk.project_id(),
        source_experience_ids=ids,
        target=given.target,
        scope=sorted({path for lesson in sources for path in lesson.paths}),
        proposed_rule="\n".join(lesson.rule for lesson in sources),
        rationale=given.rationale,
        exceptions=[exception for lesson in sources for exception in lesson.exceptions],
        validation_plan=given.validation_plan
        or [lesson.positive_example for lesson in sources if lesson.positive_example],
        rollback="Remove the rule from where it was put.",
        caller_suggestion={"rule": given.suggested_rule, "scope": given.suggested_scope},
        created_at=iso(now),
        updated_at=iso(now),
    )
    with desk.changing():
        if desk.store.insert(
            "proposals", id=proposal.proposal_id, project=desk.project, at=now, body=proposal.model_dump_json()
        ):
            desk.store.audit(desk.project, desk.actor.name, "proposed", proposal.proposal_id, given.target)
    (stored,) = _proposals(desk, "id = ?", proposal.proposal_id)
    return f"{_proposal_text(stored)}\nNo file was changed. The user decides.", {"proposal": stored.model_dump()}


def list_proposals(desk: Desk, given: ProposalArguments) -> Reply:
    found = _proposals(desk, "project = ? ORDER BY at DESC LIMIT ?", desk.project, given.limit)
    return "\n\n".join(map(_proposal_text, found)) or "There is no proposal.", {
        "proposals": [one.model_dump() for one in found]
    }


def _proposals(desk: Desk, condition: str, *arguments: object) -> list[views.Proposal]:
    bodies = desk.store.column(f"SELECT body FROM proposals WHERE {condition}", *arguments)
    return list(map(views.Proposal.model_validate_json, bodies))


def _proposal_text(proposal: views.Proposal) -> str:
    sources = ", ".join(proposal.source_experience_ids)
    return f"{proposal.proposal_id}, for {proposal.target}, from {sources}:\n{proposal.proposed_rule}"


MARK = desk_tool(
    "mark_experience",
    "Change a lesson's status, as far as its evidence allows.",
    MarkArguments,
    mark_experience,
    effect="changes",
    anywhere=True,
)
OUTCOME = desk_tool(
    "record_outcome",
    "Say how following a lesson or skill went. It is a claim, unless evidence of this turn or a person confirms it.",
    OutcomeArguments,
    record_outcome,
    effect="adds",
)
PROMOTION = desk_tool(
    "request_promotion",
    "Propose validated lessons for AGENTS.md, a skill, a test or the docs. It writes no file.",
    PromotionArguments,
    request_promotion,
    effect="adds",
)
ADD_EVIDENCE = desk_tool(
    "add_evidence", "Store a fact for or against a lesson.", EvidenceArguments, add_evidence, effect="adds"
)
PROPOSALS = desk_tool("list_proposals", "List the proposals to promote lessons.", ProposalArguments, list_proposals)
