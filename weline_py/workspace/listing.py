"""The files that git tracks or does not ignore."""

import os
from pathlib import Path

from weline_py.workspace.git import git

_SUBMODULE_MODE = "160000 "


def list_files(root: Path) -> list[str]:
    """Paths relative to `root`, those of checked-out submodules included. Some may be gone from the disk."""
    # `git status` would run the repository's own filters; `ls-files` runs nothing.
    listing = os.fsdecode(git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    # A nested clone or work tree is listed as one name with a trailing slash; a conflict, once for each side.
    paths = dict.fromkeys(path for path in listing.split("\0") if path and not path.endswith("/"))
    for submodule in _submodules(root):
        paths.pop(submodule, None)
        paths.update(dict.fromkeys(f"{submodule}/{path}" for path in list_files(root / submodule)))
    return list(paths)


def _submodules(root: Path) -> list[str]:
    if not (root / ".gitmodules").exists():
        return []
    entries = os.fsdecode(git(root, "ls-files", "-z", "--stage")).split("\0")
    linked = (entry.partition("\t")[2] for entry in entries if entry.startswith(_SUBMODULE_MODE))
    return [path for path in linked if (root / path / ".git").exists() and not (root / path).is_symlink()]
