"""A transaction over several repositories.

It is one journal entry, with paths from the folder that holds them all, so it has one moment at which it counts.
It takes the same locks as an edit of each member, and each member's edits look into its journal.
"""

import logging
import os
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from weline_py.config import Settings
from weline_py.editing.changes import Change
from weline_py.editing.transactions.checks import run_checks
from weline_py.editing.transactions.entry import Entry
from weline_py.editing.transactions.journal import Journal
from weline_py.editing.transactions.locks import Locks
from weline_py.editing.transactions.recovery import Recovery
from weline_py.editing.transactions.transaction import Transactions
from weline_py.errors import ErrorCode, WelineError
from weline_py.git_folders import common_dir_of, git_dir_of
from weline_py.workspace import Workspace

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SharedTree(Workspace):
    """The folder that holds the members."""

    members: tuple[Workspace, ...] = ()

    @classmethod
    def of(cls, roots: Collection[str]) -> "SharedTree":
        if len({Path(root).anchor.casefold() for root in roots}) > 1:
            message = "These repositories are on different drives. Send one plan for each, with `repository`."
            raise WelineError(ErrorCode.EDIT_PLAN_INVALID, message)
        # A damaged entry names no member.
        root = Path(os.path.commonpath(list(roots) or ["/"]))
        members = tuple(map(_work_tree_at, sorted(roots)))
        return cls(root, root / ".git", root / ".git", members=members)

    @property
    def roots(self) -> tuple[str, ...]:
        return tuple(str(member.root) for member in self.members)

    def head(self) -> str | None:
        """Differs when any member's does."""
        return " ".join(member.head() or "none" for member in self.members)

    def split(self, paths: Collection[str]) -> dict[Path, list[str]]:
        """Groups the paths by the root of their innermost member, in the order in which locks are taken."""
        parts: dict[Path, list[str]] = {member.root: [] for member in self.members}
        for path in paths:
            place = self.root / path
            root = max(filter(place.is_relative_to, parts), key=lambda root: len(root.parts))
            parts[root].append(place.relative_to(root).as_posix())
        return {root: own for root, own in parts.items() if own}


class SharedLocks(Locks):
    def __init__(self, tree: SharedTree, settings: Settings) -> None:
        self._tree = tree
        self._of_members = {member.root: Locks.of(member, settings) for member in tree.members}

    @contextmanager
    def holding(
        self, paths: Collection[str], operation: str, *, wait: bool = True, cancel: threading.Event | None = None
    ) -> Iterator[None]:
        with ExitStack() as held:
            for root, own in self._tree.split(paths).items():
                held.enter_context(self._of_members[root].holding(own, operation, wait=wait, cancel=cancel))
            yield

    def is_held(self, path: str) -> bool:
        return any(self._of_members[root].is_held(own[0]) for root, own in self._tree.split([path]).items())


class SharedTransactions(Transactions):
    def __init__(self, tree: SharedTree, settings: Settings) -> None:
        super().__init__(tree, _JournalOfTree(tree, settings), settings.editing.checks)
        self.tree = tree
        self.locks = SharedLocks(tree, settings)

    def commit(
        self, entry: Entry, changes: Sequence[Change], cancel: threading.Event | None = None, *, checked: bool = True
    ) -> Entry:
        return super().commit(replace(entry, members=self.tree.roots), changes, cancel, checked=checked)

    def validate(self, entry: Entry, cancel: threading.Event | None) -> Entry:
        """Each member's checks run in that member, once all members are written."""
        checks = entry.checks
        for member in self.tree.members:
            files = [file for file in entry.seen_from(member.root).files if not file.path.startswith("../")]
            results = run_checks(self._checks, member, files, cancel)
            checks += tuple(replace(result, check=f"{result.check} (in {member.root.name})") for result in results)
            if any(result.status == "failed" for result in results):
                break
        return replace(entry, checks=checks)

    def recovery(self, cancel: threading.Event | None = None) -> Recovery:
        return Recovery(self, self.locks, cancel)


class _JournalOfTree(Journal):
    """Entries of other members have their paths from another folder, so a recovery must not see them."""

    def __init__(self, tree: SharedTree, settings: Settings) -> None:
        super().__init__(Journal.shared(settings).folder)
        self._roots = tree.roots

    def open_entries(self) -> list[Entry]:
        return [entry for entry in super().open_entries() if entry.members == self._roots]


def is_abandoned(entry: Entry, settings: Settings) -> bool:
    if entry.state not in ("applying", "rolling_back"):
        return False
    is_alive = SharedLocks(SharedTree.of(entry.members), settings).is_held(entry.paths[0])
    return not is_alive and Journal.shared(settings).is_open(entry.edit_id)


def _work_tree_at(root: str) -> Workspace:
    """Opens a work tree without running git, since a member may be gone by the time of a recovery."""
    try:
        if common_dir := common_dir_of(root):
            return Workspace(Path(root), Path(git_dir_of(root)).resolve(), Path(common_dir).resolve())
    except OSError:
        _log.debug("Cannot find the git folder of %s", root, exc_info=True)
    return Workspace.of_folder(Path(root))
