"""A host's config file, TOML or JSON with comments, as nested tables that keep what is not ours."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts import jsonc
from weline_py.hosts.host import Key
from weline_py.hosts.toml_comments import with_lost_comments

Table = MutableMapping[str, Any]
_BOM = "\ufeff"
# Like the top-level tables, what these list may be empty. A server's entry may not.
_TABLES_OF_LISTS = ("hooks", "permissions")


def read_text(path: Path) -> str | None:
    """The file's text, with its BOM and line endings. None when there is no file."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{path} is not UTF-8, at line {line}. Save it as UTF-8, and try again."
        raise WelineError(ErrorCode.HOST_CONFIG_INVALID, message) from error


def parse(path: Path, text: str | None, needed: Iterable[Key] = ()) -> Table:
    """A repeated key is an error only on the way to a `needed` one."""
    text = (text or "").removeprefix(_BOM)
    try:
        document: object
        if path.suffix == ".toml":
            tomllib.loads(text)  # It is the stricter.
            document = tomlkit.parse(text)
        else:
            document = jsonc.loads(text)
    except (ValueError, TOMLKitError, RecursionError) as error:
        raise WelineError(ErrorCode.HOST_CONFIG_INVALID, f"{path}: {error}. Correct it, and try again.") from error
    if not isinstance(document, MutableMapping):
        raise WelineError(
            ErrorCode.HOST_CONFIG_INVALID, f"{path} must hold one JSON object. Correct it, and try again."
        )
    if needed and path.suffix != ".toml":
        _refuse_repeats(path, text, needed)
    return document


def _refuse_repeats(path: Path, text: str, needed: Iterable[Key]) -> None:
    places = {key[:length] for key in needed for length in range(1, len(key) + 1)}
    for place, line in jsonc.repeated_keys(text).items():
        if place in places:
            message = f"{path}: the key `{place[-1]}` is given twice (line {line}). Correct it, and try again."
            raise WelineError(ErrorCode.HOST_CONFIG_INVALID, message)


def edited(path: Path, text: str | None, values: Mapping[Key, object]) -> str:
    """The text with these values set, or removed where they are None.

    The result is parsed again, to prove that no other setting has changed.
    """
    plain = _plain(path, text)
    wanted = _plain(path, text)
    earlier = (text or "").removeprefix(_BOM)
    if path.suffix != ".toml":
        removals = {key: _emptied(earlier, plain, key) for key, value in values.items() if value is None}
        values = {**values, **removals}
    try:
        _set_all(wanted, values)
    except WelineError as error:
        raise WelineError(error.code, f"{path}: {error.message}") from error
    if text is not None and wanted == plain:
        return text
    if path.suffix == ".toml":
        candidates = _toml_candidates(earlier, plain, values)
    else:
        candidates = iter([jsonc.rewritten(earlier, wanted)])
    for result in candidates:
        with suppress(ValueError, WelineError):
            if _filled(_plain(path, result)) == _filled(wanted):
                if text and text.startswith(_BOM):
                    return _BOM + result
                return result
    raise WelineError(
        ErrorCode.HOST_CONFIG_INVALID, f"{path} has a layout that cannot be changed safely. See docs/hosts.md."
    )


def _emptied(text: str, document: Table, key: Key) -> object:
    """What stays of a JSON value that is removed: the tables and lists that hold comments, or else None."""
    value = get(document, key)
    may_be_empty = len(key) == 1 or key[0] in _TABLES_OF_LISTS
    if not (may_be_empty and isinstance(value, dict | list) and jsonc.holds_comment(text, key)):
        return None
    if isinstance(value, list):
        return []
    inner = {name: _emptied(text, document, (*key, name)) for name in value}
    return {name: kept for name, kept in inner.items() if kept is not None}


def _toml_candidates(earlier: str, plain: Table, values: Mapping[Key, object]) -> Iterator[str]:
    """A new entry goes at the end. Where the file has its servers inline, that is not TOML, and it goes beside them."""
    appended = {key: value for key, value in values.items() if key[2:] and get(plain, key[:2]) is None}
    for last in (appended, {}):
        with suppress(ValueError, TOMLKitError):
            document = tomlkit.parse(earlier)
            _set_all(document, {key: value for key, value in values.items() if key not in last})
            tail = tomlkit.document()
            _set_all(tail, last)
            yield _rendered_toml(document, tomlkit.dumps(tail), earlier)


def _plain(path: Path, text: str | None) -> Table:
    if path.suffix == ".toml":
        return tomllib.loads((text or "").removeprefix(_BOM))
    return parse(path, text)


def _filled(document: Table) -> Table:
    """TOML's `[a.b]` implies `a`, which goes when its last table does."""
    return {name: value for name, value in document.items() if value != {}}


def _set_all(document: Table, values: Mapping[Key, object]) -> None:
    for key, value in values.items():
        _remove(document, key) if value is None else put(document, key, value)


def _rendered_toml(document: Table, tail: str, earlier: str) -> str:
    text = with_lost_comments(earlier, tomlkit.dumps(document))
    if tail:
        text = f"{text.rstrip()}\n\n{tail}".lstrip("\n")
    if "\r\n" in earlier:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text


def command_line(entry: object) -> list[Any]:
    """A server's program and arguments. OpenCode has both in `command`."""
    if not isinstance(entry, Mapping):
        return []
    command = entry.get("command")
    if isinstance(command, list):
        return command
    arguments = entry.get("args")
    if isinstance(arguments, list):
        return [command, *arguments]
    return [command]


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
            raise WelineError(
                ErrorCode.HOST_CONFIG_INVALID, f"`{name}` must hold keys and values. Correct it, and try again."
            )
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
