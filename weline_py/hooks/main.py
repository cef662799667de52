"""`learningctl hook EVENT`. Whatever happens, it ends with status 0: to a host, 2 means "block the user"."""

import json
import os
import sys
import time

from weline_py import mailbox
from weline_py.hooks import background
from weline_py.hooks.call import Call, event_named
from weline_py.hooks.recording import record
from weline_py.hooks.settings import HookSettings, home_folder
from weline_py.learning.inbox import PROBLEM_FILE
from weline_py.redaction import redact

_VARIABLES = {"--config": "LEARNING_MCP_CONFIG", "--data-dir": "LEARNING_MCP_DATA_DIR"}
_ROUTING = (
    "Weline keeps an index of this repository. For a coding task, call its get_edit_bundle before you search or read "
    "files, and make the whole change with one apply_compact_edit.\n"
)
_FLAGS = ("--json", "--strict", "--inject-project-rules", "--inject-project-context")


def run(words: list[str]) -> int:
    """`words` are all the arguments but `hook`."""
    folder, status = "", 0
    try:
        event, host = _options(words)
        settings = HookSettings.load()
        folder = settings.data_dir
        answer = _handle(settings, event, host, as_json="--json" in words)
        if answer:
            print(json.dumps(answer), flush=True)
    except Exception as error:
        status = int("--strict" in words)
        _report(folder or home_folder(), error, aloud=bool(status))
    return status


def _options(words: list[str]) -> tuple[str, str]:
    rest = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    event, host, unknown = "", "", []
    while rest:
        word = rest.pop(0)
        if word in _VARIABLES and rest:
            os.environ[_VARIABLES[word]] = os.path.abspath(os.path.expanduser(rest.pop(0)))
        elif word == "--host" and rest:
            host = rest.pop(0)
        elif not event and not word.startswith("-"):
            event = word
        elif word not in _FLAGS:
            unknown.append(word)
    if unknown:
        raise ValueError(f"{unknown[0]} is not an option of a hook. Run `learningctl install` to write the hooks anew.")
    return event, host


def _handle(settings: HookSettings, event: str, host: str, *, as_json: bool) -> dict[str, object] | None:
    payload = _payload(settings.max_event_bytes)
    # The variable marks Weline's own `codex exec`.
    call = None if os.environ.get("WELINE_MCP_CODEX_DEPTH") else Call.of(event_named(payload, event), host, payload)
    event_id, context = "", ""
    if call:
        if settings.collects and not payload.get("do_not_learn"):
            event_id = record(call, settings)
        background.follow(call, settings)
        context = _ROUTING * (call.event == "SessionStart")
        try:
            context += _context(call, settings)
        except Exception as error:
            _report(settings.data_dir, error, aloud=False)
    answer: dict[str, object] = {}
    if call and context:
        answer["hookSpecificOutput"] = {"hookEventName": call.event, "additionalContext": context}
    return answer | {"recorded": bool(event_id), "event_id": event_id or None} if as_json else answer


def _context(call: Call, settings: HookSettings) -> str:
    has_store = os.path.exists(f"{settings.data_dir}/learning.sqlite")
    may_advise = call.event == "PreToolUse" and has_store and call.command and not call.only_reads
    if not (may_advise or call.event in ("SessionStart", "UserPromptSubmit")):
        return ""
    from weline_py.hooks.injection import context_for

    return context_for(call, settings)


def _payload(limit: int) -> dict[str, object]:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        while sys.stdin.buffer.read(1 << 20):  # Or the host's write fails.
            pass
        raise ValueError(f"A payload of over {limit} bytes was skipped. Raise collector.max_event_bytes to keep such.")
    payload = json.loads(data)
    if not isinstance(payload, dict):
        raise ValueError("A hook's input must be one JSON object.")
    return payload


def _report(folder: str, error: Exception, *, aloud: bool) -> None:
    """For `doctor`."""
    message = redact(f"Its input is not JSON: {error}" if isinstance(error, json.JSONDecodeError) else str(error), 600)
    try:
        if aloud:
            print(f"ERROR {message}", file=sys.stderr, flush=True)
        mailbox.write_whole(f"{folder}/{PROBLEM_FILE}", json.dumps({"at": time.time(), "message": message}))
    except (OSError, ValueError):
        return
