"""Every place of a symbol's name, judged: a use, a possible use, a mention, or something else."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from weline_py.cancellation import stop_if_cancelled
from weline_py.graph.case_insensitive_names import find_in_other_case, ignores_case
from weline_py.graph.derived import DerivedSearch
from weline_py.graph.imports import find_importers
from weline_py.graph.model import Occurrence, OccurrenceKind, Shorthand
from weline_py.graph.places import find_places
from weline_py.graph.resolver import Resolver
from weline_py.graph.target import Target
from weline_py.index import Definition
from weline_py.languages.common.values import Verdict, WordPlace
from weline_py.syntax.sites.terms import UNKNOWN, Key

_MENTIONS = ("comment", "string", "text")


@dataclass(slots=True)
class Findings:
    occurrences: list[Occurrence] = field(default_factory=list)
    unrelated: list[Occurrence] = field(default_factory=list)
    unresolved: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


class _Judgement(NamedTuple):
    verdict: Verdict
    kind: OccurrenceKind
    shorthand: Shorthand | None = None


class Search:
    def __init__(self, resolver: Resolver, target: Target, in_time: Callable[[], bool]) -> None:
        self._resolver = resolver
        self._files = resolver.files
        self._target = target
        self._in_time = in_time
        self._found = Findings()
        self._aliases: list[tuple[str, str]] = []  # Each with the file that gives it.

    def run(self, contents: Mapping[str, bytes], *, other_styles: bool) -> Findings:
        """The stages: the name itself, the aliases that imports give it, and the names that are derived from it."""
        self._search_files(contents)
        self._follow_aliases()
        self._add_derived(other_styles=other_styles)
        return self._found

    def _search_files(self, contents: Mapping[str, bytes]) -> None:
        own_paths = {definition.path for definition in self._target.own}
        # If time runs out, it should do so on the files that do not even name the symbol's class.
        owners = filter(None, map(self._resolver.hierarchy.owner, self._target.own))
        likely = frozenset().union(*(self._files.holding(owner.symbol.name) for owner in owners))
        # A question about a draft brings all its files, and most of those lack the name.
        holding = self._files.holding(self._target.name)
        paths = [path for path in contents if path in holding or path in own_paths]
        for path in sorted(paths, key=lambda path: (path not in own_paths, path not in likely)):
            stop_if_cancelled()
            if self._resolver.linkers.of(path) in self._target.linkers:
                self._search_code(path, contents[path], parse=path in own_paths or self._in_time())
            else:
                self._search_other_language(path, contents[path])

    def _add_derived(self, *, other_styles: bool) -> None:
        """A derived name such as `$count` holds the name itself, and takes that place's verdict."""
        search = DerivedSearch(self._resolver, self._target, self._in_time)
        found = self._found
        derived: dict[tuple[str, int], Occurrence] = {}
        places = list(search.by_frameworks())
        if other_styles:
            places += search.in_other_styles()
        for place in places:
            derived.setdefault((place.path, place.end_byte), place)
        for place in found.occurrences:
            if place.certain:
                derived.pop((place.path, place.end_byte), None)
        found.occurrences = [place for place in found.occurrences if (place.path, place.end_byte) not in derived]
        found.occurrences += derived.values()
        found.unrelated = [place for place in found.unrelated if (place.path, place.end_byte) not in derived]
        found.unread = sorted(search.unread)

    def _search_other_language(self, path: str, data: bytes) -> None:
        """It can only mention the symbol, as a template or a binding's table of names does."""
        for place in find_places(self._files, path, data, self._target.name, parse=False):
            self._found.occurrences.append(_occurrence(path, place, "text", certain=False))

    def _search_code(self, path: str, data: bytes, *, parse: bool) -> None:
        places = find_places(self._files, path, data, self._target.name, parse=parse)
        if places and not parse:
            self._found.unresolved.append(path)
        if parse and ignores_case(self._resolver, self._target):
            self._found.occurrences += find_in_other_case(self._resolver, self._target, path, data)
        for place in places:
            if self._is_string_key(path, place):
                place = place._replace(site=replace(place.site, kind="reference"))
            if place.site.kind in _MENTIONS:
                self._found.occurrences.append(_occurrence(path, place, place.site.kind, certain=False))
            elif parse:
                self._add_use(path, place, self._judge(path, place))
            else:
                self._add_use(path, place, _Judgement(Verdict.MAYBE, "reference"))

    def _add_use(self, path: str, place: WordPlace, judgement: _Judgement) -> None:
        """The language's own rules, and a doubt about the code around the place, may change the verdict."""
        linker = self._resolver.linkers.of(path)
        verdict = judgement.verdict
        spelled_out = ""
        if verdict is Verdict.NO:
            verdict = linker.implied_verdict(self._target, path, place)
            spelled_out = linker.spelled_out(self._target, path, place)
        if verdict is Verdict.YES and linker.may_be_rewritten(path, place):
            verdict = Verdict.MAYBE
        if self._is_in_doubtful_code(path, place):
            verdict = Verdict.MAYBE
        occurrence = Occurrence(
            path=path,
            line=place.line,
            start_byte=place.start,
            end_byte=place.end,
            kind=judgement.kind,
            certain=verdict is Verdict.YES,
            shorthand=judgement.shorthand,
            spelled_out=spelled_out,
            entry_start=place.site.entry_start,
            is_signature=place.site.is_signature,
        )
        if verdict is Verdict.NO:
            self._found.unrelated.append(occurrence)
        else:
            self._found.occurrences.append(occurrence)
        if verdict is Verdict.YES and place.site.alias:
            self._aliases.append((place.site.alias, path))

    def _is_string_key(self, path: str, place: WordPlace) -> bool:
        site = place.site
        if site.kind != "string" or site.term is UNKNOWN or not self._target.has_string_keys:
            return False
        return self._target.judge(path, site.term) is not Verdict.NO

    def _is_in_doubtful_code(self, path: str, place: WordPlace) -> bool:
        """Where a symbol's extent is in doubt, so are the scopes inside it. Without a linker, all of them are."""
        table = self._files.table(path)
        if table.declared_at(place.start) in self._target.own:
            return False
        if not self._resolver.linkers.of(path).resolves_names:
            return True
        innermost = next(table.around(place.start), None)
        return innermost is not None and bool(innermost.symbol.doubt) and innermost.symbol.kind != "module"

    def _judge(self, path: str, place: WordPlace) -> _Judgement:
        target = self._target
        site = place.site
        if declared := self._files.table(path).declared_at(place.start):
            judgement = self._judge_declaration(path, place, declared)
        elif target.fits_place(path, place):
            judgement = _Judgement(target.judge(path, site.term, place), site.kind)
        else:
            return _Judgement(target.judge_misfit(path, place), site.kind)
        if site.key is None:
            return judgement
        # The word is a shorthand, as in `{total}`: both a key and a value.
        as_key = target.judge(path, site.key)
        if as_key is Verdict.YES and judgement.verdict is Verdict.YES:
            return judgement
        if as_key > judgement.verdict:
            return _Judgement(as_key, site.kind, "key")
        return judgement._replace(shorthand="value")

    def _judge_declaration(self, path: str, place: WordPlace, declared: Definition) -> _Judgement:
        target = self._target
        term = place.site.term
        verdict = target.of(declared)
        if verdict is not Verdict.YES and isinstance(term, Key) and not self._resolver.hierarchy.owner(declared):
            verdict = max(verdict, target.judge(path, term, place))
        is_own = declared in target.own or verdict is Verdict.NO or target.constructs(declared)
        return _Judgement(verdict, "definition" if is_own else "override")

    def _follow_aliases(self) -> None:
        for definition in self._target.own:
            if definition.symbol.signature.startswith(("export default", "module.exports =")):
                self._aliases.append(("default", definition.path))
        searched = set()
        # The list grows while it is walked, since an alias may get another.
        for alias, origin in self._aliases:
            for word, path in self._homes(alias, origin):
                if word != self._target.name and (word, path) not in searched and self._in_time():
                    searched.add((word, path))
                    self._search_alias(path, word)

    def _search_alias(self, path: str, word: str) -> None:
        for place in find_places(self._files, path, self._files.content(path), word, parse=True):
            site = place.site
            if site.kind in _MENTIONS or self._target.judge(path, site.term) is not Verdict.YES:
                continue
            self._found.occurrences.append(_occurrence(path, place, site.kind, certain=True, aliased=True))
            if site.alias and site.alias != word:
                self._aliases.append((site.alias, path))

    def _homes(self, alias: str, origin: str) -> Iterator[tuple[str, str]]:
        """The words and files to search for the uses of an alias."""
        if alias == "default":
            for importer, item in find_importers(self._resolver, origin):
                if item.name in ("default", None) and item.alias:
                    yield from self._homes(item.alias, importer)
            return
        yield alias, origin
        if self._resolver.linkers.of(origin).exports_aliases:
            others = self._files.index.files_referring(alias, ["import", "call"])
            yield from ((alias, path) for path in others if self._may_take(path, alias, origin))

    def _may_take(self, path: str, alias: str, origin: str) -> bool:
        """A file that gives the same alias itself is searched on its own account."""
        imports = self._files.table(path).outline.imports
        same_language = self._resolver.linkers.of(path) is self._resolver.linkers.of(origin)
        return same_language and not any(item.alias == alias and item.name != alias for item in imports)


def _occurrence(
    path: str, place: WordPlace, kind: OccurrenceKind, *, certain: bool, aliased: bool = False
) -> Occurrence:
    return Occurrence(path, place.line, place.start, place.end, kind, certain, aliased=aliased)
