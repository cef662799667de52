"""Resolves references and impact. One definition of "a use", for reading and for writing."""

from weline_py.graph.graph import Graph
from weline_py.graph.model import Collision, Importer, Occurrence, OccurrenceKind, Uses
from weline_py.graph.renaming import rename_text

__all__ = ["Collision", "Graph", "Importer", "Occurrence", "OccurrenceKind", "Uses", "rename_text"]
