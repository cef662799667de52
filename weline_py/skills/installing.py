"""Copy a skill from a catalog into a host's folder, as one edit."""

import hashlib
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.service.context import Learning
from weline_py.platforms import current
from weline_py.skills.contents import File, files_of
from weline_py.skills.library import Skill, forget_stamps
from weline_py.skills.scanning import Scan, scan
from weline_py.storage import private_folder
from weline_py.workspace import Workspace

if TYPE_CHECKING:
    from weline_py.editing.generated import Rewrite


@dataclass(frozen=True)
class Installed:
    folder: Path
    scan: Scan
    edit_id: str  # Empty when it was there already.
    backup: Path | None


def install(learning: Learning, skill: Skill, workspace: Workspace, skills_folder: str, *, force: bool) -> Installed:
    """`skills_folder` is the folder for skills, from the root of `workspace`."""
    # The server loads this module when it starts, and the editor would bring pygit2 with it.
    from weline_py.editing.generated import GeneratedFiles

    settings = learning.settings
    actor = learning.actor
    if not re.fullmatch(r"\w[\w .-]*\w|\w", skill.name):
        raise WelineError(
            ErrorCode.SKILL_REFUSED, f"The name {skill.name!r} cannot be a folder's. Correct it in the catalog."
        )
    files = files_of(Path(skill.path).parent, settings.skills)
    verdict = scan(files)
    if verdict.risk == "high" and not (force and actor.is_person):
        advice = f"Only the user can force it, with `learningctl skills install {skill.name} --host HOST --force`."
        raise WelineError(
            ErrorCode.SKILL_REFUSED, "\n".join([f"{skill.name} is of high risk. {advice}", *verdict.lines(8)])
        )
    files = [file for file in files if file.is_plain]
    place = f"{skills_folder}/{skill.name}".lstrip("/")
    if not any(file.path == "SKILL.md" for file in files):
        raise WelineError(
            ErrorCode.SKILL_REFUSED, f"The SKILL.md of {skill.name} is a link. Install the skill that it leads to."
        )
    workspace.root.mkdir(parents=True, exist_ok=True)
    writer = GeneratedFiles(workspace, settings)
    writer.settle()
    folder = workspace.root / place
    earlier = files_of(folder, settings.skills)
    if current.is_link(folder) or not all(file.is_plain for file in earlier):
        raise WelineError(ErrorCode.SKILL_REFUSED, f"{folder} is or holds a link. Move it away, and try again.")
    changes = _changes(place, earlier, files)
    if not changes:
        return Installed(folder, verdict, "", None)
    if earlier and not actor.is_person and learning.skills.installed_digest(folder) != _digest(earlier):
        raise WelineError(
            ErrorCode.SKILL_REFUSED, f"{folder} was written or changed by hand. Only the user can replace it."
        )
    backup = None
    if earlier:
        backup = private_folder(settings.data_dir / "skill-backups") / f"{time.time_ns()}-{skill.name}"
        shutil.copytree(folder, backup)
    edit_id = writer.write(changes, f"Install the skill {skill.name}")
    learning.skills.put_installed_digest(folder, _digest(files))
    learning.audit("installed", skill.id, f"From {skill.source}; {verdict.risk} risk.")
    forget_stamps(settings.data_dir)
    return Installed(folder, verdict, edit_id, backup)


def _changes(place: str, earlier: list[File], files: list[File]) -> "list[Rewrite]":
    from weline_py.editing.generated import Rewrite

    old = {file.path: file.data for file in earlier}
    new = {file.path: file.data for file in files}
    executable = {file.path for file in files if file.is_executable}
    rewrites = (Rewrite(f"{place}/{path}", old.get(path), new.get(path), path in executable) for path in old | new)
    return [rewrite for rewrite in rewrites if rewrite.before != rewrite.after]


def _digest(files: list[File]) -> str:
    return hashlib.sha256(repr([(file.path, file.data) for file in files]).encode()).hexdigest()
