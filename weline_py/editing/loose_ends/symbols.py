"""What still uses a symbol that is gone, and what still calls one in the old way."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from weline_py.editing.loose_ends.outcome import Outcome, leftover_at, leftover_of
from weline_py.editing.loose_ends.report import Leftover, LooseEnd
from weline_py.editing.loose_ends.revisions import Revision, end_of_list
from weline_py.editing.operations.rename_clashes import whole_word
from weline_py.graph import Graph, Occurrence
from weline_py.index import Definition, Index
from weline_py.index.unindexed import search_unindexed
from weline_py.regions import Source
from weline_py.workspace.exclusions import excluded_by_path

_CONSTRUCTORS = ("__init__", "__construct", "constructor", "initialize", "init")
_MOST_SUBCLASSES = 30


def remaining_uses(
    index: Index, graph: Graph, outcome: Outcome, revision: Revision, gone: list[Definition], seconds: float
) -> LooseEnd | None:
    """None when time ran out."""
    name, home = gone[0].symbol.name, revision.old.path
    uses = graph.uses(gone, contents=outcome.with_old(home), seconds=seconds)
    if not uses.complete:
        return None
    word = whole_word(name)
    found = [place for place in uses.occurrences if not place.aliased]
    own_paths = (home, revision.new.path if revision.new else home)
    places = [
        *_in_own_file(revision, [place for place in found if place.path == home], word),
        *(leftover_of(p, uses.contents[p.path]) for p in found if p.path not in own_paths and p.kind != "definition"),
    ]
    answered = _answered_anew(graph, outcome, name, seconds)
    left = tuple(dict.fromkeys(place for place in places if (place.path, place.line) not in answered))
    unindexed = search_unindexed(index, name.encode(), word, lambda path: excluded_by_path(path) != "vendored")
    return LooseEnd("removed", gone[0].symbol.qualified_name, left, tuple(unindexed.holders))


def unchanged_calls(
    index: Index, graph: Graph, outcome: Outcome, revision: Revision, changed: list[Definition], seconds: float
) -> LooseEnd | None:
    """`changed` are in the new file. None when time ran out."""
    symbol, called = changed[0].symbol, changed
    kinds = ("call", "override")
    if symbol.name in _CONSTRUCTORS and symbol.parent is not None and revision.new:
        owner = Definition(revision.new.path, symbol.parent, revision.new.outline.symbols[symbol.parent])
        heirs = graph.impact(replace(owner, path=revision.old.path), depth=1).subclasses[:_MOST_SUBCLASSES]
        called, kinds = [owner, *(heir for heir in heirs if not _has(index, heir, symbol.name))], ("call", "inherit")
    uses = graph.uses(called, contents=outcome.contents, seconds=seconds)
    if not uses.complete:
        return None
    before = {other.new.path: other.old.data for other in outcome.revisions.values() if other.new}
    places = []
    for place in uses.occurrences:
        data = uses.contents[place.path]
        call = data[place.start_byte : end_of_list(data, place.end_byte)]
        is_call = place.kind in kinds or (place.path in uses.unresolved and not place.is_mention)
        if is_call and (place.path not in outcome.written or call in before.get(place.path, b"")):
            places.append(leftover_of(place, data))
    return LooseEnd("signature", symbol.qualified_name, tuple(dict.fromkeys(places)))


def _has(index: Index, owner: Definition, member: str) -> bool:
    outline = index.outline(owner.path)
    return any(s.parent == owner.position and s.name == member for s in (outline.symbols if outline else ()))


def _in_own_file(revision: Revision, places: Sequence[Occurrence], word: re.Pattern[bytes]) -> Iterator[Leftover]:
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


def _counts(word: re.Pattern[bytes], source: Source, lines: Iterable[int]) -> Counter[int]:
    return Counter({line: len(word.findall(source.data, *source.line_span(line, line))) for line in lines})


def _answered_anew(graph: Graph, outcome: Outcome, name: str, seconds: float) -> set[tuple[str, int]]:
    """When the plan defines the name elsewhere: the lines that mean that definition, or only mention it."""
    revisions = {revision.new.path: revision for revision in outcome.revisions.values() if revision.new}
    added = [
        found
        for path, source in outcome.written.items()
        for found in (revisions.get(path) or Revision(Source("", b""), source)).added()
        if found.symbol.name == name
    ]
    places = graph.uses(added, contents=outcome.contents, seconds=seconds).occurrences if added else ()
    return {(place.path, place.line) for place in places if place.certain or place.is_mention}
