"""Cut a run-on sentence down to the clauses of a quote, so that the requests beside a rule do not become part of it."""

import re
from itertools import pairwise

from weline_py.learning.finding import cues
from weline_py.learning.finding.sentences import masked

# People who dictate, or type fast, join their thoughts with words in the place of commas.
_BREAK = re.compile(r"[,;，；] *| (?=(?:and|then|also|but|so) )|(?<=\S)(?=然后|另外|还有|所以)")
# Without such a clause before it, the quote could say more than the user did, or the opposite.
_GOVERNS_WHAT_FOLLOWS = cues.any_of(
    r"\b(?:not|no|never|avoid|stop|without|dont|if|when|whenever|unless|before|after|while|only)\b|n't\b",
    r"^(?:(?:and|also|but|then) )?(?:in|for|on|within|during)\b",
    r"\b(?:said|says|told|used to|go ahead|feel free|wonder|whether|maybe)\b",
    "不|别|禁|勿|如果|假如|要是|除非|只要|的时候|的话|[时前后里中][，,]|[他她]说",
    cues.QUESTION.pattern,
    cues.TEMPORARY.pattern,
)
_LIMITS_WHAT_PRECEDES = cues.any_of(
    r"\b(?:unless|except|only|if|when|whenever|until|before|after|instead of|rather than)\b",
    r"^(?:(?:and|but) )?(?:not|never|in|for|on)\b",
    "除非|除了|除外|仅|只[有在限]|否则|而不是",
    cues.TEMPORARY.pattern,
)
# How far a clause reaches, in bytes. A Chinese character says about as much as three letters.
_REACH_FORWARDS = 160
_REACH_BACKWARDS = 80


def clauses_around(sentence: str, first_words: str, last_words: str) -> str:
    """The whole clauses from the quote's first words to its last, with the near ones that limit them."""
    first = _find(first_words, sentence)
    last = _find(last_words, sentence)
    if not first or not last or last.end() <= first.start():
        return sentence
    words = masked(sentence)
    starts = sorted({0, len(sentence), *(one.end() for one in _BREAK.finditer(words))})
    start = max(place for place in starts if place <= first.start())
    end = min(place for place in starts if place >= last.end())
    kept_start = start
    kept_end = end
    for clause_start, clause_end in pairwise(starts):
        clause = words[clause_start:clause_end].strip()
        is_near_before = clause_end <= start and _size(words[clause_end:start]) <= _REACH_FORWARDS
        is_near_after = clause_start >= end and _size(words[end:clause_start]) <= _REACH_BACKWARDS
        if is_near_before and _GOVERNS_WHAT_FOLLOWS.search(clause):
            kept_start = min(kept_start, clause_start)
        if is_near_after and _LIMITS_WHAT_PRECEDES.search(clause):
            kept_end = clause_end
    return sentence[kept_start:kept_end].rstrip(",;，； ")


def _find(words: str, sentence: str) -> re.Match[str] | None:
    pattern = r"\s+".join(map(re.escape, words.split()))
    return re.search(pattern, sentence, re.IGNORECASE)


def _size(text: str) -> int:
    return len(text.encode())
