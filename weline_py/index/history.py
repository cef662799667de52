"""The latest commits that lead to HEAD: what each says, and which files it changed."""

import os
import threading
from bisect import bisect_right
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from weline_py.index.background import in_background
from weline_py.index.database import Database
from weline_py.storage import exclusive
from weline_py.words.terms import text_terms
from weline_py.workspace import Workspace
from weline_py.workspace.commits import Commit, latest_commits, read_commits

_MOST_FILES = 40  # A commit of more says little about any of them.
_SUBJECT_CHARACTERS = 200
_COMMITS_PER_TRANSACTION = 1000
_CACHED_PATHS = 512


class ChangedPaths(NamedTuple):
    age: int  # 0 is the newest commit.
    paths: list[bytes]


class _CommitsByPath:
    """It searches one text of all paths. To group them would take longer than a diff, and again after each commit."""

    def __init__(self, rows: list[tuple[int, bytes]]) -> None:
        self._rows = rows
        listings = [listed for _, listed in rows]
        self._text = b"\0".join([b"", *listings, b""])
        self._ends = list(accumulate(len(listed) + 1 for listed in listings))
        self.commits_of = lru_cache(maxsize=_CACHED_PATHS)(self._search)

    def _search(self, path: bytes) -> list[ChangedPaths]:
        commits = []
        wanted = b"\0%b\0" % path
        offset = self._text.find(wanted)
        while offset >= 0:
            row = bisect_right(self._ends, offset)
            age, listed = self._rows[row]
            commits.append(ChangedPaths(age, listed.split(b"\0")))
            offset = self._text.find(wanted, self._ends[row])
        return commits


class History:
    """It only informs ranking, so a commit that git cannot read is left out."""

    def __init__(self, workspace: Workspace, database: Database, most: int) -> None:
        self._workspace = workspace
        self._database = database
        self._most = most
        self._lock = threading.Lock()
        self._seen: object = None
        self._update: Future[None] | None = None
        self._by_path = lru_cache(maxsize=1)(self._read_changed_paths)
        self.closing = threading.Event()

    @property
    def version(self) -> object:
        """Differs after any change to what is stored."""
        return self._database.generation, self._database.meta("history")

    def refresh(self, seconds: float | None) -> None:
        """After `seconds`, the work goes on in the background."""
        with self._lock:
            mark = (self._database.generation, self._workspace.head(), self._workspace.shallow_mark())
            if mark != self._seen and (self._update is None or self._update.done()):
                self._seen, self._update = mark, in_background(self._bring_level)
            update = self._update
        if update and wait([update], seconds).done:
            self._update = None
            update.result()

    def commits(self) -> list[tuple[str, bytes]]:
        """Newest first: the terms of its subject, and its paths with NULs between."""
        return self._database.rows("SELECT terms, paths FROM commits WHERE paths != x'' ORDER BY age")

    def commits_of(self, path: bytes) -> Sequence[ChangedPaths]:
        """Those that changed this path, newest first."""
        return self._by_path(self.version).commits_of(path)

    def _read_changed_paths(self, _version: object) -> _CommitsByPath:
        return _CommitsByPath(self._database.rows("SELECT age, paths FROM commits WHERE paths != x'' ORDER BY age"))

    def _bring_level(self) -> None:
        depth = self._workspace.shallow_mark()
        wanted = f"{self._workspace.head()} {self._most} {depth}"
        with exclusive(self._database.path.with_name("history.lock")):
            if (earlier := self._database.meta("history") or "") == wanted:
                return
            if not earlier.endswith(depth):
                # The oldest commits of a shallow clone were stored without their files.
                self._database.rows("DELETE FROM commits WHERE paths = x''")
            ages = {sha: age for age, sha in enumerate(latest_commits(self._workspace.root, self._most))}
            stored = {sha for (sha,) in self._database.rows("SELECT sha FROM commits")}
            missing = [sha for sha in ages if sha not in stored]
            for start in range(0, len(missing), _COMMITS_PER_TRANSACTION):
                commits = read_commits(self._workspace.root, missing[start : start + _COMMITS_PER_TRANSACTION])
                if self.closing.is_set():
                    return
                with self._database.writing() as connection:
                    rows = [(commit.sha, ages[commit.sha], *stored_form(commit)) for commit in commits]
                    connection.executemany("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?)", rows)
            with self._database.writing() as connection:
                connection.executemany("DELETE FROM commits WHERE sha = ?", [[sha] for sha in stored - ages.keys()])
                connection.executemany(
                    "UPDATE commits SET age = ? WHERE sha = ?", [(ages[s], s) for s in stored & ages.keys()]
                )
                connection.execute("INSERT OR REPLACE INTO meta VALUES ('history', ?)", [wanted])


def stored_form(commit: Commit) -> tuple[str, bytes]:
    terms = " ".join(dict.fromkeys(text_terms(commit.subject[:_SUBJECT_CHARACTERS])))
    return terms, os.fsencode("\0".join(commit.paths)) if len(commit.paths) <= _MOST_FILES else b""
