"""The errors of a plan that cannot be applied, with what the caller needs to correct it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from weline_py.editing.operations.base import Operation
from weline_py.editing.plan import EditPlan
from weline_py.errors import ErrorCode, WelineError
from weline_py.regions import Region, render_regions

# These say that the files are not as the plan expects. The rest say that the plan is wrong in itself.
_REPLAN_CAUSES = frozenset(
    {
        ErrorCode.EDIT_FILE_STALE,
        ErrorCode.EDIT_DIGEST_STALE,
        ErrorCode.EDIT_COMMIT_STALE,
        ErrorCode.EDIT_ALREADY_APPLIED,
        ErrorCode.EDIT_TEXT_NOT_FOUND,
        ErrorCode.EDIT_TEXT_AMBIGUOUS,
        ErrorCode.EDIT_RANGE_INVALID,
        ErrorCode.EDIT_SYMBOL_NOT_FOUND,
        ErrorCode.EDIT_SYMBOL_AMBIGUOUS,
        ErrorCode.EDIT_SECTION_NOT_FOUND,
        ErrorCode.EDIT_SECTION_AMBIGUOUS,
        ErrorCode.EDIT_TARGET_EXISTS,
        ErrorCode.EDIT_TARGET_INVALID,
        ErrorCode.EDIT_RENAME_UNCERTAIN,
        ErrorCode.EDIT_SPAN_UNPROVEN,
    }
)
# Claude Code cuts an error near 11,000 characters, and Codex any result at 40,000 bytes.
_REGION_BYTES = 9_000
_FIRST_REGION_BYTES = 32_000
_QUOTED_BYTES = 140


class RefusalError(Exception):
    """One operation cannot be done. `regions` is the text that its author needs to see."""

    def __init__(
        self, code: str, message: str, regions: Iterable[Region] = (), operation: Operation | None = None
    ) -> None:
        super().__init__(message)
        self.operation = operation  # Which one, where several are worked out together.
        self.code = code
        self.message = message
        self.regions = tuple(regions)


@dataclass(frozen=True)
class Failure:
    operation: Operation
    refusal: RefusalError


def quoted_line(data: bytes, offset: int) -> str:
    """The line that holds a byte, cut to the part around it."""
    start = max(data.rfind(b"\n", 0, offset) + 1, offset - _QUOTED_BYTES // 2)
    line = data[start : start + 2 * _QUOTED_BYTES].partition(b"\n")[0]
    return line.strip()[:_QUOTED_BYTES].decode("utf-8", "replace")


def operation_fields(operation: Operation) -> dict[str, object]:
    names = ("op_id", "kind", "path", "symbol_uid", "target_ref", "heading")
    return {"operation_index": operation.index} | {name: getattr(operation, name, None) or None for name in names}


def plan_error(plan: EditPlan, code: str, message: str, **details: object) -> WelineError:
    """The error for a plan. A cause that a corrected plan can avoid is wrapped in EDIT_REPLAN_REQUIRED."""
    details["original_task"] = plan.task or None
    message += f"\nTask: {plan.task}" if plan.task else ""
    if code not in _REPLAN_CAUSES:
        return WelineError(code, message, details=details)
    details.setdefault("cause", {"code": code, "message": message, "details": {}})
    details.setdefault("latest_regions", [])
    return WelineError(ErrorCode.EDIT_REPLAN_REQUIRED, message, retryable=True, details=details)


def operations_error(plan: EditPlan, failures: Sequence[Failure]) -> WelineError:
    failures = sorted(failures, key=lambda failure: failure.operation.index)
    failed = {failure.operation.index for failure in failures}
    sound = [operation.index for operation in plan.operations if operation.index not in failed]
    verdict = ""
    if sound:
        verdict = f"{len(failed)} of {len(plan.operations)} operations failed; the rest are sound. "
    lines = [f"Nothing was written. {verdict}Send the whole plan again, corrected."]
    labels: dict[tuple[str, str], list[str]] = {}
    for failure in failures:
        labels.setdefault((failure.refusal.code, failure.refusal.message), []).append(failure.operation.label)
    lines += [f"{', '.join(names)} {code}: {message}" for (code, message), names in labels.items()]
    shown, left_out = _within_budget(region for failure in failures for region in failure.refusal.regions)
    if shown:
        lines.append(render_regions(shown).removesuffix("\n"))
    if left_out:
        paths = [f"{region.path}:{region.start_line}-{region.end_line}" for region in left_out]
        lines.append(f"\nNot shown; get_edit_bundle fetches them: {json.dumps({'paths': paths}, ensure_ascii=False)}")
    first = failures[0]
    return plan_error(
        plan,
        next((f.refusal.code for f in failures if f.refusal.code not in _REPLAN_CAUSES), first.refusal.code),
        "\n".join(lines),
        cause=_cause(first),
        failed_operation=operation_fields(first.operation),
        failed_operations=[operation_fields(f.operation) | {"cause": _cause(f)} for f in failures],
        sound_operations=sound,
        paths=list(dict.fromkeys(failure.operation.path for failure in failures if failure.operation.path)),
        latest_regions=[region.structured() for region in shown],
    )


def _cause(failure: Failure) -> dict[str, object]:
    return {"code": failure.refusal.code, "message": failure.refusal.message, "details": {}}


def _within_budget(regions: Iterable[Region]) -> tuple[list[Region], list[Region]]:
    shown: list[Region] = []
    left_out: list[Region] = []
    used = 0
    for region in dict.fromkeys(regions):
        size = len(region.render().encode())
        limit = _REGION_BYTES if shown or left_out else _FIRST_REGION_BYTES
        if used + size <= limit:
            shown.append(region)
            used += size
        else:
            left_out.append(region)
    return shown, left_out
