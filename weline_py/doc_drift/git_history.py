"""What the code had, by its history. Without this, a name that is gone cannot be told from one that was never ours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial

from weline_py.doc_drift.current_code import is_document, is_product
from weline_py.editing.loose_ends.revisions import end_of_list
from weline_py.index import Definition, Index
from weline_py.languages import is_program, language_of
from weline_py.languages.outline import outline
from weline_py.workspace.old_versions import Replaced, read_blobs, replaced_versions

MOST_COMMITS = 2000
_MOST_BYTES = 200 << 20
_LARGEST_FILE = 1 << 20
_RECENT_FILES = 64
_MOST_DELETED = 20


class GitHistory:
    def __init__(self, index: Index) -> None:
        self._root = index.workspace.root
        self._content = lru_cache(maxsize=_RECENT_FILES)(index.content)
        versions = replaced_versions(self._root, MOST_COMMITS, partial(_content_if_compared, index))
        may_show = cache(index.policy.may_show)
        self._versions = [version for version in versions if may_show(version.path)]
        self.by_path: defaultdict[str, list[Replaced]] = defaultdict(list)
        self._by_age: defaultdict[int, list[Replaced]] = defaultdict(list)
        self._last_with: dict[str, Replaced] = {}
        for version in self._versions:
            self.by_path[version.path].append(version)
            self._by_age[version.age].append(version)
            if version.blob:
                self._remember_places(version)
        self.definitions_in = cache(self._definitions_in)
        self._documents_deleted_by = cache(self._find_documents_deleted_by)
        self._blobs: dict[str, bytes] = {"": b""}

    def _remember_places(self, version: Replaced) -> None:
        """A folder that is known has all the folders above it known too."""
        place = version.path
        while place and place not in self._last_with:
            self._last_with[place] = version
            place = place.rpartition("/")[0]

    def last_of(self, path: str) -> Replaced | None:
        """Of a file, or of any file in a folder."""
        return self._last_with.get(path)

    def age_of(self, path: str) -> int:
        return next((version.age for version in self.by_path.get(path, ())), MOST_COMMITS)

    def had(self, document: str, text: str, age: int) -> bool:
        """Whether a document said this before the commit of that age. If it did only later, it means something else."""
        since = [version for version in self.by_path.get(document, ()) if version.age <= age]
        if not since:
            return True
        oldest = since[-1]
        versions = [oldest]
        if not oldest.blob:  # That commit made the document, perhaps by moving another.
            versions = self._documents_deleted_by(oldest.age)
        return any(text.encode() in self._bytes_of(version) for version in versions[:_MOST_DELETED])

    def _find_documents_deleted_by(self, age: int) -> list[Replaced]:
        changed = (one for one in self._by_age[age] if is_document(one.path))
        return [one for one in changed if not (self._root / one.path).exists()]

    def may_have_other_parameters(self, version: Replaced, function: Definition) -> bool:
        """By the text alone, which spares most parses of old versions."""
        old = self._bytes_of(version)
        now = self._content(function.path) or b""
        start = function.symbol.name_byte
        written = now[start : end_of_list(now, start)]
        name = function.symbol.name.encode()
        if written.startswith(name) and name not in old:
            return False
        return not written or old.count(written) != now.count(written)

    @cached_property
    def code_versions(self) -> list[Replaced]:
        """The old versions of the product's programs, newest first. Each content is listed once."""
        paths = {path for path in self.by_path if is_program(language_of(path)) and is_product(path)}
        code = [version for version in self._versions if version.blob and version.path in paths]
        newest = {version.blob: version for version in reversed(code)}
        return sorted(newest.values(), key=lambda version: version.age)

    def old_code(self) -> Iterator[tuple[Replaced, bytes]]:
        """`code_versions` with their contents, up to a limit of bytes."""
        by_blob = {version.blob: version for version in self.code_versions}
        left = _MOST_BYTES
        for blob, data in read_blobs(self._root, list(by_blob)):
            left -= len(data)
            if left < 0:
                return
            if len(data) < _LARGEST_FILE:
                yield by_blob[blob], data

    def _definitions_in(self, version: Replaced) -> list[Definition]:
        return definitions_in(version.path, self._bytes_of(version))

    def load(self, versions: Iterable[Replaced]) -> None:
        """One call of git for all that will be asked about."""
        missing = list({version.blob for version in versions if version.blob not in self._blobs})
        self._blobs.update(dict.fromkeys(missing, b""))  # A partial clone lacks some.
        self._blobs.update(read_blobs(self._root, missing))

    def _bytes_of(self, version: Replaced) -> bytes:
        self.load([version])
        return self._blobs[version.blob]


def definitions_in(path: str, data: bytes) -> list[Definition]:
    return [Definition(path, position, symbol) for position, symbol in enumerate(outline(path, data).symbols)]


def _content_if_compared(index: Index, path: str) -> bytes | None:
    if is_product(path) or is_document(path):
        return index.content(path)
    return None
