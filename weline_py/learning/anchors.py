"""The files and symbols that a lesson names. While one of them is gone, the lesson is withheld."""

import os
import re
from functools import cached_property
from pathlib import Path

from weline_py.learning.records import Anchor, Lesson

_PATH = re.compile(r"(?<![\w/:.~-])(?:\./)?((?:[\w.@-]+/)+[\w.@-]*|[\w-][\w.-]*\.[A-Za-z]\w{0,7})", re.ASCII)
# In backticks, before brackets, or spelled as only code is: with an inner capital or underscore.
_SYMBOL = re.compile(r"`([A-Za-z_]\w{2,})(?:\(\))?`|\b([A-Za-z_]\w{2,})\(|\b(\w*(?:[a-z][A-Z]|\w_\w)\w*)\b", re.ASCII)
_MOST = 8
_LARGEST_FILE = 4 << 20


class AnchorLookup:
    """In one work tree. While each name is where it was last found, it does not run git."""

    def __init__(self, root: str) -> None:
        self._root = Path(root)

    def anchors_of(self, lesson: Lesson) -> list[Anchor]:
        """What the lesson names, of what is there now."""
        wanted = _wanted_text(lesson)
        places = map(_before_wildcards, lesson.paths)
        names = [name.rstrip("./") for name in (*places, *_PATH.findall(wanted))]
        candidates = [Anchor(name, "") for name in dict.fromkeys(names) if name]
        if not lesson.program:
            symbols = ("".join(groups) for groups in _SYMBOL.findall(_PATH.sub(_without_path, wanted)))
            candidates += [Anchor(symbol, "", is_symbol=True) for symbol in dict.fromkeys(symbols)]
        found = (self.find(candidate) for candidate in candidates[:_MOST])
        return [anchor for anchor in found if anchor]

    def find(self, anchor: Anchor) -> Anchor | None:
        """With the path at which it is now."""
        if anchor.path and self._is_still_at_its_path(anchor):
            return anchor
        if anchor.is_symbol:
            path = self._symbol_path(anchor.name)
        else:
            path = self._file_path(anchor.name)
        return Anchor(anchor.name, path, anchor.is_symbol) if path else None

    def _is_still_at_its_path(self, anchor: Anchor) -> bool:
        path = self._root / anchor.path
        if not anchor.is_symbol:
            return os.path.lexists(path)
        if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_FILE:
            return False
        return bool(re.search(rb"\b%s\b" % re.escape(anchor.name.encode()), path.read_bytes()))

    def _symbol_path(self, name: str) -> str:
        from weline_py.workspace.lookups import code_with_word

        return code_with_word(self._root, name)

    def _file_path(self, name: str) -> str:
        """People name a file or folder by the end of its path."""
        for path in self._paths:
            at = f"/{path}/".find(f"/{name}/")
            if at >= 0:
                return path[: at + len(name)]
        return ""

    @cached_property
    def _paths(self) -> list[str]:
        from weline_py.workspace.lookups import present_paths

        return sorted(present_paths(self._root), key=len)


def _wanted_text(lesson: Lesson) -> str:
    """A ban still holds when what it bans has been removed, so only what a lesson asks for counts."""
    from weline_py.learning.polarity import Polarity

    if lesson.program:
        return lesson.fingerprint.right
    return " ".join(Polarity.of(lesson.rule).wanted)


def _without_path(match: re.Match[str]) -> str:
    """`Cart.totalPrice` only looks like a file's name."""
    is_member = "/" not in match[0] and not match[0].rpartition(".")[2].islower()
    return match[0] if is_member else " "


def _before_wildcards(path: str) -> str:
    """Of a glob, the folder that holds all its matches."""
    if "*" not in path:
        return path
    fixed_start = re.split(r"[*?{\[]", path)[0]
    return fixed_start.rpartition("/")[0]
