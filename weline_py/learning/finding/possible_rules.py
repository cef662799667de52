"""The sentences that may state a rule in words that no form knows. Only a model can tell, so only a model gets them."""

from weline_py.learning.finding import cues
from weline_py.learning.finding.likelihood import log_odds
from weline_py.learning.finding.lists import item_of, scope_of
from weline_py.learning.finding.permanence_words import is_marked
from weline_py.learning.finding.rules import LONGEST_RULE, SHORTEST_RULE, is_taken_lightly, sentences_in, trimmed
from weline_py.learning.finding.sentences import Sentence, masked

_MOST_IN_A_PROMPT = 8
_CONTEXT_CHARACTERS = 300


def possible_rules(prompt: str) -> list[str]:
    """The likeliest first. Each is the user's own, and has a word by which it may be meant to last."""
    sentences = sentences_in(prompt)
    afters = [*(sentence.text for sentence in sentences[1:]), ""]
    odds = {}
    for sentence, after in zip(sentences, afters, strict=False):
        if sentence.may_be_output or not is_marked(masked(f"{sentence.heading} {sentence.text}")):
            continue
        words = masked(sentence.text)
        if cues.PLAIN_QUESTION.search(words) or is_taken_lightly(words, masked(after)):
            continue
        rule = _standing_alone(sentence)
        if SHORTEST_RULE <= len(rule) <= LONGEST_RULE:
            odds[rule] = log_odds(words, len(prompt))
    return sorted(odds, key=odds.__getitem__, reverse=True)[:_MOST_IN_A_PROMPT]


def said_around(prompt: str, rule: str) -> str:
    """The user's words beside it, which tell a rule from a requirement of the task. "" if there are none.

    Only those of its own line, and the heading of its list: other lines may be pasted text that looks like speech.
    """
    lines = prompt.replace("’", "'").lower().splitlines()
    line = next((line for line in lines if rule.lower() in line), "")
    beside = [one for one in sentences_in(prompt) if one.text.lower() in line and not one.may_be_output]
    headings = dict.fromkeys(one.heading for one in beside if one.heading)
    own = " ".join([*headings, *(one.text for one in beside)])
    start = own.lower().find(rule.lower())
    if start < 0 or len(own) == len(rule):
        return ""
    return own[max(start - _CONTEXT_CHARACTERS, 0) : start + len(rule) + _CONTEXT_CHARACTERS]


def _standing_alone(sentence: Sentence) -> str:
    item = item_of(sentence)
    if item is None:
        return f"{sentence.heading} {sentence.text}"
    return f"{scope_of(sentence.heading)} {trimmed(item)}".lstrip()
