"""Turn a hook's call into an event. Of a tool's output, only the end of a failed command's is kept."""

import os

from weline_py.hooks.call import Call
from weline_py.hooks.settings import HookSettings
from weline_py.learning.inbox import HOOK_EVENTS
from weline_py.redaction import redact

_COMMAND_LIMIT, _OUTPUT_LIMIT = 2000, 2000


def record(call: Call, settings: HookSettings) -> str:
    kind, post = HOOK_EVENTS[call.event], call.origin.post
    if kind == "user_prompt":
        prompt = redact(call.text("prompt"))
        return post(settings.data_dir, kind, "user", (moment_of(call), prompt), prompt)
    if kind not in ("tool_call", "tool_result"):
        return post(settings.data_dir, kind, "host", (moment_of(call), call.text("source")))
    command = redact(call.command, _COMMAND_LIMIT)
    data: dict[str, object] = {"tool": redact(call.tool, 200)}
    if kind == "tool_result" and command:
        data |= _result(call, settings)
    elif kind == "tool_result":
        data |= {
            "edits": call.edits and call.event == "PostToolUse",
            "paths": [redact(path) for path in call.edited_paths()[:50]],
        }
    key = call.text("tool_use_id") or (moment_of(call), command, data)
    return post(settings.data_dir, kind, "host", key, command, **data)


def moment_of(call: Call) -> object:
    """Tells a repeated prompt from a replayed one. Claude Code names no turn, but its transcript grows."""
    if call.origin.turn or not os.path.isfile(transcript := call.text("transcript_path")):
        return call.origin.turn
    return os.path.getsize(transcript)


def _result(call: Call, settings: HookSettings) -> dict[str, object]:
    response, folder, facts = call.payload.get("tool_response"), call.folder, dict[str, object]()
    exit_code, output = None, response if isinstance(response, str) else ""
    if call.event == "PostToolUseFailure":
        first, _, output = call.text("error").partition("\n")
        code = first.removeprefix("Exit code ").strip()
        exit_code = int(code) or None if code.isdecimal() and not call.payload.get("is_interrupt") else None
    elif isinstance(response, dict):
        # Claude Code reports a failure with the other event, unless it has explained the exit code away.
        doubts = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
        is_sure = "stdout" in response and not (any(map(response.get, doubts)) or call.input.get("run_in_background"))
        stated = response.get("exit_code")
        exit_code, output = stated if type(stated) is int else 0 if is_sure else None, str(response.get("stderr") or "")
    elif settings.reads_transcript and call.origin.agent == "codex":
        from weline_py.hooks.transcript import read_result

        exit_code, place, facts["read_only"] = read_result(call.text("transcript_path"), call.text("tool_use_id"))
        folder = place or folder
    if call.text("permission_mode") == "plan":
        facts["read_only"] = True
    facts |= {"exit_code": exit_code, "folder": redact(call.from_root(folder))}
    return facts | ({"output": redact(output.replace(f"{call.origin.root}/", ""), _OUTPUT_LIMIT)} if exit_code else {})
