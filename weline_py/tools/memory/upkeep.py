"""What only a person does: delete, write the skills anew, and look after the jobs."""

import os

from pydantic import Field

from weline_py.errors import WelineError
from weline_py.learning import deleting, jobs
from weline_py.learning.inbox import project_key
from weline_py.learning.providers.model import calls_today
from weline_py.learning.skill_jobs import enqueue_skills
from weline_py.tools.arguments import InRepository
from weline_py.tools.memory.desk import Desk, Reply, desk_tool, project_named
from weline_py.tools.memory.fields import Text
from weline_py.workspace import open_workspace


class DeleteArguments(InRepository):
    id: str = Field(min_length=1, description="Its id. For a project, its folder will do.")
    yes: bool = Field(False, description="Required: this cannot be undone.")
    actor: Text = Field("", description="Who, for the record.")


class JobArguments(InRepository):
    retry: bool = Field(False, description="Queue the dead jobs again.")


class ModelArguments(InRepository):
    folder: str = Field("", description="A copy of the model, in place of a download.")


def install_model(desk: Desk, given: ModelArguments) -> Reply:
    from weline_py.skills import meaning

    folder = meaning.install(desk.settings.data_dir, given.folder)
    meaning.load(folder)
    return f"Skills are now ranked by meaning too. To stop that, delete {folder}.", {"path": str(folder)}


def delete_session(desk: Desk, given: DeleteArguments) -> Reply:
    sql = "SELECT project FROM events WHERE session = ?1 UNION SELECT project FROM evidence WHERE session = ?1"
    if not (projects := desk.store.column(sql, given.id)):
        raise WelineError(
            "NOT_FOUND", f"Nothing is stored of a session {given.id!r}. `learningctl events read` has the ids."
        )
    _require_yes(given, "this session's events and evidence, and the lessons that rest on it alone")
    count = 0
    for project in projects:
        with desk.changing(project):
            count += deleting.delete_session(desk.store, project, given.id, desk.named(given.actor).actor)
        desk.scrub(project)
    return f"Deleted the session, and {count} lessons with it.", {"deleted": given.id, "experiences": count}


def delete_project(desk: Desk, given: DeleteArguments) -> Reply:
    if named := project_named(desk.store, given.id):
        project = named[0]
    elif os.path.isdir(given.id):
        project = project_key(str(open_workspace(given.id).common_dir))
    elif not (
        project := desk.store.value(
            "SELECT project FROM work_trees WHERE root = ?", os.fsencode(os.path.abspath(given.id))
        )
    ):
        raise WelineError(
            "NOT_FOUND", f"There is no project {given.id!r}. Give its folder, or the id from `learningctl project`."
        )
    _require_yes(given, "this project's events, evidence, lessons and generated skills")
    with desk.changing(project):
        count = deleting.delete_project(desk.store, project, desk.named(given.actor).actor)
    desk.scrub(project)
    return f"Deleted the project's events, evidence and {count} lessons.", {"deleted": given.id, "experiences": count}


def sync_skills(desk: Desk, _given: InRepository) -> Reply:
    desk.publish(enqueue_skills(desk.store, desk.project, desk.root), must=True)
    return "The generated skills are current.", {}


def show_jobs(desk: Desk, given: JobArguments) -> Reply:
    revived = jobs.revive(desk.store) if given.retry else 0
    counts = dict.fromkeys(("waiting", "running", "done", "dead"), 0)
    counts |= dict(map(tuple, desk.store.rows("SELECT state, count(*) FROM jobs GROUP BY state")))
    sql = "SELECT key, state, attempts, note FROM jobs ORDER BY state = 'done', due_at DESC LIMIT 10"
    recent, calls = list(map(dict, desk.store.rows(sql))), calls_today(desk.store)
    lines = [
        ", ".join(f"{count} {state}" for state, count in counts.items())
        + "."
        + f" {revived} queued again." * given.retry,
        f"{calls} of {desk.settings.analysis.max_calls_per_day} model calls were made in the last 24 hours.",
        *(f"{job['key']} {job['state']}: {job['note']}".removesuffix(": ") for job in recent),
    ]
    return "\n".join(lines), {"counts": counts, "model_calls": calls, "jobs": recent}


def _require_yes(given: DeleteArguments, what: str) -> None:
    if not given.yes:
        raise WelineError("CONFIRMATION_REQUIRED", f"This deletes {what}, for good. Add --yes.")


DELETE_SESSION = desk_tool(
    "delete_session",
    "Delete all that came from one session.",
    DeleteArguments,
    delete_session,
    effect="changes",
    anywhere=True,
)
DELETE_PROJECT = desk_tool(
    "delete_project",
    "Delete all that was learned in one project.",
    DeleteArguments,
    delete_project,
    effect="changes",
    anywhere=True,
)
SYNC_SKILLS = desk_tool(
    "sync_skills", "Write this work tree's generated skills now.", InRepository, sync_skills, effect="changes"
)
JOBS = desk_tool("jobs", "Show the worker's queue and its model calls.", JobArguments, show_jobs, anywhere=True)
MODEL = desk_tool(
    "install_model",
    "Download a 24 MB sentence model, which finds skills by meaning.",
    ModelArguments,
    install_model,
    anywhere=True,
)
