"""`record_experience` and `manage_experience`."""

import time
from dataclasses import replace
from typing import Literal

from pydantic import Field

from weline_py.errors import WelineError
from weline_py.learning import deleting, lessons
from weline_py.learning.admission import Admission, fingerprint_of
from weline_py.learning.records import MEMORY_TYPES, SERVED, Lesson, MemoryType, Scope
from weline_py.learning.verdicts import refusal
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.memory import views
from weline_py.tools.memory.desk import Desk, Reply, desk_tool
from weline_py.tools.memory.fields import Tag, Text, Word, moment_of
from weline_py.tools.memory.reading import LessonArguments

_FROM_AN_AGENT = "An agent recorded it, so it waits for a person, or for evidence."


class RecordArguments(InRepository):
    content: Text = Field(min_length=1, description="The lesson, in a sentence or two that stand alone.")
    type: MemoryType | None = Field(None, description="Default: fact.")
    tags: ListOf[Tag] = Field([], max_length=20, description="Words to find it by.")
    paths: ListOf[Word] = Field([], max_length=20, description="It holds only for these folders, files or globs.")
    positive_example: Text = Field("", description="With both examples, a workflow or problem can become a skill.")
    negative_example: Text = Field("", description="What not to do.")
    trigger: Text = Field("", description="When it applies, such as: releasing a version.")
    valid_from: str = Field("", description="A date. Default: now.")
    valid_until: str = Field("", description="A date. Default: no end.")
    supersedes: str = Field("", description="The lesson that this revises. What is left out is taken from it.")
    scope: Scope | None = Field(None, description="Only the user can make it global.")


class ManageArguments(LessonArguments):
    action: Literal["archive", "restore", "delete", "move"] = Field(
        description="An archived lesson is found only by search."
    )
    scope: Scope | None = Field(None, description="For move. Only the user can make a lesson global.")


def record_experience(desk: Desk, given: RecordArguments) -> Reply:
    with desk.changing():
        lesson, is_person = _drafted(desk, given), desk.actor.is_person
        twin = Admission(desk.store, desk.settings.analysis.automatic_learning, desk.actor).twin_of(lesson)
        # What is recorded on purpose is kept, however near to another lesson's words it is.
        if twin and (twin.fingerprint != lesson.fingerprint or (is_person and twin.status not in SERVED)):
            twin = None
        if twin and is_person and set(lesson.tags) - set(twin.tags):
            twin = lessons.save(
                desk.store, replace(twin, tags=tuple(dict.fromkeys(twin.tags + lesson.tags))), desk.actor, "More tags."
            )
        lesson = twin or lessons.save(desk.store, lesson, desk.actor, "Recorded.")
        if is_person and not twin:
            lesson = desk.verdicts.mark(lesson, "validated", "The user recorded it.")
    start = f"It is known already, as {lesson.id}, which is" if twin else f"Recorded as {lesson.id}, which is"
    text = f"{start} {lesson.status}. {lesson.waits_for}".rstrip()
    return text, {"experience": views.experience(desk, lesson), "duplicate": bool(twin)}


def manage_experience(desk: Desk, given: ManageArguments) -> Reply:
    with desk.changing(desk.lesson(given.experience_id).project):
        lesson = desk.lesson(given.experience_id)
        is_own_draft = lesson.status == "candidate" and lesson.agent == desk.actor.name
        if not desk.actor.is_person and (
            lesson.scope == "global" or given.action == "move" or (given.action == "delete" and not is_own_draft)
        ):
            raise refusal(
                "Only a person moves a lesson, changes a global one, or deletes one that is not your own candidate.",
                "memory",
            )
        if given.action == "delete":
            deleting.delete_lesson(desk.store, lesson, desk.actor)
        elif (changed := _changed(desk, lesson, given)) != lesson:
            lesson = lessons.save(
                desk.store, changed, desk.actor, f"{given.action.title()} {given.scope or ''}".strip() + "."
            )
    if given.action == "delete":
        desk.scrub(lesson.project)
        return f"Deleted {lesson.id}: {lesson.rule}", {"deleted": lesson.id}
    place = (
        "every project" if lesson.scope == "global" else desk.root if lesson.project == desk.project else "its project"
    )
    how = (
        "found only by search"
        if lesson.layer == "archive"
        else "offered unasked"
        if lesson.status in SERVED
        else lesson.status
    )
    return f"{lesson.id} is {how}, in {place}.", {"experience": views.experience(desk, lesson)}


def _changed(desk: Desk, lesson: Lesson, given: ManageArguments) -> Lesson:
    if given.action != "move":
        return replace(lesson, layer="archive" if given.action == "archive" else "core")
    if given.scope is None:
        raise WelineError("VALIDATION_FAILED", "move needs a scope: project or global.")
    if given.scope == "global" and lesson.status not in SERVED:
        raise refusal(f"{lesson.id} is {lesson.status}. Validate it before it is global.")
    comes_here = lesson.scope == "global" and given.scope == "project" and desk.project
    return replace(lesson, scope=given.scope, project=desk.project if comes_here else lesson.project)


def _drafted(desk: Desk, given: RecordArguments) -> Lesson:
    earlier = desk.own_lesson(given.supersedes) if given.supersedes else Lesson("", category="project_fact")
    if lessons.find(desk.store, earlier.superseded_by):
        raise WelineError("CONFLICT", f"{earlier.id} was superseded by {earlier.superseded_by}. Revise that one.")
    if "global" in (scope := given.scope or earlier.scope, earlier.scope) and not desk.actor.is_person:
        raise refusal("Only a person makes or revises a global lesson. Record a new one for this project.", "memory")
    if (earlier.scope, scope) == ("global", "project"):
        raise WelineError(
            "VALIDATION_FAILED", f"Other projects use {earlier.id}. Add a new lesson here, or move it first."
        )
    start, end = moment_of(given.valid_from, "valid_from", day_ends=False), moment_of(given.valid_until, "valid_until")
    if end and end < (start or time.time()):
        raise WelineError("VALIDATION_FAILED", "valid_until is before valid_from, which is now unless you give it.")
    return Lesson(
        given.content,
        given.positive_example or earlier.positive_example,
        given.negative_example or earlier.negative_example,
        kind=earlier.kind
        if not given.type
        else "skill_knowledge"
        if given.type in ("workflow", "problem")
        else "project_rule",
        category=MEMORY_TYPES[given.type][0] if given.type else earlier.category,
        trigger=given.trigger or earlier.trigger,
        paths=tuple(given.paths) or earlier.paths,
        tags=tuple(dict.fromkeys(given.tags)) or earlier.tags,
        project=desk.project,
        fingerprint=fingerprint_of(given.content),
        scope=scope,
        layer=earlier.layer,
        agent=desk.actor.name,
        needs_person=True,
        waits_for=_FROM_AN_AGENT,
        supersedes=earlier.id,
        valid_from=start or 0,
        valid_until=end or (None if earlier.has_expired else earlier.valid_until),
    )


RECORD = desk_tool(
    "record_experience",
    "Keep a decision, fact, preference, workflow or past problem for later sessions of every agent. From an agent it "
    "is a candidate until the user approves it.",
    RecordArguments,
    record_experience,
    effect="adds",
)
MANAGE = desk_tool(
    "manage_experience",
    "Archive, restore, delete or move a lesson.",
    ManageArguments,
    manage_experience,
    effect="changes",
    anywhere=True,
)
