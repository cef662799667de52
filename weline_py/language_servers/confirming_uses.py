"""Settle the uses that match by name only. Only an answer that names a declaration counts; silence decides nothing."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from weline_py.graph import Occurrence
from weline_py.language_servers.documents import ServerPosition
from weline_py.language_servers.waiting import Deadline
from weline_py.languages.known_server import KnownServer

if TYPE_CHECKING:
    from weline_py.language_servers.session import ServerSession

DECLARATIONS = ("definition", "override")


@dataclass(frozen=True)
class NamePlaces:
    """Where one name stands, by what the graph says of it."""

    certain: Mapping[ServerPosition, Occurrence]
    doubtful: Mapping[ServerPosition, Occurrence]
    unrelated: Mapping[ServerPosition, Occurrence]
    is_member: bool


@dataclass
class ServerVerdicts:
    uses: set[Occurrence] = field(default_factory=set)
    others: set[Occurrence] = field(default_factory=set)
    # Not tied to the symbol by any declaration. With structural types, they may still have to share its name.
    namesakes: set[Occurrence] = field(default_factory=set)
    # What the graph had ruled out, and the server ties to the symbol. Those that are not in `uses` are in doubt.
    reopened: set[Occurrence] = field(default_factory=set)


class UseConfirmer:
    def __init__(self, places: NamePlaces, known: KnownServer, session: "ServerSession", deadline: Deadline) -> None:
        self._places = places
        self._known = known
        self._session = session
        self._deadline = deadline
        self._declarations = _declarations_among(places.certain)
        self._doubtful = dict(places.doubtful)
        self._ours = set(places.certain)
        self._theirs = set(places.unrelated)
        self._references: set[ServerPosition] = set()
        self._unchangeable: set[ServerPosition] = set()  # The family, if it has a member in a library.
        self._definitions: dict[ServerPosition, set[ServerPosition]] = {}
        self._implementations: dict[ServerPosition, set[ServerPosition]] = {}

    def settle(self) -> ServerVerdicts:
        knows_family = self._join_family()
        doubtful = self._doubtful
        answers = self._session.places("definition", list(doubtful), self._deadline)
        self._definitions = dict(zip(doubtful, answers, strict=True))
        self._follow_definitions()
        namesakes = self._separate_namesakes() if knows_family else set()
        return ServerVerdicts(
            {doubtful[place] for place in doubtful if place in self._ours},
            {doubtful[place] for place in doubtful if place in self._theirs},
            namesakes,
            {doubtful[place] for place in doubtful if place in self._places.unrelated},
        )

    def _join_family(self) -> bool:
        """An interface's member and its implementations keep one name, so they change together or not at all."""
        unrelated = self._places.unrelated if self._places.is_member else {}
        family = set(self._declarations)
        references: set[ServerPosition] = set()
        # Some servers name only the implementations of a member, and not what it implements. So each is asked.
        self._ask_implementations(_declarations_among(self._doubtful))
        candidates = _declarations_among({**self._doubtful, **unrelated})
        new = self._declarations
        while new:
            self._ask_implementations(new)
            references.update(*self._session.places("references", new, self._deadline))
            related = references.union(*(self._implementations.get(place, ()) for place in family))
            if any(map(self._is_outside, related)):
                self._unchangeable = related
                return False
            implemented = {place for place, found in self._implementations.items() if found & family}
            new = [place for place in candidates if place not in family and (place in related or place in implemented)]
            family.update(new)
        for place in (family | references) & unrelated.keys():
            self._doubtful[place] = unrelated[place]
            self._theirs.remove(place)
        self._references = references
        self._ours |= family
        return bool(references)

    def _ask_implementations(self, places: Iterable[ServerPosition]) -> None:
        """Asks only about members: the implementations of a type are other types, with other names."""
        if self._places.is_member:
            unasked = [place for place in places if place not in self._implementations]
            answers = self._session.places("implementation", unasked, self._deadline)
            self._implementations.update(zip(unasked, answers, strict=True))

    def _undecided(self) -> list[ServerPosition]:
        return [place for place in self._doubtful if place not in self._ours and place not in self._theirs]

    def _follow_definitions(self) -> None:
        """A use shares the fate of what it is defined by, which may itself have been in doubt."""
        undecided = self._undecided()
        while True:
            for place in undecided:
                if self._is_ours(place):
                    self._ours.add(place)
                elif self._is_theirs(place):
                    self._theirs.add(place)
            left = self._undecided()
            if left == undecided:
                return
            undecided = left

    def _is_ours(self, place: ServerPosition) -> bool:
        definitions = self._definitions[place]
        found = self._doubtful[place]
        if found.kind in DECLARATIONS:
            return False
        if found.shorthand:
            # The word is a key and a variable, so it has a definition as each.
            return bool(definitions & self._ours) or place in self._references
        others = definitions - {place}
        return others <= self._ours and (bool(others) or place in self._references)

    def _is_theirs(self, place: ServerPosition) -> bool:
        definitions = self._definitions[place]
        found = self._doubtful[place]
        if not definitions or found.shorthand or found.kind in DECLARATIONS or place in self._references:
            return False
        return all(map(self._is_elsewhere, definitions))

    def _separate_namesakes(self) -> set[Occurrence]:
        """The places in doubt, if all of them are other declarations and their uses."""
        undecided = self._undecided()
        declared = set(filter(self._declares, undecided))
        for place in undecided:
            definitions = self._definitions[place]
            if self._doubtful[place].shorthand and definitions & declared:
                definitions = definitions - {place}  # It also declares a variable.
            if not definitions or place in self._references or not all(map(self._is_elsewhere, definitions - declared)):
                return set()
        return {self._doubtful[place] for place in undecided}

    def _declares(self, place: ServerPosition) -> bool:
        found = self._doubtful[place]
        kinds = self._known.declaring_kinds
        is_declaration = found.kind in kinds or (found.is_signature and bool(kinds))
        return is_declaration and not found.shorthand and place in self._definitions[place]

    def _is_elsewhere(self, definition: ServerPosition) -> bool:
        if definition in self._unchangeable:
            return False
        if definition in self._theirs:
            return True
        # A library's file of the same name may be an installed or built copy of the symbol's own.
        return self._is_outside(definition) and _module_name(definition) not in map(_module_name, self._declarations)

    def _is_outside(self, place: ServerPosition) -> bool:
        if os.path.isabs(place.path) or ":/" in place.path:
            return True
        return any(folder in self._known.library_folders for folder in place.path.split("/")[:-1])


def _declarations_among(places: Mapping[ServerPosition, Occurrence]) -> list[ServerPosition]:
    return [place for place, found in places.items() if found.kind in DECLARATIONS]


def _module_name(place: ServerPosition) -> str:
    return PurePosixPath(place.path).name.partition(".")[0]
