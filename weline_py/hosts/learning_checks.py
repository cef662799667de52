"""Whether learning works. Hooks fail in silence, so this is where their failures show."""

import importlib.util
import os
import shlex
import time
from collections.abc import Iterator

from weline_py import mailbox
from weline_py.config import Settings
from weline_py.hosts import codex_plugin
from weline_py.hosts.findings import Finding
from weline_py.hosts.hook_files import own_commands
from weline_py.hosts.host import Host
from weline_py.hosts.setups import has_plugin
from weline_py.learning import events
from weline_py.learning.inbox import PROBLEM_FILE, agent_named
from weline_py.learning.providers.codex import program_of
from weline_py.learning.providers.model import calls_today
from weline_py.learning.records import DAY, iso
from weline_py.learning.store import FILE_NAME, Store, open_store, peek_store

_WAIT_SECONDS = 2


def check_learning(settings: Settings) -> Iterator[Finding]:
    problem = mailbox.read(str(path := settings.data_dir / PROBLEM_FILE))
    if isinstance(problem, dict) and problem["at"] > time.time() - DAY:
        message = f"One failed at {iso(problem['at'])[:19]}Z: {problem['message']}"
        yield Finding("hooks", "problem", message, f"Mend that, then delete {path}.")
    with peek_store(settings.data_dir, _WAIT_SECONDS) as store:
        if store:
            store.run("BEGIN IMMEDIATE")  # It fails soon if another process holds the store.
    with open_store(settings.data_dir) as store:
        if store.value("PRAGMA quick_check(1)") != "ok":
            yield Finding(
                "learning",
                "problem",
                f"{settings.data_dir / FILE_NAME} is damaged.",
                "Restore a copy, or move it away.",
            )
            return
        events.ingest(store)
        yield from _store(store, settings)


def check_hooks(settings: Settings, host: Host) -> Iterator[Finding]:
    if host.hooks_file is None:
        return
    plugin = [codex_plugin.plugin_folder(settings.data_dir) / codex_plugin.HOOKS_FILE] * has_plugin(
        settings.data_dir, host
    )
    commands = [command for path in (host.hooks_file(), *plugin) for command in own_commands(path)]
    fix = f"Run `learningctl install {host.name}`."
    if not commands:
        yield Finding(host.title, "note", "It has no hooks, so Weline learns nothing from its sessions.", fix)
    elif not os.access(program := shlex.split(commands[0])[0], os.X_OK):
        yield Finding(host.title, "problem", f"Its hooks run {program}, which is gone.", fix)
    else:
        with peek_store(settings.data_dir, _WAIT_SECONDS) as store:
            last = store and store.value("SELECT max(last_at) FROM sessions WHERE agent = ?", agent_named(host.name))
        if last:
            yield Finding(host.title, "ok", f"Its hooks last ran at {iso(last)[:19]}Z.")
        else:
            yield Finding(host.title, "note", "Its hooks have not run yet.", host.hook_remark or "Start a new session.")


def _store(store: Store, settings: Settings) -> Iterator[Finding]:
    lessons, stored = (store.value(f"SELECT count(*) FROM {table}") for table in ("lessons", "events"))
    calls = f"{calls_today(store)} of {settings.analysis.max_calls_per_day} model calls in 24 hours"
    yield Finding(
        "learning", "ok", f"{lessons} lessons, {stored} events; provider {settings.analysis.provider}, {calls}."
    )
    if dead := store.column("SELECT note FROM jobs WHERE state = 'dead' ORDER BY due_at DESC"):
        yield Finding(
            "learning",
            "problem",
            f"{len(dead)} jobs gave up. {dead[0]}",
            "Mend that, then run `learningctl jobs --retry`.",
        )
    elif failing := store.value("SELECT note FROM jobs WHERE state = 'waiting' AND note != ''"):
        yield Finding("learning", "note", f"A job will be tried again. {failing}")
    if lack := _lack(settings) or store.value("SELECT failure FROM model_calls ORDER BY at DESC LIMIT 1"):
        yield Finding(
            "learning",
            "note",
            f"Lessons are worded by rule, without a model. {lack}",
            "Mend that, or set `analysis.provider: none`.",
        )


def _lack(settings: Settings) -> str:
    analysis = settings.analysis
    if analysis.provider == "codex" and not program_of(settings.knowledge.codex):
        return "Codex is not on PATH."
    if analysis.provider == "openai" and not importlib.util.find_spec("openai"):
        return "The extra `.[openai]` is not installed."
    if analysis.provider == "openai" and not (analysis.extractor_model and os.environ.get(analysis.api_key_env)):
        return f"analysis.extractor_model or {analysis.api_key_env} is not set."
    return ""
