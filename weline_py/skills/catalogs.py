"""The folders and git repositories from which skills may be installed. Only a person adds one."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.learning.store import Store
from weline_py.redaction import redact
from weline_py.skills.library import forget_stamps
from weline_py.skills.shelves import INSTALLED, Shelf
from weline_py.storage import private_folder
from weline_py.workspace.remotes import copy_newest, update_copy

_URL = re.compile(r"(?:https?|ssh|git|file)://\S.*|\w[\w.-]*@[\w.-]+:\S+")
_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class Catalog:
    name: str
    url: str  # Empty for a folder.
    folder: str

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.folder, self.name, self.folder)


def catalogs_of(store: Store, name: str = "") -> list[Catalog]:
    """All, or the one with a name."""
    rows = store.rows("SELECT name, url, folder FROM catalogs WHERE ? IN ('', name) ORDER BY rowid", name)
    if name and not rows:
        raise WelineError(
            "NOT_FOUND", f"There is no catalog {name[:80]!r}. `learningctl skills catalog list` names them."
        )
    return [Catalog(one, url, str(_copy_of(store, one)) if url else os.fsdecode(folder)) for one, url, folder in rows]


def add(store: Store, location: str, name: str) -> Catalog:
    is_url, folder = bool(_URL.fullmatch(location)), os.path.realpath(os.path.expanduser(location))
    if not (is_url or os.path.isdir(folder)):
        raise WelineError("NOT_FOUND", f"{redact(location)} is neither a folder nor a git URL. Give one of those.")
    name = name or re.sub(
        r"[^\w.-]+", "-", re.split("[/:]", location.rstrip("/") if is_url else folder)[-1].removesuffix(".git")
    ).strip(".-")
    if not _NAME.fullmatch(name) or name in (*INSTALLED, *(catalog.name for catalog in catalogs_of(store))):
        raise WelineError("CONFLICT", f"{name!r} is taken, or is not a plain word. Choose another with --name.")
    if is_url:
        shutil.rmtree(copy := _copy_of(store, name), ignore_errors=True)
        copy_newest(location, private_folder(copy.parent) / name)
    store.insert("catalogs", name=name, url=redact(location) * is_url, folder=os.fsencode("" if is_url else folder))
    return catalogs_of(store, name)[0]


def update(store: Store, catalog: Catalog) -> None:
    if catalog.url:
        update_copy(Path(catalog.folder))
    forget_stamps(store.data_dir)


def remove(store: Store, catalog: Catalog) -> None:
    """A folder of the user's stays."""
    store.run("DELETE FROM catalogs WHERE name = ?", catalog.name)
    if catalog.url:
        shutil.rmtree(catalog.folder, ignore_errors=True)


def _copy_of(store: Store, name: str) -> Path:
    return store.data_dir / "catalogs" / name
