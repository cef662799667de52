"""Offer the language servers that are installed, and turn one on or off in the user's config file."""

import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from weline_py.config import LanguageServer, Settings
from weline_py.config.rewriting import Entry, as_yaml, with_list_changed
from weline_py.config.settings import default_data_dir
from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts.findings import Finding
from weline_py.hosts.installing import replace_file
from weline_py.language_servers.known import configured_for, described, find_program, known_servers
from weline_py.languages import all_languages, is_code, language_of
from weline_py.languages.known_server import KnownServer
from weline_py.storage import exclusive
from weline_py.tools.calling import Answer
from weline_py.words import command_lines
from weline_py.workspace import Workspace, open_workspace
from weline_py.workspace.listing import Listing

_KEY = "language_servers"
_SUBJECT = "language servers"
_RISK = "It may run the repository's code, with your rights and outside the agent's sandbox."
_RESTART = "Restart the host for this to take effect."


def check_servers(settings: Settings, repository: str) -> Iterator[Finding]:
    """The findings on language servers. There are none outside a repository, which `doctor` reports already."""
    if workspace := _workspace_if_any(repository):
        yield from _states(settings, workspace)
        yield from _offers(settings, workspace)


def with_offers(answer: Answer, settings: Settings, workspace: Workspace | None) -> Answer:
    offers = list(_offers(settings, workspace)) if workspace else []
    if not offers:
        return answer
    lines = [f"{offer.message}\n{offer.fix}" for offer in offers]
    text = "\n\n".join(["\n".join(lines), answer.text])
    return Answer(text, lambda: answer.structured() | {"language_servers": list(map(asdict, offers))}, answer.is_error)


def workspace_for_offers(repository: str) -> Workspace | None:
    if repository:
        return open_workspace(repository)
    return _workspace_if_any("")


def list_servers(settings: Settings, repository: str) -> Answer:
    workspace = open_workspace(repository or ".")
    findings = [*_states(settings, workspace), *_offers(settings, workspace)]
    nothing = f"None is on for {workspace.root}, and none was found for its languages. Weline knows: {_names()}."
    text = "\n".join(finding.text() for finding in findings) or nothing
    return Answer(text, lambda: {"findings": list(map(asdict, findings))})


def turn_on(settings: Settings, repository: str, name: str) -> Answer:
    workspace = open_workspace(repository or ".")
    if any(setting.name == name for setting in configured_for(workspace, settings)):
        return Answer(f"{name} is already on for {workspace.root}.", lambda: {"changed": False})
    known = known_servers().get(name)
    if known is None:
        message = f"Weline knows no server `{name}`. Name one of {_names()}, or write your own under {_KEY}."
        raise WelineError(ErrorCode.NOT_FOUND, message)
    program = find_program(known, workspace.root)
    if program is None:
        message = f"No {known.command[0]} with a language server is on PATH or in {workspace.root}. Install it first."
        raise WelineError(ErrorCode.NOT_FOUND, message)
    # A host's PATH is often not the terminal's.
    command = [str(program), *known.command[1:]]
    entry = {"repository": str(workspace.root), "name": name, "command": command}
    file = _change_config(settings, [], [entry])
    lines = [f"{name} is on for {workspace.root}, in {file}: {command_lines.join(command)}", _RISK]
    if program.is_relative_to(workspace.root):
        lines.append("The program lies in the repository, so an agent that can write there can replace it.")
    return Answer("\n".join([*lines, _RESTART]), lambda: {"changed": True, "config": str(file), **entry})


def turn_off(settings: Settings, repository: str, name: str) -> Answer:
    workspace = open_workspace(repository or ".")
    own = configured_for(workspace, settings)
    numbers = [n for n, setting in enumerate(settings.language_servers) if setting in own and setting.name == name]
    if not numbers:
        return Answer(f"{name} is not on for {workspace.root}.", lambda: {"changed": False})
    file = _change_config(settings, numbers, [])
    text = f"{name} is off for {workspace.root}, in {file}.\n{_RESTART}"
    return Answer(text, lambda: {"changed": True, "config": str(file)})


def _change_config(settings: Settings, removed: Sequence[int], added: Sequence[Entry]) -> Path:
    file = settings.source or default_data_dir() / "config.yaml"
    try:
        with exclusive(settings.data_dir / "hosts" / "install.lock"):
            text = file.read_bytes().decode("utf-8-sig") if file.exists() else ""
            changed = with_list_changed(text, _KEY, removed, added, is_json=file.suffix == ".json")
            if changed is None:
                if added:
                    work = f"Add this under {_KEY}:\n{as_yaml(added)}"
                else:
                    work = f"Remove the entry under {_KEY}."
                raise WelineError(ErrorCode.CONFIG_INVALID, f"Weline cannot change {file} in its layout. {work}")
            replace_file(file, changed)
    except (OSError, UnicodeError) as error:
        message = f"Cannot change {file}: {error}. Check that it is UTF-8, and can be written."
        raise WelineError(ErrorCode.STORAGE_FAILED, message) from error
    return file


def _states(settings: Settings, workspace: Workspace) -> Iterator[Finding]:
    for setting in configured_for(workspace, settings):
        languages = described(setting).language_ids
        if unknown := [language for language in languages if not is_code(language)]:
            fix = f"Choose its `languages` from {', '.join(filter(is_code, all_languages()))}."
            yield Finding(_SUBJECT, "problem", f"{setting.name} is set to serve {', '.join(unknown)}.", fix)
        elif not languages:
            fix = f"Give it `languages`, or one of the names {_names()}."
            yield Finding(_SUBJECT, "problem", f"{setting.name} serves no language.", fix)
        elif not _is_installed(setting, workspace):
            fix = f"Install it, or run `{_command('off', setting.name, workspace)}`."
            yield Finding(_SUBJECT, "problem", f"{setting.name} is on, but {setting.command[0]} is not there.", fix)
        else:
            yield Finding(_SUBJECT, "ok", f"{setting.name} is on for {', '.join(languages)} in {workspace.root}.")


def _offers(settings: Settings, workspace: Workspace) -> Iterator[Finding]:
    unserved = set(map(language_of, Listing.of(workspace).paths()))
    for setting in configured_for(workspace, settings):
        unserved -= described(setting).language_ids.keys()
    for known in known_servers().values():
        if unserved.isdisjoint(known.language_ids):
            continue
        if program := find_program(known, workspace.root):
            yield _offer(known, program, workspace)


def _offer(known: KnownServer, program: Path, workspace: Workspace) -> Finding:
    message = f"The language server {program} could settle renames and find type errors in {workspace.root}. {_RISK}"
    return Finding(_SUBJECT, "note", message, f"If you want it, run `{_command('on', known.name, workspace)}`.")


def _is_installed(setting: LanguageServer, workspace: Workspace) -> bool:
    program = os.path.expanduser(setting.command[0])
    if "/" in program:
        return shutil.which(workspace.root / program) is not None
    return shutil.which(program) is not None


def _workspace_if_any(repository: str) -> Workspace | None:
    try:
        return open_workspace(repository or ".")
    except WelineError:
        return None


def _command(action: str, name: str, workspace: Workspace) -> str:
    return command_lines.join(["learningctl", "servers", action, name, "-C", str(workspace.root)])


def _names() -> str:
    return ", ".join(known_servers())
