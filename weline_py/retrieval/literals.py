"""Every occurrence of a literal text."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from weline_py.index import Index
from weline_py.index.unindexed import search_unindexed
from weline_py.retrieval.places import Finding, Place, Tier, counted, listed
from weline_py.retrieval.scope import Scope
from weline_py.retrieval.sources import Sources

MOST_MATCHES = 20_000


@dataclass(frozen=True, slots=True)
class Literal:
    text: str
    whole_word: bool = False

    @property
    def needle(self) -> bytes:
        """Bytes that every match holds."""
        return max(self.text.encode("utf-8", "replace").splitlines(), key=len)

    @property
    def pattern(self) -> re.Pattern[bytes]:
        lines = self.text.replace("\r\n", "\n").encode("utf-8", "replace").split(b"\n")
        body = rb"\r?\n".join(map(re.escape, lines))
        return re.compile(rb"\b%b\b" % body if self.whole_word and self.text.isascii() else body)


def find_literal(index: Index, sources: Sources, scope: Scope, text: str, *, complete: bool) -> Finding:
    subject = json.dumps(text, ensure_ascii=False)
    literal = Literal(text)
    paths = {*filter(scope.allows, index.files_with_text(text, literal.needle)), *_unindexed_but_named(index, scope)}
    places = literal_places(sources, sorted(paths), literal, Tier.MATCH, subject)
    files = len({place.path for place in places})
    counts = f"{counted(len(places), 'match')} in {counted(files, 'file')}" if places else "no match"
    remarks = unindexed_remarks(index, literal, lambda path: scope.allows(path) and path not in paths)
    if len(places) >= MOST_MATCHES:
        remarks.append("The search stopped there: give a longer text, or `paths`.")
    elif not places:
        remarks.append("The search is literal, and case matters.")
    return Finding(subject, counts, places, complete and len(places) < MOST_MATCHES, remarks)


def _unindexed_but_named(index: Index, scope: Scope) -> list[str]:
    return [path for path in scope.within or () if not index.has(path)]


def literal_places(
    sources: Sources, paths: list[str], literal: Literal, tier: Tier, subject: str, note: str = ""
) -> list[Place]:
    places: list[Place] = []
    pattern = literal.pattern
    for path in paths:
        data = sources.data(path) or b""
        line, seen = 1, 0
        for match in pattern.finditer(data):
            line += data.count(b"\n", seen, match.start())
            seen = match.start()
            last = line + match[0].rstrip(b"\r\n").count(b"\n")
            places.append(Place(tier, path, line, last, seen, subject, note))
            if len(places) >= MOST_MATCHES:
                return places
    return places


def unindexed_remarks(index: Index, literal: Literal, wanted: Callable[[str], bool]) -> list[str]:
    holders, unread = search_unindexed(index, literal.needle, literal.pattern, wanted)
    remarks = [f"Also in files that are shown only when named in `paths`: {listed(holders, 4)}."] if holders else []
    return remarks + ([f"Not searched: {listed(unread, 2)}."] if unread else [])
