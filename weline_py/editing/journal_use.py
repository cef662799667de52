"""What the editor of one repository and that of several both do with their journal."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from weline_py.config import EditingSettings, Settings
from weline_py.editing.changes import Change
from weline_py.editing.transactions.entry import Entry
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.swap import differing
from weline_py.editing.transactions.transaction import describe
from weline_py.errors import ErrorCode, WelineError

_log = logging.getLogger(__name__)


@contextmanager
def using_journal(settings: Settings, *, must_write: bool) -> Iterator[None]:
    """Refuse a write while editing is off, and name a failure of the journal's disk."""
    if must_write and not settings.editing.enabled:
        raise WelineError(ErrorCode.EDITING_DISABLED, "The user has set editing.enabled to false. Nothing was written.")
    try:
        yield
    except OSError as error:
        advice = f"Check the space and permissions of {settings.data_dir}, then try again."
        raise WelineError(ErrorCode.EDIT_JOURNAL_FAILED, f"{describe(error)}. {advice}", retryable=True) from error


def expire_old_edits(journal: Journal, limits: EditingSettings) -> None:
    """Removes old journal entries. The edit has landed by now, so a failure here does not fail it."""
    try:
        journal.expire_when_due(limits.journal_retention, limits.journal_max_bytes)
    except OSError:
        _log.debug("Cannot expire old edits", exc_info=True)


def stored_changes(journal: Journal, entry: Entry) -> tuple[list[Change], bool]:
    """The edit's changes, and whether its journal is damaged. There are no changes if its bytes cannot be read."""
    try:
        return journal.changes(entry), False
    except (OSError, WelineError) as error:
        _log.debug("Cannot read the bytes of %s", entry.edit_id, exc_info=True)
        is_damaged = isinstance(error, WelineError) and error.code == ErrorCode.EDIT_JOURNAL_CORRUPT
        return [], is_damaged


def changed_since(root: Path, entry: Entry) -> tuple[str, ...]:
    """The files that no longer hold what the edit wrote."""
    return tuple(differing(root, {file.path: file.after for file in entry.files}))


def changed_by_checks(root: Path, entry: Entry) -> tuple[str, ...]:
    ran_commands = any(check.path is None for check in entry.checks)
    if not ran_commands:
        return ()
    try:
        return changed_since(root, entry)
    except OSError:
        _log.debug("Cannot tell what the checks of %s changed", entry.edit_id, exc_info=True)
        return ()


def with_both_ends(hidden: Iterable[str], changes: Iterable[Change]) -> set[str]:
    """Both ends of a move hold the same text, so neither is shown if one is hidden."""
    withheld = set(hidden)
    for change in changes:
        if change.moved_from and withheld & {change.path, change.moved_from}:
            withheld |= {change.path, change.moved_from}
    return withheld
