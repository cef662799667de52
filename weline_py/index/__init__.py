"""Keeps `project.sqlite` equal to the work tree. A cache: deleting it loses nothing."""

from weline_py.index.index import Definition, Index, IndexStatus, IndexSummary

__all__ = ["Definition", "Index", "IndexStatus", "IndexSummary"]
