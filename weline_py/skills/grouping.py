"""Group a project's lessons into skills. A lesson stays in the skill that it has, so that names last."""

import json
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from weline_py.errors import WelineError
from weline_py.learning.job_runner import BeforeCall
from weline_py.learning.records import Lesson
from weline_py.learning.service.context import Learning
from weline_py.redaction import redact
from weline_py.skills.threshold import is_worth_a_skill
from weline_py.words.markdown import one_line

_log = logging.getLogger(__name__)
_GROUP = """\
Group these lessons of one repository into the fewest skills that each serve one situation. Use every lesson's id
exactly once. The first trigger names the situation in two to five words, such as "running tests". The description says
when to read the skill. Copy knowledge_types and surfaces from the lessons."""
_REST = "working in this repository"


@dataclass(frozen=True)
class LessonGroup:
    triggers: tuple[str, ...]
    lesson_ids: tuple[str, ...]
    description: str = ""

    @property
    def key(self) -> str:
        """The situation. Groups with one key are one skill."""
        words = re.findall(r"[^\W_]+", self.triggers[0].casefold().removeprefix("when "))
        return "-".join(words)[:48].strip("-") or "working-here"


@dataclass(frozen=True)
class Plan:
    planner: str
    groups: tuple[LessonGroup, ...]


def plan_for(learning: Learning, lessons: Sequence[Lesson], before_call: BeforeCall) -> list[LessonGroup]:
    """The groups that get a file. A model is asked only about new lessons, and only with `before_call`."""
    earlier = _stored_plan(learning)
    planned = {one for group in earlier.groups for one in group.lesson_ids}
    has_news = any(lesson.id not in planned for lesson in lessons)
    plan = None
    if before_call and has_news and len(lessons) > 1:
        plan = _ask(learning, lessons, before_call)
    plan = plan or _continued(earlier, lessons)
    # The groups that earn no file are stored too, or their lessons would be news again.
    groups = _merged(plan.groups)
    learning.skills.put_plan(plan.planner, json.dumps(list(map(asdict, groups))))
    return _with_files(learning, groups, lessons)


def current_groups(learning: Learning, lessons: Sequence[Lesson]) -> list[LessonGroup]:
    """What `plan_for` gives without a model. It stores nothing."""
    plan = _continued(_stored_plan(learning), lessons)
    return _with_files(learning, _merged(plan.groups), lessons)


def _stored_plan(learning: Learning) -> Plan:
    planner, body = learning.skills.plan() or ("none", "[]")
    groups = (
        LessonGroup(tuple(one["triggers"]), tuple(one["lesson_ids"]), one["description"]) for one in json.loads(body)
    )
    return Plan(planner, tuple(groups))


def _continued(earlier: Plan, lessons: Sequence[Lesson]) -> Plan:
    ids = {lesson.id for lesson in lessons}
    # A model's words for a group may speak of a lesson that is gone. The first release stored its overflow as a group.
    groups = [group for group in earlier.groups if ids.issuperset(group.lesson_ids) and not _is_overflow(group)]
    grouped = {one for group in groups for one in group.lesson_ids}
    groups += [LessonGroup((_trigger_of(lesson),), (lesson.id,)) for lesson in lessons if lesson.id not in grouped]
    return Plan(earlier.planner, tuple(groups))


def _is_overflow(group: LessonGroup) -> bool:
    return group.triggers == (_REST,) and not group.description


def _trigger_of(lesson: Lesson) -> str:
    if lesson.trigger:
        return lesson.trigger
    if lesson.tags:
        return f"working on {lesson.tags[0]}"
    return " ".join(lesson.heading.split()[:6])


def _merged(groups: Sequence[LessonGroup]) -> list[LessonGroup]:
    by_key: dict[str, LessonGroup] = {}
    for group in groups:
        if first := by_key.get(group.key):
            by_key[group.key] = replace(first, lesson_ids=first.lesson_ids + group.lesson_ids)
        else:
            by_key[group.key] = group
    return list(by_key.values())


def _with_files(learning: Learning, groups: list[LessonGroup], lessons: Sequence[Lesson]) -> list[LessonGroup]:
    """The groups that are worth a skill file. Beyond `max_skills`, the last file takes all the rest."""
    most = learning.settings.knowledge.learning_skills.max_skills
    by_id = {lesson.id: lesson for lesson in lessons}
    earning = [group for group in groups if is_worth_a_skill([by_id[one] for one in group.lesson_ids])]
    if len(earning) <= most or most < 1:
        return earning[:most]
    rest = tuple(one for group in earning[most - 1 :] for one in group.lesson_ids)
    return _merged([*earning[: most - 1], LessonGroup((_REST,), rest)])


def _ask(learning: Learning, lessons: Sequence[Lesson], before_call: Callable[[float], None]) -> Plan | None:
    from weline_py.learning.providers.model import provider_for
    from weline_py.learning.providers.shapes import LearningSkills

    def uses_each_once(answer: LearningSkills) -> None:
        if sorted(one for skill in answer.skills for one in skill.experience_ids) != sorted(one.id for one in lessons):
            raise ValueError("It did not use each lesson exactly once.")

    if (provider := provider_for(learning.settings, (lesson.agent for lesson in lessons))) == "none":
        return None
    shown = [
        {"id": one.id, "rule": one.rule, "trigger": one.trigger, "knowledge_type": one.kind, "surface": one.surface}
        for one in lessons
    ]
    try:
        answer = learning.model(provider, before_call).ask(
            "group", _GROUP, {"lessons": shown}, LearningSkills, uses_each_once
        )
    except WelineError:
        _log.debug("The model grouped no lessons", exc_info=True)
        return None
    groups = (
        LessonGroup(
            tuple(one_line(redact(trigger, 80)) for trigger in skill.triggers[:8] or [skill.name]),
            tuple(skill.experience_ids),
            one_line(redact(skill.description, 500)),
        )
        for skill in answer.skills
        if skill.experience_ids
    )
    return Plan(provider, tuple(groups))
