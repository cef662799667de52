"""The graph, with the uses that are by name only put to a language server."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from weline_py.graph import Collision, Graph, Occurrence, Uses, rename_text
from weline_py.index import Definition
from weline_py.language_servers.affected_files import with_users
from weline_py.language_servers.confirming_uses import DECLARATIONS, NamePlaces, ServerVerdicts, UseConfirmer
from weline_py.language_servers.consultation import Consultation
from weline_py.language_servers.documents import ServerDocument, ServerPosition
from weline_py.language_servers.pool import Server
from weline_py.language_servers.type_errors import CheckedFile, TypeCheck
from weline_py.syntax.model import Symbol

_MEMBER_KINDS = ("method", "property")
_MAX_USERS_ON_TRIAL = 200


class _Answer(NamedTuple):
    uses: Uses
    note: str


class ConfirmedGraph:
    """Stands in for a `Graph` while one plan is drafted, so that every refactoring gains alike."""

    def __init__(self, graph: Graph, consultation: Consultation, entries: Collection[str]) -> None:
        """`entries` are those of the plan's `include` and `exclude`."""
        self._graph = graph
        self._consultation = consultation
        self._index = consultation.pool.index
        self._entries = entries
        # A plan is drafted several times, and the last time under locks.
        self._answers: dict[object, _Answer | None] = {}
        self._notes: dict[tuple[str, str], str] = {}
        self._joined: set[tuple[str, int]] = set()
        # By qualified name: the lines, as they are before the plan, whose matches by name only all mean something else.
        self.ruled_out: dict[str, set[tuple[str, int]]] = {}
        self.unsettled_by: set[Server] = set()  # Those that were needed, and failed.

    def __getattr__(self, name: str) -> Any:
        return getattr(self._graph, name)

    def uses(self, definitions: Sequence[Definition], **options: Any) -> Uses:
        uses = self._graph.uses(definitions, **options)
        if len({definition.symbol.name for definition in definitions}) != 1:
            return uses
        symbol = definitions[0].symbol
        home = definitions[0].path
        server = self._consultation.pool.server_for(home, uses.contents.get(home, b""))
        may_have_family = symbol.kind in _MEMBER_KINDS and bool(uses.unrelated)
        if server is None or not (may_have_family or any(map(_is_doubt, uses.occurrences))):
            return uses
        documents = self._documents(server, uses, options.get("contents") or {})
        key = (uses.occurrences, uses.unrelated, *(document.data for document in documents.values()))
        if key not in self._answers:
            self._answers[key] = self._ask(server, uses, symbol, documents)
        answer = self._answers[key]
        if answer is None:
            self.unsettled_by.add(server)
            return uses
        self._notes[home, symbol.qualified_name] = answer.note
        self.ruled_out[symbol.qualified_name] = self._ruled_out_lines(uses, answer.uses)
        return replace(answer.uses, contents={**answer.uses.contents, **uses.contents})

    def collisions(self, definitions: Sequence[Definition], new_name: str, uses: Uses) -> list[Collision]:
        """The graph's collisions, also in the types of the members that a server has added to the family."""
        family = list(definitions)
        for found in uses.occurrences:
            if found.certain and (found.path, found.start_byte) in self._joined:
                symbols = self._index.outline_for(found.path, uses.contents[found.path]).symbols
                family += [
                    Definition(found.path, n, s) for n, s in enumerate(symbols) if s.name_byte == found.start_byte
                ]
        return self._graph.collisions(family, new_name, uses)

    def notes(self) -> list[str]:
        return list(filter(None, self._notes.values()))

    def _documents(self, server: Server, uses: Uses, given: Mapping[str, bytes]) -> dict[str, ServerDocument]:
        documents = {}
        for path in sorted({found.path for found in (*uses.occurrences, *uses.unrelated)}):
            document = ServerDocument(path, uses.contents.get(path) or given.get(path) or self._index.read(path) or b"")
            if document.data and server.serves(path, document.data) and self._consultation.may_send(document):
                documents[path] = document
        return documents

    def _ask(self, server: Server, uses: Uses, symbol: Symbol, documents: dict[str, ServerDocument]) -> _Answer | None:
        is_member = symbol.kind in _MEMBER_KINDS
        plain = list(filter(_is_plain, uses.occurrences))
        unrelated = [found for found in uses.unrelated if _still_holds(found, symbol.name, documents)]
        places = NamePlaces(
            _placed((found for found in plain if found.certain), documents),
            _placed(filter(_is_doubt, plain), documents),
            _placed(unrelated, documents),
            is_member,
        )
        asked = {found.path for found in plain if not found.certain}
        asked.update(found.path for found in (*plain, *unrelated) if found.kind in DECLARATIONS)
        opened = [document for path, document in documents.items() if path in asked]
        verdicts = self._consultation.ask(
            server, opened, lambda session, deadline: UseConfirmer(places, server.known, session, deadline).settle()
        )
        if verdicts is None:
            return None
        self._joined.update((found.path, found.start_byte) for found in verdicts.uses if found.kind in DECLARATIONS)
        settled = self._with_verdicts(uses, verdicts, documents)
        if verdicts.namesakes and self._can_differ(server, symbol.name, settled, documents):
            verdicts.others |= verdicts.namesakes
            settled = self._with_verdicts(uses, verdicts, documents)
        return _Answer(settled, _note(server, symbol.name, uses, verdicts))

    def _can_differ(self, server: Server, name: str, uses: Uses, documents: dict[str, ServerDocument]) -> bool:
        """Whether the server finds no new error when the certain places alone get another name."""
        trial_name = f"{name}OnTrial"
        own = [found for found in uses.occurrences if found.certain and _is_plain(found) and not found.aliased]
        subjects = []
        for path in sorted({found.path for found in uses.occurrences if _is_plain(found)} & documents.keys()):
            data = documents[path].data
            for found in reversed([found for found in own if found.path == path]):
                data = data[: found.start_byte] + rename_text(found, name, trial_name).encode() + data[found.end_byte :]
            subjects.append(CheckedFile(documents[path], ServerDocument(path, data)))
        subjects, left_out = with_users(subjects, server, self._index, self._graph, _MAX_USERS_ON_TRIAL)
        if left_out:
            return False
        check = TypeCheck(self._consultation, server, subjects, 0)
        check.read_before()
        report = check.compare({trial_name: name})
        return report is not None and not report.errors and not report.unchecked

    def _with_verdicts(self, uses: Uses, verdicts: ServerVerdicts, documents: dict[str, ServerDocument]) -> Uses:
        occurrences = []
        unrelated = [found for found in uses.unrelated if found not in verdicts.reopened]
        contents = dict(uses.contents)
        for found in uses.occurrences:
            if found in verdicts.others and not self._is_named_by_plan(found):
                unrelated.append(found)
            else:
                occurrences.append(replace(found, certain=found.certain or found in verdicts.uses))
        for found in verdicts.reopened:
            occurrences.append(_as_member(found, certain=found in verdicts.uses))
            contents[found.path] = documents[found.path].data
        return replace(uses, occurrences=_in_order(occurrences), unrelated=_in_order(unrelated), contents=contents)

    def _ruled_out_lines(self, uses: Uses, settled: Uses) -> set[tuple[str, int]]:
        """A plan that has `exclude` may leave a use as it is, on the same line."""
        lines = {(found.path, found.line) for found in set(settled.unrelated) - set(uses.unrelated)}
        kept = [found for found in settled.occurrences if _is_doubt(found) or self._entries]
        return lines - {(found.path, found.line) for found in kept}

    def _is_named_by_plan(self, found: Occurrence) -> bool:
        """Whether `include` or `exclude` names the place. The plan then decides it, not the server."""
        line = f"{found.path}:{found.line}"
        return any(entry == line or entry.startswith(f"{line}:") for entry in self._entries)


def _is_plain(found: Occurrence) -> bool:
    """A server knows nothing of mentions, or of names that a framework derives."""
    return not found.is_mention and found.form is None


def _is_doubt(found: Occurrence) -> bool:
    return _is_plain(found) and not found.certain


def _still_holds(found: Occurrence, name: str, documents: dict[str, ServerDocument]) -> bool:
    return found.path in documents and documents[found.path].data[found.start_byte : found.end_byte] == name.encode()


def _as_member(found: Occurrence, *, certain: bool) -> Occurrence:
    """A place that the graph had taken for another symbol's."""
    if found.shorthand:
        found = replace(found, shorthand="key")
    if found.kind == "definition":
        found = replace(found, kind="override")
    return replace(found, certain=certain)


def _in_order(occurrences: Iterable[Occurrence]) -> tuple[Occurrence, ...]:
    return tuple(sorted(occurrences, key=lambda found: (found.path, found.start_byte)))


def _placed(
    occurrences: Iterable[Occurrence], documents: dict[str, ServerDocument]
) -> dict[ServerPosition, Occurrence]:
    return {documents[found.path].place(found.start_byte): found for found in occurrences if found.path in documents}


def _note(server: Server, name: str, uses: Uses, verdicts: ServerVerdicts) -> str:
    doubts = sum(map(_is_doubt, uses.occurrences)) + len(verdicts.reopened)
    if not doubts:
        return ""
    settled = len(verdicts.uses) + len(verdicts.others)
    note = f"{server.name} settled {settled} of {doubts} matches of `{name}` by name only"
    if not settled:
        return f"{note}."
    return f"{note}: {len(verdicts.uses)} the symbol, {len(verdicts.others)} something else."
