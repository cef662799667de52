"""Retire or replace the rules that the user has taken back."""

from dataclasses import replace

from weline_py.learning.finding.reversals import Reversal
from weline_py.learning.finding.rule_lessons import LASTING, draft_of, word_of
from weline_py.learning.intake import Intake
from weline_py.learning.partial_reversals import lists_more, untouched_orders
from weline_py.learning.polarity import Polarity
from weline_py.learning.records import DAY, FINAL, PENDING, RULE_KINDS, SERVED, Event, Lesson
from weline_py.learning.store import Store, evidence, lessons, notices, rules
from weline_py.learning.store.filters import Filter
from weline_py.words.keywords import concepts

_LIVE = (*SERVED, "contested")
_FORGOTTEN = "The user took it back."


class Reverser:
    """For one prompt, after the rules that it states were taken in. Call it inside `store.change()`."""

    def __init__(self, store: Store, intake: Intake, prompt: Event) -> None:
        self._store = store
        self._intake = intake
        self._prompt = prompt
        self._project = prompt.project

    def apply(self, reversal: Reversal, contradicted_in: str = "") -> None:
        """`contradicted_in` is the line of a rule file that speaks against the new rule."""
        if reversal.kind in ("switch", "restatement"):
            self._replace(reversal, contradicted_in)
        elif reversal.kind == "forget":
            self._forget(reversal)
        else:
            for lesson in self._earlier(reversal.subject):
                if _is_lifted(lesson, reversal):
                    self._lift(lesson, reversal)

    def _lift(self, lesson: Lesson, reversal: Reversal) -> None:
        lifted = concepts(reversal.subject)
        rest = untouched_orders(lesson.rule, lifted)
        is_partial = not lifted <= concepts(lesson.rule) or (not rest and lists_more(lesson.rule, lifted))
        if reversal.kind == "leave" or is_partial:
            notices.add(self._store, self._project, "still_served", lesson.id)
            return
        self._retire([lesson])
        self._intake.keep_rest(lesson, rest)

    def _replace(self, reversal: Reversal, contradicted_in: str) -> None:
        polarity = Polarity.of(reversal.text)
        is_switch = reversal.kind == "switch"
        dropped = concepts(reversal.subject)
        earlier = self._earlier(reversal.text)
        losers = [one for one in earlier if polarity.replaces(Polarity.of(one.rule), is_switch, dropped)]
        if not losers:
            return
        winner = self._lesson_for(reversal, contradicted_in)
        if winner.status not in SERVED:
            return
        for loser in losers:
            loser = lessons.require(self._store, loser.id, None)
            if loser.id != winner.id and loser.status in _LIVE:
                self._intake.replace_rule(loser, winner)
                notices.add(self._store, self._project, "learned", winner.id)

    def _lesson_for(self, reversal: Reversal, contradicted_in: str) -> Lesson:
        """What changes a standing rule is meant to last, even if its own words do not say so."""
        said = concepts(reversal.text)
        found = next(
            (one for one in self._own() if said & concepts(one.rule) and one.status in (*_LIVE, *PENDING)), None
        )
        if found and found.status in SERVED:
            return found
        word = word_of(self._prompt, found.rule if found else reversal.text, LASTING, "change")
        evidence.add(self._store, word)
        if found:
            evidence.cite(self._store, found.id, [word.id])
            return self._intake.judge(found)
        draft = draft_of(word)
        lesson = replace(draft.lesson, project=self._project, agent=word.agent, contradicted_in=contradicted_in)
        return self._intake.admit(replace(draft, lesson=lesson))

    def _forget(self, reversal: Reversal) -> None:
        if lessons.is_id(reversal.subject):
            named = lessons.find(self._store, reversal.subject)
            meant = []
            if named and named.scope == "project" and self._may_end(named):
                meant = [named]
        elif concepts(reversal.subject):
            meant = self._about(reversal.subject)
        elif any(lessons.replaced_by(self._store, one) for one in self._own()):
            return  # "Forget that rule: use X" has named it by its successor.
        elif len(concepts(reversal.before)) > 1:
            # It may as well be a rule of a linter or a firewall.
            meant = [one for one in self._earlier(reversal.before) if _is_described(one, reversal.before)]
        else:
            meant = self._latest()
        if len(meant) == 1:
            self._retire(meant)
        elif meant or (not concepts(reversal.subject) and self._newest()):
            notices.add(self._store, self._project, "unclear_forget")

    def _about(self, subject: str) -> list[Lesson]:
        """The rules that have the most of the subject's words, and more than half of them."""
        words = concepts(subject)
        shared = [(len(words & concepts(one.rule)), one) for one in self._earlier(subject)]
        best = max((count for count, _ in shared), default=0)
        return [one for count, one in shared if count == best and 2 * count > len(words)]

    def _latest(self) -> list[Lesson]:
        """What "that rule" may mean: the last of this session, or else the one that was just learned."""
        stated = rules.last_stated_in(self._store, self._project, self._prompt.session, self._prompt.at)
        if stated:
            return list(filter(self._may_end, stated))
        return [one for one in self._newest() if self._intake.last_word_on(one) > self._prompt.at - DAY]

    def _newest(self) -> list[Lesson]:
        newest = lessons.newest_first(self._store, Filter(self._project, "project", kinds=RULE_KINDS), 20)
        return list(filter(self._may_end, newest))

    def _retire(self, ended: list[Lesson]) -> None:
        for lesson in ended:
            self._intake.retire(lessons.require(self._store, lesson.id, None), _FORGOTTEN)
            notices.add(self._store, self._project, "retired", lesson.id)

    def _earlier(self, text: str) -> list[Lesson]:
        near = self._intake.comparison.near(self._project, text, _LIVE)
        return [one for one in near if not one.program and self._may_end(one)]

    def _may_end(self, lesson: Lesson) -> bool:
        """Only a rule of this project, and only if the user has not said it since."""
        if lesson.project != self._project or lesson.status in FINAL:
            return False
        return self._intake.last_word_on(lesson) < self._prompt.at

    def _own(self) -> list[Lesson]:
        return lessons.citing_event(self._store, self._project, self._prompt.id)


def _is_described(rule: Lesson, sentence: str) -> bool:
    words = concepts(rule.rule)
    shared = words & concepts(sentence)
    return len(shared) > 1 and 2 * len(shared) > len(words)


def _is_lifted(rule: Lesson, reversal: Reversal) -> bool:
    """A duty that is "no longer needed", or a ban on what is "allowed from now on"."""
    polarity = Polarity.of(rule.rule)
    side = polarity.con if reversal.kind != "release" else polarity.pro
    words = concepts(reversal.subject)
    is_within_rule = 2 * len(words & concepts(rule.rule)) >= len(words)
    return is_within_rule and 2 * len(words & side) >= len(side) > 0
