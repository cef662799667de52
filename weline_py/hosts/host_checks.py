"""Whether a host will really get Weline's tools."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from weline_py.config import Settings
from weline_py.errors import ErrorCode
from weline_py.hosts import codex, codex_plugin
from weline_py.hosts.codex_version import Version, is_too_old, spelled
from weline_py.hosts.documents import Table, command_line, get, parse, read_text
from weline_py.hosts.findings import Finding
from weline_py.hosts.host import SERVER_NAME, Host, Launch
from weline_py.hosts.obstacles import obstacles
from weline_py.hosts.probe import probe
from weline_py.hosts.record_files import record_file
from weline_py.hosts.registration import Registration
from weline_py.hosts.strict_json import unreadable_files
from weline_py.tools.table import tools_of


def check_host(settings: Settings, host: Host) -> Iterator[Finding]:
    path = host.config_file()
    fix = f"Run `learningctl install {host.name}`."
    record = Registration.load(record_file(settings.data_dir, host))
    name = record.server_name if record else SERVER_NAME
    document = parse(path, read_text(path), [(host.servers_key, name)])
    yield from unreadable_files(host)
    entry = get(document, (host.servers_key, name))
    may_be_plugin = host is codex.CODEX and entry is None
    if may_be_plugin:
        entry = _plugin_entry(settings, name)
    if may_be_plugin and entry:
        fix = "Run `learningctl install codex --plugin`, and the command that it prints."
        if not get(document, ("plugins", f"{codex_plugin.PLUGIN}@{codex_plugin.MARKETPLACE}", "enabled")):
            activation = codex_plugin.activation(codex_plugin.plugin_folder(settings.data_dir))
            yield Finding(host.title, "problem", "The plugin is written, but not turned on.", f"Run: {activation}")
    if not isinstance(entry, dict):
        yield Finding(host.title, "note", f"Weline is not registered in {path}.", fix)
        return
    command, *arguments = command_line(entry) or [None]
    variables = entry.get("env") or entry.get("environment")
    result = probe({"command": command, "args": arguments, "env": variables})
    missing = [tool.name for tool in tools_of("default") if tool.name not in result.tools]
    if result.failure or missing:
        cause = result.failure or f"it lacks {', '.join(missing)}"
        own_fix = fix
        if ErrorCode.CONFIG_INVALID in cause:
            own_fix = "Correct that file."
        elif cause.startswith("no answer in"):
            own_fix = f"If the machine is busy, try again later. Otherwise: {fix}"
        yield Finding(host.title, "problem", f"`{command}` does not work: {cause}", own_fix)
    else:
        yield Finding(host.title, "ok", f"It starts, with {len(result.tools)} tools. {result.health}")
    if host is not codex.CODEX:
        if entry.get("enabled") is False or entry.get("disabled") is True:
            yield Finding(host.title, "note", f"Weline is turned off in {path}.", "Turn it on there, to use it.")
        yield from obstacles(settings, host, document, name)
        return
    version = host.version()
    yield from _codex_version(settings, entry, version)
    if unset := _unset(document, entry, replace(Launch.of(settings, "default"), host_version=version)):
        message = f"Tools may be hidden, cut short or refused. Missing or changed: {', '.join(unset)}."
        yield Finding(host.title, "problem", message, fix)


def _codex_version(settings: Settings, entry: Table, version: Version | None) -> Iterator[Finding]:
    title = codex.CODEX.title
    if version is None:
        yield Finding(title, "note", f"{codex.UNKNOWN_VERSION} {codex.UNKNOWN_ROOTS}", "Put `codex` on PATH.")
        return
    if not is_too_old(version):
        yield Finding(title, "ok", f"{spelled(version)} states its sandbox mode. {codex.UNKNOWN_ROOTS}")
        return
    if settings.editing.allow_unknown_sandbox:
        consequence = "With editing.allow_unknown_sandbox, even such a session can write."
        yield Finding(title, "note", f"{codex.too_old(version)} {consequence}", codex.UPGRADE)
    else:
        yield Finding(title, "problem", f"{codex.too_old(version)} So every write is refused.", codex.UPGRADE)
    if approved := _approved_writers(entry):
        message = f"These write, and are approved although this Codex cannot be confined: {', '.join(approved)}."
        fix = "Upgrade Codex. Or run `learningctl install codex`, and remove any approval that you set yourself."
        yield Finding(title, "problem", message, fix)


def _approved_writers(entry: Table) -> list[str]:
    default = entry.get("default_tools_approval_mode")
    writers = [tool.name for tool in tools_of("default") if not tool.read_only]
    return [name for name in writers if (get(entry, ("tools", name, "approval_mode")) or default) == "approve"]


def _plugin_entry(settings: Settings, name: str) -> Any:
    path = codex_plugin.plugin_folder(settings.data_dir) / codex_plugin.SERVERS_FILE
    return get(parse(path, read_text(path)), ("mcpServers", name))


def _unset(document: Table, entry: Table, launch: Launch) -> list[str]:
    defaults: dict[str, object] = {"enabled": True, "required": False}
    unset = [key[-1] for key, value in codex.WAIT_FOR_SERVERS.items() if get(document, key) != value]
    for key, value in codex.server_settings(launch).items():
        found = defaults.get(key[-1]) if get(entry, key) is None else get(entry, key)
        is_chosen = found is not None and codex.CODEX.is_preference(key, found)
        if found != value and not is_chosen and key[-1] not in ("command", "args"):
            unset.append(".".join(key))
    return unset
