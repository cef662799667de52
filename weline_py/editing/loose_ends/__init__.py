"""What a plan forgot: uses of what it removed, callers of what it changed, importers of what it moved."""

from weline_py.editing.loose_ends.report import LooseEnds
from weline_py.editing.loose_ends.search import find_loose_ends

__all__ = ["LooseEnds", "find_loose_ends"]
