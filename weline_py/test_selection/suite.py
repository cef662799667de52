"""The project's test files, as one question sees them, and the time that it may take."""

import time
from functools import cache

from weline_py.index import Index
from weline_py.languages import family_of, is_program, language_of, part
from weline_py.languages.common.testing import TestingRules
from weline_py.workspace.roles import is_test


def rules_for(path: str) -> TestingRules:
    module = part(family_of_file(path), "testing")
    rules: TestingRules = module.RULES if module else TestingRules()
    return rules


def family_of_file(path: str) -> str:
    return family_of(language_of(path))


class Suite:
    def __init__(self, index: Index, seconds: float) -> None:
        self.index = index
        self.content = cache(index.content)
        self.holds_tests = cache(self._holds_tests)
        self.paths = list(filter(is_test, index.paths()))
        self.allow(seconds)

    def allow(self, seconds: float) -> None:
        """From now on. It is the thread's own time, so other work on the machine does not shorten the answer."""
        self._deadline = time.thread_time() + seconds

    @property
    def has_time(self) -> bool:
        return time.thread_time() < self._deadline

    def inline_tests(self, path: str) -> bytes:
        return rules_for(path).inline_tests(path, self.content)

    def _holds_tests(self, path: str) -> bool:
        return is_test(path) and is_program(language_of(path)) and rules_for(path).holds_tests(path, self.content)
