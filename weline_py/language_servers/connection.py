"""JSON-RPC with a server's process, through pygls. No call blocks on the server, whatever it does."""

import logging
import queue
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import IO, Any

from lsprotocol.converters import get_converter
from pygls import io_
from pygls.client import JsonRPCClient
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCProtocol

from weline_py.language_servers.process import ServerProcess
from weline_py.language_servers.waiting import Deadline, ServerError

Handler = Callable[[Any], object]
GARBLED = "sent what is not the Language Server Protocol"
_MAX_MESSAGE_BYTES = 32 * 1024 * 1024
_MAX_HEADER_BYTES = 64 * 1024
_MAX_UNSENT_BYTES = 128 * 1024 * 1024

# pygls logs whole messages, and a server's messages may quote a hidden file.
logging.getLogger("pygls").addHandler(logging.NullHandler())
logging.getLogger("pygls").propagate = False
_log = logging.getLogger(__name__)


class _Protocol(JsonRPCProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """Servers leave out empty `params` and `result`, which pygls' untyped messages require."""
        if "jsonrpc" in data and "error" not in data:
            required = "params" if "method" in data else "result"
            data.setdefault(required, None)
        return super().structure_message(data)  # type: ignore[no-untyped-call,unused-ignore]


class _BoundedReader:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._header_bytes = 0

    def readline(self) -> bytes:
        line = self._stream.readline(_MAX_HEADER_BYTES)
        self._header_bytes += len(line)
        if self._header_bytes >= _MAX_HEADER_BYTES:
            raise ServerError(GARBLED)
        return line

    def read(self, n: int) -> bytes:
        if n > _MAX_MESSAGE_BYTES:
            raise ServerError("sent a message above 32 MiB")
        self._header_bytes = 0
        return self._stream.read(n)


class _QueuedWriter:
    """A server that has stopped reading blocks only this writer's thread."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._queue: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._queued_bytes = 0
        self._sent_bytes = 0
        threading.Thread(target=self._send, name="weline-lsp-write", daemon=True).start()

    def write(self, data: bytes) -> None:
        if self._queued_bytes - self._sent_bytes > _MAX_UNSENT_BYTES:
            raise ServerError("has stopped reading")
        self._queued_bytes += len(data)
        self._queue.put(data)

    def close(self) -> None:
        self._queue.put(b"")

    def _send(self) -> None:
        try:
            with self._stream:
                while data := self._queue.get():
                    self._stream.write(data)
                    self._stream.flush()
                    self._sent_bytes += len(data)
        except OSError:
            _log.debug("Cannot write to a language server", exc_info=True)


class Connection(JsonRPCClient):
    """A request of the server's that has no handler is refused."""

    def __init__(self, process: ServerProcess, handlers: Mapping[str, Handler]) -> None:
        super().__init__(_Protocol, get_converter)
        self.failure = ""  # Why it can no longer be used.
        self._process = process
        self._closing = threading.Lock()
        self._writer = _QueuedWriter(process.input)
        self.protocol.set_writer(self._writer)
        self.protocol.fm.features.update(handlers)
        threading.Thread(target=self._listen, name="weline-lsp-read", daemon=True).start()

    def notify(self, method: str, params: object) -> None:
        self.protocol.notify(method, params)

    def ask(self, method: str, params: object) -> Future[Any]:
        return self.protocol.send_request(method, params)

    def answer(self, question: Future[Any], deadline: Deadline) -> Any:
        """None if the server answers with an error."""
        self.wait(lambda seconds: wait([question], seconds).done, deadline)
        if question.cancelled() or question.exception():
            return None
        return question.result()

    def wait(self, attempt: Callable[[float], object], deadline: Deadline) -> None:
        deadline.wait(lambda seconds: self.failure or attempt(seconds))
        if self.failure:
            raise ServerError(self.failure)

    def close(self, reason: str = "was stopped") -> None:
        with self._closing:
            self.failure = self.failure or reason
            self._stop_event.set()
            self._writer.close()
            self._process.end()

    def report_server_error(self, error: Exception, source: type[Exception]) -> None:
        if isinstance(error, ServerError):
            self.close(str(error))
        elif source is JsonRpcException:
            self.close(GARBLED)

    def _listen(self) -> None:
        reason = "has ended"
        try:
            with self._process.output as output:
                io_.run(self._stop_event, _BoundedReader(output), self.protocol, None, self.report_server_error)
        except ServerError as error:
            reason = str(error)
        except (OSError, ValueError):
            _log.debug("Cannot read from a language server", exc_info=True)
            reason = GARBLED
        self.close(reason)
