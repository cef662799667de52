"""Tell the lasting rules in a prompt from its requests, questions and passing wishes."""

import math
import re
from dataclasses import dataclass

from weline_py.learning.finding import cues
from weline_py.learning.finding.likelihood import log_odds
from weline_py.learning.finding.sentences import Sentence, own_sentences, without_quotes
from weline_py.learning.topics import topics_of
from weline_py.words.keywords import concepts

_LONGEST_RULE = 400
_LEAST_ODDS = 1.5  # The lowest at which cross-validation gives a precision of 95%.
_OPENING = re.compile(
    r"(?i)^(?:(?:no|nope|wrong|ok|okay|also|and|but|btw|again|ugh|hey|actually|remember|for the last time|from now on"
    r"|going forward|(?:as |like )?i (?:already |just )?(?:said|told you))"
    r"\s*[,:;!—-]\s*|(?:also|and|but|please|pls|btw|from now on|remember that|keep in mind that)\s+"
    r"|(?:不对|不是|不|错了|不行|另外|还有|对了|记住|注意|麻烦记一下|说了多少[遍次]了)[，,：:！!\s]+|请)+"
)
_LIST_OF_RULES = re.compile(r"(?i)\b(?:rules|conventions|standards|guidelines|always|never)\b|规范|规则|约定|规矩|以后")
# Sentences that belong to the one before them.
_EXCEPTION = re.compile(r"(?i)^(?:except|unless|but not|the (?:only )?exception)\b|^(?:除非|除了|例外)|除外")
_ONLY_FOR_NOW = re.compile(r"(?i)^(?:(?:but|just|only|that's|this is|at least|for)\b|但|只|仅|就)")
_GO_AND_BUILD = re.compile(
    r"(?i)^(?:please )?(?:implement|build|add|enforce|fix) (?:that|this|it)\W*$|^(?:请|帮我)?(?:实现|加上|做)一?下"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:in )?there\W*$|^(?:那里|那边|里面)")
_HERE = re.compile(r"(?<!around )\bhere\b|这里|这儿")
_EVERY_PROJECT = re.compile(
    r"(?i)\b(?:all|every|any)(?: of)?(?: my| our)? (?:projects?|repos?|repositories)\b"
    r"|(?:所有|任何|每个|全部)的?(?:项目|仓库)"
)


@dataclass(frozen=True)
class Statement:
    text: str
    is_rule: bool  # Otherwise it is only a correction, which a model may understand.

    @property
    def is_global(self) -> bool:
        return bool(_EVERY_PROJECT.search(self.text))


def statements_in(prompt: str) -> list[Statement]:
    sentences = [sentence for sentence in own_sentences(prompt) if len(sentence.text) <= _LONGEST_RULE]
    texts = ["", *(sentence.text for sentence in sentences), ""]
    is_passing, is_correction = (
        any(cue.search(_plain(text)) for text in texts) for cue in (cues.TEMPORARY, cues.CORRECTION)
    )
    found = []
    for before, sentence, after in zip(texts, sentences, texts[2:], strict=False):
        text = _OPENING.sub("", sentence.text)
        odds = _odds(sentence, _plain(after)) + is_correction / 2 - is_passing
        if odds > _LEAST_ODDS and concepts(text) and not _EXCEPTION.match(text):
            text = text[0].upper() + text[1:] if text.split()[0].isalpha() else text
            parts = [before * bool(_POINTS_BACK.search(text)), text, after * bool(_EXCEPTION.search(after))]
            found.append(Statement(" ".join(parts).strip(), is_rule=True))
    if not found and is_correction and not is_passing:
        return [Statement(" ".join(texts).strip()[: 2 * _LONGEST_RULE], is_rule=False)]
    return found


def _odds(sentence: Sentence, after: str) -> float:
    """That it is a rule, by its own words and by its neighbours'."""
    words = _plain(sentence.text)
    is_lasting = bool(cues.LASTING.search(words) or cues.PROJECT_WIDE.search(words))
    is_firm = is_lasting or bool(cues.ABSOLUTE.search(words) or cues.HABIT.search(words))
    vetoes = (
        words.endswith(("?", "？", "吗", "呢")),
        cues.EMPHASIS.search(words),
        cues.TEMPORARY.search(words) and not cues.LASTING.search(words),
        cues.TEMPORARY.search(after) and _ONLY_FOR_NOW.search(after),
        _GO_AND_BUILD.search(after) and not is_lasting,
        sentence.may_be_output and not is_lasting,
        # "Use a set here" is about one place in the code. "Use pnpm here" is about the project.
        _HERE.search(words) and not (is_firm or cues.CRAFT.search(words) or topics_of(concepts(words))),
    )
    is_listed = bool(_LIST_OF_RULES.search(sentence.heading)) and not cues.REQUEST.search(_plain(sentence.heading))
    return -math.inf if any(vetoes) else log_odds(words) + bool(cues.EMPHASIS.search(after)) + 6 * is_listed


def _plain(text: str) -> str:
    return without_quotes(text).lower()
