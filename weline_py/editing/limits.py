"""Refuse a plan that is larger than the user's settings allow."""

from typing import Literal

from weline_py.config import EditingSettings
from weline_py.editing.plan import EditPlan
from weline_py.errors import ErrorCode, WelineError

Limit = Literal["max_operations", "max_files", "max_file_bytes", "max_total_bytes"]


def refuse_above(limits: EditingSettings, limit: Limit, amount: int, subject: str = "The plan has") -> None:
    allowed: int = getattr(limits, limit)
    if amount > allowed:
        if limit == "max_file_bytes":
            advice = "Ask the user"
        else:
            advice = "Split the plan, or ask the user"
        raise WelineError(
            ErrorCode.EDIT_BUDGET_EXCEEDED,
            f"{subject} {amount:,} {limit.rpartition('_')[2]}; the limit is {allowed:,}. Nothing was written. "
            f"{advice} to raise the setting editing.{limit}.",
            details={"limit": f"editing.{limit}", "allowed": allowed, "actual": amount},
        )


def refuse_oversized(plan: EditPlan, limits: EditingSettings) -> None:
    """Checks the limits that need no file to be read."""
    refuse_above(limits, "max_operations", len(plan.operations))
    refuse_above(limits, "max_total_bytes", sum(operation.text_bytes for operation in plan.operations))
