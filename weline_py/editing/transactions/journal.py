"""One file for each edit: a line of JSON, the old and new bytes of its files, its author, then each change of state.

The file is in `open/` while the work tree may be half changed, and in `closed/` after. docs/edits.md has the format.
"""

import json
import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from weline_py.config import Settings
from weline_py.editing.authors import UNKNOWN, Author
from weline_py.editing.changes import Change, Version
from weline_py.editing.transactions import system
from weline_py.editing.transactions.entry import EDIT_ID, CheckResult, Entry, StoredChange, StoredVersion, created_at
from weline_py.errors import ErrorCode, WelineError
from weline_py.storage import private_folder
from weline_py.workspace import Workspace

FORMAT_VERSION = 1
_CHANGING_FIELDS = ("state", "checks", "head", "folders", "blocked", "error")
# The first release takes an unknown field for damage, but skips a line that is not JSON. Its servers may still run.
_AUTHOR_LINE = b"author "
_MODES_LINE = b"folder-modes "
_SHARED = "shared"
_EXPIRY_INTERVAL = timedelta(hours=1)
_ABANDONED_AFTER = timedelta(hours=1)
_log = logging.getLogger(__name__)


class Journal:
    """Whoever writes an entry holds the locks of its paths. Anyone may read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._partial = folder / "partial"
        self._open = folder / "open"
        self._closed = folder / "closed"
        self._next_expiry = datetime.min.replace(tzinfo=UTC)
        self._bytes_since_expiry = 0

    @classmethod
    def of(cls, workspace: Workspace, settings: Settings) -> "Journal":
        return cls(settings.data_dir / "edit-journal" / workspace.key)

    @classmethod
    def shared(cls, settings: Settings) -> "Journal":
        """The journal of the edits over several repositories. Releases without such edits never read its folder."""
        return cls(settings.data_dir / "edit-journal" / _SHARED)

    def shared_beside(self) -> "Journal | None":
        """The shared journal that lies beside this one. None if this is the shared journal."""
        if self.folder.name == _SHARED:
            return None
        return Journal(self.folder.with_name(_SHARED))

    def begin(self, entry: Entry, changes: Sequence[Change]) -> None:
        if not self._closed.is_dir():
            for folder in (self._partial, self._open, self._closed):
                private_folder(folder)
            system.sync(self._open.parents[:3])
        fields = asdict(entry)
        author = b"\n" + _AUTHOR_LINE + json.dumps(fields.pop("author")).encode()
        if not entry.members:
            del fields["members"]
        modes = b""
        if folder_modes := fields.pop("folder_modes"):
            modes = b"\n" + _MODES_LINE + json.dumps(dict(folder_modes)).encode()
        header = json.dumps({"version": FORMAT_VERSION, **fields}).encode() + b"\n"
        versions = (version for change in changes for version in (change.before, change.after))
        contents = [version.data for version in versions if version]
        partial = self._partial / entry.edit_id
        try:
            system.write_new(partial, Version(b"".join([header, *contents, author, modes]), 0o600))
            system.sync([partial])
            system.rename(partial, self._open / entry.edit_id)
        except BaseException:
            system.remove(partial)
            raise
        system.sync([self._open])
        self._bytes_since_expiry += len(header) + sum(map(len, contents))

    def record(self, entry: Entry) -> None:
        """Appends the new state of an open entry."""
        fields = asdict(replace(entry, files=()))
        line = json.dumps({name: fields[name] for name in _CHANGING_FIELDS})
        # The line break comes first, so that a torn line cannot spoil the next.
        system.append_synced(self._open / entry.edit_id, b"\n" + line.encode())

    def close(self, edit_id: str) -> None:
        """Not synced: an entry that is found open with a final state is only closed again."""
        system.rename(self._open / edit_id, self._closed / edit_id)

    def reopen(self, edit_id: str) -> None:
        system.rename(self._closed / edit_id, private_folder(self._open) / edit_id)  # A backup drops empty folders.
        system.sync([self._open])

    def is_open(self, edit_id: str) -> bool:
        return system.status(self._open / edit_id) is not None

    def has(self, edit_id: str) -> bool:
        # Another process may move the file, in either direction, between two looks.
        folders = (self._closed, self._open, self._closed)
        return bool(EDIT_ID.fullmatch(edit_id)) and any(system.status(folder / edit_id) for folder in folders)

    def open_entries(self) -> list[Entry]:
        entries = []
        for edit_id in _ids_in(self._open):
            with suppress(FileNotFoundError), system.open_for_reading(self._open / edit_id) as file:
                entries.append(_read_entry(edit_id, file))
        return entries

    def newest(self, limit: int) -> list[Entry]:
        return self._entries(sorted({*_ids_in(self._open), *_ids_in(self._closed)}, reverse=True)[:limit])

    def newest_of(self, roots: Collection[Path], limit: int) -> list[Entry]:
        """The newest entries of the shared journal that involve one of these repositories."""
        ids = sorted({*_ids_in(self._open), *_ids_in(self._closed)}, reverse=True)
        entries = (entry for edit_id in ids for entry in self._entries([edit_id]))
        return list(islice((entry for entry in entries if entry.involves(roots)), limit))

    def with_plan(self, plan_digest: str, within: timedelta) -> list[Entry]:
        """Newest first."""
        since = datetime.now(UTC) - within
        mark = f"-{plan_digest[:8]}"
        ids = [edit_id for edit_id in reversed(_ids_in(self._closed, mark)) if created_at(edit_id) > since]
        return [entry for entry in self._entries(ids) if entry.plan_digest == plan_digest]

    def entry(self, edit_id: str) -> Entry:
        with self._reading(edit_id) as file:
            entry = _read_entry(edit_id, file)
        # An unreadable entry cannot say that it was resolved, but its folder does.
        if entry.files or self.is_open(edit_id):
            return entry
        return replace(entry, state="resolved")

    def changes(self, entry: Entry) -> list[Change]:
        if not entry.files:
            raise self._corrupt(entry)
        with self._reading(entry.edit_id) as file:

            def load(stored: StoredVersion | None) -> Version | None:
                version = Version(file.read(stored.size), stored.mode, stored.owner) if stored else None
                if StoredVersion.of(version) != stored:
                    raise self._corrupt(entry)
                return version

            file.readline()
            return [Change(f.path, load(f.before), load(f.after), f.moved_from, f.operation_count) for f in entry.files]

    def expire_when_due(self, retention: timedelta, max_bytes: int) -> None:
        """Remove closed entries, oldest first. The newest stays whatever its size, so that it can be undone."""
        now = datetime.now(UTC)
        total = 0
        if now < self._next_expiry and self._bytes_since_expiry < max_bytes // 16:
            return
        self._next_expiry = now + min(retention, _EXPIRY_INTERVAL)
        self._bytes_since_expiry = 0
        for position, edit_id in enumerate(reversed(_ids_in(self._closed))):
            found = system.status(self._closed / edit_id)
            total += found.st_size if found else 0
            if position and (total > max_bytes or now - created_at(edit_id) > retention):
                system.remove(self._closed / edit_id)
        for edit_id in _ids_in(self._partial):
            if now - created_at(edit_id) > _ABANDONED_AFTER:
                system.remove(self._partial / edit_id)

    def discard(self, chosen: Callable[[Entry], bool]) -> None:
        for entry in filter(chosen, self._entries(_ids_in(self._closed))):
            system.remove(self._closed / entry.edit_id)

    def _entries(self, ids: list[str]) -> list[Entry]:
        entries = []
        for edit_id in ids:
            try:
                entries.append(self.entry(edit_id))
            except WelineError:  # As when it expired after it was listed.
                _log.debug("Cannot read %s", edit_id, exc_info=True)
        return entries

    @contextmanager
    def _reading(self, edit_id: str) -> Iterator[BinaryIO]:
        # Another process may move the file, in either direction, between two looks.
        folders = (self._closed, self._open, self._closed) if EDIT_ID.fullmatch(edit_id) else ()
        for folder in folders:
            try:
                file = system.open_for_reading(folder / edit_id)
            except FileNotFoundError:
                continue
            with file:
                yield file
            return
        raise WelineError(
            ErrorCode.EDIT_TOKEN_INVALID,
            f"This repository has no edit {edit_id[:80]!r}; it may have expired. "
            "get_edit_status without an id, or `learningctl edits`, lists the recent edits.",
        )

    def _corrupt(self, entry: Entry) -> WelineError:
        return WelineError(
            ErrorCode.EDIT_JOURNAL_CORRUPT,
            f"The journal of {entry.edit_id} in {self._open.parent} is damaged, or from a newer Weline. "
            "No file was changed. Use git to see or undo that edit.",
        )


def _ids_in(folder: Path, mark: str = "") -> list[str]:
    return sorted(name for name in system.names_in(folder) if mark in name and EDIT_ID.fullmatch(name))


def _read_entry(edit_id: str, file: BinaryIO) -> Entry:
    try:
        fields = json.loads(file.readline())
        if fields.pop("version") != FORMAT_VERSION:
            return Entry(edit_id, "recovery_required", error="its journal is from another version of Weline")
        files = tuple(_stored_change(item) for item in fields.pop("files"))
        versions = (version for item in files for version in (item.before, item.after))
        file.seek(sum(version.size for version in versions if version), 1)
        for line in filter(bytes.strip, file):
            if line.startswith(_AUTHOR_LINE):
                fields["author"] = _read_author(line)
                continue
            if line.startswith(_MODES_LINE):
                fields["folder_modes"] = _read_modes(line)
                continue
            try:
                fields |= json.loads(line)
            except ValueError:
                _log.debug("Skipping a broken line in the journal of %s", edit_id, exc_info=True)
        fields["checks"] = tuple(CheckResult(**check) for check in fields["checks"])
        fields["folders"] = tuple(fields["folders"])
        fields["blocked"] = tuple(fields["blocked"])
        fields["members"] = tuple(fields.get("members", ()))
        return Entry(**fields, files=files)
    except (ValueError, KeyError, TypeError, AttributeError):
        return Entry(edit_id, "recovery_required", error="its journal is damaged")


def _read_author(line: bytes) -> Author:
    """An edit can be undone without its author, so a fault here is no damage to the entry."""
    try:
        fields = json.loads(line.removeprefix(_AUTHOR_LINE))
        return Author(fields["kind"], fields["name"])
    except (ValueError, KeyError, TypeError):
        return UNKNOWN


def _read_modes(line: bytes) -> tuple[tuple[str, int], ...]:
    try:
        return tuple((folder, int(mode)) for folder, mode in json.loads(line.removeprefix(_MODES_LINE)).items())
    except (ValueError, TypeError, AttributeError):
        return ()


def _stored_change(item: dict[str, Any]) -> StoredChange:
    for side in ("before", "after"):
        if version := item[side]:
            item[side] = StoredVersion(**version | {"owner": version["owner"] and tuple(version["owner"])})
    return StoredChange(**item)
