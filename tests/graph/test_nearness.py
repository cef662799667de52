"""The order of files by their nearness to one."""

import pytest

from weline_py.graph.nearness import nearest_first
from weline_py.languages.common.files import distance

PATHS = [
    "z.py",
    "a0/x.py",
    "a/b/y.py",
    "a.py",
    "a/b/c/x.py",
    "a/b.py",
    "a/b-c/x.py",
    "a/b/x.py",
    "a/b0/x.py",
    "ab/x.py",
]


@pytest.mark.parametrize("origin", [*PATHS, "a/b/absent.py", "other/x.py"])
def test_files_come_by_distance_and_then_by_name(origin):
    assert nearest_first(origin, PATHS) == sorted(PATHS, key=lambda path: (distance(origin, path), path))
