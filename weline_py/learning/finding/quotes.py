"""Whether the user really said what an agent quotes, and said it as their own standing wish."""

import re

from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.finding import cues
from weline_py.learning.finding.clauses import clauses_around
from weline_py.learning.finding.lists import item_under
from weline_py.learning.finding.permanence_words import is_marked
from weline_py.learning.finding.reminder import may_state_a_rule
from weline_py.learning.finding.rules import ONLY_FOR_NOW, POLITE_ORDER, RETRACTION, is_temporary, trimmed
from weline_py.learning.finding.sentences import Sentence, masked, own_sentences, sentences_of, without_quotes
from weline_py.learning.polarity import Polarity
from weline_py.words.keywords import concepts, has_chinese

_SHORTEST = 4
# In bytes. A sentence with more than this beside the quote runs on to other things.
_MOST_UNQUOTED = 80
# Every later session would be told of it.
_LONGEST_RULE = 900
# A longer sentence with "for now" in it speaks of something else than its neighbour.
_LONGEST_ASIDE = 40
# A permission for this once, or what somebody else said.
_NO_WISH = cues.any_of(
    r"\bgo ahead\b|^(?:\w+,? )?(?:you|we) can\b(?!')|\bfeel free\b",
    r"\b(?<!i )(?<!we )(?:said|says|told (?:me|us)|used to)\b",
    "[他她]说",
)
# Beside a word of permanence, 可以 is a polite order.
_MAY = cues.any_of("(?<![不果])可以")
_ASKS_POLITELY = cues.any_of(r"\b(?:can|could|will|would) you\b", "能不能|可不可以|可以.*吗|[对好]吧")
# In a Chinese order, these words mean "whether" and "how".
_EMBEDDED_QUESTION = re.compile(
    "(?:检查|确认|判断|看看?|考虑|思考|说明|解释|告诉我|知道)[^，,]{0,8}(?:是否|有没有|如何|怎么)"
)
# A request that follows the rule in its sentence: "always use pnpm, and add a logout button".
_REQUEST_AFTER = re.compile(r"(?i),? (?:and|then|now) (?:add|create|fix|implement|build|remove) (?:an?|the) .*")
_CONDITION = re.compile(r"(?i)\b(?:when|whenever|if|unless|before|after|each|every)\b")
_RESTRICTS = cues.any_of(r"\b(?:not|no|never|stop|avoid|dont|only|instead|at most)\b|n't\b", "不|别|禁|勿|只")
_ENOUGH_SHARED_WORDS = 2


def sentences_quoted(prompt: str, quote: str) -> str:
    """The whole sentences that hold the quote, so that no "don't" can be cut off. "" unless they are the user's own.

    Of a sentence that runs on, only the clauses of the quote are kept, with those that limit them.
    """
    sentences = list(filter(_can_be_quoted, own_sentences(prompt)))
    own = [sentence.text for sentence in sentences]
    lead_in, wanted = _parts_of(quote)
    places = _places_of(wanted, own)
    if not places or _plain(lead_in) not in _plain(prompt):
        return ""
    before = own[: places.start][-1:]
    after = own[places.stop :][:1]
    chosen = [item_under(sentences[place].heading, own[place]) for place in places]
    if None in chosen or any(RETRACTION.search(masked(text)) for text in after):
        return ""
    whole = " ".join(filter(None, chosen))
    said = _without_other_matters(whole, wanted)
    if lead_in and not _is_under_a_ban(sentences[places.start]):
        said = f"{lead_in} {said}"
    if _holds_only_for_now(masked(said), before + after):
        raise WelineError(ErrorCode.GATE_REFUSED, "The user said that for now only. Follow it, and record nothing.")
    if _is_no_rule(masked(said)) or cues.SARCASM.search(masked(whole)):
        raise WelineError(
            ErrorCode.GATE_REFUSED, "That sentence asks, permits or reports, and states no rule. Record nothing."
        )
    if len(said.encode()) > _LONGEST_RULE:
        return ""
    return trimmed(said)


def may_mean_the_same(content: str, said: str, prompt: str) -> bool:
    """Agents explain and translate. Their words are never served, so they need only show which rule the agent meant."""
    if has_chinese(content) != has_chinese(said):
        return may_state_a_rule(prompt)
    if _says_the_opposite(content, said):
        return False
    words = _word_starts(said)
    own = _word_starts(content)
    needed = min(_ENOUGH_SHARED_WORDS, len(words), len(own))
    if is_marked(masked(said)):
        needed = 1
    return len(words & own) >= max(needed, 1)


def _says_the_opposite(content: str, said: str) -> bool:
    """A ban has many wordings: "never import it outside api/" is "import it only in api/"."""
    if _RESTRICTS.search(masked(content)) and _RESTRICTS.search(masked(said)):
        return False
    return Polarity.of(content).opposes(Polarity.of(said), 0.5)


def _word_starts(text: str) -> set[str]:
    """So that "auto" meets "automatically", and a word survives a typo in its end."""
    return {word[:4] for word in concepts(text)}


def _can_be_quoted(sentence: Sentence) -> bool:
    """The line before or after a pasted document may be part of it, so it needs a word of permanence."""
    if sentence.follows_output:
        return False
    return not sentence.may_be_output or is_marked(masked(sentence.text))


def _parts_of(quote: str) -> tuple[str, list[str]]:
    """The words that lead to a list, such as "From now on:", and the other sentences."""
    parts = [part for line in quote.splitlines() for part in sentences_of(line)]
    lead_in = ""
    if len(parts) > 1 and parts[0].endswith((":", "：")):
        lead_in = parts.pop(0)
    return lead_in, [_plain(part) for part in parts]


def _places_of(wanted: list[str], own: list[str]) -> range:
    """Empty unless each wanted part is in one of the user's sentences, and those stand together."""
    if len("".join(wanted)) < _SHORTEST:
        return range(0)
    places = set()
    for part in wanted:
        holding = [place for place, text in enumerate(own) if _says(text, part)]
        if not holding:
            return range(0)
        places.add(holding[0])
    together = range(min(places), max(places) + 1)
    if len(together) > len(places):
        return range(0)
    return together


def _is_under_a_ban(sentence: Sentence) -> bool:
    """An item under "Never do these:" has been given that heading's "Never"."""
    return item_under(sentence.heading, sentence.text) != sentence.text


def _without_other_matters(whole: str, wanted: list[str]) -> str:
    unquoted = len(whole.encode()) - len(" ".join(wanted).encode())
    if unquoted > _MOST_UNQUOTED or _is_no_rule(masked(whole)):
        return clauses_around(whole, wanted[0], wanted[-1])
    request = _REQUEST_AFTER.search(whole)
    if request and not _CONDITION.search(request[0]) and wanted[-1] in _plain(whole[: request.start()]):
        return whole[: request.start()]
    return whole


def _holds_only_for_now(words: str, neighbours: list[str]) -> bool:
    if cues.LASTING.search(words):
        return False
    for neighbour in map(masked, neighbours):
        is_about_it = len(neighbour.encode()) <= _LONGEST_ASIDE or ONLY_FOR_NOW.search(neighbour)
        if is_about_it and is_temporary(neighbour):
            return True
    return is_temporary(words)


def _is_no_rule(words: str) -> bool:
    if _NO_WISH.search(words) or cues.PLAIN_QUESTION.search(words):
        return True
    has_mark = is_marked(words)
    if _MAY.search(words) and not has_mark:
        return True
    is_order = has_mark and (POLITE_ORDER.search(words) or _ASKS_POLITELY.search(words))
    return bool(cues.QUESTION.search(_EMBEDDED_QUESTION.sub("", words))) and not is_order


def _says(sentence: str, part: str) -> bool:
    """Words that the user put in quotation marks are somebody else's."""
    unquoted = _plain(without_quotes(part))
    return part in _plain(sentence) and unquoted in _plain(without_quotes(sentence))


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split()).strip(".!?。！？")
