"""An edit in steps: `prepare_edit`, `apply_edit` and `validate_change`."""

from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pydantic import Field

from weline_py.editing import parse_plan
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.authors import author_of
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.documents import with_stale_documents
from weline_py.tools.edit_arguments import EditArguments, PlanArguments
from weline_py.tools.edits import checked
from weline_py.tools.permissions import require_recovery, require_write
from weline_py.tools.toolbox import Tool, Toolbox


class RedeemArguments(InRepository):
    edit_token: str = Field(max_length=200, description="The token that prepare_edit gave.")
    plan_digest: str = Field("", max_length=200, description="If given, it must be the one that came with the token.")


class ValidateArguments(EditArguments):
    profile: str = Field("default", max_length=200, description="A plan's validation_profile.")
    paths: ListOf[str] = Field([], max_length=200, description="Only these files; without an edit, these as they are.")


def prepare_edit(toolbox: Toolbox, caller: Caller, given: PlanArguments) -> Answer:
    editor = toolbox.project(given, caller).editor
    preview = editor.apply(parse_plan(given.plan), dry_run=True, permit=partial(require_write, caller))
    token, previewed = editor.preview_tokens.issue(given.plan, preview.diff)
    expires_at = datetime.fromtimestamp(previewed.expires_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    fields = {"state": "prepared", "edit_token": token, "plan_digest": previewed.plan_digest, "expires_at": expires_at}
    text = f"edit_token {token} applies this once, until {expires_at}.\n{preview.text()}"
    return Answer(text, lambda: fields | {"preview": preview.structured()})


def apply_edit(toolbox: Toolbox, caller: Caller, given: RedeemArguments) -> Answer:
    project = toolbox.project(given, caller)
    editor = project.editor
    require_recovery(caller, project)
    previewed = editor.preview_tokens.redeem(given.edit_token, given.plan_digest)
    result = editor.apply(
        parse_plan(previewed.plan),
        cancel=caller.cancel,
        permit=partial(require_write, caller),
        previewed=previewed.diff,
        author=author_of(caller),
    )
    editor.preview_tokens.note_edit(given.edit_token, result.edit_id or "")
    return with_stale_documents(toolbox.project(given, caller), result)


def validate_change(toolbox: Toolbox, caller: Caller, given: ValidateArguments) -> Answer:
    from weline_py.editing.status import check_lines

    project = toolbox.project(given, caller)
    edit_id = given.chosen(project.editor)
    if not (edit_id or given.paths):
        raise WelineError(ErrorCode.EDIT_ID_REQUIRED, "Give edit_id, edit_token or paths.")
    if project.settings.editing.checks:  # They are commands, and may write.
        require_write(caller, [project.workspace.root])
    checks = project.editor.recheck(edit_id, given.paths, given.profile, caller.cancel)
    status = "failed" if any(check.status == "failed" for check in checks) else "passed"
    validation = {"profile": given.profile, "status": status, "checks": list(map(asdict, checks))}
    fields: dict[str, Any] = {"edit_id": edit_id or None, "validation": validation}
    lines = "\n".join(check_lines(checks)) or "There was nothing to check."
    if status == "failed":
        raise WelineError(
            ErrorCode.EDIT_VALIDATION_FAILED, f"A check failed. Nothing was undone.\n{lines}", details=fields
        )
    return Answer(lines, lambda: fields)


TOOLS = (
    Tool("prepare_edit", "Preview a plan, and get a token for apply_edit.", PlanArguments, prepare_edit, True),
    Tool(
        "apply_edit",
        "Write exactly what prepare_edit previewed, or nothing.",
        RedeemArguments,
        checked(apply_edit),
        False,
    ),
    Tool(
        "validate_change",
        "Run the syntax check and the user's configured checks again, on an edit's files as they are now.",
        ValidateArguments,
        checked(validate_change),
        read_only=False,
    ),
)
