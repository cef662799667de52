"""Install and uninstall: work out every file's new text first, then show it or write it."""

import difflib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts import codex, codex_plugin, hook_files
from weline_py.hosts.allow_rules import Allowance
from weline_py.hosts.claude import CLAUDE
from weline_py.hosts.documents import get, parse, read_text
from weline_py.hosts.hook_files import HookChange
from weline_py.hosts.host import Host, Launch
from weline_py.hosts.record_files import has_records, record_file
from weline_py.hosts.setups import Setup, has_plugin, installed, rules_record, uninstalled
from weline_py.hosts.strict_json import unreadable_files
from weline_py.hosts.table import HOSTS, host_named, is_present
from weline_py.platforms import current
from weline_py.storage import exclusive, private_folder
from weline_py.tools.calling import Answer

AGENTS_SNIPPET = """\
## Reading and changing code
Before you search or read files, call Weline's `get_edit_bundle` with the task, and as `hints` what you would grep for.
Make the whole change with one `apply_compact_edit`. Run tests with your own shell."""


class _Outcome(NamedTuple):
    host: Host
    lines: list[str]
    fields: dict[str, Any]
    error: WelineError | None = None


def may_offer_rules(data_dir: Path, name: str) -> bool:
    """Whether this install covers Claude Code, and Weline has given it no allow rules yet."""
    is_covered = name == CLAUDE.name or (not name and is_present(CLAUDE))
    return is_covered and not rules_record(data_dir).exists()


def install(
    data_dir: Path,
    name: str,
    launch: Launch,
    *,
    plugin: bool,
    hooks: bool,
    dry_run: bool,
    allow: Allowance | None = None,
) -> Answer:
    if allow and name not in ("", CLAUDE.name):
        message = "Only Claude Code takes allow rules. Run `learningctl install claude --allow reads`."
        raise WelineError(ErrorCode.VALIDATION_FAILED, message)
    if plugin and name != "codex":
        raise WelineError(
            ErrorCode.VALIDATION_FAILED, "Only Codex takes a plugin. Run `learningctl install codex --plugin`."
        )
    hosts = [host_named(name)] if name else list(filter(is_present, HOSTS.values()))
    if not hosts:
        raise WelineError(ErrorCode.NOT_FOUND, f"No host was found. Name one: `learningctl install {'|'.join(HOSTS)}`.")

    def setup_of(host: Host) -> Setup:
        setup = installed(data_dir, host, launch, plugin=plugin, hooks=hooks, allow=allow)
        warnings = [f"WARNING: {found.message} {found.fix}" for found in unreadable_files(host)]
        return replace(setup, remarks=[*warnings, *setup.remarks])

    outcomes = _carry_out(data_dir, hosts, setup_of, dry_run)
    closing = []
    if hooks and any(outcome.host.hooks_file for outcome in outcomes if not outcome.error):
        closing += [*hook_files.REMARKS, ""]
    if not dry_run and not all(outcome.error for outcome in outcomes):
        closing += ["Restart the host, then run `learningctl doctor`. If you like, add to AGENTS.md:\n", AGENTS_SNIPPET]
    return _answer(outcomes, dry_run, closing)


def uninstall(data_dir: Path, name: str, *, dry_run: bool) -> Answer:
    recorded = (host for host in HOSTS.values() if _may_be_installed(data_dir, host))
    hosts = [host_named(name)] if name else list(recorded)
    outcomes = _carry_out(data_dir, hosts, partial(uninstalled, data_dir), dry_run)
    no_record = f"{data_dir} has no record of an install. If one was made with --data-dir, give that again."
    closing = f"Your data stays in {data_dir}." if hosts else no_record
    return _answer(outcomes, dry_run, [closing])


def _may_be_installed(data_dir: Path, host: Host) -> bool:
    return has_records(record_file(data_dir, host)) or has_plugin(data_dir, host)


@contextmanager
def _naming_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WelineError(
            ErrorCode.STORAGE_FAILED, f"{error}. Check that path's permissions and free space."
        ) from error


def _carry_out(data_dir: Path, hosts: list[Host], setup_of: Callable[[Host], Setup], dry_run: bool) -> list[_Outcome]:
    """One host's failure does not stop the others."""
    outcomes = []
    for host in hosts:
        try:
            with _naming_failures():
                outcomes.append(_carry_out_one(data_dir, setup_of(host), dry_run))
        except WelineError as error:
            if len(hosts) == 1:
                raise
            fields = {"host": host.name, "path": str(host.config_file()), **Answer.of_error(error).structured()}
            outcomes.append(_Outcome(host, [f"{host.title}: ERROR {error}"], fields, error))
    return outcomes


def _carry_out_one(data_dir: Path, setup: Setup, dry_run: bool) -> _Outcome:
    path = setup.host.config_file()
    files = [(path, setup.now, setup.wanted), *((file, read_text(file), new) for file, new in setup.plugin.items())]
    files += [(other.path, other.now, other.wanted) for other in setup.others]
    changed = [str(file) for file, old, new in files if old != new]
    fields: dict[str, Any] = {"host": setup.host.name, "path": str(path), "changed": changed, "backup": None}
    fields["remarks"] = setup.remarks
    if changed:
        verb = "would change" if dry_run else "changed"
        lines = [f"{setup.host.title}: {verb} {', '.join(changed)}."]
    else:
        lines = [f"{setup.host.title}: nothing to change in {path}."]
    if dry_run:
        fields["diff"] = "".join(_diff(*file) for file in files)
        if fields["diff"]:
            lines.append(fields["diff"])
    elif backup := _write(data_dir, setup):
        fields["backup"] = str(backup)
        lines[0] += f" Backup: {backup}"
    return _Outcome(setup.host, [*lines, *setup.remarks], fields)


def _answer(outcomes: list[_Outcome], dry_run: bool, closing: list[str]) -> Answer:
    lines = [line for outcome in outcomes for line in (*outcome.lines, "")]
    text = "\n".join([*lines, *closing]).rstrip()
    fields = {"dry_run": dry_run, "hosts": [outcome.fields for outcome in outcomes]}
    failed = [outcome for outcome in outcomes if outcome.error]
    if failed:
        titles = ", ".join(outcome.host.title for outcome in failed)
        text += f"\n\nERROR: this failed for {len(failed)} of {len(outcomes)} hosts: {titles}. The cause is above."
        fields["error"] = failed[0].fields["error"]
    return Answer(text, lambda: fields, is_error=bool(failed))


def _diff(path: Path, old: str | None, new: str | None) -> str:
    """A diff without context lines or changes of JSON layout, since the user's other lines may hold secrets."""

    def lines_of(text: str | None) -> list[str]:
        if not text:
            return []
        if path.suffix != ".toml":
            text = json.dumps(parse(path, text), indent=2, separators=("", ": "))
        return text.splitlines()

    lines = difflib.unified_diff(lines_of(old), lines_of(new), str(path), str(path), n=0, lineterm="")
    return "".join(f"{line}\n" for line in lines)


def _write(data_dir: Path, setup: Setup) -> Path | None:
    """Returns the backup of the config file. Records come first and go last, so they know all that a file holds."""
    path = setup.host.config_file()
    record = setup.registration.text() if setup.registration else None
    changes = [HookChange(path, setup.now, setup.wanted, record_file(data_dir, setup.host), record), *setup.others]
    with exclusive(data_dir / "hosts" / "install.lock"):
        for change in changes:
            if read_text(change.path) != change.now:
                message = f"{change.path} has just changed. Close {setup.host.title}, and try again."
                raise WelineError(ErrorCode.HOST_CONFIG_INVALID, message)
        for file, text in setup.plugin.items():
            replace_file(file, text)
        for change in changes:
            if change.record:
                replace_file(change.record_path, change.record)
        backups = [_change_file(data_dir, change) for change in changes]
        for change in changes:
            if not change.record:
                change.record_path.unlink(missing_ok=True)
        if setup.host is codex.CODEX and not setup.plugin and not _names_marketplace(path, setup.wanted):
            shutil.rmtree(codex_plugin.plugin_folder(data_dir), ignore_errors=True)
    return backups[0]


def _change_file(data_dir: Path, change: HookChange) -> Path | None:
    if change.now == change.wanted:
        return None
    backup = None
    if change.now is not None:
        backup = data_dir / "hosts" / "backups" / f"{time.time_ns()}-{change.path.name.lstrip('.')}"
        replace_file(backup, change.now)
    if change.wanted is None:
        current.remove(os.path.realpath(change.path))  # A link that had no target before the install stays.
    else:
        replace_file(change.path, change.wanted)
    return backup


def _names_marketplace(path: Path, text: str | None) -> bool:
    """Codex cannot remove a plugin whose marketplace is gone."""
    return get(parse(path, text), ("marketplaces", codex_plugin.MARKETPLACE)) is not None


def replace_file(path: Path, text: str) -> None:
    """Writes a file atomically, unless it would lose its owner or a hard link that way. A symbolic link stays one."""
    target = Path(os.path.realpath(path))
    staged = private_folder(target.parent) / f".{target.name}.weline-{os.getpid()}"
    try:
        with open(current.open(staged, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(text.encode())
            file.flush()
            current.sync_descriptor(file.fileno())
        if not target.exists():
            current.rename(staged, target)
        elif _can_stand_in(staged.stat(), target.stat()):
            shutil.copymode(target, staged)
            current.rename(staged, target)
        else:
            staged.unlink()  # It has shown that the disk has room.
            _overwrite(target, text)
    finally:
        staged.unlink(missing_ok=True)


def _can_stand_in(new: os.stat_result, old: os.stat_result) -> bool:
    return old.st_nlink <= 1 and (new.st_uid, new.st_gid) == (old.st_uid, old.st_gid)


def _overwrite(path: Path, text: str) -> None:
    with path.open("r+b") as file:
        file.write(text.encode())
        file.truncate()
        file.flush()
        current.sync_descriptor(file.fileno())
