"""Queue the writing of skills whenever the lessons that they are made from change."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from weline_py.learning import jobs, lessons
from weline_py.learning.records import SKILL_KINDS, Lesson
from weline_py.learning.search import Filter
from weline_py.learning.store import Store


def skill_lessons(store: Store, project: str) -> list[Lesson]:
    return lessons.where(store, f"{_sources(project)} ORDER BY reuses DESC, n")


@contextmanager
def republishing(store: Store, project: str, root: str, *, may_write: bool = True) -> Iterator[list[str]]:
    """Around a change, inside its transaction. Afterwards the list holds the keys of the jobs."""
    sql = f"SELECT group_concat(id || version) FROM lessons WHERE {_sources(project, unexpired=False)}"
    before, keys = store.value(sql), list[str]()
    yield keys
    if store.value(sql) != before and may_write:
        keys += enqueue_skills(store, project, root)


def enqueue_skills(store: Store, project: str, root: str) -> list[str]:
    """For `root`, and for each work tree that has skills already."""
    published = map(os.fsdecode, store.column("SELECT root FROM published WHERE project = ?", project))
    return [jobs.enqueue(store, project, "skills", one, time.time_ns()) for one in {root, *published} - {""}]


def enqueue_outdated(store: Store) -> None:
    """Where a lesson has expired since its skill was written."""
    sql = """SELECT DISTINCT published.project, root, valid_until FROM published JOIN lessons USING (project)
        WHERE valid_until BETWEEN published.at AND ?"""
    for project, root, moment in store.rows(f"{sql} AND {lessons.one_of('kind', SKILL_KINDS)}", time.time()):
        jobs.enqueue(store, project, "skills", os.fsdecode(root), int(moment))


def _sources(project: str, *, unexpired: bool = True) -> str:
    return Filter(project, "project", layers=["core"], kinds=SKILL_KINDS, unexpired=unexpired).sql()
