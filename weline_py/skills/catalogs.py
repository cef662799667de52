"""The folders and git repositories from which skills may be installed. Only a person adds one."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.service.context import Learning
from weline_py.redaction import redact
from weline_py.skills.library import forget_stamps
from weline_py.skills.locations import INSTALLED, SkillLocation
from weline_py.storage import private_folder, remove_tree
from weline_py.workspace.remotes import copy_newest, update_copy

_URL = re.compile(r"(?:https?|ssh|git|file)://\S.*|\w[\w.-]*@[\w.-]+:\S+")
_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class SkillCatalog:
    name: str
    url: str  # Empty for a folder.
    folder: str

    @property
    def skill_location(self) -> SkillLocation:
        return SkillLocation(self.folder, self.name, self.folder)


def catalogs_of(learning: Learning, name: str = "") -> list[SkillCatalog]:
    """All, or the one with a name."""
    rows = [row for row in learning.skills.catalogs() if name in ("", row[0])]
    if name and not rows:
        raise WelineError(
            ErrorCode.NOT_FOUND, f"There is no catalog {name[:80]!r}. `learningctl skills catalog list` names them."
        )
    catalogs = []
    for one, url, folder in rows:
        place = str(_copy_of(learning, one)) if url else folder
        catalogs.append(SkillCatalog(one, url, place))
    return catalogs


def add(learning: Learning, location: str, name: str) -> SkillCatalog:
    is_url = bool(_URL.fullmatch(location))
    folder = os.path.realpath(os.path.expanduser(location))
    if not (is_url or os.path.isdir(folder)):
        raise WelineError(
            ErrorCode.NOT_FOUND, f"{redact(location)} is neither a folder nor a git URL. Give one of those."
        )
    if not name:
        place = location.rstrip("/") if is_url else folder
        last_part = re.split("[/:]", place)[-1].removesuffix(".git")
        name = re.sub(r"[^\w.-]+", "-", last_part).strip(".-")
    if not _NAME.fullmatch(name) or name in (*INSTALLED, *(catalog.name for catalog in catalogs_of(learning))):
        raise WelineError(ErrorCode.CONFLICT, f"{name!r} is taken, or is not a plain word. Choose another with --name.")
    if is_url:
        copy = _copy_of(learning, name)
        remove_tree(copy)
        copy_newest(location, private_folder(copy.parent) / name)
        learning.skills.add_catalog(name, redact(location), "")
    else:
        learning.skills.add_catalog(name, "", folder)
    return catalogs_of(learning, name)[0]


def update(learning: Learning, catalog: SkillCatalog) -> None:
    if catalog.url:
        update_copy(Path(catalog.folder))
    forget_stamps(learning.settings.data_dir)


def remove(learning: Learning, catalog: SkillCatalog) -> None:
    """A folder of the user's stays."""
    learning.skills.remove_catalog(catalog.name)
    if catalog.url:
        remove_tree(catalog.folder)


def _copy_of(learning: Learning, name: str) -> Path:
    return learning.settings.data_dir / "catalogs" / name
