"""Delete for good. Call these inside `store.change()`, and `scrub` after it."""

from weline_py.config.settings import AutomaticLearningSettings
from weline_py.learning import lessons
from weline_py.learning.records import Actor, Lesson
from weline_py.learning.reuse import recount
from weline_py.learning.store import Store
from weline_py.learning.verdicts import Verdicts

_BY_PROJECT = ("events", "sessions", "evidence", "uses", "proposals", "jobs", "skill_plans", "subscriptions", "audit")


def delete_lesson(store: Store, lesson: Lesson, actor: Actor) -> None:
    Verdicts(store, AutomaticLearningSettings(), actor).withdraw(lesson)
    cited = store.column("SELECT evidence FROM citations WHERE lesson = ?", lesson.id)
    lessons.erase(store, lesson.id)
    for one in cited:
        store.run(
            "DELETE FROM evidence WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM citations WHERE evidence = ?1)", one
        )
    store.audit(lesson.project, actor.name, "deleted", lesson.id)


def delete_session(store: Store, project: str, session: str, actor: Actor) -> int:
    """With the lessons that rest on it alone. Returns how many those were."""
    of_session = "SELECT lesson FROM citations JOIN evidence ON evidence.id = citations.evidence WHERE project = ?1"
    alone = f"id IN ({of_session} AND session = ?2 EXCEPT {of_session} AND session NOT IN ('', ?2))"
    doomed = lessons.where(store, alone, project, session)
    for lesson in doomed:
        delete_lesson(store, lesson, actor)
    used = store.column("SELECT DISTINCT subject FROM uses WHERE project = ? AND session = ?", project, session)
    for table in ("events", "evidence", "uses"):
        store.run(f"DELETE FROM {table} WHERE project = ? AND session = ?", project, session)
    store.run("DELETE FROM sessions WHERE project = ? AND id = ?", project, session)
    store.run("DELETE FROM jobs WHERE project = ? AND subject = ?", project, session.encode())
    for subject in used:
        recount(store, subject)
    store.audit(project, actor.name, "deleted", f"session {session}")
    return len(doomed)


def delete_project(store: Store, project: str, actor: Actor) -> int:
    """The lessons that a person made global stay, with their evidence."""
    doomed = store.column("SELECT id FROM lessons WHERE project = ? AND scope = 'project'", project)
    for lesson_id in doomed:
        lessons.erase(store, lesson_id)
    for table in _BY_PROJECT:
        spared = " AND id NOT IN (SELECT evidence FROM citations)" if table == "evidence" else ""
        store.run(f"DELETE FROM {table} WHERE project = ?{spared}", project)
    store.audit(project, actor.name, "deleted", "project")
    return len(doomed)


def scrub(store: Store) -> None:
    """Deleted words stay in the search tables and in the log until these are rewritten."""
    for table in ("lesson_words", "lesson_text"):
        store.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
