"""The lessons and skills that a bundle carries."""

import os
import re
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from weline_py.errors import WelineError
from weline_py.learning import serving
from weline_py.learning.inbox import Origin, project_key
from weline_py.learning.search import Hit
from weline_py.learning.store import Store, peek_store
from weline_py.skills.library import SKILLS_HEADING, Skill, open_library
from weline_py.skills.shelves import project_shelves
from weline_py.tools.calling import Caller

if TYPE_CHECKING:
    from weline_py.tools.bundle import BundleArguments
    from weline_py.tools.project import Project

_WAIT_SECONDS = 1


@dataclass
class Offers:
    room: int
    text: str = ""
    fields: dict[str, list[dict[str, Any]]] = field(
        default_factory=lambda: {"validated_learning": [], "core_learning": [], "skills": []}
    )

    def add(self, name: str, heading: str, items: Mapping[str, tuple[str, dict[str, Any]]]) -> list[str]:
        lines = ((subject, line) for subject, (line, _) in items.items())
        text, shown = serving.section(f"\n{heading}", lines, self.room - len(self.text.encode()))
        self.text += text
        self.fields[name] = [items[subject][1] for subject in shown]
        return shown


def offers_for(project: "Project", caller: Caller, asked: "BundleArguments") -> Offers:
    """No failure of learning keeps a bundle from being served."""
    origin, settings = origin_of(project, caller), project.settings
    # A quarter of the bundle, whose budget is in tokens of four bytes.
    offers, shown = Offers(min(asked.token_budget, 4 * settings.retrieval.token_budget)), []
    task = "" if asked.cursor else " ".join([asked.task, *asked.symbols]).strip()
    if not task:
        return offers
    try:
        with peek_store(settings.data_dir, _WAIT_SECONDS) as store:
            shown += _add_lessons(offers, store, project, caller, task, asked) if store else []
    except WelineError as error:
        offers.text = f"\nNo lessons: {error.message}\n" * (len(error.message) < offers.room)
    with suppress(OSError, sqlite3.Error, WelineError):
        limits = settings.knowledge.learning_skills
        if asked.include_skills and (shelves := project_shelves(origin.root, limits.output_directory)):
            with open_library(settings.data_dir, shelves, _WAIT_SECONDS) as library:
                found = library.fitting(task, limits.prompt_skill_limit)
            items = {skill.id: (skill.line(origin.root), skill_fields(skill, origin.root)) for skill in found}
            shown += offers.add("skills", SKILLS_HEADING, items)
    if shown and settings.collector.enabled and not caller.is_person:
        with suppress(OSError):
            origin.post(settings.data_dir, "served", "first_hand", os.urandom(8), shown=shown)
    return offers


def origin_of(project: "Project", caller: Caller) -> Origin:
    workspace = project.workspace
    return Origin(
        project_key(str(workspace.common_dir)), str(workspace.root), caller.agent, caller.session, caller.turn
    )


def skill_fields(skill: Skill, root: str) -> dict[str, Any]:
    return {
        "skill_id": skill.id,
        "name": skill.name,
        "description": skill.description,
        "path": skill.place(root),
        "source": skill.source,
    }


def _add_lessons(
    offers: Offers, store: Store, project: "Project", caller: Caller, task: str, asked: "BundleArguments"
) -> list[str]:
    def items(hits: list[Hit]) -> dict[str, tuple[str, dict[str, Any]]]:
        names = ("rule", "positive_example", "negative_example", "status", "confidence")
        return {
            hit.lesson.id: (
                serving.line_of(hit.lesson),
                {"experience_id": hit.lesson.id} | {n: getattr(hit.lesson, n) for n in names},
            )
            for hit in hits
        }

    key, limits = origin_of(project, caller).project, project.settings.retrieval
    places = (re.sub(r":[\d-]+$|[*?{].*", "", path).removeprefix(f"{project.workspace.root}/") for path in asked.paths)
    paths = [path for place in places if (path := place.removeprefix("./"))]
    hits = serving.fitting(
        store, serving.offered(key, limits.minimum_status), task, paths, asked.learning_limit or limits.max_items
    )
    shown = offers.add("validated_learning", serving.LESSONS_HEADING, items(hits))
    # A host with hooks gets these when its session starts. Any other gets each with its next bundle.
    revision = store.value("SELECT max(rowid) FROM versions")
    has_hooks = store.value("SELECT 1 FROM sessions WHERE project = ? AND agent = ?", key, caller.agent)
    if caller.is_host and not has_hooks and revision != project.offered_at:
        project.offered.update(shown)
        rules = [
            hit for hit in serving.standing(store, key, limits.minimum_status) if hit.lesson.id not in project.offered
        ]
        shown += offers.add("core_learning", serving.RULES_HEADING, items(rules))
        project.offered.update(shown)
        project.offered_at = revision
    return shown
