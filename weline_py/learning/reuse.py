"""That a lesson or skill was shown, was applied, and was verified are three facts. Only the last earns credit."""

import time
from dataclasses import replace

from weline_py.learning.commands import essence
from weline_py.learning.records import SUCCESSES, Actor, Event, Evidence, Use, day_of
from weline_py.learning.store import Store, evidence, lessons, uses


def follow(store: Store, event: Event, result: Evidence | None) -> None:
    """Note what a new event says of reuse."""
    use = Use("", event.project, event.session, event.turn, event.agent, "shown", event.at)
    for subject in event.data.get("shown", ()):
        uses.add(store, replace(use, subject=subject), event.id)
    if result is None and event.kind == "task_outcome":
        claimed = "success" if event.outcome == "passed" else "failure"
        for shown in uses.shown_lately(store, use, to_agent=True):
            uses.add(store, replace(use, subject=shown.subject, stage="applied", result=claimed), shown.at)
    elif result and result.proves:
        for shown in uses.shown_lately(store, use):
            if not _is_its_command(store, shown.subject, event.content):
                continue
            applied = replace(use, subject=shown.subject, stage="applied", result="success")
            uses.add(store, applied, shown.at)
            if not why_unproven(store, shown.subject, result):
                _verify(store, replace(applied, evidence=result.id))


def record(
    store: Store, use: Use, key: str, actor: Actor, proofs: list[Evidence], *, confirmed: bool
) -> tuple[bool, str]:
    """Someone's word on how a use went. Returns whether it is new, and why it is not verified, if it is not."""
    if not uses.add(store, use, key, "said"):
        return False, "It was recorded before."
    if use.result not in SUCCESSES:
        return True, "Only a success can be verified."
    if actor.is_person and confirmed:
        return True, _confirm(store, use)
    doubt = "It cites no evidence. The user can confirm it with `learningctl memory confirm`."
    for proof in proofs:
        is_ours = actor.is_person or (proof.session, proof.turn) == (actor.session, actor.turn)
        if not is_ours:
            doubt = f"{proof.id} is of another turn."
            continue
        doubt = why_unproven(store, use.subject, proof)
        if not doubt:
            seen = replace(use, session=proof.session, turn=proof.turn, agent=proof.agent, evidence=proof.id)
            if _verify(store, seen):
                return True, ""
            return True, "That turn has earned its credit already."
    return True, doubt


def why_unproven(store: Store, subject: str, proof: Evidence) -> str:
    passed = proof.data.get("passed", "")
    is_check = proof.kind != "runtime_observation" or proof.data.get("is_check")
    if not (proof.proves and passed and (is_check or _is_its_command(store, subject, passed))):
        return f"{proof.id} is not a test, build, lint or check that was seen to pass."
    tests = evidence.of_turn(store, proof.project, proof.session, proof.turn, "test_result")
    if tests and tests[-1].polarity == "contradicts":
        return "The last test of that turn failed."
    if any((one.session, one.turn) == (proof.session, proof.turn) for one in evidence.cited_by(store, subject)):
        return f"{proof.id} is of the turn that taught the lesson."
    seen = Use(subject, proof.project, proof.session, proof.turn, proof.agent, "", proof.at)
    # What a session is given at its start belongs to no turn, and holds for all of them.
    if not any(use.subject == subject and use.turn in ("", proof.turn) for use in uses.shown_lately(store, seen)):
        return f"{subject} was not served in the turn of {proof.id}, in the hour before it."
    return ""


def _confirm(store: Store, use: Use) -> str:
    """The person's word verifies the latest claim, or else counts once a day. Returns why it did neither."""
    claim = uses.unverified_claim(store, use)
    if claim:
        use = replace(use, session=claim.session, turn=claim.turn, agent=claim.agent)
    else:
        use = replace(use, turn=day_of(use.at))
    if _verify(store, use):
        return ""
    return "No new reuse is claimed, and you have confirmed it today already."


def _is_its_command(store: Store, subject: str, command: str) -> bool:
    lesson = lessons.find(store, subject)
    if not (lesson and lesson.program):
        return False
    return f"{' '.join(essence(command))} ".startswith(f"{lesson.fingerprint.right} ")


def _verify(store: Store, use: Use) -> bool:
    """Once for each turn."""
    is_new = uses.add(store, replace(use, stage="verified", at=time.time()), use.session, use.turn)
    if is_new:
        uses.recount(store, use.subject)
        store.audit(use.project, use.agent, "reuse verified", use.subject, use.evidence or "Confirmed by a person.")
    return is_new
