"""Lay out one side of the trial: a checkout for each request, and a brief for each model.

python -m benchmarks.trial.prepare weline|shell FOLDER SET.json... --corpus CORPUS [--each 4] [--skip 0]

It takes --each requests of every set, in the set's order. Give FOLDER/briefs/NAME.md to a fresh model that can run
commands. A second run resets the checkouts and the log, and keeps the indexes.
"""

import argparse
import json
import shlex
import shutil
import sys
from pathlib import Path

from benchmarks.client import Server, git
from benchmarks.sets import Corpus, Task, borrow_objects, check_out, read_tasks

_BRIEF = """\
You are a coding agent. Below are {count} separate requests from users of one application. Each has its own checkout.
Do them one after the other, and treat each as new: the checkouts differ. Make the change that is asked for, as well
as you would for a real user, and no more. Tests and builds cannot be run here, so do not try. Nobody will answer
questions.

You reach a checkout only through the command below. Do not read or change it in any other way, and use no other
tool, such as a search of the web.

{means}

# Requests

{requests}
"""
_SHELL = """\
    {command} REQUEST_ID <<'END_OF_CALL'
    a bash script
    END_OF_CALL

The script runs in the root of that request's checkout. It has rg, sed, git, python3 and the usual tools."""
_WELINE = """\
    {command} REQUEST_ID TOOL_NAME <<'END_OF_CALL'
    the tool's arguments, as JSON
    END_OF_CALL

That calls a tool of an MCP server whose workspace is the request's checkout. Run it bare, with no pipe after it.
A long answer ends with the name of a file that holds its rest. View that file: it is part of the answer.

The server's instructions:

{instructions}

Its tools:

{tools}"""


def fresh_checkout(clone: Path, task: Task, root: Path) -> None:
    if not root.exists():
        borrow_objects(clone, root)
        check_out(root, task.commit)
        # A clone may lack some blobs, and those files must not count as the model's deletions.
        missing = git(root, "ls-files", "--deleted", "-z").split("\0")[:-1]
        if missing:
            git(root, "update-index", "--force-remove", "--", *missing)
    git(root, "checkout-index", "-a", "-f", "-u")
    git(root, "clean", "-fdq")


def weline_means(command: str, roots: list[Path], home: Path) -> str:
    """What the server itself tells a model. The indexes are built here, so that no call of the trial waits."""
    for root in roots:
        with Server(root, home, name="codex") as server:
            server.wait_for_index()
            listed = server.request("tools/list", {})["tools"]
    tools = (json.dumps({name: tool[name] for name in ("name", "description", "inputSchema")}) for tool in listed)
    return _WELINE.format(command=command, instructions=server.instructions, tools="\n\n".join(tools))


def shell_means(command: str) -> str:
    """A tool that the brief promises and the shell lacks would cost that side calls."""
    if not shutil.which("rg"):
        sys.exit("The shell's side needs ripgrep. Put `rg` on the PATH, here and for the model's commands.")
    return _SHELL.format(command=command)


def write_command(folder: Path) -> Path:
    checkout = Path(__file__).parents[2]
    words = shlex.join([sys.executable, "-m", "benchmarks.trial.wrapper", str(folder)])
    command = folder / "call"
    command.write_text(f'#!/bin/sh\ncd {shlex.quote(str(checkout))} && exec {words} "$@"\n')
    command.chmod(0o755)
    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("side", choices=("weline", "shell"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--corpus", type=Corpus.at, required=True)
    parser.add_argument("--each", type=int, default=4)
    parser.add_argument("--skip", type=int, default=0)
    options = parser.parse_args()
    folder = options.folder.resolve()
    for name in ("calls", "briefs"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir(parents=True)
    command = str(write_command(folder))
    for file in options.sets:
        repo, tasks = read_tasks(file)
        tasks = tasks[options.skip :][: options.each]
        roots = [folder / "checkouts" / task.id for task in tasks]
        for task, root in zip(tasks, roots, strict=True):
            fresh_checkout(options.corpus.clone(repo), task, root)
        if options.side == "shell":
            means = shell_means(command)
        else:
            means = weline_means(command, roots, folder / "home")
        requests = "\n\n".join(f"## {task.id}\n{task.text}" for task in tasks)
        brief = _BRIEF.format(count=len(tasks), means=means, requests=requests)
        (folder / "briefs" / f"{file.stem}.md").write_text(brief, "utf-8")


if __name__ == "__main__":
    main()
