"""Check all that Weline depends on. Each finding names its fix."""

import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

from weline_py.config import Settings, load_settings
from weline_py.config.loading import settings_despite_faults
from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts.findings import Finding
from weline_py.hosts.host_checks import check_host
from weline_py.hosts.language_servers import check_servers
from weline_py.hosts.learning_checks import check_hooks, check_learning
from weline_py.hosts.table import HOSTS, is_present
from weline_py.index.database import is_damage
from weline_py.languages import all_languages, is_code
from weline_py.languages.parsing import grammar_of
from weline_py.storage import private_folder
from weline_py.syntax.grammar import load_query
from weline_py.tools.calling import Answer
from weline_py.tools.project import OpenProject
from weline_py.workspace import open_workspace
from weline_py.workspace.git import git_version

_OLDEST_GIT = (2, 31)
_OLDEST_SQLITE = (3, 35)
_SEE_ABOVE = "Do as the message says, then run `learningctl doctor` again."


def examine(repository: str, config: Path | None = None, data_dir: Path | None = None) -> tuple[Answer, bool]:
    """The findings, and whether none is a problem."""
    settings = settings_despite_faults(config, data_dir)
    try:
        findings = list(_config(load_settings(config, data_dir)))
    except WelineError as error:
        findings = [Finding("config", "problem", error.message, _SEE_ABOVE)]
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "git": _git,
        "SQLite": _sqlite,
        "grammars": _grammars,
        "data": partial(_data_folder, settings.data_dir),
        "index": partial(_project, settings, repository),
        "language servers": partial(check_servers, settings, repository),
        "learning": partial(check_learning, settings),
    }
    present = list(filter(is_present, HOSTS.values()))
    checks |= {host.title: partial(check_host, settings, host) for host in present}
    checks |= {f"{host.title}'s hooks": partial(check_hooks, settings, host) for host in present}
    for subject, check in checks.items():
        try:
            findings += check()
        except WelineError as error:
            findings.append(Finding(subject, "problem", error.message, _SEE_ABOVE))
        except (OSError, sqlite3.Error) as error:
            findings.append(Finding(subject, "problem", str(error), "Check that path's permissions and free space."))
    if not present:
        findings.append(Finding("hosts", "note", "None was found.", f"Run `learningctl install {'|'.join(HOSTS)}`."))
    is_well = all(finding.level != "problem" for finding in findings)
    fields = {"ok": is_well, "findings": list(map(asdict, findings))}
    return Answer("\n".join(finding.text() for finding in findings), lambda: fields), is_well


def _config(settings: Settings) -> Iterator[Finding]:
    yield Finding("config", "ok", str(settings.source or "There is no file, so the defaults hold."))
    if settings.legacy_keys:
        yield Finding("config", "note", f"These have no effect: {', '.join(settings.legacy_keys)}.", "Remove them.")
    if roots := settings.editing.allowed_roots:
        fix = "To edit anywhere in a repository, remove editing.allowed_roots."
        yield Finding("config", "note", f"Plans may write only below {', '.join(roots)}.", fix)
    if extra := settings.editing.extra_writable_roots:
        message = f"Every session that may write can also write in {', '.join(map(str, extra))}."
        yield Finding("config", "note", message, "To stop that, remove editing.extra_writable_roots.")


def _git() -> Iterator[Finding]:
    version = git_version()
    spelled = ".".join(map(str, version))
    if version >= _OLDEST_GIT:
        yield Finding("git", "ok", spelled)
    else:
        yield Finding("git", "problem", f"{spelled} is too old.", "Install git 2.31 or later.")


def _sqlite() -> Iterator[Finding]:
    with closing(sqlite3.connect(":memory:")) as connection:
        has_search = ("ENABLE_FTS5",) in connection.execute("PRAGMA compile_options").fetchall()
    if has_search and sqlite3.sqlite_version_info >= _OLDEST_SQLITE:
        yield Finding("SQLite", "ok", f"{sqlite3.sqlite_version}, with FTS5")
    else:
        fix = "Use a Python that has SQLite 3.35 or later with FTS5, such as one from `uv python install`."
        yield Finding("SQLite", "problem", f"{sqlite3.sqlite_version} is too old, or lacks FTS5.", fix)


def _grammars() -> Iterator[Finding]:
    languages = list(filter(is_code, all_languages()))
    broken = []
    for language in languages:
        try:
            load_query(grammar_of(language))
        except Exception as error:
            broken.append(f"{language} ({error})")
    if broken:
        yield Finding("grammars", "problem", f"These do not load: {'; '.join(broken)}.", "Install Weline again.")
    else:
        yield Finding("grammars", "ok", f"All {len(languages)} load.")


def _data_folder(folder: Path) -> Iterator[Finding]:
    with tempfile.TemporaryFile(dir=private_folder(folder), buffering=0) as file:
        file.write(bytes(1 << 16))  # A full disk still takes an empty file.
    if sys.platform == "win32":
        yield data_folder_on_windows(folder)
    elif folder.stat().st_mode & 0o077:
        yield Finding("data", "problem", f"Others can enter {folder}, which holds code.", f"Run: chmod 700 {folder}")
    else:
        yield Finding("data", "ok", f"{folder} is private, and can be written.")


def data_folder_on_windows(folder: Path) -> Finding:
    """Windows has access lists in the place of modes, and a folder in the user's profile inherits a private one."""
    if folder.resolve().is_relative_to(Path.home().resolve()):
        return Finding("data", "ok", f"{folder} is in your user profile, and can be written.")
    message = f"{folder} holds code, and is outside your user profile, so others may be able to read it."
    return Finding("data", "note", message, f'See who can with: icacls "{folder}"')


def _project(settings: Settings, repository: str) -> Iterator[Finding]:
    try:
        project = OpenProject(open_workspace(repository or "."), settings)
    except WelineError as error:
        if repository or error.code != ErrorCode.NOT_A_REPOSITORY:
            raise
        yield Finding("index", "note", "This folder is in no repository.", "Run `learningctl doctor` in one.")
        return
    with closing(project.index):
        yield _index(project)
        unsettled = project.editor.unsettled()
        for edit in unsettled:
            action = "edits"
            if edit.state == "recovery_required":
                action += f" resolve {edit.edit_id}"
            yield Finding("edits", "problem", edit.headline(), f"Run `learningctl {action}`.")
        if not unsettled:
            yield Finding("edits", "ok", "None is unresolved.")


def _index(project: OpenProject) -> Finding:
    index = project.index
    fix = "Run `learningctl index`, or let the first bundle do it."
    try:
        files = index.summary().files if index.database.path.exists() else 0
        if not files:
            return Finding("index", "note", f"{project.workspace.root} is not indexed yet.", fix)
        if index.database.value("PRAGMA quick_check(1)") == "ok":
            return Finding("index", "ok", f"{files} files of {project.workspace.root}.")
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    return Finding("index", "problem", f"{index.database.path} is damaged.", "Run `learningctl index --full`.")
