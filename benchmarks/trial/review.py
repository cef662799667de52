"""Lay out one side of the trial on questions of review and regression, or count its calls.

python -m benchmarks.trial.review weline|shell FOLDER --corpus CORPUS [--questions FILE]
python -m benchmarks.trial.review count FOLDER

A question of review is asked of a real commit, as a branch or as uncommitted or staged changes. One of regression is
asked at the parent of the commit that fixed it. Give FOLDER/brief.md to a fresh model that can run commands.
"""

import argparse
import json
import shutil
from pathlib import Path

from benchmarks.client import git
from benchmarks.sets import Corpus, borrow_objects, check_out
from benchmarks.trial.prepare import shell_means, weline_means, write_command

QUESTIONS = Path(__file__).parents[1] / "data" / "review-questions" / "kept-out-1.jsonl"
_BRIEF = """\
You are a coding agent. Below are separate questions from programmers. Each has its own checkout. Answer them one after
the other, as well as you would for a real user, and change nothing. Tests and builds cannot be run here. Nobody will
answer questions. End with your answers, each in at most 80 words.

You reach a checkout only through the command below. Do not read it in any other way, and use no other tool, such as a
search of the web.

{means}

# Questions

{questions}
"""


def lay_out(clone: Path, question: dict[str, str], root: Path) -> None:
    commit = question["commit"]
    borrow_objects(clone, root)
    check_out(root, f"{commit}~1")
    if question["kind"] != "regression":
        git(root, "checkout", "--quiet", "-b", "feature", commit)
    if question["kind"] in ("staged", "uncommitted"):
        git(root, "reset", "--quiet", "--soft" if question["kind"] == "staged" else "--mixed", "main")
    # A clone may lack some blobs, and those files must not count as the programmer's deletions.
    changed = git(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", f"{commit}~1", commit).split("\0")
    missing = [path for path in git(root, "ls-files", "--deleted", "-z").split("\0")[:-1] if path not in changed]
    if missing:
        git(root, "update-index", "--assume-unchanged", "--", *missing)


def prepare(side: str, folder: Path, corpus: Corpus, file: Path) -> None:
    questions = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    shutil.rmtree(folder / "calls", ignore_errors=True)
    (folder / "calls").mkdir(parents=True)
    roots = [folder / "checkouts" / question["id"] for question in questions]
    for question, root in zip(questions, roots, strict=True):
        if not root.exists():
            lay_out(corpus.clone(question["repository"]), question, root)
    command = str(write_command(folder))
    means = shell_means(command) if side == "shell" else weline_means(command, roots, folder / "home")
    listed = "\n\n".join(f"## {question['id']}\n{question['text']}" for question in questions)
    (folder / "brief.md").write_text(_BRIEF.format(means=means, questions=listed), "utf-8")


def count(folder: Path) -> None:
    calls = []
    for log in sorted((folder / "calls").glob("*.jsonl")):
        sizes = [len(json.loads(line)["answer"].encode()) for line in log.read_text("utf-8").splitlines()]
        print(log.stem, len(sizes), sum(sizes))
        calls += sizes
    print(f"{len(calls)} calls, {sum(calls):,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("side", choices=("weline", "shell", "count"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", type=Corpus.at)
    parser.add_argument("--questions", type=Path, default=QUESTIONS)
    options = parser.parse_args()
    if options.side == "count":
        count(options.folder)
    else:
        prepare(options.side, options.folder.resolve(), options.corpus, options.questions)


if __name__ == "__main__":
    main()
