"""What the journal knows of one edit, apart from the bytes of its files."""

import os
import re
import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from weline_py.editing.authors import UNKNOWN, Author
from weline_py.editing.changes import Change, Version
from weline_py.platforms.paths import relative_path

State = Literal[
    "applying", "validated", "validation_failed", "rolling_back", "rolled_back", "recovery_required", "resolved"
]
LANDED: tuple[State, ...] = ("validated", "validation_failed")
EDIT_ID = re.compile(r"edit-([0-9]{13})-[0-9a-f]{16}")


def new_edit_id(plan_digest: str) -> str:
    """Ids sort by time, and a repeated plan is found by name alone."""
    return f"edit-{time.time_ns() // 1_000_000:013}-{plan_digest[:8]}{secrets.token_hex(4)}"


def created_at(edit_id: str) -> datetime:
    return datetime.fromtimestamp(int(edit_id.split("-")[1]) / 1000, UTC)


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: str
    status: Literal["passed", "failed", "skipped"]
    path: str | None = None  # Set for a syntax check.
    exit_code: int | None = None
    output: str = ""


@dataclass(frozen=True, slots=True)
class StoredVersion:
    sha256: str
    size: int
    mode: int | None
    owner: tuple[int, int] | None

    @classmethod
    def of(cls, version: Version | None) -> "StoredVersion | None":
        if not version:
            return None
        return cls(version.sha256, len(version.data), version.mode, version.owner)


@dataclass(frozen=True, slots=True)
class StoredChange:
    path: str
    before: StoredVersion | None
    after: StoredVersion | None
    moved_from: str | None
    operation_count: int

    @classmethod
    def of(cls, change: Change) -> "StoredChange":
        versions = StoredVersion.of(change.before), StoredVersion.of(change.after)
        return cls(change.path, *versions, change.moved_from, change.operation_count)


@dataclass(frozen=True, slots=True)
class Entry:
    edit_id: str
    state: State = "applying"
    plan_digest: str = ""
    task: str = ""
    base_commit: str | None = None
    rollback_on_validation_failure: bool = True
    files: tuple[StoredChange, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    head: str | None = None  # The commit that was checked out when the apply, or the rollback, began.
    folders: tuple[str, ...] = ()  # Made for this edit or moved by it, and removed when they are left empty.
    blocked: tuple[str, ...] = ()  # The paths that wait for a person, in `recovery_required`.
    error: str = ""
    author: Author = UNKNOWN
    folder_modes: tuple[tuple[str, int], ...] = ()  # For the folders of a move, whenever they have to be made.
    members: tuple[str, ...] = ()  # The sorted roots, for an edit over several repositories.

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files]

    @property
    def landed_state(self) -> State:
        if any(check.status == "failed" for check in self.checks):
            return "validation_failed"
        return "validated"

    @property
    def root(self) -> Path:
        """Where the paths of an edit over several repositories start."""
        return Path(os.path.commonpath(self.members or ("/",)))

    @property
    def places(self) -> list[Path]:
        return [self.root / path for path in self.paths]

    def involves(self, roots: Collection[Path]) -> bool:
        """Whether this edit over several repositories touches one of the roots.

        An unreadable open entry may touch any.
        """
        if not self.members:
            return self.state == "recovery_required"
        return any(Path(member).is_relative_to(root) for member in self.members for root in roots)

    def seen_from(self, folder: Path) -> "Entry":
        """An edit over several repositories, with its paths from this folder. For showing and comparing only."""
        root = self.root

        def seen(path: str) -> str:
            return relative_path(root / path, folder)

        files = (replace(f, path=seen(f.path), moved_from=f.moved_from and seen(f.moved_from)) for f in self.files)
        checks = (replace(check, path=check.path and seen(check.path)) for check in self.checks)
        return replace(self, files=tuple(files), checks=tuple(checks), blocked=tuple(map(seen, self.blocked)))
