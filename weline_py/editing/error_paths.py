"""Spell the paths in a rollback's error as its caller does."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.platforms.paths import relative_path


def seen_from(error: WelineError, root: Path, base: Path) -> WelineError | None:
    """The error with its paths respelled from `root` to `base`. None unless its message lists them."""
    old = error.details.get("paths")
    if not (isinstance(old, list) and old):
        return None
    found = re.search(rf"(?<!\S){re.escape(', '.join(old))}(?= )", error.message)
    if found is None:
        return None
    paths = [relative_path(root / path, base) for path in old]
    message = error.message[: found.start()] + ", ".join(paths) + error.message[found.end() :]
    return WelineError(error.code, message, retryable=error.retryable, details=error.details | {"paths": paths})


@contextmanager
def errors_seen_from(root: Path, base: Path) -> Iterator[None]:
    try:
        yield
    except WelineError as error:
        raise seen_from(error, root, base) or error from None
