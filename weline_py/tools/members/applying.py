"""`apply_compact_edit` in a workspace of several repositories."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from weline_py.editing import EditPlan, EditSummary, parse_plan
from weline_py.editing.shared_editor import PartsError, SharedResult
from weline_py.editing.status import check_lines
from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms.paths import relative_path
from weline_py.spelling import real_path
from weline_py.tools.authors import author_of
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.documents import with_stale_documents
from weline_py.tools.edit_arguments import ApplyArguments
from weline_py.tools.members.fields import merged
from weline_py.tools.members.group import Group, MemberRepository
from weline_py.tools.members.history import WorkspaceEdits, with_recovered
from weline_py.tools.members.plans import split_plan
from weline_py.tools.members.prefixing import Prefixer
from weline_py.tools.permissions import require_recovery, require_write
from weline_py.tools.toolbox import Toolbox
from weline_py.words.phrases import counted
from weline_py.workspace.hook_folders import IN_HOOKS_FOLDER, HookFolders

_NOT_SEARCHED = "Uses were looked for only in the repository of each change, not in the workspace's others."


def apply_in_group(toolbox: Toolbox, caller: Caller, group: Group, arguments: ApplyArguments) -> Answer | None:
    whole = parse_plan(arguments.plan)
    plans = split_plan(group, whole)
    named = [member.root / path for member, plan in plans.items() for path in _paths(plan)]
    _refuse_hooks(group, named)
    if list(plans) == [group.main]:
        return None
    history = WorkspaceEdits(toolbox, caller, group)
    caller.work_trees.extend(member.project.workspace.key for member in plans)
    recovered: tuple[EditSummary, ...] = ()
    if not arguments.dry_run:
        for member in plans:
            require_recovery(caller, member.project)
        recovered = history.settle_shared()
    _require_outer_consent(group, named)
    also_checked = _outer_with_checks(group, list(plans))
    if len(plans) == 1 and not also_checked:
        ((member, plan),) = plans.items()
        return with_recovered(_apply_in_member(caller, group, member, plan, arguments), recovered)
    started = time.monotonic()
    try:
        result = history.shared.apply(
            whole,
            {member.root: plan for member, plan in plans.items()},
            dry_run=arguments.dry_run,
            rollback_on_validation_failure=arguments.rollback_on_validation_failure,
            cancel=caller.cancel,
            permit=partial(_permit, caller, group),
            author=author_of(caller),
            also_checked=also_checked,
        )
    except PartsError as failure:
        raise _joined_error(plans, failure.errors) from None
    return with_recovered(_shared_answer(group, whole, plans, result, started), recovered)


def _apply_in_member(
    caller: Caller, group: Group, member: MemberRepository, plan: EditPlan, arguments: ApplyArguments
) -> Answer:
    project = member.project

    def work() -> Answer:
        result = project.editor.apply(
            plan,
            dry_run=arguments.dry_run,
            rollback_on_validation_failure=arguments.rollback_on_validation_failure,
            cancel=caller.cancel,
            permit=partial(_permit, caller, group),
            author=author_of(caller),
        )
        if result.loose_ends.found and len(group.members) > 1:
            result = replace(result, notes=(*result.notes, _NOT_SEARCHED))
        return Prefixer(member, result.paths).answer(with_stale_documents(project, result))

    try:
        if not project.settings.editing.checks:
            return work()
        from weline_py.tools.checks import with_evidence

        return with_evidence(project, caller, work)
    except WelineError as error:
        raise Prefixer(member, _paths(plan)).error(error) from None


def _paths(plan: EditPlan) -> list[str]:
    return [path for operation in plan.operations for path in operation.paths]


def _permit(caller: Caller, group: Group, places: Sequence[Path]) -> None:
    require_write(caller, places)
    _refuse_hooks(group, places)
    _require_outer_consent(group, places)


def _refuse_hooks(group: Group, places: Sequence[Path]) -> None:
    """One member may keep its hooks in another."""
    hooks = HookFolders(member.root for member in group.members)
    for place in places:
        # A member's policy names the fault of what is no path.
        if "\0" not in str(place) and hooks.hold(Path(real_path(place))):
            path = relative_path(place, group.base)
            raise WelineError(ErrorCode.EDIT_PATH_DENIED, f"{path} {IN_HOOKS_FOLDER}. Ask the user to change it.")


def _require_outer_consent(group: Group, places: Sequence[Path]) -> None:
    """What a repository's policy closes stays closed in a clone inside it."""
    for member in group.members:
        inside = [place for place in places if place.is_relative_to(member.root)]
        nested = [relative_path(place, member.root) for place in inside if group.holder(place) is not member]
        if nested:
            member.project.index.policy.writable(nested)


def _outer_with_checks(group: Group, changed: list[MemberRepository]) -> list[Path]:
    """A repository's checks cover the files of a clone inside it."""
    roots = []
    for member in group.members:
        project = member.project
        is_around = any(member.root in inner.root.parents for inner in changed)
        if is_around and any(project.workspace.belongs_to(one.repository) for one in project.settings.editing.checks):
            roots.append(member.root)
    return roots


def _joined_error(plans: Mapping[MemberRepository, EditPlan], errors: Mapping[Path, WelineError]) -> WelineError:
    failed = {
        member: Prefixer(member, _paths(plan)).error(errors[member.root])
        for member, plan in plans.items()
        if member.root in errors
    }
    lines = ["Nothing was written in any repository."]
    lines += [f"In {one.name}: {error.message.removeprefix('Nothing was written. ')}" for one, error in failed.items()]
    first = next((error for error in failed.values() if not error.retryable), next(iter(failed.values())))
    details = dict(first.details)
    for name in ("failed_operations", "latest_regions", "paths", "sound_operations"):
        lists: list[Any] = [error.details.get(name, []) for error in failed.values()]
        if name == "sound_operations":
            lists += [[step.index for step in plan.operations] for one, plan in plans.items() if one not in failed]
        details[name] = [item for items in lists for item in items]
    return WelineError(first.code, "\n".join(lines), retryable=first.retryable, details=details)


def _shared_answer(
    group: Group, whole: EditPlan, plans: Mapping[MemberRepository, EditPlan], result: SharedResult, started: float
) -> Answer:
    entry = result.entry
    lines = [_headline(whole, result)]
    answers = []
    for member in plans:
        preview = result.parts[member.root].preview
        own = replace(preview, edit_id=entry.edit_id, state=entry.state) if entry else preview
        answers.append(Prefixer(member, own.paths).answer(with_stale_documents(member.project, own)))
        lines.append(answers[-1].text.partition("\n")[2])
    checks = entry.seen_from(group.base).checks if entry else ()
    commands = [check for check in checks if check.path is None]
    lines += check_lines(commands)
    lines += [f"{path} changed again while the checks ran; read it anew" for path in result.changed_by_checks]
    if any(part.preview.loose_ends.found for part in result.parts.values()):
        lines.append(_NOT_SEARCHED)
    timing_ms = round((time.monotonic() - started) * 1000)

    def structured() -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for answer in answers:
            fields = merged(fields, answer.structured())
        fields["validation"]["checks"] += map(asdict, commands)
        test_commands = (answer.structured()["tests"]["command"] for answer in answers)
        fields["tests"]["command"] = " && ".join(filter(None, test_commands))
        diff = {} if entry else {"diff": result.diff}
        return fields | diff | {"index_refreshed": result.is_indexed, "timing_ms": timing_ms}

    if result.diff:
        lines += ["", result.diff]
    return Answer("\n".join(lines), structured)


def _headline(whole: EditPlan, result: SharedResult) -> str:
    where = "1 repository" if len(result.parts) == 1 else f"{len(result.parts)} repositories"
    if result.entry is None:
        return f"Dry run, nothing written: {counted(len(whole.operations), 'operation')} would apply, in {where}."
    files = sum(len(part.preview.files) for part in result.parts.values())
    headline = f"Applied {result.entry.edit_id} to {counted(files, 'file')} in {where}"
    if result.entry.state == "validation_failed":
        return f"{headline}, but a check FAILED. The edit stays, as asked; rollback_edit undoes it."
    return f"{headline}."
