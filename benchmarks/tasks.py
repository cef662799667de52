"""Make task sets: a snapshot of a repository, and changes that came after it, each with the lines that it changed.

python -m benchmarks.tasks history CLONE FOLDER [--back 400] [--limit 80] [--about code|support]
python -m benchmarks.tasks issues CLONE FOLDER --instances FILE... --repo OWNER/NAME

Each set is FOLDER/NAME.json, with its snapshot in FOLDER/NAME. `history` takes commit messages as tasks; `support`
means those that change only tests, docs or config. `issues` takes SWE-bench instances.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import pygit2

from benchmarks.client import git
from weline_py.syntax.languages import CODE_LANGUAGES, language_of
from weline_py.workspace.exclusions import excluded_by_content, excluded_by_path
from weline_py.workspace.roles import is_auxiliary, kind_of

Gold = dict[str, list[list[int]]]
MOST_FILES, MOST_PLACES, MOST_LINES = 5, 12, 150
_NO_TASK = re.compile(r"(?i)\b(bump|release|revert|merge|typos?|spelling|lint\w*|format\w*|whitespace|changelog|wip)\b")
_NO_CODE_TASK = re.compile(
    r"(?i)^\W*(chore|build|ci|style|test|doc|deps|maint)|\b(refactor\w*|renam\w+|clean\w*|comments?|doc\w*|warnings|mypy)\b"
)
_SAYS_WHAT_IT_IS_ABOUT = re.compile(r"(?i)\b(test\w*|specs?|doc\w*|readme|guide|ci|config\w*|workflows?|build)\b")
_NOISE = re.compile(
    r"(?im)^[\w-]+-(by|id):.*$|https?://\S+|\(?(?:(?:fix|clos|resolv)e[sd] )?[\w/.-]*#\d+\)?|\S+@\w+\.\w+"
)
_REMARK = re.compile(r"\s*(//|/\*|\*|# |$)")


@dataclass(frozen=True)
class Task:
    id: str
    text: str
    gold: Gold  # For each file, the first and last line of each change.


@dataclass(frozen=True)
class TaskSet:
    name: str
    snapshot: Path
    tasks: list[Task]

    @classmethod
    def load(cls, argument: str) -> "TaskSet":
        """`SET.json`, with its snapshot beside it, or `SET.json=SNAPSHOT`."""
        file, _, snapshot = argument.partition("=")
        tasks = [Task(task["id"], task["text"], task["gold"]) for task in json.loads(Path(file).read_bytes())["tasks"]]
        return cls(Path(file).stem, Path(snapshot or Path(file).with_suffix("")).resolve(), tasks)


def gold_of(diff: pygit2.Diff, tree: pygit2.Tree, about: str) -> Gold | None:
    """None unless every changed place of the wanted files stands, with its context, exactly once in the snapshot."""
    paths = [delta.old_file.path for delta in diff.deltas]
    is_code = [kind_of(p) == "code" and language_of(p, b"") in CODE_LANGUAGES and not is_auxiliary(p) for p in paths]
    wanted = [at for at, code in enumerate(is_code) if code or about == "support"]
    if not 0 < len(wanted) <= MOST_FILES or (about == "support" and any(kind_of(path) == "code" for path in paths)):
        return None
    gold: Gold = {}
    changed = []
    for at in wanted:
        path, patch = paths[at], diff[at]
        if path not in tree or patch.delta.status_char() != "M" or excluded_by_path(path):
            return None
        data = tree[path].data
        places = [_places(hunk, data) for hunk in patch.hunks]
        if not places or not all(places) or excluded_by_content(path, data, asked_for=False):
            return None
        gold[path] = [place for found in places for place in found]
        changed += [line.content for hunk in patch.hunks for line in hunk.lines if line.origin in "+-"]
    spans = [span for own in gold.values() for span in own]
    is_small = len(spans) <= MOST_PLACES and sum(last - first + 1 for first, last in spans) <= MOST_LINES
    return gold if is_small and not all(map(_REMARK.match, changed)) else None


def _places(hunk: pygit2.DiffHunk, data: bytes) -> list[list[int]]:
    """An insertion counts as a change to the line above it."""
    lines = [line for line in hunk.lines if line.origin in " +-"]
    before = b"\n" + b"".join(line.raw_content for line in lines if line.origin != "+")
    if len(before) == 1 or (b"\n" + data).count(before) != 1:
        return []
    done, places = data.count(b"\n", 0, (b"\n" + data).index(before)), []
    for is_context, run in groupby(lines, lambda line: line.origin == " "):
        old = sum(line.origin != "+" for line in run)
        if not is_context:
            places.append([max(1, done + bool(old)), max(1, done + old)])
        done += old
    return places


def _text_of(message: str, about: str) -> str | None:
    text = re.sub(r"\n\s*\n\s*", "\n\n", _NOISE.sub("", message.partition("\n* ")[0])).strip()[:1500]
    subject = text.partition("\n")[0]
    fits = _SAYS_WHAT_IT_IS_ABOUT.search(subject) if about == "support" else not _NO_CODE_TASK.search(subject)
    return text if fits and len(subject.split()) >= 5 and not _NO_TASK.search(subject) else None


def history_tasks(clone: Path, commit: str, about: str) -> Iterator[Task]:
    """Oldest first. No retriever has a say in which are taken."""
    repository, seen = pygit2.Repository(str(clone)), set()
    for sha in git(clone, "rev-list", "--no-merges", "--reverse", f"{commit}..HEAD").split():
        later = repository[sha]
        text = _text_of(later.raw_message.decode("utf-8", "replace"), about)
        if text and later.parents and text[:50] not in seen:
            with suppress(KeyError, pygit2.GitError):  # A clone may lack some blobs.
                if gold := gold_of(repository.diff(later.parents[0], later), repository[commit].tree, about):
                    seen.add(text[:50])
                    yield Task(sha[:12], text, gold)


def issue_sets(clone: Path, instances: list[dict[str, str]], least: int = 4) -> Iterator[tuple[str, list[Task]]]:
    """Few snapshots for many issues: each base commit serves all the later issues that still apply to it."""
    repository = pygit2.Repository(str(clone))
    left = sorted(
        (i for i in instances if i["base_commit"] in repository), key=lambda i: repository[i["base_commit"]].commit_time
    )
    while left:
        commit, tasks = left[0]["base_commit"], []
        for item in left[:60]:
            with suppress(KeyError, pygit2.GitError):
                diff = pygit2.Diff.parse_diff(item.get("patch") or item["golden_patch"])
                if gold := gold_of(diff, repository[commit].tree, "code"):
                    tasks.append(Task(item["instance_id"], item["problem_statement"], gold))
        taken = {task.id for task in tasks} if len(tasks) >= least else set()
        left = [item for item in left[1:] if item["instance_id"] not in taken]
        if taken:
            yield commit, tasks


def write_set(clone: Path, commit: str, tasks: list[Task], snapshot: Path) -> None:
    """The snapshot borrows the clone's objects, and has no ref that leads to a later commit."""
    if not snapshot.exists():
        snapshot.mkdir(parents=True)
        git(snapshot, "init", "-q", "-b", "main")
        objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        (snapshot / ".git/objects/info/alternates").write_text(objects)
        git(snapshot, "update-ref", "HEAD", commit)
        git(snapshot, "read-tree", "HEAD")
        with suppress(subprocess.CalledProcessError):  # Git checks out all that it has.
            git(snapshot, "checkout-index", "-a", "-u")
    document = {"commit": commit, "tasks": [vars(task) for task in tasks]}
    Path(f"{snapshot}.json").write_text(json.dumps(document, ensure_ascii=False, indent=1), "utf-8")
    print(f"{snapshot}.json: {len(tasks)} tasks", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", choices=("history", "issues"))
    parser.add_argument("clone", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--name", help="default: the clone's folder")
    parser.add_argument("--back", type=int, default=400, help="the snapshot is this many first parents before HEAD")
    parser.add_argument("--limit", type=int, default=80)
    parser.add_argument("--about", choices=("code", "support"), nargs="+", default=["code"])
    parser.add_argument("--instances", type=Path, nargs="+")
    parser.add_argument("--repo")
    options = parser.parse_args()
    clone, name = options.clone, options.name or options.clone.resolve().name
    if options.source == "history":
        commit = git(clone, "rev-parse", f"HEAD~{options.back}").strip()
        limits = {about: options.limit // (1 if about == options.about[0] else 4) for about in options.about}
        sets = [
            (commit, [t for about, most in limits.items() for t in islice(history_tasks(clone, commit, about), most)])
        ]
    else:
        found = {i["instance_id"]: i for file in options.instances for i in json.loads(file.read_bytes())}
        sets = issue_sets(clone, [item for item in found.values() if item["repo"] == options.repo])
    for commit, tasks in sets:
        write_set(clone, commit, tasks, options.folder / f"{name}@{commit[:7]}")


if __name__ == "__main__":
    main()
