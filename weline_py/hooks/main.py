"""`learningctl hook EVENT`. Whatever happens, it ends with status 0: to a host, 2 means "block the user"."""

import json
import os
import sys
import time

from weline_py import mailbox
from weline_py.hooks import background, debug
from weline_py.hooks.answers import answer_of
from weline_py.hooks.call import Call, calls_in
from weline_py.hooks.recording import is_recorded, record
from weline_py.hooks.repository import input_with_repository
from weline_py.hooks.settings import HookSettings, Places
from weline_py.learning.inbox import PROBLEM_FILE, STORE_FILE
from weline_py.redaction import redact

_ROUTING = (
    "Weline keeps an index of this repository. For a coding task, call its get_edit_bundle with task and hints before "
    "you search or read files, and make the whole change with one apply_compact_edit.\n"
)
_STARTS = ("SessionStart", "SubagentStart")
_FLAGS = ("--json", "--strict", "--inject-project-rules", "--inject-project-context")


def run(words: list[str]) -> int:
    """`words` are all the arguments but `hook`."""
    options, unknown = _options(words)
    folder = ""
    try:
        places = Places(options["--config"], options["--data-dir"])
        folder = places.home_folder()
        if unknown:
            advice = "Run `learningctl install` to write the hooks anew."
            raise ValueError(f"{unknown[0]} is not an option of a hook. {advice}")
        settings = HookSettings.load(places)
        folder = settings.data_dir
        settings.profile = options["--profile"] or settings.profile
        if settings.debug_log:
            debug.start(folder)
        debug.log(__name__, f"Running the hook {options['event']}")
        answer = _handle(
            settings, options["event"], options["--host"], options["--server-name"], as_json="--json" in words
        )
        if answer:
            print(json.dumps(answer), flush=True)  # As ASCII, which is the same in every code page.
    except Exception as error:
        is_strict = "--strict" in words
        _report(folder or os.path.expanduser("~/.learning-mcp"), error, aloud=is_strict)
        return int(is_strict)
    return 0


def _options(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The event and each option's value, and the words that are neither."""
    rest = []
    for word in words:
        if word.startswith("--"):
            rest += word.split("=", 1)
        else:
            rest.append(word)
    options = {"event": "", "--host": "", "--server-name": "weline", "--profile": "", "--config": "", "--data-dir": ""}
    unknown = []
    while rest:
        word = rest.pop(0)
        if word.startswith("--") and word in options and rest:
            options[word] = rest.pop(0)
        elif not options["event"] and not word.startswith("-"):
            options["event"] = word
        elif word not in _FLAGS:
            unknown.append(word)
    return options, unknown


def _handle(
    settings: HookSettings, event: str, host: str, server_name: str, *, as_json: bool
) -> dict[str, object] | None:
    payload = _payload(settings.max_event_bytes)
    # The variable marks Weline's own `codex exec`.
    calls = []
    if not os.environ.get("WELINE_MCP_CODEX_DEPTH"):
        calls = calls_in(payload, event, host)
    event_ids = [record(call, settings) for call in calls if is_recorded(call, settings)]
    answer: dict[str, object] = {}
    if calls:
        background.follow(calls[0], settings)
        answer = _answer(calls, settings, server_name)
    if as_json:
        answer |= {"recorded": bool(event_ids), "event_id": next(iter(event_ids), None)}
    return answer


def _answer(calls: list[Call], settings: HookSettings, server_name: str) -> dict[str, object]:
    first = calls[0]
    context = ""
    notices: list[str] = []
    if first.event in _STARTS and first.takes_context:
        context = _ROUTING
    for call in calls:
        own_context, own_notices = _injected(call, settings)
        if own_context and len(calls) > 1:
            context += f"# Only for the repository {call.origin.root}\n"
        context += own_context
        notices += own_notices
    return answer_of(first, context, notices, input_with_repository(first, server_name))


def _injected(call: Call, settings: HookSettings) -> tuple[str, list[str]]:
    """The context for the model, and the notices for the user."""
    has_store = os.path.exists(f"{settings.data_dir}/{STORE_FILE}")
    may_advise = call.takes_advice and has_store and call.command and not call.only_reads
    if not (may_advise or call.takes_context):
        return "", []
    try:
        from weline_py.hooks.injection import injection_for

        injection = injection_for(call, settings)
    except Exception as error:
        _report(settings.data_dir, error, aloud=False)
        return "", []
    return injection.context, injection.notices


def _payload(limit: int) -> dict[str, object]:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        while sys.stdin.buffer.read(1 << 20):  # Or the host's write fails.
            pass
        raise ValueError(f"A payload of over {limit} bytes was skipped. Raise collector.max_event_bytes to keep such.")
    payload = json.loads(data)  # From bytes, so neither the code page nor a BOM matters.
    if not isinstance(payload, dict):
        raise ValueError("A hook's input must be one JSON object.")
    return payload


def _report(folder: str, error: Exception, *, aloud: bool) -> None:
    """For `doctor`."""
    debug.log(__name__, "A hook failed", exc_info=True)
    message = str(error)
    if isinstance(error, json.JSONDecodeError):
        message = f"Its input is not JSON: {error}"
    message = redact(message, 600)
    try:
        if aloud:
            print(f"ERROR {message}", file=sys.stderr, flush=True)
        mailbox.write_whole(f"{folder}/{PROBLEM_FILE}", json.dumps({"at": time.time(), "message": message}))
    except (OSError, ValueError):
        debug.log(__name__, "Cannot store the failure", exc_info=True)
