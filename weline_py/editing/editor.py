"""Apply a plan to one repository. `Editor.apply` names the stages of an edit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from weline_py.config import Settings
from weline_py.editing.authors import UNKNOWN, Author
from weline_py.editing.diffs import summarise, unified_diff
from weline_py.editing.draft import Draft
from weline_py.editing.folder_moves import counterparts
from weline_py.editing.history import EditHistory, Permit, summaries
from weline_py.editing.journal_use import changed_by_checks, expire_old_edits
from weline_py.editing.limits import refuse_oversized
from weline_py.editing.parts import RepositoryPart
from weline_py.editing.plan import EditPlan
from weline_py.editing.preconditions import refuse_other_project
from weline_py.editing.preparation import Preparation
from weline_py.editing.preview_tokens import PreviewTokens
from weline_py.editing.results import EditResult
from weline_py.editing.status import EditSummary, check_lines
from weline_py.editing.transactions.entry import LANDED, Entry, new_edit_id
from weline_py.editing.transactions.recovery import Recovery
from weline_py.editing.transactions.swap import folder_modes
from weline_py.editing.validation import check_draft
from weline_py.errors import ErrorCode, WelineError
from weline_py.graph import Graph
from weline_py.index import Index

if TYPE_CHECKING:
    from weline_py.language_servers.pool import Pool


class Editor(EditHistory):
    """Safe to share between threads."""

    def __init__(self, index: Index, graph: Graph, settings: Settings, servers: "Pool | None" = None) -> None:
        super().__init__(index, settings)
        self._graph = graph
        self._servers = servers
        self.preview_tokens = PreviewTokens(self.journal_folder / "prepared", settings.editing.ticket_ttl)

    def apply(
        self,
        plan: EditPlan,
        *,
        dry_run: bool = False,
        rollback_on_validation_failure: bool = True,
        cancel: threading.Event | None = None,
        permit: Permit | None = None,
        previewed: str | None = None,
        author: Author = UNKNOWN,
    ) -> EditResult:
        """Once `cancel` is set, this returns or raises promptly, with the edit finished or undone.

        With `previewed`, the diff of an earlier dry run, it writes exactly that or nothing.
        """
        started = time.monotonic()
        refuse_oversized(plan, self._limits)
        refuse_other_project(plan, self._workspace)
        with self._request(may_write=not dry_run, must_write=not dry_run, cancel=cancel) as recovery:
            # 1. Find the real path of each file, before any lock is taken.
            preparation = self._locate(plan, recovery)
            self._consult_servers(preparation, permit, cancel)
            if dry_run:
                return preparation.preview(preparation.draft())
            preparation.start_servers()
            # 2. Lock the paths, read the files, and build their new bytes in memory.
            with preparation.draft_under_locks() as draft:
                # 3. Check that the host allows it and that the syntax holds, and find what the plan forgot.
                self._ask_permission(permit, sorted(draft.paths))
                _refuse_other_than_previewed(draft, previewed)
                syntax_checks = check_draft(plan, draft)
                loose_ends = preparation.loose_ends(draft)
                # 4. Journal, stage, rename, verify, and run the user's checks. A failure restores every file.
                entry = Entry(
                    new_edit_id(preparation.located.digest),
                    plan_digest=preparation.located.digest,
                    task=plan.task,
                    rollback_on_validation_failure=rollback_on_validation_failure,
                    checks=syntax_checks,
                    author=author,
                    folders=draft.updated_moves.vacated,
                    folder_modes=self._folder_modes(draft),
                )
                entry = self._transactions.commit(entry, draft.changes, cancel)
        # 5. With the locks released, bring the index up to date and report.
        expire_old_edits(self._journal, self._limits)
        revision = self.reindex(entry.paths)
        if entry.state not in LANDED:
            raise failed_check(plan, entry)
        return EditResult(
            plan,
            entry.edit_id,
            entry.state,
            summarise(draft.changes),
            entry.checks,
            draft.rebased,
            draft.notes + self._notes_on_checks(entry),
            loose_ends,
            index_revision=revision,
            recovered=summaries(recovery.settled),
            servers=preparation.server_findings(draft),
            timing_ms=round((time.monotonic() - started) * 1000),
        )

    @contextmanager
    def part(
        self, plan: EditPlan, *, dry_run: bool, cancel: threading.Event | None, permit: Permit | None
    ) -> Iterator[RepositoryPart]:
        """Draft and check this repository's part of a plan over several, and hold its locks. Writes none of it."""
        with self._request(may_write=not dry_run, must_write=not dry_run, cancel=cancel) as recovery:
            preparation = self._locate(plan, recovery)
            if dry_run:
                draft = preparation.draft()
                yield RepositoryPart(draft, (), replace(preparation.preview(draft), diff=""))
                return
            with preparation.draft_under_locks() as draft:
                self._ask_permission(permit, sorted(draft.paths))
                notes = draft.notes
                if self._servers:
                    notes += ("Language servers are not asked about a plan over several repositories.",)
                recovered = summaries(recovery.settled)
                preview = replace(preparation.preview(draft), diff="", notes=notes, recovered=recovered)
                yield RepositoryPart(draft, self._folder_modes(draft), preview)

    def _locate(self, plan: EditPlan, recovery: Recovery) -> Preparation:
        return Preparation(plan, self._index, self._graph, self._settings, self._journal, recovery)

    def _consult_servers(self, preparation: Preparation, permit: Permit | None, cancel: threading.Event | None) -> None:
        """A server may run the repository's build, so a session that may not write there starts none."""
        if self._servers is None or not self._limits.enabled:
            return
        try:
            self._ask_permission(permit, sorted(preparation.located.paths))
        except WelineError:
            return
        preparation.consult(self._servers, cancel)

    def _folder_modes(self, draft: Draft) -> tuple[tuple[str, int], ...]:
        moves = draft.updated_moves
        pairs = counterparts(moves.subjects.items(), draft.paths)
        return folder_modes(self._transactions.workspace.root, moves.vacated, pairs)

    def _notes_on_checks(self, entry: Entry) -> tuple[str, ...]:
        changed = changed_by_checks(self._workspace.root, entry)
        return tuple(f"{path} changed again while the checks ran; read it anew" for path in changed)


def _refuse_other_than_previewed(draft: Draft, previewed: str | None) -> None:
    if previewed is not None and unified_diff(draft.changes) != previewed:
        message = "Nothing was written: the files have changed since the preview. Call prepare_edit again."
        raise WelineError(ErrorCode.EDIT_FILE_STALE, message, retryable=True)


def failed_check(plan: EditPlan, entry: Entry) -> WelineError:
    undone = entry.state == "rolled_back"
    if undone:
        code = ErrorCode.EDIT_VALIDATION_FAILED
        outcome = "A check failed, so every file is as before."
    else:
        code = ErrorCode.EDIT_RECOVERY_REQUIRED
        outcome = EditSummary.of(entry).headline()
    return WelineError(
        code,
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
