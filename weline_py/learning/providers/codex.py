"""One `codex exec`, in an empty folder and without tools, hooks, servers or a transcript."""

import json
import os
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from weline_py.config.settings import CodexSettings
from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms import current

_SETTINGS = (
    'approval_policy="never"',
    'web_search="disabled"',
    "agents.enabled=false",
    "skills.include_instructions=false",
    "project_doc_max_bytes=0",
    "notify=[]",
)
_FEATURES = (
    "hooks plugins apps shell_tool view_image goals multi_agent memories image_generation sleep_tool "
    "unbounded_connection_retries"
)
_UNKNOWN_FEATURE = re.compile(r"Unknown feature flag: (\w+)")
# Codex keeps the names of features that it has removed. So an unknown one is newer than this Codex, which then lacks
# the feature, or turns it off in one of these ways.
_OLDER_HOOKS = ["--disable", "codex_hooks"]
_READ_ONLY = ["-s", "read-only"]
# For a Codex that cannot turn `view_image` off: it finds none of the user's files. `-s` would outrank this profile.
_NO_FILES = [
    *("-c", 'sandbox_mode="read-only"'),
    *("-c", 'default_permissions="weline"'),
    *("-c", 'permissions.weline.filesystem={":minimal"="read"}'),
]
_ALWAYS_NEEDED = "shell_tool"


def program_of(settings: CodexSettings) -> str | None:
    return current.find_program(os.path.expanduser(settings.binary or os.environ.get("CODEX_CLI_PATH") or "codex"))


def ask(settings: CodexSettings, prompt: str, schema: object) -> str:
    program = program_of(settings)
    if program is None:
        raise WelineError(ErrorCode.MODEL_FAILED, "Codex was not found. Put it on PATH, or set knowledge.codex.binary.")
    try:
        with tempfile.TemporaryDirectory(prefix="weline-", ignore_cleanup_errors=True) as folder:
            empty, schema_file, answer = (Path(folder, name) for name in ("empty", "schema.json", "answer.json"))
            empty.mkdir()
            schema_file.write_text(json.dumps(schema))
            command = [program, "exec", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"]
            command += ["-C", str(empty), "--output-schema", str(schema_file), "-o", str(answer)]
            command += [word for setting in (*_SETTINGS, _without_servers()) for word in ("-c", setting)]
            if settings.model:
                command += ["-m", settings.model]
            _run_without_features(command, prompt, empty, settings)
            return answer.read_text("utf-8", "replace")
    except OSError as error:
        raise WelineError(ErrorCode.MODEL_FAILED, f"Cannot run {program}: {error}.") from error


def _without_servers() -> str:
    """`--ignore-user-config` would drop the user's own provider too, and so send the events to another vendor."""
    config = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    names: Iterable[str] = ()
    if config.exists():
        names = tomllib.loads(config.read_text("utf-8-sig")).get("mcp_servers", ())
    return "mcp_servers={" + ",".join(f"{json.dumps(name)}={{enabled=false}}" for name in names) + "}"


def _run_without_features(command: list[str], prompt: str, folder: Path, settings: CodexSettings) -> None:
    """Codex refuses a feature name that it does not know, before it sends anything."""
    switches = [_READ_ONLY, *(["--disable", feature] for feature in _FEATURES.split())]
    while True:
        try:
            return _run([*command, *chain.from_iterable(switches), "-"], prompt, folder, settings)
        except WelineError as error:
            unknown = _UNKNOWN_FEATURE.search(error.message)
            if unknown is None or unknown[1] == _ALWAYS_NEEDED or ["--disable", unknown[1]] not in switches:
                raise
        switches.remove(["--disable", unknown[1]])
        if unknown[1] == "hooks":
            switches.append(_OLDER_HOOKS)
        if unknown[1] == "view_image":
            switches[0] = _NO_FILES


def _run(command: list[str], prompt: str, folder: Path, settings: CodexSettings) -> None:
    environment = os.environ | {"WELINE_MCP_CODEX_DEPTH": "1"}
    seconds = settings.timeout.total_seconds()
    with current.start_group(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            _, errors = process.communicate(prompt.encode("utf-8", "replace"), seconds)
        except subprocess.TimeoutExpired:
            raise WelineError(ErrorCode.MODEL_FAILED, f"No answer came within {seconds:g} s.") from None
        finally:
            current.kill_group(process.pid)
    if process.returncode:
        last_line = errors.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise WelineError(ErrorCode.MODEL_FAILED, f"It ended with status {process.returncode}: {last_line}")
