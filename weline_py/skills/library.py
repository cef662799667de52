"""Rank the skills of some folders for a task. `skills.sqlite` is a cache: deleting it loses nothing."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from weline_py.learning.lesson_text import COMMON
from weline_py.platforms import current
from weline_py.platforms.paths import folder_prefix, slashed
from weline_py.skills.frontmatter import read_frontmatter
from weline_py.skills.locations import SkillLocation
from weline_py.skills.matching import SkillTerms, is_match, is_plain_match, terms_of_task
from weline_py.storage import BUSY_SECONDS, open_database, transaction
from weline_py.words.associations import associated
from weline_py.words.keywords import any_of, keywords, vocabulary_version
from weline_py.words.markdown import one_line
from weline_py.words.skill_names import without_tag

SKILLS_HEADING = "## Skills that may fit: read one before you rely on it"
_SCHEMA = (
    "CREATE TABLE locations (n INTEGER PRIMARY KEY, folder BLOB UNIQUE, trusted_until REAL DEFAULT 0)",
    "CREATE TABLE skills (n INTEGER PRIMARY KEY, location INTEGER, path BLOB, stamp TEXT, name TEXT, description TEXT,"
    " vector BLOB)",
    "CREATE INDEX skills_by_location ON skills (location, name)",
    "CREATE VIRTUAL TABLE words USING fts5 (name, description, body, tokenize = 'ascii')",
)
_WEIGHTS = "3, 2, 0.25"
_BODY_TERMS = 2000
# A location that is slow to look through is trusted for this many times as long.
_SLOW_SECONDS = 0.03
_TRUST = 100
_MANY_SKILLS = 1000


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    path: str
    source: str
    score: float = 0
    matched: tuple[str, ...] = ()  # The task's terms that its name or description has.
    mentioned: tuple[str, ...] = ()  # Those that its body has.
    is_match: bool = False  # Whether those words are enough to recommend it.

    @property
    def id(self) -> str:
        return f"skill:{self.name}"

    def place(self, root: str) -> str:
        return slashed(self.path).removeprefix(folder_prefix(root))

    @property
    def summary(self) -> str:
        return one_line(f"- {self.name}: {self.description[:300]}")

    def line(self, root: str) -> str:
        return f"{self.summary} ({one_line(self.place(root))})"


class Library:
    def __init__(self, connection: sqlite3.Connection, locations: Sequence[SkillLocation]) -> None:
        self._connection = connection
        self._sources = {self._refresh(location): location.source for location in locations}
        self._in_locations = f"location IN ({', '.join(map(str, self._sources))})"

    def ranked(self, task: str, limit: int) -> list[Skill]:
        """The skills that share words with the task, whether they match it or not. Each skill comes once."""
        terms = terms_of_task(task)
        if not terms:
            return []
        sql = f"""SELECT n, -bm25(words, {_WEIGHTS}) AS fit FROM words CROSS JOIN skills ON n = words.rowid
            WHERE words MATCH ? AND {self._in_locations} ORDER BY fit DESC LIMIT ?"""
        query = any_of([*terms, *associated(terms)])
        found: dict[tuple[str, str], Skill] = {}
        for number, fit in self._connection.execute(sql, [query, 4 * limit]).fetchall():
            if len(found) == limit:
                break
            skill = self._compared(number, terms)
            if skill:
                # Teammates who learned the same have skills that differ only in their tags.
                found.setdefault((without_tag(skill.name), skill.description), replace(skill, score=fit))
        return list(found.values())

    def vectors(self, skills: Sequence[Skill], make: Callable[[str], bytes]) -> list[bytes]:
        """Each is made from its file once, and goes when that changes."""
        run = self._connection.execute
        vectors = []
        for skill in skills:
            sql = f"SELECT n, vector FROM skills WHERE {self._in_locations} AND name = ? AND path = ?"
            number, vector = run(sql, [skill.name, os.fsencode(skill.path)]).fetchone() or (None, None)
            if vector is None:
                vector = make(skill.path)
                run("UPDATE skills SET vector = ? WHERE n = ?", [vector, number])
            vectors.append(vector)
        return vectors

    def fitting(self, task: str, limit: int) -> list[Skill]:
        """The skills to offer without being asked. Their match must also show in the name or the description."""
        matches = (skill for skill in self.ranked(task, 3 * limit) if skill.is_match)
        return [skill for skill in matches if is_plain_match(skill.matched, without_tag(skill.name))][:limit]

    def named(self, name: str) -> list[Skill]:
        return [skill for skill in self._where("name = ?", name) if os.path.isfile(skill.path)]

    def every_copy(self) -> list[Skill]:
        """All skills, with the copies that a skill has in other hosts' folders."""
        return self._where("1")

    def all(self) -> list[Skill]:
        """One skill for each name: that of the first location."""
        by_name: dict[str, Skill] = {}
        for skill in self.every_copy():
            by_name.setdefault(skill.name, skill)
        return list(by_name.values())

    def _compared(self, number: int, terms: list[str]) -> Skill | None:
        """A skill with its match to the task, taken from the first location that has its name.

        None if it shares next to nothing with the task.
        """
        sql = """SELECT skills.name, words.name, words.description, body FROM skills, words
            WHERE n = ?1 AND words.rowid = ?1"""
        name, *columns = self._connection.execute(sql, [number]).fetchone()
        own = SkillTerms(*(frozenset(column.split()) for column in columns))
        in_head = tuple(term for term in terms if term in own.name or term in own.description)
        in_body = tuple(term for term in terms if term in own.body)
        if not in_head and len(set(in_body) - COMMON) < min(2, len(terms)):
            return None
        copies = self.named(name)
        if not copies:
            return None
        return replace(copies[0], matched=in_head, mentioned=in_body, is_match=is_match(terms, own))

    def _where(self, condition: str, *arguments: object) -> list[Skill]:
        sql = f"""SELECT location, name, description, path FROM skills
            WHERE {self._in_locations} AND {condition} ORDER BY path"""
        rows = sorted(self._connection.execute(sql, arguments), key=lambda row: list(self._sources).index(row[0]))
        return [Skill(name, about, os.fsdecode(path), self._sources[location]) for location, name, about, path in rows]

    def _refresh(self, location: SkillLocation) -> int:
        run = self._connection.execute
        folder = os.fsencode(location.folder)
        find = "SELECT n, trusted_until FROM locations WHERE folder = ?"
        if not run(find, [folder]).fetchone():
            run("INSERT OR IGNORE INTO locations (folder) VALUES (?)", [folder])
        number, trusted_until = run(find, [folder]).fetchone()
        started = time.time()
        if trusted_until > started:
            return int(number)
        stamps = {os.fsencode(path): _stamp(path) for path in location.files()}
        present = {path: stamp for path, stamp in stamps.items() if stamp}
        took = time.time() - started
        stored = {path: stamp for path, stamp, _ in self._stored_files(number)}
        if took > _SLOW_SECONDS or present != stored:
            with transaction(self._connection):
                self._store_changes(number, present)
                trusted_until = time.time()
                if took > _SLOW_SECONDS and len(self._stored_files(number)) > _MANY_SKILLS:
                    trusted_until += _TRUST * took
                run("UPDATE locations SET trusted_until = ? WHERE n = ?", [trusted_until, number])
        return int(number)

    def _stored_files(self, location: int) -> list[tuple[bytes, str, int]]:
        return self._connection.execute("SELECT path, stamp, n FROM skills WHERE location = ?", [location]).fetchall()

    def _store_changes(self, location: int, present: dict[bytes, str]) -> None:
        """`present` has the stamp of each file that is there now."""
        unread = dict(present)
        for path, stamp, row in self._stored_files(location):
            if present.get(path) == stamp:
                unread.pop(path, None)
            else:
                self._connection.execute("DELETE FROM skills WHERE n = ?", [row])
                self._connection.execute("DELETE FROM words WHERE rowid = ?", [row])
        for path, stamp in unread.items():
            try:
                self._add(location, path, stamp)
            except OSError:
                import logging  # Only now: hooks import this module.

                logging.getLogger(__name__).debug("Cannot read the skill %r", path, exc_info=True)

    def _add(self, location: int, path: bytes, stamp: str) -> None:
        frontmatter = read_frontmatter(os.fsdecode(path))
        run = self._connection.execute
        name, description = (
            text.encode("utf-8", "replace").decode() for text in (frontmatter.name, frontmatter.description)
        )
        row = run(
            "INSERT INTO skills VALUES (NULL, ?, ?, ?, ?, ?, NULL)", [location, path, stamp, name, description]
        ).lastrowid
        texts = (without_tag(name), description, frontmatter.body[:30_000])
        columns = (" ".join(keywords(text)[:_BODY_TERMS]) for text in texts)
        run("INSERT INTO words (rowid, name, description, body) VALUES (?, ?, ?, ?)", [row, *columns])


@contextmanager
def open_library(
    data_dir: Path, locations: Sequence[SkillLocation], seconds: float = BUSY_SECONDS
) -> Iterator[Library]:
    path = data_dir / "skills.sqlite"
    try:
        connection = _opened(path, seconds)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        import logging  # Only now: hooks import this module.

        logging.getLogger(__name__).debug("%s is damaged, and is made again", path, exc_info=True)
        _discard(path)
        connection = _opened(path, seconds)
    with closing(connection):
        try:
            yield Library(connection, locations)
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):
                _discard(path)
            raise


def forget_stamps(data_dir: Path) -> None:
    """Makes the next search read every folder again. Call it after Weline itself has changed a folder of skills."""
    with open_library(data_dir, ()) as library:
        library._connection.execute("UPDATE locations SET trusted_until = 0")


def _opened(path: Path, seconds: float) -> sqlite3.Connection:
    connection = open_database(path, seconds)
    version = vocabulary_version(*_SCHEMA)
    connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    if connection.execute("PRAGMA user_version").fetchone()[0] != version:
        with transaction(connection):
            if connection.execute("PRAGMA user_version").fetchone()[0] != version:
                drops = (f"DROP TABLE IF EXISTS {table}" for table in ("locations", "skills", "words"))
                for statement in (*drops, *_SCHEMA, f"PRAGMA user_version = {version}"):
                    connection.execute(statement)
    return connection


def _discard(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _stamp(path: str) -> str:
    try:
        status = current.stat(path)
    except OSError:
        return ""
    return f"{status.st_ctime_ns} {status.st_size} {status.st_ino}"
