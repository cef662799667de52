"""What a rule is for and what it is against, so that a repeat and an opposite can be told."""

import re
from dataclasses import dataclass

from weline_py.learning.topics import are_rivals, choices_in, job_terms, pick_differently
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
    r"|^[^，]{1,12}?(?:之前|之后|的时候|里|中(?![文间])|(?<![目提当以])前(?![端缀面])|时(?![间区候]))",
    re.ASCII,
)
_IN_GENERAL = re.compile(r"(?i)\b(?:in general|generally|as a (?:general )?rule)\b")
_IF_ZH = re.compile("^(?:如果|假如|要是)|的话$")
_REASON = re.compile(r"(?i)\b(?:because|since)\b.*")
_ORDER_WORDS = {"before": "before", "after": "after", "之前": "before", "之后": "after"}
_EMPTY_WORDS = concepts("prefer project repository code file future forward remember stick switch told said time run")
_EMPTY_WORDS |= concepts("actually anymore longer circumstances case reason moved migrated 改用 换用 改成 换成")


@dataclass(frozen=True)
class Polarity:
    wanted: tuple[str, ...]  # Clauses, as they were written.
    unwanted: tuple[str, ...]
    pro: frozenset[str]
    con: frozenset[str]
    context: frozenset[str]
    order: tuple[str, ...]  # Its words for "before" and "after".
    scope: frozenset[str]  # The context without reasons: where and when it holds.
    is_unless: bool  # Its condition is an exception, as in "without asking".

    @classmethod
    def of(cls, rule: str) -> "Polarity":
        wanted = []
        unwanted = []
        context: set[str] = set()
        conditions: set[str] = set()
        for clause in _CLAUSES.findall(_IN_GENERAL.sub("", rule)):
            if _IF_ZH.search(clause):
                conditions |= concepts(clause)
            elif banned := _BANNED.search(clause):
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
        pro, wanted_conditions = _split(wanted)
        con, unwanted_conditions = _split(unwanted)
        sides = (
            tuple(clause.strip() for clause in side if concepts(clause) - _EMPTY_WORDS) for side in (wanted, unwanted)
        )
        return cls(
            next(sides),
            next(sides),
            pro - con,
            con - pro,
            frozenset(context | conditions | wanted_conditions | unwanted_conditions | (pro & con)) - _EMPTY_WORDS,
            tuple(_ORDER_WORDS[word] for word in re.findall(r"\b(?:before|after)\b|之前|之后", rule.lower())),
            (_split(_without_reasons([*wanted, *unwanted]))[1] | conditions) - _EMPTY_WORDS,
            bool(re.search(r"\b(?:without|unless)\b|除非|未经", rule.lower())),
        )

    def repeats(self, other: "Polarity", similarity: float) -> bool:
        is_other_time = bool(self.order and other.order) and self.order[0] != other.order[0]
        if self.pro & other.con or self.con & other.pro or is_other_time:
            return False
        same_sides = bool(self.pro or self.con) and (self.pro, self.con) == (other.pro, other.con)
        is_near = (same_sides and self.context == other.context) or _share(
            self._signed(), other._signed()
        ) >= similarity
        return is_near and not self.opposes(other, 1)

    def narrows(self, other: "Polarity") -> bool:
        """Whether it only makes an exception: "never run pytest in parallel", after "always use pytest"."""
        theirs = other.pro | other.con | other.context
        own = self.scope
        if self.con & other.pro:
            own |= self.con
        return bool({term for term in own if not term.isdigit()} - theirs - job_terms(own | self.pro, theirs))

    def opposes(self, other: "Polarity", similarity: float) -> bool:
        if self._is_other_case(other):
            return False
        is_same_case = bool(self.context) and self.context == other.context
        if is_same_case and (set() < self.con <= other.pro or set() < other.con <= self.pro):
            return True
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

    def replaces(self, other: "Polarity", is_switch: bool = False, dropped: frozenset[str] = frozenset()) -> bool:
        """Looser than `opposes`, for a sentence that says that something has changed.

        With `is_switch` it says so outright, and may name what is `dropped`.
        """
        own = self.pro | self.context
        theirs = other.pro | other.context
        job = job_terms(own | self.con, theirs | other.con)
        own_scope = own - job
        their_scope = theirs - job
        is_elsewhere = self.context - job and other.context - job and not own_scope & their_scope
        if is_elsewhere or self._is_other_case(other) or self.repeats(other, 1):
            return False
        if dropped and dropped <= theirs:
            return True
        if choices_in(self.con & other.pro) or choices_in(self.pro & other.con):
            return not self.narrows(other)
        # "Single quotes in SQL" is an exception to "double quotes", and does not replace it.
        is_as_wide = own_scope <= their_scope
        if pick_differently(own - dropped, theirs):
            return is_as_wide or (is_switch and (not their_scope or bool(own_scope & their_scope)))
        if not is_switch or (self.con and self.narrows(other)):
            return False
        is_banned_now = bool(self.con) and self.con <= theirs
        is_allowed_now = bool(self.pro) and self.pro <= other.con
        is_same_job = bool(self.context) and _share(self.context, other.context) >= 0.5 and not self.pro & other.pro
        return is_banned_now or is_allowed_now or is_same_job or _differ_in_a_number(own, theirs)

    def _is_other_case(self, other: "Polarity") -> bool:
        """ "Not without a review" agrees with "after a review"."""
        return bool(self.context and other.context) and self.is_unless != other.is_unless

    def _signed(self) -> frozenset[str]:
        return self.pro | {f"-{term}" for term in self.con} | {f"@{term}" for term in self.context}


def _split(clauses: list[str]) -> tuple[frozenset[str], frozenset[str]]:
    """What the clauses are about, and under which conditions."""
    subject: set[str] = set()
    conditions: set[str] = set()
    for clause in clauses:
        found = _CONDITION.search(clause)
        if not found:
            subject |= concepts(clause)
        elif not found[0].isascii():
            conditions |= concepts(found[0])
            subject |= concepts(clause[found.end() :])
        else:
            subject |= concepts(clause[: found.start()])
            conditions |= concepts(clause[found.start() :])
    return frozenset(subject) - _EMPTY_WORDS, frozenset(conditions)


def _without_reasons(clauses: list[str]) -> list[str]:
    return [_REASON.sub("", clause) for clause in clauses]


def _differ_in_a_number(first: frozenset[str], second: frozenset[str]) -> bool:
    own = {term for term in first if term.isdigit()}
    theirs = {term for term in second if term.isdigit()}
    return bool(own and theirs and own != theirs and (first - own) & (second - theirs))


def _share(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / (len(first | second) or 1)
