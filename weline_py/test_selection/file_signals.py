"""What speaks for a test without following a call: its name, its imports, and the history."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from weline_py.graph import Graph
from weline_py.graph.nearness import nearest_first
from weline_py.languages import is_program, language_of
from weline_py.languages.common.files import distance
from weline_py.languages.common.testing import stem_of
from weline_py.test_selection.suite import Suite, family_of_file
from weline_py.workspace.roles import is_test

Signals = Iterator[tuple[str, float]]  # A test file, and a weight from 0 to 1.

_TEST_AFFIX = re.compile(r"^tests?_|[_-](?:tests?|spec)$|(?<=[a-z0-9])(?:Tests?|Spec)$|^Test(?=[A-Z])")
_FOLDER_MODULES = ("__init__", "index", "mod", "lib")
_MOST_IMPORTERS = 12
_MOST_COMMITS = 1000


def by_name(suite: Suite, code: Mapping[str, float]) -> Signals:
    """The tests that are named after these files, and the tests inside them."""
    named = defaultdict(list)
    for test in suite.paths:
        named[_subject(test)].append(test)
    for path, weight in code.items():
        family = family_of_file(path)
        tests = [test for test in named[_subject(path)] if family_of_file(test) == family]
        # Each package may have a file of this name, and a test belongs to the nearest.
        nearest = max((_nearness(path, test) for test in tests), default=(0, 0))
        for test in tests:
            if _nearness(path, test) == nearest and suite.holds_tests(test):
                yield test, 0.7 * weight
        if suite.inline_tests(path):
            yield path, 0.7 * weight


def by_import(suite: Suite, graph: Graph, path: str) -> Signals:
    """A file that is no program is not imported but opened, so its name counts."""
    name = path.rpartition("/")[2]
    is_code = is_program(language_of(path))
    holders = filter(is_test, suite.index.files_with_word(stem_of(path) if is_code else name))
    for test in nearest_first(path, holders)[:_MOST_IMPORTERS]:
        if not (suite.has_time and suite.holds_tests(test)):
            continue
        if is_code and graph.imports(test, path):
            yield test, 0.2
        elif not is_code and os.fsencode(name) in (suite.content(test) or b""):
            yield test, 0.6


def by_history(suite: Suite, paths: list[str]) -> Signals:
    """From the commits that the index already holds. One shared commit is chance."""
    recent: dict[int, list[bytes]] = {}
    for path in paths:
        for commit in suite.index.history.commits_of(os.fsencode(path)):
            if commit.age < _MOST_COMMITS:
                recent[commit.age] = commit.paths
    commits = len(recent)
    together = Counter(other for changed in recent.values() for other in changed)
    for other, count in together.items():
        test = os.fsdecode(other)
        if count > 1 and suite.index.has(test) and suite.holds_tests(test):
            yield test, 0.7 * count / (commits + 1)


@lru_cache(maxsize=1 << 16)
def _subject(path: str) -> str:
    stem = stem_of(path)
    if stem in _FOLDER_MODULES and "/" in path:
        stem = path.split("/")[-2]
    return _TEST_AFFIX.sub("", stem).replace("_", "").replace("-", "").lower()


def _nearness(path: str, test: str) -> tuple[int, int]:
    shared = set(path.split("/")[:-1]) & set(test.split("/")[:-1])
    return -distance(path, test), len(shared)
