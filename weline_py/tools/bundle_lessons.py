"""The lessons and skills that a bundle carries."""

import logging
import re
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from weline_py.errors import WelineError
from weline_py.learning import lesson_text
from weline_py.learning.inbox import Origin, place_key
from weline_py.learning.records import Lesson
from weline_py.learning.service.serving import Serving, open_serving
from weline_py.retrieval.request import DEFAULT_TOKENS, MOST_TOKENS
from weline_py.skills.library import SKILLS_HEADING, Skill, open_library
from weline_py.skills.locations import project_locations
from weline_py.tools.calling import Caller

if TYPE_CHECKING:
    from weline_py.tools.bundle_arguments import BundleArguments
    from weline_py.tools.project import OpenProject

_log = logging.getLogger(__name__)
_WAIT_SECONDS = 1
_LESSON_FIELDS = ("rule", "positive_example", "negative_example", "status", "confidence")
Items = Mapping[str, tuple[str, dict[str, Any]]]  # By id: its line, and its fields.


@dataclass
class BundleLessons:
    room: int
    text: str = ""
    fields: dict[str, list[dict[str, Any]]] = field(
        default_factory=lambda: {"validated_learning": [], "core_learning": [], "skills": []}
    )
    shown: list[str] = field(default_factory=list)

    def add(self, name: str, heading: str, items: Items) -> None:
        lines = ((subject, line) for subject, (line, _) in items.items())
        text, shown = lesson_text.section(f"\n{heading}", lines, self.room - len(self.text.encode()))
        self.text += text
        self.fields[name] = [items[subject][1] for subject in shown]
        self.shown += shown


def lessons_for(project: "OpenProject", caller: Caller, asked: "BundleArguments") -> BundleLessons:
    """No failure of learning keeps a bundle from being served."""
    origin = origin_of(project, caller)
    settings = project.settings
    budget = min(asked.token_budget or DEFAULT_TOKENS, caller.most_tokens or MOST_TOKENS)
    # A quarter of the bundle, whose budget is in tokens of four bytes.
    carried = BundleLessons(min(budget, 4 * settings.retrieval.token_budget))
    task = " ".join([asked.task, *asked.symbols, *asked.hints]).strip()
    if asked.cursor or not task:
        return carried
    try:
        with open_serving(settings.data_dir, origin.root, settings.retrieval.minimum_status, _WAIT_SECONDS) as serving:
            if serving:
                _add_fitting(carried, serving, project, task, asked)
                _add_standing(carried, serving, project, caller)
    except WelineError as error:
        _log.debug("The bundle carries no lessons", exc_info=True)
        has_room = len(error.message) < carried.room
        carried.text = f"\nNo lessons: {error.message}\n" if has_room else ""
    if asked.include_skills:
        try:
            _add_skills(carried, project, task)
        except (OSError, sqlite3.Error, WelineError):
            _log.debug("The bundle carries no skills", exc_info=True)
    if settings.collector.enabled and not caller.is_person:
        try:
            origin.post_served(settings.data_dir, carried.shown)
        except OSError:
            _log.debug("The lessons and skills that were shown are not recorded", exc_info=True)
    return carried


def origin_of(project: "OpenProject", caller: Caller) -> Origin:
    workspace = project.workspace
    return Origin(place_key(str(workspace.common_dir)), str(workspace.root), caller.agent, caller.session, caller.turn)


def skill_fields(skill: Skill, root: str) -> dict[str, Any]:
    return {
        "skill_id": skill.id,
        "name": skill.name,
        "description": skill.description,
        "path": skill.place(root),
        "source": skill.source,
    }


def _add_fitting(
    carried: BundleLessons, serving: Serving, project: "OpenProject", task: str, asked: "BundleArguments"
) -> None:
    named = (re.sub(r":[\d-]+$|[*?{].*", "", path) for path in (*asked.paths, *asked.read))
    places = (path.removeprefix(f"{project.workspace.root}/").removeprefix("./") for path in named)
    hits = serving.fitting(
        task, list(filter(None, places)), asked.learning_limit or project.settings.retrieval.max_items
    )
    carried.add("validated_learning", lesson_text.LESSONS_HEADING, _items(hit.lesson for hit in hits))


def _add_standing(carried: BundleLessons, serving: Serving, project: "OpenProject", caller: Caller) -> None:
    """A host with hooks gets these when its session starts. Any other gets each with its next bundle."""
    revision = serving.latest_change()
    if not caller.is_host or serving.has_hooks(caller.agent) or revision == project.offered_at:
        return
    project.offered.update(carried.shown)
    rules = serving.standing(project.settings.retrieval.token_budget, caller.agent).told
    carried.add(
        "core_learning", lesson_text.RULES_HEADING, _items(one for one in rules if one.id not in project.offered)
    )
    project.offered.update(carried.shown)
    project.offered_at = revision


def _add_skills(carried: BundleLessons, project: "OpenProject", task: str) -> None:
    root = str(project.workspace.root)
    limits = project.settings.knowledge.learning_skills
    locations = project_locations(root, limits.output_directory)
    if not locations:
        return
    with open_library(project.settings.data_dir, locations, _WAIT_SECONDS) as library:
        found = library.fitting(task, limits.prompt_skill_limit)
    carried.add("skills", SKILLS_HEADING, {skill.id: (skill.line(root), skill_fields(skill, root)) for skill in found})


def _items(lessons: Iterable[Lesson]) -> Items:
    items = {}
    for lesson in lessons:
        fields = {"experience_id": lesson.id} | {name: getattr(lesson, name) for name in _LESSON_FIELDS}
        items[lesson.id] = lesson_text.line_of(lesson), fields
    return items
