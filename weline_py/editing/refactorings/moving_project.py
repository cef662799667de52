"""The draft of the project that a language's rules for move_symbol read and edit."""

from collections.abc import Iterable, Sequence

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.move_symbol import MoveSymbol
from weline_py.editing.operations.replace_symbol import ReplaceSymbol
from weline_py.editing.refactorings.context import Codebase, Expansion
from weline_py.editing.refactorings.project_files import ProjectFiles
from weline_py.editing.refactorings.working_copy import WorkingCopy
from weline_py.editing.renaming.rename_choices import choose
from weline_py.editing.splicing.lines import ending_at, fitted
from weline_py.editing.splicing.lost_definitions import harm_to_neighbours
from weline_py.editing.splicing.splices import Splice, overlaps, spliced
from weline_py.errors import ErrorCode
from weline_py.graph import Occurrence
from weline_py.graph.files import GraphFiles
from weline_py.graph.readers import Readers
from weline_py.graph.resolver import Resolver
from weline_py.index import Definition
from weline_py.languages.common.move_model import CannotMoveError, CodeVersion, Declaration, MoveEdit, MovePlace, Word
from weline_py.languages.common.values import symbols_among
from weline_py.languages.naming import folder_of, is_within
from weline_py.regions import Source
from weline_py.syntax.model import Import, Symbol
from weline_py.workspace.exclusions import is_utf8


class MovingProject:
    """It starts from what the plan's other operations have done, so a move takes their new text into account."""

    def __init__(self, codebase: Codebase, operations: Sequence[MoveSymbol]) -> None:
        self._codebase = codebase
        self._index = codebase.index
        self._files = ProjectFiles(codebase.index.paths(), codebase.index.content)
        self.operations = operations  # Those that are being worked out now.
        self.edited: dict[str, None] = {}
        self._copies: dict[str, WorkingCopy] = {}
        self._created: set[str] = set()
        self._deleted: set[str] = set()
        self._codes: dict[str, CodeVersion] = {}
        self._originals: dict[str, CodeVersion] = {}
        self._notes: list[str] = []
        self._readers = Readers(self._index.stored_outline_for)
        self._current: Resolver | None = None
        for path, splices in codebase.splices.items():
            if splices and not any(overlaps(splices)):
                self._copies[path] = WorkingCopy(path, codebase.snapshot.source(path).data, list(splices))

    def has(self, path: str) -> bool:
        return path in self._copies or self._files.has(path)

    def content(self, path: str) -> bytes:
        if path in self._copies:
            return self._copies[path].data
        return self._files.content(path)

    def files_in(self, folder: str) -> Sequence[str]:
        return [*self._files.files_in(folder), *sorted(path for path in self._created if folder_of(path) == folder)]

    def is_folder(self, path: str) -> bool:
        return self._files.is_folder(path) or any(is_within(folder_of(new), path) for new in self._created)

    def files_named(self, name: str) -> Sequence[str]:
        return self._files.files_named(name)

    def code(self, path: str) -> CodeVersion:
        if path not in self._codes:
            if copy := self._copies.get(path):
                data = copy.data
            else:
                data = self._index.read(path) or b""
            self._codes[path] = CodeVersion(path, data)
        return self._codes[path]

    def original(self, path: str) -> CodeVersion | None:
        if path in self._created:
            return None
        if path not in self.edited:
            return self.code(path)
        return self._originals[path]

    def holding(self, word: str) -> list[str]:
        linkers = self._resolver.linkers
        own = linkers.of(self.operations[0].path)
        candidates = sorted({*self._index.files_with_word(word), *self._copies} - self._codebase.layout.deleted)
        return [path for path in candidates if linkers.of(path) is own and word.encode() in self.code(path).data]

    def imported_files(self, path: str, module: str, name: str | None = None, line: int = 1) -> list[str]:
        return self._resolver.linkers.of(path).imported_files(path, Import(module, name, None, line, line))

    def imports_of(self, path: str) -> list[str]:
        linker = self._resolver.linkers.of(path)
        imports = self._resolver.files.table(path).outline.imports
        return list(dict.fromkeys(file for item in imports for file in linker.imported_files(path, item)))

    def meaning(self, path: str, word: Word) -> list[Declaration]:
        term = self.code(path).reader.site(word.start, word.end).term
        return [Declaration(found.path, found.symbol) for found in symbols_among(self._resolver.meaning(path, term))]

    def uses(self, path: str, symbols: Sequence[Symbol]) -> list[MovePlace]:
        all_symbols = self.code(path).outline.symbols
        definitions = [Definition(path, all_symbols.index(symbol), symbol) for symbol in symbols]
        contents = {other: self.code(other).data for other in (*self._copies, *self.holding(symbols[0].name))}
        found = self._codebase.graph.uses(definitions, contents=contents).occurrences
        return [
            MovePlace(one.path, one.start_byte, one.end_byte, one.certain)
            for one in found
            if not (one.is_mention or one.form or one.kind == "definition")
            and one.path not in self._codebase.layout.deleted
        ]

    def decide(self, name: str, places: Sequence[MovePlace]) -> list[MovePlace]:
        """A plan names places as they are on the disk."""
        operation = next((one for one in self.operations if name in one.target), self.operations[0])
        as_on_disk = [(place, self._on_disk(place)) for place in places]
        contents = {place.path: self._old_bytes(place.path) for place in places}
        chosen = choose(operation, name, list(dict.fromkeys(found for _, found in as_on_disk)), contents)
        return [place for place, found in as_on_disk if found in chosen]

    def check_span(self, path: str, symbol: Symbol) -> None:
        source = Source(path, self.code(path).data)
        if symbol.doubt:
            message = (
                f"Weline cannot tell where {symbol.qualified_name} in {path} starts and ends, because of "
                f"{symbol.doubt}. Move it with text edits."
            )
            raise RefusalError(ErrorCode.EDIT_SPAN_UNPROVEN, message)
        if not is_utf8(source.data[symbol.start_byte : symbol.end_byte]):
            message = f"{symbol.qualified_name} holds bytes that are not UTF-8, so it cannot go to another file."
            raise RefusalError(ErrorCode.EDIT_ENCODING_UNSUPPORTED, message)
        deletion = ReplaceSymbol(index=self.operations[0].index, op_id=self.operations[0].op_id, path=path)
        splice = Splice(deletion, symbol.start_byte, symbol.end_byte, b"", replaces=symbol)
        for failure in harm_to_neighbours(source, [splice]):
            raise failure.refusal

    def edit(self, path: str, edits: Iterable[MoveEdit]) -> None:
        floor = None
        in_order = sorted(dict.fromkeys(edits), key=lambda one: (one.start, one.end))
        for edit in reversed(in_order):
            if floor is not None and edit.end > floor:
                where = self.code(path).where(edit.start)
                raise CannotMoveError(f"Two changes that it needs overlap at {where}. Move it with text edits.")
            floor = edit.start
            copy = self._copy(path)
            text = fitted(edit.text.encode("utf-8", "surrogateescape"), copy.data, edit.start, edit.start)
            copy.replace(self.operations[0], edit.start, edit.end, text)
            self._codes.pop(path, None)
            self._current = None

    def create(self, path: str, text: str) -> None:
        """Makes a new file, with the line endings of the file that the symbol leaves."""
        ending = ending_at(self.code(self.operations[0].path).data, 0)
        data = (text or "\n").encode("utf-8", "surrogateescape").replace(b"\n", ending)
        self._copies[path] = WorkingCopy(path, data, [])
        self._created.add(path)
        self.edited[path] = None
        self._codes.pop(path, None)
        self._current = None

    def delete(self, path: str) -> None:
        self._deleted.add(path)

    def note(self, text: str) -> None:
        self._notes.append(text)

    def expansion(self) -> Expansion:
        result = Expansion(notes=list(dict.fromkeys(self._notes)))
        for path in self.edited:
            copy = self._copies[path]
            if path in self._deleted and not self.code(path).outline.symbols:
                result.deleted.append(path)
                result.absorbed[path] = list(self._codebase.splices.get(path, ()))
                result.notes.append(f"{path} had nothing else, and is deleted.")
                continue
            if path in self._created:
                result.created[path] = (copy.data.rstrip() + ending_at(copy.data, 0)).decode("utf-8", "replace")
                continue
            given = self._codebase.splices.get(path, ())
            result.splices[path] = [splice for splice in copy.splices if splice not in given]
            if not any(overlaps(given)):
                result.absorbed[path] = [splice for splice in given if splice not in copy.splices]
        return result

    @property
    def _resolver(self) -> Resolver:
        if self._current is None:
            changed = {path: copy.data for path, copy in self._copies.items()}
            files = GraphFiles(self._index, self._readers, changed)
            if self._created:
                # A new file may be the first of its package.
                files.folders = {
                    **files.folders,
                    **{folder_of(new): list(self.files_in(folder_of(new))) for new in self._created},
                }
            self._current = Resolver(files)
        return self._current

    def _copy(self, path: str) -> WorkingCopy:
        if path not in self.edited:
            seen = self.code(path)
            try:
                old = self._codebase.snapshot.source(self._codebase.locator.writable(path)).data
            except RefusalError as refusal:
                raise RefusalError(refusal.code, f"{refusal.message} The move would have to change it.") from refusal
            copy = self._copies.setdefault(path, WorkingCopy(path, old, []))
            if spliced(old, copy.splices) != seen.data:
                raise RefusalError(
                    ErrorCode.EDIT_FILE_STALE, f"{path} changed while the move was worked out. Send it again."
                )
            self._originals[path] = seen
            self.edited[path] = None
        return self._copies[path]

    def _old_bytes(self, path: str) -> bytes:
        if path in self._copies and path not in self._created:
            return self._copies[path].old
        return self.code(path).data

    def _on_disk(self, place: MovePlace) -> Occurrence:
        start = place.start
        if place.path in self._copies and place.path not in self._created:
            start = self._copies[place.path].old_offset(start)
        line = self._old_bytes(place.path).count(b"\n", 0, start) + 1
        return Occurrence(place.path, line, start, start + place.end - place.start, "reference", place.certain)
