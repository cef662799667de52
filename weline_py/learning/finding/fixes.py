"""Find each command that failed and then passed, in another form or after other commands."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from weline_py.learning.commands import Command, Step, essence, is_cosmetic
from weline_py.learning.inbox import digest
from weline_py.learning.records import Event

_LOOK_BACK = 40
# These make a command pass by doing less, or by overriding a safeguard.
_EVASIONS = re.compile(
    r"sudo|-[a-zA-Z]*f|-[kmtn]|-D|--(?:force.*|no-verify|deselect.*|ignore.*|exclude.*|skip.*|filter.*|grep.*"
    r"|insecure|lf|last-failed"
    r"|exit-zero|passWithNoTests|test(?:Name|Path).*|update.*[sS]napshots?|fix|break-system-packages|allow-.*)|-u"
    r"|-run|-Dskip.*"
    r"|-Dmaven.test.skip.*|(?:SKIP|HUSKY)\w*=.*|\w*(?:NO_VERIFY|REJECT_UNAUTHORIZED)=.*"
)
_EDITORS = ("sed", "perl", "awk", "tee", "patch", "apply_patch")
_TAKES_A_VALUE = re.compile(r"--[\w-]+|-[cCpjIPrwe]")
_MISSING = re.compile(
    r"(?i)not found|no such|missing script|no rule to make|unknown command|is not recognized|no module named|enoent"
    r"|could not find|no configuration"
)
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
    def error(self) -> str:
        """One line of the output. It is a program's text, so none is taken that reads like an order."""
        lines = (line.strip() for line in reversed(self.failed.data.get("output", "").splitlines()))
        found = [line for line in lines if _ERROR.search(line) and not _INSTRUCTION.search(line) and len(line) <= 160]
        return next((line for line in found if re.search(r"\w: ", line)), found[0] if found else "")

    @property
    def general_forms(self) -> tuple[str, str]:
        """The two commands, without the last words that they share: the lesson holds for other files too."""
        before, after = essence(self.failed.content), essence(self.passed.content)
        while before[1:] and after[1:] and before[-1] == after[-1] and re.search(r"/|\.\w+$|::", before[-1]):
            before, after = before[:-1], after[:-1]
        return " ".join(before), " ".join(after)

    @property
    def signature(self) -> str:
        return digest(self.general_forms, [essence(step) for step in self.steps])


def fixes_in(events: Sequence[Event]) -> Iterator[Fix]:
    """`events` are of one session, in order."""
    earlier: list[Event] = []
    for event in events:
        if event.kind == "tool_result" and (event.program or event.data.get("edits")):
            if event.outcome == "passed" and (fix := _fix_by(event, earlier)):
                yield fix
            earlier = [*earlier[-_LOOK_BACK:], event]


def _fix_by(passed: Event, earlier: list[Event]) -> Fix | None:
    steps: list[str] = []
    edited = False
    for event in reversed(earlier):
        command = Command(event.content)
        if event.outcome == "failed":
            moved = _as_seen_from(event, passed)
            fix = Fix(event, moved, tuple(reversed(steps)), edited)
            if _does_the_same(event, moved):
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
    way = "" if _folders(Command(passed.content)) else f"cd {os.path.relpath(f'/{there}', f'/{here}')} && "
    return replace(passed, content=way + passed.content, data=passed.data | {"folder": here})


def _folders(command: Command) -> list[list[str]]:
    return [step.arguments for step in command.steps if step.program == "cd" and step.arguments != ["."]]


def _does_the_same(failed: Event, passed: Event) -> bool:
    before, after = Command(failed.content), Command(passed.content)
    is_missing = failed.data.get("exit_code") == 127 or bool(_MISSING.search(failed.data.get("output", "")))
    if _folders(before) != _folders(after) and not is_missing:
        return False
    added = set(essence(passed.content)) - set(essence(failed.content))
    if any(map(_EVASIONS.fullmatch, added & {*after.main.arguments, *after.main.words[:1]})):
        return False
    if len(after.work) < len(before.work) or (before.main.purpose and before.main.purpose != after.main.purpose):
        return False
    if before.main.program == after.main.program and _same_operands(before.main, after.main):
        return True
    # Another tool or script for the job is a fix only where the first does not exist.
    return is_missing and bool(before.main.purpose) and _files(before.main) == _files(after.main)


def _same_operands(before: Step, after: Step) -> bool:
    """Other operands are another job, and more of them mostly a smaller one. A corrected spelling is neither."""
    if {"--help", "-h", "--version", "--dry-run"} & set(after.arguments):
        return False
    old, new = _operands(before, set(after.arguments)), _operands(after, set(before.arguments))
    return len(old) == len(new) and all(
        one == other or (not _is_file(one) and SequenceMatcher(None, one, other).ratio() > 0.85)
        for one, other in zip(old, new, strict=True)
    )


def _operands(step: Step, others: set[str]) -> list[str]:
    pairs = zip(["", *step.arguments], step.arguments, strict=False)
    return [
        word
        for flag, word in pairs
        if not word.startswith("-") and (word in others or not _TAKES_A_VALUE.fullmatch(flag) or is_cosmetic(flag))
    ]


def _files(step: Step) -> list[str]:
    return [word for word in step.arguments if _is_file(word) and word != "./..."]


def _is_file(word: str) -> bool:
    return bool(re.search(r"/|\.\w+$|::|\d", word))
