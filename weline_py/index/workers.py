"""Extract many files in child processes."""

import gc
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from queue import SimpleQueue

from weline_py.index.child_process import PROCESS_FAILURES, ChildProcess, serve
from weline_py.index.extraction import Extracted, Job, extract_all
from weline_py.languages import configure_extensions, configured_extensions, is_code, language_of

_MOST_WORKERS = 4
# A tree is up to a hundred times the size of its file, and the allocator keeps that memory until the process ends.
_LARGE_CODE_BYTES = 384 << 10
_LARGE_TEXT_BYTES = 1 << 20
# A worker also keeps each grammar that it has used. A new one starts after this much text.
_BYTES_PER_PROCESS = 24 << 20
_MOST_BYTES_AHEAD = 4 << 20  # Of the files whose results have not been taken yet.


class _Worker:
    def __init__(self, root: str, max_bytes: int) -> None:
        self._root = root
        self._max_bytes = max_bytes
        self._process: ChildProcess | None = None
        self._bytes_done = 0

    def extract(self, jobs: Sequence[Job]) -> list[Extracted]:
        try:
            results = self._ask(jobs)
        except PROCESS_FAILURES:
            self.stop()
            return self._extract_after_crash(jobs)
        parsed = [job for job, result in zip(jobs, results, strict=True) if result.document]
        self._bytes_done += sum(job.size for job in parsed)
        if self._bytes_done > _BYTES_PER_PROCESS or any(map(_is_large, parsed)):
            self.stop()
        return results

    def _extract_after_crash(self, jobs: Sequence[Job]) -> list[Extracted]:
        """The process was killed, or a grammar crashed. A file that fails again by itself is indexed as plain text."""
        results = []
        for job in jobs:
            try:
                results += self._ask([job])
            except PROCESS_FAILURES:
                self.stop()
                results += extract_all(self._root, [job._replace(parse=False)], self._max_bytes)
        self.stop()
        return results

    def _ask(self, jobs: Sequence[Job]) -> list[Extracted]:
        if self._process is None:
            self._process = ChildProcess(__name__)
        self._process.send(self._root, jobs, self._max_bytes, configured_extensions())
        results: list[Extracted] = self._process.receive()
        return results

    def stop(self) -> None:
        if self._process is not None:
            self._process.stop()
            self._process = None
            self._bytes_done = 0


def _is_large(job: Job) -> bool:
    if job.size > _LARGE_TEXT_BYTES:
        return True
    return job.size > _LARGE_CODE_BYTES and is_code(language_of(job.path))


def extract_in_parallel(root: str, batches: Iterable[Sequence[Job]], max_bytes: int) -> Iterator[list[Extracted]]:
    """The results of each batch in turn, with only a few in memory at a time."""
    workers = [_Worker(root, max_bytes) for _ in range(min(os.cpu_count() or 1, _MOST_WORKERS))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)
    one_large_file = threading.Lock()

    def run(batch: Sequence[Job]) -> list[Extracted]:
        worker = idle.get()
        try:
            with one_large_file if any(map(_is_large, batch)) else nullcontext():
                return worker.extract(batch)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(workers))
    running: deque[Future[list[Extracted]]] = deque()
    sizes: deque[int] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(run, batch))
            sizes.append(sum(job.size for job in batch if job.size <= max_bytes))
            while len(running) > 3 * len(workers) or sum(sizes) > _MOST_BYTES_AHEAD:
                sizes.popleft()
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.stop()


def _extract(root: str, jobs: Sequence[Job], max_bytes: int, extensions: Mapping[str, str]) -> list[Extracted]:
    configure_extensions(extensions)
    return extract_all(root, jobs, max_bytes)


def main() -> None:
    gc.set_threshold(50_000, 10, 10)
    serve(_extract)
