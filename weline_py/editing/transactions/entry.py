"""What the journal knows of one edit, apart from the bytes of its files."""

import re
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from weline_py.editing.changes import Change, Version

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
        return cls(version.sha256, len(version.data), version.mode, version.owner) if version else None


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
    folders: tuple[str, ...] = ()  # Made for this edit, and removed when they are left empty.
    blocked: tuple[str, ...] = ()  # The paths that wait for a person, in `recovery_required`.
    error: str = ""

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files]

    @property
    def landed_state(self) -> State:
        return "validation_failed" if any(check.status == "failed" for check in self.checks) else "validated"
