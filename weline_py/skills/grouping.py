"""Group a project's lessons into skills. A lesson stays in the skill that it has, so that names last."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning.records import Lesson
from weline_py.learning.store import Store
from weline_py.redaction import redact
from weline_py.words.markdown import one_line

_GROUP = """\
Group these lessons of one repository into the fewest skills that each serve one situation. Use every lesson's id
exactly once. The first trigger names the situation in two to five words, such as "running tests". The description says
when to read the skill. Copy knowledge_types and surfaces from the lessons."""
_REST = "working in this repository"


@dataclass(frozen=True)
class Group:
    triggers: tuple[str, ...]
    lesson_ids: tuple[str, ...]
    description: str = ""

    @property
    def key(self) -> str:
        """Codex shows a model only a skill's name, so the name says when to read it."""
        words = re.findall(r"[^\W_]+", self.triggers[0].casefold().removeprefix("when "))
        return "-".join(words)[:48].strip("-") or "working-here"


@dataclass(frozen=True)
class Plan:
    planner: str
    groups: tuple[Group, ...]


def plan_for(
    store: Store,
    settings: Settings,
    project: str,
    lessons: Sequence[Lesson],
    before_call: Callable[[float], None] | None,
) -> Plan:
    """A model is asked only about new lessons, and only with `before_call`."""
    row, ids = (
        store.row("SELECT planner, body FROM skill_plans WHERE project = ?", project),
        {one.id for one in lessons},
    )
    earlier = (
        [Group(tuple(one["triggers"]), tuple(one["lesson_ids"]), one["description"]) for one in json.loads(row[1])]
        if row
        else []
    )
    # A model's words for a group may speak of a lesson that is gone.
    groups = [group for group in earlier if ids.issuperset(group.lesson_ids)]
    grouped = {one for group in groups for one in group.lesson_ids}
    rest, planner = [lesson for lesson in lessons if lesson.id not in grouped], row[0] if row else "none"
    is_news = ids - {one for group in earlier for one in group.lesson_ids}
    if before_call and is_news and len(lessons) > 1 and (planned := _ask(store, settings, lessons, before_call)):
        planner, groups = planned.planner, list(planned.groups)
    else:
        groups += [Group((_trigger_of(lesson),), (lesson.id,)) for lesson in rest]
    plan = Plan(planner, _merged(groups, settings.knowledge.learning_skills.max_skills))
    store.run("REPLACE INTO skill_plans VALUES (?, ?, ?)", project, planner, json.dumps(list(map(asdict, plan.groups))))
    return plan


def _trigger_of(lesson: Lesson) -> str:
    return lesson.trigger or (f"working on {lesson.tags[0]}" if lesson.tags else " ".join(lesson.heading.split()[:6]))


def _merged(groups: list[Group], most: int) -> tuple[Group, ...]:
    keys, by_key = list(dict.fromkeys(group.key for group in groups)), dict[str, Group]()
    for group in groups:
        if len(keys) > most and group.key not in keys[: max(most - 1, 0)]:
            group = Group((_REST,), group.lesson_ids)
        first = by_key.get(group.key)
        by_key[group.key] = replace(first, lesson_ids=first.lesson_ids + group.lesson_ids) if first else group
    return tuple(by_key.values())[:most]


def _ask(
    store: Store, settings: Settings, lessons: Sequence[Lesson], before_call: Callable[[float], None]
) -> Plan | None:
    from weline_py.learning.providers.model import Model, provider_for
    from weline_py.learning.providers.shapes import LearningSkills

    def uses_each_once(answer: LearningSkills) -> None:
        if sorted(one for skill in answer.skills for one in skill.experience_ids) != sorted(one.id for one in lessons):
            raise ValueError("It did not use each lesson exactly once.")

    if (provider := provider_for(settings, (lesson.agent for lesson in lessons))) == "none":
        return None
    shown = [
        {"id": one.id, "rule": one.rule, "trigger": one.trigger, "knowledge_type": one.kind, "surface": one.surface}
        for one in lessons
    ]
    try:
        answer = Model(provider, store, settings, before_call).ask(
            "group", _GROUP, {"lessons": shown}, LearningSkills, uses_each_once
        )
    except WelineError:
        return None
    groups = (
        Group(
            tuple(one_line(redact(trigger, 80)) for trigger in skill.triggers[:8] or [skill.name]),
            tuple(skill.experience_ids),
            one_line(redact(skill.description, 500)),
        )
        for skill in answer.skills
        if skill.experience_ids
    )
    return Plan(provider, tuple(groups))
