"""Weline and its peers behind one protocol: MCP servers on stdio, run as black boxes."""

import hashlib
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.client import SERVER, Server, private_environment, text_of


@dataclass(frozen=True)
class Contender:
    """In `serve`, `index` and `arguments`, {repository} and {task} are filled in."""

    name: str
    serve: list[str]
    tool: str
    arguments: dict[str, Any]
    index: list[str] = field(default_factory=list)  # For a server that does not index on its first search.
    stores: str = ""  # Its folder in the repository, if it keeps one there.
    edits: bool = False  # It has `apply_compact_edit`.
    answer_bytes: list[int] = field(default_factory=list)  # An empty answer is quick, so sizes are reported.

    def build_index(self, root: Path, home: Path) -> None:
        command = [_filled(word, root) for word in self.index]
        subprocess.run(command, cwd=root, env=private_environment(home), check=True, capture_output=True, input=b"")

    def start(self, root: Path, home: Path) -> Server:
        return Server(root, home, [_filled(word, root) for word in self.serve], name="codex")

    def search(self, server: Server, root: Path, task: str) -> None:
        result = server.call(self.tool, **{key: _filled(value, root, task) for key, value in self.arguments.items()})
        _succeeded(result)
        self.answer_bytes.append(len(text_of(result).encode()))


WELINE = Contender("Weline", [SERVER], "get_edit_bundle", {"task": "{task}"}, edits=True)


def load_peers(file: str) -> list[Contender]:
    return [Contender(name, **fields) for name, fields in json.loads(Path(file).read_bytes()).items()]


def plan_for(root: Path, paths: list[str], old: str, new: str) -> dict[str, object]:
    """With the guards that the PHP program demands."""
    guards = {path: hashlib.sha256((root / path).read_bytes()).hexdigest() for path in paths}
    change = {"kind": "replace_text", "search": old, "replacement": new}
    return {"operations": [{**change, "path": path, "expected_file_sha256": guard} for path, guard in guards.items()]}


def apply(server: Server, root: Path, plan: dict[str, object]) -> None:
    _succeeded(server.call("apply_compact_edit", repository=str(root), plan=plan))


def _succeeded(result: dict[str, Any]) -> None:
    if result.get("isError"):
        raise RuntimeError(text_of(result)[:1000])


def _filled(value: Any, root: Path, task: str = "") -> Any:
    return value.replace("{repository}", str(root)).replace("{task}", task) if isinstance(value, str) else value
