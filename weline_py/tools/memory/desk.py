"""What each tool for lessons works with: the store with its newest events, one project, and who is asking."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning import deleting, events, lessons
from weline_py.learning.inbox import Origin, project_key
from weline_py.learning.records import Actor, Lesson
from weline_py.learning.skill_jobs import republishing
from weline_py.learning.store import Store, open_store
from weline_py.learning.verdicts import Verdicts
from weline_py.redaction import redact
from weline_py.skills.library import Library, Skill, open_library
from weline_py.skills.running import publish_now
from weline_py.skills.shelves import Shelf, project_shelves, user_shelves
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller, Tool
from weline_py.tools.permissions import require_write
from weline_py.workspace import open_workspace

if TYPE_CHECKING:
    from weline_py.tools.toolbox import Toolbox

A = TypeVar("A", bound=InRepository)
Reply = tuple[str, dict[str, Any]]


@dataclass
class Desk:
    store: Store
    toolbox: "Toolbox"
    caller: Caller
    actor: Actor
    project: str  # Empty for a person who is in no repository.
    root: str
    notes: list[str] = field(default_factory=list)

    @property
    def settings(self) -> Settings:
        return self.toolbox.settings

    @property
    def origin(self) -> Origin:
        return Origin(self.project, self.root, self.actor.name, self.actor.session, self.actor.turn)

    @property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.store, self.settings.analysis.automatic_learning, self.actor)

    def project_id(self, project: str = "") -> str:
        """This work tree's for its own project, and else that of the other project's first."""
        sql = "SELECT project_id FROM work_trees WHERE project = ? AND project_id != '' ORDER BY root != ?, rowid"
        return str(self.store.value(sql, project or self.project, os.fsencode(self.root)) or "")

    def lesson(self, lesson_id: str) -> Lesson:
        """A person may name any lesson, from anywhere."""
        return lessons.require(self.store, lesson_id, None if self.actor.is_person else self.project)

    def own_lesson(self, lesson_id: str) -> Lesson:
        return lessons.require(self.store, lesson_id, self.project)

    def library(self, *more: Shelf) -> AbstractContextManager[Library]:
        """Of the skills that are installed."""
        shelves = (
            project_shelves(self.root, self.settings.knowledge.learning_skills.output_directory) if self.root else []
        )
        return open_library(self.settings.data_dir, [*shelves, *user_shelves(), *more])

    def skill(self, name: str) -> Skill:
        with self.library() as library:
            if found := library.named(name.removeprefix("skill:")):
                return found[0]
        raise WelineError("SKILL_NOT_FOUND", f"No skill {name[:80]!r} is installed. Search for it, to get its name.")

    def note_served(self, subjects: list[str]) -> None:
        if subjects and self.settings.collector.enabled and not self.actor.is_person:
            self.origin.post(self.settings.data_dir, "served", "first_hand", os.urandom(8), shown=subjects)

    def named(self, actor: str) -> "Desk":
        """A person may give their name. An agent's own name always stays in the record."""
        name = redact(actor.strip(), 200)
        return (
            replace(
                self, actor=replace(self.actor, name=name if self.actor.is_person else f"{self.actor.name} (as {name})")
            )
            if name
            else self
        )

    @contextmanager
    def changing(self, project: str = "") -> Iterator[None]:
        """One transaction. When it ends, the generated skills are brought up to date."""
        require_write(replace(self.caller, read_only=False), self._places())
        project, may_write = project or self.project, not self.caller.read_only
        root = self.root if project == self.project else ""
        with self.store.change(), republishing(self.store, project, root, may_write=may_write) as keys:
            yield
        self.publish(keys)

    def scrub(self, project: str) -> None:
        """After a deletion, and after the skills have followed it."""
        from weline_py.skills.publishing import forget_history

        deleting.scrub(self.store)
        forget_history(self.store, self.settings, project)
        self.notes[:] = [re.sub(r" Written as \S+", "", note) for note in self.notes]

    def publish(self, keys: list[str], *, must: bool = False) -> None:
        for done in publish_now(self.store, self.settings, keys):
            if done.failed and must:
                raise WelineError("SKILLS_NOT_WRITTEN", done.note)
            self.notes.append(f"The skills could not be updated. {done.note}" if done.failed else done.note)

    def _places(self) -> list[Path]:
        """A host may state a folder inside the repository as its workspace."""
        return [next((one for one in self.caller.workspaces if one.is_relative_to(self.root)), Path(self.root))]


def desk_tool(
    name: str,
    description: str,
    arguments: type[A],
    work: Callable[[Desk, A], Reply],
    *,
    effect: str = "reads",
    anywhere: bool = False,
) -> Tool[A]:
    """`effect` is reads, adds or changes. With `anywhere`, a person need not be in a repository."""

    def handler(toolbox: "Toolbox", caller: Caller, given: A) -> Answer:
        with open_desk(toolbox, caller, given, anywhere=anywhere) as desk:
            text, fields = work(desk, given)
        notes = {"notes": desk.notes} if desk.notes else {}
        return Answer("\n".join([text, *desk.notes]), lambda: fields | notes)

    return Tool(name, description, arguments, handler, effect == "reads", destructive=effect != "adds")


@contextmanager
def open_desk(toolbox: "Toolbox", caller: Caller, given: InRepository, *, anywhere: bool = False) -> Iterator[Desk]:
    with open_store(toolbox.settings.data_dir) as store:
        events.ingest(store)
        project, root = _place(store, toolbox, caller, given, anywhere=anywhere)
        actor = Actor(caller.agent, caller.is_person, caller.session, caller.turn)
        yield Desk(store, toolbox, caller, events.in_current_turn(store, project, root, actor), project, root)


def _place(store: Store, toolbox: "Toolbox", caller: Caller, given: InRepository, *, anywhere: bool) -> tuple[str, str]:
    if (
        caller.is_person
        and given.project_id
        and not given.repository
        and (named := project_named(store, given.project_id))
    ):
        return named
    try:
        workspace = toolbox.project(InRepository(repository=given.repository), caller).workspace
    except WelineError:
        if anywhere and caller.is_person and not (given.repository or given.project_id):
            return "", ""
        raise
    project, root = project_key(str(workspace.common_dir)), str(workspace.root)
    if (
        store.value("SELECT project || project_id FROM work_trees WHERE root = ?", os.fsencode(root))
        != project + workspace.project_id
    ):
        events.work_tree(store, project, root, workspace.project_id)
    if given.project_id and (project_named(store, given.project_id) or ("",))[0] != project:
        message = f"project_id is not that of {root}. Leave it out, or correct `repository`."
        raise WelineError("PROJECT_SCOPE_VIOLATION", message)
    return project, root


def project_named(store: Store, project_id: str) -> tuple[str, str] | None:
    """Its key and root. A hook cannot afford to ask git for an id, so some are still to be found."""
    for project, root in store.rows("SELECT project, root FROM work_trees WHERE project_id = ''"):
        with suppress(WelineError):
            events.work_tree(store, project, os.fsdecode(root), open_workspace(os.fsdecode(root)).project_id)
    row = store.row("SELECT project, root FROM work_trees WHERE project_id = ?", project_id)
    return (row[0], os.fsdecode(row[1])) if row else None
