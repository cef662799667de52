"""Write Weline's own files as one edit: journaled, all or none, and without the user's checks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from weline_py.config import Settings
from weline_py.editing.authors import WELINE
from weline_py.editing.changes import Change, Version
from weline_py.editing.diffs import unified_diff
from weline_py.editing.failures import RefusalError
from weline_py.editing.snapshot import Snapshot
from weline_py.editing.transactions.entry import Entry, new_edit_id
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.locks import Locks
from weline_py.editing.transactions.recovery import Recovery
from weline_py.editing.transactions.transaction import Transactions
from weline_py.errors import ErrorCode, WelineError
from weline_py.regions import guard_of
from weline_py.workspace import Workspace
from weline_py.workspace.policy import PathPolicy


@dataclass(frozen=True)
class Rewrite:
    """One file's bytes before and after. None means that there is no file."""

    path: str
    before: bytes | None
    after: bytes | None
    is_executable: bool = False


class GeneratedFiles:
    """`workspace` may also be a plain folder."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self._workspace = workspace
        self._limits = settings.editing
        self._policy = PathPolicy(workspace, settings)
        journal = Journal.of(workspace, settings)
        locks = Locks.of(workspace, settings)
        self._transactions = Transactions(workspace, journal, settings.editing.checks)
        self._recovery = Recovery(self._transactions, locks)

    def settle(self) -> None:
        """Recovers interrupted edits.

        Call it before reading, since a killed writer may have left files half changed.
        """
        self._recovery.settle_abandoned()

    def forget(self, task: str) -> None:
        """Take the finished edits of a task out of the journal. They can no longer be rolled back."""
        self._transactions.journal.discard(lambda entry: entry.task == task)

    def resolve(self, path: str) -> str:
        return self._policy.own(path)

    def read(self, path: str) -> bytes | None:
        try:
            return (self._workspace.root / self.resolve(path)).read_bytes()
        except FileNotFoundError:
            return None

    def write(self, rewrites: Sequence[Rewrite], task: str) -> str:
        """Returns the edit's id."""
        if not self._limits.enabled:
            raise WelineError(
                ErrorCode.EDITING_DISABLED, "The user has set editing.enabled to false. Nothing was written."
            )
        rewrites = [replace(rewrite, path=self.resolve(rewrite.path)) for rewrite in rewrites]
        paths = {rewrite.path for rewrite in rewrites}
        with self._recovery.holding(paths, "generate"):
            self._recovery.refuse_blocked(paths)
            snapshot = Snapshot(self._workspace.root, self._limits)
            changes = [_change(snapshot, rewrite) for rewrite in sorted(rewrites, key=lambda rewrite: rewrite.path)]
            entry = Entry(new_edit_id(guard_of(repr(rewrites).encode())), task=task, author=WELINE)
            return self._transactions.commit(entry, changes, checked=False).edit_id


def diff_of(rewrites: Sequence[Rewrite]) -> str:
    def version(data: bytes | None) -> Version | None:
        return None if data is None else Version(data)

    return unified_diff([Change(one.path, version(one.before), version(one.after)) for one in rewrites])


def _change(snapshot: Snapshot, rewrite: Rewrite) -> Change:
    try:
        found = snapshot.version(rewrite.path)
    except RefusalError as error:
        raise WelineError(error.code, error.message) from error
    present = found.data if found else None
    if present != rewrite.before:
        raise WelineError(ErrorCode.EDIT_FILE_STALE, f"{rewrite.path} has just changed. Try again.", retryable=True)
    if rewrite.after is None:
        return Change(rewrite.path, found, None, None, 1)
    mode = found.mode if found else None
    owner = found.owner if found else None
    if rewrite.is_executable:
        mode = 0o755
    return Change(rewrite.path, found, Version(rewrite.after, mode, owner), None, 1)
