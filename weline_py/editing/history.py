"""Look at the past edits of one repository, take one back, or settle one that was interrupted."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from weline_py.config import Settings
from weline_py.editing.diffs import summarise, unified_diff
from weline_py.editing.journal_use import (
    changed_since,
    stored_changes,
    using_journal,
    with_both_ends,
)
from weline_py.editing.rechecking import recheck
from weline_py.editing.status import EditStatus, EditSummary, RecentEdits
from weline_py.editing.transactions.entry import LANDED, CheckResult, Entry
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.locks import Locks
from weline_py.editing.transactions.recovery import Keep, Recovery
from weline_py.editing.transactions.transaction import Transactions
from weline_py.editing.unsettled import unsettled_entries
from weline_py.errors import ErrorCode, WelineError
from weline_py.index import Index

# Called with every path that is about to be written. It raises if the host forbids one.
Permit = Callable[[Sequence[Path]], None]
_log = logging.getLogger(__name__)


class EditHistory:
    """Safe to share between threads."""

    def __init__(self, index: Index, settings: Settings) -> None:
        self._index = index
        self._settings = settings
        self._limits = settings.editing
        self._workspace = index.workspace
        self._journal = Journal.of(self._workspace, settings)
        self._locks = Locks.of(self._workspace, settings)
        self._transactions = Transactions(self._workspace, self._journal, settings.editing.checks)
        self.journal_folder = self._journal.folder

    @contextmanager
    def restoring(self, paths: list[str], edit_id: str, *, obeys_rules: bool) -> Iterator[None]:
        """Hold this repository's locks for the rollback of an edit over several."""
        with self._request(must_write=True) as recovery, recovery.holding(paths, f"roll back {edit_id}"):
            recovery.refuse_blocked(paths)
            if obeys_rules:
                self._index.policy.require_restorable(paths)
            yield

    def has(self, edit_id: str) -> bool:
        return self._journal.has(edit_id)

    def blocker(self, paths: list[str]) -> str:
        """The id of an edit that a person must settle before one of these paths is written, or ""."""
        entry = Recovery(self._transactions, self._locks).blocker(paths)
        return entry.edit_id if entry else ""

    def hidden(self, paths: list[str]) -> set[str]:
        policy = self._index.policy
        policy.refresh()
        return {path for path in paths if not policy.may_show(path)}

    def status(self, edit_id: str, *, may_write: bool = True) -> EditStatus:
        with self._request(may_write=may_write) as recovery:
            entry = self._journal.entry(edit_id.strip())
            return self._status(entry, recovery, with_diff=True)

    def recent(self, limit: int = 10, *, may_write: bool = True) -> RecentEdits:
        with self._request(may_write=may_write) as recovery:
            entries = {entry.edit_id: entry for entry in (*self._journal.newest(limit), *self._journal.open_entries())}
            return RecentEdits(summaries(entries.values()), summaries(recovery.settled))

    def rollback(self, edit_id: str, *, permit: Permit | None = None, obeys_rules: bool = False) -> EditStatus:
        """With `obeys_rules`, it refuses files that the user has since hidden from agents, or closed to their edits."""
        edit_id = edit_id.strip()
        with self._request(must_write=True) as recovery:
            with recovery.holding(self._journal.entry(edit_id).paths, f"roll back {edit_id}"):
                entry = self._journal.entry(edit_id)
                if entry.state == "rolled_back":
                    already = all(settled.edit_id != edit_id for settled in recovery.settled)
                    return replace(self._status(entry, recovery), already_rolled_back=already)
                if entry.state not in LANDED:
                    raise WelineError(ErrorCode.EDIT_NOT_ROLLBACKABLE, EditSummary.of(entry).headline())
                recovery.refuse_blocked(entry.paths)
                self._ask_permission(permit, entry.paths)
                if obeys_rules:
                    self._index.policy.require_restorable(entry.paths)
                entry = self._transactions.roll_back(entry)
            self.reindex(entry.paths)
            return self._status(entry, recovery)

    def resolve(self, edit_id: str, keep: Keep = "current") -> EditStatus:
        """For a person only: settle a `recovery_required` edit with the files as they are, or as before or after it."""
        with self._request(must_write=True) as recovery:
            entry = recovery.resolve(edit_id.strip(), keep)
            self.reindex(entry.paths)
            return self._status(entry, recovery)

    def recheck(
        self, edit_id: str, paths: Sequence[str], profile: str, cancel: threading.Event | None
    ) -> tuple[CheckResult, ...]:
        edit = self._journal.changes(self._journal.entry(edit_id.strip())) if edit_id else []
        return recheck(self._index, self._limits, edit, paths, profile, cancel)

    def unsettled(self) -> tuple[EditSummary, ...]:
        """The edits that were interrupted, or that wait for a person. Writes nothing, and raises nothing."""
        return summaries(unsettled_entries(self._workspace, self._settings))

    def reindex(self, paths: list[str]) -> int | None:
        """Updates the index for these paths.

        A failure does not fail the edit, since the next search updates it anyway.
        """
        try:
            self._index.refresh_paths(paths)
        except Exception:
            _log.debug("Cannot reindex after an edit", exc_info=True)
            return None
        return self._index.revision

    @contextmanager
    def _request(
        self, *, may_write: bool = True, must_write: bool = False, cancel: threading.Event | None = None
    ) -> Iterator[Recovery]:
        with using_journal(self._settings, must_write=must_write):
            recovery = Recovery(self._transactions, self._locks, cancel)
            if may_write and self._limits.enabled:
                recovery.settle_abandoned()
            yield recovery

    def _ask_permission(self, permit: Permit | None, paths: list[str]) -> None:
        if permit:
            permit([self._workspace.root / path for path in paths])

    def _status(self, entry: Entry, recovery: Recovery, *, with_diff: bool = False) -> EditStatus:
        changes, is_damaged = stored_changes(self._journal, entry)
        withheld: set[str] = set()
        diff = ""
        if with_diff:
            withheld = with_both_ends(self.hidden(entry.paths), changes)
            diff = unified_diff([change for change in changes if change.path not in withheld])
        blocked_by = ""
        changed: tuple[str, ...] = ()
        if entry.state in LANDED:
            if blocker := recovery.blocker(entry.paths):
                blocked_by = blocker.edit_id
            changed = changed_since(self._workspace.root, entry)
        return EditStatus(
            EditSummary.of(entry),
            entry.base_commit,
            entry.plan_digest,
            summarise(changes),
            tuple(check for check in entry.checks if check.path not in withheld),
            changed,
            diff,
            recovered=summaries(recovery.settled),
            withheld=tuple(sorted(withheld)),
            is_damaged=is_damaged,
            blocked_by=blocked_by,
        )


def summaries(entries: Iterable[Entry]) -> tuple[EditSummary, ...]:
    return tuple(map(EditSummary.of, entries))
