"""Read git's list of the files in which each commit changed a text."""

import os
from dataclasses import dataclass, field
from typing import NamedTuple

HEADING_FORMAT = "--format=%H %as %s"


class ChangedBlob(NamedTuple):
    path: str
    old: str | None  # None where there was no file.
    new: str | None


@dataclass
class TextChange:
    commit: str
    date: str
    subject: str
    files: list[ChangedBlob] = field(default_factory=list)


def text_changes_in(listing: bytes) -> list[TextChange]:
    """From `git diff-tree -z`: a heading for each commit, and then the facts and the path of each file."""
    commits: list[TextChange] = []
    entries = iter(listing.split(b"\0")[:-1])
    for entry in entries:
        facts = entry.removeprefix(b"\n").decode("utf-8", "replace")
        if not facts.startswith(":"):
            commit, date, subject = facts.split(" ", 2)
            commits.append(TextChange(commit, date, subject))
        elif path := os.fsdecode(next(entries, b"")):
            _, _, old, new, _ = facts.split()
            commits[-1].files.append(ChangedBlob(path, _unless_zero(old), _unless_zero(new)))
    return commits


def _unless_zero(blob: str) -> str | None:
    return blob if blob.strip("0") else None
