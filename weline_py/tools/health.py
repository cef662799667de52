"""`health`, and where a project's data is."""

import platform
import sqlite3
from typing import Any

from weline_py.errors import WelineError
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.indexing import index_status
from weline_py.tools.permissions import writable_folders
from weline_py.tools.receipts import SERVER_NAME, now
from weline_py.tools.toolbox import Tool, Toolbox
from weline_py.version import VERSION


def health(toolbox: Toolbox, caller: Caller, arguments: InRepository) -> Answer:
    settings = toolbox.settings
    runtime = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    may_edit = settings.editing.enabled and not caller.read_only
    edits = "on" if may_edit else "off"
    lines = [f"Weline {VERSION} ({runtime}). Edits are {edits}. Data: {settings.data_dir}"]
    intelligence: dict[str, Any] = {"editing_enabled": may_edit}
    if caller.refusal and not caller.warning:
        lines.append(caller.refusal.message)
    folders = writable_folders(caller)
    if may_edit and folders is not None:
        lines.append(f"Writable: {', '.join(map(str, folders)) or 'nothing, as the host has named no workspace'}.")
        intelligence["writable_roots"] = list(map(str, folders))
    members = _members(toolbox, caller, arguments)
    if members:
        lines += members
        intelligence["repositories"] = members
    try:
        project = toolbox.project(arguments, caller)
    except WelineError as error:
        if arguments.repository:
            raise
        if not members:
            lines.append(f"No default repository: {error.message}")
    else:
        report = index_status(toolbox, caller, arguments)
        unsettled = len(project.editor.unsettled())
        lines.append(report.text)
        if unsettled:
            lines.append(f"Edits to recover: {unsettled}. Call get_edit_status.")
        intelligence |= report.structured() | {"unsettled_edits": unsettled}
    learning = _learning(toolbox)
    lines.append(learning.get("error") or "Lessons: {experiences}. Dead jobs: {dead_jobs}.".format(**learning))
    fields = {
        "learning": learning,
        "server": {"name": SERVER_NAME, "version": VERSION, "mode": "local", "runtime": runtime},
        "storage": {"data_dir": str(settings.data_dir)},
        "project_intelligence": intelligence,
        "checked_at": now(),
    }
    return Answer("\n".join(lines), lambda: fields)


def _members(toolbox: Toolbox, caller: Caller, arguments: InRepository) -> list[str]:
    """A line for each repository of a workspace that has several."""
    from weline_py.tools.members.group import group_for

    try:
        group = group_for(toolbox, caller, arguments)
    except WelineError as error:
        return [error.message]
    if group is None:
        return []
    lines = [*group.remarks, *group.skipped_remarks()]
    for member in group.members:
        line = f"Repository {member.name} is {member.root}."
        if unsettled := member.project.editor.unsettled():
            line += f" Edits to recover: {len(unsettled)}. Call get_edit_status."
        lines.append(line)
    return lines


def _learning(toolbox: Toolbox) -> dict[str, Any]:
    """Over all projects."""
    from weline_py.learning.service.admin import totals

    try:
        lessons, dead_jobs = totals(toolbox.settings)
    except WelineError as error:
        return {"error": error.message}
    return {"experiences": lessons, "dead_jobs": dead_jobs}


def describe_project(toolbox: Toolbox, caller: Caller, arguments: InRepository) -> Answer:
    project = toolbox.project(arguments, caller)
    places = {
        "project_id": project.workspace.project_id,
        "repository": project.workspace.root,
        "config": toolbox.settings.source or "",
        "data_dir": toolbox.settings.data_dir,
        "index": project.index.database.path,
        "journal": project.editor.journal_folder,
    }
    fields: dict[str, Any] = {name: str(place) for name, place in places.items()}
    return Answer("\n".join(f"{name}: {place or 'none'}" for name, place in fields.items()), lambda: fields)


DESCRIBE_PROJECT = Tool("project", "A project's id, and where its data is.", InRepository, describe_project, True)
HEALTH = Tool("health", "The state of Weline and of the repository's index.", InRepository, health, read_only=True)
