"""The cost of one first index, with a chosen number of workers whatever the machine's cores.

python -m benchmarks.first_index REPOSITORY [--workers 4] [--floor] [--rounds 1]

The repository is only read, so it is not copied. Memory is the sum of the resident sets of the server and its children.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import psutil

from benchmarks.client import Server
from benchmarks.floors import bare_parse
from benchmarks.usage import bytes_under, children_measured

# A build starts one worker for each core that `os.cpu_count` reports.
_SERVE = "import os; os.cpu_count = lambda: {workers}; from weline_py.server.main import main; main()"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--workers", type=int, choices=range(1, 5), default=4)
    parser.add_argument("--floor", action="store_true", help="also time a bare parse")
    parser.add_argument("--rounds", type=int, default=1, help="with --floor, also give the median ratio")
    options = parser.parse_args()
    root = options.repository.resolve()
    ratios = []
    for _ in range(options.rounds):
        cpu_seconds = _index_once(root, options.workers)
        if options.floor:
            floor = bare_parse(root)
            ratios.append(cpu_seconds / floor)
            print(f"Bare parse {floor:.1f} s; the index takes {ratios[-1]:.1f} times that")
    if len(ratios) > 1:
        print(f"Median: {median(ratios):.1f} times, from {min(ratios):.1f} to {max(ratios):.1f}")


def _index_once(root: Path, workers: int) -> float:
    """Prints the costs, and returns the CPU seconds."""
    command = [sys.executable, "-P", "-c", _SERVE.format(workers=workers)]
    with tempfile.TemporaryDirectory() as folder, Server(root, Path(folder), command) as server:
        with children_measured() as usage:
            server.wait_for_index()
        server_bytes = psutil.Process(server.process.pid).memory_info().rss
        index = server.data("health")["project_intelligence"]
        disk_bytes = bytes_under(Path(folder))
    print(f"{index['file_count']:,} files, {index['text_bytes'] / 1e6:,.0f} MB of text, {workers} workers")
    print(f"CPU {usage.cpu:.1f} s, wall {usage.wall:.1f} s, {disk_bytes / 1e6:,.0f} MB on disk")
    print(f"Peak memory, all processes: {usage.peak_bytes / 1e6:,.0f} MB")
    print(f"The server alone, after its first bundles: {server_bytes / 1e6:,.0f} MB")
    return usage.cpu


if __name__ == "__main__":
    main()
