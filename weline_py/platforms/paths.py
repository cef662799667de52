"""Spell paths with `/` on every system, as git, the index and every answer do. Windows takes that spelling too."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path


def slashed(path: str | Path) -> str:
    return str(path).replace(os.sep, "/")


def folder_prefix(folder: str | Path) -> str:
    """The folder with a closing slash, unless it is empty."""
    return slashed(os.path.join(folder, ""))


def relative_path(path: str | Path, start: str | Path) -> str:
    """A path on another drive stays absolute."""
    try:
        return slashed(os.path.relpath(path, start))
    except ValueError:
        return slashed(path)


def with_drive_as_folder(path: str | Path) -> str:
    """`C:\\Users` becomes `/c/Users`, as in Claude Code's rules and Git Bash."""
    drive, rest = os.path.splitdrive(slashed(path))
    if drive.endswith(":"):
        return f"/{drive[0].lower()}{rest}"
    return drive + rest


def with_drive_letter(path: str) -> str:
    """On Windows, `/c/Users` and `/c:/Users` become `C:/Users`."""
    if sys.platform == "win32" and path.startswith("/"):
        drive, _, rest = path[1:].partition("/")
        if drive[:1].isalpha() and drive[1:] in ("", ":"):
            return f"{drive[0].upper()}:/{rest}"
    return path


def path_of_uri(uri: str) -> str:
    """The path in a `file:` URI. VS Code writes a drive's colon as `%3A`, and a host stands for a network share."""
    from urllib.parse import unquote, urlsplit

    parts = urlsplit(uri)
    path = unquote(parts.path, errors="surrogateescape")
    if sys.platform == "win32":
        if parts.netloc not in ("", "localhost"):
            path = f"//{parts.netloc}{path}"
        elif path[2:3] == ":":
            path = path[1:]
        path = os.path.normpath(path)
    return path
