"""The part of `get_edit_bundle` that shows a diff."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from weline_py.change_review.compared import Compared, Comparing
from weline_py.change_review.review import Review, Reviewer
from weline_py.change_review.task_intent import Meant
from weline_py.errors import ErrorCode, WelineError
from weline_py.index.updater import Progress
from weline_py.retrieval.bundle import Bundle
from weline_py.retrieval.history.targets import NothingToFollowError
from weline_py.retrieval.request import BundleRequest, size_of, size_of_lines
from weline_py.tools.project import OpenProject
from weline_py.tools.test_advice import advice_for
from weline_py.workspace.comparisons import current_branch

# Of the budget, when the call also asks for something by name.
_SHARE_OF_THE_REST = 0.4
_STILL_BUILDING = "The index is still being built, so callers and tests may be missing. Ask again for those."
_NOTHING_TO_FOLLOW = "Beside `changes`, `history` follows `symbols`, `read` or `search`, and none is given."


@dataclass(frozen=True)
class Reviewed:
    text: str
    bundle: Bundle  # For the fields that every bundle has.
    fields: dict[str, Any]


def review_changes(
    project: OpenProject,
    request: BundleRequest,
    meant: Meant | None,
    wait: float | None,
    progress: Progress | None,
    warnings: Sequence[str],
) -> Reviewed | None:
    """None if only the task speaks of changes, and there are none."""
    if request.changes:
        meant = None
    likeliest, *others = _spellings_of(project, meant) if meant else [request.changes]
    comparing = Comparing(project.workspace, likeliest)
    status = project.index.refresh(wait, progress)
    compared = _first_that_differs(project, meant, comparing, others) if meant else comparing.finish(project.index)
    if compared is None:
        return None
    if status.complete:
        project.index.history.refresh(wait)
    else:
        warnings = [*warnings, _STILL_BUILDING]
    asks_for_more = bool(request.read or request.asks_for_occurrences)
    if request.history and not asks_for_more:
        warnings = [*warnings, _NOTHING_TO_FOLLOW]
    reserved = request.reserved_bytes + size_of_lines(warnings)
    if asks_for_more:
        reserved += int(_SHARE_OF_THE_REST * request.budget_bytes)
    for_the_diff = replace(request, changes=compared.spelling, reserved_bytes=reserved)
    reviewer = Reviewer(project.index, project.graph, for_the_diff, compared)
    review = reviewer.review(partial(advice_for, project), index_is_complete=status.complete)
    page = review.page
    text = "".join(f"{line}\n" for line in warnings) + review.text
    bundle = Bundle(status, tuple(warnings), tuple(review.head), regions=(*page.regions, *review.outside.regions))
    reviewed = Reviewed(text, replace(bundle, continuation=page.continuation), _fields(review))
    if asks_for_more:
        return _with_the_rest(project, request, reviewed, wait)
    return reviewed


def _first_that_differs(
    project: OpenProject, meant: Meant, first: Comparing, other_spellings: list[str]
) -> Compared | None:
    others = (Comparing(project.workspace, spelling) for spelling in other_spellings)
    for comparing in chain([first], others):
        try:
            compared = comparing.finish(project.index)
        except WelineError as error:
            if error.code != ErrorCode.REVISION_NOT_FOUND:
                raise
        else:
            if compared.differences or meant in ("staged", "uncommitted"):
                return compared
    return None


def _spellings_of(project: OpenProject, meant: Meant) -> list[str]:
    """The likeliest first."""
    if meant in ("current", "branch"):
        branch = current_branch(project.workspace.root).removeprefix("refs/heads/")
        spellings = ["HEAD", branch] if meant == "current" else [branch, "HEAD"]
        return list(filter(None, spellings))
    return [{"staged": "staged", "uncommitted": "HEAD", "last commit": "HEAD~0"}[meant]]


def _with_the_rest(project: OpenProject, request: BundleRequest, diff: Reviewed, wait: float | None) -> Reviewed:
    """The task and the hints have ordered the diff, and are not ranked again."""
    reserved = request.reserved_bytes + size_of(diff.text) + 1
    rest = replace(request, changes="", task="", hints=(), paths=(), cursor="", reserved_bytes=reserved)
    try:
        more = project.retriever.bundle(rest, wait_seconds=wait)
    except NothingToFollowError:
        # The diff is still wanted, and so is the word that nothing matched.
        more = project.retriever.bundle(replace(rest, history=False), wait_seconds=wait)
    bundle = replace(diff.bundle, regions=diff.bundle.regions + more.regions)
    if not bundle.continuation.arguments:
        bundle = replace(bundle, continuation=more.continuation)
    return replace(diff, text=f"{diff.text}\n{more.text}", bundle=bundle)


def _fields(review: Review) -> dict[str, Any]:
    consequences = review.consequences
    files = []
    for one in review.files:
        file = {"path": one.path, "action": one.action, "lines_added": one.added, "lines_removed": one.removed}
        if one.moved_from:
            file["moved_from"] = one.moved_from
        files.append(file)
    return {
        "changes": {
            "files": files,
            "diff": review.page.text,
            "outside": review.outside.text,
            "loose_ends": consequences.loose_ends.structured(),
            "stale_documents": [one.path for one in consequences.stale_documents],
            "usually_changed_too": [one.path for one in consequences.companions],
            "tests": list(review.tests.files),
        }
    }
