"""What still uses a symbol that is gone."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from weline_py.editing.loose_ends.draft_files import DraftFiles, leftover_at, leftover_of
from weline_py.editing.loose_ends.mentions import without_unlikely_mentions
from weline_py.editing.loose_ends.notebooks import with_notebook_uses
from weline_py.editing.loose_ends.report import Leftover, LooseEnd
from weline_py.editing.loose_ends.revisions import FileRevision
from weline_py.editing.loose_ends.unsearched import with_unsearched
from weline_py.editing.renaming.rename_clashes import whole_word
from weline_py.graph import Graph, Occurrence
from weline_py.index import Definition, Index
from weline_py.regions import Source


def remaining_uses(
    index: Index, graph: Graph, outcome: DraftFiles, revision: FileRevision, gone: list[Definition], seconds: float
) -> LooseEnd | None:
    """None when time ran out."""
    name = gone[0].symbol.name
    home = revision.old.path
    uses = graph.uses(gone, contents=outcome.with_old(home), seconds=seconds, other_styles=True)
    if not uses.complete:
        return None
    word = whole_word(name)
    found = [place for place in uses.occurrences if not place.aliased]
    own_paths = (home, revision.new.path if revision.new else home)
    places = [
        *_in_own_file(revision, [place for place in found if place.path == home], word),
        *(leftover_of(p, uses.contents[p.path]) for p in found if p.path not in own_paths and p.kind != "definition"),
    ]
    places += _derived_in_own_file(revision, [place for place in found if place.path == home and place.form])
    answered = _answered_anew(graph, outcome, name, seconds)
    left = tuple(dict.fromkeys(place for place in places if (place.path, place.line) not in answered))
    end = LooseEnd("removed", gone[0].symbol.qualified_name, left)
    end = with_notebook_uses(outcome, end, name)
    end = without_unlikely_mentions(index, end, gone, partial(_source_after, outcome, uses.contents))
    return with_unsearched(index, outcome, end, name)


def _source_after(outcome: DraftFiles, searched: Mapping[str, bytes], path: str) -> Source:
    """From the bytes that were searched, since the index may already hold newer ones."""
    return outcome.written.get(path) or Source(path, searched[path])


def _in_own_file(revision: FileRevision, places: Sequence[Occurrence], word: re.Pattern[bytes]) -> Iterator[Leftover]:
    """`places` are in the old bytes, since the new ones lack the definition to resolve against."""
    if revision.new is None:
        return
    for place in places:
        if place.kind != "definition" and not revision.hunk_at(place.line):
            old = leftover_of(place, revision.old.data)
            yield replace(old, path=revision.new.path, line=revision.new_line(place.line))
    # A rewritten line may hold the word only as often as its other meanings, such as a shorthand's key, explain.
    meant = Counter(revision.hunk_at(place.line) for place in places if not place.shorthand)
    for hunk in revision.hunks:
        now = _counts(word, revision.new, hunk.new)
        if now.total() > _counts(word, revision.old, hunk.old).total() - meant[hunk]:
            yield from (leftover_at(revision.new, line, "by name only") for line in +now)


def _derived_in_own_file(revision: FileRevision, places: Sequence[Occurrence]) -> Iterator[Leftover]:
    """Those on a rewritten line that still has them."""
    for place in places:
        hunk = revision.hunk_at(place.line)
        if hunk and revision.new:
            word = whole_word(revision.old.data[place.start_byte : place.end_byte].decode("utf-8", "replace"))
            for line in +_counts(word, revision.new, hunk.new):
                yield replace(leftover_at(revision.new, line, "by name only"), remark="derived name")


def _counts(word: re.Pattern[bytes], source: Source, lines: Iterable[int]) -> Counter[int]:
    return Counter({line: len(word.findall(source.data, *source.line_span(line, line))) for line in lines})


def _answered_anew(graph: Graph, outcome: DraftFiles, name: str, seconds: float) -> set[tuple[str, int]]:
    """When the plan defines the name elsewhere: the lines that mean that definition, or only mention it."""
    namesakes = [found for revision in outcome.by_new_path.values() for found in revision.added(name)]
    if not namesakes:
        return set()
    places = graph.uses(namesakes, contents=outcome.contents, seconds=seconds, other_styles=True).occurrences
    return {(place.path, place.line) for place in places if place.certain or place.is_mention}
