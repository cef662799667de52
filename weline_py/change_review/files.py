"""The changed files with their two versions, and one line for each that cannot or need not be shown."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from weline_py.index import Index
from weline_py.index.background import in_background
from weline_py.regions.hunks import line_hunks
from weline_py.regions.region import printable_path
from weline_py.retrieval.sources import Sources
from weline_py.workspace.differences import ON_DISK, Difference, read_small_blobs
from weline_py.workspace.exclusions import excluded_by_content, excluded_by_path, is_binary
from weline_py.workspace.notebooks import shown_bytes, size_limit
from weline_py.workspace.old_versions import is_blob
from weline_py.workspace.private_keys import holds_private_key
from weline_py.workspace.roles import KINDS, kind_of
from weline_py.workspace.submodules import SUBMODULE_MODE

MOST_FILES = 400
_LINK_MODE = "120000"
_SECRET = "holds secrets, by its name"
_MOST_NAMED_IN_A_FOLDER = 3
_MOST_PAIRS = 20_000
_LEAST_SIMILARITY = 0.5


@dataclass(frozen=True)
class ChangedFile:
    path: str
    old: bytes | None  # None for a new file.
    new: bytes | None  # None for a deleted file.
    moved_from: str = ""
    is_untracked: bool = False
    old_mode: str = ""
    new_mode: str = ""

    @cached_property
    def old_text(self) -> bytes:
        return comparable(self.moved_from or self.path, self.old or b"")

    @cached_property
    def new_text(self) -> bytes:
        return comparable(self.path, self.new or b"")

    @cached_property
    def hunks(self) -> list[tuple[range, range]]:
        return line_hunks(self.old_text, self.new_text)

    @property
    def added(self) -> int:
        return sum(len(new) for _, new in self.hunks)

    @property
    def removed(self) -> int:
        return sum(len(old) for old, _ in self.hunks)

    @property
    def action(self) -> str:
        if self.moved_from:
            return "moved"
        if self.new is None:
            return "deleted"
        return "added" if self.old is None else "modified"


@dataclass
class ChangeSet:
    files: list[ChangedFile] = field(default_factory=list)
    unshown: dict[str, str] = field(default_factory=dict)  # By path, what happened to it and why it is not shown.
    hidden: int = 0  # Files that a host's rules hide. No answer may name them.
    unread: list[str] = field(default_factory=list)  # Those past MOST_FILES.

    @property
    def count(self) -> int:
        return len(self.files) + len(self.unshown) + self.hidden + len(self.unread)

    def unshown_lines(self) -> list[str]:
        """Secret files come first, each by name. Many others of one kind in one folder share a line."""
        groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for path, what in self.unshown.items():
            groups[path if what.endswith(_SECRET) else posixpath.dirname(path), what].append(path)
        lines = []
        for (folder, what), paths in sorted(groups.items(), key=lambda group: not group[0][1].endswith(_SECRET)):
            if len(paths) > _MOST_NAMED_IN_A_FOLDER:
                lines.append(f"{len(paths)} files in {printable_path(folder) or '.'}/: {what}.")
            else:
                lines += [f"{printable_path(path)}: {what}." for path in paths]
        return lines


def comparable(path: str, data: bytes) -> bytes:
    """Git may store other line endings than a work tree has."""
    return shown_bytes(path, data).replace(b"\r\n", b"\n")


class ChangeReader:
    """For one call, in which it reads each file once. A lock file or a generated one is shown only if it `is_named`."""

    def __init__(
        self, index: Index, sources: Sources, differences: Sequence[Difference], is_named: Callable[[str], bool]
    ) -> None:
        """`differences` are those of the whole diff. `sources` is given what is read from the disk."""
        self._index = index
        self._sources = sources
        self._is_named = is_named
        self._secret_blobs = _secret_blobs(index, differences)
        self._outcomes: dict[Difference, ChangedFile | str] = {}  # A text says why the file is not shown.

    def read(self, differences: Sequence[Difference]) -> ChangeSet:
        index = self._index
        changes = ChangeSet()
        readable = []
        for difference in differences:
            if not (index.policy.may_show(difference.path) or _is_known_as_secret(index, difference.path)):
                changes.hidden += 1
            elif reason := _why_not_read(index, difference, self._is_named(difference.path)):
                changes.unshown[difference.path] = f"{_action_of(difference)}; {reason}"
            else:
                readable.append(difference)
        readable.sort(key=lambda one: (KINDS.index(kind_of(one.path)), one.path))
        changes.unread = [one.path for one in readable[MOST_FILES:]]
        self._load([one for one in readable[:MOST_FILES] if one not in self._outcomes])
        for difference in readable[:MOST_FILES]:
            outcome = self._outcomes[difference]
            if isinstance(outcome, ChangedFile):
                changes.files.append(outcome)
            else:
                changes.unshown[difference.path] = f"{_action_of(difference)}; {outcome}"
        changes.files = _with_moves(changes.files)
        return changes

    def _load(self, differences: list[Difference]) -> None:
        index = self._index
        stored = (blob for one in differences for blob in (one.old_blob, one.new_blob) if blob and blob != ON_DISK)
        limit = max((size_limit(one.path, index.read_limit) for one in differences), default=0)
        # Git finds the old versions while the new ones are read.
        reading = in_background(partial(read_small_blobs, index.workspace.root, list(stored), limit))
        on_disk = {one.path: self._read_from_disk(one.path) for one in differences if one.new_blob == ON_DISK}
        blobs = reading.result()
        for one in differences:
            new = on_disk[one.path] if one.new_blob == ON_DISK else blobs.get(one.new_blob)
            self._outcomes[one] = self._file_or_reason(one, blobs.get(one.old_blob), new)

    def _read_from_disk(self, path: str) -> bytes | None:
        """With its outline, if the index has that."""
        data = self._index.read(path)
        if data is not None and not is_binary(data):
            self._sources.adopt(path, data)
            self._index.stored_outline_for(path, data)
        return data

    def _file_or_reason(self, one: Difference, old: bytes | None, new: bytes | None) -> ChangedFile | str:
        index = self._index
        if one.new_blob == ON_DISK and new is None:
            return index.policy.why_not_shown(one.path, index.read_limit)
        if (one.old_blob and old is None) or (one.new_blob and new is None):
            return "too large, or not in this clone"
        if new and any(is_blob(new, blob) for blob in self._secret_blobs):
            return "has the content of a secret file"
        reason = _why_not_shown(one.path, old, new, index.read_limit, self._is_named(one.path))
        return reason or ChangedFile(one.path, old, new, "", one.is_untracked, one.old_mode, one.new_mode)


def _secret_blobs(index: Index, differences: Sequence[Difference]) -> set[str]:
    return {one.old_blob for one in differences if one.old_blob and not index.policy.may_show(one.path)}


def _is_known_as_secret(index: Index, path: str) -> bool:
    """That a secret file is about to be committed is worth a line, unless a host hides even its name."""
    policy = index.policy
    return policy.is_secret(path) and not policy.host_rules.hidden_by(path) and not index.workspace.home_scope


def _why_not_read(index: Index, difference: Difference, is_named: bool) -> str | None:
    if index.policy.is_secret(difference.path):
        return _SECRET
    if difference.remark:
        return difference.remark
    if SUBMODULE_MODE in (difference.old_mode, difference.new_mode):
        was = f", which was at {difference.old_blob[:10]}" if difference.old_blob else ""
        return f"submodule{was}. Give it as `repository` for its changes"
    if _LINK_MODE in (difference.old_mode, difference.new_mode):
        return "symbolic link"
    return excluded_by_path(difference.path, asked_for=is_named)


def _action_of(difference: Difference) -> str:
    if not difference.new_blob:
        return "deleted"
    if difference.is_untracked:
        return "untracked"
    return "modified" if difference.old_blob else "added"


def _why_not_shown(path: str, old: bytes | None, new: bytes | None, limit: int, is_named: bool) -> str | None:
    if old and is_binary(old):
        return "binary"
    versions = [shown_bytes(path, data) for data in (old, new) if data is not None]
    if any(map(holds_private_key, versions)):
        return "a version of it holds a private key"
    if any(len(version) > limit for version in versions):
        return "too large"
    return excluded_by_content(path, versions[-1] if versions else b"", asked_for=is_named)


def _with_moves(files: list[ChangedFile]) -> list[ChangedFile]:
    """Git pairs no deleted file with an untracked one, so the pairs are made here."""
    deleted = {one.path: one for one in files if one.new is None and one.old}
    added = [one for one in files if one.old is None and one.new]
    if not deleted or not added:
        return files
    old_lines = {path: _telling_lines(one.old_text) for path, one in deleted.items()}
    compares_all = len(deleted) * len(added) <= _MOST_PAIRS
    pairs = []
    for new in added:
        lines = _telling_lines(new.new_text)
        for path, theirs in old_lines.items():
            is_namesake = path.rpartition("/")[2] == new.path.rpartition("/")[2]
            if compares_all or is_namesake:
                similarity = len(lines & theirs) / max(len(lines), len(theirs), 1)
                pairs.append((similarity, is_namesake, path, new.path))
    origins: dict[str, ChangedFile] = {}
    for similarity, _, old_path, new_path in sorted(pairs, reverse=True):
        if similarity >= _LEAST_SIMILARITY and old_path in deleted and new_path not in origins:
            origins[new_path] = deleted.pop(old_path)
    moved_away = {origin.path for origin in origins.values()}
    return [_moved(one, origins.get(one.path)) for one in files if one.path not in moved_away]


def _telling_lines(text: bytes) -> set[bytes]:
    """Brackets and blank lines are in every file."""
    return {line for line in map(bytes.strip, text.split(b"\n")) if len(line) > 3}


def _moved(file: ChangedFile, origin: ChangedFile | None) -> ChangedFile:
    return replace(file, old=origin.old, old_mode=origin.old_mode, moved_from=origin.path) if origin else file
