"""What Weline needs to know of a host."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from weline_py.config import Profile, Settings
from weline_py.hosts.codex_version import Version
from weline_py.hosts.hook_formats import HookFormat

SERVER_NAME = "weline"
_PLACES = ("--config", "--data-dir")
Key = tuple[str, ...]  # The way to a value in a host's config file.
# What a host accepts beyond plain JSON. The commas are trailing ones.
JsonSyntax = Literal["strict", "comments", "comments and commas", "unknown"]


@dataclass(frozen=True, slots=True)
class Launch:
    """How a host is to start the server."""

    command: str
    args: tuple[str, ...]
    profile: Profile
    name: str
    host_version: Version | None = None  # None is unknown.

    @classmethod
    def of(cls, settings: Settings, profile: Profile | None, name: str = SERVER_NAME) -> "Launch":
        # -P keeps the working directory, which may be a stranger's repository, off the import path.
        # Hosts do not pass the environment on, so what it names goes into the arguments too.
        args = ["-P", "-m", "weline_py.server", *settings.place_arguments]
        chosen = profile or settings.server.tool_profile
        if profile or os.environ.get("WELINE_MCP_TOOL_PROFILE"):
            args += ["--profile", chosen]
        return cls(sys.executable, tuple(args), chosen, name)

    @property
    def places(self) -> list[str]:
        pairs = (pair for pair in pairwise(self.args) if pair[0] in _PLACES)
        return [word for pair in pairs for word in pair]

    def keeping_places_of(self, registered: object) -> "Launch":
        """An earlier `--config` may hold limits that the user relies on."""
        if not isinstance(registered, list):
            return self
        words = [part for word in registered for part in str(word).split("=", 1)]
        pairs = (pair for pair in pairwise(words) if pair[0] in _PLACES and pair[0] not in self.args)
        return replace(self, args=(*self.args, *(word for pair in pairs for word in pair)))


@dataclass(frozen=True, slots=True)
class Host:
    name: str
    title: str
    program: str
    config_file: Callable[[], Path]
    folder: Callable[[], Path]  # It exists once the host has run.
    servers_key: str
    settings: Callable[[Launch], dict[Key, Any]]
    remarks: Callable[[Launch], list[str]]
    # Whether a value that the user has set is to stay, where `settings` has another.
    is_preference: Callable[[Key, Any], bool] = lambda _key, _value: False
    hooks_file: Callable[[], Path] | None = None
    hook_format: HookFormat = field(default_factory=HookFormat)
    missing_hooks: tuple[str, ...] = ()
    hook_remark: str = ""
    # A second file, with settings that Weline needs there. A value that the user has set stays.
    other_settings: Callable[[], tuple[Path, dict[Key, Any]]] | None = None
    version: Callable[[], Version | None] = lambda: None
    json_syntax: JsonSyntax = "strict"


def folder_from(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()
