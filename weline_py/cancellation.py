"""Let a call that only reads stop early, once its caller no longer waits for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_flags: ContextVar[tuple[threading.Event, ...]] = ContextVar("cancel", default=())


class Cancelled(BaseException):
    """Not an `Exception`, so that code which survives a failure of its advice does not go on."""


@contextmanager
def cancellable(cancel: threading.Event) -> Iterator[None]:
    """Inside another such block, either flag stops the work."""
    token = _flags.set((*_flags.get(), cancel))
    try:
        yield
    finally:
        _flags.reset(token)


def stop_if_cancelled() -> None:
    """Call it between two files or two stages, where no cache is half filled."""
    for cancel in _flags.get():
        if cancel.is_set():
            raise Cancelled
