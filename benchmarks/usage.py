"""What a process and its children cost."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.2


@dataclass
class Usage:
    cpu: float = 0.0
    wall: float = 0.0
    peak_bytes: int = 0


def _family() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _cpu_of_children() -> float:
    """Those that have ended count in their parent's times."""
    total = sum(psutil.Process().cpu_times()[2:4])
    for process in _family():
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _memory_of_children() -> int:
    total = 0
    for process in _family():
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


@contextmanager
def children_measured() -> Iterator[Usage]:
    usage, ended = Usage(), threading.Event()

    def sample() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            usage.peak_bytes = max(usage.peak_bytes, _memory_of_children())

    cpu, started = _cpu_of_children(), time.perf_counter()
    threading.Thread(target=sample, daemon=True).start()
    try:
        yield usage
    finally:
        ended.set()
    usage.wall, usage.cpu = time.perf_counter() - started, _cpu_of_children() - cpu
    usage.peak_bytes = max(usage.peak_bytes, _memory_of_children())


def bytes_under(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file())
