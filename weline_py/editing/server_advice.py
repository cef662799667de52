"""What the language servers add to one edit. It is only advice, so a failure here never fails the edit."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from weline_py.editing.changes import Change, Version
from weline_py.editing.draft import Draft
from weline_py.editing.loose_ends import LooseEnds
from weline_py.editing.operations.base import Refactoring
from weline_py.editing.plan import EditPlan
from weline_py.editing.results import ServerFindings
from weline_py.errors import WelineError
from weline_py.graph import Graph
from weline_py.language_servers.affected_files import with_users
from weline_py.language_servers.confirmed_graph import ConfirmedGraph
from weline_py.language_servers.consultation import Consultation
from weline_py.language_servers.documents import ServerDocument
from weline_py.language_servers.pool import Pool, Server
from weline_py.language_servers.type_errors import CheckedFile, TypeCheck

_MAX_USERS = 40
_INDEX_SECONDS = 3.0
_log = logging.getLogger(__name__)


class ServerAdvice:
    def __init__(self, pool: Pool, graph: Graph, plan: EditPlan, cancel: threading.Event | None) -> None:
        self._pool = pool
        self._index = pool.index
        self._plain_graph = graph
        self._consultation = Consultation(pool, cancel)
        refactorings = [operation for operation in plan.operations if isinstance(operation, Refactoring)]
        entries = {entry for operation in refactorings for entry in (*operation.include, *operation.exclude)}
        self._settled = ConfirmedGraph(graph, self._consultation, entries)
        self.graph = cast(Graph, self._settled)
        self._checks: dict[Server, TypeCheck] = {}
        self._expected: Sequence[Change] = ()
        self._notes: list[str] = []

    def read_before(self, draft: Draft, *, dry_run: bool = False) -> None:
        """Note the errors that are there already. No lock may be held: this starts the servers."""
        self._expected = draft.changes
        with self._costing_only_types():
            for server, subjects in self._by_server(draft.changes).items():
                if dry_run and not all(map(_stays_in_place, subjects)):
                    self._notes.append(f"{server.name} checks no dry run that creates, moves or deletes a file.")
                    continue
                self._checks[server] = self._check_of(server, subjects)
                self._checks[server].read_before()

    @contextmanager
    def holding_locks(self) -> Iterator[None]:
        self._consultation.may_start = False
        try:
            yield
        finally:
            self._consultation.may_start = True

    def findings(self, draft: Draft) -> ServerFindings:
        reports = []
        if draft.changes == self._expected:
            old_names = {new: old for old, new in draft.renamed.items()}
            with self._costing_only_types():
                compared = [check.compare(old_names) for check in self._checks.values()]
                reports = [report for report in compared if report]
        elif self._by_server(draft.changes):
            self._notes.append("Types were not checked: the files changed while the plan waited for their locks.")
        self._consultation.finish()
        return ServerFindings((*self._settled.notes(), *self._failure_notes(), *self._notes), tuple(reports))

    def without_ruled_out(self, loose_ends: LooseEnds, draft: Draft) -> LooseEnds:
        """The search for loose ends goes by the graph alone, and would list what a server has just ruled out."""
        shifted = {change.path for change in draft.changes if _line_count(change.before) != _line_count(change.after)}
        found = []
        for end in loose_ends.found:
            lines = {line for line in self._settled.ruled_out.get(end.subject, ()) if line[0] not in shifted}
            places = (one for one in end.places if one.certainty != "by name only" or (one.path, one.line) not in lines)
            found.append(replace(end, places=tuple(places)))
        return replace(loose_ends, found=tuple(found))

    def explained(self, error: WelineError) -> WelineError:
        """A refusal, with what the servers did about the uses that it may list."""
        self._consultation.finish()
        failures = self._consultation.failures
        notes = self._settled.notes()
        notes += [f"{failures[server]}, so it settled no uses." for server in self._settled.unsettled_by]
        if not notes:
            return error
        message = "\n".join([error.message, *notes])
        return WelineError(error.code, message, retryable=error.retryable, details=error.details)

    def _failure_notes(self) -> Iterator[str]:
        for server, failure in self._consultation.failures.items():
            if server in self._settled.unsettled_by:
                yield f"{failure}, so it settled no uses and checked no types."
            else:
                yield f"{failure}, so it checked no types."

    def _by_server(self, changes: Sequence[Change]) -> dict[Server, list[CheckedFile]]:
        grouped = defaultdict(list)
        for subject in _subjects_of(changes):
            documents = [document for document in (subject.before, subject.after) if document]
            server = self._pool.server_for(documents[-1].path, documents[-1].data)
            if server and all(map(self._consultation.may_send, documents)):
                grouped[server].append(subject)
        return grouped

    def _check_of(self, server: Server, subjects: list[CheckedFile]) -> TypeCheck:
        if not self._index.refresh(_INDEX_SECONDS).complete:
            self._notes.append(f"The index is still being built, so {server.name} may miss files that use these.")
        subjects, left_out = with_users(subjects, server, self._index, self._plain_graph, _MAX_USERS)
        return TypeCheck(self._consultation, server, subjects, left_out)

    @contextmanager
    def _costing_only_types(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            _log.debug("Cannot check types", exc_info=True)
            self._checks.clear()
            self._notes.append(f"Types were not checked: that failed with {type(error).__name__}.")


def _line_count(version: Version | None) -> int | None:
    return version.data.count(b"\n") if version else None


def _stays_in_place(subject: CheckedFile) -> bool:
    """A server can be shown other text for a file, but it finds modules on the disk."""
    return bool(subject.before and subject.after and subject.before.path == subject.after.path)


def _subjects_of(changes: Sequence[Change]) -> list[CheckedFile]:
    """The two ends of a move are one subject."""
    before = {change.path: ServerDocument(change.path, change.before.data) for change in changes if change.before}
    subjects = []
    for change in sorted(changes, key=lambda change: change.moved_from is None):
        if change.after:
            old = before.pop(change.moved_from or change.path, None)
            subjects.append(CheckedFile(old, ServerDocument(change.path, change.after.data)))
    return subjects + [CheckedFile(document, None) for document in before.values()]
