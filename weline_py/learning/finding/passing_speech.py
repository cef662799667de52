"""Speech that states no standing rule: a question, a permission, a report, or a wish for now. It is given masked."""

import re

from weline_py.learning.finding import cues
from weline_py.learning.finding.permanence_words import is_marked
from weline_py.learning.finding.rules import ONLY_FOR_NOW, POLITE_ORDER, is_temporary

# A permission for this once, or what somebody else said.
NO_WISH = cues.any_of(
    r"\bgo ahead\b|^(?:\w+,? )?(?:you|we) can\b(?!')|\bfeel free\b",
    r"\b(?<!i )(?<!we )(?:said|says|told (?:me|us)|used to)\b",
    "[他她]说",
)
# These have the same words, and are part of a wish: "like I already said", "do what the README says".
_PART_OF_A_WISH = cues.any_of(
    r"\b(?:i|we)(?:'ve| have)?(?: already| just)? said\b",
    r"\b(?:do|follow) (?:what|whatever|as) (?:\S+ ){1,3}says\b",
    r"\b(?:before|until) you go ahead\b",
)
# Beside a word of permanence, 可以 is a polite order.
_MAY = cues.any_of("(?<![不果])可以")
ASKS_POLITELY = cues.any_of(r"\b(?:can|could|will|would) (?:you|u)\b", "能不能|可不可以|可以.*吗|[对好]吧")
# In a Chinese order, these words mean "whether" and "how".
_EMBEDDED_QUESTION = re.compile(
    "(?:检查|确认|判断|看看?|考虑|思考|说明|解释|告诉我|知道)[^，,]{0,8}(?:是否|有没有|如何|怎么)"
)
# Other sentences with "for now" in them mostly speak of something else than their neighbour.
_SPEAKS_OF_ITS_NEIGHBOUR = cues.any_of(
    ONLY_FOR_NOW.pattern,
    r"\bi (?:only |just )?mean\b|\b(?:that|this|it)(?:'s| is| holds| applies) (?:only|just)\b",
    rf"^(?:{cues.TEMPORARY.pattern})(?: only)?\W*$",
)


def is_no_rule(words: str) -> bool:
    if NO_WISH.search(_PART_OF_A_WISH.sub("", words)) or cues.PLAIN_QUESTION.search(words):
        return True
    has_mark = is_marked(words)
    if _MAY.search(words) and not has_mark:
        return True
    is_order = has_mark and (POLITE_ORDER.search(words) or ASKS_POLITELY.search(words))
    return bool(cues.QUESTION.search(_EMBEDDED_QUESTION.sub("", words))) and not is_order


def holds_only_for_now(words: str, heading: str, neighbours: list[str]) -> bool:
    """`neighbours` are the sentences before and after it."""
    if is_temporary(words):
        return True
    if cues.LASTING.search(words):
        return False
    for neighbour in filter(is_temporary, neighbours):
        if _SPEAKS_OF_ITS_NEIGHBOUR.search(neighbour) or not is_marked(words):
            return True
    return is_temporary(heading)
