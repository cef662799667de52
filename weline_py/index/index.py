"""What the rest of Weline asks of the index."""

import re
import threading
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from weline_py.config import IndexSettings, Settings
from weline_py.index.catalog import Catalog, FileRecord
from weline_py.index.chunks import CHUNK_BITS, Chunks
from weline_py.index.compression import decompress
from weline_py.index.database import Database
from weline_py.index.document import DEFINES, REFERS, name_token, rows_in, unpack_outline
from weline_py.index.extraction import content_hash
from weline_py.index.feedback import Feedback
from weline_py.index.freshness import Scanner
from weline_py.index.history import History
from weline_py.index.search import rows_with, trigrams_of
from weline_py.index.stamp_checker import Suspects
from weline_py.index.updater import ChooseFirst, Progress, Updater
from weline_py.languages import configure_extensions
from weline_py.languages.names import Spelling, closest, handles, matching_symbols, symbol_uid
from weline_py.syntax.model import Definition, Outline, ReferenceKind
from weline_py.words.terms import whole_terms
from weline_py.workspace import Workspace
from weline_py.workspace.differences import remember_old_version
from weline_py.workspace.policy import PathPolicy

if TYPE_CHECKING:
    from weline_py.index.vocabulary import Vocabulary

_CACHED_ROWS = 150_000  # Of outlines.
_INNER_WORDS = re.compile(r"[^\w\x80-\U0010ffff].*[^\w\x80-\U0010ffff]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class IndexStatus:
    files: int
    pending: int
    revision: int

    @property
    def complete(self) -> bool:
        return not self.pending


@dataclass(frozen=True, slots=True)
class IndexSummary:
    files: int
    symbols: int
    text_bytes: int
    disk_bytes: int
    languages: dict[str, int]
    skipped: dict[str, str]


def _options(settings: IndexSettings) -> str:
    """The settings that decide what is stored for a file that has not changed."""
    brings_back = any(pattern.startswith("!") for pattern in settings.excluded_paths)
    languages = ascii(sorted(settings.languages.items()))
    return f"{settings.max_file_bytes} {languages} {ascii(settings.excluded_paths) if brings_back else ''}"


class Index:
    """Safe to share between threads. Lookups answer as of the last `refresh` or `refresh_paths`."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        configure_extensions(settings.index.languages)
        self.workspace = workspace
        self.policy = PathPolicy(workspace, settings)
        max_bytes = settings.index.max_file_bytes
        self.read_limit = max(max_bytes, settings.editing.max_file_bytes)
        self.database = Database(settings.data_dir, workspace, _options(settings.index))
        self.catalog = Catalog(self.database)
        self._scanner = Scanner(workspace, settings.index, self.catalog, self.policy)
        self._updater = Updater(
            str(workspace.root), max_bytes, self.database, self.catalog, self._scanner, self._keep_old_versions
        )
        self.feedback = Feedback(self.database)
        self.history = History(workspace, self.database, settings.index.history_commits)
        self._stored_outline = cached(LRUCache(_CACHED_ROWS, rows_in), lock=threading.Lock())(self._load_outline)

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        from weline_py.index.vocabulary import Vocabulary  # Only ranking needs it, and numpy.

        return Vocabulary(self.database, self.catalog)

    @property
    def revision(self) -> int:
        """Differs after any change to what is stored, a rebuild included."""
        return (max(self.database.generation - 1, 0) << 32) + max(self.catalog.revision, 0)

    def refresh(
        self,
        seconds: float | None = None,
        progress: Progress | None = None,
        choose_first: ChooseFirst | None = None,
        *,
        suspects: list[str] | None = None,
    ) -> IndexStatus:
        """See every change in the work tree. After `seconds`, a long build goes on in the background."""
        pending = self._updater.update(seconds, progress, choose_first, suspects)
        return IndexStatus(len(self.catalog.indexed), pending, self.revision)

    def start_refresh(self) -> Suspects | None:
        """For `early_start`. Unless the result is an empty list, `refresh` must follow, and may be given it."""
        return self._updater.start_update()

    def refresh_paths(self, paths: Iterable[str]) -> None:
        """See changes to these files alone, without listing the work tree."""
        self.policy.refresh()
        allowed = filter(self.policy.may_show, paths)
        self._updater.update_paths(p for p in allowed if p in self.catalog.pins or not self._scanner.why_excluded(p))

    def include(self, paths: Sequence[str]) -> None:
        """Refresh these files, and index them from now on even if they are ignored, vendored or generated."""
        if not paths:
            return
        self.database.follow_replacement()
        self.catalog.sync()
        absent = [path for path in paths if not self.has(path) and path not in self.catalog.pins]
        foreign = set(filter(self.policy.is_in_other_work_tree, absent))
        if wanted := [path for path in absent if path not in foreign and self.policy.may_show(path)]:
            self._updater.pin(wanted)
        self.refresh_paths(path for path in paths if path not in foreign)

    def start_anew(self) -> None:
        """Forget all but the files that were asked for by path."""
        self.catalog.sync()
        pins = list(self.catalog.pins)
        self.database.discard()
        self._updater.pin(pins)

    def close(self) -> None:
        self.history.closing.set()
        self._updater.stop()
        self._scanner.close()
        self.database.close()

    def summary(self) -> IndexSummary:
        with self.database.lock:
            self.catalog.sync()
            files = list(self.catalog.indexed.values())
            pages = self.database.value("PRAGMA page_count") * self.database.value("PRAGMA page_size")
        languages = dict(Counter(file.language for file in files).most_common())
        symbols, text_bytes = sum(file.symbol_count for file in files), sum(file.size for file in files)
        return IndexSummary(len(files), symbols, text_bytes, pages, languages, self.skipped())

    def skipped(self) -> dict[str, str]:
        """The files of the work tree that are not indexed, each with the reason; not those that a host hides."""
        with self.database.lock:
            return self._scanner.excluded | self.catalog.skipped

    def gaps(self) -> dict[str, str]:
        """The files and folders of the repository that cannot be listed or are not on the disk, with the reason."""
        with self.database.lock:
            return self._scanner.gaps

    def hidden(self) -> list[str]:
        """The files that a host's rules hide. For counting: no answer may name them."""
        return self._scanner.hidden

    def paths_not_utf8(self) -> list[str]:
        with self.database.lock:
            return sorted(self.catalog.not_utf8)

    def untracked(self) -> list[str] | None:
        """What git neither tracks nor ignores, hidden and secret files included. None if it is not known."""
        with self.database.lock:
            return self._scanner.untracked

    def paths(self) -> Collection[str]:
        with self.database.lock:
            return [record.path for record in self.catalog.indexed.values()]

    def has(self, path: str) -> bool:
        return self.record(path) is not None

    def record(self, path: str) -> FileRecord | None:
        record = self.catalog.records.get(path)
        return record if record and not record.skipped else None

    def paths_named(self, file_name: str) -> list[str]:
        with self.database.lock:
            return sorted(self.catalog.by_file_name.get(file_name, ()))

    def read(self, path: str) -> bytes | None:
        """From the disk, now. Of a notebook, the text of its cells."""
        return self.policy.read(path, self.read_limit)

    def content(self, path: str) -> bytes | None:
        """As indexed."""
        blob = self._blob("content", self.record(path))
        return None if blob is None else decompress(blob)

    def chunks(self, path: str) -> Chunks | None:
        blob = self._blob("chunks", self.record(path))
        return None if blob is None else Chunks.unpack(blob)

    def outline(self, path: str) -> Outline | None:
        record = self.record(path)
        try:
            return self._stored_outline(path, record.hash) if record else None
        except LookupError:
            return None

    def outline_for(self, path: str, data: bytes) -> Outline:
        """The outline of exactly these bytes: the stored one if it is theirs."""
        stored = self.stored_outline_for(path, data)
        if stored:
            return stored
        from weline_py.languages.outline import recent_outline

        return recent_outline(path, data)

    def stored_outline_for(self, path: str, data: bytes) -> Outline | None:
        """None unless the index holds exactly these bytes, or held them a short while ago."""
        try:
            return self._stored_outline(path, content_hash(data))
        except LookupError:
            return None

    def files_with_word(self, name: str) -> list[str]:
        """A superset of the files in which `name` stands as a whole word, in any case."""
        terms = whole_terms(name)
        return self._paths(rows_with(self.database, "words", terms), CHUNK_BITS) if terms else sorted(self.paths())

    def files_around(self, text: str) -> list[str]:
        """A superset of the files that hold `text`, in any case. It can start and end inside a word."""
        inner_words = _INNER_WORDS.search(text)
        return self.files_with_word(inner_words[0] if inner_words else "")

    def files_resembling(self, text: str) -> list[str]:
        """Files whose path, symbol names or prose hold every trigram of `text`."""
        return self._paths(rows_with(self.database, "trigrams", trigrams_of(text)))

    def files_defining(self, name: str) -> list[str]:
        return self._paths(rows_with(self.database, "names", [name_token(DEFINES, name)]))

    def files_referring(self, name: str, kinds: Sequence[ReferenceKind] | None = None) -> list[str]:
        tokens = [name_token(REFERS[kind], name) for kind in kinds or REFERS]
        return self._paths(rows_with(self.database, "names", tokens, any_of=True))

    def definitions(self, name: str) -> list[Definition]:
        """Every symbol with exactly this bare name."""
        return [
            Definition(path, position, symbol)
            for path, outline in self._outlines(self.files_defining(name))
            for position, symbol in enumerate(outline.symbols)
            if symbol.name == name
        ]

    def definition_at(self, path: str, line: int) -> Definition | None:
        """The innermost function, type or section that holds a line."""
        outline = self.outline(path)
        symbols = outline.symbols if outline else ()
        for position in reversed(range(bisect_right(symbols, line, key=lambda symbol: symbol.start_line))):
            if line <= symbols[position].end_line and symbols[position].kind not in (
                "variable",
                "property",
                "constant",
            ):
                return Definition(path, position, symbols[position])
        return None

    def find_symbols(
        self, spelling: str, *, every_scope: bool = False, within: Callable[[str], bool] = bool
    ) -> list[Definition]:
        """The symbols that a spelling names best. See `syntax.names`."""
        parsed = Spelling.parse(spelling)
        paths = {path for name in parsed.names for path in self.files_defining(name) if within(path)}
        if len(parsed.parts) > 1 and len(paths) > 20:
            owner = parsed.parts[-2]
            named = {path for path in paths if owner.casefold() in path.casefold()}
            paths = named | paths.intersection(self.files_with_word(owner)) or paths
        matches = (
            (fit, Definition(path, position, outline.symbols[position]))
            for path, outline in self._outlines(sorted(paths))
            for fit, position in matching_symbols(parsed, path, outline)
        )
        return closest(matches, every_scope=every_scope)

    def find_uid(self, uid: str) -> Definition | None:
        """Slow: a uid is a hash of its file's path and its handle, so every outline may be read."""
        for path, outline in self._outlines(self.paths()):
            for position, (symbol, handle) in enumerate(zip(outline.symbols, handles(outline), strict=True)):
                if symbol_uid(path, symbol.kind, handle) == uid:
                    return Definition(path, position, symbol)
        return None

    def _keep_old_versions(self, paths: list[str]) -> None:
        """Before these files are indexed anew. A review of the change then need not fetch or parse what they were."""
        for path in paths:
            data = self.content(path)
            if data is not None:
                remember_old_version(self.workspace.root, data)
                self.outline(path)

    def _outlines(self, paths: Iterable[str]) -> Iterable[tuple[str, Outline]]:
        return ((path, outline) for path in paths if (outline := self.outline(path)))

    def _paths(self, row_ids: str, shift: int = 0) -> list[str]:
        file_ids = {int(row_id) >> shift for row_id in row_ids.split(",") if row_id}
        return sorted(record.path for file_id in file_ids if (record := self.catalog.indexed.get(file_id)))

    def _blob(self, column: str, record: FileRecord | None) -> bytes | None:
        """None when another process has stored other bytes since the catalog was read."""
        sql = f"SELECT {column} FROM files JOIN documents USING (id) WHERE id = ? AND hash = ?"
        blob: bytes | None = self.database.value(sql, [record.id, record.hash]) if record else None
        return blob

    def _load_outline(self, path: str, digest: str) -> Outline:
        record = self.record(path)
        blob = self._blob("outline", record) if record and record.hash == digest else None
        if blob is None:
            # Raised and not returned, so that the cache does not keep it.
            raise LookupError(path)
        return unpack_outline(blob)
