"""Tell the lasting rules in a prompt from its requests, questions and passing wishes.

Each of the user's own sentences is tried against the forms of `english` and `chinese`. What stands around it then
decides whether it is a rule that can be served as it is.
"""

import re
from dataclasses import dataclass, replace

from weline_py.learning.finding import chinese, cues, english
from weline_py.learning.finding.forms import Kind, RuleForm
from weline_py.learning.finding.likelihood import log_odds
from weline_py.learning.finding.lists import item_of, scope_of
from weline_py.learning.finding.permanence_words import is_marked, marks_in
from weline_py.learning.finding.sentences import Sentence, masked, own_sentences

SHORTEST_RULE = 4
LONGEST_RULE = 400
# A correction is a short reply. In a longer prompt the same words are a limit on the task.
_LONGEST_CORRECTION = 100
_LONGEST_REPLY = 300
_LONGEST_PLAIN_RULE = 200
# A longer prompt, or one with several blocks of code, describes a task, unless it is mostly rules.
# Its "always" and "never" are then requirements.
_MOST_SENTENCES = 12
# Above this, about two sentences in five are rules.
_LEAST_ODDS = -1

_SUREST_FIRST = ("lasting", "correction", "doubtful")
_FORMS = sorted(english.FORMS + chinese.FORMS, key=lambda form: _SUREST_FIRST.index(form.kind))
_OPENING = re.compile(rf"(?i)^(?:(?:{'|'.join(english.OPENERS + chinese.OPENERS)})\s*)+")
_CLOSING = re.compile(rf"(?i),? (?:{cues.FROM_NOW_ON}|keep (?:that|this) in mind|remember that)(?=[.!]*$)")
# "We use React, add a login form" goes on to the task.
_TASK_AFTER_HABIT = re.compile(
    r"(?i)^(we\b.*?), (?:so |now |please )?(?:add|create|fix|implement|build|revise) (?:an?|the|your|this|it)\b.*"
)
_NEW_THOUGHT = re.compile(r", (?=(?:and|also|please)\b)|[，,](?=另外|还有)")
_QUOTATION_MARKS = '"“”'

_RULE_FILE = r"(?:claude|agents?|gemini)\.md"
# The list under it may be rules, or any other content for that file.
_LIST_FOR_A_FILE = cues.any_of(
    r"\b(?:add|write|save) .{0,30}(?:to|in) (?:claude|agents)\.md:$",
    rf"[加写存记][入到进] ?{_RULE_FILE}[里中]?[：:]$|{_RULE_FILE} ?[里中]面?[增添]?加.{{0,6}}[：:]$",
)
_IS_A_NORM = cues.any_of(
    r"\b(?:always|never|must|should|don'?t|do not)\b|^(?:we )?(?:only )?(?:use|prefer|avoid|no)\b",
    r"不要|不准|不许|禁止|必须|务必|一律|统一|都要|每次|先|如果|[前后时][，,]|^别|^使?用 ?[a-z]",
)
# A line that introduces a list of rules.
_LIST_OF_RULES = cues.any_of(
    rf"(?:{cues.FROM_NOW_ON}):(?: .*:)?$",
    r"\balways follow (?:these|the following)|\bremember (?:these|the following) rules",
    r"\b(?:rules|conventions) (?:for|in|of) (?:this|our) (?:repo|project|code)",
    r"^(?:our|project|ground|house) (?:rules|conventions):",
    r"\b(?:add|write|save) .{0,30}(?:to|in) your (?:memory|rules):$",
    r"^(?:(?:remember|from now on)\W{1,3})?(?:never|do not|don'?t|always) (?:do )?(?:the following|these)\b",
    "^请?(?:记住|切记|牢记)(?:以下|下面|这些|这几|[：:])|以后都?(?:要|请)?(?:遵守|遵循)",
    "[加写存记][入到进] ?记忆[里中]?[：:]$",
)
# "Can you always run the tests?" is an order.
POLITE_ORDER = cues.any_of(
    r"^(?:(?:and|also|so),? )?(?:can|could|will) you (?:please |also )*"
    r"(?:always|never|from now on|add|update|put|save|note|make sure)\b",
    rf"^(?:{cues.FROM_NOW_ON}),? (?:can|could|will) you\b",
    r"\b(?:ok|okay|understood)\?$",
)
# Sentences that say something about the one before them.
EXCEPTION = cues.any_of(
    r"^(?:except|unless|but (?:not|only)|the (?:only )?exception)\b", "^(?:除非|除了|例外|但是?[只仅]|[只仅]限)|除外"
)
ONLY_FOR_NOW = cues.any_of(r"^(?:but|just|only|that's|this is|at least|for)\b", "^(?:但|只|仅|就)")
_GO_AND_BUILD = cues.any_of(
    r"^(?:please )?(?:implement|build|add|enforce|fix) (?:that|this|it)\W*$",
    "^(?:请|帮我)?(?:实现|加上|做)一?下",
)
RETRACTION = cues.any_of(
    r"^(?:actually,? no|no,? wait|wait,? no|just kidding|jk|scratch that|i mean(?! it))\b", "^(?:不对|算了|开玩笑)"
)
_ANNOUNCES_A_LIST = cues.any_of(r"\bthe following(?: \w+)?\W*$", "(?:以下|下面|如下)[^，,。]{0,8}$")
_FROM_NOW_ON = cues.any_of(cues.FROM_NOW_ON, cues.FROM_NOW_ON_ZH)
_KEEP_THAT = cues.any_of(
    r"^(?:(?:please|and|also),? ){0,3}(?:remember (?:that|this)|make (?:that|this|it) (?:as )?a rule"
    rf"|(?:add|note|save|put|write) (?:that|this|it) (?:to|in|into) (?:your |the )?"
    rf"(?:memory|rules|{_RULE_FILE}(?: file)?))"
    r"(?: for (?:the )?(?:future|next time)| going forward| from now on| as well| too)?\W*$",
    "^请?(?:记住了?|切记|以后都这样)[。！!.]*$",
)
# After "Fix the header", "add this to CLAUDE.md" asks for a note on the fix.
_ONE_JOB = cues.any_of(
    r"^(?:please |now |can you )?(?:fix|add|create|implement|build|remove|delete|change|rename|move|update|write)"
    r" (?:the|an?|this|my) ",
    "^(?:请|帮我|请帮我)?(?:修复|实现|添加|新增|删除)",
)
# Words before a rule that say when or where it holds, or that are its other half.
_CONDITION = cues.any_of(
    r"(?:^|[,;] )(?:(?:and|also|but|please),? )?(?:in|for|on|when|whenever|if|before|after|while)\b",
    r"^(?:use|don'?t|do not|never|always)\b",
    "如果|的时候|[时前后里中][，,]",
)
_IF = cues.any_of(r"^(?:if|once)\b", "^(?:如果|假如|要是)|的话")
_REMINDER = cues.any_of(r"\b(?:remem?e?ber|note|forget|in mind)(?: this| that)?\W{0,3}$")
# It means nothing without an earlier turn.
_DANGLING = cues.any_of(
    r"^(?:\S+ ){0,3}(?:this|that|these|those)\b"
    r"(?! (?:repo|repository|project|code ?base|monorepo|workspace|machine|you|we|the|all|i)\b)",
    r"^(?:\S+ ){0,3}(?:it|them)(?: \S+){0,4}\W?$",
    r"\b(?:like (?:this|that)|(?:this|that) (?:way|approach|format|pattern)|the above)\b",
    r"\bthis (?:function|method|file|class|component|variable|one)\b",
    r"\bsuch (?:\w+ )?(?:mistake|thing|error)s?\b",
    "^[^，,]{0,20}(?:这样|这种|这么|那样|上述|上面|这些|这[个一](?!项目|仓库|工程))",
)
_POINTS_BACK = cues.any_of(r"\b(?:in )?there\W*$", "^(?:那里|那边|里面)")
_LINK = re.compile(r"\S{0,20}://\S+")
# It has a rule's words, and says what a program does or may do one day.
_REPORT_OR_PLAN = cues.any_of(
    r"\b(?:always|never) \w+(?:[^su]s|ed)\b|\bnever ?mind\b|\bfuture\b.{0,20}\b(?:will|might|may) (?:add|need|want)",
    "失败|可能|也许",
)
_EVERY_PROJECT = re.compile(
    r"(?i)\b(?:all|every|any)(?: of)?(?: my| our)? (?:projects?|repos?|repositories)\b"
    r"|(?:所有|任何|每个|全部)的?(?:项目|仓库)"
)


@dataclass(frozen=True)
class RuleStatement:
    text: str
    kind: Kind


def is_global(rule: str) -> bool:
    return bool(_EVERY_PROJECT.search(rule))


def statements_in(prompt: str) -> list[RuleStatement]:
    sentences = sentences_in(prompt)
    found = _statements(sentences, is_task=False)
    is_long = len(sentences) > _MOST_SENTENCES or prompt.count("```") > 2
    is_task = is_long and 2 * len(found) <= len(sentences)
    if is_task:
        found = _statements(sentences, is_task=True)
    is_reply = sum(len(sentence.text) for sentence in sentences) <= _LONGEST_REPLY
    found = [one for one in dict.fromkeys(found) if one.kind == "lasting" or is_reply]
    if found or is_task:
        return found
    return _worth_a_look(sentences, len(prompt))


def is_temporary(words: str) -> bool:
    """ "Remember" does not make "today" last, as "from now on" does."""
    words = cues.UNTIL_EACH_TIME.sub(r"\g<rule>", words)
    return bool(cues.TEMPORARY.search(words)) and not _FROM_NOW_ON.search(words)


def sentences_in(prompt: str) -> list[Sentence]:
    return [piece for sentence in own_sentences(prompt) for piece in _pieces(sentence)]


def _pieces(sentence: Sentence) -> list[Sentence]:
    """Some people type a whole paragraph without a full stop."""
    if len(sentence.text) <= LONGEST_RULE:
        return [sentence]
    return [replace(sentence, text=text) for text in _NEW_THOUGHT.split(sentence.text)]


def _worth_a_look(sentences: list[Sentence], prompt_size: int) -> list[RuleStatement]:
    """People word rules in more ways than any list of forms has. The likeliest other sentence is only ever doubtful."""
    afters = [*(sentence.text for sentence in sentences[1:]), ""]
    odds = {}
    for sentence, after in zip(sentences, afters, strict=False):
        words = masked(sentence.text)
        if sentence.may_be_output or not SHORTEST_RULE <= len(words) <= LONGEST_RULE:
            continue
        is_other = any(cue.search(words) for cue in (cues.PRODUCT, cues.SYMPTOM, _REPORT_OR_PLAN))
        if marks_in(_LINK.sub(" ", words)) and not is_other and not _is_ruled_out(words, masked(after)):
            odds[sentence.text] = log_odds(words, prompt_size)
    likeliest = max(odds, key=odds.__getitem__, default="")
    if not likeliest or odds[likeliest] < _LEAST_ODDS or not trimmed(likeliest):
        return []
    return [RuleStatement(trimmed(likeliest), "doubtful")]


def _statements(sentences: list[Sentence], is_task: bool) -> list[RuleStatement]:
    texts = ["", *(sentence.text for sentence in sentences), ""]
    is_short = sum(map(len, texts)) <= _LONGEST_PLAIN_RULE
    found = []
    for before, sentence, after in zip(texts, sentences, texts[2:], strict=False):
        if len(sentence.text) > LONGEST_RULE or _is_ruled_out(masked(sentence.text), masked(after)):
            continue
        rule = _marked_nearby(sentence, after) or _marked_itself(sentence, is_task, is_short)
        if not rule or len(rule.text) < SHORTEST_RULE or _is_introduced_as_temporary(sentence, before):
            continue
        rule = _standing_alone(rule, before, after)
        scope = scope_of(sentence.introduction)
        if scope not in rule.text:
            rule = replace(rule, text=f"{scope} {rule.text}")
        found.append(rule)
    return found


def _is_introduced_as_temporary(sentence: Sentence, before: str) -> bool:
    """By "For now:" above it, or "Just for today." before it."""
    if _FROM_NOW_ON.search(masked(sentence.text)):
        return False
    if ONLY_FOR_NOW.search(masked(before)) and is_temporary(masked(before)):
        return True
    return is_temporary(masked(sentence.introduction))


def is_taken_lightly(words: str, after: str) -> bool:
    """Whether a masked sentence is sarcastic, holds only for now, or is taken back by the next one."""
    reasons = (
        cues.SARCASM.search(words),
        is_temporary(words),
        cues.TEMPORARY.search(after) and ONLY_FOR_NOW.search(after),
        RETRACTION.search(after),
    )
    return any(reasons)


def _is_ruled_out(words: str, after: str) -> bool:
    is_lasting = cues.LASTING.search(words)
    reasons = (
        cues.QUESTION.search(words) and not POLITE_ORDER.search(words),
        is_taken_lightly(words, after),
        _GO_AND_BUILD.search(after) and not is_lasting,
        _ANNOUNCES_A_LIST.search(words),
        EXCEPTION.match(words),
        _KEEP_THAT.search(words),
    )
    return any(reasons)


def _marked_nearby(sentence: Sentence, after: str) -> RuleStatement | None:
    """By the heading of its list, or by a "Remember that." after it."""
    if sentence.may_be_output:
        return None
    heading = masked(sentence.heading)
    words = masked(sentence.text)
    is_rule_for_a_file = _LIST_FOR_A_FILE.search(heading) and _IS_A_NORM.search(words)
    if is_rule_for_a_file or _LIST_OF_RULES.search(heading):
        item = item_of(sentence)
        if item is None and sentence.continues_an_item:
            return None
        if item is None:
            return RuleStatement(f"{trimmed(sentence.heading)} {sentence.text}", "doubtful")
        return RuleStatement(trimmed(item), "lasting")
    is_one_job = _ONE_JOB.search(words) and not is_marked(words)
    if _KEEP_THAT.search(masked(after)) and not is_one_job:
        return RuleStatement(trimmed(sentence.text), "lasting")
    return None


def _marked_itself(sentence: Sentence, is_task: bool, is_short: bool) -> RuleStatement | None:
    if item_of(sentence) != sentence.text:
        return None
    words = masked(sentence.text)
    needs_explicit_mark = is_task or sentence.may_be_output
    for form in _FORMS:
        if needs_explicit_mark and not form.is_explicit:
            continue
        if form.needs_short_prompt and not is_short:
            continue
        start = form.start_in(words)
        if start is None:
            continue
        text = trimmed(_rule_from(sentence.text, start, form))
        if form.kind == "correction" and len(text) > _LONGEST_CORRECTION:
            return None
        return RuleStatement(text, form.kind)
    return None


def _rule_from(text: str, start: int, form: RuleForm) -> str:
    """What comes before the rule is left out, unless the rule would then say more than the user did."""
    lead = _OPENING.sub("", text[:start])
    if _IF.search(masked(lead)):
        return text
    if form.is_explicit or _REMINDER.search(masked(lead)) or not _CONDITION.search(masked(lead)):
        return text[start:]
    return text


def trimmed(rule: str) -> str:
    rule = _OPENING.sub("", rule)
    rule = _CLOSING.sub("", rule).strip(" ?")
    rule = _TASK_AFTER_HABIT.sub(r"\1", rule)
    inner = rule.strip(_QUOTATION_MARKS)
    if not set(inner) & set(_QUOTATION_MARKS):
        rule = inner
    first_word = rule.partition(" ")[0].replace("'", "")
    if first_word.isalpha():
        return rule[0].upper() + rule[1:]
    return rule


def _standing_alone(rule: RuleStatement, before: str, after: str) -> RuleStatement:
    """With the sentences that belong to it. It is doubtful if it points at something that is not there."""
    text = rule.text
    points_back = _POINTS_BACK.search(masked(text))
    if _DANGLING.search(masked(text)) or (points_back and not before):
        return RuleStatement(text, "doubtful")
    if points_back:
        text = f"{before[:LONGEST_RULE]} {text}"
    if EXCEPTION.search(masked(after)):
        text = f"{text} {after[:LONGEST_RULE]}"
    return RuleStatement(text, rule.kind)
