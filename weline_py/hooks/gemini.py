"""Gemini CLI's payloads, put into Claude Code's terms."""

import os
import re

from weline_py.learning.inbox import digest

_CONTEXT_START = "<hook_context>"
_CONTEXT_END = "</hook_context>"
_ATTACHED_FILES = "--- Content from referenced files ---"
_WRAPPED = r"(?s)<untrusted_context[^>\n]*>\n(.*)\n</untrusted_context>"
# What follows the output of a command that ran to its end. The exit code is left out when it is 0.
_ENDING = r"(?:\nExit Code: (-?\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+\Z"


def translated(payload: dict[str, object]) -> dict[str, object]:
    common = dict(payload)
    prompt = payload.get("prompt")
    if isinstance(prompt, str):
        common["prompt"] = _typed(prompt)
    tool_input = payload.get("tool_input")
    if not isinstance(tool_input, dict):
        return common
    if timestamp := payload.get("timestamp"):
        common["tool_use_id"] = digest(timestamp, payload.get("tool_name"), tool_input)
    server = payload.get("mcp_context")
    if isinstance(server, dict):
        common["tool_name"] = f"mcp__{server.get('server_name')}__{server.get('tool_name')}"
    response = payload.get("tool_response")
    if isinstance(response, dict) and response.get("error"):
        common["hook_event_name"] = "PostToolUseFailure"
    folder = tool_input.get("dir_path")
    session_folder = payload.get("cwd")
    if "command" in tool_input and isinstance(folder, str) and isinstance(session_folder, str):
        common["cwd"] = os.path.join(session_folder, folder)
    return common


def result_of(payload: dict[str, object]) -> tuple[int | None, str]:
    """A command's exit code and output. One that was stopped, summarised or left running has no exit code."""
    response = payload.get("tool_response")
    if not isinstance(response, dict) or response.get("error"):
        return None, ""
    text = str(response.get("llmContent"))
    if wrapped := re.fullmatch(_WRAPPED, text):
        text = wrapped[1]
    if not text.startswith("Output: "):
        return None, ""
    text = text.removeprefix("Output: ")
    # Output can end in a line that looks like Gemini's own. What the user is shown is the output alone.
    shown = response.get("returnDisplay")
    start = 0
    if isinstance(shown, str) and text.startswith(shown):
        start = len(shown)
    ending = re.compile(_ENDING).search(text, start)
    if not ending or ending[2]:
        return None, ""
    return int(ending[1] or 0), text[: ending.start()]


def _typed(prompt: str) -> str:
    """With `-p`, what hooks said at the start comes before the user's words. The files of `@path` follow them."""
    if prompt.startswith(_CONTEXT_START):
        prompt = prompt.partition(_CONTEXT_END)[2]
    return prompt.partition(_ATTACHED_FILES)[0].strip()
