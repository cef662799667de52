"""Time `changes` on a diff of 20 files, against a warm bundle in the same run.

python -m benchmarks.diff_speed REPOSITORY COMMIT... [--servers 3]

For each commit, a copy is put at its parent, and the commit's changes are written to it uncommitted. The bundles ask
for the subjects of the commits before it. A server sees a diff for the first time only once, so each figure is the
median over several servers.

new             The server has answered bundles and the diff of earlier commits. The files change while it runs, and
                a bundle indexes them before the diff is timed.
new, unindexed  The same without that bundle, so the time includes indexing the changed files. Beside it stands
                the time of the bundle that indexes them in the first case.
server's first  The server starts on the changed and indexed files, and has answered bundles but no diff. The time
                includes importing the code for diffs, loading the grammar, and parsing the old versions.
unchanged       That server is asked again.
after an edit   One of the files has changed again, and the time includes indexing it.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.client import Server, git, text_of
from benchmarks.sets import borrow_objects, check_out

BUNDLES = 4  # For each server.
EDITS = 3
SETTLING_SECONDS = 0.1  # A file that has only just changed is read again by the next call.
INDEXING = "a bundle that indexes"
MEASURES = ("new", "new, unindexed", INDEXING, "server's first", "unchanged", "after an edit")


class Trial:
    """Of one commit."""

    def __init__(self, root: Path, folder: Path, commit: str) -> None:
        self._root = root
        self._home = folder / "home"
        self._patch = folder / "changes.patch"
        self._samples: defaultdict[str, list[float]] = defaultdict(list)
        git(root, "checkout", "--quiet", "--detach", f"{commit}~1")
        git(root, "diff", "--binary", f"--output={self._patch}", "HEAD", commit)
        self._count = len(git(root, "diff", "--name-only", "--no-renames", "HEAD", commit).splitlines())
        self._modified = git(root, "diff", "--name-only", "--diff-filter=M", "HEAD", commit).splitlines()
        self._subjects = iter(git(root, "log", "-1000", "--no-merges", "--format=%s").splitlines())
        # Git compares the content of each file that is as new as its index, as all are in a new copy.
        time.sleep(1.1)
        git(root, "status")

    def time_new_diff(self, *, is_indexed: bool) -> None:
        with Server(self._root, self._home, name="codex") as server:
            server.wait_for_index()
            _seconds_of(server, changes="HEAD~10..HEAD")
            self._time_bundles(server)
            self._apply()
            if is_indexed:
                self._samples[INDEXING].append(_seconds_of(server, task=next(self._subjects)))
            measure = "new" if is_indexed else "new, unindexed"
            self._samples[measure].append(_seconds_of(server, changes="HEAD"))
        self._apply("--reverse")

    def time_first_diff(self) -> None:
        self._apply()
        with Server(self._root, self._home, name="codex") as server:
            server.wait_for_index()
        with Server(self._root, self._home, name="codex") as server:
            server.wait_for_index()
            _seconds_of(server, task=next(self._subjects))
            self._samples["server's first"].append(_seconds_of(server, changes="HEAD"))
            saved = {path: (self._root / path).read_bytes() for path in self._modified[:EDITS]}
            for path, data in saved.items():
                self._samples["unchanged"].append(_seconds_of(server, changes="HEAD"))
                (self._root / path).write_bytes(data + b"\n")
                time.sleep(SETTLING_SECONDS)
                self._samples["after an edit"].append(_seconds_of(server, changes="HEAD"))
        for path, data in saved.items():
            (self._root / path).write_bytes(data)
        self._apply("--reverse")

    def summary(self) -> str:
        bundle = median(self._samples["bundle"])
        ratios = "; ".join(f"{name} {median(self._samples[name]) / bundle:.1f} x" for name in MEASURES)
        return f"{self._count} files, against a bundle of {1000 * bundle:.0f} ms: {ratios}"

    def _time_bundles(self, server: Server) -> None:
        """The first only warms the server."""
        _seconds_of(server, task=next(self._subjects))
        for _ in range(BUNDLES):
            self._samples["bundle"].append(_seconds_of(server, task=next(self._subjects)))

    def _apply(self, *options: str) -> None:
        git(self._root, "apply", *options, str(self._patch))
        time.sleep(SETTLING_SECONDS)


def _seconds_of(server: Server, **arguments: object) -> float:
    """A failure is quick, so it must not be timed."""
    started = time.perf_counter()
    result = server.call("get_edit_bundle", **arguments)
    if result.get("isError"):
        raise RuntimeError(text_of(result))
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("commits", nargs="+")
    parser.add_argument("--servers", type=int, default=3, help="for each figure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "copy")
        borrow_objects(options.repository.resolve(), root)
        commits = [git(options.repository, "rev-parse", name).strip() for name in options.commits]
        check_out(root, commits[0])
        for commit in commits:
            trial = Trial(root, Path(folder), commit)
            for _ in range(options.servers):
                trial.time_new_diff(is_indexed=True)
                trial.time_new_diff(is_indexed=False)
                trial.time_first_diff()
            print(f"{commit[:10]}, {trial.summary()}", flush=True)


if __name__ == "__main__":
    main()
