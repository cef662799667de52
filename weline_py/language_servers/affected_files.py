"""The files in which an edit may add a type error: its own, and those that use what it changes."""

from collections.abc import Sequence

from weline_py.graph import Graph
from weline_py.index import Index
from weline_py.language_servers.documents import ServerDocument
from weline_py.language_servers.pool import Server
from weline_py.language_servers.type_errors import CheckedFile


def with_users(
    subjects: Sequence[CheckedFile], server: Server, index: Index, graph: Graph, most: int
) -> tuple[list[CheckedFile], int]:
    """The subjects plus up to `most` files that use them, and the number of further users that were left out."""
    paths = [path for path in _users_of(subjects, index, graph) if server.serves(path)]
    everything = list(subjects)
    for path in paths[:most]:
        if data := index.read(path):
            document = ServerDocument(path, data)
            everything.append(CheckedFile(document, document))
    return everything, len(paths[most:])


def _users_of(subjects: Sequence[CheckedFile], index: Index, graph: Graph) -> list[str]:
    """Likeliest first. A package's own files, and those that get a value from a third, import nothing to use it."""
    importers: set[str] = set()
    namers: set[str] = set()
    own: set[str] = set()
    for subject in subjects:
        own.update(document.path for document in (subject.before, subject.after) if document)
        if subject.before:
            importers.update(importer.path for importer in graph.importers(subject.before.path))
        for name in _changed_names(subject, index):
            namers.update(index.files_with_word(name))
    return sorted((importers | namers) - own, key=lambda path: (path not in importers, path not in namers, path))


def _changed_names(subject: CheckedFile, index: Index) -> set[str]:
    """The symbols whose text changes, and those that hold them."""
    old = _symbols(subject.before, index)
    new = _symbols(subject.after, index)
    is_moved = subject.before and subject.after and subject.before.path != subject.after.path
    changed = old if is_moved else old ^ new
    return {name for name, _ in changed}


def _symbols(document: ServerDocument | None, index: Index) -> set[tuple[str, bytes]]:
    if document is None:
        return set()
    symbols = index.outline_for(document.path, document.data).symbols
    return {(symbol.name, document.data[symbol.start_byte : symbol.end_byte]) for symbol in symbols}
