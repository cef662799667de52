"""What is wrong with the JSON of a plan, and how that is told."""

import difflib
from collections.abc import Collection, Sequence

from weline_py.editing.operations.base import COMMON_FIELDS
from weline_py.errors import ErrorCode, WelineError

MAX_PROBLEMS = 30
_QUOTED_CHARACTERS = 60


class MistakeError(Exception):
    def __init__(self, *problems: str, code: str = ErrorCode.EDIT_PLAN_INVALID) -> None:
        self.problems = problems
        self.code = code


def invalid_plan(mistakes: Sequence[MistakeError]) -> WelineError:
    problems = [problem for mistake in mistakes for problem in mistake.problems]
    shown = problems[:MAX_PROBLEMS]
    if len(problems) > MAX_PROBLEMS:
        shown.append("And more.")
    message = "\n".join(["Nothing was written. Correct the plan and send it again.", *shown])
    return WelineError(mistakes[0].code, message, details={"problems": shown})


def quoted(given: object) -> str:
    return ascii(str(given)[:_QUOTED_CHARACTERS])


def field_advice(given: object, known: Collection[str]) -> str:
    """What to tell the author of a field that is not one of the `known`."""
    near = difflib.get_close_matches(str(given)[:_QUOTED_CHARACTERS], [*known, *COMMON_FIELDS], n=1, cutoff=0.75)
    if near:
        return f"Did you mean `{near[0]}`?"
    return f"It takes {', '.join(known)}."
