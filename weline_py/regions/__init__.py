"""Text cut into regions, and the guards that prove a region was seen. One definition, for reading and writing."""

from weline_py.regions.guards import guard_matches, guard_of, parse_guard, shown_guard
from weline_py.regions.region import Region, render_regions
from weline_py.regions.source import Source

__all__ = ["Region", "Source", "guard_matches", "guard_of", "parse_guard", "render_regions", "shown_guard"]
