"""Put settings into a host's config file, with a record from which exactly those can be taken back."""

import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts.documents import Table, edited, get, parse, read_text
from weline_py.hosts.host import Key

_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Registration:
    """A value of None is a key that is not there."""

    server_name: str
    is_plugin: bool
    before: str | None  # The whole file, without and with the settings.
    after: str | None  # None once the user's own changes lie between the two.
    changed: list[tuple[Key, Any, Any]]  # Each with its earlier value, and with ours.
    new_tables: list[Key]
    path: str = ""  # Of the file, with its links not followed. Early records have none.
    target: str = ""  # The same, with its links followed.

    def updated(self, path: Path, now: str | None, settings: dict[Key, Any]) -> tuple["Registration", str]:
        """The record and the file, with these settings in the place of those that it had."""
        document = parse(path, now, settings)
        kept = {key: earlier for key, earlier, ours in self.changed if get(document, key) == ours}
        originals = {key: kept.get(key, get(document, key)) for key in settings}
        changed = [(key, originals[key], value) for key, value in settings.items() if originals[key] != value]
        written = (key for key, value in settings.items() if value is not None)
        needed = dict.fromkeys(key[:length] for key in written for length in range(1, len(key)))
        new_tables = [key for key in needed if key in self.new_tables or get(document, key) is None]
        stale = {key: earlier for key, earlier in kept.items() if key not in settings}
        values = _without_emptied(document, stale, [key for key in self.new_tables if key not in needed])
        text = edited(
            path, now, values | {key: value for key, value in settings.items() if get(document, key) != value}
        )
        after = text if now == self.after else None
        record = replace(self, after=after, changed=changed, new_tables=new_tables)
        return replace(record, path=str(path), target=os.path.realpath(path)), text

    def taken_back(self, path: Path, now: str | None) -> str | None:
        """What the user has changed since stays. So does all of a server's entry whose command they changed."""
        if now is None or now == self.after:
            return now and self.before
        document = parse(path, now, [key for key, _, _ in self.changed])
        values = {key: earlier for key, earlier, ours in self.changed if get(document, key) == ours}
        for key in (key for key, _, _ in self.changed if key[1:] == (self.server_name, "command")):
            # What is left of an entry without its command would stop the host.
            whole = {key[:2]: None} if key in values and key[:2] in self.new_tables else {}
            if whole or key not in values:
                values = {other: value for other, value in values.items() if other[:2] != key[:2]} | whole
        text = edited(path, now, _without_emptied(document, values, self.new_tables))
        if text.strip() == "{}" and not (self.before or "").strip():
            return self.before
        return text

    def text(self) -> str:
        return json.dumps({"version": _FORMAT_VERSION, **asdict(self)}, indent=1, default=str) + "\n"

    @classmethod
    def load(cls, record: Path) -> "Registration | None":
        if (text := read_text(record)) is None:
            return None
        try:
            fields = json.loads(text)
            changed = [(tuple(key), earlier, ours) for key, earlier, ours in fields["changed"]]
            tables = list(map(tuple, fields["new_tables"]))
            texts = fields["before"], fields["after"]
            paths = fields.get("path", ""), fields.get("target", "")
            return cls(fields["server_name"], fields["is_plugin"], *texts, changed, tables, *paths)
        except (ValueError, KeyError, TypeError) as error:
            advice = "Delete it, take Weline out of the host's config by hand, and install again."
            raise WelineError(ErrorCode.STORAGE_FAILED, f"{record} is damaged. {advice}") from error


def _without_emptied(document: Table, values: dict[Key, Any], tables: list[Key]) -> dict[Key, Any]:
    """The values to set, changed so that each of `tables` that would lose all its keys is removed whole."""
    for table in sorted(tables, key=len, reverse=True):
        inner = get(document, table)
        if isinstance(inner, dict) and all(values.get((*table, name), name) is None for name in inner):
            values = {key: value for key, value in values.items() if key[: len(table)] != table} | {table: None}
    return {key: value for key, value in values.items() if not any(key[:n] in values for n in range(len(key)))}
