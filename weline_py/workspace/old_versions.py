"""The versions that files had before the latest commits, and before the changes that are not committed yet."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from weline_py.workspace.commits import latest_commits
from weline_py.workspace.git import try_git

UNCOMMITTED = -1
_BATCH = 300


class Replaced(NamedTuple):
    age: int  # Of the commit that replaced it. 0 is the newest.
    commit: str
    path: str
    blob: str  # Empty where the commit made the file.


def replaced_versions(root: Path, most_commits: int, read: Callable[[str], bytes | None]) -> list[Replaced]:
    """Newest first. `read` gives a file's bytes as they are now, or None if those do not matter."""
    shas = latest_commits(root, most_commits)
    ages = {sha: age for age, sha in enumerate(shas)}
    found = list(_uncommitted(root, read))
    commit = ""
    listing = try_git(root, "diff-tree", "--stdin", "-r", "-z", "--no-renames", stdin="\n".join([*shas, ""]).encode())
    fields = iter(os.fsdecode(listing.stdout).split("\0"))
    for field in fields:
        if not field.startswith(":"):
            commit = field
        elif path := next(fields, ""):
            blob = field.split()[2]
            if not blob.strip("0"):
                blob = ""
            found.append(Replaced(ages[commit], commit[:10], path, blob))
    return found


def read_blobs(root: Path, blobs: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Those that this clone has."""
    for start in range(0, len(blobs), _BATCH):
        names = "\n".join([*blobs[start : start + _BATCH], ""])
        yield from blobs_in(try_git(root, "cat-file", "--batch", stdin=names.encode()).stdout)


def blobs_in(output: bytes) -> Iterator[tuple[str, bytes]]:
    """Reads what `git cat-file --batch` prints. An object that is missing has a heading without a size."""
    position = 0
    while (end := output.find(b"\n", position)) >= 0:
        name, _kind, *size = output[position:end].split()
        position = end + 1
        if size:
            stop = position + int(size[0])
            yield name.decode(), output[position:stop]
            position = stop + 1


def blob_sizes_in(output: bytes) -> dict[str, int]:
    """Reads what `git cat-file --batch-check` prints. It leaves out what is missing, and a line that was cut off."""
    rows = [line.split() for line in output.decode().split("\n")[:-1]]
    return {row[0]: int(row[2]) for row in rows if row[1] == "blob"}


def is_blob(data: bytes, blob: str) -> bool:
    """Also if git would only change the line endings."""
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    forms = {data, data.replace(b"\r\n", b"\n")}
    return any(blob_id(form, algorithm) == blob for form in forms)


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()


def _uncommitted(root: Path, read: Callable[[str], bytes | None]) -> Iterator[Replaced]:
    """By hash: `git diff` would run the repository's filters."""
    for entry in os.fsdecode(try_git(root, "ls-tree", "-r", "-z", "HEAD").stdout).split("\0")[:-1]:
        facts, _, path = entry.partition("\t")
        blob = facts.split()[2]
        data = read(path)
        is_changed = not os.path.lexists(root / path) if data is None else not is_blob(data, blob)
        if is_changed:
            yield Replaced(UNCOMMITTED, "", path, blob)
