"""Cursor's payloads, put into Claude Code's terms. Cursor sends the same ones to the hooks of Claude Code."""

import json
import os

from weline_py.hooks import debug
from weline_py.learning.tool_events import local_path

_EXIT_CODE = "Command failed with exit code "


def translated(payload: dict[str, object]) -> list[dict[str, object]]:
    """One payload for each folder that the event may belong to, the likeliest first."""
    tool_input = _object_in(payload.get("tool_input"))
    if "path" in tool_input:
        tool_input.setdefault("file_path", tool_input["path"])
    path = tool_input.get("file_path")
    if isinstance(path, str):
        tool_input["file_path"] = local_path(path)
    common = payload | {
        "session_id": payload.get("conversation_id") or payload.get("session_id"),
        "turn_id": _turn_of(payload),
        "tool_name": _tool_named(str(payload.get("tool_name") or "")),
        "tool_input": tool_input,
    }
    return [common | {"cwd": folder} for folder in _folders(payload, tool_input)]


def result_of(payload: dict[str, object]) -> tuple[int | None, str, bool]:
    """A command's exit code and output, and whether Cursor says that it failed."""
    if "failure_type" not in payload and "error_message" not in payload:
        result = _object_in(payload.get("tool_output"))
        output = "\n".join(str(result[name]) for name in ("output", "stdout", "stderr") if result.get(name))
        exit_code = result.get("exitCode")
        if type(exit_code) is not int or exit_code < 0:
            return None, output, False
        return exit_code, output, False
    # A command that was refused, stopped or timed out has shown nothing about itself.
    if payload.get("failure_type") != "error" or payload.get("is_interrupt"):
        return None, "", False
    message = str(payload.get("error_message") or "")
    code = message.partition("\n")[0].removeprefix(_EXIT_CODE).strip()
    if message.startswith(_EXIT_CODE) and code.isdecimal():
        return int(code) or None, message, True
    return None, message, True


def _turn_of(payload: dict[str, object]) -> object:
    """A session starts before its first turn."""
    if payload.get("hook_event_name") == "sessionStart":
        return ""
    return payload.get("generation_id")


def _tool_named(name: str) -> str:
    """Cursor leaves out the server's name."""
    if name.startswith("MCP:"):
        return "mcp__server__" + name.removeprefix("MCP:")
    return name


def _folders(payload: dict[str, object], tool_input: dict[str, object]) -> list[str]:
    listed = payload.get("workspace_roots")
    roots = []
    if isinstance(listed, list):
        roots = [local_path(root) for root in listed if root and isinstance(root, str)]
    path = tool_input.get("file_path")
    if isinstance(path, str) and os.path.isabs(path):
        holding = [root for root in roots if _holds(root, path)]
        if holding:
            return [max(holding, key=len)]
    for folder in (tool_input.get("working_directory"), tool_input.get("cwd"), payload.get("cwd")):
        if folder and isinstance(folder, str):
            return [os.path.join(*roots[:1], local_path(folder))]
    # A tool that names no folder ran in the first root, whether or not that is a repository.
    if payload.get("tool_name"):
        return roots[:1]
    return roots


def _holds(folder: str, path: str) -> bool:
    return os.path.normcase(path).startswith(os.path.normcase(os.path.join(folder, "")))


def _object_in(value: object) -> dict[str, object]:
    """Cursor sends some objects as JSON text."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            debug.log(__name__, "A field of Cursor's is not JSON", exc_info=True)
            return {}
    return dict(value) if isinstance(value, dict) else {}
