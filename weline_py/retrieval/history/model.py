"""What history is asked about, and what it finds."""

from dataclasses import dataclass, field

MOST_COMMITS = 6
MOST_DIFF_LINES = 24


@dataclass(frozen=True, slots=True)
class HistoryTarget:
    path: str
    span: range | None = None  # Lines on disk, from 0. None stands for the whole file.
    symbol: str = ""  # As the heading names it.
    name: str = ""  # As its code spells it.


@dataclass(frozen=True, slots=True)
class CommitChange:
    commit: str  # Empty for what is not committed.
    date: str = ""
    subject: str = ""
    note: str = ""
    added: int = 0
    removed: int = 0
    diff: tuple[str, ...] = ()
    body: str = ""  # Of its message.
    other_paths: tuple[str, ...] = ()  # That it changed too, and that may be named.


@dataclass(slots=True)
class LineHistory:
    target: HistoryTarget
    uncommitted: CommitChange | None = None
    commits: list[CommitChange] = field(default_factory=list)  # Newest first.
    remarks: list[str] = field(default_factory=list)
    has_more: bool = False  # There are older commits, which were not looked at.


@dataclass(frozen=True, slots=True)
class HistorySection:
    text: str = ""
    histories: tuple[LineHistory, ...] = ()
