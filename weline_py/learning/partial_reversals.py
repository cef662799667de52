"""What is left of a rule when the user takes back one part of it."""

import re

from weline_py.learning.polarity import Polarity
from weline_py.words.keywords import concepts, has_chinese

# Only where a new order starts, so that each part can stand alone.
_NEXT_ORDER = re.compile(
    r"(?i)(?:[,;] (?:and |but )?| (?:and|but) )(?=(?:always|never|don'?t|do not)\b)"
    r"|[，；] ?(?=[^，；]{0,6}(?:不要|禁止|必须|别|用))"
)
_LISTS = re.compile(r"(?i)\b(?:and|or|nor)\b|[、和或]")


def untouched_orders(rule: str, changed: frozenset[str]) -> str:
    """Of "Always use pnpm, never edit the lockfile", when pnpm has `changed`: the second order."""
    orders = _NEXT_ORDER.split(rule)
    kept = [order for order in orders if not concepts(order) & changed]
    if len(kept) == len(orders):
        return ""
    comma = "，" if has_chinese(rule) else ", "
    rest = comma.join(kept)
    return rest[:1].upper() + rest[1:]


def lists_more(rule: str, lifted: frozenset[str]) -> bool:
    """As "Never use eval or exec" does, when eval is lifted. Such a list cannot be cut safely."""
    polarity = Polarity.of(rule)
    return bool(_LISTS.search(rule)) and not (polarity.pro | polarity.con) <= lifted
