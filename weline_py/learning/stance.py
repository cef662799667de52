"""What a rule is for and what it is against, so that a repeat and an opposite can be told."""

import re
from dataclasses import dataclass

from weline_py.learning.topics import are_rivals
from weline_py.words.keywords import concepts

_AGAINST = re.compile(
    r"(?i)\b(?:(?:must|should|do|does|can) ?not|don'?t|never|not|no longer|no more|no|stop|avoid|instead of|rather than"
    r"|(?<=\w )over)\b"
    r"|不要|不能|不许|不准|不得|不可以?|不允许|不用|不做|不写|不喜欢|而不是|而非|禁止|严禁|避免|(?<![分区识级类特性])别",
    re.ASCII,
)
_BANNED = re.compile(r"(?i)\b(?:is|are) (?:banned|forbidden|prohibited|not allowed)\b")
_CLAUSES = re.compile(r"(?:`[^`]*`|[.](?=\S)|[^,;:.，；：。—])+")
_CONDITION = re.compile(
    r"(?i)\b(?:in|inside|for|on|under|outside|before|after|when|whenever|without|unless|if|because|since)\b"
    r"|^[^，]{1,12}?(?:之前|之后|的时候|里|中(?![文间]))",
    re.ASCII,
)
_EMPTY_WORDS = concepts("prefer project repository code file future forward remember stick switch told said time run")


@dataclass(frozen=True)
class Stance:
    wanted: tuple[str, ...]  # Clauses, as they were written.
    unwanted: tuple[str, ...]
    pro: frozenset[str]
    con: frozenset[str]
    context: frozenset[str]
    order: tuple[str, ...]  # Its words for "before" and "after".

    @classmethod
    def of(cls, rule: str) -> "Stance":
        wanted, unwanted, context = [], [], set[str]()
        for clause in _CLAUSES.findall(rule):
            if banned := _BANNED.search(clause):
                unwanted.append(clause[: banned.start()])
            elif against := _AGAINST.search(clause):
                before = clause[: against.start()]
                # "Use X not Y" wants X; "tests must not Y" only says where Y is unwanted.
                if (
                    against[0].lower() in ("not", "instead of", "rather than", "over", "而不是", "而非")
                    or "用" in before
                ):
                    wanted.append(before)
                else:
                    context |= concepts(before)
                unwanted.append(clause[against.end() :])
            else:
                wanted.append(clause)
        (pro, one), (con, other) = _split(wanted), _split(unwanted)
        sides = (
            tuple(clause.strip() for clause in side if concepts(clause) - _EMPTY_WORDS) for side in (wanted, unwanted)
        )
        return cls(
            next(sides),
            next(sides),
            pro - con,
            con - pro,
            frozenset(context | one | other | (pro & con)) - _EMPTY_WORDS,
            tuple(re.findall(r"\b(?:before|after)\b|之前|之后", rule.lower())),
        )

    def repeats(self, other: "Stance", similarity: float) -> bool:
        if self.pro & other.con or self.con & other.pro:
            return False
        same_sides = bool(self.pro or self.con) and (self.pro, self.con) == (other.pro, other.con)
        is_near = (same_sides and self.context == other.context) or _share(
            self._signed(), other._signed()
        ) >= similarity
        return is_near and not self.opposes(other, 1)

    def opposes(self, other: "Stance", similarity: float) -> bool:
        if (
            self.context
            and other.context
            and _share(self.context, other.context) < 0.5
            and self.pro != other.pro
            and not self.order
        ):
            return False
        is_reversed = max(_share(self.pro, other.con), _share(self.con, other.pro)) >= similarity
        is_reordered = (
            bool(self.order) and self.order == other.order and (self.pro, self.context) == (other.context, other.pro)
        )
        return is_reversed or is_reordered or are_rivals(self.pro | self.context, other.pro | other.context)

    def _signed(self) -> frozenset[str]:
        return self.pro | {f"-{term}" for term in self.con} | {f"@{term}" for term in self.context}


def _split(clauses: list[str]) -> tuple[frozenset[str], frozenset[str]]:
    """What the clauses are about, and under which conditions."""
    heart, conditions = set[str](), set[str]()
    for clause in clauses:
        found = _CONDITION.search(clause)
        if found and not found[0].isascii():
            conditions |= concepts(found[0])
            heart |= concepts(clause[found.end() :])
        else:
            heart |= concepts(clause[: found.start()] if found else clause)
            conditions |= concepts(clause[found.start() :] if found else "")
    return frozenset(heart) - _EMPTY_WORDS, frozenset(conditions)


def _share(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / (len(first | second) or 1)
