"""The words by which a sentence may be meant to last. One that has none is no rule; most that have one are none either.

Patterns see a sentence in lower case and simplified Chinese, with its quotations masked.
"""

import re

from weline_py.learning.finding.cues import FROM_NOW_ON, FROM_NOW_ON_ZH, any_of

MARKS: dict[str, re.Pattern[str]] = {
    "from now on": any_of(FROM_NOW_ON, r"\bfrom now\b|until+ further notice", FROM_NOW_ON_ZH),
    "later": any_of(r"\bfuture\b|\bnext time\b|\bany ?more\b|\bever\b", "下次|后续|之后|未来|不再|别再|不要再"),
    "always": any_of(r"\bal+wa?ys\b|\bat all times\b|\bby default\b", "一律|永远|始终|总是|统一|务必|随时|尽量|优先"),
    "never": any_of(r"\bnever\b|\bunder no circ|\bnot allowed\b|\bforbid", "禁止|严禁|不准|不许|不允许|绝不|绝对不"),
    "remember": any_of(r"\bremem?e?b\w*|\bin mind\b|\b(?:don'?t|do not) forget\b", "记住|切记|牢记|谨记|记得|记一下"),
    "each time": any_of(
        r"\bwhen ?ever\b|\b(?:every|each|any) ?time\b|\b(?:before|after) (?:every|each|any)\b|\bas (?:we|you) go\b",
        r"\b(?:when|before|after) you\b|\bwhen (?:i ask|i say|writing|making|creating|adding|working|committing)\b",
        "每一?次|每当|凡是|只要|任何",
    ),
    "rule": any_of(
        r"\brules?\b|\bconventions?\b|\bpolicy\b|\bmemory\b|\bmemori[sz]e\b|(?:claude|agents?|gemini)\.md\b",
        r"\b(?:copilot|claude|agent|your)[- ]instructions?\b",
        "规则|规范|准则|约定|规矩|原则|记忆|偏好|习惯",
    ),
    "we use": any_of(
        r"\bwe(?:'re| are)? (?:only |don'?t |do not |not )?(?:us(?:e|ing)|prefer|follow)\b|\bi (?:\w+ )?prefer\b",
        r"\b(?:this|our) (?:repo|repository|project|code ?base|workspace)\b.*\b(?:uses?|should|must)\b",
        r"\buse\b.*\b(?:this|our) (?:repo|repository|project|code ?base|workspace)\b",
        "(?:我们|咱们|项目)[里中]?(?:都|只|是|不)?(?:用|使用|采用)",
    ),
    "unasked": any_of(
        r"\bunless (?:i|\w+ly|told|asked)\b|\bwithout (?:asking|my|me|permission|approval)\b|\bi (?:\w+ )?told you\b",
        r"\byou keep\b|\bstop \w+ing\b|\bhow many times\b",
        "除非|未经|经过我|说过|多少[遍次]",
    ),
}
# Too common in requests to count for the review queue.
_WEAK_MARKS = any_of(
    r"\b(?:all|every|each|any) (?:of )?(?:your |my |our |new )?(?:\w+ )?"
    r"(?:commit|change|script|test|response|repl(?:y|ie)|answer|pr|edit|task|session)s?\b",
    r"\b(?:in|for|within|across|throughout) (?:this|our|the (?:whole|entire)) "
    r"(?:repo|repository|code ?base|workspace)\b",
    r"\byou shall\b|\b(?:where|when) possible\b|\bas much as possible\b|\bin general\b|\bgenerally\b|\bmy preference\b",
    r"\b(?:all the time|constantly|consistently|in every case|throughout|each and every|standardi[sz]e)\b",
    "一般|通常|默认|必须|这类|类似的|(?:本|这个)(?:项目|仓库)[里中内]?[^，,]{0,4}(?:使用|采用)",
)


def is_marked(words: str) -> bool:
    """Whether a masked sentence has any word by which it may be meant to last."""
    return bool(marks_in(words) or _WEAK_MARKS.search(words))


def marks_in(words: str) -> list[str]:
    return [name for name, pattern in MARKS.items() if pattern.search(words)]
