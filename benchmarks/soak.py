"""Real servers under contention and under SIGKILL. Exits with 1 if an update is lost or a tree is left wrong.

python -m benchmarks.soak [--servers 8] [--edits 2000] [--kills 500] [--mid-rename 100]
"""

import argparse
import random
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.client import Server, git, text_of

SHARED_FILES = 6
PLAN_FILES = 30


def make_repository(root: Path, files: dict[str, str]) -> Path:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    return root


def tree_of(root: Path) -> dict[str, str | None]:
    """Every file's text, and None for every folder."""
    paths = (path for path in root.rglob("*") if path.relative_to(root).parts[0] != ".git")
    return {path.relative_to(root).as_posix(): path.read_text() if path.is_file() else None for path in paths}


def replace(path: str, search: str, replacement: str) -> dict[str, str]:
    return {"kind": "replace_text", "path": path, "search": search, "replacement": replacement}


def contend(folder: Path, servers: int, edits: int) -> Counter[str]:
    """Each edit appends its mark to some shared files. Every fourth also raises a counter that all compete for."""
    paths = [f"shared_{n}.py" for n in range(SHARED_FILES)]
    root = make_repository(folder / "shared", {**dict.fromkeys(paths, "# end\n"), "counter.py": "COUNT = 0;\n"})

    def work(worker: int) -> tuple[list[tuple[str, str]], Counter[str]]:
        rng, marks, counts = random.Random(worker), [], Counter[str]()
        with Server(root, folder / "home") as server:
            for number in range(worker, edits, servers):
                own = [(path, f"mark_{number} = 1") for path in rng.sample(paths, rng.randint(1, 3))]
                while True:
                    operations = [replace(path, "# end", f"{mark}\n# end") for path, mark in own]
                    if number % 4 == 0:
                        seen = int(re.findall(r"\d+", (root / "counter.py").read_text())[0])
                        operations.append(replace("counter.py", f"= {seen};", f"= {seen + 1};"))
                    result = server.call("apply_compact_edit", plan={"operations": operations})
                    if not text_of(result).startswith("ERROR EDIT_REPLAN_REQUIRED") or number % 4:
                        break
                    counts["replans after a lost race"] += 1
                if result.get("isError"):
                    print(text_of(result), file=sys.stderr)
                    counts["FAULT errors that reached a client"] += 1
                else:
                    marks += own
                    counts.update({"edits applied": 1, "counter raises": number % 4 == 0})
        return marks, counts

    with ThreadPoolExecutor(servers) as pool:
        results = list(pool.map(work, range(servers)))
    counts = sum((counts for _, counts in results), Counter[str]())
    tree = tree_of(root)
    expected = Counter(mark for marks, _ in results for mark in marks)
    found = Counter((path, line) for path in paths for line in tree[path].splitlines()[:-1])
    counts["FAULT updates lost"] = (expected - found).total()
    counts["FAULT updates doubled"] = (found - expected).total()
    counts["FAULT wrong counter"] = int(tree["counter.py"] != f"COUNT = {counts['counter raises']};\n")
    counts["FAULT stray files"] = len(tree) - SHARED_FILES - 1
    return counts


def crash(folder: Path, kills: int, mid_rename: int) -> Counter[str]:
    """Each server recovers from the last one's death, is checked, and then dies during a plan of its own."""
    paths = [f"package_{n % 5}/module_{n:02}.py" for n in range(PLAN_FILES - 1)]
    root = make_repository(folder / "killed", dict.fromkeys(paths, "VERSION = 0\n" + "filler = 1\n" * 200))
    rng, counts = random.Random(0), Counter[str]()
    old = new = tree_of(root)
    while True:
        server = Server(root, folder / "home")
        recent = server.call("get_edit_status")
        counts["FAULT errors that reached a client"] += bool(recent.get("isError"))
        counts["FAULT edits left to a person"] += "recovery_required" in text_of(recent)
        tree = tree_of(root)
        counts["FAULT stray files"] += len(tree.keys() - new.keys() - old.keys())
        counts["FAULT mixed trees"] += tree not in (old, new)
        if counts["kills"]:
            counts["ended all new" if tree == new else "ended all old"] += 1
        done = counts["kills"] >= kills and counts["killed between the first rename and the last"] >= mid_rename
        if done or tree not in (old, new):
            server.kill()
            return counts
        counts["kills"] += 1
        old, new, plan = tree, *_next_version(tree, paths, counts["kills"])
        started = time.monotonic()
        server.call("apply_compact_edit", plan=plan, dry_run=True)
        server.call("apply_compact_edit", plan=plan, dry_run=True)
        span = time.monotonic() - started
        server.send("tools/call", {"name": "apply_compact_edit", "arguments": {"plan": plan}})
        if counts["kills"] % 2 or counts["kills"] > kills:
            _await_file(root / plan["operations"][-1]["path"])
        else:
            time.sleep(rng.uniform(0, span))
        server.kill()
        at_death = {path: text for path, text in tree_of(root).items() if text and not path.endswith(".tmp")}
        whole = [{path: text for path, text in version.items() if text} for version in (old, new)]
        counts["killed between the first rename and the last"] += at_death not in whole


def _next_version(tree: dict[str, str | None], paths: list[str], version: int) -> tuple[dict, dict]:
    line, created = tree[paths[0]].partition("\n")[0] + "\n", f"made_{version}/new.py"
    operations = [replace(path, line, f"VERSION = {version}\n") for path in paths]
    operations.append({"kind": "create_file", "path": created, "content": "NEW = 1\n"})
    changed = {path: tree[path].replace(line, f"VERSION = {version}\n") for path in paths}
    return tree | changed | {f"made_{version}": None, created: "NEW = 1\n"}, {"operations": operations}


def _await_file(path: Path) -> None:
    """A plan's new files are its first renames."""
    deadline = time.monotonic() + 10
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.0001)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in (("--servers", 8), ("--edits", 2000), ("--kills", 500), ("--mid-rename", 100)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        reports = {
            "Contention": contend(Path(folder), options.servers, options.edits),
            "Kills": crash(Path(folder), options.kills, options.mid_rename),
        }
    for title, counts in reports.items():
        print(title, *(f"{count:6} {name.removeprefix('FAULT ')}" for name, count in counts.items()), sep="\n")
    sys.exit(any(n for counts in reports.values() for name, n in counts.items() if name.startswith("FAULT")))


if __name__ == "__main__":
    main()
