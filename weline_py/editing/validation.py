"""Refuse a draft that adds a syntax error, before any file is touched."""

from dataclasses import asdict

from weline_py.editing.changes import Change
from weline_py.editing.draft import Draft
from weline_py.editing.failures import plan_error
from weline_py.editing.plan import EditPlan
from weline_py.editing.status import WARNING
from weline_py.editing.transactions.entry import CheckResult
from weline_py.errors import ErrorCode
from weline_py.languages.checks import SyntaxFault, check_syntax
from weline_py.regions import Source
from weline_py.workspace.exclusions import is_binary

_CONTEXT_LINES = 2
_SHOWN_FAULTS = 2  # The later errors of a file mostly follow from the first.
_LINE_CHARACTERS = 200


def check_draft(plan: EditPlan, draft: Draft) -> tuple[CheckResult, ...]:
    before = {change.path: change.before.data for change in draft.changes if change.before}
    results = tuple(
        check_change(change, before.get(change.moved_from or change.path), plan.validation_profile)
        for change in draft.changes
        if change.after
    )
    if failed := [result.output for result in results if result.status == "failed"]:
        lines = [
            "Nothing was written: the plan adds a syntax error. Line numbers are those after the edit.",
            *failed,
            'If this is valid code that the checker does not know, add validation_profile: "none" to the plan.',
        ]
        validation = {"profile": plan.validation_profile, "status": "failed", "checks": list(map(asdict, results))}
        raise plan_error(plan, ErrorCode.EDIT_VALIDATION_FAILED, "\n".join(lines), validation=validation)
    return results


def check_change(change: Change, old: bytes | None, profile: str) -> CheckResult:
    assert change.after is not None
    path = change.path
    new = change.after.data
    if profile == "none":
        return CheckResult("syntax", "skipped", path, output='validation_profile is "none"')
    if is_binary(new):
        return CheckResult("syntax", "skipped", path, output="binary")
    verdict = check_syntax(path, old, new)
    if verdict.faults:
        source = Source(path, new)
        output = "\n".join(_excerpt(source, fault) for fault in verdict.faults[:_SHOWN_FAULTS])
        return CheckResult("syntax", "failed", path, output=output)
    if verdict.warnings:
        places = "; ".join(f"line {one.line}: {one.message}" for one in verdict.warnings[:_SHOWN_FAULTS])
        output = f"{WARNING}{path} may have a syntax error, or the checker does not know this code ({places})."
        return CheckResult("syntax", "passed", path, output=output)
    if not verdict.checked:
        return CheckResult("syntax", "skipped", path, output=verdict.note)
    return CheckResult("syntax", "passed", path, output=verdict.note)


def _excerpt(source: Source, fault: SyntaxFault) -> str:
    line = min(fault.line, source.line_count)
    numbers = range(max(1, line - _CONTEXT_LINES), min(source.line_count, line + _CONTEXT_LINES) + 1)
    lines = [f"{source.path}:{line}: {fault.message}"]
    for number in numbers:
        marker = ">" if number == line else " "
        lines.append(f"{marker}{number:>5}| {source.line_text(number)[:_LINE_CHARACTERS]}")
    return "\n".join(lines)
