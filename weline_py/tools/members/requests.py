"""Give each member its part of a bundle's request, and say where each goes on."""

import os
import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

import xxhash

from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms.paths import folder_prefix, slashed
from weline_py.retrieval.request import BundleRequest
from weline_py.tools.members.group import Group, MemberRepository
from weline_py.workspace.windows_names import is_member_of_letter, is_on_other_machine

CURSOR_MARK = "w"
_POSITION = re.compile(r"(\d{1,2})(t?)(c?)(?:=(.+))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class MemberCursor:
    """Where one member's next page starts."""

    member: MemberRepository
    cursor: str = ""
    keeps_task: bool = False
    is_diff: bool = False


@dataclass(frozen=True, slots=True)
class Ask:
    """A member's diff and the rest of its answer are asked apart, since each has its own cursor."""

    member: MemberRepository
    request: BundleRequest
    is_diff: bool = False


def write_cursor(group: Group, positions: list[MemberCursor]) -> str:
    parts = [_mark_of(group)]
    for position in positions:
        part = str(group.members.index(position.member))
        if position.keeps_task:
            part += "t"
        if position.is_diff:
            part += "c"
        if position.cursor:
            part += "=" + position.cursor.replace("%", "%25").replace(";", "%3B")
        parts.append(part)
    return ";".join(parts)


def asks_for(group: Group, request: BundleRequest, *, wants_diff: bool) -> list[Ask]:
    """What to ask of each member, except those that `paths`, `read` or the cursor leave out."""
    asks = []
    for member in group.members:
        if wants_diff:
            asks += _diff_and_rest(group, member, request)
        elif own := _request_for(group, member, request):
            asks.append(Ask(member, own))
    if not request.cursor:
        return asks
    by_place = {(ask.member, ask.is_diff): ask for ask in asks}
    resumed = []
    for position in _read_cursor(group, request.cursor):
        if ask := by_place.get((position.member, position.is_diff)):
            own = replace(ask.request, cursor=position.cursor)
            if not (position.keeps_task or position.is_diff):
                own = replace(own, task="", hints=())
            resumed.append(replace(ask, request=own))
    return resumed


def _diff_and_rest(group: Group, member: MemberRepository, request: BundleRequest) -> list[Ask]:
    asks = []
    asks_for_more = bool(request.read or request.asks_for_occurrences)
    for_the_diff = replace(request, read=(), symbols=(), search=(), history=request.history and not asks_for_more)
    if diff := _request_for(group, member, for_the_diff):
        asks.append(Ask(member, diff, is_diff=True))
    rest = _request_for(group, member, replace(request, changes="", task="", hints=(), paths=()))
    if rest and asks_for_more:
        asks.append(Ask(member, rest))
    return asks


def _mark_of(group: Group) -> str:
    return CURSOR_MARK + xxhash.xxh32_hexdigest(os.fsencode(group.names()))[:4]


def _read_cursor(group: Group, cursor: str) -> list[MemberCursor]:
    mark, *parts = cursor.split(";")
    matches = [match for match in map(_POSITION.fullmatch, parts) if match and int(match[1]) < len(group.members)]
    if mark != _mark_of(group) or not parts or len(matches) < len(parts):
        raise WelineError(
            ErrorCode.VALIDATION_FAILED,
            "cursor: it is not from a `Next` line, or the workspace's repositories have changed since. Leave it out.",
        )
    return [
        MemberCursor(group.members[int(one[1])], unquote(one[4] or ""), bool(one[2]), bool(one[3])) for one in matches
    ]


def _request_for(group: Group, member: MemberRepository, request: BundleRequest) -> BundleRequest | None:
    read = _spellings_for(group, member, request.read)
    paths = _spellings_for(group, member, request.paths)
    own = replace(request, read=read, paths=paths, cursor="")
    is_outside = _confines(request.paths) and not _confines(paths)
    # `paths` does not confine the uses of a symbol within a repository, but it does choose the repositories.
    if is_outside or "!." in paths:
        own = replace(own, task="", hints=(), symbols=(), search=(), changes="", paths=())
        return own if read else None
    asks_for_more = own.asks_to_rank or own.asks_for_occurrences or own.changes or request.paths
    if read or asks_for_more or not request.read:
        return own
    return None


def _confines(paths: tuple[str, ...]) -> bool:
    return any(not path.startswith("!") for path in paths)


def _spellings_for(group: Group, member: MemberRepository, spellings: tuple[str, ...]) -> tuple[str, ...]:
    own = []
    for spelling in spellings:
        sign = "!" if spelling.startswith("!") else ""
        path = _spelling_for(group, member, spelling.removeprefix(sign))
        if path == "./":
            path = "."
        if path:
            own.append(sign + path)
    return tuple(own)


def _spelling_for(group: Group, member: MemberRepository, spelling: str) -> str:
    """Empty if it is about other members. A symbol, a path's tail or a glob may be about any."""
    if "\0" in spelling or is_member_of_letter(spelling) or is_on_other_machine(spelling, member.root):
        return spelling
    place = Path(os.path.normpath(group.base / spelling))
    if member.root.is_relative_to(place):
        return "."
    located = group.locate(spelling)
    drive, rest = os.path.splitdrive(place)
    exists = os.path.lexists(drive + re.split(r"[:#]", rest)[0]) or os.path.lexists(place)
    if located and (located[0].prefix or exists or os.path.isabs(spelling)):
        return located[1] if located[0] is member else ""
    if any(other.root.is_relative_to(place) for other in group.members):
        return ""
    return _without_folder(slashed(spelling).removeprefix(folder_prefix(group.base)), member.prefix)


def _without_folder(glob: str, prefix: str) -> str:
    """`*/src/*.py` means `src/*.py` in a member that is one folder down."""
    folders = prefix.split("/")[:-1]
    segments = glob.split("/")
    for at, folder in enumerate(folders):
        if at < len(segments) and segments[at] == "**":
            return "/".join(segments[at:])
        if at + 1 >= len(segments) or not fnmatchcase(folder, segments[at]):
            return glob
    return "/".join(segments[len(folders) :])
