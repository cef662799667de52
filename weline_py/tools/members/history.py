"""Status, rollback and recovery, over the members' own journals and that of the edits which they share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from weline_py.editing import Editor, EditStatus, EditSummary, RecentEdits
from weline_py.editing.error_paths import seen_from
from weline_py.editing.shared_editor import SharedEditor
from weline_py.editing.status import recovery_lines
from weline_py.editing.transactions.recovery import Keep
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.members.group import Group, MemberRepository, group_for
from weline_py.tools.members.prefixing import Prefixer
from weline_py.tools.permissions import recovery_refusal, require_recovery, require_write, write_refusal
from weline_py.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from weline_py.tools.project import OpenProject


class WorkspaceEdits:
    """One for each call. A single repository is a group of one."""

    def __init__(self, toolbox: Toolbox, caller: Caller, group: Group) -> None:
        self._toolbox = toolbox
        self._caller = caller
        self._group = group
        self._roots = [member.root for member in group.members]
        self.shared = SharedEditor(toolbox.settings, group.base, self._editor_of)

    @classmethod
    def of_call(cls, toolbox: Toolbox, caller: Caller, arguments: InRepository) -> "WorkspaceEdits":
        group = group_for(toolbox, caller, arguments)
        if group is None:
            return cls(toolbox, caller, Group.of_one(toolbox.project(arguments, caller)))
        caller.work_trees.append(group.members[0].project.workspace.key)
        return cls(toolbox, caller, group)

    def settle_shared(self) -> tuple[EditSummary, ...]:
        return self.shared.settle(self._roots, lambda places: write_refusal(self._caller, places) is None)

    def recent(self, limit: int) -> Answer:
        recovered = list(self.settle_shared())
        edits = self.shared.recent(self._roots, limit)
        for member in self._group.members:
            own = member.project.editor.recent(limit, may_write=self._may_write(member))
            edits += [_prefixed(member, edit) for edit in own.edits]
            recovered += [_prefixed(member, edit) for edit in own.recovered]
        edits.sort(key=lambda edit: edit.edit_id, reverse=True)
        waiting = [edit for edit in edits[limit:] if edit.state in ("applying", "rolling_back", "recovery_required")]
        recent = RecentEdits((*edits[:limit], *waiting), tuple(recovered))
        return Answer(recent.text(), recent.structured)

    def status(self, edit_id: str) -> Answer:
        recovered = self.settle_shared()
        if self.shared.has(edit_id, self._roots):
            return _answer(self.shared.status(edit_id), recovered)
        member = self._owner_of(edit_id)
        look = partial(member.project.editor.status, edit_id, may_write=self._may_write(member))
        return _in_member(self._group.base, member, look, recovered)

    def rollback(self, edit_id: str) -> Answer:
        caller = self._caller
        permit = partial(require_write, caller)
        if not self.shared.has(edit_id, self._roots):
            member = self._owner_of(edit_id)
            require_recovery(caller, member.project)
            undo = partial(member.project.editor.rollback, edit_id, permit=permit, obeys_rules=caller.is_host)
            return _in_member(self._group.base, member, undo, self.settle_shared())
        entry = self.shared.entry(edit_id)
        if gone := self.shared.gone(entry):
            raise WelineError(
                ErrorCode.EDIT_NOT_ROLLBACKABLE,
                f"Nothing was rolled back: {edit_id} also changed {', '.join(gone)}, where no repository is now. "
                "Put it back, or undo the rest with a new plan; get_edit_status shows the state and the diff.",
            )
        # Before any lock: taking a member's locks settles that member's own interrupted edits, which writes.
        permit(entry.places)
        for root in map(Path, entry.members):
            require_recovery(caller, self._project_of(root))
        recovered = self.settle_shared()
        status = self.shared.rollback(edit_id, permit=permit, obeys_rules=caller.is_host)
        if any(edit.edit_id == edit_id for edit in recovered):
            status = replace(status, already_rolled_back=False)
        return _answer(status, recovered)

    def resolve(self, edit_id: str, keep: Keep) -> Answer:
        recovered = self.settle_shared()
        if self.shared.has(edit_id, self._roots):
            return _answer(self.shared.resolve(edit_id, keep), recovered)
        member = self._owner_of(edit_id)
        return _in_member(self._group.base, member, partial(member.project.editor.resolve, edit_id, keep), recovered)

    def edit_of_token(self, token: str) -> str:
        """Tokens come from tools that serve one repository."""
        member = self._group.main or self._group.members[0]
        return token and member.project.editor.preview_tokens.edit_id(token)

    def _may_write(self, member: MemberRepository) -> bool:
        return recovery_refusal(self._caller, member.project) is None

    def _owner_of(self, edit_id: str) -> MemberRepository:
        members = self._group.members
        if len(members) == 1:
            return members[0]
        for member in members:
            if member.project.editor.has(edit_id):
                return member
        raise WelineError(
            ErrorCode.EDIT_TOKEN_INVALID,
            f"No repository of this workspace has an edit {edit_id[:80]!r}; it may have expired. "
            "get_edit_status without an id, or `learningctl edits`, lists the recent edits.",
        )

    def _editor_of(self, root: Path) -> Editor:
        return self._project_of(root).editor

    def _project_of(self, root: Path) -> "OpenProject":
        for member in self._group.members:
            if member.root == root:
                return member.project
        project = self._toolbox.open(root, caller=self._caller)
        if project.workspace.root != root:
            raise WelineError(
                ErrorCode.NOT_A_REPOSITORY, f"{root} is no longer a git work tree. Use git to undo the edit."
            )
        return project


def _prefixed(member: MemberRepository, edit: EditSummary) -> EditSummary:
    prefixer = Prefixer(member, edit.paths)
    return replace(edit, paths=tuple(map(prefixer.path, edit.paths)), error=prefixer.text(edit.error))


def _answer(status: EditStatus, recovered: Sequence[EditSummary]) -> Answer:
    status = replace(status, recovered=(*status.recovered, *recovered))
    return Answer(status.text(), status.structured)


def _in_member(
    base: Path, member: MemberRepository, work: Callable[[], EditStatus], recovered: Sequence[EditSummary]
) -> Answer:
    try:
        status = work()
    except WelineError as error:
        raise seen_from(error, member.root, base) or Prefixer(member).error(error) from None
    return with_recovered(Prefixer(member, status.summary.paths).answer(_answer(status, ())), recovered)


def with_recovered(answer: Answer, recovered: Sequence[EditSummary]) -> Answer:
    """Name the shared edits that a call has settled on its way."""
    if not recovered:
        return answer

    def structured() -> dict[str, object]:
        fields = answer.structured()
        settled = [*fields["interrupted_edit_recovery"], *(edit.structured() for edit in recovered)]
        return fields | {"interrupted_edit_recovery": settled}

    return Answer("\n".join([*recovery_lines(recovered), answer.text]), structured)
