"""move_file with update_imports. It works on the files as the plan's other operations leave them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from weline_py.editing.failures import RefusalError
from weline_py.editing.folder_moves import IGNORE_FILE, FolderMove
from weline_py.editing.locating import UNFINISHED_RENAME
from weline_py.editing.loose_ends.updated_moves import UpdatedMoves
from weline_py.editing.operations.create_file import CreateFile
from weline_py.editing.operations.move_file import MoveFile
from weline_py.editing.refactorings.context import Codebase
from weline_py.editing.refactorings.move_rules import add_companions, refuse_other_language, rules_for
from weline_py.editing.refactorings.move_sources import MoveSources, files_on_disk, generated_files
from weline_py.editing.refactorings.path_mentions import update_paths
from weline_py.editing.renaming.rename_choices import choose
from weline_py.editing.splicing.notebooks import open_notebook
from weline_py.editing.splicing.splices import Splice, spliced
from weline_py.errors import ErrorCode
from weline_py.graph import Occurrence
from weline_py.index import Definition
from weline_py.languages.code import encoded
from weline_py.languages.moving import ImportEdit, MoveError, Moves
from weline_py.languages.naming import UnnameableError, folder_of, name_of
from weline_py.regions import Source
from weline_py.words.phrases import listed
from weline_py.workspace.exclusions import is_utf8
from weline_py.workspace.notebooks import is_notebook, shown_bytes

# These end a string, or the path of a URL, or start an escape in one.
_UNWRITABLE = re.compile(r"""['"`#?\\]|%[0-9a-fA-F]{2}""")


@dataclass(frozen=True)
class ImportUpdate:
    contents: Mapping[str, bytes] = field(default_factory=dict)  # By the old path; a new file's by its own.
    notes: Sequence[str] = ()
    moves: UpdatedMoves = field(default_factory=UpdatedMoves)


def update_imports(
    operations: Sequence[MoveFile], folders: Sequence[FolderMove], codebase: Codebase, edited: Mapping[str, bytes]
) -> ImportUpdate:
    """For all such moves of a plan together, since one import may have both its ends moved.

    `operations` has one for each file of the `folders`. `edited` has the files that the plan edits or creates.
    """
    codebase.locator.require_index(UNFINISHED_RENAME, anew=True)
    try:
        return _Mover(operations, folders, codebase, edited).update()
    except (MoveError, UnnameableError) as error:
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, str(error)) from error


class _Mover:
    def __init__(
        self,
        operations: Sequence[MoveFile],
        folders: Sequence[FolderMove],
        codebase: Codebase,
        edited: Mapping[str, bytes],
    ) -> None:
        self._operations = list(operations)
        self._folders = [folder.operation for folder in folders]
        self._leaves_ignored = any(folder.note for folder in folders)
        in_folders = {folder.index for folder in self._folders}
        self._single = [operation for operation in operations if operation.index not in in_folders]
        self._codebase = codebase
        self._edited = edited
        self._disk = files_on_disk(codebase.index)
        self._generated = generated_files(codebase.index)
        self._rules = rules_for([*self._disk.paths, *(operation.path for operation in operations)])

    def update(self) -> ImportUpdate:
        for operation in self._operations:
            refuse_other_language(operation, self._rules, self._codebase, operation in self._single)
        self._operations += add_companions([*self._single, *self._folders], self._rules, self._disk, self._codebase)
        moves = self._moves()
        _refuse_case_twins(moves, self._codebase.layout.leaving)
        update_paths(moves, self._rules)
        if self._leaves_ignored:
            moves.edits[:] = map(_sparing_ignore_rules, moves.edits)
        # A manifest may say what a module's name means, so the languages read it as it will be.
        moves.after = self._after(moves, _applied(moves, [edit for edit in moves.edits if edit.certain]))
        for rules in self._rules:
            rules.update(moves)
        edits = _without_repeats(moves.edits)
        chosen = self._choose(moves, edits)
        _refuse_unwritable_names(moves, chosen)
        contents = _applied(moves, chosen)
        self._refuse_unwritable(moves, contents)
        moves.after = self._after(moves, contents)
        for rules in self._rules:
            rules.check(moves)
        first = self._operations[0]
        for path, content in moves.created.items():
            self._codebase.locator.writable(path)
            self._codebase.layout.add(CreateFile.on_behalf_of(first, path, content))
        if generated := sorted(contents.keys() & set(self._generated)):
            moves.notes.append(f"Generated, so change what generates them too: {listed(generated, 6)}.")
        updated = UpdatedMoves(
            subjects={one.path: one.new_path for one in (*self._single, *self._folders)},
            files=moves.files,
            untouched_otherwise=frozenset({*contents, *moves.files, *moves.created} - self._edited.keys()),
            left=tuple(_left(moves, edits, chosen)),
            searched=frozenset(self._generated),
        )
        contents |= self._notebooks_updated(chosen)
        return ImportUpdate(contents, list(dict.fromkeys(moves.notes)), updated)

    def _notebooks_updated(self, edits: Sequence[ImportEdit]) -> dict[str, bytes]:
        """The edits address a notebook's cells as shown, and it is the JSON that is written."""
        contents = {}
        for path in filter(is_notebook, {edit.path for edit in edits}):
            data = self._edited.get(path) or self._codebase.snapshot.existing(path).data
            if notebook := open_notebook(Source(path, data)):
                own = [edit for edit in edits if edit.path == path]
                in_json = [notebook.json_edit(edit.start, edit.end, encoded(edit.text or "")) for edit in own]
                contents[path] = spliced(data, [Splice(self._operations[0], *edit) for edit in in_json])
        return contents

    def _moves(self) -> Moves:
        layout = self._codebase.layout
        files = {operation.path: operation.new_path for operation in self._operations}
        others = {path: one.fills for path, one in layout.leaving.items() if one.fills and path not in files}
        paths = (self._disk.paths - layout.deleted) | self._edited.keys() | files.keys()
        before = MoveSources(paths, self._read, self._search)
        folders = {folder.path: folder.new_path for folder in self._folders}
        return Moves(self._disk, before, before, files, folders, others, self._users)

    def _read(self, path: str) -> bytes:
        if path in self._edited:
            return shown_bytes(path, self._edited[path])
        if path in self._codebase.layout.leaving:
            return shown_bytes(path, self._codebase.snapshot.existing(path).data)
        return self._disk.content(path)

    def _search(self, word: str) -> list[str]:
        return [*self._codebase.index.files_with_word(word), *self._edited, *self._generated]

    def _after(self, moves: Moves, contents: Mapping[str, bytes]) -> MoveSources:
        origins = {path: path for path in self._disk.paths - self._codebase.layout.leaving.keys()}
        origins |= {path: path for path in self._edited if path not in self._codebase.layout.leaving}
        origins |= {new: old for old, new in (*moves.files.items(), *moves.others.items())}
        stubs = self._codebase.layout.created

        def read(path: str) -> bytes:
            if path not in origins:
                return encoded(moves.created.get(path) or stubs.get(path, ""))
            return contents.get(origins[path], moves.before.content(origins[path]))

        def search(word: str) -> list[str]:
            return [*map(moves.destination, [*moves.before.holding(word), *contents]), *moves.created]

        return MoveSources([*origins, *stubs, *moves.created], read, search)

    def _users(self, path: str, name: str) -> Collection[str] | None:
        outline = self._codebase.index.outline(path)
        if outline is None:
            return None
        symbols = enumerate(outline.symbols)
        definitions = [Definition(path, position, symbol) for position, symbol in symbols if symbol.name == name]
        if not definitions:
            return None
        places = self._codebase.graph.uses(definitions).occurrences
        return {place.path for place in places if not place.is_mention}.union(self._edited, self._generated)

    def _choose(self, moves: Moves, edits: Sequence[ImportEdit]) -> list[ImportEdit]:
        """A doubtful place that the plan does not decide stays as it is, and becomes a loose end."""
        include = tuple(entry for one in (*self._single, *self._folders) for entry in one.include)
        exclude = tuple(entry for one in (*self._single, *self._folders) for entry in one.exclude)
        if "all" not in include:
            exclude += ("all",)
        places = {edit: _occurrence(moves, edit) for edit in edits}
        contents = {edit.path: moves.before.content(edit.path) for edit in edits}
        include, exclude = (_by_old_path(moves, entries) for entries in (include, exclude))
        choices = replace(self._operations[0], include=include, exclude=exclude)
        chosen = set(choose(choices, name_of(choices.path), list(places.values()), contents))
        return [edit for edit in edits if places[edit] in chosen and edit.text is not None]

    def _refuse_unwritable(self, moves: Moves, contents: Mapping[str, bytes]) -> None:
        locator = self._codebase.locator
        locator.resolve_all(contents)
        for path, data in contents.items():
            old = moves.before.content(path)
            if not is_utf8(old) and set(data) - set(old) - set(range(128)):
                message = f"{path} is not UTF-8, so only ASCII text can be put in it."
                raise RefusalError(ErrorCode.EDIT_ENCODING_UNSUPPORTED, message)
            if path in self._edited:
                continue
            try:
                now = self._codebase.snapshot.shown(locator.writable(path))
            except RefusalError as refusal:
                message = f"{refusal.message} It needs an update: name it in `exclude` to update the rest."
                raise RefusalError(refusal.code, message) from refusal
            if now != old:
                raise RefusalError(ErrorCode.EDIT_FILE_STALE, f"{path} changed while its imports were read.")


def _refuse_case_twins(moves: Moves, leaving: Collection[str]) -> None:
    """Compilers refuse them, since they are one file on macOS and Windows."""
    for new in moves.files.values():
        for other in moves.before.files_in(folder_of(new)):
            if other != new and other.casefold() == new.casefold() and other not in leaving:
                raise MoveError(f"{new} would differ from {other} only in case. Choose another name.")


def _sparing_ignore_rules(edit: ImportEdit) -> ImportEdit:
    """Ignored files stay in the old folder, so a rule that names it is only pointed out."""
    if name_of(edit.path) == IGNORE_FILE:
        return replace(edit, text=None, certain=False)
    return edit


def _refuse_unwritable_names(moves: Moves, edits: Sequence[ImportEdit]) -> None:
    names = {name for new in moves.files.values() for name in new.split("/")}
    for name in sorted(names):
        stem = name.rpartition(".")[0] or name
        sign = _UNWRITABLE.search(stem)
        if sign is None:
            continue
        for edit in edits:
            old = moves.before.content(edit.path)[edit.start : edit.end]
            if stem in (edit.text or "") and encoded(stem) not in old:
                raise MoveError(
                    f"{edit.path} would have to spell {name}, and may misread its {sign[0]}. Choose another name."
                )


def _by_old_path(moves: Moves, entries: Sequence[str]) -> tuple[str, ...]:
    """A dry run lists a moved file's places under its new path."""
    origins = {new: old for old, new in moves.files.items() if not moves.before.has(new)}
    parts = (entry.partition(":") for entry in entries)
    return tuple(origins.get(path, path) + colon + rest for path, colon, rest in parts)


def _occurrence(moves: Moves, edit: ImportEdit) -> Occurrence:
    line = moves.before.content(edit.path).count(b"\n", 0, edit.start) + 1
    return Occurrence(edit.path, line, edit.start, edit.end, "reference", edit.certain)


def _without_repeats(edits: Sequence[ImportEdit]) -> list[ImportEdit]:
    """A doubtful edit yields to any other at its place. Two deletions may overlap; nothing else may."""
    kept: defaultdict[str, list[ImportEdit]] = defaultdict(list)
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (not edit.certain, edit.text is None)):
        rivals = [other for other in kept[edit.path] if other.start < edit.end and edit.start < other.end]
        if edit.certain and any(other.text and edit.text for other in rivals):
            raise MoveError(f"Two updates meet in {edit.path}. Send the moves one at a time.")
        if edit.certain or not rivals:
            kept[edit.path].append(edit)
    return [edit for own in kept.values() for edit in own]


def _applied(moves: Moves, edits: Sequence[ImportEdit]) -> dict[str, bytes]:
    by_path: defaultdict[str, list[ImportEdit]] = defaultdict(list)
    for edit in edits:
        by_path[edit.path].append(edit)
    return {path: _rewritten(moves.before.content(path), own) for path, own in by_path.items()}


def _rewritten(data: bytes, edits: Sequence[ImportEdit]) -> bytes:
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [data[position : edit.start], encoded(edit.text or "")]
        position = max(position, edit.end)
    return b"".join([*pieces, data[position:]])


def _left(moves: Moves, edits: Sequence[ImportEdit], chosen: Sequence[ImportEdit]) -> Iterator[tuple[str, int, bool]]:
    """Each place that stays as it was: its new path, its new line, and whether it is certain."""
    for edit in sorted(set(edits) - set(chosen), key=lambda edit: (edit.path, edit.start)):
        earlier = [other for other in chosen if other.path == edit.path and other.end <= edit.start]
        above = _rewritten(moves.before.content(edit.path)[: edit.start], earlier)
        yield moves.destination(edit.path), above.count(b"\n") + 1, edit.certain
