"""Cursor, for all projects."""

from pathlib import Path
from typing import Any

from weline_py.hosts.host import Host, Key, Launch


def _settings(launch: Launch) -> dict[Key, Any]:
    entry = {"command": launch.command, "args": list(launch.args)}
    return {("mcpServers", launch.name, name): value for name, value in entry.items()}


def _folder() -> Path:
    return Path.home() / ".cursor"


CURSOR = Host(
    "cursor", "Cursor", "cursor", lambda: _folder() / "mcp.json", _folder, "mcpServers", _settings, lambda _: []
)
