"""The settings that hooks need, cached as JSON: loading the config would cost more than the whole hook may."""

import json
import os

from weline_py import mailbox
from weline_py.learning.inbox import digest

TYPE_CHECKING = False  # Importing `typing` would slow every hook.
if TYPE_CHECKING:
    from weline_py.config import Settings


class Places:
    """A hook's --config and --data-dir, or else the variables that stand for them. Empty means the default."""

    def __init__(self, config: str = "", data_dir: str = "") -> None:
        self.config = _absolute(config or os.environ.get("LEARNING_MCP_CONFIG", ""))
        self.data_dir = _absolute(data_dir or os.environ.get("LEARNING_MCP_DATA_DIR", ""))

    def home_folder(self) -> str:
        """The data folder, as far as it is known without reading the config."""
        return self.data_dir or os.path.expanduser("~/.learning-mcp")

    def arguments(self) -> list[str]:
        """For a child process."""
        words = []
        if self.config:
            words += ["--config", self.config]
        if self.data_dir:
            words += ["--data-dir", self.data_dir]
        return words

    def all_settings(self) -> "Settings":
        from pathlib import Path

        from weline_py.config import load_settings

        config = Path(self.config) if self.config else None
        data_dir = Path(self.data_dir) if self.data_dir else None
        return load_settings(config, data_dir)


class HookSettings:
    places: Places
    data_dir: str
    debug_log: bool
    profile: str
    collects: bool
    reads_transcript: bool
    max_event_bytes: int
    refreshes: bool
    analyses_on_stop: bool
    minimum_status: str
    most_lessons: int
    lesson_tokens: int
    most_skills: int
    skill_tokens: int
    skill_folder: str

    @classmethod
    def load(cls, places: Places) -> "HookSettings":
        path = f"{places.home_folder()}/hook-settings.json"
        key = _key(places)
        cached = mailbox.read(path)
        if not (isinstance(cached, dict) and cached.get("key") == key):
            cached = _read_config(places) | {"key": key}
            mailbox.write_whole(path, json.dumps(cached))
        settings = cls()
        vars(settings).update(cached)
        settings.places = places
        return settings


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path)) if path else ""


def _key(places: Places) -> str:
    """Differs whenever the settings may."""
    paths = ["~/.learning-mcp/config.yaml", "~/.learning-mcp/config.json"]
    if places.config:
        paths = [places.config]
    texts = []
    for path in map(os.path.expanduser, paths):
        if os.path.exists(path):
            with open(path, "rb") as file:
                texts.append((path, os.path.expandvars(file.read())))
    installed = os.stat(__file__)
    variables = ("LEARNING_MCP_SKILL_OUTPUT_DIR", "WELINE_MCP_TOOL_PROFILE")
    overrides = [*places.arguments(), *map(os.environ.get, variables)]
    return digest(texts, overrides, installed.st_ctime_ns, installed.st_mtime_ns)


def _read_config(places: Places) -> dict[str, object]:
    settings = places.all_settings()
    skills = settings.knowledge.learning_skills
    return {
        "data_dir": str(settings.data_dir),
        "debug_log": settings.debug_log,
        "profile": settings.server.tool_profile,
        "collects": settings.collector.enabled,
        "reads_transcript": settings.collector.read_transcript,
        "max_event_bytes": settings.collector.max_event_bytes,
        "refreshes": settings.index.auto_refresh,
        "analyses_on_stop": settings.scheduler.auto_process_on_stop,
        "minimum_status": settings.retrieval.minimum_status,
        "most_lessons": settings.retrieval.max_items,
        "lesson_tokens": settings.retrieval.token_budget,
        "most_skills": skills.prompt_skill_limit if skills.inject_on_prompt else 0,
        "skill_tokens": skills.prompt_token_budget,
        "skill_folder": skills.output_directory,
    }
