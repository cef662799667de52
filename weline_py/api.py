"""The Python API: the tools, as methods."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from weline_py.config import load_settings
from weline_py.tools.calling import Caller
from weline_py.tools.table import tool_named
from weline_py.tools.toolbox import Toolbox

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Result:
    text: str  # What a model reads.
    data: dict[str, Any]  # What an MCP client gets as structured content.


class Project:
    """One git work tree. Every failure raises `WelineError`. Safe to share between threads."""

    def __init__(self, toolbox: Toolbox, root: Path) -> None:
        self._toolbox = toolbox
        self.root = root

    def get_bundle(self, task: str = "", **arguments: object) -> Result:
        """Takes the arguments of `get_edit_bundle`."""
        return self._call("get_edit_bundle", task=task, **arguments)

    def apply(self, plan: Mapping[str, object], **arguments: object) -> Result:
        """Takes the arguments of `apply_compact_edit`."""
        return self._call("apply_compact_edit", plan=plan, **arguments)

    def status(self, edit_id: str = "") -> Result:
        return self._call("get_edit_status", edit_id=edit_id)

    def rollback(self, edit_id: str) -> Result:
        return self._call("rollback_edit", edit_id=edit_id)

    def close(self) -> None:
        self._toolbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, name: str, **arguments: object) -> Result:
        given = {**arguments, "repository": str(self.root)}
        answer = self._toolbox.call(tool_named(name), given, Caller(patient=True))
        return Result(answer.text, answer.structured())


def open_project(path: StrPath = ".", *, config: StrPath | None = None, data_dir: StrPath | None = None) -> Project:
    """Open the git work tree that holds `path`."""
    toolbox = Toolbox(load_settings(Path(config) if config else None, Path(data_dir) if data_dir else None))
    return Project(toolbox, toolbox.open(Path(path)).workspace.root)
