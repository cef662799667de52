"""What a tool is, and how it is run on the project that its arguments mean."""

import logging
import os
import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from weline_py.config import Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.retrieval.request import BYTES_PER_TOKEN, size_of
from weline_py.spelling import real_path
from weline_py.tools import usage
from weline_py.tools.arguments import Arguments, InRepository
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.worktree_guard import guarded, with_warning
from weline_py.workspace.home import holds_home

if TYPE_CHECKING:
    from weline_py.tools.project import OpenProject
    from weline_py.workspace.surroundings import Surroundings

_log = logging.getLogger(__name__)
_OPEN_PROJECTS = 8

A = TypeVar("A", bound=Arguments)
Handler = Callable[["Toolbox", Caller, A], Answer]
# Answers None when the call means one repository, which the tool's own handler then serves.
GroupHandler = Callable[["Toolbox", Caller, A], Answer | None]


@dataclass(frozen=True, slots=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    handler: Handler[A]
    read_only: bool
    destructive: bool = True  # As in MCP: it says something only of a tool that is not read-only.
    group_handler: GroupHandler[A] | None = None  # For a workspace of several repositories.


class Toolbox:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._projects: OrderedDict[tuple[Path, Surroundings], OpenProject] = OrderedDict()
        self._most_open = _OPEN_PROJECTS
        self._lock = threading.Lock()

    def call(self, tool: Tool[Any], given: object, caller: Caller) -> Answer:
        """Raises `WelineError` for every failure that the caller can act on."""
        arguments = tool.arguments.parse(given)
        caller = replace(caller, work_trees=[])
        answer: Answer | None = None
        try:
            caller = self._guarding_worktrees(arguments, caller)
            answer = with_warning(self._answer(tool, arguments, caller), caller.warning)
            return answer
        except (OSError, sqlite3.OperationalError) as error:
            raise WelineError(
                ErrorCode.STORAGE_FAILED,
                f"{error}. Check the free space and the permissions of {self.settings.data_dir} and the repository.",
                retryable=True,
            ) from error
        finally:
            is_agents_work = not caller.is_person or tool.name in ("get_edit_bundle", "apply_compact_edit")
            if caller.work_trees and is_agents_work and self.settings.collector.enabled:
                tokens = size_of(answer.text) // BYTES_PER_TOKEN if answer else 0
                usage.note(
                    self.settings,
                    caller.work_trees[0],
                    usage.LoggedCall(time.time(), tool.name, caller.agent, tokens, not answer),
                )

    def _guarding_worktrees(self, arguments: object, caller: Caller) -> Caller:
        if caller.is_host and caller.agent == "claude-code" and isinstance(arguments, InRepository):
            with suppress(WelineError):  # A tool that needs a repository meets the same error, and reports it.
                workspace = self._open_for(arguments, caller).workspace
                return guarded(caller, workspace, arguments.repository)
        return caller

    def _answer(self, tool: Tool[Any], arguments: Any, caller: Caller) -> Answer:
        if tool.group_handler:
            answer = tool.group_handler(self, caller, arguments)
            if answer:
                return answer
        return self._call_on_sound_index(tool, arguments, caller)

    def _call_on_sound_index(self, tool: Tool[Any], arguments: Any, caller: Caller) -> Answer:
        from weline_py.index.database import is_damage

        try:
            return tool.handler(self, caller, arguments)
        except Exception as error:
            if not (isinstance(arguments, InRepository) and is_damage(error)):
                raise
            _log.debug("The index is damaged, and is built again", exc_info=True)
        # An edit asks the index before it writes, and survives its failure afterwards, so this repeats no write.
        self.project(arguments, caller).index.database.discard()
        return tool.handler(self, caller, arguments)

    def wait_for(self, caller: Caller) -> float | None:
        """How many seconds a call waits for a long build of the index."""
        if caller.waits_for_index:
            return None
        return self.settings.index.search_wait.total_seconds()

    def project(self, arguments: InRepository, caller: Caller) -> "OpenProject":
        project = self._open_for(arguments, caller)
        if arguments.project_id and arguments.project_id != project.workspace.project_id:
            raise WelineError(
                ErrorCode.PROJECT_SCOPE_VIOLATION,
                f"project_id is not that of {project.workspace.root}. Leave it out, or correct `repository`.",
            )
        caller.work_trees.append(project.workspace.key)
        return project

    def _open_for(self, arguments: InRepository, caller: Caller) -> "OpenProject":
        # In a work tree that is the home folder, an agent must not choose its own working folder.
        folder = (working_folder(caller) or Path.home()) if caller.is_host else None
        return self.open(_place(arguments.repository, caller), folder, caller=caller)

    def open(self, place: Path, folder: Path | None = None, *, caller: Caller | None = None) -> "OpenProject":
        """`folder` is the working folder, if that is not `place`. The rules of the caller's folders hold in it."""
        from weline_py.tools.project import OpenProject
        from weline_py.workspace import open_workspace
        from weline_py.workspace.surroundings import surroundings_of

        session_folders = _session_folders(caller) if caller else []
        known = None
        if "\0" not in str(place):
            real = Path(real_path(place))
            key = (real, surroundings_of(real, session_folders))
            with self._lock:
                known = self._projects.get(key)
        # Asking git costs as much as a small bundle, and a root that still has its `.git` is still a root.
        if known and known.workspace.is_intact() and not known.workspace.home_scope:
            workspace = known.workspace
        else:
            workspace = open_workspace(place, folder)
            around = surroundings_of(workspace.root, session_folders)
            workspace = replace(workspace, outer_rules=around.outer_rules, outer_path=around.outer_path)
            key = (workspace.root, around)
        with self._lock:
            project = self._projects.get(key)
            if project is None or project.workspace != workspace:
                project = self._projects[key] = OpenProject(workspace, self.settings)
            self._projects.move_to_end(key)
            if len(self._projects) > self._most_open:
                # Not closed: another thread may be using it.
                self._projects.popitem(last=False)
        return project

    def keep_open(self, members: int) -> None:
        """Each call to a workspace opens all its members, so none may push out another."""
        self._most_open = max(self._most_open, members + _OPEN_PROJECTS)

    def stop_servers(self) -> None:
        for project in list(self._projects.values()):
            project.stop_servers()

    def close(self) -> None:
        self.stop_servers()
        with self._lock:
            for project in self._projects.values():
                project.index.close()
            self._projects.clear()


def working_folder(caller: Caller) -> Path | None:
    """The folder that the caller works in. None when it is gone, or when a host has not said.

    That is the start folder, unless the host states workspaces and it lies in none of them.
    """
    here = _start_folder(caller)
    if caller.workspaces and not caller.scope_is_inferred:
        is_inside = here is not None and any(map(here.is_relative_to, caller.workspaces))
        return here if is_inside else caller.workspaces[0]
    # Some hosts start every server in the home folder.
    if here and caller.is_host and holds_home(here):
        return None
    return here


def _session_folders(caller: Caller) -> list[Path]:
    folders = list(caller.workspaces)
    if folder := working_folder(caller):
        folders.append(folder)
    return folders


def _start_folder(caller: Caller) -> Path | None:
    """The caller's folder, if it exists. It is looked up by path, since it may have been deleted and made again."""
    try:
        folder = caller.start_folder or Path.cwd()
    except FileNotFoundError:
        return None
    return folder if folder.is_dir() else None


def _place(repository: str, caller: Caller) -> Path:
    named = Path(os.path.expanduser(repository))
    if named.is_absolute():
        return named
    if folder := working_folder(caller):
        return folder / named
    advice = "Pass `repository`: the absolute path of a folder in the git repository."
    if start := _start_folder(caller):
        message = f"Weline was started in {start}, and the host has named no workspace. {advice}"
        raise WelineError(ErrorCode.REPOSITORY_REQUIRED, message)
    raise WelineError(
        ErrorCode.REPOSITORY_NOT_FOUND, f"The folder that Weline was started in no longer exists. {advice}"
    )
