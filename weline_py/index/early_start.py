"""Work on an answer while another process checks that the index is fresh, and start again if it was not."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

from weline_py.cancellation import Cancelled, cancellable, stop_if_cancelled
from weline_py.index.index import Index, IndexStatus
from weline_py.index.stamp_checker import Suspects
from weline_py.index.updater import ChooseFirst, Progress

T = TypeVar("T")
Refresh = Callable[[float | None, Progress | None, ChooseFirst | None], IndexStatus]
_log = logging.getLogger(__name__)
_MOST_SECONDS = 5  # After that, the stamps are compared in this process.


def answer_while_checking(index: Index, answer: Callable[[Refresh], T]) -> T:
    """`answer` calls the function that it is given, once, in the place of `Index.refresh`. It may be run twice.

    Neither its result nor its error is passed on before the check has ended.
    """
    check = _Check(index)
    try:
        with cancellable(check.found_change):
            result = answer(check.start)
    except (Exception, Cancelled):
        if check.wait_for_pass():
            raise
        _log.debug("An answer is begun again, because a file has changed", exc_info=True)
    else:
        if check.wait_for_pass():
            return result
    stop_if_cancelled()
    return answer(check.finish)


class _Check:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._suspects: Suspects | None = None
        self._changed: list[str] | None = None  # None if the other process has failed or is stuck.
        self.found_change = threading.Event()

    def start(self, seconds: float | None, progress: Progress | None, choose_first: ChooseFirst | None) -> IndexStatus:
        self._suspects = self._index.start_refresh()
        if self._suspects is None:
            return self._index.refresh(seconds, progress, choose_first)
        self._suspects.add_done_callback(self._stop_unless_passed)
        return IndexStatus(len(self._index.catalog.indexed), 0, self._index.revision)

    def wait_for_pass(self) -> bool:
        """Whether the index was fresh. If not, `finish` goes on from what the other process has found."""
        if self._suspects is None:
            return True
        if wait([self._suspects], _MOST_SECONDS).done:
            self._changed = self._suspects.result()
        return self._changed == []

    def finish(self, seconds: float | None, progress: Progress | None, choose_first: ChooseFirst | None) -> IndexStatus:
        return self._index.refresh(seconds, progress, choose_first, suspects=self._changed)

    def _stop_unless_passed(self, suspects: Suspects) -> None:
        if suspects.result() != []:
            self.found_change.set()
