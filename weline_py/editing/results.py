"""What a plan did, or would do."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from weline_py.editing.diffs import FileSummary
from weline_py.editing.draft import Rebase
from weline_py.editing.failures import operation_fields
from weline_py.editing.loose_ends import LooseEnds
from weline_py.editing.plan import EditPlan
from weline_py.editing.status import WARNING, EditSummary, check_lines, jsonable, recovery_lines
from weline_py.editing.transactions.entry import CheckResult
from weline_py.regions.region import printable_path
from weline_py.words.phrases import counted, listed

if TYPE_CHECKING:
    from weline_py.language_servers.type_errors import TypeReport

_LISTED_ERRORS = 15


@dataclass(frozen=True)
class ServerFindings:
    """What the language servers said, and why any did not."""

    notes: tuple[str, ...] = ()
    type_checks: tuple["TypeReport", ...] = ()

    def lines(self) -> list[str]:
        return [*self.notes, *(line for report in self.type_checks for line in _type_lines(report))]


@dataclass(frozen=True)
class EditResult:
    plan: EditPlan
    edit_id: str | None  # None for a dry run.
    state: str  # "validated", "validation_failed" or "dry_run".
    files: tuple[FileSummary, ...]
    checks: tuple[CheckResult, ...]
    rebased: tuple[Rebase, ...]
    notes: tuple[str, ...]
    loose_ends: LooseEnds
    diff: str = ""  # Only for a dry run.
    index_revision: int | None = None  # None when the index was not brought up to date.
    recovered: tuple[EditSummary, ...] = ()
    timing_ms: int = 0
    servers: ServerFindings | None = None  # None when the repository has no language server.

    @property
    def paths(self) -> list[str]:
        paths = (path for file in self.files for path in (file.moved_from, file.path))
        return list(dict.fromkeys(filter(None, paths)))

    def text(self) -> str:
        lines = [self._headline(), *(file.text() for file in self.files), *self.notes]
        if self.rebased:
            lines.append(f"Changed elsewhere since you read them, and those changes stay: {_paths(self.rebased)}.")
        has_warning = any(note.startswith(WARNING) for note in self.notes)
        lines += [*check_lines(self.checks), *self.loose_ends.lines(follows_warning=has_warning)]
        if self.servers:
            lines += self.servers.lines()
        lines += recovery_lines(self.recovered)
        if self.diff:
            lines += ["", self.diff]
        return "\n".join(lines)

    def structured(self) -> dict[str, Any]:
        status = "failed" if self.state == "validation_failed" else "passed"
        fields = {
            "edit_id": self.edit_id,
            "state": self.state,
            "paths": self.paths,
            "files": list(map(asdict, self.files)),
            "notes": self.notes,
            "loose_ends": self.loose_ends.structured(),
            "rebased_files": list(map(asdict, self.rebased)),
            "validation": {
                "profile": self.plan.validation_profile,
                "status": status,
                "checks": list(map(asdict, self.checks)),
            },
            "rolled_back": False,
            "rollback_available": self.edit_id is not None,
            "index_revision": self.index_revision,
            "index_refreshed": self.index_revision is not None,
            "interrupted_edit_recovery": [edit.structured() for edit in self.recovered],
            "timing_ms": self.timing_ms,
        }
        if self.servers:
            fields["language_servers"] = asdict(self.servers)
        if self.edit_id is None:
            verdicts = [operation_fields(operation) | {"status": "ok"} for operation in self.plan.operations]
            fields |= {"operations": verdicts, "diff": self.diff}
        return jsonable(fields)

    def _headline(self) -> str:
        if self.edit_id is None:
            count = len(self.plan.operations)
            subject = "the operation" if count == 1 else f"all {count} operations"
            return f"Dry run, nothing written: {subject} would apply."
        headline = f"Applied {self.edit_id} to {counted(len(self.files), 'file')}"
        if self.state == "validation_failed":
            return f"{headline}, but a check FAILED. The edit stays, as asked; rollback_edit undoes it."
        return f"{headline}."


def _type_lines(report: "TypeReport") -> list[str]:
    if not report.checked and not report.unchecked:
        return []
    found = counted(len(report.errors), "new error") if report.errors else "no new error"
    headline = f"Types: {report.server} finds {found} in the {counted(report.checked, 'file')} checked"
    if report.unchecked:
        headline += f" ({report.unchecked} more may be affected, and were not)"
    headline += ":" if report.errors else "."
    lines = [headline]
    for error in report.errors[:_LISTED_ERRORS]:
        code = f" [{error.code}]" if error.code else ""
        lines.append(f"{printable_path(error.path)}:{error.line}: {error.message}{code}")
    if rest := report.errors[_LISTED_ERRORS:]:
        lines.append(f"And {len(rest)} more, in {listed(dict.fromkeys(printable_path(error.path) for error in rest))}.")
    return lines


def _paths(rebased: Sequence[Rebase]) -> str:
    return listed(rebase.path for rebase in rebased)
