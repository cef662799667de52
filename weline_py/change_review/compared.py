"""What git says of a revision: the paths that differ, and those in conflict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from weline_py.index import Index
from weline_py.index.background import in_background
from weline_py.workspace import Workspace
from weline_py.workspace.comparisons import STAGED, WORK_TREE, Comparison, comparison_for
from weline_py.workspace.conflicts import conflicted_files
from weline_py.workspace.differences import ON_DISK, Difference, GitReport, all_on_disk, ask_git, staged_since


@dataclass(frozen=True)
class Compared:
    spelling: str
    comparison: Comparison
    differences: list[Difference]
    conflicts: dict[str, dict[int, str]]


class _Answers(NamedTuple):
    report: GitReport
    staged: Sequence[Difference]


class Comparing:
    """Asks git in the background, so that its walk of the work tree and the index's own take place at once."""

    def __init__(self, workspace: Workspace, spelling: str) -> None:
        self._workspace = workspace
        self._spelling = spelling
        self._answers = in_background(self._ask_git)

    def finish(self, index: Index) -> Compared:
        """The index must have been refreshed."""
        report, staged = self._answers.result()
        comparison = report.comparison
        differences = report.differences
        if comparison.head == WORK_TREE:
            differences = all_on_disk(self._workspace, report, staged, index.untracked())
        conflicts = {}
        # Git's index has no single blob for a file that is in conflict.
        has_conflicts = any(one.new_blob == ON_DISK for one in staged)
        if has_conflicts:
            conflicts = conflicted_files(self._workspace)
        by_path = {one.path: one for one in differences}
        # A conflicted file is compared as it is on the disk, even where that is as in HEAD.
        for path, stages in conflicts.items():
            if path not in by_path or by_path[path].remark or comparison.head == STAGED:
                ours = stages.get(2, "")
                on_disk = ON_DISK if (self._workspace.root / path).is_file() else ""
                by_path[path] = Difference(path, ours, on_disk, "100644")
        return Compared(self._spelling, comparison, list(by_path.values()), conflicts)

    def _ask_git(self) -> _Answers:
        comparison = comparison_for(self._workspace, self._spelling)
        if comparison.head == WORK_TREE:
            staged = in_background(partial(staged_since, self._workspace, comparison.base))
            return _Answers(ask_git(self._workspace, comparison), staged.result())
        report = ask_git(self._workspace, comparison)
        if comparison.head == STAGED:
            return _Answers(report, report.differences)
        return _Answers(report, ())
