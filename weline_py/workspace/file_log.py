"""The commits that changed a file, and its versions. Only git's plumbing is used, which no setting changes."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from weline_py.workspace.git import try_git
from weline_py.workspace.old_versions import blob_sizes_in, blobs_in
from weline_py.workspace.text_changes import HEADING_FORMAT, TextChange, text_changes_in

_COMMITS_PER_CALL = 48
_BLOBS_PER_CALL = 16
_COMMITS_PER_SEARCH = 200
_MOST_SEARCHED_COMMITS = 5000
_RENAME_LIMIT = 1000
_PATTERN_SIGN = re.compile(r"[.\[\\()*+?{|^$]")  # Of a POSIX extended expression.
_TIME_IS_UP = "the time for history ran out"
_MISSING = "this clone lacks older objects, as a partial clone does"
_TOO_LARGE = "an older version is too large"


class HistoryGapError(Exception):
    """History cannot be followed further. The message says why."""


class TooLargeError(HistoryGapError):
    """A version is above the limit for reading."""


class CommittedVersion(NamedTuple):
    commit: str
    path: str
    blob: str


class FileCommit(NamedTuple):
    version: CommittedVersion
    time: int
    date: str
    subject: str
    parents: tuple[CommittedVersion, ...]  # The file before it. Empty if it made the file, or gave it this name.


class CommitDetails(NamedTuple):
    body: str  # Of its message.
    paths: list[str]  # Those that it changed. Empty for a merge or a first commit.


class FileLog:
    """Of one repository, until a deadline. Paths are relative to `root`."""

    def __init__(self, root: Path, deadline: float, most_bytes: int) -> None:
        self._root = root
        self._deadline = deadline
        self._most_bytes = most_bytes
        self._commits: dict[tuple[str, str], FileCommit] = {}
        self._upcoming: list[str] = []  # The blobs of the commits that were listed last, newest first.
        self._blobs: dict[str, bytes] = {}
        self._status = 0  # The last command's exit status.

    @property
    def _was_stopped(self) -> bool:
        """Whether the last command ran out of time."""
        return self._status < 0

    @cached_property
    def head(self) -> str:
        """Empty before the first commit."""
        commit = self._git("rev-parse", "--quiet", "--verify", "HEAD", may_fail=True)
        if self._was_stopped:
            raise HistoryGapError(_TIME_IS_UP)
        return commit.decode().strip()

    def committed(self, path: str) -> CommittedVersion | None:
        """The file in HEAD."""
        if not self.head:
            return None
        facts = self._git("ls-tree", "-z", self.head, "--", path).partition(b"\t")[0].decode().split()
        if not facts or facts[1] != "blob":
            return None
        return CommittedVersion(self.head, path, facts[2])

    def removed_paths(self) -> list[str]:
        """Files that are gone since HEAD, staged or not. Neither command reads a file, so no filter runs."""
        if not self.head:
            return []
        staged = self._git("diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", self.head, "--")
        unstaged = self._git("ls-files", "--deleted", "-z")
        return list(dict.fromkeys(os.fsdecode(staged + unstaged).split("\0")[:-1]))

    def last_change(self, version: CommittedVersion) -> FileCommit:
        """The commit that gave the file this version."""
        self._check_time()
        if (version.commit, version.path) not in self._commits:
            self._list_commits(version)
        return self._commits[version.commit, version.path]

    def before_rename(self, version: CommittedVersion) -> CommittedVersion | None:
        """The file under its old name, if this commit renamed it."""
        options = ("-r", "-z", "--no-abbrev", "--no-commit-id", "-M", f"-l{_RENAME_LIMIT}", "--diff-filter=R")
        for parent in self._git("rev-parse", f"{version.commit}^@").decode().split():
            fields = os.fsdecode(self._git("diff-tree", *options, parent, version.commit, "--")).split("\0")
            for facts, old_path, new_path in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
                if new_path == version.path:
                    return CommittedVersion(parent, old_path, facts.split()[2])
        return None

    def is_shallow_end(self, commit: str) -> bool:
        """Whether it has parents that a shallow clone leaves out."""
        if self._git("rev-parse", f"{commit}^@").strip():
            return False
        header = self._git("cat-file", "commit", commit).partition(b"\n\n")[0]
        return b"\nparent " in header

    def paths_with(self, text: str) -> list[str]:
        """The files of HEAD that hold a text of one line."""
        if not self.head:
            return []
        options = ("-l", "-z", "-F", "--text", "--no-color", "--no-textconv", "--no-recurse-submodules")
        listing = self._git("grep", *options, "-e", text, self.head, "--", may_fail=True)
        if self._was_stopped:
            raise HistoryGapError(_TIME_IS_UP)
        return [entry.partition(":")[2] for entry in os.fsdecode(listing).split("\0")[:-1]]

    def changes_of_text(self, text: str, *, in_any_line: bool) -> Iterator[TextChange]:
        """The commits that changed how often a text occurs in a file, newest first, and without merges.

        With `in_any_line`, which is slower, also those that changed a line with it and kept the count.
        """
        if not self.head:
            return
        commits = self._git("rev-list", "--no-merges", f"--max-count={_MOST_SEARCHED_COMMITS}", self.head, "--")
        names = commits.decode().splitlines(keepends=True)
        wanted = f"-S{text}"
        if in_any_line:
            wanted = "-G" + _PATTERN_SIGN.sub(r"\\\g<0>", text)
        options = ("--stdin", "-r", "-z", "--no-abbrev", "--no-renames", "--no-textconv", "--no-ext-diff")
        arguments = ("diff-tree", *options, "--encoding=UTF-8", "--text", HEADING_FORMAT, wanted)
        for start in range(0, len(names), _COMMITS_PER_SEARCH):
            batch = "".join(names[start : start + _COMMITS_PER_SEARCH])
            changes = text_changes_in(self._git(*arguments, stdin=batch, may_fail=True))
            if self._was_stopped:
                raise HistoryGapError(_TIME_IS_UP)
            has_failed = self._status != 0
            self._upcoming = [file.old for change in changes for file in change.files if file.old]
            yield from changes
            if has_failed:
                raise HistoryGapError(_MISSING)
        if len(names) == _MOST_SEARCHED_COMMITS:
            raise HistoryGapError(f"only the last {_MOST_SEARCHED_COMMITS:,} commits were searched")
        if names and self.is_shallow_end(names[-1].strip()):
            raise HistoryGapError("this clone is shallow")

    def details(self, commit: str) -> CommitDetails:
        options = ("-r", "-z", "--always", "--name-only", "--no-renames", "--encoding=UTF-8", "--format=%b")
        body, _, listing = self._git("diff-tree", *options, commit, "--").partition(b"\0")
        paths = os.fsdecode(listing.removeprefix(b"\n")).split("\0")[:-1]
        return CommitDetails(body.decode("utf-8", "replace"), paths)

    def content(self, version: CommittedVersion) -> bytes:
        return self.blob(version.blob)

    def blob(self, name: str) -> bytes:
        if name not in self._blobs:
            self._read_blobs(name)
        return self._blobs[name]

    def _list_commits(self, start: CommittedVersion) -> None:
        options = ("--parents", "--remove-empty", f"--max-count={_COMMITS_PER_CALL}", "--encoding=UTF-8")
        # Git may stop at a tree that it lacks, or be stopped. What it has listed until then still holds.
        arguments = ("rev-list", *options, "--format=%ct %as %s%x00", start.commit, "--", start.path)
        listing = self._git(*arguments, may_fail=True, seconds=(self._deadline - monotonic()) * 0.8)
        entries = [entry.lstrip("\n").partition("\n") for entry in listing.decode("utf-8", "replace").split("\0")[:-1]]
        families = [header.split()[1:] for header, _, _ in entries]
        if not families:
            raise HistoryGapError(_TIME_IS_UP if self._was_stopped else _MISSING)
        blobs = self._blobs_of([start.commit, *(commit for family in families for commit in family)], start.path)
        for (commit, *parents), (_, _, facts) in zip(families, entries, strict=True):
            if commit not in blobs:
                continue
            time, date, subject = facts.split(" ", 2)
            before = tuple(CommittedVersion(parent, start.path, blobs[parent]) for parent in parents if parent in blobs)
            version = CommittedVersion(commit, start.path, blobs[commit])
            self._commits[commit, start.path] = FileCommit(version, int(time or 0), date, subject, before)
        if (families[0][0], start.path) not in self._commits:
            raise HistoryGapError(_MISSING)
        self._commits[start.commit, start.path] = self._commits[families[0][0], start.path]
        self._upcoming = list(dict.fromkeys(blobs.values()))

    def _blobs_of(self, commits: Sequence[str], path: str) -> dict[str, str]:
        """By a diff against the empty tree, which needs no blob and takes any path."""
        pairs = "".join(f"{commit}\n" for commit in dict.fromkeys(commits))
        trees = self._git("rev-list", "--no-walk=unsorted", "--format=%T", "--stdin", stdin=pairs).decode().split()
        tree_of = dict(zip(trees[1::3], trees[2::3], strict=True))
        pairs = "".join(f"{self._empty_tree} {tree}\n" for tree in tree_of.values())
        listing = self._git("diff-tree", "--stdin", "-r", "-z", "--no-abbrev", "--no-renames", "--", path, stdin=pairs)
        blob_of = {}
        fields = os.fsdecode(listing).split("\0")
        tree = ""
        for facts, name in zip(fields[::2], fields[1::2], strict=False):
            *headers, change = facts.split("\n")
            if headers:
                tree = headers[-1].split()[1]
            if name == path:
                blob_of[tree] = change.split()[3]
        return {commit: blob_of[tree] for commit, tree in tree_of.items() if tree in blob_of}

    @cached_property
    def _empty_tree(self) -> str:
        return self._git("hash-object", "-t", "tree", "--no-filters", "--stdin").decode().strip()

    def _read_blobs(self, wanted: str) -> None:
        """With the next older ones, which saves a process for each."""
        start = self._upcoming.index(wanted) if wanted in self._upcoming else len(self._upcoming)
        names = "".join(f"{blob}\n" for blob in [wanted, *self._upcoming[start + 1 : start + _BLOBS_PER_CALL]])
        sizes = blob_sizes_in(self._git("cat-file", "--batch-check", stdin=names, may_fail=True))
        if wanted not in sizes:
            raise HistoryGapError(_TIME_IS_UP if self._was_stopped else _MISSING)
        if sizes[wanted] > self._most_bytes:
            raise TooLargeError(_TOO_LARGE)
        chosen = [blob for blob, size in sizes.items() if size <= self._most_bytes]
        output = self._git("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in chosen))
        self._blobs = dict(list(self._blobs.items())[-_BLOBS_PER_CALL:])
        self._blobs.update(blobs_in(output))

    def _check_time(self) -> None:
        if monotonic() >= self._deadline:
            raise HistoryGapError(_TIME_IS_UP)

    def _git(self, *arguments: str, stdin: str = "", may_fail: bool = False, seconds: float | None = None) -> bytes:
        self._check_time()
        done = try_git(self._root, *arguments, stdin=stdin.encode(), seconds=seconds or self._deadline - monotonic())
        self._status = done.returncode
        if done.returncode and not may_fail:
            raise HistoryGapError(_TIME_IS_UP if self._was_stopped else _MISSING)
        return done.stdout
