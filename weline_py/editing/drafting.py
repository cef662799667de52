"""Resolve every operation against the old bytes, and build the new ones in memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from weline_py.config import EditingSettings
from weline_py.editing.changes import Change, Version
from weline_py.editing.failures import Failure, RefusalError, operations_error
from weline_py.editing.limits import refuse_above
from weline_py.editing.locating import Located
from weline_py.editing.operations.deletions import close_gaps
from weline_py.editing.operations.guards import is_unchanged
from weline_py.editing.operations.paths import FILE_KINDS, Layout
from weline_py.editing.operations.preambles import keep_preambles
from weline_py.editing.operations.ranges import replace_range
from weline_py.editing.operations.rename_clashes import Renaming, refuse_collisions
from weline_py.editing.operations.renames import Renamer
from weline_py.editing.operations.splices import Splice, overlaps, spliced
from weline_py.editing.operations.symbols import insert_after, insert_before, replace_section, replace_symbol
from weline_py.editing.operations.text import replace_text
from weline_py.editing.plan import EditPlan, Operation
from weline_py.editing.snapshot import Snapshot
from weline_py.regions import Source
from weline_py.workspace.secrets import is_secret_content

_SPLICERS: dict[str, Callable[[Operation, Source], list[Splice]]] = {
    "replace_text": replace_text,
    "replace_range": replace_range,
    "replace_symbol": replace_symbol,
    "insert_before_symbol": insert_before,
    "insert_after_symbol": insert_after,
    "replace_document_section": replace_section,
}


@dataclass(frozen=True, slots=True)
class Rebase:
    """A file that had changed since the plan's author read it, but not where the plan edits it."""

    path: str
    from_sha256: str
    to_sha256: str


@dataclass(frozen=True)
class Draft:
    """A sealed plan. It can be committed later, since a commit writes only over the bytes that were read."""

    changes: tuple[Change, ...]
    rebased: tuple[Rebase, ...]
    notes: tuple[str, ...]
    renamed: dict[str, str]  # The new name for each old one.

    @property
    def paths(self) -> set[str]:
        return {change.path for change in self.changes}


class Drafter:
    """One for each attempt at a plan."""

    def __init__(
        self, plan: EditPlan, located: Located, snapshot: Snapshot, renamer: Renamer, limits: EditingSettings
    ) -> None:
        self._renamer = renamer
        self._renamings: list[Renaming] = []
        self._plan = plan
        self._operations = located.operations
        self._snapshot = snapshot
        self._limits = limits
        self._layout = Layout(located.operations, snapshot)
        self._failures = list(located.failures)
        self._splices: defaultdict[str, list[Splice]] = defaultdict(list)

    def draft(self) -> Draft:
        # Renames come last, because they leave alone what the others rewrite.
        for operation in sorted(self._operations, key=lambda operation: operation.kind == "rename_symbol"):
            with self._collecting(operation):
                self._resolve(operation)
        for path, splices in self._splices.items():
            self._refuse_overlaps(self._snapshot.source(path), splices)
        for renaming in self._renamings if not self._failures else ():
            with self._collecting(renaming.operation):
                refuse_collisions(renaming, self._splices, self._layout.deleted, self._snapshot)
        if self._failures:
            raise operations_error(self._plan, self._failures)
        sources = {path: self._snapshot.source(path) for path in self._splices}
        final = {path: keep_preambles(sources[path], splices) for path, splices in self._splices.items()}
        notes = (f"{path}: {splice.note}" for path, splices in final.items() for splice in splices if splice.note)
        changes = self._changes({path: close_gaps(sources[path], splices) for path, splices in final.items()})
        renamed = {renaming.symbol.name: renaming.new_name for renaming in self._renamings}
        return Draft(changes, tuple(self._rebases()), (*self._rename_notes(), *dict.fromkeys(notes)), renamed)

    def _rename_notes(self) -> Iterator[str]:
        for renaming in self._renamings:
            yield renaming.note
            if PurePosixPath(path := self._layout.destination(renaming.source.path)).stem == renaming.symbol.name:
                yield f"{path} has the old name too; move_file renames a file."

    @contextmanager
    def _collecting(self, operation: Operation) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            self._failures.append(Failure(operation, refusal))

    def _resolve(self, operation: Operation) -> None:
        text = operation.replacement + operation.content
        if "\0" in text:
            raise RefusalError("EDIT_BINARY_FORBIDDEN", "The new text holds a NUL character. Write it as an escape.")
        if is_secret_content(text.encode()) and operation.content:
            raise RefusalError("EDIT_PATH_DENIED", "The content is a private key. Ask the user to make that file.")
        if operation.kind in FILE_KINDS:
            self._layout.check(operation)
            return
        source = self._snapshot.source(self._layout.origin(operation.path))
        if operation.kind == "rename_symbol":
            others = {path: [s for s in own if not s.operation.new_name] for path, own in self._splices.items()}
            renaming = self._renamer.rename(operation, source, others, self._layout.deleted)
            for path, splices in renaming.splices.items():
                self._add(self._snapshot.source(path), splices)
            self._renamings.append(renaming)
        else:
            self._add(source, _SPLICERS[operation.kind](operation, source))

    def _add(self, source: Source, splices: list[Splice]) -> None:
        if not all(splice.text.isascii() for splice in splices) and not _is_utf8(source.data):
            message = f"{source.path} is not UTF-8, so only ASCII text can be put in it."
            raise RefusalError("EDIT_ENCODING_UNSUPPORTED", message)
        self._splices[source.path] += splices

    def _refuse_overlaps(self, source: Source, splices: list[Splice]) -> None:
        pairs = {(one.operation, other.operation): other.start for one, other in overlaps(splices)}
        for pair, start in pairs.items():
            earlier, later = sorted(pair, key=lambda operation: operation.index)
            message = f"It overlaps {earlier.label} at {source.path}:{source.line_of(start)}. Make the two into one."
            self._failures.append(Failure(later, RefusalError("EDIT_RANGE_OVERLAP", message)))

    def _changes(self, splices: dict[str, list[Splice]]) -> tuple[Change, ...]:
        layout, snapshot = self._layout, self._snapshot
        after: dict[str, Version | None] = dict.fromkeys(layout.leaving)
        counts = Counter(
            path for operation in self._operations if operation.kind in FILE_KINDS for path in operation.paths
        )
        for path in {*splices, *layout.leaving}:
            if destination := layout.destination(path):
                old = snapshot.existing(path)
                after[destination] = self._edited(destination, old, splices.get(path, []))
                counts[destination] += len({splice.operation.index for splice in self._splices.get(path, [])})
        for path, operation in layout.arriving.items():
            if operation.kind == "create_file":
                # A file that is deleted and made again keeps its mode and owner.
                rewritten = snapshot.version(path) if path in layout.leaving and not layout.destination(path) else None
                after[path] = replace(rewritten or Version(b""), data=operation.content.encode())
                refuse_above(self._limits, "max_file_bytes", len(operation.content.encode()), f"{path} would have")
        total = sum(len(version.data) for version in after.values() if version)
        refuse_above(self._limits, "max_total_bytes", total, "The plan's files would have")
        moves = {path: operation.path for path, operation in layout.arriving.items() if operation.new_path}
        changes = (
            Change(path, snapshot.version(path), after[path], moves.get(path), counts[path]) for path in sorted(after)
        )
        return tuple(change for change in changes if _data(change.before) != _data(change.after))

    def _edited(self, path: str, old: Version, splices: list[Splice]) -> Version:
        size = len(old.data) + sum(len(splice.text) - (splice.end - splice.start) for splice in splices)
        refuse_above(self._limits, "max_file_bytes", size, f"{path} would have")
        return replace(old, data=spliced(old.data, splices))

    def _rebases(self) -> Iterable[Rebase]:
        for path, splices in self._splices.items():
            now = self._snapshot.source(path).sha256
            guarded = (splice.operation for splice in splices if splice.operation.expected_file_sha256)
            if stale := next((op for op in guarded if op.path == path and not is_unchanged(op, now)), None):
                yield Rebase(path, stale.expected_file_sha256, now)


def _data(version: Version | None) -> bytes | None:
    return version.data if version else None


def _is_utf8(data: bytes) -> bool:
    return data.decode("utf-8", "replace").encode() == data
