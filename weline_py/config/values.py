"""Check a parsed config document against the types of the settings."""

import difflib
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from weline_py.config.legacy_keys import legacy_names

T = TypeVar("T")
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*(ms|s|m|h|d)")
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_EXTENSION = re.compile(r"[\w+-]+(?:\.[\w+-]+)*")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class BadValueError(Exception):
    pass


def convert(value: object, kind: type[T], key: str) -> T:
    return cast(T, _convert(value, kind, key))


def _convert(value: object, kind: Any, key: str) -> object:
    if is_dataclass(kind):
        return _section(value, kind, key)
    variable = _VARIABLE.fullmatch(value) if isinstance(value, str) else None
    if variable:
        value = os.environ.get(variable[1])
        if value is None:
            raise BadValueError(f"{key} uses {variable[0]}, which is not set. Set it, or write the value out.")
    if get_origin(kind) is Mapping:
        return _by_extension(value, key)
    if get_origin(kind) is tuple:
        if isinstance(value, str):
            value = shlex.split(value) if key.endswith(".command") else [value]
        if not isinstance(value, list):
            raise BadValueError(f"{key} must be a list.")
        items = tuple(_convert(item, get_args(kind)[0], f"{key}[{n}]") for n, item in enumerate(value))
        if key.endswith("paths"):
            return _patterns(items, key)
        return items
    return _scalar(value, kind, key)


def _by_extension(value: object, key: str) -> dict[str, str]:
    if not isinstance(value, dict):
        raise BadValueError(f"{key} must hold `extension: language` lines.")
    table = {}
    for written, language in value.items():
        extension = str(written).lower().removeprefix("*").removeprefix(".")
        if not _EXTENSION.fullmatch(extension):
            raise BadValueError(f"{key} has {written!r}, which is not an extension. Write it as `inc` or `.inc`.")
        if extension in table:
            raise BadValueError(f"{key} has .{extension} twice. Keep one.")
        table[extension] = convert(language, str, f"{key}.{extension}").strip().lower()
    return table


def _patterns(items: tuple[object, ...], key: str) -> tuple[object, ...]:
    import pathspec

    try:
        pathspec.GitIgnoreSpec.from_lines(map(str, items))
    except (ValueError, re.error) as error:
        raise BadValueError(f"{key} must hold patterns as in .gitignore: {error}.") from error
    return items


def _section(value: object, kind: Any, key: str) -> object:
    if not isinstance(value, dict | None):
        raise BadValueError(f"{key or 'the file'} must hold `name: value` lines.")
    known = {item.name: item for item in fields(kind) if not item.metadata.get("internal")}
    prefix = f"{key}." if key else ""
    values = {}
    for name, item in (value or {}).items():
        if name not in known and name not in legacy_names(prefix):
            near = difflib.get_close_matches(str(name), [*known, *legacy_names(prefix)], n=1)
            listing = f"The settings here are: {', '.join(known)}."
            advice = f"Did you mean {prefix}{near[0]}?" if near else listing
            raise BadValueError(f"{prefix}{name} is not a setting. {advice}")
        if name in known and item is not None:
            values[name] = _convert(item, known[name].type, prefix + name)
    for name, spec in known.items():
        if spec.default is MISSING and spec.default_factory is MISSING and not values.get(name):
            raise BadValueError(f"{prefix}{name} is required.")
    return kind(**values)


def _scalar(value: object, kind: Any, key: str) -> object:
    text = str(value).strip()
    if get_origin(kind) is Literal:
        if text in get_args(kind):
            return text
        expected = "one of " + ", ".join(get_args(kind))
    elif kind is bool:
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        expected = "true or false"
    elif kind is int:
        if text.isdecimal():
            return int(text)
        expected = "a whole number, 0 or more"
    elif kind is float:
        if re.fullmatch(r"0?\.\d+|[01](?:\.0*)?", text):
            return float(text)
        expected = "a number from 0 to 1, such as 0.9"
    elif kind is timedelta:
        if duration := _DURATION.fullmatch(text):
            return timedelta(seconds=float(duration[1]) * _UNIT_SECONDS[duration[2]])
        expected = "a duration with a unit (ms, s, m, h or d), such as 90s"
    elif kind is Path:
        # Hosts start servers in any folder, so a relative path would mean a different place each time.
        if (path := Path(os.path.expanduser(text))).is_absolute():
            return path
        expected = "an absolute path, or one that starts with ~/"
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        return str(value)
    else:
        expected = "text in quotes"
    raise BadValueError(f"{key} is {value!r}, but must be {expected}.")
