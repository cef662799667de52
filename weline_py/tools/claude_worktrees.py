"""Find the worktrees that Claude Code has made. Hooks import this, so it uses only `os`."""

import os

from weline_py.spelling import real_path

FOLDER = ".claude/worktrees"


def worktrees_of(checkout: str) -> list[str]:
    try:
        names = sorted(os.listdir(f"{checkout}/{FOLDER}"))
    except OSError:
        return []
    folders = [f"{checkout}/{FOLDER}/{name}" for name in names]
    return [real_path(folder) for folder in folders if os.path.isfile(f"{folder}/.git")]


def worktrees_near(root: str, common_dir: str) -> list[str]:
    """The worktrees of this work tree, and of the repository's main checkout."""
    checkouts = dict.fromkeys([root, os.path.dirname(real_path(common_dir))])
    return [worktree for checkout in checkouts for worktree in worktrees_of(checkout)]
