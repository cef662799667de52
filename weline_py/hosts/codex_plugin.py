"""The same settings as a Codex plugin, in a marketplace of its own."""

import json
import shlex
from pathlib import Path
from typing import Any

from weline_py.hosts.codex import server_settings
from weline_py.hosts.documents import put
from weline_py.hosts.host import Launch
from weline_py.version import VERSION

MARKETPLACE, PLUGIN = "weline-local", "weline"
SERVERS_FILE = f"plugins/{PLUGIN}/.mcp.json"
HOOKS_FILE = f"plugins/{PLUGIN}/hooks/hooks.json"
REMOVAL = f"codex plugin remove {PLUGIN}@{MARKETPLACE} && codex plugin marketplace remove {MARKETPLACE}"


def plugin_folder(data_dir: Path) -> Path:
    return data_dir / "hosts" / "codex-plugin"


def plugin_files(folder: Path, launch: Launch, hooks: dict[str, dict[str, Any]]) -> dict[Path, str]:
    server: dict[str, Any] = {}
    for key, value in server_settings(launch).items():
        put(server, key, value)
    listing = {"name": PLUGIN, "source": {"source": "local", "path": f"./plugins/{PLUGIN}"}}
    documents = {
        ".agents/plugins/marketplace.json": {"name": MARKETPLACE, "plugins": [listing]},
        f"plugins/{PLUGIN}/.codex-plugin/plugin.json": {"name": PLUGIN, "version": VERSION},
        SERVERS_FILE: {"mcpServers": {launch.name: server}},
        HOOKS_FILE: {"hooks": {event: [group] for event, group in hooks.items()}},
    }
    return {folder / path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


def activation(folder: Path) -> str:
    return f"codex plugin marketplace add {shlex.quote(str(folder))} && codex plugin add {PLUGIN}@{MARKETPLACE}"
