"""The lessons that speak against a command."""

from weline_py.learning import lessons
from weline_py.learning.commands import Command, essence
from weline_py.learning.records import Lesson
from weline_py.learning.search import with_terms
from weline_py.learning.serving import offered
from weline_py.learning.stance import Stance
from weline_py.learning.store import Store
from weline_py.words.keywords import concepts

_MOST = 3
_SHORTHANDS = {"i": "install", "-f": "--force"}


def lessons_against(store: Store, project: str, text: str, folder: str = "") -> list[Lesson]:
    """`folder` is where it runs, from the root."""
    command, wanted = Command(text), offered(project)
    if command.only_reads:
        return []
    fixes = lessons.where(store, f"program = ? AND {wanted.sql()} LIMIT 100", command.main.program)
    typed = essence(text)
    found = [lesson for lesson in fixes if _repeats(typed, folder, lesson)]
    # Without paths and quotations: `pytest tests/test_mock.py` mocks nothing.
    plain = [
        _SHORTHANDS.get(word, word) for step in command.work for word in step.words if word.replace("-", "").isalnum()
    ]
    words, whole = concepts(" ".join(plain)), f"{' '.join(typed)} "
    for lesson in (hit.lesson for hit in with_terms(store, sorted(words | concepts(text)), wanted, 20)):
        if lesson.program:
            continue
        stance, example = Stance.of(lesson.rule), " ".join(essence(lesson.negative_example))
        is_banned = stance.con and stance.con <= words and not (stance.pro and stance.pro <= words)
        named = {word.strip("`.").lstrip("/") for clause in stance.unwanted for word in clause.split() if "/" in word}
        is_named = any(word.lstrip("./") in named for step in command.work for word in step.words[:2])
        is_example = (
            " " in example
            and whole.startswith(f"{example} ")
            and not whole.startswith(" ".join(essence(lesson.positive_example)) + " ")
        )
        if is_banned or is_named or is_example:
            found.append(lesson)
    return found[:_MOST]


def _repeats(words: list[str], folder: str, lesson: Lesson) -> bool:
    place, wrong, right = lesson.fingerprint.split("\n")
    is_wrong = f"{' '.join(words)} ".startswith(f"{wrong} ")
    return place == folder and is_wrong and not set(right.split()) <= set(" ".join(words).split())
