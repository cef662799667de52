"""What the journal says of past edits."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from weline_py.editing.authors import UNKNOWN, Author
from weline_py.editing.diffs import FileSummary
from weline_py.editing.transactions.entry import LANDED, CheckResult, Entry, created_at
from weline_py.editing.transactions.transaction import how_to_resolve
from weline_py.words.phrases import counted, listed

WARNING = "Warning: "  # Starts a note of a risk, or the output of a syntax check that is unsure.
_HEADLINE_TASK_CHARACTERS = 100


@dataclass(frozen=True)
class EditSummary:
    edit_id: str
    state: str
    paths: tuple[str, ...]
    task: str
    error: str
    author: Author

    @classmethod
    def of(cls, entry: Entry) -> "EditSummary":
        return cls(entry.edit_id, entry.state, tuple(entry.paths), entry.task, entry.error, entry.author)

    @property
    def created_at(self) -> datetime:
        return created_at(self.edit_id)

    def headline(self) -> str:
        headline = f"{self.edit_id} {self.state}"
        if self.error:
            headline += f" ({self.error})"
        if self.state == "recovery_required":
            return f"{headline}. {how_to_resolve(self.edit_id)}"
        if self.state in ("applying", "rolling_back"):
            return f"{headline}: still running, or interrupted; get_edit_status settles an interrupted edit."
        return f"{headline}."

    def text(self) -> str:
        task = " ".join(self.task.split())[:_HEADLINE_TASK_CHARACTERS]
        parts = [self.headline(), f"{self.created_at:%Y-%m-%d %H:%M:%SZ}"]
        if self.author != UNKNOWN:
            parts.append(f"by {self.author.label}:")
        parts.append(listed(self.paths, 4))
        if task:
            parts.append(f"for: {task}")
        return " ".join(filter(None, parts))

    def structured(self) -> dict[str, Any]:
        created = self.created_at.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return jsonable(asdict(self) | {"created_at": created, "error": self.error or None})


@dataclass(frozen=True)
class RecentEdits:
    edits: tuple[EditSummary, ...]  # Newest first, and then any older one that waits for a person.
    recovered: tuple[EditSummary, ...] = ()

    def text(self) -> str:
        unlisted = [edit for edit in self.recovered if edit not in self.edits]
        lines = [*(edit.text() for edit in self.edits), *recovery_lines(unlisted)]
        return "\n".join(lines) or "The journal of this repository holds no edit."

    def structured(self) -> dict[str, Any]:
        return {
            "edits": [edit.structured() for edit in self.edits],
            "interrupted_edit_recovery": [edit.structured() for edit in self.recovered],
        }


@dataclass(frozen=True)
class EditStatus:
    """The answer of `status`, `rollback` and `resolve`. Only the first has a diff."""

    summary: EditSummary
    base_commit: str | None
    plan_digest: str
    files: tuple[FileSummary, ...]
    checks: tuple[CheckResult, ...]
    changed_since: tuple[str, ...] = ()  # Paths of a landed edit that no longer hold its bytes.
    diff: str = ""
    already_rolled_back: bool = False
    recovered: tuple[EditSummary, ...] = ()
    withheld: tuple[str, ...] = ()  # Paths that the diff leaves out, since they may no longer be shown.
    is_damaged: bool = False  # The journal cannot give the bytes of its files.
    blocked_by: str = ""  # An edit of the same files that a person must settle first.
    gone: tuple[str, ...] = ()  # The repositories of an edit over several that are no longer there.

    @property
    def edit_id(self) -> str:
        return self.summary.edit_id

    @property
    def state(self) -> str:
        return self.summary.state

    @property
    def rollback_available(self) -> bool:
        return self.state in LANDED and not (self.changed_since or self.is_damaged or self.blocked_by or self.gone)

    def text(self) -> str:
        if self.already_rolled_back:
            lines = [f"{self.edit_id} was already rolled back."]
        else:
            lines = [self.summary.headline()]
        if self.diff:
            if self.summary.task:
                lines.append(f"Task: {self.summary.task}")
            lines += check_lines(self.checks)
        elif not self.already_rolled_back:
            lines.append(f"{counted(len(self.summary.paths), 'file')}: {listed(self.summary.paths, 50)}")
        if hidden := [path for path in self.withheld if not path.startswith(self.gone)]:
            lines.append(f"No diff is shown for what is now hidden from agents: {listed(hidden)}.")
        if self.gone:
            lines.append(f"No diff is shown for a repository that is gone: {listed(self.gone)}.")
        if self.state in LANDED and not self.rollback_available:
            lines.append(f"It cannot be rolled back, since {self._obstacle()}.")
        lines += recovery_lines([edit for edit in self.recovered if edit.edit_id != self.edit_id])
        if self.diff:
            lines += ["", self.diff]
        return "\n".join(lines)

    def _obstacle(self) -> str:
        if self.gone:
            return "one of its repositories is gone"
        if self.changed_since:
            return f"these changed after it: {listed(self.changed_since)}"
        if self.is_damaged:
            return "its journal is damaged"
        return f"{self.blocked_by} must be settled first"

    def structured(self) -> dict[str, Any]:
        plan_digest = f"sha256:{self.plan_digest}" if self.plan_digest else None
        fields = {
            "base_commit": self.base_commit,
            "plan_digest": plan_digest,
            "files": list(map(asdict, self.files)),
            "validations": list(map(asdict, self.checks)),
            "rollback_available": self.rollback_available,
            "changed_since": self.changed_since,
            "already_rolled_back": self.already_rolled_back,
            "interrupted_edit_recovery": [edit.structured() for edit in self.recovered],
        }
        if self.withheld:
            fields["diff_withheld"] = self.withheld
        result = self.summary.structured() | jsonable(fields)
        if self.diff:
            result["diff"] = self.diff
        return result


def jsonable(fields: Mapping[str, object]) -> dict[str, Any]:
    """Tuples become lists."""
    return dict(json.loads(json.dumps(fields)))


def recovery_lines(recovered: Sequence[EditSummary]) -> list[str]:
    return [f"An interrupted edit was found: {edit.headline()}" for edit in recovered]


def check_lines(checks: Sequence[CheckResult]) -> list[str]:
    """What was checked, what could not be and why, and the output of what failed."""
    warned = [check for check in checks if check.path and check.output.startswith(WARNING)]
    checks = [check for check in checks if check not in warned]
    parsed = [check for check in checks if check.path and check.status == "passed"]
    passed = [f"syntax of {counted(len(parsed), 'file')}"] if parsed else []
    passed += [check.check for check in checks if not check.path and check.status == "passed"]
    lines = [f"Checked: {'; '.join(passed)}."] if passed else []
    lines += [check.output for check in warned]
    remarks: dict[tuple[str, str], list[str]] = {}
    for check in checks:
        if check.path and check.output:
            remarks.setdefault((check.status, check.output), []).append(check.path)
    for (status, remark), paths in remarks.items():
        extent = "Not" if status == "skipped" else "Partly"
        lines.append(f"{extent} checked ({remark}): {listed(paths, 6)}.")
    for check in checks:
        if check.status == "failed":
            code = "" if check.exit_code is None else f" with exit code {check.exit_code}"
            lines.append(f"The check `{check.check}` failed{code}. The end of its output:\n{check.output}")
    return lines
