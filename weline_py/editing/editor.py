"""Apply a plan, look at past edits, and take one back."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from weline_py.config import Settings
from weline_py.editing.diffs import summarise, unified_diff
from weline_py.editing.drafting import Draft, Drafter
from weline_py.editing.limits import refuse_above, refuse_oversized
from weline_py.editing.locating import Located, Locator
from weline_py.editing.loose_ends import find_loose_ends
from weline_py.editing.operations.renames import Renamer
from weline_py.editing.plan import EditPlan
from weline_py.editing.preconditions import refuse_other_project, refuse_repeat
from weline_py.editing.rechecking import recheck
from weline_py.editing.results import EditResult
from weline_py.editing.snapshot import Snapshot
from weline_py.editing.status import EditStatus, EditSummary, RecentEdits, check_lines
from weline_py.editing.tickets import Tickets
from weline_py.editing.transactions.entry import LANDED, CheckResult, Entry, new_edit_id
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.locks import Locks
from weline_py.editing.transactions.recovery import Keep, Recovery
from weline_py.editing.transactions.swap import holds
from weline_py.editing.transactions.transaction import Transactions, describe
from weline_py.editing.validation import check_draft
from weline_py.errors import WelineError
from weline_py.graph import Graph
from weline_py.index import Index

# Called with every path that is about to be written. It raises if the host forbids one.
Permit = Callable[[Sequence[Path]], None]
_log = logging.getLogger(__name__)


class Editor:
    """Safe to share between threads."""

    def __init__(self, index: Index, graph: Graph, settings: Settings) -> None:
        self._index = index
        self._graph = graph
        self._settings = settings
        self._limits = settings.editing
        self._workspace = workspace = index.workspace
        self._journal, self._locks = Journal.of(workspace, settings), Locks.of(workspace, settings)
        self.journal_folder = self._journal.folder
        self.tickets = Tickets(self.journal_folder / "prepared", settings.editing.ticket_ttl)
        self._transactions = Transactions(workspace, self._journal, settings.editing.checks)

    def apply(
        self,
        plan: EditPlan,
        *,
        dry_run: bool = False,
        rollback_on_validation_failure: bool = True,
        cancel: threading.Event | None = None,
        permit: Permit | None = None,
        previewed: str | None = None,
    ) -> EditResult:
        """Once `cancel` is set, this returns or raises promptly, with the edit finished or undone.

        With `previewed`, the diff of an earlier dry run, it writes exactly that or nothing.
        """
        started = time.monotonic()
        refuse_oversized(plan, self._limits)
        refuse_other_project(plan, self._workspace)
        with self._request(may_write=not dry_run, must_write=not dry_run, cancel=cancel) as recovery:
            locator = Locator(self._index, self._index.policy, self._settings)
            located = locator.locate(plan)
            if dry_run:
                draft = self._prepare(plan, located, locator, recovery)
                notes = draft.notes + ("A dry run does not run editing.checks.",) * bool(self._limits.checks)
                summary = summarise(draft.changes), check_draft(plan, draft), draft.rebased, notes
                loose_ends = find_loose_ends(self._index, self._graph, draft.changes, draft.renamed)
                return EditResult(plan, None, "dry_run", *summary, loose_ends, diff=unified_diff(draft.changes))
            with self._prepared_under_locks(plan, located, locator, recovery) as draft:
                self._ask(permit, sorted(draft.paths))
                if previewed is not None and unified_diff(draft.changes) != previewed:
                    message = "Nothing was written: the files have changed since the preview. Call prepare_edit again."
                    raise WelineError("EDIT_FILE_STALE", message, retryable=True)
                entry = Entry(
                    new_edit_id(located.digest),
                    plan_digest=located.digest,
                    task=plan.task,
                    rollback_on_validation_failure=rollback_on_validation_failure,
                    checks=check_draft(plan, draft),
                )
                loose_ends = find_loose_ends(self._index, self._graph, draft.changes, draft.renamed)
                entry = self._transactions.commit(entry, draft.changes, cancel)
        with suppress(OSError):
            self._journal.expire_when_due(self._limits.journal_retention, self._limits.journal_max_bytes)
        revision = self._reindex(entry.paths)
        if entry.state not in LANDED:
            raise _failed_check(plan, entry)
        return EditResult(
            plan,
            entry.edit_id,
            entry.state,
            summarise(draft.changes),
            entry.checks,
            draft.rebased,
            draft.notes + self._changed_by_checks(entry),
            loose_ends,
            index_revision=revision,
            recovered=_summaries(recovery.settled),
            timing_ms=round((time.monotonic() - started) * 1000),
        )

    def status(self, edit_id: str, *, may_write: bool = True) -> EditStatus:
        with self._request(may_write=may_write) as recovery:
            entry = self._journal.entry(edit_id.strip())
            return self._status(entry, recovery, with_diff=True)

    def recent(self, limit: int = 10, *, may_write: bool = True) -> RecentEdits:
        with self._request(may_write=may_write) as recovery:
            entries = {entry.edit_id: entry for entry in (*self._journal.newest(limit), *self._journal.open_entries())}
            return RecentEdits(_summaries(entries.values()), _summaries(recovery.settled))

    def rollback(self, edit_id: str, *, permit: Permit | None = None) -> EditStatus:
        edit_id = edit_id.strip()
        with self._request(must_write=True) as recovery:
            with recovery.holding(self._journal.entry(edit_id).paths, f"roll back {edit_id}"):
                entry = self._journal.entry(edit_id)
                if entry.state == "rolled_back":
                    already = all(settled.edit_id != edit_id for settled in recovery.settled)
                    return replace(self._status(entry, recovery), already_rolled_back=already)
                if entry.state not in LANDED:
                    raise WelineError("EDIT_NOT_ROLLBACKABLE", EditSummary.of(entry).headline())
                recovery.refuse_blocked(entry.paths)
                self._ask(permit, entry.paths)
                entry = self._transactions.roll_back(entry)
            self._reindex(entry.paths)
            return self._status(entry, recovery)

    def resolve(self, edit_id: str, keep: Keep = "current") -> EditStatus:
        """For a person only: settle a `recovery_required` edit with the files as they are, or as before or after it."""
        with self._request(must_write=True) as recovery:
            entry = recovery.resolve(edit_id.strip(), keep)
            self._reindex(entry.paths)
            return self._status(entry, recovery)

    def recheck(
        self, edit_id: str, paths: Sequence[str], profile: str, cancel: threading.Event | None
    ) -> tuple[CheckResult, ...]:
        edit = self._journal.changes(self._journal.entry(edit_id.strip())) if edit_id else []
        return recheck(self._index, self._limits, edit, paths, profile, cancel)

    def unsettled(self) -> tuple[EditSummary, ...]:
        """The edits that were interrupted, or that wait for a person. Writes nothing, and raises nothing."""
        try:
            return _summaries(
                entry
                for entry in self._journal.open_entries()
                if entry.state == "recovery_required" or self._is_abandoned(entry)
            )
        except OSError:
            return ()

    @contextmanager
    def _request(
        self, *, may_write: bool = True, must_write: bool = False, cancel: threading.Event | None = None
    ) -> Iterator[Recovery]:
        if must_write and not self._limits.enabled:
            raise WelineError("EDITING_DISABLED", "The user has set editing.enabled to false. Nothing was written.")
        recovery = Recovery(self._transactions, self._locks, cancel)
        try:
            if may_write and self._limits.enabled:
                recovery.settle_abandoned()
            yield recovery
        except OSError as error:
            advice = f"Check the space and permissions of {self._settings.data_dir}, then try again."
            raise WelineError("EDIT_JOURNAL_FAILED", f"{describe(error)}. {advice}", retryable=True) from error

    @contextmanager
    def _prepared_under_locks(
        self, plan: EditPlan, located: Located, locator: Locator, recovery: Recovery
    ) -> Iterator[Draft]:
        """A rename learns its files only by drafting, so it is drafted again until it holds all their locks."""
        paths = located.paths
        while True:
            refuse_above(self._limits, "max_files", len(paths))
            with recovery.holding(paths, "apply"):
                draft = self._prepare(plan, located, locator, recovery)
                if draft.paths <= paths:
                    yield draft
                    return
            paths |= draft.paths

    def _prepare(self, plan: EditPlan, located: Located, locator: Locator, recovery: Recovery) -> Draft:
        refuse_above(self._limits, "max_files", len(located.paths))
        recovery.refuse_blocked(located.paths)
        refuse_repeat(plan, self._journal.with_plan(located.digest, self._limits.ticket_ttl), self._workspace.root)
        snapshot = Snapshot(self._workspace.root, self._limits)
        renamer = Renamer(self._index, self._graph, locator, snapshot)
        draft = Drafter(plan, located, snapshot, renamer, self._limits).draft()
        refuse_above(self._limits, "max_files", len(draft.paths))
        recovery.refuse_blocked(draft.paths)
        if not draft.changes:
            raise WelineError(
                "EDIT_NOT_APPLICABLE", "The plan changes nothing: its new text is the text that is there."
            )
        return draft

    def _ask(self, permit: Permit | None, paths: list[str]) -> None:
        if permit:
            permit([self._workspace.root / path for path in paths])

    def _reindex(self, paths: list[str]) -> int | None:
        """The index is a cache that the next search mends, so no failure of it is the edit's."""
        try:
            self._index.refresh_paths(paths)
        except Exception:
            _log.debug("Cannot reindex after an edit", exc_info=True)
            return None
        return self._index.revision

    def _changed_since(self, entry: Entry) -> tuple[str, ...]:
        return tuple(file.path for file in entry.files if not holds(self._workspace.root, file.path, file.after))

    def _changed_by_checks(self, entry: Entry) -> tuple[str, ...]:
        with suppress(OSError):
            if any(check.path is None for check in entry.checks):
                return tuple(
                    f"{path} changed again while the checks ran; read it anew" for path in self._changed_since(entry)
                )
        return ()

    def _is_abandoned(self, entry: Entry) -> bool:
        interrupted = entry.state in ("applying", "rolling_back") and not self._locks.is_held(entry.paths[0])
        return interrupted and self._journal.is_open(entry.edit_id)

    def _status(self, entry: Entry, recovery: Recovery, *, with_diff: bool = False) -> EditStatus:
        changes = []
        with suppress(WelineError, OSError):  # The state of an edit is worth telling even without its bytes.
            changes = self._journal.changes(entry)
        return EditStatus(
            EditSummary.of(entry),
            entry.base_commit,
            entry.plan_digest,
            summarise(changes),
            entry.checks,
            self._changed_since(entry) if entry.state in LANDED else (),
            unified_diff(changes) if with_diff else "",
            recovered=_summaries(recovery.settled),
        )


def _summaries(entries: Iterable[Entry]) -> tuple[EditSummary, ...]:
    return tuple(map(EditSummary.of, entries))


def _failed_check(plan: EditPlan, entry: Entry) -> WelineError:
    undone = entry.state == "rolled_back"
    outcome = "A check failed, so every file is as before." if undone else EditSummary.of(entry).headline()
    return WelineError(
        "EDIT_VALIDATION_FAILED" if undone else "EDIT_RECOVERY_REQUIRED",
        "\n".join([outcome, *check_lines([check for check in entry.checks if check.path is None])]),
        details={
            "edit_id": entry.edit_id,
            "state": entry.state,
            "rolled_back": undone,
            "paths": entry.paths,
            "validation": {
                "profile": plan.validation_profile,
                "status": "failed",
                "checks": list(map(asdict, entry.checks)),
            },
        },
    )
