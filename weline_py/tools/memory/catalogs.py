"""`search_skills`, `scan_skill` and `install_skill`, and the catalogs that they draw on."""

import os
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from pydantic import Field

from weline_py.errors import ErrorCode, WelineError
from weline_py.skills import catalogs
from weline_py.skills.catalogs import catalogs_of
from weline_py.skills.contents import files_of
from weline_py.skills.frontmatter import text_of
from weline_py.skills.installing import install
from weline_py.skills.library import Library, Skill, open_library
from weline_py.skills.locations import HOST_FOLDERS, user_folder
from weline_py.skills.recommending import not_installed
from weline_py.skills.scanning import scan
from weline_py.tools.arguments import InRepository
from weline_py.tools.bundle_lessons import skill_fields
from weline_py.tools.memory.context import MemoryContext, Reply, memory_tool
from weline_py.tools.permissions import require_write
from weline_py.workspace import Workspace, open_workspace

_NO_CATALOG = "There is no catalog. The user can add one with `learningctl skills catalog add FOLDER-OR-URL`."


class SkillSearchArguments(InRepository):
    query: str = Field(min_length=1, max_length=20_000, description="What the skill should help with.")
    limit: int = Field(8, ge=1, le=20, description="The most skills to list, from 1 to 20. Default: 8.")


class NamedSkill(InRepository):
    name: str = Field(min_length=1, max_length=4000, description="The skill's name.")
    catalog: str = Field("", description="The catalog to take it from, if several have it.")


class InstallArguments(NamedSkill):
    host: Literal["codex", "claude", "cursor"] = Field(description="The host whose skills folder gets it.")
    scope: Literal["project", "user"] = Field(
        "project", description="Install it for this project, or for the user. Default: project."
    )
    force: bool = Field(False, description="Install it despite a high risk. Counts only from the CLI.")


class CatalogArguments(InRepository):
    name: str = Field("", description="The catalog's name.")


class AddArguments(CatalogArguments):
    location: str = Field(min_length=1, description="The folder or git URL that holds the skills.")


def search_skills(context: MemoryContext, given: SkillSearchArguments) -> Reply:
    with context.library(*(catalog.skill_location for catalog in catalogs_of(context.learning))) as library:
        found = not_installed(context.learning, library, given.query, given.limit)
    lines = [f"{skill.summary} (catalog {skill.source})" for skill in found]
    nothing = _NO_CATALOG
    if catalogs_of(context.learning):
        nothing = "No catalog has a skill for that which is not installed."
    return "\n".join(lines) or nothing, {"skills": [skill_fields(skill, context.root) for skill in found]}


def scan_skill(context: MemoryContext, given: NamedSkill) -> Reply:
    if context.learning.actor.is_person and os.path.isfile(f"{given.name}/SKILL.md"):
        folders = [Path(given.name)]
    else:
        with _offered(context, given.catalog) as offered, context.library() as installed:
            found = list(offered.named(given.name))
            if not given.catalog:
                found = [*installed.named(given.name), *found]
        folders = [Path(skill.path).parent for skill in found or [context.skill(given.name)]]
    scans = [(folder, scan(files_of(folder, context.settings.skills))) for folder in dict.fromkeys(folders)]
    scans.sort(key=lambda pair: ("high", "medium", "low").index(pair[1].risk))
    lines = [line for folder, verdict in scans for line in (f"{folder}: {verdict.risk} risk.", *verdict.lines())]
    copies = [
        {"path": str(folder), "risk": one.risk, "findings": list(map(asdict, one.alarms))} for folder, one in scans
    ]
    return "\n".join([*lines, "This is a heuristic, and no proof either way."]), copies[0] | {
        "other_copies": copies[1:]
    }


def install_skill(context: MemoryContext, given: InstallArguments) -> Reply:
    skill = _from_a_catalog(context, given)
    if given.scope == "user":
        workspace = Workspace.of_folder(Path(user_folder(given.host)).resolve())
        skills_folder = ""
    else:
        workspace = open_workspace(context.root or ".")
        skills_folder = HOST_FOLDERS[given.host]
    require_write(context.caller, [workspace.root / skills_folder])
    done = install(context.learning, skill, workspace, skills_folder, force=given.force)
    lines = [
        f"{'Installed' if done.edit_id else 'Already installed'}: {done.folder}. Its risk is {done.scan.risk}.",
        *done.scan.lines(8),
    ]
    if done.backup:
        lines.append(f"What was there is in {done.backup}.")
    fields = {"path": str(done.folder), "risk": done.scan.risk, "edit_id": done.edit_id or None}
    return "\n".join(lines), fields | {"backup": done.backup and str(done.backup)}


def add_catalog(context: MemoryContext, given: AddArguments) -> Reply:
    return list_catalogs(
        context, CatalogArguments(name=catalogs.add(context.learning, given.location, given.name).name)
    )


def list_catalogs(context: MemoryContext, given: CatalogArguments) -> Reply:
    listed = []
    for catalog in catalogs_of(context.learning, given.name):
        with _offered(context, catalog.name) as library:
            listed.append(
                {"name": catalog.name, "location": catalog.url or catalog.folder, "skills": len(library.every_copy())}
            )
    lines = (f"{one['name']}: {one['skills']} skills, from {one['location']}" for one in listed)
    return "\n".join(lines) or _NO_CATALOG, {"catalogs": listed}


def update_catalogs(context: MemoryContext, given: CatalogArguments) -> Reply:
    for catalog in catalogs_of(context.learning, given.name):
        catalogs.update(context.learning, catalog)
    return list_catalogs(context, given)


def remove_catalog(context: MemoryContext, given: CatalogArguments) -> Reply:
    if not given.name:
        raise WelineError(
            ErrorCode.VALIDATION_FAILED, "Name the catalog. `learningctl skills catalog list` has the names."
        )
    catalogs.remove(context.learning, catalogs_of(context.learning, given.name)[0])
    return f"Removed {given.name}. The skills that were installed from it stay.", {"removed": given.name}


def _offered(context: MemoryContext, name: str = "") -> AbstractContextManager[Library]:
    return open_library(
        context.settings.data_dir, [catalog.skill_location for catalog in catalogs_of(context.learning, name)]
    )


def _from_a_catalog(context: MemoryContext, given: NamedSkill) -> Skill:
    with _offered(context, given.catalog) as offered:
        # Of two with one name, the end of a folder's path picks one.
        wanted = given.name.removeprefix("skill:")
        if "/" in wanted:
            found = [one for one in offered.every_copy() if one.path.endswith(f"/{wanted}/SKILL.md")]
        else:
            found = offered.named(wanted)
    if not found:
        raise WelineError(
            ErrorCode.SKILL_NOT_FOUND, f"No catalog has a skill {given.name[:80]!r}. Search for it, to get its name."
        )
    if len({text_of(skill.path) for skill in found}) > 1:
        places = "; ".join(f"catalog {one.source}, name {'/'.join(Path(one.path).parts[-4:-1])}" for one in found)
        raise WelineError(ErrorCode.CONFLICT, f"Several skills are called {given.name}. Give one of: {places}.")
    return found[0]


SEARCH = memory_tool(
    "search_skills",
    "Search the user's catalogs for skills that are not installed.",
    SkillSearchArguments,
    search_skills,
    anywhere=True,
)
SCAN = memory_tool(
    "scan_skill",
    "Rate a skill's text and scripts low, medium or high risk, with the lines. It is a heuristic.",
    NamedSkill,
    scan_skill,
    anywhere=True,
)
INSTALL = memory_tool(
    "install_skill",
    "Install a skill from a catalog, unless its risk is high.",
    InstallArguments,
    install_skill,
    effect="changes",
    anywhere=True,
)
ADD = memory_tool(
    "add_catalog", "Add a folder or a git repository of skills.", AddArguments, add_catalog, anywhere=True
)
LIST = memory_tool("list_catalogs", "List the catalogs.", CatalogArguments, list_catalogs, anywhere=True)
UPDATE = memory_tool(
    "update_catalogs",
    "Fetch the newest skills of one catalog, or of all.",
    CatalogArguments,
    update_catalogs,
    anywhere=True,
)
REMOVE = memory_tool("remove_catalog", "Forget a catalog.", CatalogArguments, remove_catalog, anywhere=True)
