"""From what the user said to its evidence, and to the lesson that needs no model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from weline_py.learning.finding.fix_lessons import is_short
from weline_py.learning.finding.possible_rules import possible_rules
from weline_py.learning.finding.rules import is_global, statements_in
from weline_py.learning.inbox import evidence_id
from weline_py.learning.polarity import Polarity
from weline_py.learning.records import Event, Evidence, LearnedFinding, Lesson, LessonDraft
from weline_py.words.keywords import concepts, has_chinese

# The strength of a sentence that is plainly meant to last, and of one that may be.
LASTING = 0.95
DOUBTFUL = 0.7
_NEARBY_COMMANDS = 5
_PREFERENCE = re.compile(r"(?i)\bprefer|\bi (?:like|want|hate|don't like)|我(?:个人)?(?:习惯|喜欢|偏好|讨厌)")


def rule_findings(prompt: Event, events: Sequence[Event]) -> list[LearnedFinding]:
    """`events` are those of its session."""
    commands = [one for one in events if one.kind == "tool_result" and one.program and is_short(one.content)]
    before = [one.content for one in commands if one.seq < prompt.seq][-_NEARBY_COMMANDS:]
    after = [one.content for one in commands if one.seq > prompt.seq and one.outcome == "passed"][:_NEARBY_COMMANDS]
    findings = []
    for statement in statements_in(prompt.content):
        strength = LASTING if statement.kind == "lasting" else DOUBTFUL
        word = word_of(prompt, statement.text, strength, statement.kind)
        word = replace(word, data=word.data | {"commands_before": before})
        findings.append(LearnedFinding(word, draft_of(word, before, after)))
    return findings


def possible_words(prompt: Event, found: Sequence[Evidence]) -> list[Evidence]:
    """Its other sentences that a model may take for a rule. `found` is what the finder has seen in it already.

    A model alone is too often wrong, so they count as corrections: they hold once they are said in a second session.
    """
    known = [word.claim.casefold() for word in found]
    words = []
    for sentence in possible_rules(prompt.content):
        folded = sentence.casefold().rstrip(".!")
        if not any(claim in sentence.casefold() or folded in claim for claim in known):
            words.append(word_of(prompt, sentence, DOUBTFUL, "correction"))
    return words


def word_of(prompt: Event, sentence: str, strength: float, speech: str) -> Evidence:
    """`speech` says how it was recognised: lasting, correction or doubtful by the finder, change, or quote."""
    origin = prompt.project, prompt.session, prompt.turn, prompt.agent
    data = {"events": [prompt.id], "speech": speech}
    key = evidence_id(prompt.id, sentence, speech)
    return Evidence(key, *origin, "user_intent", sentence, strength=strength, at=prompt.at, data=data)


def draft_of(word: Evidence, before: Sequence[str] = (), after: Sequence[str] = ()) -> LessonDraft:
    """The examples are the commands that the agent ran before and after the sentence, where they show the rule."""
    rule = word.claim
    polarity = Polarity.of(rule)
    wrong = next((command for command in reversed(before) if polarity.con and polarity.con <= concepts(command)), "")
    right = next((command for command in after if polarity.pro and polarity.pro <= concepts(command)), "")
    lesson = Lesson(
        rule,
        right or rule,
        wrong or breach_of(rule),
        kind="global_rule" if is_global(rule) else "project_rule",
        category="user_preference" if _PREFERENCE.search(rule) else "project_constraint",
    )
    return LessonDraft(lesson, (word.id,))


def breach_of(rule: str) -> str:
    """The sentence stays whole, since a clause that is cut out of it may say the opposite."""
    if has_chinese(rule):
        return f"违反这条规则：{rule}"
    return f"Breaking this rule: {rule}"
