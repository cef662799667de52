"""What one host's files should become, for an install or an uninstall. Nothing is written here."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from weline_py.errors import WelineError
from weline_py.hosts import allow_rules, codex, codex_plugin
from weline_py.hosts.allow_rules import Allowance, AllowRecord
from weline_py.hosts.claude import CLAUDE
from weline_py.hosts.documents import Table, command_line, edited, get, parse, read_text
from weline_py.hosts.hook_files import HookChange, hook_change, hook_groups, hooks_record, with_hooks
from weline_py.hosts.host import SERVER_NAME, Host, Key, Launch
from weline_py.hosts.record_files import hooks_record_file, record_file
from weline_py.hosts.registration import Registration

_ADDRESSES = ("url", "httpUrl", "serverUrl")
_PLUGIN_REMARK = f"If Codex has Weline's plugin, run: {codex_plugin.REMOVAL}"


@dataclass(frozen=True, slots=True)
class Setup:
    """The host's config file as it is and as it should be. None is no file."""

    host: Host
    now: str | None
    wanted: str | None
    registration: Registration | None
    remarks: list[str]
    others: tuple[HookChange, ...] = ()  # Of hooks, allow rules and other settings.
    plugin: dict[Path, str] = field(default_factory=dict)


def has_plugin(data_dir: Path, host: Host) -> bool:
    return host is codex.CODEX and codex_plugin.plugin_folder(data_dir).exists()


def uninstalled(data_dir: Path, host: Host) -> Setup:
    path = host.config_file()
    record = Registration.load(record_file(data_dir, host))
    now = _config_text(data_dir, host)
    key = (host.servers_key, SERVER_NAME)
    wanted = now
    if record:
        key = (host.servers_key, record.server_name)
        wanted = record.taken_back(path, now)
    remarks = []
    if get(parse(path, wanted), key) and record:
        remarks.append("Its entry for Weline was there before, or has a command of yours. That stays.")
    elif get(parse(path, wanted), key):
        remarks.append(f"Its entry for Weline stays: {data_dir} has no record of it. Was it installed with --data-dir?")
    elif record:
        ours = {written: value for written, _, value in record.changed}
        entry = get(parse(path, now), key)
        added = [".".join(setting[2:]) for setting, value in _leaves(entry, key) if ours.get(setting) != value]
        if added:
            remarks.append(
                f"Your own settings in Weline's entry go with it, and are in the backup: {', '.join(added)}."
            )
    if has_plugin(data_dir, host):
        remarks.append(_PLUGIN_REMARK)
    return _with_others(data_dir, Setup(host, now, wanted, None, remarks), {}, None, "none")


def installed(
    data_dir: Path, host: Host, launch: Launch, *, plugin: bool, hooks: bool, allow: Allowance | None = None
) -> Setup:
    """Without `allow`, the allow rules stay as they are."""
    path = host.config_file()
    folder = codex_plugin.plugin_folder(data_dir)
    key = (host.servers_key, launch.name)
    now = start = _config_text(data_dir, host)
    record = Registration.load(record_file(data_dir, host))
    entry = get(parse(path, now), key)
    launch = launch.keeping_places_of(command_line(entry))
    launch = replace(launch, host_version=host.version())
    if record and (record.server_name, record.is_plugin) != (launch.name, plugin):
        start = record.taken_back(path, now)
        record = None
    record = record or Registration(launch.name, plugin, start, start, [], [])
    document = parse(path, start)
    ours = {written: value for written, _, value in record.changed}
    if plugin:
        wishes = codex.WAIT_FOR_SERVERS | {key: None}
    else:
        wishes = _entry_settings(host, launch, document)
    present = {k: get(document, k) for k in wishes}
    theirs = {k: found for k, found in present.items() if found not in (None, wishes[k], ours.get(k))}
    settings = {k: value for k, value in wishes.items() if k not in theirs or not host.is_preference(k, theirs[k])}
    record, wanted = record.updated(path, start, settings)
    groups = hook_groups(host, launch) if hooks and host.hooks_file else {}
    remarks = list(host.remarks(launch))
    if groups and host.hook_remark:
        remarks.append(host.hook_remark)
    remarks += _remarks_on_users_values(theirs, settings)
    if not plugin:
        if has_plugin(data_dir, host):
            remarks.append(_PLUGIN_REMARK)
        return _with_others(data_dir, Setup(host, now, wanted, record, remarks), groups, launch, allow)
    if entry:
        remarks.append("The plugin takes the place of the entry in config.toml.")
    remarks.append(f"To turn the plugin on, run: {codex_plugin.activation(folder)}")
    files = codex_plugin.plugin_files(folder, launch, groups)
    return _with_hooks(data_dir, Setup(host, now, wanted, record, remarks, plugin=files), {})


def _entry_settings(host: Host, launch: Launch, document: Table) -> dict[Key, Any]:
    """The entry's settings, with None for each that would make the host take it for a remote server."""
    key = (host.servers_key, launch.name)
    settings = host.settings(launch)
    for name in _ADDRESSES:
        settings[*key, name] = None
    if get(document, (*key, "type")) != "stdio":
        settings.setdefault((*key, "type"), None)
    return settings


def _remarks_on_users_values(theirs: dict[Key, Any], written: dict[Key, Any]) -> list[str]:
    remarks = []
    for title, keys in (("Kept your", theirs.keys() - written.keys()), ("Replaced", theirs.keys() & written.keys())):
        if keys:
            names = [_setting_name(key, theirs[key]) for key in sorted(keys)]
            remarks.append(f"{title} {', '.join(names)}.")
    return remarks


def _setting_name(key: Key, value: object) -> str:
    """The setting's name for a message. A value may be a secret, so only that of the command is shown."""
    name = ".".join(key)
    if key[-1] == "command":
        return f"{name} (was {json.dumps(value)})"
    return name


def _config_text(data_dir: Path, host: Host) -> str | None:
    """The config's text, without Weline's hooks if the same file holds them. They go in last, and come out first."""
    path = host.config_file()
    text = read_text(path)
    if host.hooks_file and host.hooks_file() == path:
        return hook_change(path, text, hooks_record_file(data_dir, host, path), host.hook_format, {}).wanted
    return text


def _with_others(
    data_dir: Path, setup: Setup, groups: dict[str, dict[str, Any]], launch: Launch | None, allow: Allowance | None
) -> Setup:
    """Adds the changes to hooks, allow rules and other settings. Without a launch, those changes remove them."""
    if setup.host is CLAUDE:
        return _with_hooks_and_rules(data_dir, setup, groups, launch, allow)
    setup = _with_hooks(data_dir, setup, groups)
    if setup.host.other_settings is None:
        return setup
    path, wishes = setup.host.other_settings()
    record_path = record_file(data_dir, setup.host).with_suffix(".settings.json")
    if launch is None:
        wishes = {}
    try:
        change = _settings_change(path, record_path, wishes)
    except (WelineError, OSError) as error:
        cause = error.message if isinstance(error, WelineError) else error
        return replace(setup, remarks=[*setup.remarks, f"WARNING: {path.name} is left as it is. {cause}"])
    return replace(setup, others=(*setup.others, change))


def _settings_change(path: Path, record_path: Path, wishes: dict[Key, Any]) -> HookChange:
    now = read_text(path)
    record = Registration.load(record_path)
    if not wishes:
        restored = record.taken_back(path, now) if record else now
        return HookChange(path, now, restored, record_path, None)
    record = record or Registration("", False, now, now, [], [])
    ours = {written: value for written, _, value in record.changed}
    document = parse(path, now)
    settings = {key: value for key, value in wishes.items() if get(document, key) in (None, ours.get(key))}
    record, wanted = record.updated(path, now, settings)
    return HookChange(path, now, wanted, record_path, record.text())


def _with_hooks_and_rules(
    data_dir: Path, setup: Setup, groups: dict[str, dict[str, Any]], launch: Launch | None, allow: Allowance | None
) -> Setup:
    """One file holds both. The rules go in last, and come out first."""
    path = CLAUDE.folder() / "settings.json"
    now = read_text(path)
    record_path = rules_record(data_dir)
    record = AllowRecord.load(record_path)
    present = []
    without_rules = now
    if record:
        present = record.still_in(path, now)
        without_rules = record.taken_back(path, now)
    hooks = hook_change(path, without_rules, hooks_record_file(data_dir, CLAUDE, path), CLAUDE.hook_format, groups)
    if launch is None:
        rules = [] if allow else present
    elif allow:
        rules = allow_rules.rules_for(launch, allow)
    else:
        rules = allow_rules.renamed(present, launch)
    new = allow_rules.with_rules(path, hooks.wanted, rules)
    wanted = new.after if new else hooks.wanted
    if new and new.added == present and hooks.wanted == without_rules:
        wanted = now  # Else they would move behind the rules that the user has added since.
    remarks = [allow_rules.remark_on(path, wanted, launch)] if launch else []
    new_record = new.text() if new else None
    change = HookChange(path, now, wanted, record_path, new_record)
    return replace(setup, others=(replace(hooks, now=now, wanted=now), change), remarks=setup.remarks + remarks)


def rules_record(data_dir: Path) -> Path:
    return record_file(data_dir, CLAUDE).with_suffix(".allow.json")


def _with_hooks(data_dir: Path, setup: Setup, groups: dict[str, dict[str, Any]]) -> Setup:
    host = setup.host
    if host.hooks_file is None:
        return setup
    path = host.hooks_file()
    now = read_text(path)
    record = hooks_record_file(data_dir, host, path)
    if path != host.config_file():
        return replace(setup, others=(hook_change(path, now, record, host.hook_format, groups),))
    # The file is written once, as the config file. For the hooks, only their record is left to write.
    if not groups:
        return replace(setup, now=now, others=(HookChange(path, now, now, record, None),))
    start = setup.wanted
    if now != setup.now:
        # Hooks that are there stay in their place, with the comments in them.
        servers = (host.servers_key,)
        start = edited(path, now, {servers: get(parse(path, setup.wanted), servers)})
    wanted = with_hooks(path, start, host.hook_format, groups)
    change = HookChange(path, now, now, record, hooks_record(path, setup.wanted, wanted))
    return replace(setup, now=now, wanted=wanted, others=(change,))


def _leaves(value: Any, key: Key) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*key, name))
    elif value is not None:
        yield key, value
