"""That a lesson or skill was shown, was applied, and was verified are three facts. Only the last earns credit."""

import time
from dataclasses import dataclass, replace
from typing import Literal

from weline_py.learning import evidence, lessons
from weline_py.learning.commands import essence
from weline_py.learning.inbox import digest
from weline_py.learning.records import HOUR, Actor, Event, Evidence, day_of
from weline_py.learning.store import Store

Result = Literal[
    "success",
    "applied_successfully",
    "applied_but_irrelevant",
    "ignored",
    "contradicted",
    "caused_regression",
    "needs_narrower_scope",
    "needs_update",
]
SUCCESSES = ("success", "applied_successfully")
SETBACKS = ("contradicted", "caused_regression")


@dataclass(frozen=True)
class Use:
    subject: str
    project: str
    session: str
    turn: str
    agent: str
    stage: str
    at: float
    result: str = ""
    evidence: str = ""
    comment: str = ""


def follow(store: Store, event: Event, result: Evidence | None) -> None:
    """Note what a new event says of reuse."""
    use = Use("", event.project, event.session, event.turn, event.agent, "shown", event.at)
    for subject in event.data.get("shown", ()):
        _add(store, replace(use, subject=subject), event.id)
    is_outcome = event.kind == "task_outcome" or (result is not None and result.proves)
    for shown in _shown_lately(store, use, to_agent=result is None) if is_outcome else ():
        lesson = lessons.find(store, shown.subject)
        use = replace(use, subject=shown.subject, stage="applied", result="success")
        if result is None:
            _add(store, replace(use, result="success" if event.outcome == "passed" else "failure"), shown.at)
        elif lesson and lesson.program and _runs(event.content, lesson.fingerprint.rpartition("\n")[2]):
            _add(store, use, shown.at)
            if not why_unproven(store, shown.subject, result):
                _verify(store, replace(use, evidence=result.id))


def record(
    store: Store, use: Use, key: str, actor: Actor, proofs: list[Evidence], *, confirmed: bool
) -> tuple[bool, str]:
    """Someone's word on how a use went. Returns whether it is new, and why it is not verified, if it is not."""
    if not _add(store, use, key, "said"):
        return False, "It was recorded before."
    if use.result not in SUCCESSES:
        return True, "Only a success can be verified."
    if actor.is_person and confirmed:
        sql = """SELECT session, turn, agent FROM uses AS claim
            WHERE subject = ?1 AND project = ?2 AND stage = 'applied'
            AND session != '' AND ?3 IN ('', session) AND NOT EXISTS (SELECT 1 FROM uses WHERE subject = ?1
            AND stage = 'verified' AND session = claim.session AND turn = claim.turn)
            ORDER BY at DESC LIMIT 1"""
        claim = store.row(sql, use.subject, use.project, use.session)
        is_new = _verify(store, replace(use, **dict(claim)) if claim else replace(use, turn=day_of(use.at)))
        return True, "" if is_new else "No new reuse is claimed, and you have confirmed it today already."
    reasons = ["It cites no evidence. The user can confirm it with `learningctl memory confirm`."]
    for proof in proofs:
        is_ours = actor.is_person or (proof.session, proof.turn) == (actor.session, actor.turn)
        reasons.append(why_unproven(store, use.subject, proof) if is_ours else f"{proof.id} is of another turn.")
        if not reasons[-1]:
            seen = replace(use, session=proof.session, turn=proof.turn, agent=proof.agent, evidence=proof.id)
            return True, "" if _verify(store, seen) else "That turn has earned its credit already."
    return True, reasons[-1]


def why_unproven(store: Store, subject: str, proof: Evidence) -> str:
    lesson, passed = lessons.find(store, subject), proof.data.get("passed", "")
    is_its_command = bool(lesson and lesson.program and _runs(passed, lesson.fingerprint.rpartition("\n")[2]))
    if not (
        proof.proves
        and passed
        and (proof.kind != "runtime_observation" or is_its_command or proof.data.get("is_check"))
    ):
        return f"{proof.id} is not a test, build, lint or check that was seen to pass."
    sql = """SELECT polarity FROM evidence WHERE project = ? AND session = ? AND turn = ? AND kind = 'test_result'
        ORDER BY at DESC LIMIT 1"""
    if store.value(sql, proof.project, proof.session, proof.turn) == "contradicts":
        return "The last test of that turn failed."
    if any(one.session == proof.session for one in evidence.cited_by(store, subject) if one.turn == proof.turn):
        return f"{proof.id} is of the turn that taught the lesson."
    seen = Use(subject, proof.project, proof.session, proof.turn, proof.agent, "", proof.at)
    # What a session is given at its start belongs to no turn, and holds for all of them.
    if not any(use.subject == subject and use.turn in ("", proof.turn) for use in _shown_lately(store, seen)):
        return f"{subject} was not served in the turn of {proof.id}, in the hour before it."
    return ""


def uses_of(store: Store, subject: str, project: str) -> list[Use]:
    rows = store.rows("SELECT * FROM uses WHERE subject = ? AND project = ? ORDER BY at", subject, project)
    return [Use(*row[1:]) for row in rows]


def reusers_of(store: Store, subject: str) -> list[str]:
    return store.column("SELECT DISTINCT agent FROM uses WHERE subject = ? AND stage = 'verified' ORDER BY 1", subject)


def recount(store: Store, subject: str) -> None:
    count = "SELECT count(*) FROM uses WHERE subject = ?1 AND stage = 'verified'"
    store.run(f"UPDATE lessons SET reuses = ({count}) WHERE id = ?1", subject)


def _shown_lately(store: Store, use: Use, *, to_agent: bool = False) -> list[Use]:
    """A host without hooks has a new session with each server, so `to_agent` takes all those of its name."""
    sql = """SELECT *, max(at) FROM uses WHERE project = ? AND stage = 'shown' AND at BETWEEN ? AND ?
        AND (session = ? OR (? AND agent = ? AND session LIKE 'weline-%')) GROUP BY subject, turn"""
    rows = store.rows(sql, use.project, use.at - HOUR, use.at, use.session, to_agent, use.agent)
    return [Use(*row[1:-1]) for row in rows]


def _runs(command: str, general_form: str) -> bool:
    return f"{' '.join(essence(command))} ".startswith(f"{general_form} ")


def _verify(store: Store, use: Use) -> bool:
    """Once for each turn."""
    if is_new := _add(store, replace(use, stage="verified", at=time.time()), use.session, use.turn):
        recount(store, use.subject)
        store.audit(use.project, use.agent, "reuse verified", use.subject, use.evidence or "Confirmed by a person.")
    return is_new


def _add(store: Store, use: Use, *key: object) -> bool:
    return store.insert("uses", key=digest(use.project, use.subject, use.stage, *key), **vars(use))
