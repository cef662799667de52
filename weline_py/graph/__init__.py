"""Resolves references and impact. One definition of "a use", for reading and for writing."""

from weline_py.graph.graph import Graph
from weline_py.graph.model import Occurrence, OccurrenceKind, Uses
from weline_py.graph.renaming import rename_text

__all__ = ["Graph", "Occurrence", "OccurrenceKind", "Uses", "rename_text"]
