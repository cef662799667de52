"""Apply one plan to several repositories, all or none; look at such edits, and take one back."""

import hashlib
import logging
import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from weline_py.config import Settings
from weline_py.editing.authors import UNKNOWN, Author
from weline_py.editing.changes import Change
from weline_py.editing.diffs import summarise, unified_diff
from weline_py.editing.editor import Editor, failed_check
from weline_py.editing.error_paths import errors_seen_from
from weline_py.editing.fingerprint import plan_digest
from weline_py.editing.history import Permit
from weline_py.editing.journal_use import (
    changed_by_checks,
    changed_since,
    expire_old_edits,
    stored_changes,
    using_journal,
    with_both_ends,
)
from weline_py.editing.limits import refuse_above, refuse_oversized
from weline_py.editing.parts import RepositoryPart
from weline_py.editing.plan import EditPlan
from weline_py.editing.preconditions import refuse_repeat
from weline_py.editing.status import EditStatus, EditSummary
from weline_py.editing.transactions.entry import LANDED, Entry, new_edit_id
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.recovery import Keep
from weline_py.editing.transactions.shared import SharedTransactions, SharedTree
from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms.paths import relative_path, slashed

_log = logging.getLogger(__name__)


class PartsError(Exception):
    """Some members cannot do their part. Each error has that member's own paths."""

    def __init__(self, errors: Mapping[Path, WelineError]) -> None:
        self.errors = errors


@dataclass(frozen=True)
class SharedResult:
    entry: Entry | None  # None for a dry run.
    parts: dict[Path, RepositoryPart]
    diff: str = ""  # Only for a dry run.
    changed_by_checks: tuple[str, ...] = ()
    is_indexed: bool = False


class SharedEditor:
    """Members are named by their roots. The paths that it gives start at `base`."""

    def __init__(self, settings: Settings, base: Path, editor_of: Callable[[Path], Editor]) -> None:
        self._settings = settings
        self._limits = settings.editing
        self._base = base
        self._editor_of = editor_of
        self._journal = Journal.shared(settings)

    def apply(
        self,
        whole: EditPlan,
        plans: Mapping[Path, EditPlan],
        *,
        dry_run: bool = False,
        rollback_on_validation_failure: bool = True,
        cancel: threading.Event | None = None,
        permit: Permit | None = None,
        author: Author = UNKNOWN,
        also_checked: Collection[Path] = (),
    ) -> SharedResult:
        """`also_checked` are repositories around a member, whose checks are run too."""
        refuse_oversized(whole, self._limits)
        tree = SharedTree.of({str(root) for root in (*plans, *also_checked)})
        digest = _digest_of(plans)
        with using_journal(self._settings, must_write=not dry_run), ExitStack() as held:
            parts: dict[Path, RepositoryPart] = {}
            errors = {}
            # In the order of the roots, so that two such edits cannot wait for each other.
            for root in (member.root for member in tree.members if member.root in plans):
                try:
                    part = self._editor_of(root).part(plans[root], dry_run=dry_run, cancel=cancel, permit=permit)
                    parts[root] = held.enter_context(part)
                except WelineError as error:
                    errors[root] = error
            refuse_repeat(whole, self._journal.with_plan(digest, self._limits.ticket_ttl), tree.root)
            if errors:
                raise PartsError(errors)
            changes = self._joined(tree, parts)
            if dry_run:
                return SharedResult(None, parts, unified_diff(self._from_base(tree, changes)))
            entry = Entry(
                new_edit_id(digest),
                plan_digest=digest,
                task=whole.task,
                rollback_on_validation_failure=rollback_on_validation_failure,
                author=author,
            )
            entry = SharedTransactions(tree, self._settings).commit(_with_parts(entry, tree, parts), changes, cancel)
        expire_old_edits(self._journal, self._limits)
        is_indexed = self._reindex(entry)
        if entry.state not in LANDED:
            raise failed_check(whole, entry.seen_from(self._base))
        changed = self._paths_from_base(entry, changed_by_checks(entry.root, entry))
        return SharedResult(entry, parts, changed_by_checks=changed, is_indexed=is_indexed)

    def settle(self, roots: Collection[Path], may_write: Callable[[Sequence[Path]], bool]) -> tuple[EditSummary, ...]:
        """Settle the interrupted edits of these repositories, but none with a file that the caller may not write."""
        settled: list[Entry] = []
        with using_journal(self._settings, must_write=False):
            for entry in self._journal.open_entries():
                is_due = self._limits.enabled and entry.state != "recovery_required" and entry.involves(roots)
                if is_due and may_write(entry.places):
                    recovery = self._transactions_of(entry).recovery()
                    try:
                        recovery.settle(entry, wait=False)
                    except WelineError:  # It is alive, or can wait.
                        _log.debug("Cannot settle %s now", entry.edit_id, exc_info=True)
                    settled += recovery.settled
        return tuple(map(self._summary, settled))

    def recent(self, roots: Collection[Path], limit: int) -> list[EditSummary]:
        with using_journal(self._settings, must_write=False):
            entries = [*self._journal.newest_of(roots, limit), *self._journal.open_entries()]
        return list(dict.fromkeys(self._summary(entry) for entry in entries if entry.involves(roots)))

    def has(self, edit_id: str, roots: Collection[Path]) -> bool:
        with using_journal(self._settings, must_write=False):
            return self._journal.has(edit_id) and self._journal.entry(edit_id).involves(roots)

    def entry(self, edit_id: str) -> Entry:
        return self._journal.entry(edit_id)

    def gone(self, entry: Entry) -> tuple[str, ...]:
        """The edit's repositories that have been removed or moved."""
        roots = [root for root in entry.members if not os.path.exists(f"{root}/.git")]
        return tuple(relative_path(root, self._base) + "/" for root in roots)

    def status(self, edit_id: str) -> EditStatus:
        with using_journal(self._settings, must_write=False):
            return self._status(self._journal.entry(edit_id), with_diff=True)

    def rollback(self, edit_id: str, *, permit: Permit | None = None, obeys_rules: bool = False) -> EditStatus:
        with using_journal(self._settings, must_write=True):
            entry = self._journal.entry(edit_id)
            transactions = self._transactions_of(entry)
            with ExitStack() as held:
                for root, paths in transactions.tree.split(entry.paths).items():
                    with errors_seen_from(root, self._base):
                        held.enter_context(self._editor_of(root).restoring(paths, edit_id, obeys_rules=obeys_rules))
                entry = self._journal.entry(edit_id)
                if entry.state == "rolled_back":
                    return replace(self._status(entry), already_rolled_back=True)
                if entry.state not in LANDED:
                    raise WelineError(ErrorCode.EDIT_NOT_ROLLBACKABLE, self._summary(entry).headline())
                if permit:
                    permit(entry.places)
                with errors_seen_from(entry.root, self._base):
                    entry = transactions.roll_back(entry)
            self._reindex(entry)
            return self._status(entry)

    def resolve(self, edit_id: str, keep: Keep = "current") -> EditStatus:
        """Settles a `recovery_required` edit as `keep` says. Only a person may do this."""
        with using_journal(self._settings, must_write=True):
            entry = self._transactions_of(self._journal.entry(edit_id)).recovery().resolve(edit_id, keep)
            self._reindex(entry)
            return self._status(entry)

    def _transactions_of(self, entry: Entry) -> SharedTransactions:
        return SharedTransactions(SharedTree.of(entry.members), self._settings)

    def _joined(self, tree: SharedTree, parts: Mapping[Path, RepositoryPart]) -> list[Change]:
        changes = []
        for root, part in parts.items():
            own = [_moved(change, root, tree.root) for change in part.draft.changes]
            if list(tree.split([change.path for change in own])) != [root]:
                raise WelineError(
                    ErrorCode.EDIT_PATH_INVALID,
                    f"Nothing was written. An operation in {root} reaches into a clone inside it, by a link or a move. "
                    "Name each file by its own path, or send that operation in a plan of its own.",
                )
            changes += own
        refuse_above(self._limits, "max_files", len(changes))
        new_bytes = sum(len(change.after.data) for change in changes if change.after)
        refuse_above(self._limits, "max_total_bytes", new_bytes)
        return changes

    def _from_base(self, tree: SharedTree, changes: Sequence[Change]) -> list[Change]:
        return [_moved(change, tree.root, self._base) for change in changes]

    def _summary(self, entry: Entry) -> EditSummary:
        return EditSummary.of(entry.seen_from(self._base))

    def _reindex(self, entry: Entry) -> bool:
        is_indexed = True
        for root, paths in SharedTree.of(entry.members).split(entry.paths).items():
            try:
                is_indexed &= self._editor_of(root).reindex(paths) is not None
            except (WelineError, OSError):
                _log.debug("Cannot reindex %s after an edit", root, exc_info=True)
                is_indexed = False
        return is_indexed

    def _paths_from_base(self, entry: Entry, paths: Sequence[str]) -> tuple[str, ...]:
        return tuple(relative_path(entry.root / path, self._base) for path in paths)

    def _status(self, entry: Entry, *, with_diff: bool = False) -> EditStatus:
        tree = SharedTree.of(entry.members)
        stored, is_damaged = stored_changes(self._journal, entry)
        changes = self._from_base(tree, stored)
        withheld: set[str] = set()
        diff = ""
        if with_diff:
            withheld = self._withheld(tree, entry, changes)
            diff = unified_diff([change for change in changes if change.path not in withheld])
        seen = entry.seen_from(self._base)
        changed: tuple[str, ...] = ()
        blocked_by = ""
        if entry.state in LANDED:
            changed = changed_since(entry.root, entry)
            blocked_by = self._blocker(tree, entry)
        return EditStatus(
            EditSummary.of(seen),
            None,
            entry.plan_digest,
            summarise(changes),
            tuple(check for check in seen.checks if check.path not in withheld),
            self._paths_from_base(entry, changed),
            diff,
            withheld=tuple(sorted(withheld)),
            is_damaged=is_damaged,
            blocked_by=blocked_by,
            gone=self.gone(entry),
        )

    def _blocker(self, tree: SharedTree, entry: Entry) -> str:
        for root, paths in tree.split(entry.paths).items():
            try:
                if edit_id := self._editor_of(root).blocker(paths):
                    return edit_id
            except WelineError:
                _log.debug("Cannot read the edits of %s", root, exc_info=True)
        return ""

    def _withheld(self, tree: SharedTree, entry: Entry, changes: Sequence[Change]) -> set[str]:
        """The paths that may no longer be shown."""
        withheld = set()
        for root, paths in tree.split(entry.paths).items():
            try:
                hidden = self._editor_of(root).hidden(paths)
            except WelineError:  # As for a member that is gone.
                _log.debug("Cannot read the rules of %s", root, exc_info=True)
                hidden = set(paths)
            withheld |= {relative_path(root / path, self._base) for path in hidden}
        return with_both_ends(withheld, changes)


def _digest_of(plans: Mapping[Path, EditPlan]) -> str:
    digests = (f"{root}\0{plan_digest(plan.operations)}" for root, plan in sorted(plans.items()))
    return hashlib.sha256(os.fsencode("\0".join(digests))).hexdigest()


def _moved(change: Change, old_root: Path, new_root: Path) -> Change:
    path = relative_path(old_root / change.path, new_root)
    moved_from = change.moved_from and relative_path(old_root / change.moved_from, new_root)
    return replace(change, path=path, moved_from=moved_from)


def _with_parts(entry: Entry, tree: SharedTree, parts: Mapping[Path, RepositoryPart]) -> Entry:
    for root, part in parts.items():
        folder = root.relative_to(tree.root)
        checks = (replace(check, path=slashed(folder / check.path)) for check in part.preview.checks if check.path)
        entry = replace(
            entry,
            checks=(*entry.checks, *checks),
            folders=(*entry.folders, *(slashed(folder / path) for path in part.draft.updated_moves.vacated)),
            folder_modes=(*entry.folder_modes, *((slashed(folder / path), mode) for path, mode in part.folder_modes)),
        )
    return entry
