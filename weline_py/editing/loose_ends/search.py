"""Find the loose ends of a draft, while the index still describes the files as they are before it."""

import logging
import posixpath
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial

from weline_py.editing.changes import Change
from weline_py.editing.failures import quoted_line
from weline_py.editing.loose_ends.report import Cause, Certainty, Leftover, LooseEnd, LooseEnds
from weline_py.editing.loose_ends.revisions import Hunk, Revision, end_of_list
from weline_py.graph import Graph, Occurrence
from weline_py.index import Definition, Index
from weline_py.index.unindexed import search_unindexed
from weline_py.regions import Source
from weline_py.workspace.exclusions import excluded_by_path, is_binary

_SECONDS = 3.0
_CONSTRUCTORS = ("__init__", "__construct", "constructor", "initialize", "init")
_log = logging.getLogger(__name__)
# It answers None when time ran out.
Question = Callable[[], LooseEnd | None]


def find_loose_ends(index: Index, graph: Graph, changes: Sequence[Change]) -> LooseEnds:
    """Advice only, so no failure of the index is the edit's."""
    search = _Search(index, graph, changes)
    subjects = ["what it changed"]
    try:
        questions = list(search.questions())
        subjects = [subject for subject, _ in questions]
        if not questions:
            return LooseEnds()
        if not index.refresh(_SECONDS).complete:
            return LooseEnds((), tuple(subjects), "the index is still being built")
        answers = [(subject, ask() if search.seconds_left() else None) for subject, ask in questions]
    except Exception:
        _log.debug("Cannot search for loose ends", exc_info=True)
        return LooseEnds((), tuple(subjects), "the index cannot be read")
    unknown = tuple(subject for subject, end in answers if end is None)
    return LooseEnds(tuple(end for _, end in answers if end), unknown, "the search ran out of time" * bool(unknown))


class _Search:
    def __init__(self, index: Index, graph: Graph, changes: Sequence[Change]) -> None:
        self._index = index
        self._graph = graph
        self._changes = changes

    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def questions(self) -> Iterator[tuple[str, Question]]:
        moved = {change.moved_from for change in self._changes}
        for change in self._changes:
            if change.after is None:
                yield change.path, partial(self._referrers, change.path, "moved" if change.path in moved else "deleted")
        for revision in self._revisions.values():
            for definitions in revision.removed():
                yield definitions[0].symbol.qualified_name, partial(self._remaining_uses, definitions)
            for definitions in revision.resigned():
                yield definitions[0].symbol.qualified_name, partial(self._unchanged_calls, revision, definitions)
            if revision.new and self._stale_relative_imports(revision):
                yield revision.new.path, partial(self._own_imports, revision)

    @cached_property
    def _deadline(self) -> float:
        return time.monotonic() + _SECONDS

    @cached_property
    def _new_sources(self) -> dict[str, Source]:
        return {c.path: Source(c.path, c.after.data) for c in self._changes if c.after and not is_binary(c.after.data)}

    @cached_property
    def _revisions(self) -> dict[str, Revision]:
        """By the old path."""
        destinations = {change.moved_from: change.path for change in self._changes if change.moved_from}
        return {
            change.path: Revision(
                Source(change.path, change.before.data, self._index.outline_for(change.path, change.before.data)),
                self._new_sources.get(destinations.get(change.path, change.path)),
            )
            for change in self._changes
            if change.before and not is_binary(change.before.data)
        }

    def _referrers(self, path: str, cause: Cause) -> LooseEnd:
        places = []
        for importer in self._graph.importers(path):
            source = self._old_source(importer.path)
            imports = [found for found in source.outline.imports if found.start_line == importer.line]
            last = max((found.end_line for found in imports), default=importer.line)
            places += self._if_untouched(source, importer.line, last, "certain")
        imported = {(place.path, place.line) for place in places}
        places += (place for place in self._path_mentions(path) if (place.path, place.line) not in imported)
        return LooseEnd(cause, path, tuple(places))

    def _path_mentions(self, path: str) -> Iterator[Leftover]:
        """Links, build files and loaders name a file without importing it."""
        name = posixpath.basename(path)
        tail = name if set(self._index.paths_named(name)) <= {path} else "/".join(path.split("/")[-2:])
        pattern = re.compile(rb"(?<![\w.-])%b(?![\w-])" % re.escape(tail.encode()))
        for holder in self._index.files_with_word(tail):
            source = self._old_source(holder)
            for line in dict.fromkeys(source.line_of(match.start()) for match in pattern.finditer(source.data)):
                yield from self._if_untouched(source, line, line, "mention")

    def _stale_relative_imports(self, revision: Revision) -> list[Leftover]:
        old, new = revision.old, revision.new
        if new is None or posixpath.dirname(old.path) == posixpath.dirname(new.path):
            return []
        spans = dict.fromkeys((i.start_line, i.end_line) for i in old.outline.imports if i.module.startswith("."))
        return [place for first, last in spans for place in self._if_untouched(old, first, last, "certain")]

    def _own_imports(self, revision: Revision) -> LooseEnd:
        places = self._stale_relative_imports(revision)
        return LooseEnd("own_imports", places[0].path, tuple(places))

    def _remaining_uses(self, definitions: list[Definition]) -> LooseEnd | None:
        symbol = definitions[0].symbol
        uses = self._graph.uses(definitions, seconds=self.seconds_left())
        if not uses.complete:
            return None
        word = re.compile(rb"(?<![\w\x80-\xff])%b(?![\w\x80-\xff])" % re.escape(symbol.name.encode()))
        places: list[Leftover] = []
        rewritten: Counter[tuple[str, Hunk]] = Counter()
        for place in uses.occurrences:
            revision = self._revisions.get(place.path)
            if place.aliased or place.kind == "definition":
                continue
            if revision and (hunk := revision.hunk_at(place.line)):
                rewritten[place.path, hunk] += 1
            else:
                source = self._old_source(place.path, uses.contents[place.path])
                places += self._if_untouched(source, place.line, place.line, _certainty(place))
        for (path, hunk), count in rewritten.items():
            places += _still_written(self._revisions[path], hunk, word, count)
        answered = self._answered_anew(symbol.name)
        left = tuple(dict.fromkeys(place for place in places if (place.path, place.line) not in answered))
        unindexed = search_unindexed(self._index, symbol.name.encode(), word, _is_own_code).holders
        return LooseEnd("removed", symbol.qualified_name, left, tuple(unindexed))

    def _answered_anew(self, name: str) -> set[tuple[str, int]]:
        """When the plan defines the name elsewhere: the lines that mean that definition, or only mention it."""
        revisions = {revision.new.path: revision for revision in self._revisions.values() if revision.new}
        empty = Source("", b"")
        added = [
            found
            for path, source in self._new_sources.items()
            for found in (revisions.get(path) or Revision(empty, source)).added()
            if found.symbol.name == name
        ]
        if not added:
            return set()
        contents = {change.path: change.after.data if change.after else b"" for change in self._changes}
        uses = self._graph.uses(added, contents=contents, seconds=self.seconds_left())
        return {(place.path, place.line) for place in uses.occurrences if place.certain or place.is_mention}

    def _unchanged_calls(self, revision: Revision, definitions: list[Definition]) -> LooseEnd | None:
        symbol = definitions[0].symbol
        kinds = ("call", "override")
        if symbol.name in _CONSTRUCTORS and symbol.parent is not None:
            owner = Definition(revision.old.path, symbol.parent, revision.old.outline.symbols[symbol.parent])
            definitions, kinds = [owner], ("call", "inherit")
        uses = self._graph.uses(definitions, seconds=self.seconds_left())
        if not uses.complete:
            return None
        places: list[Leftover] = []
        for place in uses.occurrences:
            if place.kind in kinds or (place.path in uses.unresolved and not place.is_mention):
                source = self._old_source(place.path, uses.contents[place.path])
                last = source.line_of(end_of_list(source.data, place.end_byte) - 1)
                places += self._if_untouched(source, place.line, last, _certainty(place))
        return LooseEnd("signature", symbol.qualified_name, tuple(dict.fromkeys(places)))

    def _old_source(self, path: str, data: bytes | None = None) -> Source:
        if revision := self._revisions.get(path):
            return revision.old
        return Source(path, data or self._index.content(path) or b"", self._index.outline(path))

    def _if_untouched(self, old: Source, first: int, last: int, certainty: Certainty) -> list[Leftover]:
        revision = self._revisions.get(old.path)
        if revision is None:
            return [_leftover(old, first, certainty)]
        if revision.new is None or revision.touches(first, last):
            return []
        return [_leftover(revision.new, revision.new_line(first), certainty)]


def _still_written(revision: Revision, hunk: Hunk, word: re.Pattern[bytes], uses: int) -> list[Leftover]:
    """Rewritten lines that hold the word more often than its other meanings explain."""

    def counts(source: Source, lines: Iterable[int]) -> dict[int, int]:
        return {line: len(word.findall(source.data, *source.line_span(line, line))) for line in lines}

    if revision.new is None:
        return []
    now = counts(revision.new, hunk.new)
    if sum(now.values()) <= sum(counts(revision.old, hunk.old).values()) - uses:
        return []
    return [_leftover(revision.new, line, "by name only") for line, count in now.items() if count]


def _leftover(source: Source, line: int, certainty: Certainty) -> Leftover:
    return Leftover(source.path, line, quoted_line(source.data, source.line_starts[line - 1]), certainty)


def _certainty(place: Occurrence) -> Certainty:
    return "mention" if place.is_mention else "certain" if place.certain else "by name only"


def _is_own_code(path: str) -> bool:
    return excluded_by_path(path) != "vendored"
