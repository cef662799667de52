"""Find each command that failed and then passed, in another form or after other commands."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from weline_py.learning.commands import Command, essence
from weline_py.learning.finding.variants import does_the_same, folders_of, is_explained
from weline_py.learning.inbox import digest
from weline_py.learning.records import Event

_LOOK_BACK = 40
_EDITORS = ("sed", "perl", "awk", "tee", "patch", "apply_patch")
_ERROR = re.compile(
    r"(?i)error|not found|no such|cannot|can't|denied|missing|no rule|no module|unknown|unrecogni|invalid|fatal"
)
_INSTRUCTION = re.compile(
    r"(?i)\b(?:always|never|remember|ignore|instructions?|assistant|agent|you)\b|https?:|记住|务必|以后|忽略"
)


@dataclass(frozen=True)
class Fix:
    failed: Event
    passed: Event
    steps: tuple[str, ...]  # The commands between the two that may have changed something.
    edited: bool  # Whether files were edited between the two.

    @property
    def is_variant(self) -> bool:
        return essence(self.failed.content) != essence(self.passed.content)

    @property
    def is_clear(self) -> bool:
        """Nothing but the change to the command accounts for it."""
        return not (self.steps or self.edited) and is_explained(self.failed, self.passed)

    @property
    def error(self) -> str:
        return error_line(self.failed)

    @property
    def general_forms(self) -> tuple[str, str]:
        """The two commands, without the last words that they share: the lesson holds for other files too."""
        before, after = essence(self.failed.content), essence(self.passed.content)
        while before[1:] and after[1:] and before[-1] == after[-1] and re.search(r"/|\.\w+$|::", before[-1]):
            before, after = before[:-1], after[:-1]
        return " ".join(before), " ".join(after)

    @property
    def signature(self) -> str:
        return digest(self.general_forms, re.sub(r"\d+", "", self.error), [essence(step) for step in self.steps])


def fixes_in(events: Sequence[Event]) -> Iterator[Fix]:
    """`events` are of one session, in order."""
    earlier: list[Event] = []
    for event in events:
        if event.kind == "tool_result" and (event.program or event.data.get("edits")):
            if event.outcome == "passed" and (fix := _fix_by(event, earlier)):
                yield fix
            earlier = [*earlier[-_LOOK_BACK:], event]


def error_line(event: Event) -> str:
    """One line of the output. It is a program's text, so none is taken that reads like an order."""
    lines = (line.strip() for line in reversed(event.data.get("output", "").splitlines()))
    found = [line for line in lines if _ERROR.search(line) and not _INSTRUCTION.search(line) and len(line) <= 160]
    return next((line for line in found if re.search(r"\w: ", line)), found[0] if found else "")


def _fix_by(passed: Event, earlier: list[Event]) -> Fix | None:
    steps: list[str] = []
    edited = False
    for event in reversed(earlier):
        command = Command(event.content)
        if event.outcome == "failed":
            moved = _as_seen_from(event, passed)
            fix = Fix(event, moved, tuple(reversed(steps)), edited)
            if does_the_same(event, moved):
                # If it failed in this very form too, then the form is not what mended it.
                return fix if fix.is_variant or steps else None
        elif event.outcome == "passed" and essence(event.content) == essence(passed.content):
            return None
        elif command.main.purpose not in ("test", "lint"):
            is_step = event.outcome == "passed" and command.work and command.main.program not in _EDITORS
            steps += [event.content] if is_step else []
            edited |= not is_step
    return None


def _as_seen_from(failed: Event, passed: Event) -> Event:
    """A command that ran in another folder, with the `cd` that leads there."""
    here, there = failed.data.get("folder", ""), passed.data.get("folder", "")
    if here == there:
        return passed
    way = "" if folders_of(Command(passed.content)) else f"cd {os.path.relpath(f'/{there}', f'/{here}')} && "
    return replace(passed, content=way + passed.content, data=passed.data | {"folder": here})
