"""Put settings into a host's config file, with a record from which exactly those can be taken back."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from weline_py.errors import WelineError
from weline_py.hosts.documents import edited, get, parse, read_text
from weline_py.hosts.host import Key

_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Registration:
    server_name: str
    before: str | None  # The whole file, without and with the settings.
    after: str
    changed: list[tuple[Key, Any, Any]]  # Each with its earlier value, or None, and with ours.
    new_tables: list[Key]

    @classmethod
    def of(cls, path: Path, before: str | None, server_name: str, settings: dict[Key, Any]) -> "Registration":
        document = parse(path, before)
        changed = [(key, get(document, key), value) for key, value in settings.items() if get(document, key) != value]
        tables = dict.fromkeys(key[:length] for key in settings for length in range(1, len(key)))
        new_tables = [key for key in tables if get(document, key) is None]
        after = edited(path, before, {key: value for key, _, value in changed})
        return cls(server_name, before, after, changed, new_tables)

    def taken_back(self, path: Path, now: str | None) -> str | None:
        """A value that the user has changed since stays. A server's table that we made goes whole."""
        if now is None or now == self.after:
            return now and self.before
        document = parse(path, now)
        values = {key: earlier for key, earlier, ours in self.changed if get(document, key) == ours}
        server = next((key for key in self.new_tables if key[1:] == (self.server_name,)), None)
        # What is left of a server without its command would stop the host.
        if server and (*server, "command") in values:
            values = {key: value for key, value in values.items() if key[:2] != server} | {server: None}
        for table in sorted(self.new_tables, key=len, reverse=True):
            inner = get(document, table)
            if isinstance(inner, dict) and all(values.get((*table, name), name) is None for name in inner):
                values = {key: value for key, value in values.items() if key[: len(table)] != table} | {table: None}
        outermost = {key: value for key, value in values.items() if not any(key[:n] in values for n in range(len(key)))}
        return edited(path, now, outermost)

    def text(self) -> str:
        return json.dumps({"version": _FORMAT_VERSION, **asdict(self)}, indent=1) + "\n"

    @classmethod
    def load(cls, record: Path) -> "Registration | None":
        if (text := read_text(record)) is None:
            return None
        try:
            fields = json.loads(text)
            changed = [(tuple(key), earlier, ours) for key, earlier, ours in fields["changed"]]
            tables = list(map(tuple, fields["new_tables"]))
            return cls(fields["server_name"], fields["before"], fields["after"], changed, tables)
        except (ValueError, KeyError, TypeError) as error:
            advice = "Delete it, take Weline out of the host's config by hand, and install again."
            raise WelineError("STORAGE_FAILED", f"{record} is damaged. {advice}") from error
