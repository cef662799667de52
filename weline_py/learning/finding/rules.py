"""Tell the lasting rules in a prompt from its requests, questions and passing wishes."""

import re
from dataclasses import dataclass
from itertools import pairwise

from weline_py.learning.finding import cues
from weline_py.learning.finding.likelihood import log_odds
from weline_py.learning.finding.sentences import own_sentences, without_quotes
from weline_py.words.keywords import concepts

_LONGEST_RULE = 400
_LEAST_ODDS = 1.5  # The lowest at which cross-validation gives a precision of 95%.
_OPENING = re.compile(
    r"(?i)^(?:(?:no|nope|wrong|ok|okay|also|and|but|btw|again|ugh|hey|actually|remember|for the last time|from now on"
    r"|going forward)"
    r"\s*[,:;!—-]\s*|(?:also|and|but|please|pls|btw|remember that|keep in mind that)\s+"
    r"|(?:不对|不是|不|错了|不行|另外|还有|对了|记住|注意|麻烦记一下|说了多少[遍次]了)[，,：:！!\s]+|请)+"
)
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
    sentences = [sentence for sentence in own_sentences(prompt) if len(sentence) <= _LONGEST_RULE]
    plain = [without_quotes(sentence).lower() for sentence in sentences]
    is_passing = any(map(cues.TEMPORARY.search, plain))
    emphasised = {before for before, after in pairwise(plain) if cues.EMPHASIS.search(after)}
    is_correction = any(map(cues.CORRECTION.search, plain))
    found = []
    for sentence, words in zip(sentences, plain, strict=True):
        text = _OPENING.sub("", sentence)
        # The other sentences of the prompt speak for it, or against it.
        context = (words in emphasised) + is_correction / 2 - is_passing
        if _is_rule(words, context) and concepts(text) and not cues.EMPHASIS.search(words):
            found.append(Statement(text[0].upper() + text[1:] if text.split()[0].isalpha() else text, is_rule=True))
    if not found and is_correction and not is_passing:
        return [Statement(" ".join(sentences)[: 2 * _LONGEST_RULE], is_rule=False)]
    return found


def _is_rule(words: str, context: float) -> bool:
    is_passing = cues.TEMPORARY.search(words) and not cues.LASTING.search(words)
    return not (is_passing or words.endswith(("?", "？", "吗", "呢"))) and log_odds(words) + context > _LEAST_ODDS
