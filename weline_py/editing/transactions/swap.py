"""Replace files in the work tree, each in one step, and never one that holds bytes we do not know."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from weline_py.editing.changes import Change, Version
from weline_py.editing.transactions import system
from weline_py.editing.transactions.entry import Entry, StoredChange, StoredVersion
from weline_py.editing.transactions.locks import raise_if_cancelled
from weline_py.editing.transactions.respelling import is_spelled, leave_third_names, respell, twins_among
from weline_py.spelling import stored_name


class OvertakenError(Exception):
    """Another program has changed a file while the edit was writing it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"another program changed {path} at the same moment")
        self.path = path


def holds(root: Path, path: str, version: Version | StoredVersion | None) -> bool:
    """Whether the path holds these bytes now; for None, whether it is free."""
    target = root / path
    found = system.status(target)
    if found is None or version is None:
        return found is None and version is None and not system.is_behind_link(target)
    size = len(version.data) if isinstance(version, Version) else version.size
    try:
        return (
            found.st_size == size
            and system.is_plain_file(target, found)
            and system.read(target).sha256 == version.sha256
        )
    except FileNotFoundError:
        return False


def differing(root: Path, versions: Mapping[str, Version | StoredVersion | None]) -> list[str]:
    """The paths that do not hold their versions. Two spellings of one file are judged together."""
    twins = twins_among(root, versions)

    def matches(path: str) -> bool:
        if path not in twins:
            return holds(root, path, versions[path])
        filled = path if versions[path] else twins[path]
        return holds(root, filled, versions[filled]) and is_spelled(root, filled, twins[filled])

    return [path for path in versions if not matches(path)]


def half_respelled(root: Path, files: Sequence[StoredChange]) -> set[str]:
    """Both paths of each respelled file that holds its old or its new bytes, under whichever name."""
    twins = twins_among(root, (file.path for file in files))
    known = [file.path for file in files if file.path in twins and holds(root, file.path, file.before or file.after)]
    return {*known, *(twins[path] for path in known)}


def missing_folders(root: Path, paths: Iterable[str]) -> tuple[str, ...]:
    """Parents first."""
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents[:-1]}
    return tuple(sorted(folder for folder in folders if system.status(root / folder) is None))


def folder_modes(root: Path, vacated: Iterable[str], pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, int], ...]:
    """A vacated folder's own mode, and for the new one of each pair the old one's."""
    modes: dict[str, int] = {}
    for old, new in pairs:
        if (mode := system.folder_mode(root / old)) is not None:
            modes[new] = modes.get(new, mode) & mode
    for folder in vacated:
        if (mode := system.folder_mode(root / folder)) is not None:
            modes[folder] = mode
    return tuple(modes.items())


class Swap:
    """The caller holds the locks of the entry's paths, and has journaled it."""

    def __init__(self, root: Path, entry: Entry) -> None:
        self._root = root
        self._edit_id = entry.edit_id
        self._folders = set(entry.folders)
        self._folder_modes = dict(entry.folder_modes)
        # Named after the entry, so that a recovery knows what to sweep.
        self._staged = {
            path: (root / path).with_name(f".weline-{entry.edit_id[-16:]}-{number}.tmp")
            for number, path in enumerate(entry.paths)
        }
        moves = {file.path: file.moved_from for file in entry.files if file.moved_from}
        self._other_ends = moves | {origin: path for path, origin in moves.items()}
        self.touched: list[Change] = []

    def run(self, changes: Sequence[Change], cancel: threading.Event | None = None) -> None:
        """All that needs space comes before the first rename. After it, a cancellation is too late."""
        twins = twins_among(self._root, (change.path for change in changes))
        writes = _in_place(changes, twins)
        self._stage([change for change in writes if change.after])
        raise_if_cancelled(cancel)
        self._respell([change for change in changes if change.path in twins], twins)
        # New files first and deletions last: at any moment, what a file refers to is likely to exist.
        for change in sorted(writes, key=lambda change: (change.after is None, change.before is not None)):
            self._put(change, is_touched=change.path in twins)
        system.sync({(self._root / path).parent for path in (*(change.path for change in changes), *self._present())})
        if overtaken := differing(self._root, {change.path: change.after for change in changes}):
            raise OvertakenError(overtaken[0])

    def undo(self, changes: Sequence[Change]) -> list[str]:
        """Put back the files that hold these changes. Returns the paths that hold neither version."""
        leave_third_names(self._root, self._staged, self._edit_id)
        twins = twins_among(self._root, (change.path for change in changes))
        foreign = self._undo_writes(_in_place(changes, twins))
        for change in changes:
            if change.path in twins and change.before:
                system.sync(respell(self._root, change.path, twins[change.path], self._edit_id))
        return foreign + [twins[path] for path in foreign if path in twins]

    def _undo_writes(self, changes: Sequence[Change]) -> list[str]:
        foreign: list[str] = []
        while True:
            self.sweep()
            pending = [c for c in changes if c.path not in foreign and not holds(self._root, c.path, c.before)]
            foreign += [change.path for change in pending if not holds(self._root, change.path, change.after)]
            if not pending:
                return foreign
            try:
                self.run([change.reversed() for change in pending if change.path not in foreign])
            except OvertakenError as error:
                foreign.append(error.path)

    def sweep(self) -> None:
        """Remove staged files, and the folders made for this edit that hold nothing."""
        leave_third_names(self._root, self._staged, self._edit_id)
        for staged in self._staged.values():
            system.remove(staged)
        for folder in sorted(self._folders, reverse=True):
            if not system.is_behind_link(self._root / folder):
                system.remove_folder_if_empty(self._root / folder)

    def _present(self) -> list[str]:
        return [folder for folder in self._folders if system.status(self._root / folder)]

    def _stage(self, changes: Sequence[Change]) -> None:
        for change in changes:
            if system.is_behind_link(self._root / change.path):
                raise OvertakenError(change.path)
        for folder in missing_folders(self._root, (change.path for change in changes)):
            self._folders.add(folder)
            system.make_folder(self._root / folder, self._folder_modes.get(folder))
        for change in changes:
            target = self._root / change.path
            original = change.path if change.before else self._other_ends.get(change.path)
            attributes_of = self._root / original if original else None
            with _errors_naming(change.path):
                version = _with_present_permissions(change, target)
                system.write_new(self._staged[change.path], version, attributes_of)
        system.sync(self._staged[change.path] for change in changes)

    def _respell(self, ends: Sequence[Change], twins: Mapping[str, str]) -> None:
        for change in ends:
            if change.before and not holds(self._root, change.path, change.before):
                raise OvertakenError(change.path)
        self.touched += ends
        for change in ends:
            if change.after:
                with _errors_naming(change.path):
                    system.sync(respell(self._root, change.path, twins[change.path], self._edit_id))

    def _put(self, change: Change, *, is_touched: bool) -> None:
        target = self._root / change.path
        staged = self._staged[change.path]
        with _errors_naming(change.path):
            if not holds(self._root, change.path, change.before):
                raise OvertakenError(change.path)
            if not is_touched:
                self.touched.append(change)
            if change.after is None:
                system.remove(target)
            elif change.before:
                system.rename(staged, target.with_name(stored_name(target.parent, target.name)))
            else:
                try:
                    system.rename_to_free_name(staged, target)
                except FileExistsError:
                    self.touched.pop()
                    raise OvertakenError(change.path) from None


def _in_place(changes: Sequence[Change], twins: Mapping[str, str]) -> list[Change]:
    """The two ends of a respelling become one change of the file's bytes, or none if those stay."""
    before = {change.path: change.before for change in changes}
    writes = []
    for change in changes:
        if change.path not in twins:
            writes.append(change)
        elif change.after and change.after != before[twins[change.path]]:
            writes.append(replace(change, before=before[twins[change.path]]))
    return writes


def _with_present_permissions(change: Change, target: Path) -> Version:
    """An edit of a file's text, and its undo, both leave a later `chmod` alone."""
    before = change.before
    after = change.after
    assert after is not None
    if before is None or (before.mode, before.owner) != (after.mode, after.owner):
        return after
    found = system.status(target)
    if found is None:
        return after
    return replace(after, mode=found.st_mode & 0o7777, owner=(found.st_uid, found.st_gid))


@contextmanager
def _errors_naming(path: str) -> Iterator[None]:
    """Errors name the user's file, not the staged one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
