"""Find the edits that were interrupted, or that wait for a person. Every bundle asks, so it needs no editor."""

import logging
from collections.abc import Iterator

from weline_py.config import Settings
from weline_py.editing.transactions.entry import Entry
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.locks import Locks
from weline_py.editing.transactions.shared import is_abandoned
from weline_py.workspace import Workspace

_log = logging.getLogger(__name__)


def unsettled_entries(workspace: Workspace, settings: Settings) -> list[Entry]:
    """Writes nothing, and raises nothing."""
    try:
        return [*_own(workspace, settings), *_shared(workspace, settings)]
    except OSError:
        _log.debug("Cannot list the unsettled edits", exc_info=True)
        return []


def _own(workspace: Workspace, settings: Settings) -> Iterator[Entry]:
    journal = Journal.of(workspace, settings)
    locks = Locks.of(workspace, settings)
    for entry in journal.open_entries():
        if entry.state == "recovery_required" or _is_abandoned(entry, journal, locks):
            yield entry


def _shared(workspace: Workspace, settings: Settings) -> Iterator[Entry]:
    for entry in Journal.shared(settings).open_entries():
        if not entry.involves([workspace.root]):
            continue
        if entry.state == "recovery_required" or is_abandoned(entry, settings):
            yield entry.seen_from(workspace.root)


def _is_abandoned(entry: Entry, journal: Journal, locks: Locks) -> bool:
    interrupted = entry.state in ("applying", "rolling_back") and not locks.is_held(entry.paths[0])
    return interrupted and journal.is_open(entry.edit_id)
