"""Weigh the evidence for each test file."""

from collections import defaultdict
from dataclasses import dataclass

from weline_py.graph import Graph
from weline_py.test_selection.callers import Lines, find_reach
from weline_py.test_selection.file_signals import by_history, by_import, by_name
from weline_py.test_selection.suite import Suite

MOST_NAMED = 5
_IMPORT_SECONDS = 0.004
_LEAST_SCORE = 0.05
_SURE_SCORE = 0.3
_CHANGED_TEST = 2.0  # Above all that other evidence can add up to.


@dataclass(frozen=True)
class RankedTests:
    tests: list[str]  # The likeliest to fail first.
    is_sure: bool
    is_code_unreached: bool  # Only tests that were changed themselves are sure, though code changed too.


def rank_tests(suite: Suite, graph: Graph, changed: dict[str, Lines]) -> RankedTests:
    changed_tests = [path for path in changed if suite.holds_tests(path)]
    code = {path: lines for path, lines in changed.items() if path not in changed_tests}
    with suite.index.database.reading():
        reach = find_reach(suite, code)

    signals = [(test, _of_calls(weights)) for test, weights in reach.tests.items()]
    signals += by_name(suite, reach.code | dict.fromkeys(code, 1.0))
    if code:
        signals += by_history(suite, list(code))
    suite.allow(_IMPORT_SECONDS)
    for path in code:
        if suite.has_time:
            signals += by_import(suite, graph, path)

    scores: defaultdict[str, float] = defaultdict(float)
    for test, weight in signals:
        scores[test] += (1 - scores[test]) * weight
    is_code_unreached = bool(code) and max(scores.values(), default=0) < _SURE_SCORE
    for test in changed_tests:
        scores[test] += _CHANGED_TEST
    tests = [test for test, score in scores.items() if score >= _LEAST_SCORE]
    tests.sort(key=lambda test: (-scores[test], test))
    return RankedTests(tests, bool(tests) and scores[tests[0]] >= _SURE_SCORE, is_code_unreached)


def _of_calls(weights: list[float]) -> float:
    """The surest way counts in full. Further ways mostly share its steps, so each counts half of the one before."""
    score = 0.0
    for place, weight in enumerate(sorted(weights, reverse=True)[:6]):
        score += (1 - score) * 0.9 * weight / 2**place
    return score
