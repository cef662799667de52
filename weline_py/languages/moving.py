"""What the `file_moves.py` of every language works on: the moves of one plan, and the edits that they need."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from weline_py.languages.code import Code, Span, decoded, encoded
from weline_py.languages.naming import NamingProject, folder_of, folders_above, join, relative


class MoveError(Exception):
    """The project would not build after the move. The message says why, and what to do."""


@dataclass(frozen=True, slots=True)
class ImportEdit:
    path: str  # The file's old path.
    start: int
    end: int
    text: str | None  # None: a place to look at, for which no new text is known.
    certain: bool = True


class ProjectSources(NamingProject, Protocol):
    """The project before or after the moves, with the plan's other edits in it."""

    def code(self, path: str) -> Code: ...

    def holding(self, word: str) -> Collection[str]:
        """At least the files that have a word."""


@dataclass
class Moves:
    original: NamingProject  # As on the disk.
    before: ProjectSources
    after: ProjectSources
    files: Mapping[str, str]  # The new path for each old one.
    folders: Mapping[str, str]
    others: Mapping[str, str]  # The plan's moves without `update_imports`.
    users: Callable[[str, str], Collection[str] | None]  # Who may use a file's symbols of a name; None if unknown.
    edits: list[ImportEdit] = field(default_factory=list)
    created: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def destination(self, path: str) -> str:
        """Where a file or a folder is after the moves. It need not exist."""
        if moved := self.files.get(path) or self.others.get(path):
            return moved
        if not self.before.has(path):
            for folder in (path, *folders_above(path)):
                if folder in self.folders:
                    return self.folders[folder] + path[len(folder) :]
        return path

    def moved(self, *endings: str) -> dict[str, str]:
        return {old: new for old, new in self.files.items() if old.endswith(endings)}

    def holding(self, words: Iterable[str], *endings: str) -> list[str]:
        """The files of some kinds that may have one of the words, and those that move."""
        paths = set(self.files).union(*map(self.before.holding, set(words)))
        return sorted(path for path in paths if not endings or path.endswith(endings))

    def rebased(self, path: str, written: str) -> str:
        """A path that a file writes relative to its own folder, as it must be written afterwards."""
        target = self.destination(join(folder_of(path), written))
        folder = folder_of(self.destination(path))
        if target.startswith("..") or written.startswith("/") or join(folder, written) == target:
            return written
        way = relative(target, folder)
        if written.startswith("./") and not way.startswith("."):
            way = f"./{way}"
        return f"{way}/" if written.endswith("/") else way

    def replace(self, path: str, where: Span, text: str, *, certain: bool = True) -> None:
        if encoded(text) != self.before.content(path)[where[0] : where[1]]:
            self.edits.append(ImportEdit(path, *where, text, certain))

    def insert(self, path: str, offset: int, text: str) -> None:
        self.replace(path, (offset, offset), text)

    def point_out(self, path: str, where: Span) -> None:
        self.edits.append(ImportEdit(path, *where, None, certain=False))

    def spelled_out(self, names: Mapping[str, str], separator: str) -> Iterator[tuple[str, Span, str]]:
        """Each place, in a file of any kind, that has one of the qualified names; with the new name."""
        if not names:
            return
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pattern = re.compile(encoded(rf"(?<![\w$/-])(?<!\w{re.escape(separator)})(?:{choices})(?![\w-])"))
        for path in self.holding(name.rpartition(separator)[2] for name in names):
            for match in pattern.finditer(self.before.content(path)):
                yield path, match.span(), names[decoded(match[0])]


def _no_companions(_project: NamingProject, _old: str, _new: str) -> Mapping[str, str]:
    return {}


def _same_name(_project: NamingProject, _old: str, _new: str, name: str) -> str:
    return name


def _no_check(_moves: Moves) -> None:
    """For a language whose edits are sound whenever they can be worked out."""


@dataclass(frozen=True)
class MoveRules:
    """A language's `file_moves.py` has one, as `RULES`."""

    update: Callable[[Moves], None]
    # The files that must go along with a file or a folder.
    companions: Callable[[NamingProject, str, str], Mapping[str, str]] = _no_companions
    check: Callable[[Moves], None] = _no_check  # Called once `after` holds the edits.
    manifests: str = ""  # A pattern for the names of the files whose paths are certain.
    folder_keys: tuple[str, ...] = ()  # The keys of a manifest under which a bare word is a folder.
    assets: tuple[str, ...] = ()  # The endings of other languages' files that these rules cover.
    # What a type at the top of a file must be called, from the old path, the new path and its present name.
    type_name: Callable[[NamingProject, str, str, str], str] = _same_name


def some(items: Iterable[str], most: int = 6) -> str:
    names = list(dict.fromkeys(items))
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
