"""Build an index, describe it, and remove those that are of no use."""

import sqlite3
from collections import Counter
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from weline_py.config import Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.toolbox import Tool, Toolbox

if TYPE_CHECKING:
    from weline_py.index import IndexStatus
    from weline_py.tools.project import OpenProject

_NAMED_SKIPS = 3
_STATUS_WAIT_SECONDS = 1


class IndexArguments(InRepository):
    mode: Literal["incremental", "full"] = Field("incremental", description="full starts again from nothing.")
    paths: ListOf[str] = Field([], max_length=200, description="Files to index from now on, even if they are ignored.")


def index_project(toolbox: Toolbox, caller: Caller, arguments: IndexArguments) -> Answer:
    project = toolbox.project(arguments, caller)
    if arguments.mode == "full":
        project.index.start_anew()
    project.index.include([path for path in map(project.index.policy.readable, arguments.paths) if path])
    status = project.index.refresh(toolbox.wait_for(caller), caller.progress)
    if status.complete:
        project.index.history.refresh(toolbox.wait_for(caller))
    return index_report(project, status)


def index_status(toolbox: Toolbox, caller: Caller, arguments: InRepository) -> Answer:
    project = toolbox.project(arguments, caller)
    return index_report(project, project.index.refresh(_STATUS_WAIT_SECONDS))


def index_report(project: "OpenProject", status: "IndexStatus") -> Answer:
    summary = project.index.summary()
    state = "current" if status.complete else f"being built, {status.pending} files to do"
    languages = ", ".join(f"{language} {count}" for language, count in summary.languages.items())
    files = f"{summary.files} files"
    if languages:
        files += f" ({languages})"
    lines = [
        f"Index of {project.workspace.root}: {state}.",
        f"{files}, {summary.symbols} symbols; "
        f"{summary.text_bytes / 1e6:.1f} MB of text, {summary.disk_bytes / 1e6:.1f} MB on disk.",
    ]
    for reason, count in Counter(summary.skipped.values()).most_common():
        paths = sorted(path for path, why in summary.skipped.items() if why == reason)[:_NAMED_SKIPS]
        line = f"Skipped, {reason}: {', '.join(paths)}"
        if count > len(paths):
            line += f" and {count - len(paths)} more"
        lines.append(line)
    fields = {
        "project_id": project.workspace.project_id,
        "repository": str(project.workspace.root),
        "index_revision": status.revision,
        "freshness": "current" if status.complete else "building",
        "pending_files": status.pending,
        "file_count": summary.files,
        "symbol_count": summary.symbols,
        "text_bytes": summary.text_bytes,
        "disk_bytes": summary.disk_bytes,
        "languages": summary.languages,
        "skipped": dict(Counter(summary.skipped.values())),
    }
    return Answer("\n".join(lines), lambda: fields)


def collect_garbage(settings: Settings, *, dry_run: bool) -> Answer:
    from weline_py.index.cleaning import remove_orphans

    try:
        orphans = remove_orphans(settings.data_dir, dry_run=dry_run)
    except (OSError, sqlite3.OperationalError) as error:
        raise WelineError(
            ErrorCode.STORAGE_FAILED, f"{error}. Check the permissions of {settings.data_dir}."
        ) from error
    verb = "Would remove" if dry_run else "Removed"
    lines = [f"{verb} {one.size / 1e6:.1f} MB: {one.root or 'a damaged index'}" for one in orphans]
    fields = {"dry_run": dry_run, "indexes": [{"repository": one.root, "bytes": one.size} for one in orphans]}
    return Answer("\n".join(lines) or "Every index has its work tree.", lambda: fields)


INDEX_PROJECT = Tool("index_project", "Build or refresh the index.", IndexArguments, index_project, read_only=True)
INDEX_STATUS = Tool("project_index_status", "What is indexed, and what is not.", InRepository, index_status, True)
