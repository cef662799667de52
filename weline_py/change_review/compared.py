"""What git says of a revision: the paths that differ, and those in conflict."""

from dataclasses import dataclass

from weline_py.index import Index
from weline_py.index.background import in_background
from weline_py.workspace import Workspace
from weline_py.workspace.comparisons import STAGED, WORK_TREE, Comparison, comparison_for
from weline_py.workspace.conflicts import conflicted_files
from weline_py.workspace.differences import ON_DISK, Difference, GitReport, ask_git, with_untracked


@dataclass(frozen=True)
class Compared:
    spelling: str
    comparison: Comparison
    differences: list[Difference]
    conflicts: dict[str, dict[int, str]]


class Comparing:
    """Asks git in the background, so that its walk of the work tree and the index's own take place at once."""

    def __init__(self, workspace: Workspace, spelling: str) -> None:
        self._workspace = workspace
        self._spelling = spelling
        self._answers = in_background(self._ask_git)

    def finish(self, index: Index) -> Compared:
        """The index must have been refreshed."""
        report, conflicts = self._answers.result()
        comparison = report.comparison
        by_path = {one.path: one for one in with_untracked(self._workspace, report, index.untracked())}
        # A conflicted file is compared as it is on the disk, even where that is as in HEAD.
        for path, stages in conflicts.items():
            if path not in by_path or by_path[path].remark or comparison.head == STAGED:
                ours = stages.get(2, "")
                on_disk = ON_DISK if (self._workspace.root / path).is_file() else ""
                by_path[path] = Difference(path, ours, on_disk, "100644")
        return Compared(self._spelling, comparison, list(by_path.values()), conflicts)

    def _ask_git(self) -> tuple[GitReport, dict[str, dict[int, str]]]:
        comparison = comparison_for(self._workspace, self._spelling)
        report = ask_git(self._workspace, comparison)
        if comparison.head in (WORK_TREE, STAGED):
            return report, conflicted_files(self._workspace)
        return report, {}
