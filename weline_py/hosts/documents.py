"""A host's config file, TOML or JSON, as nested tables that keep what is not ours."""

import json
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from weline_py.errors import WelineError
from weline_py.hosts.host import Key

Table = MutableMapping[str, Any]
_BOM = "\ufeff"


def read_text(path: Path) -> str | None:
    """With its BOM and line endings. None when there is no file."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        raise WelineError("HOST_CONFIG_INVALID", f"{path} is not UTF-8. Save it as that, and try again.") from error


def parse(path: Path, text: str | None) -> Table:
    text = (text or "").removeprefix(_BOM)
    try:
        if path.suffix == ".toml":
            tomllib.loads(text)  # It is the stricter.
        document = tomlkit.parse(text) if path.suffix == ".toml" else json.loads(text.strip() or "{}")
    except (ValueError, TOMLKitError) as error:
        raise WelineError("HOST_CONFIG_INVALID", f"{path}: {error}. Correct it, and try again.") from error
    if not isinstance(document, MutableMapping):
        raise WelineError("HOST_CONFIG_INVALID", f"{path} must hold one JSON object. Correct it, and try again.")
    return document


def edited(path: Path, text: str | None, values: Mapping[Key, object]) -> str:
    """With these values set, or removed for None. It is read back, since no other setting may change its meaning."""
    plain, wanted = _plain(path, text), _plain(path, text)
    _set_all(wanted, values, inline=False)
    if text is not None and wanted == plain:
        return text
    # Under a dotted key, a new table's header would take in the lines that follow.
    for inline in (False, True):
        with suppress(ValueError, TOMLKitError):
            _set_all(document := parse(path, text), values, inline=inline)
            if _plain(path, result := _render(path, document, text)) == wanted:
                return result
    raise WelineError("HOST_CONFIG_INVALID", f"{path} has a layout that cannot be changed safely. See docs/hosts.md.")


def _plain(path: Path, text: str | None) -> Table:
    return tomllib.loads((text or "").removeprefix(_BOM)) if path.suffix == ".toml" else parse(path, text)


def _set_all(document: Table, values: Mapping[Key, object], *, inline: bool) -> None:
    for key, value in values.items():
        _remove(document, key) if value is None else put(document, key, value, inline=inline)


def _render(path: Path, document: Table, earlier: str | None) -> str:
    """Saved as the earlier text was."""
    earlier = earlier or ""
    if path.suffix == ".toml":
        text = tomlkit.dumps(document)
    else:
        second_line = [*earlier.splitlines(), "", ""][1]
        indent = second_line[: len(second_line) - len(second_line.lstrip())] or "  "
        text = json.dumps(document, indent=indent, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
    if "\r\n" in earlier:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return _BOM * earlier.startswith(_BOM) + text


def get(document: Table, key: Key) -> Any:
    """A plain value; None when it is not there."""
    value: Any = document
    for name in key:
        value = value.get(name) if isinstance(value, MutableMapping) else None
    return value.unwrap() if hasattr(value, "unwrap") else value


def put(document: Table, key: Key, value: object, *, inline: bool = False) -> None:
    """Missing tables go in together with the value, so that TOML gets no empty headers."""
    table = document
    for depth, name in enumerate(key[:-1]):
        if table.get(name) is None:
            for inner in reversed(key[depth + 1 :]):
                value = _table(inner, value, inline=inline or isinstance(table, InlineTable))
            table[name] = value
            return
        if not isinstance(table := table[name], MutableMapping):
            raise WelineError("HOST_CONFIG_INVALID", f"`{name}` in the host's config is not a table. Correct it.")
    table[key[-1]] = value


def _remove(document: Table, key: Key) -> None:
    table = document
    for name in key[:-1]:
        table = table[name]
    del table[key[-1]]


def _table(name: str, value: object, *, inline: bool) -> Table:
    table: Table = tomlkit.inline_table() if inline else {}
    table[name] = value
    return table
