"""A host's config file, TOML or JSON, as nested tables that keep what is not ours."""

import json
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from weline_py.config.documents import load_json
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
        document = (
            tomlkit.parse(text) if path.suffix == ".toml" else load_json(text.encode() if text.strip() else b"{}")
        )
    except (ValueError, TOMLKitError) as error:
        raise WelineError("HOST_CONFIG_INVALID", f"{path}: {error}. Correct it, and try again.") from error
    if not isinstance(document, MutableMapping):
        raise WelineError("HOST_CONFIG_INVALID", f"{path} must hold one JSON object. Correct it, and try again.")
    return document


def edited(path: Path, text: str | None, values: Mapping[Key, object]) -> str:
    """With these values set, or removed for None. It is read back, since no other setting may change its meaning."""
    plain, wanted = _plain(path, text), _plain(path, text)
    _set_all(wanted, values)
    if text is not None and wanted == plain:
        return text
    # A new entry goes at the end. Where the file has its servers inline, that is not TOML, and it goes beside them.
    appended = {k: v for k, v in values.items() if path.suffix == ".toml" and k[2:] and get(plain, k[:2]) is None}
    for last in (appended, {}):
        with suppress(ValueError, TOMLKitError):
            _set_all(document := parse(path, text), {k: v for k, v in values.items() if k not in last})
            _set_all(tail := tomlkit.document(), last)
            result = _render(path, document, tomlkit.dumps(tail), text)
            if _filled(_plain(path, result)) == _filled(wanted):
                return result
    raise WelineError("HOST_CONFIG_INVALID", f"{path} has a layout that cannot be changed safely. See docs/hosts.md.")


def _plain(path: Path, text: str | None) -> Table:
    return tomllib.loads((text or "").removeprefix(_BOM)) if path.suffix == ".toml" else parse(path, text)


def _filled(document: Table) -> Table:
    """TOML's `[a.b]` implies `a`, which goes when its last table does."""
    return {name: value for name, value in document.items() if value != {}}


def _set_all(document: Table, values: Mapping[Key, object]) -> None:
    for key, value in values.items():
        _remove(document, key) if value is None else put(document, key, value)


def _render(path: Path, document: Table, tail: str, earlier: str | None) -> str:
    """Saved as the earlier text was."""
    earlier = earlier or ""
    if path.suffix == ".toml":
        text = _with_lost_comments(earlier.removeprefix(_BOM), tomlkit.dumps(document))
        text = f"{text.rstrip()}\n\n{tail}".lstrip("\n") if tail else text
    else:
        second_line = [*earlier.splitlines(), "", ""][1]
        indent = second_line[: len(second_line) - len(second_line.lstrip())] or "  "
        text = json.dumps(document, indent=indent, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
    if "\r\n" in earlier:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return _BOM * earlier.startswith(_BOM) + text


def _with_lost_comments(old: str, new: str) -> str:
    """To tomlkit, the comments above a table belong to the table before, and go when that is removed."""
    before, after, lines = old.splitlines(keepends=True), new.splitlines(keepends=True), []
    for _, first, end, new_first, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        lost = [line for line in before[first:end] if line.lstrip().startswith("#") and line not in after]
        lines += [*after[new_first:new_end], *(line if line.endswith("\n") else f"{line}\n" for line in lost)]
    return "".join(lines)


def get(document: Table, key: Key) -> Any:
    """A plain value; None when it is not there."""
    value: Any = document
    for name in key:
        value = value.get(name) if isinstance(value, MutableMapping) else None
    return value.unwrap() if hasattr(value, "unwrap") else value


def put(document: Table, key: Key, value: object) -> None:
    """Missing tables go in together with the value, so that TOML gets no empty headers."""
    table = document
    for depth, name in enumerate(key[:-1]):
        if table.get(name) is None:
            for inner in reversed(key[depth + 1 :]):
                value = _table(inner, value, inline=isinstance(table, InlineTable))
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
