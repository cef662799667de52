"""Lessons as a file, with their history and evidence. What a file brings is a claim until it is approved."""

import json
import time
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning import evidence, lessons
from weline_py.learning.admission import Admission
from weline_py.learning.inbox import digest
from weline_py.learning.lessons import Revision
from weline_py.learning.records import Actor, Evidence, Lesson, iso
from weline_py.learning.search import Filter
from weline_py.learning.store import Store
from weline_py.learning.strategies import Strategies
from weline_py.redaction import redact

IMPORTED = "It was imported, and waits for a person's approval."
_FINAL = ("rejected", "deprecated")
_LAST_MOMENT = 253_402_300_799  # The end of the year 9999.
_IDS = ("id", "project", "session", "turn", "fingerprint", "signature", "supersedes", "superseded_by")
R = TypeVar("R", Lesson, Evidence, Revision)


class Item(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
    history: list[Revision] = Field(min_length=1)
    evidence: list[Evidence]
    strategy: list[str] = []  # Its commands, if it is one.

    @property
    def lesson(self) -> Lesson:
        return self.history[-1].lesson


class Export(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    schema_version: Literal["memory-export.v1"]
    exported_at: str
    experiences: list[Item]


@dataclass(frozen=True)
class Entry:
    """What an import would do with one item."""

    item: Item
    verdict: Literal["new", "conflict", "duplicate"]
    other: str = ""  # The lesson that it repeats or opposes.


def export(store: Store, project: str, scope: str) -> Export:
    chosen = lessons.where(store, f"{Filter(project, scope, ()).sql()} ORDER BY n")

    def item(lesson_id: str) -> Item:
        own = [one for one in evidence.cited_by(store, lesson_id) if one.project == project]
        commands = json.loads(store.value("SELECT commands FROM strategies WHERE lesson = ?", lesson_id) or "[]")
        return Item(history=lessons.history(store, lesson_id), evidence=own, strategy=commands)

    items = [item(lesson.id) for lesson in chosen]
    return Export(schema_version="memory-export.v1", exported_at=iso(time.time()), experiences=items)


def parse(document: object) -> list[Item]:
    try:
        items = Export.model_validate(document).experiences
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "The file"
        advice = "Give a file from `learningctl memory export`; one from a newer Weline needs an upgrade."
        raise WelineError("VALIDATION_FAILED", f"{place}: {problem['msg']}. {advice}") from None
    if len({item.lesson.id for item in items}) < len(items) or not all(item.lesson.rule.strip() for item in items):
        raise WelineError("VALIDATION_FAILED", "Each lesson in the file needs a rule, and an id of its own.")
    return [
        Item(
            history=list(map(_cleaned, item.history)),
            evidence=list(map(_cleaned, item.evidence)),
            strategy=list(map(redact, item.strategy)),
        )
        for item in items
    ]


class Import:
    def __init__(self, store: Store, settings: Settings, project: str, actor: Actor, items: list[Item]) -> None:
        self._store, self._project, self._actor = store, project, actor
        self._admission = Admission(store, settings.analysis.automatic_learning, actor)
        self._strategies = Strategies(store, settings, project, actor)
        self._ids = {item.lesson.id: self._free_id(item.lesson.id) for item in items}
        self.entries = list(map(self._judge, items))

    @property
    def preview_id(self) -> str:
        """Differs for another file, another project, or other conflicts."""
        return digest(self._project, self.entries)

    def carry_out(self) -> None:
        """Inside the `store.change()` in which this was made. No lesson that is there changes."""
        for item in (entry.item for entry in self.entries if entry.verdict != "duplicate"):
            for version, revision in enumerate(item.history, 1):
                lesson = replace(self._moved(revision.lesson), id=self._ids[item.lesson.id], version=version)
                lessons.put(self._store, replace(revision, lesson=lesson))
            pending = replace(lesson, status="candidate", needs_person=True, waits_for=IMPORTED, confidence=0.5)
            lesson = lessons.save(
                self._store,
                replace(lesson if lesson.status in _FINAL else pending, scope="project"),
                self._actor,
                "Imported.",
            )
            if item.strategy:
                self._strategies.adopt(lesson, item.strategy)
            for one in item.evidence:
                told = replace(
                    one,
                    id=evidence.evidence_id(self._project, one),
                    project=self._project,
                    verified=False,
                    signature="",
                    data={},
                )
                evidence.add(self._store, told)
                evidence.cite(self._store, lesson.id, [told.id])

    def _judge(self, item: Item) -> Entry:
        lesson = self._moved(item.lesson)
        same = lessons.find(self._store, lesson.id) or (
            None if lesson.status in _FINAL else self._admission.twin_of(lesson)
        )
        if same:
            return Entry(item, "duplicate", same.id)
        opponents = [] if lesson.status in _FINAL else self._admission.opponents_of(lesson)
        return Entry(item, "conflict", opponents[0].id) if opponents else Entry(item, "new")

    def _free_id(self, wanted: str) -> str:
        """Its own, unless that is malformed, or another project in this store has it."""
        holder = lessons.find(self._store, wanted)
        is_free = lessons.is_id(wanted) and (
            holder is None or holder.project == self._project or holder.scope == "global"
        )
        return wanted if is_free else f"exp-{digest(self._project, wanted)[:12]}"

    def _moved(self, lesson: Lesson) -> Lesson:
        """It can supersede only a lesson of the same file."""
        links: dict[str, Any] = {
            name: self._ids.get(getattr(lesson, name), "") for name in ("id", "supersedes", "superseded_by")
        }
        program = lesson.program if lesson.fingerprint.count("\n") == 2 else ""
        return replace(lesson, project=self._project, program=program, **links)


def _cleaned(record: R) -> R:
    def clean(name: str, value: Any) -> Any:
        if isinstance(value, float) and not 0 <= value <= _LAST_MOMENT:
            raise WelineError("VALIDATION_FAILED", f"{name} is {value} in the file, which is no time. Correct it.")
        if isinstance(value, tuple):
            return tuple(clean(name, part) for part in value)
        if isinstance(value, str):
            is_own_id = name in _IDS and name != "fingerprint"
            return value[:200].encode("utf-8", "replace").decode() if is_own_id else redact(value)
        return _cleaned(value) if isinstance(value, Lesson) else value

    return replace(record, **{field.name: clean(field.name, getattr(record, field.name)) for field in fields(record)})
