"""Bring the database level with the work tree: a few files at once, many in the background."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait

from weline_py.cancellation import stop_if_cancelled
from weline_py.index.background import in_background
from weline_py.index.build_queue import BuildQueue
from weline_py.index.catalog import Catalog
from weline_py.index.database import Database
from weline_py.index.extraction import Extracted, extract_all
from weline_py.index.freshness import Changes, Scanner
from weline_py.index.stamp_checker import Suspects
from weline_py.index.writing import store
from weline_py.storage import exclusive
from weline_py.workspace.stamps import UNSETTLED

Progress = Callable[[int, int, str], None]  # It is told how much is done, of how much, and of what.
ChooseFirst = Callable[[list[str]], list[str]]
VERY_MANY_FILES = 1500  # Below this, a whole answer is only a second or two away.
_FEW_FILES = 60
_MOST_REMOVED_AT_ONCE = 2000
_FILES_PER_TRANSACTION = 192
_MOST_FILES_PER_TRANSACTION = 768
_BYTES_PER_TRANSACTION = 4 << 20
_PROGRESS_SECONDS = 0.25
_URGENT_SECONDS = 0.05


class Updater:
    def __init__(
        self,
        root: str,
        max_bytes: int,
        database: Database,
        catalog: Catalog,
        scanner: Scanner,
        before_update: Callable[[list[str]], None],
    ) -> None:
        """`before_update` is told of the few files that a call is about to read again."""
        self._before_update = before_update
        self._root = root
        self._max_bytes = max_bytes
        self._database = database
        self._catalog = catalog
        self._scanner = scanner
        self._build: Future[None] | None = None
        self._answered_early: Future[None] | None = None  # The last build during which a call did so.
        self._queue = BuildQueue()
        self._closing = threading.Event()

    def update(
        self,
        seconds: float | None,
        progress: Progress | None,
        choose_first: ChooseFirst | None = None,
        suspects: list[str] | None = None,
    ) -> int:
        """Wait at most `seconds` for a long build. Returns the number of files that are still to do.

        In a very long one, wait only for the files that `choose_first` picks from those that were never indexed.
        That holds once for each build: whoever asks again wants the whole answer.
        """
        deadline = None if seconds is None else time.monotonic() + seconds
        while True:
            with self._database.lock:
                self._database.follow_replacement()
                changes = self._scanner.scan(suspects)
                suspects = None
                if self._apply_if_few(changes):
                    return 0
                self._remove_at_once(changes.removed)
                since = self._catalog.revision
                # A build that began before this call may have missed a later change.
                joined = self._is_building()
                if self._build is None or not joined:
                    self._build = in_background(self._build_all)
                build = self._build
                may_answer_early = build is not self._answered_early
            first = self._hurry(changes, choose_first)
            if not may_answer_early:
                first = []
            pending = self._await(build, since, len(changes.jobs), first, deadline, progress)
            if pending and first:
                self._answered_early = build
            if pending or not joined:
                return pending

    def start_update(self) -> Suspects | None:
        """Leave the stamps to another process, and store all other changes. None when `update` must do it all."""
        with self._database.lock:
            if self._is_building():
                return None
            self._database.follow_replacement()
            started = self._scanner.start_scan()
            if started is None:
                return None
            changes, suspects = started
            if not self._apply_if_few(changes):
                return None
            return suspects

    def update_paths(self, paths: Iterable[str]) -> None:
        with self._database.lock:
            self._database.follow_replacement()
            self._catalog.sync()
            self._apply(self._scanner.compare_named(paths))

    def pin(self, paths: list[str]) -> None:
        with self._database.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO pins VALUES (?)", [[path] for path in paths])
            connection.execute("UPDATE meta SET value = value + 1 WHERE key = 'revision'")
            connection.executemany(
                "UPDATE files SET stamp = ?, revision = (SELECT value FROM meta WHERE key = 'revision') WHERE path = ?",
                [(UNSETTLED, path) for path in paths],
            )
        self._catalog.sync()

    def stop(self) -> None:
        """End a build at its next batch. What it stored is kept, and the next one goes on from there."""
        self._closing.set()
        if self._build:
            wait([self._build], timeout=1)

    def _is_building(self) -> bool:
        return self._build is not None and not self._build.done()

    def _apply_if_few(self, changes: Changes) -> bool:
        if len(changes.jobs) + len(changes.removed) > _FEW_FILES:
            return False
        self._before_update([job.path for job in changes.jobs])
        self._apply(changes)
        return True

    def _apply(self, changes: Changes) -> None:
        results = extract_all(self._root, changes.jobs, self._max_bytes, keeps_outlines=True)
        store(self._database, results, changes.removed)
        self._catalog.sync()

    def _remove_at_once(self, removed: list[str]) -> None:
        """An answer from what is ready must not count files that are gone."""
        if len(removed) > _MOST_REMOVED_AT_ONCE:
            removed = [path for path in removed if self._scanner.is_hidden(path)]
        if removed:
            self._apply(Changes(removed=removed))

    def _hurry(self, changes: Changes, choose_first: ChooseFirst | None) -> list[str]:
        unknown = [job.path for job in changes.jobs if job.path not in self._catalog.records]
        if choose_first is None or len(unknown) < VERY_MANY_FILES:
            return []
        first = choose_first(unknown)
        self._queue.hurry(first)
        return first

    def _await(
        self,
        build: Future[None],
        since: int,
        total: int,
        first: list[str],
        deadline: float | None,
        progress: Progress | None,
    ) -> int:
        interval = _URGENT_SECONDS if first else _PROGRESS_SECONDS
        while True:
            stop_if_cancelled()
            left = interval if deadline is None else max(0.0, deadline - time.monotonic())
            finished = wait([build], timeout=min(left, interval)).done
            if finished:
                build.result()
                self._catalog.sync()
                return 0
            done = min(total, self._database.value("SELECT count(*) FROM files WHERE revision > ?", [since]))
            if progress:
                progress(done, total, "Indexing")
            if first or not left:
                self._catalog.sync()
            if not left or (first and all(path in self._catalog.records for path in first)):
                return max(1, total - done)

    def _build_all(self) -> None:
        from weline_py.index.workers import extract_in_parallel

        with exclusive(self._database.path.with_name("build.lock")):
            if self._closing.is_set():
                return
            # Whoever held the lock may have done the work.
            with self._database.lock:
                changes = self._scanner.scan()
            for start in range(0, len(changes.removed), _FILES_PER_TRANSACTION):
                store(self._database, [], changes.removed[start : start + _FILES_PER_TRANSACTION])
            total = len(changes.jobs)
            batches = self._queue.batches(changes.jobs)
            changes.jobs.clear()  # The catalog needs their memory as it grows.
            results: list[Extracted] = []
            for batch in extract_in_parallel(self._root, batches, self._max_bytes):
                if self._closing.is_set():
                    return
                # A rule that hides a file may have come since the scan.
                results += [result for result in batch if not self._scanner.is_hidden(result.path)]
                is_awaited = any(self._queue.is_urgent(result.path) for result in batch)
                if is_awaited or _fills_transaction(results, total):
                    store(self._database, results)
                    results = []
            store(self._database, results)
            self._queue.clear()
            self._database.rows("PRAGMA wal_checkpoint(PASSIVE)")


def _fills_transaction(results: list[Extracted], total: int) -> bool:
    """Each transaction leaves FTS a segment to merge, so a long build makes larger ones."""
    if len(results) >= max(_FILES_PER_TRANSACTION, min(total // 8, _MOST_FILES_PER_TRANSACTION)):
        return True
    return sum(result.size for result in results if result.document) >= _BYTES_PER_TRANSACTION
