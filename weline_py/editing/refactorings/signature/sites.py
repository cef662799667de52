"""Every place that declares, calls or hands on the function."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from weline_py.editing.refactorings.signature.code_files import CodeFiles, SignatureFile, definition_at, occurrence_at
from weline_py.editing.refactorings.signature.family import Family, FunctionDeclaration
from weline_py.graph import Occurrence
from weline_py.languages.common.signature_model import Function, UnfitError, WrittenCall, field, text

_UNPARSED = "It is in text that Weline does not parse as code, such as a template. Rewrite it in the same plan."
_SAME_ARGUMENTS = "It gets the constructor's arguments too. Rewrite it in the same plan."
_HIDDEN_CALL = "It calls the constructor without saying so. Write the call out in the same plan."


@dataclass(frozen=True, eq=False)
class SignatureSite:
    """With none of the optional parts, it is a place that needs no change."""

    place: Occurrence
    file: SignatureFile | None = None
    declaration: FunctionDeclaration | None = None
    call: WrittenCall | None = None
    is_value: bool = False
    problem: str = ""
    may_mean_rival: bool = False


def find_sites(family: Family, files: CodeFiles) -> list[SignatureSite]:
    target = family.target
    sites = [
        SignatureSite(occurrence_at(one.file, one.function.name, certain=True), one.file, one) for one in family.members
    ]
    if owner := target.file.rules.constructed_class(target.function):
        sites += _Constructions(target.function, files).of(target.file, owner, certain=True)
    else:
        sites += _named_sites(family, files)
    first: dict[tuple[str, int], SignatureSite] = {}
    for site in sites:
        first.setdefault((site.place.path, site.place.start_byte), site)
    return [first[key] for key in sorted(first)]


def _named_sites(family: Family, files: CodeFiles) -> Iterator[SignatureSite]:
    members = [*(one.definition for one in family.members if one.definition), *family.stand_ins]
    rivals = [one.definition for one in family.rivals if one.definition]
    places = files.uses(members).occurrences
    # The graph may be certain only of the name that overloads share; then the arguments decide.
    shared = {(one.path, one.start_byte) for one in files.uses([*members, *rivals]).occurrences if one.certain}
    is_only_one = _is_only_one(family, files)
    for place in places:
        cannot_call = place.kind in ("comment", "text", "import") or place.form
        file = None if cannot_call else files.open(place.path)
        try:
            site = _named_site(place, file, family, files) if file else SignatureSite(place)
        except UnfitError as error:
            site = SignatureSite(place, file, problem=str(error))
        is_shared = (place.path, place.start_byte) in shared and not site.is_value
        if not place.certain and (is_shared or (site.call and is_only_one)):
            site = replace(site, place=replace(place, certain=True), may_mean_rival=True)
        yield site


def _is_only_one(family: Family, files: CodeFiles) -> bool:
    """Whether no library can have the method, and nothing else in the project does."""
    target = family.target
    if not target.file.rules.is_beyond_libraries(target.function):
        return False
    namesakes = files.codebase.index.definitions(text(target.function.name))
    keys = {member.key for member in family.members}
    return all((one.path, one.symbol.name_byte) in keys for one in namesakes)


def _named_site(place: Occurrence, file: SignatureFile, family: Family, files: CodeFiles) -> SignatureSite:
    rules = file.rules
    node = file.node_at(place.start_byte, place.end_byte)
    is_whole = node.byte_range == (place.start_byte, place.end_byte)
    if place.is_mention:
        if is_whole and rules.is_value_in_string(node):
            return SignatureSite(replace(place, kind="reference"), file, is_value=True)
        return SignatureSite(place)
    if not is_whole and node.type.startswith("string"):
        return SignatureSite(place)
    if not is_whole:
        return SignatureSite(place, file, problem=_UNPARSED)
    if function := rules.function_at(node):
        other = FunctionDeclaration(file, function, definition_at(file, node))
        is_rival = any(rival.key == other.key for rival in family.rivals)
        belongs = rules.is_twin if place.kind == "definition" else rules.may_override
        if not is_rival and any(belongs(member.function, function) for member in family.members):
            return SignatureSite(place, file, other)
        return SignatureSite(place)
    if not place.certain and not rules.can_name(node, family.target.function):
        return SignatureSite(place)
    if call := rules.call_at(node, family.target.function, files.is_type):
        return SignatureSite(place, file, call=call)
    if not place.certain and place.kind in ("definition", "override"):
        return SignatureSite(place)
    is_value = rules.is_value(node, certain=place.certain)
    return SignatureSite(place, file, is_value=is_value)


class _Constructions:
    """Finds a constructor's calls: by its class's name, by that of a subclass that inherits it, or by no name."""

    def __init__(self, constructor: Function, files: CodeFiles) -> None:
        self._constructor = constructor
        self._files = files
        self._seen: set[tuple[str, int]] = set()

    def of(self, file: SignatureFile, owner: Node, *, certain: bool) -> Iterator[SignatureSite]:
        if (file.path, owner.start_byte) in self._seen:
            return
        self._seen.add((file.path, owner.start_byte))
        for call in file.rules.own_constructions(owner):
            yield SignatureSite(occurrence_at(file, call.name, certain=certain), file, call=call)
        for name in file.rules.other_receivers(owner):
            yield SignatureSite(occurrence_at(file, name, certain=certain), file, problem=_SAME_ARGUMENTS)
        definition = definition_at(file, field(owner, "name")) or definition_at(file, field(owner.parent, "name"))
        if definition is None:
            if field(owner, "name") or field(owner.parent, "name"):
                yield from self._of_local_class(file, owner, certain=certain)
            return
        for place in self._files.uses([definition]).occurrences:
            cannot_call = place.is_mention or place.kind == "import"
            user = None if cannot_call else self._files.open(place.path)
            if user is None:
                yield SignatureSite(place)
            else:
                yield from self._at(replace(place, certain=place.certain and certain), user)

    def _of_local_class(self, file: SignatureFile, owner: Node, *, certain: bool) -> Iterator[SignatureSite]:
        """The outline leaves it out, so its name is looked for in the block that declares it."""
        name = field(owner, "name") or field(owner.parent, "name")
        block = owner.parent if field(owner, "name") else file.reader.root
        for node in file.reader.scopes.nodes_spelled(text(name).encode(), block or owner):
            if node != name and node.type in file.reader.dialect.names:
                yield from self._at(occurrence_at(file, node, certain=certain), file)

    def _at(self, place: Occurrence, file: SignatureFile) -> Iterator[SignatureSite]:
        rules = file.rules
        node = file.node_at(place.start_byte, place.end_byte)
        try:
            if inheritance := rules.heir_at(node):
                subclass, is_next = inheritance
                yield from self._in_subclass(replace(place, certain=place.certain and is_next), file, subclass)
            else:
                call = rules.call_at(node, self._constructor, self._files.is_type)
                yield SignatureSite(place, file, call=call, is_value=call is None and rules.is_constructor_value(node))
        except UnfitError as error:
            yield SignatureSite(place, file, problem=str(error))

    def _in_subclass(self, place: Occurrence, file: SignatureFile, subclass: Node) -> Iterator[SignatureSite]:
        rules = file.rules
        for call in rules.base_constructions(subclass):
            yield SignatureSite(occurrence_at(file, call.name, certain=place.certain), file, call=call)
        if rules.inherits_constructors and not rules.makes_own_constructor(subclass):
            yield from self.of(file, subclass, certain=place.certain)
        elif rules.calls_base_implicitly(subclass) and not self._constructor.positional:
            yield SignatureSite(place, file, problem=_HIDDEN_CALL)
