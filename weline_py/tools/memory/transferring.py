"""`learningctl memory export`, `import` and `approve`."""

import os
from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import Field

from weline_py.config.documents import load_json
from weline_py.errors import WelineError
from weline_py.learning import lessons, transfer
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.memory.desk import Desk, Reply, desk_tool
from weline_py.tools.memory.fields import Id
from weline_py.words.markdown import one_line

_LARGEST_FILE = 256 << 20
_NOTES = {"new": "", "conflict": " It contradicts {}.", "duplicate": " It is left out, since {} is here."}


class ExportArguments(InRepository):
    output: str = Field("", description="A new file. Default: standard output.")
    scope: Literal["project", "global", "all"] = Field("all", description="all is this project's and the global ones.")


class ImportArguments(InRepository):
    file: str = Field(description="From `memory export`.")
    confirm: str = Field("", description="The id that the preview gave. Without it, nothing is imported.")


class ApproveArguments(InRepository):
    experience_ids: ListOf[Id] = Field([], description="Lessons that wait.")
    imported: bool = Field(False, description="All that an import has left waiting here.")


def export_memory(desk: Desk, given: ExportArguments) -> Reply:
    document = transfer.export(desk.store, desk.project, given.scope)
    if not given.output:
        return document.model_dump_json(indent=1), document.model_dump(mode="json")
    try:
        with open(os.open(given.output, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
            file.write(document.model_dump_json(indent=1) + "\n")
    except OSError as error:
        raise WelineError(
            "STORAGE_FAILED", f"{given.output}: {error.strerror}. Name a new file in a folder of yours."
        ) from error
    count = len(document.experiences)
    return f"Wrote {count} lessons to {given.output}.", {"path": given.output, "experiences": count}


def import_memory(desk: Desk, given: ImportArguments) -> Reply:
    items = transfer.parse(_read(Path(given.file)))
    with desk.changing():
        plan = transfer.Import(desk.store, desk.settings, desk.project, desk.actor, items)
        if given.confirm and given.confirm != plan.preview_id:
            raise WelineError(
                "IMPORT_STALE", "The file or the lessons have changed since that preview. Preview it again."
            )
        if given.confirm:
            plan.carry_out()
    counts = Counter(entry.verdict for entry in plan.entries)
    summary = f"{counts['new']} new, {counts['conflict']} in conflict, {counts['duplicate']} already here."
    lines = [
        one_line(f"{one.verdict}: {one.item.lesson.rule}{_NOTES[one.verdict].format(one.other)}")
        for one in plan.entries
    ]
    entries = [
        {"experience_id": one.item.lesson.id, "verdict": one.verdict, "other_id": one.other or None}
        for one in plan.entries
    ]
    fields = {"preview_id": plan.preview_id, "imported": bool(given.confirm), "entries": entries}
    if given.confirm:
        return (
            f"{summary} Approve them with `learningctl review`, or all with `learningctl memory approve --imported`.",
            fields,
        )
    return "\n".join(
        [*lines, f"{summary} To import them into this project, as candidates, add --confirm {plan.preview_id}"]
    ), fields


def approve(desk: Desk, given: ApproveArguments) -> Reply:
    if not (given.experience_ids or given.imported):
        raise WelineError("VALIDATION_FAILED", "Name the lessons, or give --imported.")
    with desk.changing():
        waiting = lessons.where(desk.store, "project = ? AND lessons.status = 'candidate'", desk.project)
        ids = [
            *given.experience_ids,
            *(one.id for one in waiting if given.imported and one.waits_for == transfer.IMPORTED),
        ]
        for one in ids:
            desk.verdicts.mark(desk.own_lesson(one), "validated", "The user approved it.")
    statuses = {one: desk.own_lesson(one).status for one in ids}
    return "\n".join(f"{one} is {status}." for one, status in statuses.items()) or "No imported lesson waits.", {
        "statuses": statuses
    }


def _read(path: Path) -> object:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise WelineError(
                "VALIDATION_FAILED", f"{path} is over {_LARGEST_FILE >> 20} MiB. Export one scope at a time."
            )
        return load_json(path.read_bytes())
    except OSError as error:
        raise WelineError("NOT_FOUND", f"Cannot read {path}: {error.strerror}. Name an exported file.") from error
    except (ValueError, RecursionError) as error:
        raise WelineError("JSON_INVALID", f"{path} is not JSON: {error}. Correct it, and save it as UTF-8.") from error


EXPORT = desk_tool(
    "export_memory", "Write the lessons, with their history and evidence, as JSON.", ExportArguments, export_memory
)
IMPORT = desk_tool(
    "import_memory",
    "Preview an export, then add its lessons as candidates.",
    ImportArguments,
    import_memory,
    effect="adds",
)
APPROVE = desk_tool("approve", "Validate lessons that wait.", ApproveArguments, approve, effect="changes")
