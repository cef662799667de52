"""What a list's heading does to its items. "Never do these:" turns them round, and "In tests:" limits them."""

import re

from weline_py.learning.finding.cues import FROM_NOW_ON, FROM_NOW_ON_ZH, any_of
from weline_py.learning.finding.sentences import COLONS, Sentence, masked
from weline_py.words.keywords import has_chinese

_NOT = r"(?:never|don'?ts?|do not|(?:must|should) not|avoid|stop(?: doing)?)"
_NOT_ZH = "(?:不要|不准|不许|不得|不能|不可以?|禁止|严禁|避免|别)"
# The whole heading, or its last part, bans what follows.
_BANS_ITS_ITEMS = any_of(
    rf"(?:^|[:,] |\bthings (?:you|to) )\W*{_NOT}(?: ever)?(?: do)?(?: (?:any of )?(?:the following|these|this))?\W*$",
    r"^\W*(?:forbidden|prohibited|banned|not allowed)\W*$",
    rf"(?:{_NOT_ZH}(?:做|做的事情?|事项|(?:以下|下面)\S{{0,4}})|禁止|严禁|禁忌)[^\u4e00-\u9fff]*$",
)
_IS_NEGATIVE = any_of(rf"\b(?:{_NOT}|not|no|forbidden|prohibited|banned)\b", f"{_NOT_ZH}|禁")
# A whole sentence that does not point at the list only happens to stand before it.
_IS_ABOUT_SOMETHING_ELSE = any_of(
    r"^(?!.*(?:\b(?:these|this|those|following|below|things|list)\b|以下|下面|这些)).*[.。]$"
)
_IS_A_BAN = any_of(rf"^\W*(?:{_NOT}\b|no\b|{_NOT_ZH})")

# The heading of a list within a list has two parts, each with its colon.
_PART_OF_HEADING = re.compile(r"[^:：]+[:：]?")
# These hold for every rule of a project, so they limit none.
_EVERYWHERE = any_of(
    FROM_NOW_ON,
    FROM_NOW_ON_ZH,
    r"\b(?:in|for) (?:the )?future(?: reference)?|\bin mind\b|\bfor (?:you|me)\b",
    r"\b(?:in|for|within) (?:this|our|the|your) (?:repo|repository|project|code ?base|memory|rules)\b",
    r"(?:\bin )?(?:claude|agents?|gemini)\.md ?[里中]?",
)
_NAMES_A_CONDITION = any_of(
    r"\b(?:in|inside|for|on|under|within|outside|during|when|whenever|if|unless|before|after|while|only)\b",
    "如果|的时候|的话|时[，,：:]|[之交布][前后]|(?:目录|文件夹?)[下里中]",
)
_ONLY_INTRODUCES = any_of(
    r"\b(?:these|this|those|following|rules?|conventions?|things?|notes?|points?|remember|always|important|also|add"
    r"|feedback|changes|todo|next|please|ok|okay)\b",
    "以下|下面|如下|这些|这几|规则|规范|记住|切记|牢记|记忆|注意|要求|另外|还有|加|写[入到进]",
)
# In bytes. A heading this short is a label: "Python files", "前端".
_LONGEST_LABEL = 30


def item_of(sentence: Sentence) -> str | None:
    """In words that stand without the heading. None if that may or may not turn it round: "Rules (do not break):"."""
    item = item_under(sentence.heading, sentence.text)
    # In "- Use npm. Use pnpm instead.", only the first sentence is banned.
    if item != sentence.text and sentence.continues_an_item:
        return None
    return item


def item_under(heading: str, item: str) -> str | None:
    words = masked(heading)
    if not _IS_NEGATIVE.search(words) or _IS_A_BAN.search(masked(item)):
        return item
    if _IS_ABOUT_SOMETHING_ELSE.search(words) and not _BANS_ITS_ITEMS.search(words):
        return item
    if not _BANS_ITS_ITEMS.search(words):
        return None
    if has_chinese(heading):
        return f"禁止{item}"
    if item.partition(" ")[0].istitle():
        item = item[0].lower() + item[1:]
    return f"Never {item}"


def scope_of(heading: str) -> str:
    """The words of a heading that say where or when its items hold, with a colon. "" if it has none."""
    parts = [part.strip() for part in _PART_OF_HEADING.findall(heading)]
    scopes = []
    for part in filter(_is_a_scope, parts):
        if not part.endswith(COLONS):
            part += ":"
        scopes.append(part)
    return " ".join(scopes)


def _is_a_scope(part: str) -> bool:
    words = _EVERYWHERE.sub("", masked(part))
    if not re.search(r"\w", words) or part.endswith(tuple(".!?。！？")):
        return False
    is_label = len(part.encode()) <= _LONGEST_LABEL
    if _NAMES_A_CONDITION.search(words):
        return is_label or part.endswith(COLONS)
    return is_label and not _ONLY_INTRODUCES.search(words) and not _IS_NEGATIVE.search(words)
