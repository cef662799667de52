"""Cut a run-on sentence down to the clauses of a quote, so that the requests beside a rule do not become part of it."""

import re
from itertools import pairwise

from weline_py.learning.finding import cues
from weline_py.learning.finding.passing_speech import ASKS_POLITELY, NO_WISH
from weline_py.learning.finding.sentences import masked

# People who dictate, or type fast, join their thoughts with words in the place of commas.
_BREAK = re.compile(r"[,;，；] *|(?<! and)(?<! but) (?=(?:and|then|also|but|so) )|(?<=\S)(?=然后|另外|还有|所以)")
# Without such a clause before it, the quote could say more than the user did, or the opposite.
_GOVERNS_WHAT_FOLLOWS = cues.any_of(
    r"\b(?:not|no|never|avoid|stop|without|dont|if|when|whenever|unless|before|after|while|only)\b|n't\b",
    r"\b(?:provided|assuming|[as][so] long as|in case|wonder|whether|maybe)\b",
    r"^(?:(?:and|also|but|then) )?(?:in|inside|for|on|under|within|outside|during|once)\b",
    "不|别|禁|勿|如果|假如|要是|除非|只要|前提|的时候|的话|[时前后里中下][，,]",
    NO_WISH.pattern,
    cues.QUESTION.pattern,
    cues.TEMPORARY.pattern,
)
_LIMITS_WHAT_PRECEDES = cues.any_of(
    r"\b(?:unless|except|only|if|when|whenever|until|before|after|instead of|rather than)\b",
    r"\b(?:provided|assuming|[as][so] long as|apart from|other than|otherwise)\b",
    r"^(?:and )?(?:not|never|in|for|on)\b|^(?:but|or|although|though|however)\b",
    "除非|除了|除外|仅|只[有在限要]|否则|而不是|前提|^(?:但|不过|如果|或者|还是)",
    NO_WISH.pattern,
    cues.TEMPORARY.pattern,
)
# A clause that starts so is a thought of its own.
_NEW_THOUGHT = cues.any_of(
    r"^(?:and|also|then|now|so|please|let'?s|(?:can|could|will|would) (?:you|u))\b",
    r"^(?:fix|add|create|implement|check|look|try|continue)\b",
    "^(?:然后|另外|还有|所以|现在|请|帮我|参考|看|检查|修复|添加|继续)",
)
# A verb and its object, or the number of an item: "drop the table", "2".
_REQUEST_OR_NUMBER = cues.any_of(r"^\w+ (?:the|an?|this|that|my|it)\b", r"^\d+\W*$")
_POINTS_BACK = cues.any_of(r"\b(?:that|this|right|so)\b", "这样|对吗|对不对|是吗|好吗")
# These are in bytes. A Chinese character says about as much as three letters.
_MOST_DISTANCE_BEFORE = 160
_MOST_DISTANCE_AFTER = 80
# No list of words has every condition. A clause this short, next to the quote, may be one.
_LONGEST_PHRASE = 40


def clauses_around(sentence: str, first_words: str, last_words: str) -> str:
    """The whole clauses from the quote's first words to its last, with the near ones that limit them."""
    first = _find(first_words, sentence)
    last = _find(last_words, sentence)
    if not first or not last or last.end() <= first.start():
        return sentence
    words = masked(sentence)
    breaks = sorted({0, len(sentence), *(one.end() for one in _BREAK.finditer(words))})
    start = _start_of_rule(words, [place for place in breaks if place <= first.start()])
    end = _end_of_rule(words, [place for place in breaks if place >= last.end()])
    return sentence[start:end].rstrip(",;，； ")


def _start_of_rule(words: str, breaks: list[int]) -> int:
    """The last of the breaks is where the quoted clauses start."""
    quote_start = breaks[-1]
    stands_alone = _NEW_THOUGHT.search(words[quote_start:])
    for start, end in pairwise(breaks):
        clause = words[start:end].strip()
        if _size(words[end:quote_start]) <= _MOST_DISTANCE_BEFORE and _GOVERNS_WHAT_FOLLOWS.search(clause):
            return start
        if end == quote_start and _is_a_phrase(clause) and not stands_alone:
            return start
    return quote_start


def _end_of_rule(words: str, breaks: list[int]) -> int:
    """The first of the breaks is where the quoted clauses end."""
    quote_end = breaks[0]
    for start, end in reversed(list(pairwise(breaks))):
        clause = words[start:end].strip()
        if _size(words[quote_end:start]) <= _MOST_DISTANCE_AFTER and _LIMITS_WHAT_PRECEDES.search(clause):
            return end
        if start == quote_end and _is_a_remark(clause):
            return end
    return quote_end


def _is_a_remark(clause: str) -> bool:
    """Whether the clause after the quote may speak of it: "tests excepted", "is that what you think I want?"."""
    if cues.QUESTION.search(clause):
        return bool(_POINTS_BACK.search(clause)) and not ASKS_POLITELY.search(clause)
    return _is_a_phrase(clause)


def _is_a_phrase(clause: str) -> bool:
    if _NEW_THOUGHT.search(clause) or _REQUEST_OR_NUMBER.search(clause):
        return False
    return _size(clause) <= _LONGEST_PHRASE


def _find(words: str, sentence: str) -> re.Match[str] | None:
    pattern = r"\s+".join(map(re.escape, words.split()))
    return re.search(pattern, sentence, re.IGNORECASE)


def _size(text: str) -> int:
    return len(text.encode())
