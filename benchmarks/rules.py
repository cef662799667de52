"""What the provider `none` learns from turns that people typed, through the real inbox, store, worker and gates.

python -m benchmarks.chats.corpus --clones DIR --output TURNS --split tune
python -m benchmarks.rules TURNS [--errors] [--model FOLDER] [--quotes FILE]

Each file of turns is reported by itself. A lesson is right if it overlaps a rule's label in a turn that it cites.
chats/labelling.md describes the labels.

With --model the provider is `codex`, and FOLDER stands for its model. The first run writes each request there as
NAME.request. Have a model answer each in NAME.answer, in the shape of FOLDER/schema.json, and run it again.

With --quotes an agent also calls `record_experience`. FILE has its calls, one JSON object a line: turn, content, quote.
With --only-reminded it makes only the calls of those turns in which the hook reminds it of the tool.
"""

import argparse
import hashlib
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby
from pathlib import Path

from weline_py.config.settings import AnalysisSettings, KnowledgeSettings, LearningSkillSettings, Settings
from weline_py.errors import WelineError
from weline_py.learning.finding.reminder import may_state_a_rule
from weline_py.learning.finding.reversals import reversals_in
from weline_py.learning.inbox import Origin
from weline_py.learning.providers import codex
from weline_py.learning.records import Actor
from weline_py.learning.service.context import open_learning
from weline_py.learning.service.recording import NewLesson, record
from weline_py.learning.store import Store, evidence, lessons, open_store
from weline_py.redaction import redact
from weline_py.words.keywords import has_chinese
from weline_py.worker.loop import drain

LABELS = Path(__file__).with_name("data") / "chat-labels.jsonl"
MOST_JOBS = 100
WITHOUT_SKILLS = KnowledgeSettings(LearningSkillSettings(enabled=False))


@dataclass(frozen=True)
class Label:
    kind: str  # clear, implied, pasted or reversal.
    start: int
    end: int


@dataclass(frozen=True)
class Turn:
    id: str
    repo: str
    session: str
    text: str
    labels: tuple[Label, ...]

    def labelled(self, *kinds: str) -> list[Label]:
        return [label for label in self.labels if label.kind in kinds]

    def quote(self, label: Label) -> str:
        return " ".join(self.text[label.start : label.end].split())


@dataclass(frozen=True)
class Citation:
    turn: Turn
    words: str
    speech: str  # How they were recognised: lasting, correction, doubtful or change.

    def labels(self, *kinds: str) -> list[Label]:
        """Those of its turn that the words overlap. The finder trims and masks, so they may not stand there whole."""
        matcher = SequenceMatcher(None, self.turn.text, self.words, autojunk=False)
        start, _, size = matcher.find_longest_match()
        return [label for label in self.turn.labelled(*kinds) if label.start < start + size and start < label.end]


@dataclass(frozen=True)
class Learned:
    rule: str
    was_validated: bool  # At any time: a rule that was replaced later was served until then.
    is_retired: bool
    citations: tuple[Citation, ...]

    @property
    def is_right(self) -> bool:
        return any(citation.labels("clear", "implied", "pasted") for citation in self.citations)

    @property
    def was_doubtful(self) -> bool:
        return self.was_validated and all(one.speech in ("correction", "doubtful") for one in self.citations)


def read_turns(path: Path) -> list[Turn]:
    labels = defaultdict(list)
    for row in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        labels[row["id"]].append(Label(row["label"], row["start"], row["end"]))
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [Turn(row["id"], row["repo"], row["session"], row["text"], tuple(labels[row["id"]])) for row in rows]


def answer_from(folder: Path, _: object, prompt: str, schema: object) -> str:
    name = hashlib.sha256(prompt.encode()).hexdigest()[:12]
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / f"{name}.request").write_text(prompt, "utf-8")
    answer = folder / f"{name}.answer"
    if not answer.exists():
        raise WelineError("MODEL_FAILED", "It has no answer yet.")
    return answer.read_text("utf-8")


def read_quotes(path: Path | None) -> dict[str, list[NewLesson]]:
    quotes = defaultdict(list)
    lines = path.read_text("utf-8").splitlines() if path else []
    for call in map(json.loads, lines):
        quotes[call["turn"]].append(NewLesson(call["content"], quote=call["quote"]))
    return quotes


def record_as_agent(settings: Settings, origin: Origin, new: NewLesson) -> None:
    actor = Actor(origin.agent, session=origin.session, turn=origin.turn)
    with open_learning(settings, actor) as learning, suppress(WelineError):
        project = learning.store.column("SELECT project FROM sessions")[0]
        record(replace(learning, project=project, root=origin.root), new)


def learn(turns: Iterable[Turn], analysis: AnalysisSettings, quotes: dict[str, list[NewLesson]]) -> list[Learned]:
    """From one repository. The store is read after each session, since the review queue drops its oldest lessons."""
    learned: dict[str, Learned] = {}
    by_event: dict[str, Turn] = {}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        root.mkdir()
        settings = Settings(data_dir=Path(folder, "data"), analysis=analysis, knowledge=WITHOUT_SKILLS)
        for session, own_turns in groupby(turns, lambda turn: turn.session):
            for turn in own_turns:
                origin = Origin("project", str(root), "codex", session, turn.id)
                event_id = origin.post(settings.data_dir, "user_prompt", "user", turn.id, redact(turn.text))
                by_event[event_id] = turn
                for new in quotes.get(turn.id, []):
                    record_as_agent(settings, origin, new)
            origin.post(settings.data_dir, "stop", "host", origin.turn)
            for done in drain(settings, MOST_JOBS):
                if done.failed:
                    raise SystemExit(f"The session {session} was not analysed: {done.note}")
            with open_store(settings.data_dir) as store:
                for lesson_id in store.column("SELECT id FROM lessons"):
                    learned[lesson_id] = _learned(store, lesson_id, by_event)
    return list(learned.values())


def _learned(store: Store, lesson_id: str, by_event: dict[str, Turn]) -> Learned:
    lesson = lessons.require(store, lesson_id, None)
    statuses = store.column("SELECT status FROM versions WHERE lesson = ?", lesson_id)
    citations = []
    for word in filter(lambda one: one.is_users_word, evidence.cited_by(store, lesson_id)):
        citations += [Citation(by_event[event_id], word.claim, word.data["speech"]) for event_id in word.event_ids]
    return Learned(lesson.rule, "validated" in statuses, lesson.status == "deprecated", tuple(citations))


def clear_rules(turns: list[Turn], citations: list[Citation], *more_kinds: str) -> dict[tuple[str, str], bool]:
    """By repository and wording: whether one of the citations holds it. A turn that was pasted again counts once."""
    kinds = ("clear", *more_kinds)
    rules = {(turn.repo, turn.quote(label)): False for turn in turns for label in turn.labelled(*kinds)}
    for citation in citations:
        for label in citation.labels(*kinds):
            rule = (citation.turn.repo, citation.turn.quote(label))
            if rule in rules:
                rules[rule] = True
    return rules


def report(title: str, turns: list[Turn], learned: list[Learned]) -> None:
    validated = [lesson for lesson in learned if lesson.was_validated]
    queued = [lesson for lesson in learned if not lesson.was_validated]
    repeated = [lesson for lesson in learned if lesson.was_doubtful]
    rules = clear_rules(turns, _validated_citations(learned))
    with_pasted = clear_rules(turns, _validated_citations(learned), "pasted")
    noticed = clear_rules(turns, [citation for lesson in learned for citation in lesson.citations])
    stating_turns = {}
    for turn in turns:
        if labels := turn.labelled("clear"):
            stating_turns[turn.repo, turn.text] = any(rules[turn.repo, turn.quote(label)] for label in labels)
    retired = sum(lesson.is_retired for lesson in learned)
    reversals = sum(bool(turn.labelled("reversal")) for turn in turns)
    print(f"{title}: {len(turns)} turns from {len({turn.repo for turn in turns})} repositories")
    print(f"  validated lessons that are right  {_share(lesson.is_right for lesson in validated)}")
    print(f"    of them, at first doubtful      {_share(lesson.is_right for lesson in repeated)}")
    print(f"  queued lessons that are right     {_share(lesson.is_right for lesson in queued)}")
    print(f"  clear rules found                 {_share(rules.values())}")
    print(f"    or in the review queue          {_share(noticed.values())}")
    print(f"    with those of pasted documents  {_share(with_pasted.values())}")
    print(f"  their turns with a rule found     {_share(stating_turns.values())}")
    print(f"  lessons in 100 turns              {100 * len(learned) / max(len(turns), 1):.2f}")
    print(f"  rules retired or replaced         {retired} ({reversals} turns are labelled as reversals)")


def report_errors(turns: list[Turn], learned: list[Learned]) -> None:
    for lesson in filter(lambda one: one.citations, learned):
        turn_id = lesson.citations[0].turn.id
        if lesson.was_validated and not lesson.is_right:
            print(f"wrongly validated [{turn_id}] {lesson.rule}")
        if lesson.is_retired:
            print(f"retired [{turn_id}] {lesson.rule}")
    for (repo, rule), is_found in clear_rules(turns, _validated_citations(learned)).items():
        if not is_found:
            print(f"missed [{repo}] {rule}")
    for turn in turns:
        reversals = reversals_in(turn.text)
        labels = turn.labelled("reversal")
        if labels and not reversals:
            print(f"missed reversal [{turn.id}] {turn.quote(labels[0])}")
        if not labels:
            for reversal in reversals:
                print(f"unlabelled {reversal.kind} [{turn.id}] {reversal.text}")


def _validated_citations(learned: list[Learned]) -> list[Citation]:
    return [citation for lesson in learned if lesson.was_validated for citation in lesson.citations]


def _share(outcomes: Iterable[bool]) -> str:
    counted = list(outcomes)
    if not counted:
        return "0/0"
    return f"{sum(counted)}/{len(counted)} ({sum(counted) / len(counted):.0%})"


def _language_of(turn: Turn) -> str:
    return "Chinese" if has_chinese(turn.text) else "English"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("splits", type=Path, nargs="+", metavar="TURNS")
    parser.add_argument("--errors", action="store_true", help="list the wrong lessons, missed rules and reversals")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="a model's requests and answers")
    parser.add_argument("--quotes", type=Path, metavar="FILE", help="the rules that an agent records")
    parser.add_argument("--only-reminded", action="store_true", help="drop its calls in turns without a reminder")
    options = parser.parse_args()
    quotes = read_quotes(options.quotes)
    analysis = AnalysisSettings(provider="none")
    if options.model:
        options.model.mkdir(exist_ok=True)
        codex.ask = partial(answer_from, options.model)
        # A repository's chats of many days are replayed in a minute.
        analysis = AnalysisSettings(provider="codex", max_calls_per_day=1000)
    for path in options.splits:
        turns = read_turns(path)
        if options.only_reminded:
            for turn in turns:
                if turn.id in quotes and not may_state_a_rule(redact(turn.text)):
                    del quotes[turn.id]
        learned = []
        for _, own_turns in groupby(turns, lambda turn: turn.repo):
            learned += learn(own_turns, analysis, quotes)
        report(path.stem, turns, learned)
        for language in ("English", "Chinese"):
            spoken = [turn for turn in turns if _language_of(turn) == language]
            cited = [lesson for lesson in learned if lesson.citations]
            own_lessons = [lesson for lesson in cited if _language_of(lesson.citations[0].turn) == language]
            report(f"{path.stem}, {language}", spoken, own_lessons)
        if options.errors:
            report_errors(turns, learned)


if __name__ == "__main__":
    main()
