"""Every setting and its default. `config.example.yaml` says what each is for."""

from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Literal

MIB = 1024 * 1024
Profile = Literal["default", "full"]


def default_data_dir() -> Path:
    # Hosts pass HOME to both servers and hooks, but not XDG variables.
    return Path.home() / ".learning-mcp"


@dataclass(frozen=True)
class ServerSettings:
    result_format: Literal["auto", "text", "structured"] = "auto"
    response_prefix: bool = True
    tool_profile: Profile = "default"


@dataclass(frozen=True)
class IndexSettings:
    max_file_bytes: int = 2 * MIB
    excluded_paths: tuple[str, ...] = ()
    history_commits: int = 5000
    search_wait: timedelta = timedelta(seconds=20)


@dataclass(frozen=True)
class Check:
    """A command of the user's that runs after an edit to matching paths of one repository."""

    repository: Path
    command: tuple[str, ...]
    name: str = ""
    paths: tuple[str, ...] = ()
    timeout: timedelta = timedelta(seconds=60)


@dataclass(frozen=True)
class EditingSettings:
    enabled: bool = True
    ticket_ttl: timedelta = timedelta(minutes=10)
    lock_timeout_ms: int = 30_000
    max_operations: int = 500
    max_files: int = 200
    max_file_bytes: int = 8 * MIB
    max_total_bytes: int = 32 * MIB
    allowed_roots: tuple[str, ...] = ()
    denied_paths: tuple[str, ...] = ()
    journal_retention: timedelta = timedelta(days=30)
    journal_max_bytes: int = 512 * MIB
    checks: tuple[Check, ...] = ()


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=default_data_dir)
    server: ServerSettings = ServerSettings()
    index: IndexSettings = IndexSettings()
    editing: EditingSettings = EditingSettings()
    # Not themselves settings: where these were read from, and the keys there that have no effect.
    source: Path | None = field(default=None, metadata={"internal": True})
    inert_keys: tuple[str, ...] = field(default=(), metadata={"internal": True})
