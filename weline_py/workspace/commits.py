"""Read commits with git's plumbing, which no setting of the repository changes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from weline_py.workspace.git import try_git


class Commit(NamedTuple):
    sha: str
    subject: str
    paths: list[str]


def latest_commits(root: Path, most: int) -> list[str]:
    """Newest first, without merges. Empty before the first commit."""
    return try_git(root, "rev-list", "--no-merges", f"--max-count={most}", "HEAD", "--").stdout.decode().split()


def read_commits(root: Path, shas: Sequence[str]) -> list[Commit]:
    """A first commit has no paths, and in a shallow clone that is right. Git stops at a tree that it lacks."""
    options = ("--stdin", "-r", "-z", "--always", "--name-only", "--no-renames", "--encoding=UTF-8")
    # No path starts with a slash, so that marks a commit.
    listing = try_git(root, "diff-tree", *options, "--format=/%H %s", stdin="\n".join([*shas, ""]).encode()).stdout
    commits: list[Commit] = []
    for field in listing.split(b"\0"):
        if field.startswith(b"/"):
            sha, _, subject = field[1:].decode("utf-8", "replace").partition(" ")
            commits.append(Commit(sha, subject, []))
        elif path := field.removeprefix(b"\n"):
            commits[-1].paths.append(os.fsdecode(path))
    return commits
