"""An edit's life on disk: commit, validation and rollback. The caller holds the locks of the edit's paths."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import replace

from weline_py.config import Check
from weline_py.editing.changes import Change
from weline_py.editing.transactions.checks import run_checks
from weline_py.editing.transactions.entry import Entry, StoredChange
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.swap import OvertakenError, Swap, differing, missing_folders
from weline_py.errors import ErrorCode, WelineError
from weline_py.workspace import Workspace

_log = logging.getLogger(__name__)


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return f"{error.filename}: {error.strerror}"
        return error.strerror
    if isinstance(error, WelineError):
        return error.message.rstrip(".")
    return str(error) or type(error).__name__


def how_to_resolve(edit_id: str) -> str:
    return f"Ask the user to look at the files and run `learningctl edits resolve {edit_id}`."


class Transactions:
    def __init__(self, workspace: Workspace, journal: Journal, checks: Sequence[Check]) -> None:
        self.workspace = workspace
        self.journal = journal
        self._checks = checks

    def commit(
        self, entry: Entry, changes: Sequence[Change], cancel: threading.Event | None = None, *, checked: bool = True
    ) -> Entry:
        """Write the changes and run the user's checks. A failed check shows in the entry; all else is raised."""
        root = self.workspace.root
        head = self.workspace.head()
        files = tuple(map(StoredChange.of, changes))
        vacated = entry.folders
        folders = (*vacated, *missing_folders(root, (change.path for change in changes)))
        entry = replace(entry, files=files, folders=folders, base_commit=head, head=head)
        self.journal.begin(entry, changes)
        swap = Swap(root, entry)
        try:
            swap.run(changes, cancel)
            if vacated:
                swap.sweep()
            entry = self.validate(entry, cancel) if checked else entry
        except BaseException as error:
            undone = self.restore(replace(entry, error=describe(error)), swap.touched)
            if isinstance(error, OSError | OvertakenError | WelineError):
                raise _not_written(undone, error) from error
            raise
        return self.conclude(entry, changes)

    def validate(self, entry: Entry, cancel: threading.Event | None) -> Entry:
        return replace(entry, checks=entry.checks + run_checks(self._checks, self.workspace, entry.files, cancel))

    def conclude(self, entry: Entry, changes: Sequence[Change]) -> Entry:
        """Keep an edit that is wholly written, or undo it for a failed check."""
        if entry.landed_state == "validation_failed" and entry.rollback_on_validation_failure:
            return self.restore(replace(entry, error="a check failed"), changes)
        return self.settle(replace(entry, state=entry.landed_state))

    def restore(self, entry: Entry, changes: Sequence[Change]) -> Entry:
        """Take back those of the changes that were made."""
        return self.settle(self._undo(entry, changes) or replace(entry, state="rolled_back"))

    def roll_back(self, entry: Entry) -> Entry:
        """Undo a landed edit. When that fails, the edit stays landed."""
        root = self.workspace.root
        changes = [change.reversed() for change in self.journal.changes(entry)]
        if stale := differing(root, {change.path: change.before for change in changes}):
            raise _stale_rollback(entry, stale)
        folders = {*entry.folders, *missing_folders(root, entry.paths)}
        entry = replace(entry, head=self.workspace.head(), folders=tuple(sorted(folders)))
        swap = Swap(root, entry)
        self.journal.reopen(entry.edit_id)
        try:
            self.journal.record(replace(entry, state="rolling_back"))
            swap.run(changes)
            swap.sweep()
        except BaseException as error:
            if stuck := self._undo(replace(entry, error=f"its rollback stopped: {describe(error)}"), swap.touched):
                raise _not_written(self.settle(stuck), error) from error
            self.settle(entry)
            if isinstance(error, OvertakenError):
                raise _stale_rollback(entry, [error.path]) from error
            if isinstance(error, OSError):
                message = f"{describe(error)}. {entry.edit_id} is still applied. Put that right, then roll back again."
                raise WelineError(ErrorCode.ROLLBACK_FAILED, message, details={"edit_id": entry.edit_id}) from error
            raise
        return self.settle(replace(entry, state="rolled_back"))

    def settle(self, entry: Entry) -> Entry:
        """The files are final. If the journal cannot say so, it stays open, and a recovery finds the same."""
        try:
            self.journal.record(entry)
            if entry.state != "recovery_required":
                self.journal.close(entry.edit_id)
        except OSError:
            _log.debug("Cannot record the end of %s", entry.edit_id, exc_info=True)
        return entry

    def _undo(self, entry: Entry, changes: Sequence[Change]) -> Entry | None:
        """Returns the entry as `recovery_required` if a file is no longer ours to put back."""
        try:
            foreign = Swap(self.workspace.root, entry).undo(changes)
        except OSError as error:
            raise WelineError(
                ErrorCode.EDIT_RECOVERY_FAILED,
                f"{entry.edit_id} stopped half way, and its files could not be put back: {describe(error)}. "
                "Both versions are in the journal. Once that is put right, get_edit_status settles the edit.",
                retryable=True,
                details={"edit_id": entry.edit_id, "paths": entry.paths},
            ) from error
        if not foreign:
            return None
        reason = f"{entry.error}, and {', '.join(foreign)} then held neither the old text nor the new"
        return replace(entry, state="recovery_required", blocked=tuple(foreign), error=reason)


def _not_written(entry: Entry, error: BaseException) -> WelineError:
    details: dict[str, object] = {"edit_id": entry.edit_id, "state": entry.state, "paths": entry.paths}
    if entry.state == "recovery_required":
        message = (
            f"{entry.edit_id} failed: {entry.error}. Its other files were put back. {how_to_resolve(entry.edit_id)}"
        )
        return WelineError(ErrorCode.EDIT_RECOVERY_REQUIRED, message, details=details)
    if isinstance(error, OvertakenError):
        cause = {"code": ErrorCode.EDIT_FILE_STALE, "message": entry.error, "details": {"path": error.path}}
        message = f"Nothing was changed, because {entry.error}. Send the plan again."
        details |= {"cause": cause, "original_task": entry.task}
        return WelineError(ErrorCode.EDIT_REPLAN_REQUIRED, message, retryable=True, details=details)
    if isinstance(error, WelineError):
        code = error.code
        advice = ""
    else:
        code = ErrorCode.EDIT_WRITE_FAILED
        advice = " Put that right, then send the plan again."
    return WelineError(code, f"{entry.error}. Every file is as before.{advice}", retryable=True, details=details)


def _stale_rollback(entry: Entry, paths: list[str]) -> WelineError:
    return WelineError(
        ErrorCode.ROLLBACK_STALE,
        f"{', '.join(paths)} changed after {entry.edit_id}, so nothing was rolled back. "
        "Roll back the later edits first, or undo this one with a new plan; get_edit_status shows its diff.",
        details={"edit_id": entry.edit_id, "paths": paths},
    )
