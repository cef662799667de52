"""Every place of a symbol's name, judged: a use, a possible use, a mention, or something else."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from weline_py.graph.imports import find_importers
from weline_py.graph.model import Occurrence, OccurrenceKind, Shorthand
from weline_py.graph.other_case import find_in_other_case, ignores_case
from weline_py.graph.places import Place, find_places
from weline_py.graph.resolver import Resolver
from weline_py.graph.target import Target, Verdict
from weline_py.syntax.sites.terms import Key

_MENTIONS = ("comment", "string", "text")


@dataclass(slots=True)
class Findings:
    occurrences: list[Occurrence] = field(default_factory=list)
    unrelated: list[Occurrence] = field(default_factory=list)
    unresolved: list[str] = field(default_factory=list)


class Search:
    def __init__(self, resolver: Resolver, target: Target, in_time: Callable[[], bool]) -> None:
        self._resolver, self._files, self._target, self._in_time = resolver, resolver.files, target, in_time
        self._found = Findings()
        self._aliases: list[tuple[str, str]] = []  # Each with the file that gives it.

    def run(self, contents: Mapping[str, bytes]) -> Findings:
        own_paths = {definition.path for definition in self._target.own}
        # If time runs out, it should do so on the files that do not even name the symbol's class.
        owners = filter(None, map(self._resolver.hierarchy.owner, self._target.own))
        likely = frozenset().union(*(self._files.holding(owner.symbol.name) for owner in owners))
        for path in sorted(contents, key=lambda path: (path not in own_paths, path not in likely)):
            self._search(path, contents[path], parse=path in own_paths or self._in_time())
        for definition in self._target.own:
            if definition.symbol.signature.startswith(("export default", "module.exports =")):
                self._aliases.append(("default", definition.path))
        self._follow_aliases()
        return self._found

    def _search(self, path: str, data: bytes, *, parse: bool) -> None:
        # Another language can only mention the symbol, as a template or a binding's table of names does.
        same_language = self._resolver.linkers.of(path) in self._target.linkers
        places = find_places(self._files, path, data, self._target.name, parse=parse and same_language)
        if same_language and not parse and places:
            self._found.unresolved.append(path)
        if same_language and parse and ignores_case(self._target):
            self._found.occurrences += find_in_other_case(self._resolver, self._target, path, data)
        for place in places:
            if not same_language or place.site.kind in _MENTIONS:
                mention = place.site.kind if same_language else "text"
                self._found.occurrences.append(Occurrence(path, *place[:3], mention, certain=False))
                continue
            verdict, kind, shorthand = self._judge(path, place) if parse else (Verdict.MAYBE, "reference", None)
            occurrence = Occurrence(path, *place[:3], kind, verdict is Verdict.YES, shorthand)
            (self._found.unrelated if verdict is Verdict.NO else self._found.occurrences).append(occurrence)
            if verdict is Verdict.YES and place.site.alias:
                self._aliases.append((place.site.alias, path))

    def _judge(self, path: str, place: Place) -> tuple[Verdict, OccurrenceKind, Shorthand | None]:
        target, site = self._target, place.site
        kind: OccurrenceKind = site.kind
        if declared := self._files.table(path).declared_at(place.start):
            verdict = target.of(declared)
            if (
                verdict is not Verdict.YES
                and isinstance(site.term, Key)
                and not self._resolver.hierarchy.owner(declared)
            ):
                verdict = max(verdict, target.judge(path, site.term))
            is_own = declared in target.own or verdict is Verdict.NO or target.constructs(declared)
            kind = "definition" if is_own else "override"
        else:
            verdict = target.judge(path, site.term)
        if site.key is None:
            return verdict, kind, None
        as_key = target.judge(path, site.key)
        if as_key is verdict is Verdict.YES:
            return verdict, kind, None
        return (as_key, site.kind, "key") if as_key > verdict else (verdict, kind, "value")

    def _follow_aliases(self) -> None:
        searched = set()
        for alias, origin in self._aliases:
            for word, path in self._homes(alias, origin):
                if word == self._target.name or (word, path) in searched or not self._in_time():
                    continue
                searched.add((word, path))
                for place in find_places(self._files, path, self._files.content(path), word, parse=True):
                    if place.site.kind not in _MENTIONS and self._target.judge(path, place.site.term) is Verdict.YES:
                        self._found.occurrences.append(
                            Occurrence(path, *place[:3], place.site.kind, True, aliased=True)
                        )
                        if place.site.alias and place.site.alias != word:
                            self._aliases.append((place.site.alias, path))

    def _homes(self, alias: str, origin: str) -> Iterator[tuple[str, str]]:
        """The words and files to search for the uses of an alias."""
        if alias == "default":
            for importer, item in find_importers(self._resolver, origin):
                if item.name in ("default", None) and item.alias:
                    yield from self._homes(item.alias, importer)
            return
        yield alias, origin
        if self._resolver.linkers.of(origin).modules_are_values or origin.endswith(".rs"):
            others = self._files.index.files_referring(alias, ["import", "call"])
            yield from ((alias, path) for path in others if self._may_take(path, alias, origin))

    def _may_take(self, path: str, alias: str, origin: str) -> bool:
        """A file that gives the same alias itself is searched on its own account."""
        imports = self._files.table(path).outline.imports
        same_language = self._resolver.linkers.of(path) is self._resolver.linkers.of(origin)
        return same_language and not any(item.alias == alias and item.name != alias for item in imports)
