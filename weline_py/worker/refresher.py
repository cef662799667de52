"""Refresh one work tree's index for as long as hooks report writes. It is started with the lock that says so."""

import fcntl
import sys
import time
from contextlib import closing

from weline_py import mailbox
from weline_py.config import load_settings
from weline_py.index import Index
from weline_py.workspace import open_workspace

_QUIET_SECONDS, _IDLE_SECONDS = 0.3, 10


def serve(root: str, folder: str, lock: int) -> None:
    with closing(Index(open_workspace(root), load_settings())) as index:
        while True:
            _until_idle(index, folder)
            fcntl.flock(lock, fcntl.LOCK_UN)
            # A hook that came just now found the lock taken, and started nobody.
            if not mailbox.waiting(folder):
                return
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def refresh(index: Index, requests: list[object]) -> None:
    """Each request is a list of paths, or an empty one for all."""
    if [] in requests or not index.database.path.exists():
        index.refresh()
        index.history.refresh(None)
    else:
        index.refresh_paths({path for paths in requests if isinstance(paths, list) for path in paths})


def _until_idle(index: Index, folder: str) -> None:
    idle_at, earlier = time.monotonic() + _IDLE_SECONDS, list[str]()
    while (waiting := mailbox.waiting(folder)) or time.monotonic() < idle_at:
        if waiting and waiting == earlier:
            requests = list(map(mailbox.read, waiting))
            mailbox.remove(waiting)
            refresh(index, requests)
            idle_at = time.monotonic() + _IDLE_SECONDS
        earlier = waiting
        time.sleep(_QUIET_SECONDS)


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], int(sys.argv[3]))
