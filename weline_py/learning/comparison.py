"""Find the lessons that repeat or oppose one."""

from collections.abc import Sequence

from weline_py.config.settings import AutomaticLearningSettings
from weline_py.learning.polarity import Polarity
from weline_py.learning.records import PENDING, SERVED, Lesson
from weline_py.learning.store import Store, lessons
from weline_py.learning.store.filters import Filter
from weline_py.learning.store.search import with_terms
from weline_py.learning.topics import topics_of
from weline_py.words.keywords import concepts, keywords

_NEIGHBOURS = 50


class LessonComparison:
    """In the lesson's own project only: what happens in one project never changes a lesson that others use."""

    def __init__(self, store: Store, limits: AutomaticLearningSettings) -> None:
        self._store = store
        self._limits = limits

    def twin_of(self, lesson: Lesson) -> Lesson | None:
        """A rejected lesson counts, so that it is not validated again. A deprecated one may be learned anew."""
        statuses = (*SERVED, *PENDING, "rejected")
        polarity = Polarity.of(lesson.rule)
        twins = lessons.with_fingerprint(self._store, lesson.project, lesson.fingerprint, statuses)
        for other in self.near(lesson.project, lesson.rule, statuses):
            # Two commands that differ in one option are different fixes, however alike they read.
            if lesson.program and other.program:
                continue
            if polarity.repeats(Polarity.of(other.rule), self._limits.duplicate_similarity):
                twins.append(other)
        return next((twin for twin in twins if _is_other(twin, lesson) and twin.paths == lesson.paths), None)

    def opponents_of(self, lesson: Lesson) -> list[Lesson]:
        near = self.near(lesson.project, lesson.rule, (*SERVED, "contested"))
        return [other for other in near if _is_other(other, lesson) and self._oppose(lesson, other)]

    def near(self, project: str, text: str, statuses: Sequence[str]) -> list[Lesson]:
        """Those that share a word or a topic with the text."""
        terms = keywords(text)
        hits = with_terms(self._store, [*terms, *topics_of(terms)], Filter(project, "project", statuses), _NEIGHBOURS)
        return [hit.lesson for hit in hits]

    def _oppose(self, lesson: Lesson, other: Lesson) -> bool:
        if lesson.program and other.program:
            return lesson.paths == other.paths and lesson.fingerprint.reverses(other.fingerprint)
        if lesson.program:
            return _breaks(lesson, other)
        if other.program:
            return _breaks(other, lesson)
        if lesson.paths != other.paths:
            return False
        own = Polarity.of(lesson.rule)
        theirs = Polarity.of(other.rule)
        return own.opposes(theirs, self._limits.conflict_similarity) and not own.narrows(theirs)


def _is_other(other: Lesson, lesson: Lesson) -> bool:
    return other.id not in (lesson.id, lesson.supersedes) and not other.has_expired


def _breaks(fix: Lesson, rule: Lesson) -> bool:
    """Whether the fix brings in what the rule bans."""
    wrong = concepts(fix.fingerprint.wrong)
    right = concepts(fix.fingerprint.right)
    banned = Polarity.of(rule.rule).con
    return bool(banned & (right - wrong)) and banned <= right
