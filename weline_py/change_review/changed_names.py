"""The names in a diff's changed lines that a reviewer would search the project for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from weline_py.change_review.sections import FileSection
from weline_py.graph.members import BUILTIN_MEMBERS
from weline_py.index import Index
from weline_py.workspace.roles import is_changelog, is_test, kind_of

_MOST_CANDIDATES = 40
_MOST_LINES = 2000
_LONGEST_LINE = 500
_SHORTEST_NAME = 4
_LONGEST_NAME = 80
_IDENTIFIER = re.compile(rb"\b[A-Za-z_]\w*+")
# A single word, such as `value`, means something else in each file.
_HAS_PARTS = re.compile(rb"[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]")
_KEY = re.compile(rb"\b[A-Za-z]\w*+(?:-\w++)*+")
_QUOTED = re.compile(rb"\"[^\"]*\"|`[^`]*`|(?<!\w)'[^']*'")


# A hint is found in any letter case. A key is a setting, a flag or the like. Any other name is only used there.
Origin = Literal["hint", "changed function", "key", "used"]


class ChangedName(NamedTuple):
    text: str
    origin: Origin


def changed_names(index: Index, sections: Sequence[FileSection], hints: Sequence[str]) -> Iterator[ChangedName]:
    """The hints, then the changed functions, and then the project's own names and keys in the changed lines."""
    for hint in dict.fromkeys(hints):
        yield ChangedName(hint, "hint")
    hinted = {hint.lower() for hint in hints}
    own = [one for one in sections if not is_test(one.file.path) and not is_changelog(one.file.path)]
    functions = (ChangedName(name, "changed function") for section in own for name in _changed_functions(section))
    seen = set()
    for name in chain(functions, _in_changed_lines(index, own)):
        if name.text in seen or name.text.lower() in hinted:
            continue
        seen.add(name.text)
        if _SHORTEST_NAME <= len(name.text) <= _LONGEST_NAME:
            yield name


def _changed_functions(section: FileSection) -> Iterator[str]:
    source = section.source
    if source is None or section.file.old is None:
        return
    for hunk in section.hunks:
        function = source.function_at(hunk.new.start)
        # Lines that were removed above a function are not its own.
        if function and (hunk.new or function.start_line < hunk.new.start):
            yield function.name


def _in_changed_lines(index: Index, sections: Sequence[FileSection]) -> Iterator[ChangedName]:
    """Those that the diff brings in or takes out come before those that only stand on a changed line."""
    balance: Counter[bytes] = Counter()
    keys: set[bytes] = set()
    for count, (path, line, sign) in enumerate(_changed_lines(sections)):
        if count == _MOST_LINES:
            break
        line_keys = _keys_in(path, line)
        keys.update(line_keys)
        identifiers = filter(_HAS_PARTS.search, _IDENTIFIER.findall(line))
        for name in dict.fromkeys([*line_keys, *identifiers]):
            balance[name] += sign
    for name in sorted(balance, key=lambda name: -abs(balance[name]))[:_MOST_CANDIDATES]:
        if name in keys:
            yield ChangedName(name.decode(), "key")
        elif _is_own(index, name.decode()):
            yield ChangedName(name.decode(), "used")


def _is_own(index: Index, name: str) -> bool:
    return name not in BUILTIN_MEMBERS and bool(index.files_defining(name))


def _changed_lines(sections: Sequence[FileSection]) -> Iterator[tuple[str, bytes, int]]:
    """Each with its file, and with 1 if it is new or -1 if it is old."""
    for section in sections:
        file = section.file
        new_lines = file.new_text.split(b"\n")
        for hunk, (_, new) in zip(section.hunks, file.hunks, strict=True):
            for line in new_lines[new.start - 1 : new.stop - 1]:
                yield file.path, line[:_LONGEST_LINE], 1
            for line in hunk.old_lines:
                yield file.path, line[:_LONGEST_LINE], -1


def _keys_in(path: str, line: bytes) -> list[bytes]:
    """No outline defines them. In code and in prose, they stand in quotes."""
    texts = _QUOTED.findall(line)
    if kind_of(path) == "config":
        texts = [line]
    words = [word for text in texts for word in _KEY.findall(text)]
    return [word for word in words if b"-" in word or _HAS_PARTS.search(word)]
