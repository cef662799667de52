"""Look for a text in the vendored, generated and oversized files, which grep would list and the index leaves out."""

import re
from collections.abc import Callable
from typing import NamedTuple

from weline_py.index.index import Index
from weline_py.syntax.languages import CODE_LANGUAGES, language_of
from weline_py.workspace.exclusions import BINARY, NOT_A_FILE, SECRET

_MOST_BYTES = 16 << 20
_MOST_FILES = 400


class Unindexed(NamedTuple):
    """Each entry is a path, with the reason that it is not indexed."""

    holders: list[str]
    unread: list[str]


def search_unindexed(
    index: Index, needle: bytes, pattern: re.Pattern[bytes], wanted: Callable[[str], bool] = bool
) -> Unindexed:
    """Every match of `pattern` holds `needle`."""
    skipped = [(path, why) for path, why in index.skipped().items() if why not in (NOT_A_FILE, SECRET) and wanted(path)]
    # Source code with one NUL in it counts as binary. Pictures and archives are not worth reading.
    skipped = [(path, why) for path, why in skipped if why != BINARY or language_of(path, b"") in CODE_LANGUAGES]
    found, bytes_left = Unindexed([], []), _MOST_BYTES
    for count, (path, why) in enumerate(sorted(skipped, key=lambda item: item[1] == "vendored")):
        data = index.read(path) if bytes_left > 0 and count < _MOST_FILES else None
        if data is None:
            found.unread.append(f"{path} ({why})")
            continue
        bytes_left -= len(data)
        if needle in data and pattern.search(data):
            found.holders.append(f"{path} ({why})")
    return found
