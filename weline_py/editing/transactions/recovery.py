"""Settle the edits whose process died, by comparing each file with the journal's two versions."""

import logging
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from weline_py.editing.authors import USER
from weline_py.editing.changes import Change, Version
from weline_py.editing.transactions import system
from weline_py.editing.transactions.entry import Entry, new_edit_id
from weline_py.editing.transactions.locks import Locks, path_key
from weline_py.editing.transactions.respelling import is_spelled, twins_among
from weline_py.editing.transactions.swap import Swap, differing, half_respelled
from weline_py.editing.transactions.transaction import Transactions, describe, how_to_resolve
from weline_py.errors import ErrorCode, WelineError

Keep = Literal["current", "before", "after"]
_log = logging.getLogger(__name__)


class Recovery:
    """One for each request. `settled` lists what it has settled on the way."""

    def __init__(self, transactions: Transactions, locks: Locks, cancel: threading.Event | None = None) -> None:
        self._transactions = transactions
        self._journal = transactions.journal
        self._root = transactions.workspace.root
        self._locks = locks
        self._cancel = cancel
        self.settled: list[Entry] = []

    def settle_abandoned(self) -> None:
        """An edit whose locks are taken is alive, or is being settled by another. One that fails can wait."""
        for entry in self._journal.open_entries():
            if entry.state != "recovery_required":
                try:
                    self.settle(entry, wait=False)
                except WelineError:
                    _log.debug("Cannot settle %s now", entry.edit_id, exc_info=True)

    @contextmanager
    def holding(self, paths: Collection[str], operation: str) -> Iterator[None]:
        """Hold the locks of paths that no interrupted edit has left half changed.

        The holder that we waited for may have died. Its edit needs its own locks, in their order, so ours go first.
        """
        while True:
            with self._locks.holding(paths, operation, cancel=self._cancel):
                entries = self._journal.open_entries()
                abandoned = [e for e in entries if e.state != "recovery_required" and _overlap(e.paths, paths)]
                if not abandoned:
                    self._refuse_half_applied(paths)
                    yield
                    return
            for entry in abandoned:
                self.settle(entry, wait=True)

    def blocker(self, paths: Collection[str]) -> Entry | None:
        """An edit that a person must settle before one of these paths is written."""
        for entry in (*self._journal.open_entries(), *self._shared_entries()):
            if _overlap(entry.blocked, paths):
                return entry
        return None

    def refuse_blocked(self, paths: Collection[str]) -> None:
        if entry := self.blocker(paths):
            blocked = _overlap(entry.blocked, paths)
            raise WelineError(
                ErrorCode.EDIT_RECOVERY_REQUIRED,
                f"Nothing was written. {', '.join(blocked)} cannot be edited until {entry.edit_id} is settled: "
                f"{entry.error}. {how_to_resolve(entry.edit_id)}",
                details={"edit_id": entry.edit_id, "paths": blocked},
            )

    def resolve(self, edit_id: str, keep: Keep) -> Entry:
        """Do as a person decided. What this overwrites goes into an edit of its own, which can be rolled back."""
        with self.holding(self._journal.entry(edit_id).paths, f"resolve {edit_id}"):
            entry = self._journal.entry(edit_id)
            if entry.state != "recovery_required" or not self._journal.is_open(edit_id):
                raise WelineError(
                    ErrorCode.EDIT_NOT_APPLICABLE, f"{edit_id} is {entry.state}, so there is nothing to resolve."
                )
            outcome = "the files were kept as they were"
            changes = [] if keep == "current" else self._changes_towards(entry, keep)
            if changes:
                task = f"Put the files as they were {keep} {edit_id}"
                repair = Entry(new_edit_id("0" * 8), task=task, author=USER, folder_modes=entry.folder_modes)
                self._transactions.commit(repair, changes, checked=False)
                outcome = f"{repair.edit_id} put the files as they were {keep} it"
            Swap(self._root, entry).sweep()
            entry = replace(entry, state="resolved", blocked=(), error=f"{entry.error}; {outcome}")
            if entry.files:
                self._journal.record(entry)
            self._journal.close(edit_id)
            return entry

    def settle(self, seen: Entry, *, wait: bool) -> None:
        with self._locks.holding(seen.paths, f"recover {seen.edit_id}", wait=wait, cancel=self._cancel):
            try:
                if not self._journal.is_open(seen.edit_id):
                    return
                entry = self._journal.entry(seen.edit_id)
                if entry.state in ("applying", "rolling_back"):
                    entry = self._reconcile(entry)
                    self.settled.append(entry)
                # Again, and aloud: a journal that cannot be written would otherwise be recovered without end.
                if self._journal.is_open(entry.edit_id):
                    self._journal.record(entry)
                    if entry.state != "recovery_required":
                        self._journal.close(entry.edit_id)
            except OSError as error:
                message = f"Cannot settle the interrupted {seen.edit_id}: {describe(error)}. Put that right, and retry."
                raise WelineError(ErrorCode.EDIT_RECOVERY_FAILED, message, retryable=True) from error

    def _shared_entries(self) -> list[Entry]:
        """The open edits over several repositories, with their paths from this one."""
        shared = self._journal.shared_beside()
        if not shared:
            return []
        return [entry.seen_from(self._root) for entry in shared.open_entries()]

    def _refuse_half_applied(self, paths: Collection[str]) -> None:
        """Settling such an edit writes in other repositories, which takes their locks and the right to write there."""
        for entry in self._shared_entries():
            shared = _overlap(entry.paths, paths)
            if shared and entry.state in ("applying", "rolling_back"):
                raise WelineError(
                    ErrorCode.EDIT_RECOVERY_REQUIRED,
                    f"Nothing was written. {entry.edit_id}, an edit over several repositories, has not finished with "
                    f"{', '.join(shared)}. Call get_edit_status, which settles it, and then try again.",
                    retryable=True,
                    details={"edit_id": entry.edit_id, "paths": shared},
                )

    def _reconcile(self, entry: Entry) -> Entry:
        transactions = self._transactions
        Swap(self._root, entry).sweep()
        old = set(entry.paths).difference(differing(self._root, {file.path: file.before for file in entry.files}))
        new = set(entry.paths).difference(differing(self._root, {file.path: file.after for file in entry.files}))
        if len(old) == len(entry.files):
            error = "it was interrupted" if entry.state == "applying" else ""
            return transactions.settle(replace(entry, state="rolled_back", error=error))
        old |= half_respelled(self._root, entry.files) - new
        if foreign := [path for path in entry.paths if path not in old | new]:
            return self._leave_to_a_person(entry, f"{', '.join(foreign)} has changed since")
        if transactions.workspace.head() != entry.head:
            return self._leave_to_a_person(entry, "HEAD has moved since")
        if not old and entry.state == "rolling_back":
            return transactions.settle(replace(entry, state=entry.landed_state))
        try:
            changes = self._journal.changes(entry)
        except WelineError:
            _log.debug("Cannot read the bytes of %s", entry.edit_id, exc_info=True)
            return self._leave_to_a_person(entry, "its journal is damaged")
        if old:
            return transactions.restore(replace(entry, error="it was interrupted"), changes)
        return transactions.conclude(transactions.validate(entry, self._cancel), changes)

    def _leave_to_a_person(self, entry: Entry, reason: str) -> Entry:
        error = f"it was interrupted, and {reason}"
        return self._transactions.settle(
            replace(entry, state="recovery_required", blocked=tuple(entry.paths), error=error)
        )

    def _changes_towards(self, entry: Entry, keep: Keep) -> list[Change]:
        stored = self._journal.changes(entry)
        if keep == "before":
            wanted = {change.path: change.before for change in stored}
        else:
            wanted = {change.path: change.after for change in stored}
        current = {path: self._current(path) for path in differing(self._root, wanted)}
        # Both spellings of a name open the file, but it is only at one of them.
        for path, twin in twins_among(self._root, current).items():
            if wanted[path]:
                absent = twin if is_spelled(self._root, path, twin) else path
                current[absent] = None
        return [Change(path, version, wanted[path]) for path, version in current.items() if version or wanted[path]]

    def _current(self, path: str) -> Version | None:
        found = system.status(self._root / path)
        if found and not system.is_plain_file(self._root / path, found):
            raise WelineError(
                ErrorCode.EDIT_TARGET_INVALID, f"{path} is now a link or a folder. Move it away, then retry."
            )
        return system.read(self._root / path) if found else None


def _overlap(paths: Collection[str], others: Collection[str]) -> list[str]:
    keys = set(map(path_key, others))
    return [path for path in paths if path_key(path) in keys]
