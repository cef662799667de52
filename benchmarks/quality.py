"""How often one bundle shows every line that a real change touched. It drives the real server, and reads its text.

python -m benchmarks.quality SET.json[=SNAPSHOT]... [--home FOLDER] [--no-bm25] [--failures]

`benchmarks.tasks` makes sets from any repository. A line counts as shown only if the answer has it, to the letter,
under its file's heading. The whole answer counts against the budget.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.bm25 import Bm25
from benchmarks.client import Server, text_of
from benchmarks.tasks import Task, TaskSet

Span = tuple[str, int, int]
COLUMNS = ("8,000", "2,000", "and Next", "first five", "BM25", "BM25 five", "says complete", "bytes")
_HEADING = re.compile(r"## (?P<path>.+) file=[0-9a-f]{12}$|### (?P<first>\d+)\b")


def shown_lines(root: Path, answer: str) -> list[Span]:
    shown, path, lines, number = [], "", [], 0
    for line in answer.split("\n"):
        if 0 < number <= len(lines) and line.removesuffix("\r") == lines[number - 1].removesuffix("\r"):
            shown.append((path, number, number))
            number += 1
        elif (heading := _HEADING.match(line)) and heading["path"]:
            path, number = heading["path"], 0
            lines = (root / path).read_bytes().decode("utf-8-sig", "replace").split("\n")
        elif heading:
            number = int(heading["first"])
        else:
            number = 0
    return shown


def is_edit_ready(task: Task, spans: Iterable[Span]) -> bool:
    shown = {(path, line) for path, first, last in spans for line in range(first, last + 1)}
    return all(
        (path, n) in shown for path, own in task.gold.items() for first, last in own for n in range(first, last + 1)
    )


def in_first_five(task: Task, spans: Iterable[Span]) -> bool:
    return task.gold.keys() <= set(list(dict.fromkeys(path for path, _, _ in spans))[:5])


def ask(server: Server, **arguments: object) -> str:
    result = server.call("get_edit_bundle", **arguments)
    answer = text_of(result)
    if result.get("isError") or len(answer.encode()) > 4 * int(arguments.get("token_budget", 8000)):
        raise RuntimeError(f"an error, or over the budget: {arguments}\n{answer[:300]}")
    return answer


def judge(task_set: TaskSet, home: Path, with_bm25: bool) -> list[tuple[Task, dict[str, float]]]:
    root, results = task_set.snapshot, []
    baseline = Bm25(root) if with_bm25 else None
    with Server(root, home, name="codex") as server:
        server.wait_for_index()
        for task in task_set.tasks:
            answer = ask(server, task=task.text)
            first, following = shown_lines(root, answer), re.search(r"^Next: (.*)$", answer, re.MULTILINE)
            second = shown_lines(root, ask(server, **json.loads(following[1]))) if following else []
            short = shown_lines(root, ask(server, task=task.text, token_budget=2000))
            plain = baseline.search(task.text, 32_000) if baseline else []
            scores = [is_edit_ready(task, spans) for spans in (first, short, first + second)]
            scores += [in_first_five(task, first), is_edit_ready(task, plain), in_first_five(task, plain)]
            scores += ["estimate: likely complete" in answer, len(answer.encode())]
            results.append((task, dict(zip(COLUMNS, scores, strict=True))))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=TaskSet.load, nargs="+")
    parser.add_argument("--home", type=Path, help="a private home, to keep the indexes between runs")
    parser.add_argument("--no-bm25", action="store_true")
    parser.add_argument("--failures", action="store_true", help="list the tasks that are not edit-ready")
    options = parser.parse_args()
    groups, totals = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        run = partial(judge, home=(options.home or Path(folder)).resolve(), with_bm25=not options.no_bm25)
        for task_set, results in zip(options.sets, pool.map(run, options.sets), strict=True):
            for task, scores in results:
                groups[task_set.name.partition("@")[0]].append(scores)
                for name in (
                    "all",
                    *["several files"] * (len(task.gold) > 1),
                    *["says complete"] * scores["says complete"],
                ):
                    totals[name].append(scores)
                if options.failures and not scores["8,000"]:
                    print(
                        task_set.name,
                        task.id,
                        json.dumps(task.text[:100]),
                        task.gold,
                        "first five" * scores["first five"],
                    )
    columns = [column for column in COLUMNS if not (options.no_bm25 and column.startswith("BM25"))]
    print("| Set | Tasks |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 2))
    for name, rows in (groups | totals).items():
        cells = (
            format(mean(row[column] for row in rows), ",.0f" if column == "bytes" else ".1%") for column in columns
        )
        print(f"| {name} | {len(rows)} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
