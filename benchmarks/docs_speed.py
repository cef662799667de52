"""The CPU time of `learningctl docs check`, beside that of a first index.

python -m benchmarks.docs_speed REPOSITORY...

Both are whole commands, with their start and their calls of git. Nothing is written to the repository.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.client import private_environment
from benchmarks.usage import children_measured

_LEARNINGCTL = str(Path(sys.executable).with_name("learningctl"))
_DRIFTED = 3


def _run(root: Path, home: Path, *arguments: str) -> tuple[float, str]:
    """The seconds of CPU, and the first line of the output."""
    environment = private_environment(home)
    with children_measured() as usage:
        done = subprocess.run([_LEARNINGCTL, *arguments], cwd=root, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, _DRIFTED):
        raise SystemExit(done.stderr)
    return usage.cpu, done.stdout.partition("\n")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    options = parser.parse_args()
    print("| Repository | First index, CPU | Check, CPU | × first index | Result |\n|---|---|---|---|---|")
    for root in options.repositories:
        with tempfile.TemporaryDirectory() as home:
            index, _ = _run(root, Path(home), "index")
            check, result = _run(root, Path(home), "docs", "check")
        print(f"| {root.resolve().name} | {index:.1f} s | {check:.1f} s | {check / index:.2f} | {result} |")


if __name__ == "__main__":
    main()
