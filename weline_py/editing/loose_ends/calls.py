"""The calls that a changed signature leaves behind, or that do not fit it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from weline_py.editing.loose_ends.draft_files import DraftFiles, leftover_of
from weline_py.editing.loose_ends.indirect import MAY_BE_CALLED, indirect_uses
from weline_py.editing.loose_ends.notebooks import IN_A_NOTEBOOK, with_notebook_uses
from weline_py.editing.loose_ends.report import Leftover, LooseEnd
from weline_py.editing.loose_ends.revisions import FileRevision, end_of_list
from weline_py.editing.loose_ends.unsearched import with_unsearched
from weline_py.graph import Graph, Occurrence
from weline_py.index import Definition, Index
from weline_py.languages.call_shapes import CallShapes, call_rules, misfit
from weline_py.languages.common.calls import Parameter, Parameters
from weline_py.regions import Source

_CONSTRUCTORS = ("__init__", "__construct", "constructor", "initialize", "init")
_MOST_SUBCLASSES = 30
_UNNAMED_CALLS = "calls that do not name it, such as `this(…)` or `cls(…)`"
_MISFIT = re.compile(r"\d+ by position|no parameter|no argument|too few")
_ON_A_TYPE = re.compile(rb"(?:\b[A-Z]\w*\.|::)\Z")


def calls_left(
    index: Index,
    graph: Graph,
    outcome: DraftFiles,
    revision: FileRevision,
    changed: list[Definition],
    seconds: float,
    *,
    with_indirect: bool = False,
) -> LooseEnd | None:
    """`changed` are in the new file. None when time ran out."""
    symbol = changed[0].symbol
    called = changed
    source = outcome.source(changed[0].path)
    if symbol.parent is not None and symbol.name in _CONSTRUCTORS:
        owner = Definition(source.path, symbol.parent, source.outline.symbols[symbol.parent])
        heirs = graph.subclasses(replace(owner, path=revision.old.path))[:_MOST_SUBCLASSES]
        called = [owner, *(heir for heir in heirs if not _has(index, heir, symbol.name))]
    uses = graph.uses(called, contents=outcome.contents, seconds=seconds)
    if not uses.complete:
        return None
    constructs = symbol.name in _CONSTRUCTORS or symbol.qualified_name.endswith(f"{symbol.name}.{symbol.name}")
    own = {(found.path, found.symbol.name_byte) for found in changed}
    places = [place for place in uses.occurrences if (place.path, place.start_byte) not in own and not place.is_mention]
    declarations = [place for place in places if place.kind == "definition"]
    check = _CallCheck(outcome, uses.contents, source, changed, declarations, constructs=constructs)
    left = [check.leftover(place, is_resolved=place.path not in uses.unresolved) for place in places]
    if with_indirect:
        left += indirect_uses(uses, constructs=constructs)
    found = LooseEnd("signature", symbol.qualified_name, tuple(dict.fromkeys(filter(None, left))))
    found = with_notebook_uses(outcome, found, called[0].symbol.name)
    found = with_unsearched(index, outcome, found, called[0].symbol.name)
    if constructs or symbol.name.startswith(("__", "operator")) or symbol.name in ("invoke", "callAsFunction"):
        return replace(found, unsearched=(*found.unsearched, _UNNAMED_CALLS))
    return found


def misfits_left(
    index: Index, graph: Graph, outcome: DraftFiles, revision: FileRevision, changed: list[Definition], seconds: float
) -> LooseEnd | None:
    """After change_signature, which has judged the old calls: those that are excluded or new, and do not fit."""
    found = calls_left(index, graph, outcome, revision, changed, seconds, with_indirect=True)
    if found is None:
        return None
    certain = (place for place in found.places if place.certainty == "certain")
    misfits = tuple(place for place in certain if _MISFIT.match(place.remark))
    indirect = tuple(place for place in found.places if place.remark in (MAY_BE_CALLED, IN_A_NOTEBOOK))
    return replace(
        found, places=misfits + indirect, unsearched=tuple(one for one in found.unsearched if one != _UNNAMED_CALLS)
    )


class _CallCheck:
    def __init__(
        self,
        outcome: DraftFiles,
        contents: Mapping[str, bytes],
        home: Source,
        changed: list[Definition],
        declarations: list[Occurrence],
        *,
        constructs: bool,
    ) -> None:
        self._outcome = outcome
        self._contents = {**contents, home.path: home.data}
        self._constructs = constructs
        self._rules = call_rules(home.language)
        self._before = {other.new.path: other.old.data for other in outcome.revisions.values() if other.new}
        self._shapes: dict[str, CallShapes] = {}
        self._symbol = changed[0].symbol
        self._head = home.data[self._symbol.start_byte : self._symbol.name_byte]
        self._declarations = declarations
        self._home_path = home.path
        self._name_ends = [found.symbol.name_byte + len(found.symbol.name.encode()) for found in changed]

    @cached_property
    def _overloads(self) -> list[Parameters]:
        """Read only when there is a call to judge, since it parses the file."""
        overloads = list(filter(None, map(self._shapes_of(self._home_path).parameters, self._name_ends)))
        counts = {len(overload.each) for overload in overloads}
        # C++ has the defaults in the header.
        for place in self._declarations:
            declared = self._shapes_of(place.path).parameters(place.end_byte)
            if declared and len(declared.each) in counts:
                overloads.append(declared)
        return overloads

    def leftover(self, place: Occurrence, *, is_resolved: bool) -> Leftover | None:
        data = self._contents[place.path]
        construction = self._rules.construction if self._constructs else None
        if construction and (between := construction.match(data, place.end_byte)):
            place = replace(
                place,
                kind="call",
                end_byte=between.end(),
                certain=place.certain and self._rules.construction_is_certain,
            )
        written = data[place.start_byte : end_of_list(data, place.end_byte)]
        is_as_before = place.path not in self._outcome.written or written in self._before.get(place.path, b"")
        remark = ""
        if place.kind == "call" and is_resolved:
            remark = self._misfit(place, data, is_as_before=is_as_before)
            is_left = is_as_before or bool(remark)
        elif place.kind == "reference" and is_resolved:
            remark = "used as a value"
            is_left = not self._constructs
        elif self._constructs:
            is_left = is_as_before and place.kind in ("inherit", "reference")
        else:
            is_left = is_as_before and place.kind != "import" and not self._is_in_step(place)
        return replace(leftover_of(place, data), remark=remark) if is_left else None

    def _is_in_step(self, place: Occurrence) -> bool:
        """Another declaration of it that has its parameters already."""
        return (
            place.kind == "definition" and self._shapes_of(place.path).parameters(place.end_byte) in self._overloads[:1]
        )

    def _misfit(self, place: Occurrence, data: bytes, *, is_as_before: bool) -> str:
        arguments = self._shapes_of(place.path).arguments(place.end_byte)
        if arguments is None or not self._overloads:
            return "" if is_as_before else "arguments not checked"
        is_on_type = bool(_ON_A_TYPE.search(data[max(0, place.start_byte - 80) : place.start_byte]))
        forms = [form for overload in self._overloads for form in self._as_called(overload, is_on_type=is_on_type)]
        reasons = [misfit(form, arguments) for form in forms]
        if all(reasons):
            return reasons[0]
        return "spread arguments not checked" if arguments.has_spread and not is_as_before else ""

    def _as_called(self, parameters: Parameters, *, is_on_type: bool) -> list[Parameters]:
        """A receiver is no argument, unless the call goes through the type."""
        first = parameters.each[0].name if parameters.each else ""
        if is_on_type and self._rules.methods_are_functions and self._symbol.kind == "method":
            return [parameters, replace(parameters, each=(Parameter("receiver"), *parameters.each))]
        if not self._rules.takes_receiver(self._symbol, self._head, first):
            return [parameters]
        bound = replace(parameters, each=parameters.each[1:])
        may_be_unbound = is_on_type and first != "cls" and not self._constructs
        return [bound, parameters] if may_be_unbound else [bound]

    def _shapes_of(self, path: str) -> CallShapes:
        if path not in self._shapes:
            self._shapes[path] = CallShapes(path, self._contents[path])
        return self._shapes[path]


def _has(index: Index, owner: Definition, member: str) -> bool:
    outline = index.outline(owner.path)
    return any(s.parent == owner.position and s.name == member for s in (outline.symbols if outline else ()))
