"""Write the turns of the repositories in data/chat-repositories.json, one JSON object a line.

python -m benchmarks.chats.corpus --clones DIR --output FILE [--split tune] [--round 2]
"""

import argparse
import hashlib
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple, NotRequired, TypedDict

from benchmarks.chats.formats import FORMATS, Format, is_typed

REPOSITORIES = Path(__file__).parents[1] / "data" / "chat-repositories.json"
# The most turns taken from one repository, by round.
MOST_TURNS = {1: 450, 2: 300, 3: 300}
MOST_CHARACTERS = 8000
# The corpus was made from clones that lack files of this size or more. A full clone must give the same turns.
LOG_BYTES = 4 * 1024 * 1024
# Two sessions may well open with the same few words. A longer shared opening means one session saved twice.
CHANCE_OPENING = 40


class Entry(TypedDict):
    repo: str
    commit: str
    format: str
    split: str
    round: NotRequired[int]
    # Where the logs are, when not in the format's usual place.
    path: NotRequired[str]


class Turn(NamedTuple):
    id: str
    repo: str
    session: str
    position: int
    text: str


def repository_turns(clones: Path, entry: Entry, is_capped: bool = True) -> list[Turn]:
    """Whole sessions, log by log in order of path. A session that would pass the cap is left out."""
    repo = entry["repo"]
    git_dir = clones / repo.replace("/", "+")
    if not git_dir.is_dir():
        raise SystemExit(f"{git_dir} is missing. Make a bare clone of {repo} there.")
    log_format = FORMATS[entry["format"]]
    log_format = log_format._replace(path=entry.get("path", log_format.path))
    most_turns = MOST_TURNS[entry.get("round", 1)]
    turns: list[Turn] = []
    taken: list[list[str]] = []
    for session, logged in _sessions(git_dir, entry["commit"], log_format):
        texts = [text[:MOST_CHARACTERS] for text in logged if is_typed(text)]
        start = max((_saved_twice(texts, earlier) for earlier in taken), default=0)
        if is_capped and len(turns) + len(texts) - start > most_turns:
            continue
        taken.append(texts)
        turns += [_turn(repo, session, position, texts[position]) for position in range(start, len(texts))]
    return turns


def _sessions(git_dir: Path, commit: str, log_format: Format) -> Iterator[tuple[str, list[str]]]:
    listing = _git(git_dir, "ls-tree", "-r", "-z", "--long", commit, "--", log_format.path)
    paths = []
    for row in listing.split("\0")[:-1]:
        details, path = row.split("\t", 1)
        size = details.split()[-1]
        if path.endswith(log_format.suffix) and size.isdigit() and int(size) < LOG_BYTES:
            paths.append(path)
    for path in sorted(paths):
        log = _git(git_dir, "cat-file", "blob", f"{commit}:{path}")
        yield from log_format.read(PurePosixPath(path).stem, log.replace("\r\n", "\n")).items()


def _saved_twice(texts: list[str], earlier: list[str]) -> int:
    """How many opening turns are a second copy of the earlier session."""
    shared = []
    for text, other in zip(texts, earlier, strict=False):
        if text != other:
            break
        shared.append(text)
    return len(shared) if sum(map(len, shared)) > CHANCE_OPENING else 0


def _turn(repo: str, session: str, position: int, text: str) -> Turn:
    # A JSON log may hold half of a surrogate pair, which UTF-8 cannot carry.
    text = text.encode(errors="replace").decode()
    digest = hashlib.sha256(f"{repo}\n{session}\n{position}\n{text}".encode()).hexdigest()
    return Turn(digest[:12], repo, session, position, text)


def _git(git_dir: Path, *arguments: str) -> str:
    result = subprocess.run(["git", "--git-dir", str(git_dir), *arguments], capture_output=True, check=False)
    if result.returncode:
        raise SystemExit(f"{git_dir}: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout.decode(errors="replace")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clones", type=Path, required=True, help="a folder of git directories named OWNER+NAME")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--split", choices=["tune", "kept"], help="both when not given")
    parser.add_argument("--round", type=int, choices=list(MOST_TURNS), help="all when not given")
    parser.add_argument(
        "--all-turns", action="store_true", help="also those past the cap, which have no labels of turns"
    )
    arguments = parser.parse_args()
    turns = []
    for entry in json.loads(REPOSITORIES.read_text()):
        if arguments.split in (None, entry["split"]) and arguments.round in (None, entry.get("round", 1)):
            turns += repository_turns(arguments.clones, entry, not arguments.all_turns)
    arguments.output.write_text("".join(json.dumps(turn._asdict()) + "\n" for turn in turns))
    print(f"{len(turns)} turns written to {arguments.output}")


if __name__ == "__main__":
    main()
