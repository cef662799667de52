"""What the index leaves out may hold a use too. Such files are searched by name, or named."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from weline_py.editing.loose_ends.draft_files import DraftFiles
from weline_py.editing.loose_ends.report import LooseEnd
from weline_py.editing.renaming.rename_clashes import whole_word
from weline_py.index import Index
from weline_py.index.unindexed import Unindexed, may_use_a_symbol, search_unindexed
from weline_py.languages import is_code, language_of
from weline_py.workspace.notebooks import is_notebook


def with_unsearched(
    index: Index,
    outcome: DraftFiles,
    end: LooseEnd,
    name: str,
    searched: Collection[str] = (),
    outside_code: re.Pattern[bytes] | None = None,
) -> LooseEnd:
    """With `outside_code`, a file that is not code must match that, and not only hold the name."""
    spelled = name.encode()

    def holds(pattern: re.Pattern[bytes] | None, data: bytes) -> bool:
        """The name's own pattern is seldom needed, and slow to compile."""
        return spelled in data and (pattern or whole_word(name)).search(data) is not None

    def search(pattern: re.Pattern[bytes] | None, is_wanted: Callable[[str], bool]) -> Unindexed:
        return search_unindexed(
            index,
            partial(holds, pattern),
            lambda path: may_use_a_symbol(path) and path not in searched and is_wanted(path),
            text=name,
            thorough=True,
            read=outcome.read_unindexed,
        )

    found = search(None, lambda path: True)
    holders = found.holders
    if holders and outside_code:
        in_code = search(None, _holds_code)
        elsewhere = search(outside_code, lambda path: not _holds_code(path))
        holders = in_code.holders + elsewhere.holders
    return replace(end, unindexed=tuple(holders), unsearched=tuple(found.unread))


def _holds_code(path: str) -> bool:
    return is_code(language_of(path)) or is_notebook(path)
