"""Decide whether a skill really matches a task, whatever other skills there are.

A ranking cannot: among a few skills, one always comes first, and every word looks rare.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from weline_py.learning.lesson_text import COMMON
from weline_py.words.associations import associated
from weline_py.words.keywords import keywords

EVERYDAY_FILE = os.path.join(os.path.dirname(__file__), "everyday_words.txt")
_EVERYDAY_WEIGHT = 0.25
_IN_NAME = 2.0
_IN_DESCRIPTION = 1.0
_IN_BODY = 0.75
# A body with more distinct words than this holds many by chance, so each counts for less.
_USUAL_BODY = 200
_SHORT_DESCRIPTION = 12
# Added to the task's weight, so that one stray word does not carry a short task.
_DOUBT = 4.0
_LEAST_SHARE = 0.14
# It has the stem of "presentation".
_PRESENT = re.compile(r"\bpresent\b", re.IGNORECASE)


@dataclass(frozen=True)
class SkillTerms:
    name: frozenset[str]
    description: frozenset[str]
    body: frozenset[str]


def terms_of_task(task: str) -> list[str]:
    return list(dict.fromkeys(keywords(_PRESENT.sub(" ", task[:20_000]))))


def is_match(task_terms: Iterable[str], skill: SkillTerms) -> bool:
    terms = _telling(task_terms)
    if all(term.isascii() for term in skill.name | skill.description):
        # Chinese has been translated, and no word of another script can be in this skill.
        terms = {term for term in terms if term.isascii()}
    if not terms:
        return False
    if _names_it(terms, skill) or _says_its_description(terms, skill):
        return True
    return _share_found(terms, skill) >= _LEAST_SHARE


def is_plain_match(shared: Iterable[str], name: str) -> bool:
    """Whether a skill may be offered without being asked for.

    `shared` are the task's terms that the skill's name or description has.
    """
    telling = _telling(shared)
    if telling.intersection(keywords(name)):
        return True
    return len(telling) > 1 and not telling <= _everyday()


def _names_it(terms: set[str], skill: SkillTerms) -> bool:
    """The task has the whole name or, as a search may, nothing but a part of it."""
    name = _telling(skill.name)
    return bool(name) and (name <= terms or terms <= name)


def _says_its_description(terms: set[str], skill: SkillTerms) -> bool:
    """In a description of a few words, even an everyday one is the subject."""
    description = {term for term in _telling(skill.description) if term.isascii()}
    if not 0 < len(description) <= _SHORT_DESCRIPTION:
        return False
    return 2 * len(terms & description) >= min(len(terms), len(description))


def _share_found(terms: set[str], skill: SkillTerms) -> float:
    found = sum(_weight(term) * _worth_of_place(term, skill) for term in terms)
    return found / (sum(map(_weight, terms)) + _DOUBT)


def _telling(terms: Iterable[str]) -> set[str]:
    return {term for term in terms if len(term) > 1 and not term.isdigit()} - COMMON


def _weight(term: str) -> float:
    # Chinese comes as overlapping pairs of characters, several to a word.
    if term in _everyday() or not term.isascii():
        return _EVERYDAY_WEIGHT
    return 1.0


def _worth_of_place(term: str, skill: SkillTerms) -> float:
    if term in skill.name:
        return _IN_NAME
    if term in skill.description:
        return _IN_DESCRIPTION
    if any(other in skill.name or other in skill.description for other in associated([term])):
        return _IN_DESCRIPTION
    if term in skill.body:
        return _IN_BODY * min(1, _USUAL_BODY / len(skill.body))
    return 0


@cache
def _everyday() -> frozenset[str]:
    with open(EVERYDAY_FILE, encoding="utf-8") as file:
        lines = (line for line in file if not line.startswith("#"))
        return frozenset(term for line in lines for term in line.split())
