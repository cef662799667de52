"""Turn a hook's call into an event. Of a tool's output, only the end of a failed command's is kept."""

import os

from weline_py.hooks.call import Call
from weline_py.hooks.settings import HookSettings
from weline_py.learning import tool_events
from weline_py.learning.inbox import HOOK_EVENTS
from weline_py.redaction import redact


def is_recorded(call: Call, settings: HookSettings) -> bool:
    is_order = call.event == "UserPromptSubmit" and call.is_subagents
    return settings.collects and not is_order and not call.payload.get("do_not_learn")


def record(call: Call, settings: HookSettings) -> str:
    kind = HOOK_EVENTS[call.event]
    post = call.origin.post
    if kind == "user_prompt":
        prompt = redact(call.text("prompt"))
        return post(settings.data_dir, kind, "user", (moment_of(call), prompt), prompt)
    if kind not in ("tool_call", "tool_result"):
        return post(settings.data_dir, kind, "host", (moment_of(call), call.text("source") or call.text("agent_id")))
    command = redact(call.command, tool_events.COMMAND_LIMIT)
    data: dict[str, object] = {"tool": redact(call.tool, 200)}
    if kind == "tool_result" and command:
        data |= _result(call, settings)
    elif kind == "tool_result":
        data |= tool_events.edit_facts(call.edited_paths(), edits=call.edits and call.event == "PostToolUse")
    key = call.text("tool_use_id") or (moment_of(call), command, data)
    return post(settings.data_dir, kind, "host", key, command, **data)


def moment_of(call: Call) -> object:
    """Tells a repeated prompt from a replayed one. Claude Code names no turn, but its transcript grows."""
    if call.dialect == "gemini" and call.text("timestamp"):
        return call.text("timestamp")
    transcript = call.text("transcript_path")
    if call.origin.turn or not os.path.isfile(transcript):
        return call.origin.turn
    return os.path.getsize(transcript)


def _result(call: Call, settings: HookSettings) -> dict[str, object]:
    response = call.payload.get("tool_response")
    folder = call.folder
    facts: dict[str, object] = {}
    exit_code = None
    output = response if isinstance(response, str) else ""
    has_failed = False
    if call.dialect == "cursor":
        from weline_py.hooks import cursor

        exit_code, output, has_failed = cursor.result_of(call.payload)
    elif call.dialect == "gemini":
        from weline_py.hooks import gemini

        exit_code, output = gemini.result_of(call.payload)
    elif call.event == "PostToolUseFailure":
        is_interrupt = bool(call.payload.get("is_interrupt"))
        exit_code, output = tool_events.claude_failure(call.text("error"), is_interrupt=is_interrupt)
    elif isinstance(response, dict):
        exit_code, output = tool_events.claude_result(call.input, response)
    elif settings.reads_transcript and call.origin.agent == "codex":
        from weline_py.hooks.transcript import read_result

        exit_code, place, facts["read_only"] = read_result(call.text("transcript_path"), call.text("tool_use_id"))
        folder = place or folder
    if call.text("permission_mode") == "plan":
        facts["read_only"] = True
    root = call.origin.root
    return facts | tool_events.command_facts(call.command, exit_code, output, folder, root, has_failed=has_failed)
