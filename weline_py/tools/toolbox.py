"""Run a tool by name, on the project that its arguments mean."""

import os
import sqlite3
import threading
import time
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.retrieval.request import BYTES_PER_TOKEN, size_of
from weline_py.tools import usage
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller, Tool

if TYPE_CHECKING:
    from weline_py.tools.project import Project

_OPEN_PROJECTS = 8


class Toolbox:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._projects: OrderedDict[Path, Project] = OrderedDict()
        self._lock = threading.Lock()

    def call(self, tool: Tool[Any], given: object, caller: Caller) -> Answer:
        """Raises `WelineError` for every failure that the caller can act on."""
        arguments, caller, answer = tool.arguments.parse(given), replace(caller, work_trees=[]), None
        try:
            answer = self._call_on_sound_index(tool, arguments, caller)
            return answer
        except (OSError, sqlite3.OperationalError) as error:
            raise WelineError(
                "STORAGE_FAILED",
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
                    usage.Call(time.time(), tool.name, caller.agent, tokens, not answer),
                )

    def _call_on_sound_index(self, tool: Tool[Any], arguments: Any, caller: Caller) -> Answer:
        from weline_py.index.database import is_damage

        try:
            return tool.handler(self, caller, arguments)
        except Exception as error:
            if not (isinstance(arguments, InRepository) and is_damage(error)):
                raise
        # An edit asks the index before it writes, and survives its failure afterwards, so this repeats no write.
        self.project(arguments, caller).index.database.discard()
        return tool.handler(self, caller, arguments)

    def wait_for(self, caller: Caller) -> float | None:
        """How many seconds a call waits for a long build of the index."""
        return None if caller.patient else self.settings.index.search_wait.total_seconds()

    def project(self, arguments: InRepository, caller: Caller) -> "Project":
        project = self.open(_default_place(caller) / os.path.expanduser(arguments.repository))
        if arguments.project_id and arguments.project_id != project.workspace.project_id:
            raise WelineError(
                "PROJECT_SCOPE_VIOLATION",
                f"project_id is not that of {project.workspace.root}. Leave it out, or correct `repository`.",
            )
        caller.work_trees.append(project.workspace.key)
        return project

    def open(self, place: Path) -> "Project":
        from weline_py.tools.project import Project
        from weline_py.workspace import open_workspace

        with self._lock:
            known = self._projects.get(Path(os.path.realpath(place))) if "\0" not in str(place) else None
        # Asking git costs as much as a small bundle, and a root that still has its `.git` is still a root.
        workspace = known.workspace if known and known.workspace.is_intact() else open_workspace(place)
        with self._lock:
            project = self._projects.get(workspace.root)
            if project is None or project.workspace != workspace:
                project = self._projects[workspace.root] = Project(workspace, self.settings)
            self._projects.move_to_end(workspace.root)
            if len(self._projects) > _OPEN_PROJECTS:
                # Not closed: another thread may be using it.
                self._projects.popitem(last=False)
        return project

    def close(self) -> None:
        with self._lock:
            for project in self._projects.values():
                project.index.close()
            self._projects.clear()


def _default_place(caller: Caller) -> Path:
    """The working directory, unless the host states workspaces and it lies in none of them."""
    try:
        here = Path.cwd()
    except FileNotFoundError:
        here = Path.home()
    if caller.workspaces and not any(here.is_relative_to(workspace) for workspace in caller.workspaces):
        return caller.workspaces[0]
    return here
