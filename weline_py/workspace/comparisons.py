"""Turn a caller's revision into the two states of the repository that it compares. It is data, never an option."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from weline_py.errors import ErrorCode, WelineError
from weline_py.workspace.git import git, try_git
from weline_py.workspace.worktree import Workspace

WORK_TREE = "work tree"
STAGED = "staged"
_TRUNK_NAMES = ("main", "master", "develop", "trunk", "dev")
_BRANCH_PREFIXES = ("refs/heads/", "refs/remotes/")
_SHORT = 10


@dataclass(frozen=True)
class Comparison:
    title: str
    base: str  # A commit, or the empty tree.
    head: str  # A commit, WORK_TREE or STAGED.
    is_checked_out: bool = True  # Whether the work tree has these changes, perhaps with later ones.
    commits: tuple[str, ...] = ()  # The arguments with which `git rev-list` gives its commits.

    @property
    def head_name(self) -> str:
        return "git's index" if self.head == STAGED else self.head[:_SHORT]


class ComparedCommit(NamedTuple):
    heading: str  # Its hash, date and subject.
    body: str


def comparison_for(workspace: Workspace, spelling: str) -> Comparison:
    root = workspace.root
    if spelling in ("HEAD", "uncommitted"):
        return Comparison("Uncommitted changes", _head_or_nothing(workspace), WORK_TREE)
    if spelling == STAGED:
        return Comparison("Staged changes", _head_or_nothing(workspace), STAGED)
    # A file's path is no revision, so every pair of dots is a range's.
    if ".." in spelling:
        return _of_range(root, spelling)
    commit = _require_commit(root, spelling.removesuffix("^!"))
    branch = _branch_named(root, spelling)
    if branch:
        return _of_branch(root, branch, commit)
    return _of_commit(root, commit)


def current_branch(root: Path) -> str:
    """Its full name. Empty for a detached HEAD."""
    return _line(root, "symbolic-ref", "--quiet", "HEAD")


def commits_of(root: Path, comparison: Comparison, most: int) -> tuple[list[ComparedCommit], int]:
    """The newest, and how many there are."""
    if not comparison.commits:
        return [], 0
    options = (f"--max-count={most + 1}", "--encoding=UTF-8", "--format=%h %as %s%n%b%x00")
    listing = git(root, "rev-list", *options, *comparison.commits, "--")
    commits = []
    for entry in listing.decode("utf-8", "replace").split("\0")[:-1]:
        _, heading, body = entry.lstrip("\n").split("\n", 2)
        commits.append(ComparedCommit(heading, body))
    if len(commits) <= most:
        return commits, len(commits)
    return commits[:most], int(_line(root, "rev-list", "--count", *comparison.commits, "--"))


def _of_range(root: Path, spelling: str) -> Comparison:
    dots = "..." if "..." in spelling else ".."
    left, _, right = spelling.partition(dots)
    start = _require_commit(root, left or "HEAD")
    head = _require_commit(root, right or "HEAD")
    # Also for two dots: what only the left side has gained is no change of the right side's, unless that is older.
    base = _merge_base(root, start, head)
    if base == head and dots == "..":
        base = start
    title = f"Changes in {spelling}, from {base[:_SHORT]} to {head[:_SHORT]}"
    return Comparison(title, base, head, _is_checked_out(root, head) and base != head, (head, f"^{start}"))


def _of_commit(root: Path, commit: str) -> Comparison:
    header = git(root, "cat-file", "commit", commit).partition(b"\n\n")[0].decode("utf-8", "replace")
    parents = [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]
    if parents and not _commit_named(root, parents[0]):
        message = f"This clone lacks the parent of {commit[:_SHORT]}. Run `git fetch --deepen=1`, and ask again."
        raise WelineError(ErrorCode.REVISION_NOT_FOUND, message)
    title = f"Changes of the commit {commit[:_SHORT]}"
    if len(parents) > 1:
        title += ", against its first parent"
    base = parents[0] if parents else _empty_tree(root)
    commits = (commit, f"^{base}") if parents else (commit,)
    return Comparison(title, base, commit, _is_checked_out(root, commit), commits)


def _of_branch(root: Path, branch: str, tip: str) -> Comparison:
    """A branch that ours starts from asks for our changes. Any other asks for its own."""
    head = _require_commit(root, "HEAD")
    trunks = _trunks(root)
    if branch == current_branch(root):
        return _since(root, _start_of(root, branch, head, trunks), head)
    base = _merge_base(root, tip, head)
    if branch in trunks or base == tip:
        return _since(root, branch, head)
    title = f"Changes of {_short_name(branch)}, which is not checked out, since it left this branch at {base[:_SHORT]}"
    return Comparison(title, base, tip, False, (tip, f"^{base}"))


def _since(root: Path, branch: str, head: str) -> Comparison:
    base = _merge_base(root, branch, head)
    title = f"Changes since {_short_name(branch)} at {base[:_SHORT]}, uncommitted ones included"
    return Comparison(title, base, WORK_TREE, True, (head, f"^{base}"))


def _start_of(root: Path, branch: str, head: str, trunks: list[str]) -> str:
    """The trunk that it left last. For a trunk, that is where it is pushed to."""
    if branch in trunks:
        return _line(root, "rev-parse", "--symbolic-full-name", "@{upstream}") or branch
    if not trunks:
        message = f"Weline cannot tell where {_short_name(branch)} starts. Give that branch, or a range A..B."
        raise WelineError(ErrorCode.REVISION_NOT_FOUND, message)
    return min(trunks, key=lambda trunk: int(_line(root, "rev-list", "--count", head, f"^{trunk}", "--")))


def _trunks(root: Path) -> list[str]:
    patterns = [f"{prefix}{name}" for prefix in ("refs/heads/", "refs/remotes/*/") for name in _TRUNK_NAMES]
    listing = _line(root, "for-each-ref", "--format=%(refname) %(symref)", *patterns, "refs/remotes/*/HEAD")
    names = [line.split()[-1] for line in listing.splitlines()]
    # A pattern also matches the branches below it, such as dev/login.
    trunks = [name for name in names if name.rpartition("/")[2] in _TRUNK_NAMES or f" {name}" in listing]
    return list(dict.fromkeys(trunks))


def _merge_base(root: Path, first: str, second: str) -> str:
    base = _line(root, "merge-base", first, second)
    if not base:
        message = "The two revisions share no commit in this clone. If it is shallow, run `git fetch --unshallow`."
        raise WelineError(ErrorCode.REVISION_NOT_FOUND, message)
    return base


def _is_checked_out(root: Path, commit: str) -> bool:
    return not try_git(root, "merge-base", "--is-ancestor", commit, "HEAD").returncode


def _branch_named(root: Path, spelling: str) -> str:
    if spelling == "@":
        return ""
    name = _line(root, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", spelling)
    return name if name.startswith(_BRANCH_PREFIXES) else ""


def _require_commit(root: Path, spelling: str) -> str:
    commit = _commit_named(root, spelling)
    if commit:
        return commit
    branches = _line(root, "for-each-ref", "--sort=-committerdate", "--count=8", "--format=%(refname:short)")
    known = f" The latest are: {', '.join(branches.split())}." if branches else " It has no commit yet."
    message = f"{spelling[:80]!r} is no branch, tag or commit of this repository.{known}"
    raise WelineError(ErrorCode.REVISION_NOT_FOUND, f"{message} `changes` also takes HEAD, staged and A..B.")


def _commit_named(root: Path, spelling: str) -> str:
    # A leading caret would make git answer with a negation.
    if not spelling.isprintable() or spelling.startswith(("-", "^")):
        return ""
    return _line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{spelling}^{{commit}}")


def _head_or_nothing(workspace: Workspace) -> str:
    return workspace.head() or _empty_tree(workspace.root)


def _empty_tree(root: Path) -> str:
    return _line(root, "hash-object", "-t", "tree", "--stdin")


def _short_name(branch: str) -> str:
    return branch.removeprefix("refs/heads/").removeprefix("refs/remotes/")


def _line(root: Path, *arguments: str) -> str:
    """Empty if git fails."""
    done = try_git(root, *arguments)
    return "" if done.returncode else done.stdout.decode("utf-8", "replace").strip()
