"""`check_document_drift` and `sync_module_knowledge`."""

import json
import logging
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from weline_py.editing import parse_plan
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.permissions import require_recovery, require_write
from weline_py.tools.toolbox import Tool, Toolbox
from weline_py.words.markdown import one_line
from weline_py.words.phrases import listed

if TYPE_CHECKING:
    from weline_py.doc_drift.ratings import Rating
    from weline_py.editing import EditResult
    from weline_py.tools.project import OpenProject

_log = logging.getLogger(__name__)
_MOST_LINES = 150


class DriftArguments(InRepository):
    module: str = Field("", max_length=500, description="The module's name or folder. Default: the whole repository.")
    paths: ListOf[str] = Field([], max_length=200, description="Only these documents, or folders of them.")


class SyncArguments(InRepository):
    module: str = Field(
        min_length=1, max_length=500, description="The module's name or folder, or . for the whole repository."
    )
    mode: Literal["preview", "apply"] = Field(
        "preview", description="Whether to preview the files or write them. Default: preview."
    )
    confirm: bool = Field(False, description="Confirm the write. The apply mode requires it.")
    include_skill: bool = Field(True, description="False writes only INDEX.json.")
    use_codex: bool = Field(False, description="Also have Codex propose a plan for the sections that have drifted.")
    task: str = Field("", max_length=4000, description="For Codex: what has changed, and why.")


def check_document_drift(toolbox: Toolbox, caller: Caller, given: DriftArguments) -> Answer:
    from weline_py.doc_drift.modules import module_named, ratings_of
    from weline_py.doc_drift.ratings import STATES

    index = _indexed(toolbox, caller, given).index
    module = module_named(index, given.module)
    ratings = sorted(ratings_of(index, module, given.paths, caller.progress), key=lambda one: STATES.index(one.state))
    counts = Counter(one.state for one in ratings)
    lines = [one_line(f"{one.path}:{f.line} {f.state}: {f.subject} {f.reason}") for one in ratings for f in one.faults]
    if len(lines) > _MOST_LINES and not caller.is_person:
        lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES} more. Give a module or paths to see them."]
    unread = [one for one in ratings if one.note]
    if unread:
        reasons = (f"{one.path} ({one.note})" for one in unread)
        lines.append(f"Not checked: {listed(reasons)}.")
    summary = ", ".join(f"{counts[state]} {state}" for state in STATES if counts[state])
    fields = {
        "module": module.title,
        "counts": {state: counts[state] for state in STATES},
        "documents": list(map(_fields, ratings)),
    }
    return Answer("\n".join([f"Documents: {summary or 'none'}.", *lines]), lambda: fields)


def sync_module_knowledge(toolbox: Toolbox, caller: Caller, given: SyncArguments) -> Answer:
    from weline_py.doc_drift.module_index import rewrites_for
    from weline_py.doc_drift.modules import module_named, ratings_of
    from weline_py.editing.generated import GeneratedFiles, diff_of

    if given.mode == "apply" and not given.confirm:
        raise WelineError(
            ErrorCode.CONFIRMATION_REQUIRED, "Nothing was written. Look at the preview, then add confirm."
        )
    project = _indexed(toolbox, caller, given)
    index = project.index
    files = GeneratedFiles(project.workspace, project.settings)
    module = module_named(index, given.module)
    if given.mode == "apply":
        require_write(caller, [project.workspace.root / module.folder])
        require_recovery(caller, project)
        files.settle()
    ratings = ratings_of(index, module, progress=caller.progress)
    changes = [
        one
        for one in rewrites_for(index, files, module, ratings, with_skill=given.include_skill)
        if one.before != one.after
    ]
    advice: list[str] = []
    proposal: dict[str, Any] = {}
    if given.use_codex:
        advice, proposal = _proposal(project, ratings, given.task)
    paths = [one.path for one in changes]
    edit_id = None
    diff = diff_of(changes)
    if not changes:
        lines = ["The module's knowledge files are current."]
    elif given.mode == "apply":
        edit_id = files.write(changes, f"Update the knowledge of {module.title}")
        index.refresh_paths(paths)
        lines = [f"Applied {edit_id} to {', '.join(paths)}. It can be rolled back."]
    else:
        how = "add --apply" if caller.is_person else "give mode apply and confirm"
        lines = [f"A preview; nothing was written. To write it, {how}.", diff]
    fields = {"module": module.title, "mode": given.mode, "edit_id": edit_id, "paths": paths, "diff": diff}
    return Answer("\n".join([*lines, *advice]), lambda: fields | proposal)


def with_stale_documents(project: "OpenProject", result: "EditResult") -> Answer:
    """An edit's answer, with stale documents and the tests to run. A failure to find those does not fail the edit."""
    from weline_py.tools.test_advice import advice_after

    ratings: list[Rating] = []
    lines: list[str] = []
    if result.edit_id and result.loose_ends.found:
        from weline_py.doc_drift.stale_after_edit import made_stale, stale_lines

        try:
            ratings = made_stale(project.index, result.loose_ends)
        except Exception:
            _log.debug("Cannot find the documents that an edit made stale", exc_info=True)
        lines = stale_lines(ratings)
    tests = advice_after(project, result)
    return Answer(
        "\n".join([result.text(), *lines, *tests.text.splitlines()]),
        lambda: result.structured() | {"stale_documents": list(map(_fields, ratings)), "tests": tests.structured()},
    )


def _indexed(toolbox: Toolbox, caller: Caller, given: InRepository) -> "OpenProject":
    project = toolbox.project(given, caller)
    if not (status := project.index.refresh(toolbox.wait_for(caller), caller.progress)).complete:
        message = (
            f"The index has {status.pending} files to go, and until then any name could seem gone. Try again soon."
        )
        raise WelineError(ErrorCode.INDEX_NOT_READY, message, retryable=True)
    return project


def _proposal(project: "OpenProject", ratings: "list[Rating]", task: str) -> tuple[list[str], dict[str, Any]]:
    from weline_py.doc_drift.proposals import propose
    from weline_py.learning.records import WORKER
    from weline_py.learning.service.context import open_learning

    if not project.settings.knowledge.codex.enabled:
        raise WelineError(ErrorCode.DISABLED, "The user has set knowledge.codex.enabled to false. Leave out use_codex.")
    with open_learning(project.settings, WORKER) as learning:
        found = propose(learning.model("codex"), project.index, ratings, task)
    if not (found and found[0].operations):
        return ["Codex has no section to change."], {"proposal": None, "plan": None}
    answer, plan = found
    preview = project.editor.apply(parse_plan(plan), dry_run=True)
    lines = [
        f"Codex proposes: {one_line(answer.summary)}",
        preview.diff,
        "No document was changed. If it is right, apply this plan:",
    ]
    return [*lines, json.dumps(plan, ensure_ascii=False)], {"proposal": answer.model_dump(), "plan": plan}


def _fields(rating: "Rating") -> dict[str, Any]:
    return {
        "path": rating.path,
        "state": rating.state,
        "note": rating.note,
        "findings": list(map(asdict, rating.faults)),
    }


DRIFT = Tool(
    "check_document_drift",
    "Rate each document fresh, suspect, stale, conflict or unknown, with the lines that name what is gone or changed.",
    DriftArguments,
    check_document_drift,
    read_only=True,
)
SYNC = Tool(
    "sync_module_knowledge",
    "Preview or write a module's doc/ai/INDEX.json and its locator skill, as one edit.",
    SyncArguments,
    sync_module_knowledge,
    read_only=False,
)
