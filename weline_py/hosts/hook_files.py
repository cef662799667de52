"""Weline's hooks among the user's own, in a host's file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts.documents import edited, get, parse, read_text
from weline_py.hosts.hook_commands import hook_command, needs_powershell
from weline_py.hosts.hook_formats import HookFormat
from weline_py.hosts.host import SERVER_NAME, Host, Key, Launch

_OURS = "-m weline_py.cli hook "
REMARKS = [
    "Hooks record redacted prompts and commands in Weline's data folder. After a correction or a fixed failure they "
    "lead to model calls (by default `codex exec`, for Codex's own sessions), and to skill files in repositories.",
    "To turn those off, set `analysis.provider: none` and `knowledge.learning_skills.enabled: false`. "
    "`collector.enabled: false` records nothing, and `install --no-hooks` takes the hooks out.",
]


@dataclass(frozen=True, slots=True)
class HookChange:
    """A file's text now and as wanted, where None means no file.

    The record holds the file without and with the hooks, to restore it byte for byte.
    """

    path: Path
    now: str | None
    wanted: str | None
    record_path: Path
    record: str | None


def hook_groups(host: Host, launch: Launch) -> dict[str, dict[str, Any]]:
    """Weline's entry for each event, by the host's name for it."""
    events = host.hook_format.events
    return {name: _entry(host, launch, event) for event, name in events.items() if event not in host.missing_hooks}


def hook_change(
    path: Path, now: str | None, record_path: Path, form: HookFormat, groups: dict[str, dict[str, Any]]
) -> HookChange:
    """The change that puts these hooks into the file. Without groups, it takes Weline's hooks out."""
    record = parse(record_path, read_text(record_path))
    if record and record.get("after") == now:
        without = record.get("before")
    else:
        without = with_hooks(path, now, form, {})
    if not groups:
        return HookChange(path, now, without, record_path, None)
    wanted = with_hooks(path, now, form, groups)
    return HookChange(path, now, wanted, record_path, hooks_record(path, without, wanted))


def hooks_record(path: Path, before: str | None, after: str | None) -> str:
    return json.dumps({"version": 1, "path": str(path), "before": before, "after": after})


def own_commands(path: Path, form: HookFormat) -> list[str]:
    events = _events(path, read_text(path), form)
    entries = (entry for listed in events.values() for entry in listed)
    return [hook["command"] for entry in entries for hook in _own_in(entry)]


def _entry(host: Host, launch: Launch, event: str) -> dict[str, Any]:
    form = host.hook_format
    words = [launch.command, "-P", *_OURS.split(), event, "--host", host.name, *launch.places]
    if host.name == "claude" and launch.name != SERVER_NAME:
        words += ["--server-name", launch.name]
    if event == "UserPromptSubmit" and "--profile" in launch.args:
        words += ["--profile", launch.profile]
    command = hook_command(words, must_succeed=form.blocks_on_failure)
    hook = {"command": command, "timeout": form.timeout}
    if host.name == "claude" and needs_powershell(command):
        hook["shell"] = "powershell"
    if form.is_grouped:
        return {"hooks": [{"type": "command", **hook}]}
    return hook


def with_hooks(path: Path, text: str | None, form: HookFormat, groups: dict[str, dict[str, Any]]) -> str | None:
    if not groups and _OURS not in (text or ""):
        return text
    document = parse(path, text)
    events = _events(path, text, form)
    values: dict[Key, object] = {}
    if groups:
        values = {(name,): value for name, value in form.required.items() if name not in document}
    for event in dict.fromkeys([*events, *groups]):
        entries = _replaced(events.get(event, []), groups.get(event))
        if entries != events.get(event, []):
            values["hooks", event] = entries or None
    removed = {key[-1] for key, value in values.items() if value is None}
    # A file that must hold other keys must hold `hooks` too.
    if removed and not groups and not form.required and removed == set(get(document, ("hooks",))):
        values = {("hooks",): None}
    return edited(path, text, values)


def _replaced(entries: list[Any], ours: dict[str, Any] | None) -> list[Any]:
    """Ours keeps its place, or comes last: Codex forgets its trust in a hook that moves."""
    result = []
    unplaced = [ours] if ours else []
    for entry in entries:
        own = _own_in(entry)
        if not own:
            result.append(entry)
        elif others := [hook for hook in _hooks_in(entry) if hook not in own]:
            result.append(entry | {"hooks": others})
        else:
            result += [_with_timeout_of(own[0], new) for new in unplaced]
            unplaced = []
    return result + unplaced


def _with_timeout_of(installed: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    """A timeout that the user has raised stays."""
    (hook,) = _hooks_in(entry)
    timeout = installed.get("timeout")
    if not isinstance(timeout, int | float) or timeout <= hook["timeout"]:
        return entry
    raised = hook | {"timeout": timeout}
    return {"hooks": [raised]} if "hooks" in entry else raised


def _events(path: Path, text: str | None, form: HookFormat) -> dict[str, list[Any]]:
    needed = [("hooks", name) for name in form.events.values()]
    found = get(parse(path, text, needed), ("hooks",)) or {}
    if isinstance(found, dict):
        events = {name: entries for name, entries in found.items() if name not in form.options}
        if all(isinstance(entries, list) for entries in events.values()):
            return events
    raise WelineError(ErrorCode.HOST_CONFIG_INVALID, f"In {path}, `hooks` must hold a list for each event. Correct it.")


def _hooks_in(entry: object) -> list[Any]:
    """An entry is a group of hooks, or one hook."""
    if isinstance(entry, dict) and isinstance(entry.get("hooks"), list):
        return list(entry["hooks"])
    return [entry]


def _own_in(entry: object) -> list[dict[str, Any]]:
    return [hook for hook in _hooks_in(entry) if isinstance(hook, dict) and _OURS in str(hook.get("command"))]
