"""Keeps `project.sqlite` equal to the work tree. A cache: deleting it loses nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

from weline_py.syntax.model import Definition

if TYPE_CHECKING:
    from weline_py.index.index import Index, IndexStatus, IndexSummary

__all__ = ["Definition", "Index", "IndexStatus", "IndexSummary"]


def __getattr__(name: str) -> object:
    """A build's workers import this package too, and need none of the database."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.index"), name)
