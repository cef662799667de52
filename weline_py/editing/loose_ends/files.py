"""What still refers to a file that was moved or deleted."""

import os
import posixpath
import re
from collections.abc import Iterator

from weline_py.editing.loose_ends.outcome import Outcome, leftover_at
from weline_py.editing.loose_ends.report import Leftover, LooseEnd
from weline_py.editing.loose_ends.revisions import Revision
from weline_py.graph import Graph
from weline_py.index import Index
from weline_py.regions import Source
from weline_py.workspace.exclusions import NOT_A_FILE


def referrers(index: Index, graph: Graph, outcome: Outcome, path: str) -> LooseEnd:
    imports = [] if _package_remains(index, outcome, path) else list(_importers(graph, outcome, path))
    imported = {(place.path, place.line) for place in imports}
    mentions = [place for place in _mentions(index, outcome, path) if (place.path, place.line) not in imported]
    places = dict.fromkeys([*imports, *_links(index, path), *mentions])
    return LooseEnd("moved" if path in outcome.destinations else "deleted", path, tuple(places))


def tied_to_old_folder(revision: Revision) -> LooseEnd | None:
    """A moved file's own relative imports, and the namespace by which PHP and Java find it."""
    old, new = revision.old, revision.new
    if new is None or posixpath.dirname(old.path) == posixpath.dirname(new.path):
        return None
    relative = {found.module for found in old.outline.imports if found.module.startswith(".")}
    lines = [_module_line(new, found.start_line) for found in new.outline.imports if found.module in relative]
    if new.language in ("php", "java") and old.outline.namespace and new.outline.namespace == old.outline.namespace:
        lines += [
            new.line_of(match.start(1)) for match in re.finditer(rb"(?m)^(?:<\?php )?(namespace|package) ", new.data)
        ]
    places = tuple(leftover_at(new, line) for line in sorted(set(lines)))
    return LooseEnd("folder", new.path, places) if places else None


def _package_remains(index: Index, outcome: Outcome, path: str) -> bool:
    """Go imports a folder, not a file."""
    if not path.endswith(".go"):
        return False
    present = {*index.paths(), *outcome.written} - (outcome.contents.keys() - outcome.written.keys())
    return any(other.endswith(".go") and posixpath.dirname(other) == posixpath.dirname(path) for other in present)


def _importers(graph: Graph, outcome: Outcome, path: str) -> Iterator[Leftover]:
    for importer in graph.importers(path, contents=outcome.with_old(path)):
        source = outcome.source(importer.path)
        yield leftover_at(source, _module_line(source, importer.line))


def _module_line(source: Source, start_line: int) -> int:
    """The line of a long import that names its module."""
    found = next(item for item in source.outline.imports if item.start_line == start_line)
    lines = range(start_line, found.end_line + 1)
    return next((line for line in lines if found.module in source.line_text(line)), start_line)


def _links(index: Index, path: str) -> Iterator[Leftover]:
    root = index.workspace.root
    for link, why in index.skipped().items():
        if why == NOT_A_FILE and os.path.realpath(root / link) == str(root / path):
            yield Leftover(link, 1, "a symbolic link to it")


def _mentions(index: Index, outcome: Outcome, path: str) -> Iterator[Leftover]:
    """Documents, build files and loaders name a file without importing it."""
    name = posixpath.basename(path)
    tail = name if set(index.paths_named(name)) <= {path} else "/".join(path.split("/")[-2:])
    pattern = re.compile(rb"(?<![\w.-])%b(?![\w-])" % re.escape(tail.encode()))
    destination = outcome.destinations.get(path, path)
    updated = "/".join(destination.split("/")[-2:])
    for source in map(outcome.source, sorted({*index.files_with_word(tail), *outcome.written})):
        for line in dict.fromkeys(source.line_of(match.start()) for match in pattern.finditer(source.data)):
            if updated not in source.line_text(line) or path.endswith(updated):
                yield leftover_at(source, line, "mention")
