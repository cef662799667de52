"""The git work tree: its root, its files, and which paths may be touched. The only code that runs git."""

from weline_py.workspace.worktree import Workspace, open_workspace

__all__ = ["Workspace", "open_workspace"]
