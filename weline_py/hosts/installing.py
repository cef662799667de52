"""Install and uninstall: work out every file's new text first, then show it or write it."""

import difflib
import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.hosts import codex, codex_plugin
from weline_py.hosts.documents import get, parse, read_text
from weline_py.hosts.host import SERVER_NAME, Host, Launch
from weline_py.hosts.registration import Registration
from weline_py.hosts.table import HOSTS, host_named, is_present
from weline_py.storage import exclusive, private_folder
from weline_py.tools.calling import Answer

AGENTS_SNIPPET = """\
## Reading and changing code
Call Weline's `get_edit_bundle` with the task before you search or read files.
Make the whole change with one `apply_compact_edit`. Run tests with your own shell."""


@dataclass(frozen=True, slots=True)
class Setup:
    """One host's config file as it is and as it should be. None is no file."""

    host: Host
    now: str | None
    wanted: str | None
    registration: Registration | None
    plugin: dict[Path, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def install(data_dir: Path, name: str, launch: Launch, *, plugin: bool, dry_run: bool) -> Answer:
    if plugin and name != "codex":
        raise WelineError("VALIDATION_FAILED", "Only Codex takes a plugin. Run `learningctl install codex --plugin`.")
    hosts = [host_named(name)] if name else list(filter(is_present, HOSTS.values()))
    if not hosts:
        raise WelineError("NOT_FOUND", f"No host was found. Name one: `learningctl install {'|'.join(HOSTS)}`.")
    closing = [] if dry_run else ["Restart the host, then run `learningctl doctor`. If you like, add to AGENTS.md:\n"]
    with _naming_failures():
        setups = [_installed(data_dir, host, launch, plugin) for host in hosts]
        return _carry_out(data_dir, setups, dry_run, [*closing, *[AGENTS_SNIPPET] * bool(closing)])


def uninstall(data_dir: Path, name: str, *, dry_run: bool) -> Answer:
    hosts = [host_named(name)] if name else [host for host in HOSTS.values() if _has_traces(data_dir, host)]
    with _naming_failures():
        setups = [_uninstalled(data_dir, host) for host in hosts]
        closing = f"Your data stays in {data_dir}." if setups else "`learningctl install` has added nothing."
        return _carry_out(data_dir, setups, dry_run, [closing])


def _has_traces(data_dir: Path, host: Host) -> bool:
    return record_file(data_dir, host).exists() or (
        host is codex.CODEX and codex_plugin.plugin_folder(data_dir).exists()
    )


@contextmanager
def _naming_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WelineError("STORAGE_FAILED", f"{error}. Check that path's permissions and free space.") from error


def record_file(data_dir: Path, host: Host) -> Path:
    """By the config file too: a host may have several homes."""
    place = hashlib.sha256(os.fsencode(host.config_file().resolve())).hexdigest()[:12]
    return data_dir / "hosts" / f"{host.name}-{place}.json"


def _uninstalled(data_dir: Path, host: Host) -> Setup:
    path, earlier = host.config_file(), Registration.load(record_file(data_dir, host))
    now = read_text(path)
    wanted, remarks = earlier.taken_back(path, now) if earlier else now, []
    if get(parse(path, wanted), (host.servers_key, earlier.server_name if earlier else SERVER_NAME)):
        remarks.append("It has an entry for Weline that was there before, or that you have changed. That stays.")
    if host is codex.CODEX and codex_plugin.plugin_folder(data_dir).exists():
        remarks.append(f"If Codex has Weline's plugin, run: {codex_plugin.REMOVAL}")
    return Setup(host, now, wanted, None, remarks=remarks)


def _installed(data_dir: Path, host: Host, launch: Launch, plugin: bool) -> Setup:
    """It starts from the file without an earlier install, so that a second one leaves nothing of the first."""
    bare, path, folder = _uninstalled(data_dir, host), host.config_file(), codex_plugin.plugin_folder(data_dir)
    settings = codex.WAIT_FOR_SERVERS if plugin else host.settings(launch)
    registration = Registration.of(path, bare.wanted, launch.name, settings)
    wanted, remarks = registration.after, host.remarks(launch)
    if bare.now and parse(path, bare.now) == parse(path, wanted):
        wanted = bare.now
    if plugin:
        remarks.append(f"To turn the plugin on, run: {codex_plugin.activation(folder)}")
    elif host is codex.CODEX and folder.exists():
        remarks.append(f"If Codex has Weline's plugin, run: {codex_plugin.REMOVAL}")
    return Setup(
        host, bare.now, wanted, registration, codex_plugin.plugin_files(folder, launch) if plugin else {}, remarks
    )


def _carry_out(data_dir: Path, setups: list[Setup], dry_run: bool, closing: list[str]) -> Answer:
    lines, results = [], []
    for setup in setups:
        path, is_changed = setup.host.config_file(), setup.now != setup.wanted
        backup = None if dry_run else _write(data_dir, setup)
        verb = "nothing to change in" if not is_changed else "would change" if dry_run else "changed"
        lines.append(f"{setup.host.title}: {verb} {path}.{f' Backup: {backup}' if backup else ''}")
        files = [(path, setup.now, setup.wanted), *((file, read_text(file), new) for file, new in setup.plugin.items())]
        diff = "".join(_diff(*file) for file in files)
        lines += [*[diff] * (dry_run and bool(diff)), *setup.remarks, ""]
        fields = {"host": setup.host.name, "path": str(path), "changed": is_changed, "backup": backup and str(backup)}
        results.append(fields | {"remarks": setup.remarks} | ({"diff": diff} if dry_run else {}))
    return Answer("\n".join([*lines, *closing]).rstrip(), lambda: {"dry_run": dry_run, "hosts": results})


def _diff(path: Path, old: str | None, new: str | None) -> str:
    # No context: the lines nearby may hold the user's keys.
    lines = difflib.unified_diff(
        (old or "").splitlines(), (new or "").splitlines(), str(path), str(path), n=0, lineterm=""
    )
    return "".join(f"{line}\n" for line in lines)


def _write(data_dir: Path, setup: Setup) -> Path | None:
    """Returns the backup. The record comes before the file, so that nothing is ever added that it does not know."""
    path, record, backup = setup.host.config_file(), record_file(data_dir, setup.host), None
    with exclusive(data_dir / "hosts" / "install.lock"):
        if read_text(path) != setup.now:
            raise WelineError(
                "HOST_CONFIG_INVALID", f"{path} has just changed. Close {setup.host.title}, and try again."
            )
        for file, text in setup.plugin.items():
            _replace(file, text)
        if setup.now != setup.wanted and setup.now is not None:
            _replace(backup := data_dir / "hosts" / "backups" / f"{time.time_ns()}-{path.name.lstrip('.')}", setup.now)
        if setup.registration:
            _replace(record, setup.registration.text())
        if setup.now != setup.wanted:
            path.unlink() if setup.wanted is None else _replace(path, setup.wanted)
        if not setup.registration:
            record.unlink(missing_ok=True)
        if setup.host is codex.CODEX and not setup.plugin and not _names_marketplace(path, setup.wanted):
            shutil.rmtree(codex_plugin.plugin_folder(data_dir), ignore_errors=True)
    return backup


def _names_marketplace(path: Path, text: str | None) -> bool:
    """Codex cannot remove a plugin whose marketplace is gone."""
    return get(parse(path, text), ("marketplaces", codex_plugin.MARKETPLACE)) is not None


def _replace(path: Path, text: str) -> None:
    """In one step. A link, as dotfile managers make, stays a link."""
    target = path.resolve()
    staged = private_folder(target.parent) / f".{target.name}.weline-{os.getpid()}"
    try:
        with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, staged)
        staged.replace(target)
    finally:
        staged.unlink(missing_ok=True)
