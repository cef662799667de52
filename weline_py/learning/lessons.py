"""Keep lessons. Each change is a new version, with who made it and why."""

import json
import os
import re
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from weline_py.errors import WelineError
from weline_py.learning.records import SKILL_KINDS, Actor, Lesson
from weline_py.learning.store import Store
from weline_py.learning.topics import topics_of
from weline_py.words.keywords import keywords, vocabulary_version

_COLUMNS = "project version scope layer status kind category fingerprint program valid_from valid_until updated_at"
_CURRENT = "SELECT body FROM lessons JOIN versions ON lesson = id AND versions.version = lessons.version"


@dataclass(frozen=True)
class Revision:
    actor: str
    reason: str
    lesson: Lesson


def save(store: Store, lesson: Lesson, actor: Actor, reason: str) -> Lesson:
    now = time.time()
    if not lesson.id:
        lesson = replace(lesson, id=f"exp-{os.urandom(6).hex()}", created_at=now, valid_from=lesson.valid_from or now)
    earlier = store.value("SELECT status FROM lessons WHERE id = ?", lesson.id)
    lesson = replace(lesson, version=lesson.version + 1, updated_at=now)
    put(store, Revision(actor.name, reason, lesson))
    store.audit(lesson.project, actor.name, "updated" if earlier == lesson.status else lesson.status, lesson.id, reason)
    return lesson


def put(store: Store, revision: Revision) -> None:
    """As the newest version, exactly as it is."""
    lesson = revision.lesson
    columns = {name: getattr(lesson, name) for name in _COLUMNS.split()} | {"tags": json.dumps(lesson.tags)}
    if not store.insert("lessons", id=lesson.id, **columns):
        assignments = ", ".join(f"{name} = ?" for name in columns)
        store.run(f"UPDATE lessons SET {assignments} WHERE id = ?", *columns.values(), lesson.id)
    history = {"at": lesson.updated_at, "actor": revision.actor, "reason": revision.reason, "status": lesson.status}
    store.insert("versions", lesson=lesson.id, version=lesson.version, body=json.dumps(asdict(lesson)), **history)
    index_words(store, lesson)


def index_words(store: Store, lesson: Lesson) -> None:
    number = store.value("SELECT n FROM lessons WHERE id = ?", lesson.id)
    parts = [lesson.rule, lesson.title, lesson.trigger, lesson.problem, lesson.surface, *lesson.tags, *lesson.paths]
    text = " ".join(
        filter(
            None,
            [*parts, *lesson.languages, lesson.negative_example * (lesson.kind in SKILL_KINDS and not lesson.program)],
        )
    )
    terms = keywords(text)
    terms += [] if lesson.program else topics_of(terms)  # A fix for `npm test` says nothing of packages.
    store.run("REPLACE INTO lesson_words (rowid, terms) VALUES (?, ?)", number, " ".join(terms))
    store.run("REPLACE INTO lesson_text (rowid, text) VALUES (?, ?)", number, text)


def follow_vocabulary(store: Store) -> None:
    if store.value("SELECT value FROM meta WHERE key = 'vocabulary'") != (version := vocabulary_version()):
        with store.change():
            for lesson in where(store, "1"):
                index_words(store, lesson)
            store.run("REPLACE INTO meta VALUES ('vocabulary', ?)", version)


def erase(store: Store, lesson_id: str) -> None:
    number = store.value("SELECT n FROM lessons WHERE id = ?", lesson_id)
    for table in ("lesson_words", "lesson_text"):
        store.run(f"DELETE FROM {table} WHERE rowid = ?", number)
    store.run("DELETE FROM uses WHERE subject = ?", lesson_id)
    store.run("DELETE FROM proposals WHERE instr(body, ?)", lesson_id)
    store.run("DELETE FROM lessons WHERE id = ?", lesson_id)


def where(store: Store, condition: str, *arguments: object) -> list[Lesson]:
    """`condition` may end in ORDER BY and LIMIT. Both tables have a `status` and a `version`."""
    return list(map(decode, store.column(f"{_CURRENT} WHERE {condition}", *arguments)))


def find(store: Store, lesson_id: str) -> Lesson | None:
    return next(iter(where(store, "id = ?", lesson_id)), None)


def require(store: Store, lesson_id: str, project: str | None) -> Lesson:
    """A project sees its own lessons and the global ones. None sees all."""
    lesson = find(store, lesson_id.strip())
    if lesson and (project in (None, lesson.project) or lesson.scope == "global"):
        return lesson
    raise WelineError("NOT_FOUND", f"There is no lesson {lesson_id[:80]!r} here. Search for it, to get its id.")


def history(store: Store, lesson_id: str) -> list[Revision]:
    rows = store.rows("SELECT actor, reason, body FROM versions WHERE lesson = ? ORDER BY version", lesson_id)
    return [Revision(actor, reason, decode(body)) for actor, reason, body in rows]


def decode(body: str) -> Lesson:
    fields = json.loads(body)
    return Lesson(**fields | {name: tuple(value) for name, value in fields.items() if isinstance(value, list)})


def is_id(text: str) -> bool:
    return bool(re.fullmatch("exp-[0-9a-f]{12}", text))


def one_of(column: str, values: Iterable[str]) -> str:
    """An SQL condition."""
    quoted = ("'" + value.replace("'", "''").replace("\0", "") + "'" for value in values)
    return f"{column} IN ({', '.join(quoted)})"
