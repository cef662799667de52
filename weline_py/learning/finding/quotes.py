"""Whether the user really said what an agent quotes, and said it as their own standing wish."""

import re

from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.finding import cues
from weline_py.learning.finding.clauses import clauses_around
from weline_py.learning.finding.lists import item_of, item_under, scope_of
from weline_py.learning.finding.passing_speech import holds_only_for_now, is_no_rule
from weline_py.learning.finding.permanence_words import is_marked
from weline_py.learning.finding.rules import EXCEPTION, RETRACTION, trimmed
from weline_py.learning.finding.sentences import COLONS, Sentence, masked, own_sentences, sentences_of, without_quotes

_SHORTEST = 4
# In bytes. A sentence with more than this beside the quote runs on to other things.
_MOST_UNQUOTED = 80
# Every later session would be told of it.
_LONGEST_RULE = 900
# A request that follows the rule in its sentence: "always use pnpm, and add a logout button".
_REQUEST_AFTER = re.compile(r"(?i),? (?:and|then|now) (?:add|create|fix|implement|build|remove) (?:an?|the) .*")
# One that comes before it: "fix the export, and always use pnpm".
_REQUEST_BEFORE = re.compile(r"(?i)(?:please )?(?:add|create|fix|implement|build|remove|upgrade) (?:an?|the) [^,]*, ")
_CONDITION = re.compile(r"(?i)\b(?:when|whenever|if|unless|before|after|each|every)\b")
_PUNCTUATION = tuple(".!?;,。！？；，")


def sentences_quoted(prompt: str, quote: str) -> str:
    """The whole sentences that hold the quote, so that no "don't" can be cut off. "" unless they are the user's own.

    Of a sentence that runs on, only the clauses of the quote are kept, with those that limit them.
    """
    own = list(filter(_can_be_quoted, own_sentences(prompt)))
    lead_in, wanted = _parts_of(quote)
    places = _places_of(wanted, [sentence.text for sentence in own])
    if not places:
        return ""
    chosen = own[places.start : places.stop]
    following = own[places.stop :][:1]
    heading = chosen[0].introduction
    if _plain(lead_in) not in _plain(heading):
        return ""
    before = [masked(sentence.text) for sentence in own[: places.start][-1:]]
    after = [masked(sentence.text) for sentence in following]
    whole = _joined(chosen)
    if not whole or any(map(RETRACTION.search, after)):
        return ""
    said = _without_other_matters(whole, wanted)
    said = f"{scope_of(heading)} {said}".lstrip()
    if any(map(EXCEPTION.search, after)):
        said = f"{said} {following[0].text}"
    if holds_only_for_now(masked(said), masked(heading), [*before, *after]):
        raise WelineError(ErrorCode.GATE_REFUSED, "The user said that for now only. Follow it, and record nothing.")
    if is_no_rule(masked(said)) or cues.SARCASM.search(masked(whole)):
        raise WelineError(
            ErrorCode.GATE_REFUSED, "That sentence asks, permits or reports, and states no rule. Record nothing."
        )
    if len(said.encode()) > _LONGEST_RULE:
        return ""
    return trimmed(said)


def _can_be_quoted(sentence: Sentence) -> bool:
    """The first line of a long prompt may be part of a pasted document, so it needs a word of permanence."""
    if sentence.place == "before a document":
        return is_marked(masked(sentence.text))
    return sentence.place == "typed"


def _parts_of(quote: str) -> tuple[str, list[str]]:
    """The words that lead to a list, such as "From now on:", and the other sentences."""
    parts = [part for line in quote.splitlines() for part in sentences_of(line)]
    lead_in = ""
    if len(parts) > 1 and parts[0].endswith(COLONS):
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


def _joined(sentences: list[Sentence]) -> str:
    """In words that stand without their heading. "" if that heading may or may not turn one of them round."""
    text = ""
    for sentence in sentences:
        item = item_of(sentence)
        # Without bullets, it is not known where the lines under "Never do these:" end.
        if item is None or item_under(sentence.lead_in, sentence.text) != sentence.text:
            return ""
        if scope_of(sentence.heading) != scope_of(sentences[0].heading):
            return ""
        if text and not text.endswith(_PUNCTUATION):
            text += ";"
        text = f"{text} {item}".lstrip()
    return text


def _without_other_matters(whole: str, wanted: list[str]) -> str:
    if is_no_rule(masked(whole)):
        # "Always pin versions, and can you see why it fails?" Without "always", it may all be one question.
        clauses = clauses_around(whole, wanted[0], wanted[-1])
        if is_marked(masked(clauses)):
            return clauses
        return whole
    unquoted = len(whole.encode()) - len(" ".join(wanted).encode())
    if unquoted > _MOST_UNQUOTED:
        return clauses_around(whole, wanted[0], wanted[-1])
    request = _REQUEST_BEFORE.match(whole)
    if request and not _CONDITION.search(request[0]) and wanted[0] in _plain(whole[request.end() :]):
        whole = whole[request.end() :]
    request = _REQUEST_AFTER.search(whole)
    if request and not _CONDITION.search(request[0]) and wanted[-1] in _plain(whole[: request.start()]):
        return whole[: request.start()]
    return whole


def _says(sentence: str, part: str) -> bool:
    """Words that the user put in quotation marks are somebody else's."""
    unquoted = _plain(without_quotes(part))
    return part in _plain(sentence) and unquoted in _plain(without_quotes(sentence))


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split()).strip(".!?。！？")
