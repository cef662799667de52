"""An item under "Never do these:" says the opposite of its own words."""

from weline_py.learning.finding.cues import any_of
from weline_py.learning.finding.sentences import masked
from weline_py.words.keywords import has_chinese

_NOT = r"(?:never|don'?ts?|do not|(?:must|should) not|avoid)"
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
# It says where or when its items hold: "In tests/:", "When you release:".
_LIMITS_ITS_ITEMS = any_of(
    r"^(?:in|inside|for|on|under|within|outside|during|when|whenever|if|unless|before|after|while)\b.*:$",
    r"(?:如果.*|的时候|的话|时|[之交布][前后]|目录[下里中]|文件夹[下里中])[：:]$",
)
_IS_A_BAN = any_of(rf"^\W*(?:{_NOT}\b|no\b|{_NOT_ZH})")


def limits_its_items(heading: str) -> bool:
    return bool(_LIMITS_ITS_ITEMS.search(masked(heading)))


def item_under(heading: str, item: str) -> str | None:
    """In words that stand without the heading. None if that may or may not turn it round: "Rules (do not break):"."""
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
