"""Find the user's config file and turn it into `Settings`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from weline_py.config.settings import Profile, Settings, default_data_dir
from weline_py.errors import ErrorCode, WelineError


def load_settings(config: Path | None = None, data_dir: Path | None = None, profile: Profile | None = None) -> Settings:
    """An argument outranks the environment, and the environment outranks the file."""
    config = config or _path_from_environment("LEARNING_MCP_CONFIG")
    data_dir = data_dir or _path_from_environment("LEARNING_MCP_DATA_DIR")
    source = config or _default_file()
    settings = _read(_real(source)) if source else Settings()
    chosen = profile or os.environ.get("WELINE_MCP_TOOL_PROFILE", "").strip().lower() or settings.server.tool_profile
    if chosen not in get_args(Profile):
        choices = " or ".join(get_args(Profile))
        raise WelineError(ErrorCode.CONFIG_INVALID, f"WELINE_MCP_TOOL_PROFILE is {chosen!r}. Set it to {choices}.")
    skills = settings.knowledge.learning_skills
    skills = replace(
        skills, output_directory=os.environ.get("LEARNING_MCP_SKILL_OUTPUT_DIR") or skills.output_directory
    )
    return replace(
        settings,
        data_dir=_real(data_dir or settings.data_dir),
        place_arguments=_place_arguments(config, data_dir),
        server=replace(settings.server, tool_profile=cast(Profile, chosen)),
        knowledge=replace(settings.knowledge, learning_skills=skills),
    )


def settings_despite_faults(config: Path | None = None, data_dir: Path | None = None) -> Settings:
    """The settings, or the defaults if the config is broken. Commands such as `doctor` must work even then."""
    try:
        return load_settings(config, data_dir)
    except WelineError:
        # Nothing is logged: only a config that can be read turns the log on.
        data_dir = data_dir or _path_from_environment("LEARNING_MCP_DATA_DIR")
        return Settings(data_dir=_real(data_dir or default_data_dir()))


def _place_arguments(config: Path | None, data_dir: Path | None) -> tuple[str, ...]:
    words = []
    if config:
        words += ["--config", str(_real(config))]
    if data_dir:
        words += ["--data-dir", str(_real(data_dir))]
    return tuple(words)


def _real(path: Path) -> Path:
    expanded = os.path.expanduser(path)
    if expanded.startswith("~"):
        raise WelineError(ErrorCode.CONFIG_INVALID, f"{path}: there is no such user. Write ~/ or an absolute path.")
    return Path(os.path.realpath(expanded))


def _path_from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value) if value else None


def _default_file() -> Path | None:
    candidates = (default_data_dir() / name for name in ("config.yaml", "config.json"))
    return next((path for path in candidates if path.is_file()), None)


def _read(source: Path) -> Settings:
    import yaml

    from weline_py.config.documents import load_json, load_yaml
    from weline_py.config.legacy_keys import legacy_keys_in
    from weline_py.config.values import BadValueError, convert

    try:
        data = source.read_bytes()
        document = load_json(data) if source.suffix == ".json" else load_yaml(data)
        return replace(convert(document, Settings, ""), source=source, legacy_keys=tuple(legacy_keys_in(document)))
    except OSError as error:
        problem = f"{error.strerror}. Name a readable file, or none: every setting has a default."
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        problem = f"{line}{error.problem}."
        if "alias" in f"{error.context}{error.problem}":
            problem += " Put quotes around a pattern that starts with *."
    except (BadValueError, yaml.YAMLError, ValueError) as error:
        problem = str(error)
    raise WelineError(ErrorCode.CONFIG_INVALID, f"{source}: {problem}")
