"""The order in which a long build takes its files."""

import threading
from collections.abc import Iterable, Iterator

from weline_py.index.extraction import Job

_BATCH_FILES = 48
_BATCH_BYTES = 256 << 10  # A batch ends with the file that takes it past this.
_URGENT_BATCH_FILES = 12  # Small, so that all workers share them.


class BuildQueue:
    """Files that a call waits for go first. A call may name them before the build begins, or while it runs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._urgent: dict[str, None] = {}

    def hurry(self, paths: Iterable[str]) -> None:
        with self._lock:
            self._urgent |= dict.fromkeys(paths)

    def is_urgent(self, path: str) -> bool:
        return path in self._urgent

    def clear(self) -> None:
        with self._lock:
            self._urgent.clear()

    def batches(self, jobs: Iterable[Job]) -> Iterator[list[Job]]:
        """Takes the jobs at once, and keeps none that it has handed out."""
        # Reversed, since `popitem` takes the last.
        return self._batches({job.path: job for job in reversed(list(jobs))})

    def _batches(self, waiting: dict[str, Job]) -> Iterator[list[Job]]:
        while waiting:
            with self._lock:
                urgent = [path for path in self._urgent if path in waiting]
            if urgent:
                yield [waiting.pop(path) for path in urgent[:_URGENT_BATCH_FILES]]
            else:
                yield _next_batch(waiting)


def _next_batch(waiting: dict[str, Job]) -> list[Job]:
    batch: list[Job] = []
    size = 0
    while waiting and len(batch) < _BATCH_FILES and size < _BATCH_BYTES:
        _, job = waiting.popitem()
        batch.append(job)
        size += job.size
    return batch
