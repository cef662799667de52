"""The lessons that speak against a command."""

from weline_py.learning.commands import Command, essence
from weline_py.learning.polarity import Polarity
from weline_py.learning.records import Lesson
from weline_py.learning.store import Store, lessons
from weline_py.learning.store.filters import Filter
from weline_py.learning.store.search import with_terms
from weline_py.words.keywords import concepts

_MOST = 3
_SHORTHANDS = {"i": "install", "-f": "--force"}


def lessons_against(store: Store, project: str, text: str, folder: str = "") -> list[Lesson]:
    """`folder` is where it runs, from the root."""
    command = Command(text)
    if command.only_reads:
        return []
    wanted = Filter.offered(project)
    typed = " ".join(essence(text))
    found = [fix for fix in lessons.fixes_of(store, command.main.program, wanted) if _repeats(typed, folder, fix)]
    # Without paths and quotations: `pytest tests/test_mock.py` mocks nothing.
    plain = [word for step in command.work for word in step.words if word.replace("-", "").isalnum()]
    terms = concepts(" ".join(_SHORTHANDS.get(word, word) for word in plain))
    for hit in with_terms(store, sorted(terms | concepts(text)), wanted, 20):
        rule = hit.lesson
        if not rule.program and (_bans(Polarity.of(rule.rule), command, terms) or _is_bad_example(typed, rule)):
            found.append(rule)
    return found[:_MOST]


def _repeats(typed: str, folder: str, fix: Lesson) -> bool:
    is_wrong = fix.fingerprint.folder == folder and _starts_with(typed, fix.fingerprint.wrong)
    return is_wrong and not set(fix.fingerprint.right.split()) <= set(typed.split())


def _bans(polarity: Polarity, command: Command, terms: frozenset[str]) -> bool:
    is_obeyed = polarity.pro and polarity.pro <= terms
    if polarity.con and polarity.con <= terms and not is_obeyed:
        return True
    scripts = {word.strip("`.").lstrip("/") for clause in polarity.unwanted for word in clause.split() if "/" in word}
    return any(word.lstrip("./") in scripts for step in command.work for word in step.words[:2])


def _is_bad_example(typed: str, rule: Lesson) -> bool:
    bad = " ".join(essence(rule.negative_example))
    good = " ".join(essence(rule.positive_example))
    return " " in bad and _starts_with(typed, bad) and not _starts_with(typed, good)


def _starts_with(command: str, words: str) -> bool:
    return f"{command} ".startswith(f"{words} ")
