"""Order files by how near their folders are to one file."""

from bisect import bisect_left
from collections.abc import Iterable

from weline_py.languages.naming import folders_above


def nearest_first(origin: str, paths: Iterable[str]) -> list[str]:
    """By `distance`, and then by name. The files below a folder are one stretch of the sorted paths."""
    left = sorted(paths)
    ordered = []
    if origin in left:
        left.remove(origin)
        ordered.append(origin)
    for folder in filter(None, folders_above(origin)):
        # "0" is the character after the slash.
        stretch = slice(bisect_left(left, f"{folder}/"), bisect_left(left, f"{folder}0"))
        ordered += left[stretch]
        del left[stretch]
    return ordered + left
