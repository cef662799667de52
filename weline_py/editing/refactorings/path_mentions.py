"""Paths that files of any kind spell out: certain in a build's manifest, doubtful elsewhere."""

import re
from collections.abc import Sequence

from weline_py.languages.code import decoded
from weline_py.languages.moving import MoveRules, Moves
from weline_py.languages.naming import folder_of, folders_above, join, name_of, parts_below, relative
from weline_py.workspace.roles import kind_of

# It ends before a glob, a variable or the full stop of a sentence.
_PATH = re.compile(rb"(?<![\w@.+\x80-\xff-])[\w@.+/\x80-\xff-]*(?:[\w/\x80-\xff]|(?<=[\"'/])\.\.(?=[\"']))")
_KEY = re.compile(rb"""([\w-]+)["']?\s*[:=]\s*(?:\[[^\[\]]*)?["']\Z""")
_KEY_BYTES = 2000


def update_paths(moves: Moves, rules: Sequence[MoveRules]) -> None:
    names = {name_of(path) for path in (*moves.files, *moves.folders)}
    extensions = {name.rpartition(".")[0]: name[name.rfind(".") :] for name in names if "." in name[1:]}
    for path in moves.holding({*names, *extensions}):
        data = moves.before.content(path)
        if b"\0" in data:
            continue
        owners = [one for one in rules if one.manifests and re.fullmatch(one.manifests, name_of(path))]
        folder_keys = [key for one in owners for key in one.folder_keys]
        for match in _PATH.finditer(data):
            written = decoded(match[0])
            if "/" in written and name_of(written) in extensions and path not in moves.files:
                _update_stem(moves, path, match, extensions[name_of(written)], certain=bool(owners))
            if not written.startswith(".") and names.isdisjoint(written.split("/")):
                continue
            if "/" not in written and "." not in written and _key_before(data, match.start()) not in folder_keys:
                continue
            if _is_beside(moves, path, written):
                moves.replace(path, match.span(), moves.rebased(path, written), certain=bool(owners))
            elif new := _from_elsewhere(moves, path, written):
                moves.replace(path, match.span(), new, certain=False)


def _update_stem(moves: Moves, path: str, match: re.Match[bytes], extension: str, *, certain: bool) -> None:
    """A configuration may leave out a file's extension. In code, the language's own rules have the last word."""
    written = decoded(match[0])
    if kind_of(path) != "config" or moves.before.is_folder(join(folder_of(path), written)):
        return
    if join(folder_of(path), written + extension) in moves.files:
        new = moves.rebased(path, written + extension)
        moves.replace(path, match.span(), new.removesuffix(extension), certain=certain)


def _key_before(data: bytes, offset: int) -> str:
    key = _KEY.search(data, max(0, offset - _KEY_BYTES), offset)
    return decoded(key[1]) if key else ""


def _is_beside(moves: Moves, path: str, written: str) -> bool:
    """Whether it leads somewhere from the file's own folder. A bare name in a moved file is most often prose."""
    if written.startswith("/") or written == "./" or (path in moves.files and "/" not in written and written != ".."):
        return False
    if path in moves.files and not written.startswith(".") and join(folder_of(path), written) not in moves.files:
        return False
    target = join(folder_of(path), written)
    if written == name_of(moves.destination(target)):
        return False
    return moves.before.has(target) or moves.before.is_folder(target)


def _from_elsewhere(moves: Moves, path: str, written: str) -> str | None:
    """The new spelling of a path that starts at a folder above the file, or that is the end of one moved path."""
    plain = written.removeprefix("./").strip("/")
    if written.startswith("..") or not plain:
        return None
    for base in folders_above(path):
        target = join(base, plain)
        if moves.before.has(target) or moves.before.is_folder(target):
            if plain == name_of(moves.destination(target)) or moves.destination(target) == target:
                return None
            return written.replace(plain, relative(moves.destination(target), base))
    for old in moves.before.files_named(name_of(plain)):
        new = moves.destination(old)
        if f"/{plain}".endswith(f"/{old}") and "/" in old and new != old:
            return written.removesuffix(old) + new
    namesakes = [old for old in moves.before.files_named(name_of(plain)) if old.endswith(f"/{plain}")]
    if len(namesakes) != 1 or f"/{moves.destination(namesakes[0])}".endswith(f"/{plain}"):
        return None
    new = moves.destination(namesakes[0])
    if "/" not in plain:
        return written.replace(plain, name_of(new))
    base = namesakes[0].removesuffix(plain)
    if new.startswith(base):
        new = "/".join(parts_below(new, base))
    return written.replace(plain, new)
