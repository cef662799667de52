"""`record_experience`, `manage_experience`, and undoing and sharing lessons."""

from typing import Literal

from pydantic import Field

from weline_py.learning.inbox import SHARED_FILE
from weline_py.learning.records import SERVED, Lesson, MemoryType, Scope
from weline_py.learning.service import managing, recording, sharing
from weline_py.learning.service.context import Learning
from weline_py.skills import forget_skill_history
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.memory import views
from weline_py.tools.memory.context import MemoryContext, Reply, memory_tool
from weline_py.tools.memory.fields import Id, Tag, Text, Word, moment_of
from weline_py.tools.memory.reading import LessonArguments
from weline_py.words.markdown import one_line
from weline_py.words.phrases import counted


class RecordArguments(InRepository):
    content: Text = Field(min_length=1, description="The lesson, in a sentence or two that stand alone.")
    type: MemoryType | None = Field(None, description="The kind of lesson. Default: fact.")
    tags: ListOf[Tag] = Field([], max_length=20, description="Words to find it by.")
    paths: ListOf[Word] = Field([], max_length=20, description="It holds only for these folders, files or globs.")
    positive_example: Text = Field(
        "", description="An example of what to do. With both examples, a workflow or problem can become a skill."
    )
    negative_example: Text = Field("", description="An example of what not to do.")
    trigger: Text = Field("", description="When it applies, such as: releasing a version.")
    valid_from: str = Field("", description="The date from which it holds. Default: now.")
    valid_until: str = Field("", description="The date at which it expires. Default: never.")
    supersedes: str = Field("", description="The lesson that this revises. What is left out is taken from it.")
    scope: Scope | None = Field(None, description="Where it applies. Only the user can make it global.")
    quote: Text = Field("", description="The user's exact words in this turn, if they state it as a lasting rule.")


class ManageArguments(LessonArguments):
    action: Literal["archive", "restore", "delete", "move"] = Field(
        description="What to do with the lesson. An archived one is found only by search."
    )
    scope: Scope | None = Field(None, description="Where to move it. Only the user can make a lesson global.")


class ShareArguments(InRepository):
    experience_ids: ListOf[Id] = Field(
        [], max_length=300, description="The validated lessons to share. Give none to list the file."
    )
    remove: bool = Field(False, description="Take them out of the file. You keep them.")


def record_experience(context: MemoryContext, given: RecordArguments) -> Reply:
    new = recording.NewLesson(
        given.content,
        given.type,
        given.tags,
        given.paths,
        given.positive_example,
        given.negative_example,
        given.trigger,
        moment_of(given.valid_from, "valid_from", day_ends=False),
        moment_of(given.valid_until, "valid_until"),
        given.supersedes,
        given.scope,
        given.quote,
    )
    recorded = recording.record(context.learning, new)
    lesson = recorded.lesson
    start = "It is known already, as" if recorded.is_duplicate else "Recorded as"
    sentences = [f"{start} {lesson.id}, which is {lesson.status}.", lesson.waits_for, recorded.remark]
    fields = {"experience": views.experience(context.learning, lesson), "duplicate": recorded.is_duplicate}
    return " ".join(filter(None, sentences)), fields


def manage_experience(context: MemoryContext, given: ManageArguments) -> Reply:
    learning = context.learning
    if given.action == "delete":
        lesson = managing.delete(learning, given.experience_id, forget_skill_history)
        return f"Deleted {lesson.id}: {lesson.rule}", {"deleted": lesson.id}
    if given.action == "move":
        lesson = managing.move(learning, given.experience_id, given.scope)
    else:
        lesson = managing.set_layer(learning, given.experience_id, "archive" if given.action == "archive" else "core")
    text = f"{lesson.id} is {_reach_of(lesson)}, in {_place_of(learning, lesson)}."
    return text, {"experience": views.experience(learning, lesson)}


def undo_lesson(context: MemoryContext, given: LessonArguments) -> Reply:
    changed = managing.undo(context.learning, given.experience_id)
    lines = [f"{lesson.id} is {lesson.status}: {one_line(lesson.rule)}" for lesson in changed]
    return "\n".join(lines), {"statuses": {lesson.id: lesson.status for lesson in changed}}


def share_lessons(context: MemoryContext, given: ShareArguments) -> Reply:
    shared = sharing.share(context.learning, given.experience_ids, remove=given.remove)
    heading = f"{SHARED_FILE} has {counted(len(shared.lessons), 'lesson')}."
    lines = [heading, *(lesson.line() for lesson in shared.lessons)]
    if shared.is_ignored:
        lines.append("Git ignores that file. Change the ignore rule, or no teammate gets it.")
    elif shared.edit_id:
        lines.append("Commit its folder. A teammate is then offered them.")
    if not given.experience_ids:
        lines.append("To add some, give their ids. `learningctl memory search` has them.")
    rules = [lesson.rule for lesson in shared.lessons]
    return "\n".join(lines), {"path": SHARED_FILE, "lessons": rules, "edit_id": shared.edit_id or None}


def _reach_of(lesson: Lesson) -> str:
    if lesson.layer == "archive":
        return "found only by search"
    return "offered unasked" if lesson.status in SERVED else lesson.status


def _place_of(learning: Learning, lesson: Lesson) -> str:
    if lesson.scope == "global":
        return "every project"
    return learning.root if lesson.project == learning.project else "its project"


RECORD = memory_tool(
    "record_experience",
    "Keep a decision, fact, preference, workflow or past problem for later sessions of every agent. From an agent it "
    "is a candidate until the user approves it. When the user states a rule that is meant to outlast this task, "
    "record it with their words as quote, one call a rule: then it holds at once. A rule says how to work or write "
    "code here, or is something that the user asks you to remember. Record it also if you write it into AGENTS.md or "
    "your own memory. What this task needs, and how the product must look or behave, is none.",
    RecordArguments,
    record_experience,
    effect="adds",
)
MANAGE = memory_tool(
    "manage_experience",
    "Archive, restore, delete or move a lesson.",
    ManageArguments,
    manage_experience,
    effect="changes",
    anywhere=True,
)
UNDO = memory_tool(
    "undo_lesson",
    "Reject a rule and bring back any that it replaced, or bring back a retired one.",
    LessonArguments,
    undo_lesson,
    effect="changes",
    anywhere=True,
)
SHARE = memory_tool(
    "share_lessons",
    f"Keep lessons in {SHARED_FILE}, from where teammates are offered them.",
    ShareArguments,
    share_lessons,
    effect="changes",
)
