"""From events to evidence, and to the lessons that need no model: the provider `none`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from weline_py.learning.commands import Command, Step
from weline_py.learning.evidence import evidence_id
from weline_py.learning.finding.fixes import Fix, fixes_in
from weline_py.learning.finding.rules import Statement, statements_in
from weline_py.learning.records import Draft, Event, Evidence, EvidenceKind, Lesson
from weline_py.learning.stance import Stance
from weline_py.words.keywords import concepts, has_chinese
from weline_py.words.markdown import code_span

RESULT_KINDS: dict[str, EvidenceKind] = {"test": "test_result", "lint": "lint_result", "build": "build_result"}
_ACTIVITIES = {"test": "running tests", "lint": "linting", "build": "building"}
_LONGEST_COMMAND = 300
_CLEAR, _CONFOUNDED = 0.95, 0.7
_PREFERENCE = re.compile(r"(?i)\bprefer|\bi (?:like|want|hate|don't like)|我(?:个人)?(?:习惯|喜欢|偏好|讨厌)")


@dataclass(frozen=True)
class Finding:
    evidence: Evidence
    draft: Draft | None


def findings_in(events: Sequence[Event], after_seq: int) -> list[Finding]:
    """The events up to `after_seq` were analysed before, and are only context."""
    found = [finding for event in events if event.seq > after_seq for finding in _stated(event, events)]
    fixes = (fix for fix in fixes_in(events) if fix.passed.seq > after_seq)
    return found + [_fixed(fix) for fix in fixes if all(map(_is_short, (fix.failed.content, fix.passed.content)))]


def trigger_of(step: Step) -> str:
    return _ACTIVITIES.get(step.purpose) or f"running {step.program}"


def _is_short(command: str) -> bool:
    return len(command) <= _LONGEST_COMMAND and "\n" not in command


def _stated(event: Event, events: Sequence[Event]) -> Iterator[Finding]:
    if (event.kind, event.trust) != ("user_prompt", "user"):
        return
    commands = [other for other in events if other.kind == "tool_result" and other.program and _is_short(other.content)]
    before = [other.content for other in commands if other.seq < event.seq][-5:]
    after = [other.content for other in commands if other.seq > event.seq and other.outcome == "passed"][:5]
    for statement in statements_in(event.content):
        origin = event.project, event.session, event.turn, event.agent
        data = {"events": [event.id], "commands_before": before}
        key = evidence_id(event.id, statement.text)
        evidence = Evidence(key, *origin, "user_intent", statement.text, strength=_CLEAR, at=event.at, data=data)
        yield Finding(evidence, Draft(_rule(statement, before, after), (key,)) if statement.is_rule else None)


def _rule(statement: Statement, before: list[str], after: list[str]) -> Lesson:
    """The examples are what the agent ran, where that shows the rule; otherwise the two sides of the sentence."""
    stance, is_chinese = Stance.of(statement.text), has_chinese(statement.text)
    joint, without, skipping = (
        ("，", "不这样做：", "没有做到：") if is_chinese else (", ", "Do without this: ", "Skipping this: ")
    )
    wanted, unwanted = joint.join(stance.wanted), joint.join(stance.unwanted)
    wrong = next((command for command in reversed(before) if stance.con and stance.con <= concepts(command)), "")
    right = next((command for command in after if stance.pro and stance.pro <= concepts(command)), "")
    return Lesson(
        statement.text,
        right or wanted or without + unwanted,
        wrong or unwanted or skipping + wanted,
        kind="global_rule" if statement.is_global else "project_rule",
        category="user_preference" if _PREFERENCE.search(statement.text) else "project_constraint",
    )


def _fixed(fix: Fix) -> Finding:
    failed, passed, main = fix.failed, fix.passed, Command(fix.passed.content).main
    (wrong, right), folder = fix.general_forms, passed.data.get("folder") or ""
    fingerprint = f"{folder}\n{wrong}\n{right}"
    between = "".join(f", then {code_span(step[:_LONGEST_COMMAND])} ran" for step in fix.steps)
    claim = f"{code_span(failed.content)} failed{between}{', then files were edited' * fix.edited}"
    evidence = Evidence(
        evidence_id(failed.id, passed.id),
        *(passed.project, passed.session, passed.turn, passed.agent),
        RESULT_KINDS.get(main.purpose, "runtime_observation"),
        f"{claim}, then {code_span(passed.content)} passed.",
        strength=_CLEAR if fix.is_clear else _CONFOUNDED,
        at=passed.at,
        signature=fix.signature,
        data={"events": [failed.id, passed.id], "failed": failed.content, "passed": passed.content}
        | {"steps": list(fix.steps), "error": fix.error, "edited": fix.edited, "fingerprint": fingerprint},
    )
    if not fix.is_variant or fix.steps:
        return Finding(evidence, None)
    folders = [step.words[1] for step in Command(passed.content).steps if step.program == "cd" and step.words[1:]]
    lesson = Lesson(
        f"Run {code_span(right)}{f' in {code_span(folder)}' * bool(folder)}, not {code_span(wrong)}, which fails"
        + (f" with {code_span(fix.error)}." if fix.error else "."),
        passed.content,
        failed.content,
        kind="skill_knowledge",
        category="tool_usage",
        title=f"Use {code_span(right)}",
        problem=f"{code_span(wrong)} fails.",
        trigger=trigger_of(main),
        surface="shell",
        paths=tuple(filter(None, [folder, *(name for name in folders if not name.startswith(("/", "~", ".")))]))[:1],
        program=failed.program,
        fingerprint=fingerprint,
    )
    return Finding(evidence, Draft(lesson, (evidence.id,)))
