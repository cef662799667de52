"""What must hold of a plan as a whole, whatever its operations say."""

from collections.abc import Sequence
from pathlib import Path

from weline_py.editing.failures import plan_error
from weline_py.editing.plan import EditPlan
from weline_py.editing.transactions.entry import LANDED, Entry
from weline_py.editing.transactions.swap import differing
from weline_py.errors import ErrorCode, WelineError
from weline_py.words.phrases import listed
from weline_py.workspace import Workspace


def refuse_other_project(plan: EditPlan, workspace: Workspace) -> None:
    if plan.project_id and plan.project_id != workspace.project_id:
        message = f"plan.project_id is not that of {workspace.root}. Pass the right `repository`, or leave it out."
        raise WelineError(ErrorCode.EDIT_PROJECT_MISMATCH, message)
    if plan.base_commit in ("", "head"):
        return
    head = workspace.head() or ""
    if not head.startswith(plan.base_commit):
        message = (
            f"Nothing was written. EDIT_COMMIT_STALE: HEAD is {head[:12] or 'without a commit'}, not base_commit. "
            "Read the files again, or leave base_commit out."
        )
        raise plan_error(plan, ErrorCode.EDIT_COMMIT_STALE, message)


def refuse_repeat(plan: EditPlan, same_plans: Sequence[Entry], root: Path) -> None:
    """A plan sent twice is neither applied twice nor called a success, unless its files are again as before it."""
    earlier = next((entry for entry in same_plans if entry.state in LANDED), None)
    if earlier and differing(root, {file.path: file.before for file in earlier.files}):
        message = (
            f"Nothing was written. EDIT_ALREADY_APPLIED: this same plan landed as {earlier.edit_id}, in "
            f"{listed(earlier.paths)}; get_edit_status shows its diff. "
            "To make the change once more, give the present expected_file_sha256."
        )
        cause = {"code": ErrorCode.EDIT_ALREADY_APPLIED, "message": message, "details": {"edit_id": earlier.edit_id}}
        raise plan_error(
            plan, ErrorCode.EDIT_ALREADY_APPLIED, message, cause=cause, edit_id=earlier.edit_id, paths=earlier.paths
        )
