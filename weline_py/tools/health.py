"""`health`."""

import platform
import sqlite3
from typing import TYPE_CHECKING, Any

from weline_py.errors import WelineError
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller, Tool
from weline_py.tools.indexing import index_report
from weline_py.tools.receipts import SERVER_NAME, now
from weline_py.version import VERSION

if TYPE_CHECKING:
    from weline_py.tools.toolbox import Toolbox

_HEALTH_WAIT_SECONDS = 1


def health(toolbox: "Toolbox", caller: Caller, arguments: InRepository) -> Answer:
    settings = toolbox.settings
    runtime = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    may_edit = settings.editing.enabled and not caller.read_only
    lines = [f"Weline {VERSION} ({runtime}). Edits are {'on' if may_edit else 'off'}. Data: {settings.data_dir}"]
    intelligence: dict[str, Any] = {"editing_enabled": may_edit}
    try:
        project = toolbox.project(arguments, caller)
    except WelineError as error:
        if arguments.repository:
            raise
        lines.append(f"No default repository: {error.message}")
    else:
        report = index_report(project, project.index.refresh(_HEALTH_WAIT_SECONDS))
        unsettled = len(project.editor.unsettled())
        lines += [report.text, *[f"Edits to recover: {unsettled}. Call get_edit_status."] * bool(unsettled)]
        intelligence |= report.structured() | {"unsettled_edits": unsettled}
    fields = {
        "server": {"name": SERVER_NAME, "version": VERSION, "mode": "local", "runtime": runtime},
        "storage": {"data_dir": str(settings.data_dir)},
        "project_intelligence": intelligence,
        "checked_at": now(),
    }
    return Answer("\n".join(lines), lambda: fields)


HEALTH = Tool("health", "The state of Weline and of the repository's index.", InRepository, health, read_only=True)
