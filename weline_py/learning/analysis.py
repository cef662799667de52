"""The job that learns from a session's new events."""

import os
from dataclasses import replace
from functools import partial

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning import events, evidence, jobs
from weline_py.learning.admission import Admission
from weline_py.learning.finding.drafts import Finding, findings_in
from weline_py.learning.jobs import Job
from weline_py.learning.known import Documents
from weline_py.learning.records import WORKER, Draft, Lesson
from weline_py.learning.skill_jobs import republishing
from weline_py.learning.store import Store
from weline_py.learning.strategies import Strategies
from weline_py.workspace import open_workspace

_CONTEXT_EVENTS = 200


def analyse(store: Store, settings: Settings, job: Job) -> str:
    """Returns who worded the lessons."""
    key = job.project, job.subject
    session = store.row("SELECT * FROM sessions WHERE project = ? AND id = ?", *key)
    if session is None or not settings.analysis.automatic_learning.enabled:
        with jobs.finishing(store, job):
            _advance(store, job)
        return "Learning is turned off."
    root, done = os.fsdecode(session["root"]), session["analysed_seq"]
    hooked = "project = ? AND session = ? AND trust IN ('user', 'host') AND kind IN ('user_prompt', 'tool_result')"
    context = events.where(store, f"{hooked} AND seq <= ? ORDER BY seq DESC LIMIT ?", *key, done, _CONTEXT_EVENTS)
    new = events.where(store, f"{hooked} AND seq > ? AND seq <= ? ORDER BY seq", *key, done, job.checkpoint)
    findings = findings_in([*reversed(context), *new], done)
    drafts, note = _drafts(store, settings, job, findings)
    known = _known(root, settings, [draft.lesson for draft in drafts])
    admission = Admission(store, settings.analysis.automatic_learning, WORKER)
    with jobs.finishing(store, job, note), republishing(store, job.project, root, may_write=not session["read_only"]):
        (strategies := Strategies(store, settings, job.project, WORKER)).settle_abandoned()
        for finding in findings:
            evidence.add(store, finding.evidence)
            strategies.notice(finding.evidence)
        for draft in drafts:
            agent = evidence.require(store, job.project, draft.evidence_ids[0]).agent
            lesson = replace(draft.lesson, project=job.project, agent=agent, known_in=known.get(draft.lesson.rule, ""))
            admission.admit(replace(draft, lesson=lesson))
        _advance(store, job)
    return note


def _advance(store: Store, job: Job) -> None:
    sql = "UPDATE sessions SET analysed_seq = max(analysed_seq, ?) WHERE project = ? AND id = ?"
    store.run(sql, job.checkpoint, job.project, job.subject)


def _drafts(store: Store, settings: Settings, job: Job, findings: list[Finding]) -> tuple[list[Draft], str]:
    """A model's if there is something to learn and one may be asked, and else our own. With who made them."""
    own = [finding.draft for finding in findings if finding.draft]
    if not findings:
        return own, "Nothing to learn."
    from weline_py.learning.providers.extraction import extract
    from weline_py.learning.providers.model import Model, provider_for

    if (provider := provider_for(settings, (finding.evidence.agent for finding in findings))) == "none":
        return own, "Worded by rule."
    model = Model(provider, store, settings, partial(jobs.extend, store, job, settings.scheduler))
    most = settings.analysis.automatic_learning.max_candidates
    try:
        return extract(model, [finding.evidence for finding in findings], most), f"Worded by {provider}."
    except WelineError as error:
        return own, f"Worded by rule, since the model gave nothing. {error.message}"


def _known(root: str, settings: Settings, drafted: list[Lesson]) -> dict[str, str]:
    try:
        documents = Documents(open_workspace(root), settings) if drafted else None
        return {lesson.rule: documents.stating(lesson) for lesson in drafted if documents}
    except WelineError:  # The work tree is gone, but its lessons still serve its siblings.
        return {}
