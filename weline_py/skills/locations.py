"""Where skills are kept."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from weline_py.platforms import current
from weline_py.skills.frontmatter import FILE_NAME

DEFAULT_FOLDER = ".agents/skills"
FRAMEWORK_FOLDER = "dev/ai/skills"
HOST_FOLDERS = {"codex": DEFAULT_FOLDER, "claude": ".claude/skills", "cursor": ".cursor/skills"}
INSTALLED = ("project", "user")  # The sources that are no catalog.
_GEMINI_FOLDER = ".gemini/skills"
_DEEPEST = 6


@dataclass(frozen=True)
class SkillLocation:
    folder: str
    source: str  # project, user, or a catalog's name.
    within: str = ""  # No link may lead out of this folder.

    def files(self) -> Iterator[str]:
        """A link may stand for a whole skill, as dotfile managers make them."""
        limit = self._limit()
        seen = set()
        queue = [(self.folder, 0, True)]
        for folder, depth, is_link in queue:
            if is_link:
                real = os.path.join(os.path.realpath(folder), "")
                if real in seen or not real.startswith(limit):
                    continue
                seen.add(real)
            file = f"{folder}/{FILE_NAME}"
            if os.path.isfile(file):
                if not os.path.islink(file) or _is_fit_target(os.path.realpath(file), limit):
                    yield file
            elif depth < _DEEPEST:
                queue += [(entry.path, depth + 1, current.is_link(entry.path)) for entry in _folders_in(folder)]

    def _limit(self) -> str:
        if not self.within:
            return ""
        return os.path.join(os.path.realpath(self.within), "")


def project_locations(root: str, output_directory: str) -> list[SkillLocation]:
    folders = [*HOST_FOLDERS.values(), ".codex/skills", _GEMINI_FOLDER, FRAMEWORK_FOLDER]
    locations = [SkillLocation(f"{root}/{folder}", "project", root) for folder in folders]
    if output_directory:
        chosen = os.path.normpath(os.path.join(root, os.path.expanduser(output_directory)))
        within = root if chosen.startswith(os.path.join(root, "")) else chosen
        locations.append(SkillLocation(chosen, "project", within))
    return [location for location in dict.fromkeys(locations) if os.path.isdir(location.folder)]


def user_folder(host: str) -> str:
    chosen = os.environ.get("CLAUDE_CONFIG_DIR") if host == "claude" else None
    if chosen:
        return f"{chosen}/skills"
    return os.path.expanduser(f"~/{HOST_FOLDERS[host]}")


def user_locations() -> list[SkillLocation]:
    codex_home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    folders = [*map(user_folder, HOST_FOLDERS), f"{codex_home}/skills", os.path.expanduser(f"~/{_GEMINI_FOLDER}")]
    return [SkillLocation(folder, "user") for folder in folders if os.path.isdir(folder)]


def _is_fit_target(path: str, limit: str) -> bool:
    return path.startswith(limit) and path.endswith(".md")


def _folders_in(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            found = [entry for entry in entries if entry.name not in (".git", "node_modules") and entry.is_dir()]
    except OSError:
        return []
    return sorted(found, key=lambda entry: entry.name)
