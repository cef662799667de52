"""Lessons as a file, with their history and evidence. What a file brings is a claim until it is approved."""

import time
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from weline_py.config import Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.learning import export_format
from weline_py.learning.comparison import LessonComparison
from weline_py.learning.export_format import Export, Item
from weline_py.learning.inbox import digest, evidence_id
from weline_py.learning.records import FINAL, FIRST_MOMENT, LAST_MOMENT, Actor, Evidence, Lesson, LessonRevision, iso
from weline_py.learning.store import Store, evidence, lessons, strategies
from weline_py.learning.store.filters import Filter
from weline_py.learning.strategies import Strategies
from weline_py.redaction import redact

_IDS = ("id", "project", "session", "turn", "signature", "supersedes", "superseded_by")
R = TypeVar("R", export_format.Lesson, export_format.Revision, Evidence)


@dataclass(frozen=True)
class ImportDecision:
    """What an import would do with one item."""

    item: Item
    verdict: Literal["new", "conflict", "duplicate"]
    other: str = ""  # The lesson that it repeats or opposes.


def export(store: Store, project: str, scope: str) -> Export:
    def item(lesson_id: str) -> Item:
        history = [
            export_format.Revision(one.actor, one.reason, export_format.Lesson.of_record(one.lesson))
            for one in lessons.history(store, lesson_id)
        ]
        own = [one for one in evidence.cited_by(store, lesson_id) if one.project == project]
        strategy = strategies.find(store, lesson_id)
        return Item(history=history, evidence=own, strategy=list(strategy.commands) if strategy else [])

    items = [item(lesson.id) for lesson in lessons.oldest_first(store, Filter(project, scope, ()))]
    return Export(schema_version="memory-export.v1", exported_at=iso(time.time()), experiences=items)


def parse(document: object) -> list[Item]:
    try:
        items = Export.model_validate(document).experiences
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "The file"
        advice = "Give a file from `learningctl memory export`; one from a newer Weline needs an upgrade."
        raise WelineError(ErrorCode.VALIDATION_FAILED, f"{place}: {problem['msg']}. {advice}") from None
    if len({item.lesson.id for item in items}) < len(items) or not all(item.lesson.rule.strip() for item in items):
        raise WelineError(ErrorCode.VALIDATION_FAILED, "Each lesson in the file needs a rule, and an id of its own.")
    return [
        Item(
            history=list(map(_cleaned, item.history)),
            evidence=list(map(_cleaned, item.evidence)),
            strategy=list(map(redact, item.strategy)),
        )
        for item in items
    ]


class LessonImport:
    def __init__(self, store: Store, settings: Settings, project: str, actor: Actor, items: list[Item]) -> None:
        self._store = store
        self._project = project
        self._actor = actor
        self._comparison = LessonComparison(store, settings.analysis.automatic_learning)
        self._strategies = Strategies(store, settings, project, actor)
        self._ids = {item.lesson.id: self._free_id(item.lesson.id) for item in items}
        self.entries = list(map(self._judge, items))

    @property
    def preview_id(self) -> str:
        """Differs for another file, another project, or other conflicts."""
        return digest(self._project, self.entries)

    def carry_out(self) -> None:
        """Inside the `store.change()` in which this was made. No lesson that is there changes."""
        for entry in self.entries:
            if entry.verdict != "duplicate":
                self._add(entry.item)

    def _add(self, item: Item) -> None:
        for version, revision in enumerate(item.history, 1):
            lesson = replace(self._moved(revision.lesson), id=self._ids[item.lesson.id], version=version)
            lessons.put(self._store, LessonRevision(revision.actor, revision.reason, lesson))
        if lesson.status not in FINAL:
            lesson = replace(lesson, status="candidate", needs_person=True, wait="imported", confidence=0.5)
        lesson = lessons.save(self._store, replace(lesson, scope="project"), self._actor, "Imported.")
        if item.strategy:
            self._strategies.adopt(lesson, item.strategy)
        for one in item.evidence:
            key = evidence_id(self._project, one)
            evidence.add(
                self._store, replace(one, id=key, project=self._project, verified=False, signature="", data={})
            )
            evidence.cite(self._store, lesson.id, [key])

    def _judge(self, item: Item) -> ImportDecision:
        lesson = self._moved(item.lesson)
        if same := lessons.find(self._store, lesson.id):
            return ImportDecision(item, "duplicate", same.id)
        if lesson.status in FINAL:
            return ImportDecision(item, "new")
        if twin := self._comparison.twin_of(lesson):
            return ImportDecision(item, "duplicate", twin.id)
        if opponents := self._comparison.opponents_of(lesson):
            return ImportDecision(item, "conflict", opponents[0].id)
        return ImportDecision(item, "new")

    def _free_id(self, wanted: str) -> str:
        """Its own, unless that is malformed, or another project in this store has it."""
        holder = lessons.find(self._store, wanted)
        is_free = lessons.is_id(wanted) and (
            holder is None or holder.project == self._project or holder.scope == "global"
        )
        return wanted if is_free else f"exp-{digest(self._project, wanted)[:12]}"

    def _moved(self, exported: export_format.Lesson) -> Lesson:
        """It can supersede only a lesson of the same file."""
        lesson = exported.as_record()
        links: dict[str, Any] = {
            name: self._ids.get(getattr(lesson, name), "") for name in ("id", "supersedes", "superseded_by")
        }
        program = lesson.program if lesson.fingerprint.is_fix else ""
        return replace(lesson, project=self._project, program=program, **links)


def _cleaned(record: R) -> R:
    def clean(name: str, value: Any) -> Any:
        if isinstance(value, float) and not FIRST_MOMENT <= value <= LAST_MOMENT + 1:
            raise WelineError(
                ErrorCode.VALIDATION_FAILED, f"{name} is {value} in the file, which is no time. Correct it."
            )
        if isinstance(value, tuple):
            return tuple(clean(name, part) for part in value)
        if isinstance(value, str) and name in _IDS:
            return value[:200].encode("utf-8", "replace").decode()
        if isinstance(value, str):
            return redact(value)
        if isinstance(value, export_format.Lesson):
            return _cleaned(value)
        return value

    return replace(record, **{field.name: clean(field.name, getattr(record, field.name)) for field in fields(record)})
