"""Whether learning works. Hooks fail in silence, so this is where their failures show."""

import importlib.util
import os
import time
from collections.abc import Iterator

from weline_py import mailbox
from weline_py.config import Settings
from weline_py.hosts import codex_plugin, hook_commands
from weline_py.hosts.claude import CLAUDE
from weline_py.hosts.cursor import CURSOR
from weline_py.hosts.findings import Finding
from weline_py.hosts.hook_files import own_commands
from weline_py.hosts.host import Host
from weline_py.hosts.obstacles import hooks_switch_that_is_off
from weline_py.hosts.setups import has_plugin
from weline_py.learning.cursor_setup import leaves_hooks_to_claude
from weline_py.learning.inbox import PROBLEM_FILE, STORE_FILE, agent_named
from weline_py.learning.providers.codex import program_of
from weline_py.learning.records import DAY, iso
from weline_py.learning.service import admin
from weline_py.words.phrases import counted


def check_learning(settings: Settings) -> Iterator[Finding]:
    path = settings.data_dir / PROBLEM_FILE
    problem = mailbox.read(str(path))
    if isinstance(problem, dict) and problem["at"] > time.time() - DAY:
        message = f"One failed at {iso(problem['at'])[:19]}Z: {problem['message']}"
        yield Finding("hooks", "problem", message, f"Fix the cause, then delete {path}.")
    health = admin.health(settings)
    if health is None:
        message = f"{settings.data_dir / STORE_FILE} is damaged."
        yield Finding("learning", "problem", message, "Restore a copy, or move it away.")
    else:
        yield from _store(health, settings)


def check_hooks(settings: Settings, host: Host) -> Iterator[Finding]:
    if host.hooks_file is None:
        return
    files = [host.hooks_file()]
    if has_plugin(settings.data_dir, host):
        files.append(codex_plugin.plugin_folder(settings.data_dir) / codex_plugin.HOOKS_FILE)
    commands = [command for path in files for command in own_commands(path, host.hook_format)]
    fix = f"Run `learningctl install {host.name}`."
    if not commands and host is CURSOR and _cursor_runs_claudes_hooks():
        message = "It has no hooks of its own, but it can run Claude Code's. Weline then learns from its sessions."
        yield Finding(host.title, "note", message, "To stop that, run `learningctl install cursor --no-hooks`.")
    elif not commands:
        yield Finding(host.title, "note", "It has no hooks, so Weline learns nothing from its sessions.", fix)
    elif switch := hooks_switch_that_is_off(host):
        message = f"`{switch}` turns its hooks off, so Weline learns nothing from its sessions."
        yield Finding(host.title, "problem", message, f"Remove that from {files[0]}, or install with --no-hooks.")
    elif not os.access(program := hook_commands.program_of(commands[0]), os.X_OK):
        yield Finding(host.title, "problem", f"Its hooks run {program}, which is gone.", fix)
    elif "SubagentStart" in host.hook_format.events and not any(
        " hook SubagentStart " in command for command in commands
    ):
        yield Finding(host.title, "note", "Its hooks are from an earlier Weline, and tell subagents no rules.", fix)
    elif last := admin.hooks_last_ran(settings, agent_named(host.name)):
        yield Finding(host.title, "ok", f"Its hooks last ran at {iso(last)[:19]}Z.")
    else:
        yield Finding(host.title, "note", "Its hooks have not run yet.", host.hook_remark or "Start a new session.")


def _cursor_runs_claudes_hooks() -> bool:
    return leaves_hooks_to_claude() and bool(own_commands(CLAUDE.folder() / "settings.json", CLAUDE.hook_format))


def _store(health: admin.Health, settings: Settings) -> Iterator[Finding]:
    stored = f"{counted(health.lessons, 'lesson')}, {counted(health.events, 'event')}"
    calls = f"{health.model_calls} of {settings.analysis.max_calls_per_day} model calls in 24 hours"
    yield Finding("learning", "ok", f"{stored}; provider {settings.analysis.provider}, {calls}.")
    if health.dead_jobs:
        message = f"{len(health.dead_jobs)} jobs gave up. {health.dead_jobs[0]}"
        yield Finding("learning", "problem", message, "Fix the cause, then run `learningctl jobs --retry`.")
    elif health.failing_jobs:
        yield Finding("learning", "note", f"A job will be tried again. {health.failing_jobs[0]}")
    cause, fix = _why_no_model(health, settings)
    if cause:
        message = f"Lessons are worded by rule, without a model. {cause}"
        yield Finding("learning", "note", message, f"{fix} To do without a model, set `analysis.provider: none`.")


def _why_no_model(health: admin.Health, settings: Settings) -> tuple[str, str]:
    """The cause and its fix. The cause is empty if the model can be used."""
    analysis = settings.analysis
    if analysis.provider == "codex" and not program_of(settings.knowledge.codex):
        return "Codex is not on PATH.", "Install Codex, or set `knowledge.codex.binary` to its path."
    if analysis.provider == "openai" and not importlib.util.find_spec("openai"):
        return "The extra `.[openai]` is not installed.", "Install Weline again with that extra."
    if analysis.provider == "openai" and not (analysis.extractor_model and os.environ.get(analysis.api_key_env)):
        cause = f"analysis.extractor_model or {analysis.api_key_env} is not set."
        return cause, f"Name a model in `analysis.extractor_model`, and put your key in {analysis.api_key_env}."
    return health.model_failure, "Fix the cause of that failure."
