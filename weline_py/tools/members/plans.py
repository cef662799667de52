"""Split a plan by member, with each member's own paths."""

import time
from dataclasses import replace

from weline_py.editing.operations.base import FileOperation, Operation, Refactoring, Relocation, SymbolOperation
from weline_py.editing.plan import EditPlan
from weline_py.editing.preconditions import refuse_other_project
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.members.group import Group, MemberRepository


def split_plan(group: Group, plan: EditPlan) -> dict[MemberRepository, EditPlan]:
    operations: dict[MemberRepository, list[Operation]] = {}
    for operation in plan.operations:
        member, own = _routed(group, operation)
        operations.setdefault(member, []).append(own)
    if group.main or len(operations) > 1:
        plan = _without_preconditions(group, plan)
    return {member: replace(plan, operations=tuple(own)) for member, own in operations.items()}


def _without_preconditions(group: Group, plan: EditPlan) -> EditPlan:
    """`base_commit` and `project_id` speak of the repository that paths start from."""
    if group.main:
        refuse_other_project(plan, group.main.project.workspace)
    elif plan.project_id or plan.base_commit not in ("", "head"):
        raise WelineError(
            ErrorCode.EDIT_PLAN_INVALID,
            "Nothing was written. base_commit and project_id name one repository, and this plan changes several. "
            "Leave them out.",
        )
    return replace(plan, base_commit="", project_id="")


def _routed(group: Group, operation: Operation) -> tuple[MemberRepository, Operation]:
    if isinstance(operation, SymbolOperation) and not operation.path:
        member = group.main or _defining(group, operation)
        path = ""
    else:
        member, path = _located(group, operation, operation.path)
    own = replace(operation, path=path)
    if isinstance(own, Relocation):
        target, new_path = _located(group, operation, own.new_path)
        if target is not member:
            outer = _outer_of(group, operation, member, target)
            member.project.index.policy.writable([path])
            target.project.index.policy.writable([new_path])
            return outer, operation
        own = replace(own, new_path=new_path)
    if isinstance(own, Refactoring):
        include = tuple(_place_in(group, member, entry) for entry in own.include)
        exclude = tuple(_place_in(group, member, entry) for entry in own.exclude)
        own = replace(own, include=include, exclude=exclude)
    return member, own


def _located(group: Group, operation: Operation, spelling: str) -> tuple[MemberRepository, str]:
    if located := group.locate(spelling):
        return located
    if group.main:
        return group.main, spelling  # Its policy names the fault.
    if advice := group.advice_for(spelling):
        raise WelineError(ErrorCode.EDIT_PATH_DENIED, f"Nothing was written. {operation.label}: {advice}")
    raise WelineError(
        ErrorCode.EDIT_PATH_DENIED,
        f"Nothing was written. {operation.label}: {spelling[:200]!r} is in none of the workspace's repositories. "
        f"Start the path with one of: {group.names()}",
    )


def _outer_of(
    group: Group, operation: Operation, source: MemberRepository, target: MemberRepository
) -> MemberRepository:
    """A file's move within the main repository's folder is that repository's, as it is when `repository` names it."""
    is_within = source.root.is_relative_to(group.base) and target.root.is_relative_to(group.base)
    if group.main and is_within and isinstance(operation, FileOperation) and not operation.needs_index:
        return group.main
    raise WelineError(
        ErrorCode.EDIT_NOT_APPLICABLE,
        f"Nothing was written. {operation.label}: {operation.kind} cannot go from {source.name} to {target.name}, "
        "which is another repository. Create the new text and delete the old, in one plan.",
    )


def _place_in(group: Group, member: MemberRepository, entry: str) -> str:
    located = group.locate(entry)
    if located and located[0] is member:
        return located[1]
    return entry


def _defining(group: Group, operation: SymbolOperation) -> MemberRepository:
    deadline = time.monotonic() + group.members[0].project.settings.index.search_wait.total_seconds()
    defining = []
    for member in group.members:
        index = member.project.index
        if not index.refresh(max(0.0, deadline - time.monotonic())).complete:
            message = f"Nothing was written. {operation.label}: {member.name} is still being indexed. Give `path`."
            raise WelineError(ErrorCode.EDIT_SYMBOL_INDEX_UNAVAILABLE, message)
        if operation.target_ref:
            is_defined = bool(index.find_symbols(operation.target_ref, every_scope=True))
        else:
            is_defined = index.find_uid(operation.symbol_uid) is not None
        if is_defined:
            defining.append(member)
    if len(defining) == 1:
        return defining[0]
    start = f"Nothing was written. {operation.label}: {operation.target} is defined in"
    if defining:
        names = ", ".join(member.name for member in defining)
        raise WelineError(ErrorCode.EDIT_SYMBOL_AMBIGUOUS, f"{start} {names}. Give `path`.")
    raise WelineError(ErrorCode.EDIT_SYMBOL_NOT_FOUND, f"{start} no repository here. Check the name, or give `path`.")
