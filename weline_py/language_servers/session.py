"""One running server, and the four questions that Weline puts to it."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from lsprotocol import types
from lsprotocol.converters import get_converter

from weline_py.config import LanguageServer
from weline_py.index import Index
from weline_py.language_servers.connection import GARBLED, Connection, Handler
from weline_py.language_servers.disk_changes import DiskChanges
from weline_py.language_servers.documents import ServerDocument, ServerPosition
from weline_py.language_servers.process import ServerProcess, environment_for
from weline_py.language_servers.waiting import Deadline, ServerError
from weline_py.languages import language_of
from weline_py.languages.known_server import KnownServer
from weline_py.platforms.paths import folder_prefix, path_of_uri, slashed
from weline_py.version import VERSION

T = TypeVar("T")
Question = Literal["definition", "references", "implementation"]
_CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "workspace": {
        "applyEdit": False,
        "configuration": True,
        "workspaceFolders": True,
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True},
    },
    "textDocument": {
        "definition": {"linkSupport": True},
        "implementation": {"linkSupport": True},
        "references": {},
        "diagnostic": {"dynamicRegistration": True},
        "publishDiagnostics": {"versionSupport": True},
    },
    "experimental": {"serverStatusNotification": True},
}
# A server that publishes its diagnostics may do so in stages: the syntax first, then the types.
_QUIET_SECONDS = 0.3
_ATTEMPTS = 3
_converter = get_converter()


@dataclass(frozen=True, slots=True)
class Diagnostic:
    line: int  # As the protocol counts.
    code: str
    message: str


class ServerSession:
    """Documents are open only during `reading`. At all other times the server goes by the disk."""

    def __init__(self, setting: LanguageServer, known: KnownServer, index: Index) -> None:
        self._known = known
        self._root = index.workspace.root
        self._disk = DiskChanges(index.workspace, index.policy)
        self._turn = threading.Lock()
        self._loaded = threading.Event()
        self._is_greeted = False
        self._can_pull = False
        self._version = 0
        self._open: set[str] = set()
        self._published: dict[str, object] = {}
        self._published_at = 0.0
        self._publishes_versions = False
        try:
            process = ServerProcess(setting.command, self._root, environment_for(known.variables, setting.environment))
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise ServerError(f"cannot be run ({setting.command[0]}: {cause})") from error
        self.connection = Connection(process, self._handlers())
        self._greeting = self.connection.ask(types.INITIALIZE, self._introduction())

    @contextmanager
    def reading(self, documents: Sequence[ServerDocument], deadline: Deadline) -> Iterator[None]:
        """One thread at a time, with the server up to date and these documents in place of their files."""
        deadline.wait(lambda seconds: self._turn.acquire(timeout=seconds))
        try:
            self._finish_starting(deadline)
            if changes := self._disk.take():
                events = [{"uri": self._uri(path), "type": change} for path, change in changes.items()]
                self.connection.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"changes": events})
            self._version += 1
            self._published = {}
            self._open = {document.path for document in documents}
            for document in documents:
                self.connection.notify(types.TEXT_DOCUMENT_DID_OPEN, {"textDocument": self._item(document)})
            yield
        finally:
            for path in self._open:
                self.connection.notify(types.TEXT_DOCUMENT_DID_CLOSE, self._naming(path))
            self._open = set()
            self._turn.release()

    def places(
        self, question: Question, asked: Sequence[ServerPosition], deadline: Deadline
    ) -> list[set[ServerPosition]]:
        """An answer for each place. It is empty where the server does not know."""
        pending = []
        for place in asked:
            params = self._naming(place.path) | {"position": {"line": place.line, "character": place.column}}
            if question == "references":
                params["context"] = {"includeDeclaration": True}
            pending.append(self.connection.ask(f"textDocument/{question}", params))
        return [self._places_in(self.connection.answer(one, deadline)) for one in pending]

    def errors(self, path: str, deadline: Deadline) -> list[Diagnostic] | None:
        """The errors of an open document. None if the server does not give them."""
        if self._can_pull:
            items = self._pull(path, deadline)
        else:
            items = self._await_published(path, deadline)
        if items is None:
            return None
        return [
            Diagnostic(item.range.start.line, str(item.code or ""), item.message)
            for item in _checked(items, list[types.Diagnostic])
            if item.severity in (None, types.DiagnosticSeverity.Error)
        ]

    def _pull(self, path: str, deadline: Deadline) -> object:
        # A server that is taking in a change cancels the request, and expects it again.
        for _ in range(_ATTEMPTS):
            question = self.connection.ask(types.TEXT_DOCUMENT_DIAGNOSTIC, self._naming(path))
            report = self.connection.answer(question, deadline)
            if isinstance(report, dict):
                return report.get("items") or []
        return None

    def _await_published(self, path: str, deadline: Deadline) -> object:
        def has_come(seconds: float) -> bool:
            if self._can_pull or (path in self._published and time.monotonic() > self._published_at + _QUIET_SECONDS):
                return True
            time.sleep(seconds)
            return False

        self.connection.wait(has_come, deadline)
        if self._can_pull:
            return self._pull(path, deadline)
        return self._published[path]

    def _finish_starting(self, deadline: Deadline) -> None:
        if not self._is_greeted:
            greeting = self.connection.answer(self._greeting, deadline)
            capabilities = greeting.get("capabilities") if isinstance(greeting, dict) else None
            if not isinstance(capabilities, dict):
                raise ServerError("refused to start")
            if capabilities.get("positionEncoding") not in (None, "utf-16"):
                raise ServerError("does not count columns in UTF-16")
            self._can_pull = capabilities.get("diagnosticProvider") not in (None, False)
            self.connection.notify(types.INITIALIZED, {})
            self._is_greeted = True
        if self._known.ready_signal:
            self.connection.wait(self._loaded.wait, deadline)

    def _introduction(self) -> dict[str, object]:
        return {
            "processId": os.getpid(),
            "clientInfo": {"name": "Weline", "version": VERSION},
            "rootUri": self._root.as_uri(),
            "workspaceFolders": self._folders(),
            "capabilities": _CAPABILITIES,
            "initializationOptions": dict(self._known.options),
        }

    def _folders(self) -> list[dict[str, str]]:
        return [{"uri": self._root.as_uri(), "name": self._root.name}]

    def _handlers(self) -> dict[str, Handler]:
        handlers: dict[str, Handler] = {
            types.WORKSPACE_APPLY_EDIT: lambda _: {"applied": False, "failureReason": "Weline makes its own edits."},
            types.WORKSPACE_CONFIGURATION: self._configuration,
            types.WORKSPACE_WORKSPACE_FOLDERS: lambda _: self._folders(),
            types.CLIENT_REGISTER_CAPABILITY: self._register,
            types.CLIENT_UNREGISTER_CAPABILITY: lambda _: None,
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: lambda _: None,
            types.WINDOW_SHOW_MESSAGE_REQUEST: lambda _: None,
            types.WORKSPACE_DIAGNOSTIC_REFRESH: lambda _: None,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: self._note_diagnostics,
        }
        if self._known.ready_signal:
            handlers[self._known.ready_signal[0]] = self._note_status
        return handlers

    def _configuration(self, params: Any) -> list[object]:
        return [self._known.configuration.get(item.get("section"), {}) for item in params["items"]]

    def _register(self, params: Any) -> None:
        if any(item["method"] == types.TEXT_DOCUMENT_DIAGNOSTIC for item in params["registrations"]):
            self._can_pull = True

    def _note_status(self, params: Any) -> None:
        assert self._known.ready_signal
        _, field, value = self._known.ready_signal
        if params.get(field) == value:
            self._loaded.set()

    def _note_diagnostics(self, params: Any) -> None:
        version = params.get("version")
        self._publishes_versions |= version is not None
        # Closing a document makes a server publish an empty list, which may arrive after it was opened again.
        if self._publishes_versions and version != self._version:
            return
        if (path := self._path(params["uri"])) in self._open:
            self._published_at = time.monotonic()
            self._published[path] = params["diagnostics"]

    def _places_in(self, answer: Any) -> set[ServerPosition]:
        if not answer:
            return set()
        items = answer if isinstance(answer, list) else [answer]
        places = set()
        for item in items:
            if isinstance(item, dict) and "targetUri" in item:
                link = _checked(item, types.LocationLink)
                location = types.Location(link.target_uri, link.target_selection_range)
            else:
                location = _checked(item, types.Location)
            places.add(
                ServerPosition(self._path(location.uri), location.range.start.line, location.range.start.character)
            )
        return places

    def _item(self, document: ServerDocument) -> dict[str, object]:
        language = language_of(document.path, document.data)
        return {
            "uri": self._uri(document.path),
            "languageId": self._known.language_ids.get(language, language),
            "version": self._version,
            "text": document.text,
        }

    def _naming(self, path: str) -> dict[str, object]:
        return {"textDocument": {"uri": self._uri(path)}}

    def _uri(self, path: str) -> str:
        return (self._root / path).as_uri()

    def _path(self, uri: str) -> str:
        if not uri.startswith("file:"):
            return uri
        real = os.path.realpath(path_of_uri(uri))
        return slashed(real).removeprefix(folder_prefix(self._root))


def _checked(value: object, kind: type[T]) -> T:
    try:
        return _converter.structure(value, kind)
    except Exception as error:
        raise ServerError(GARBLED) from error
