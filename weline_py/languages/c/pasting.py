"""Names that macros put together with `##`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from weline_py.languages.common.files import distance
from weline_py.languages.common.linker import Linker
from weline_py.syntax.model import Definition

_DEFINE = re.compile(rb"^[ \t]*#[ \t]*define[ \t]+(\w+)\(([^()]*)\)((?:\\\r?\n|.)*)", re.MULTILINE)
_GAP = rb"(?:\s|\\)*+"
_PASTED = re.compile(rb"\b\w++(?:%b##%b\w++)+" % (_GAP, _GAP))
_WORD = re.compile(rb"\w+")
_ENDS_ARGUMENT = re.compile(rb"%b[,)]" % _GAP)
_CALLEE = re.compile(rb"\b(\w+)\s*\Z")
_LONGEST_CALL = 400
_MAX_DEPTH = 4
_MAX_FILES = 500


class _Macro(NamedTuple):
    name: bytes
    parameters: list[bytes]
    body: bytes
    offset: int


def is_pasted_argument(linker: Linker, data: bytes, start: int, end: int, depth: int = 0) -> bool:
    """Whether a word is given to a macro that makes it a part of a longer name."""
    call = _call_around(data, start) if _ENDS_ARGUMENT.match(data, end) else None
    if call is None or depth > _MAX_DEPTH:
        return False
    callee, position = call
    paths = {found.path for found in linker.everywhere(callee.decode()) if found.symbol.kind == "macro"}
    for macro in (one for path in sorted(paths) for one in _macros(linker.files.content(path))):
        if macro.name == callee and _pastes(linker, macro, position, depth):
            return True
    return False


def pasted_at(linker: Linker, definition: Definition) -> str | None:
    """The `path:line` of a macro that may spell the symbol's name."""
    files = linker.files
    name = definition.symbol.name.encode()
    paths = [path for path in files.holding("define") if files.language(path) in linker.languages]
    paths.sort(key=lambda path: (distance(definition.path, path), path))
    for path in paths[:_MAX_FILES]:
        data = files.content(path)
        if b"##" not in data:
            continue
        for macro in _macros(data):
            if any(_may_spell(linker, macro, chain, name) for chain in _chains(macro)):
                line = data.count(b"\n", 0, macro.offset) + 1
                return f"{path}:{line}"
    return None


def _macros(data: bytes) -> Iterator[_Macro]:
    for match in _DEFINE.finditer(data):
        parameters = [parameter.strip(b" \t\r\n\\") for parameter in match[2].split(b",")]
        yield _Macro(match[1], parameters, match[3], match.start(1))


def _chains(macro: _Macro) -> list[list[bytes]]:
    return [_WORD.findall(chain) for chain in _PASTED.findall(macro.body)]


def _pastes(linker: Linker, macro: _Macro, position: int, depth: int) -> bool:
    if position >= len(macro.parameters):
        return False
    parameter = macro.parameters[position]
    if any(parameter in chain for chain in _chains(macro)):
        return True
    uses = (word for word in _WORD.finditer(macro.body) if word[0] == parameter)
    return any(is_pasted_argument(linker, macro.body, *use.span(), depth + 1) for use in uses)


def _may_spell(linker: Linker, macro: _Macro, chain: list[bytes], name: bytes) -> bool:
    """Some piece of the name must be an argument somewhere. Where all are, it may be cut at any place."""
    if all(piece in macro.parameters for piece in chain):
        ends = (piece for cut in range(1, len(name)) for piece in (name[:cut], name[cut:]))
        return any(_is_argument(linker, piece, macro.name) for piece in ends if len(piece) > 1)
    pattern = b"".join(rb"(\w+)" if piece in macro.parameters else piece for piece in chain)
    match = re.fullmatch(pattern, name)
    if match is None:
        return False
    return len(match.groups()) != 1 or _is_argument(linker, match[1])


def _is_argument(linker: Linker, piece: bytes, callee: bytes = b"") -> bool:
    files = linker.files
    argument = re.compile(rb"[(,]%b(%b)%b[,)]" % (_GAP, re.escape(piece), _GAP))
    for path in files.holding((callee or piece).decode(errors="replace")):
        data = files.content(path)
        for match in argument.finditer(data):
            call = _call_around(data, match.start(1))
            if call is None or (callee and call[0] != callee):
                continue
            # A list of items may call a macro that is only its parameter.
            if call[0].isupper() or is_pasted_argument(linker, data, *match.span(1)):
                return True
    return False


def _call_around(data: bytes, offset: int) -> tuple[bytes, int] | None:
    """The callee, and the position of the argument."""
    depth = 0
    position = 0
    for at in range(offset - 1, max(offset - _LONGEST_CALL, -1), -1):
        character = data[at : at + 1]
        if character == b"(" and not depth:
            callee = _CALLEE.search(data, max(at - _LONGEST_CALL, 0), at)
            return (callee[1], position) if callee else None
        if character == b"(":
            depth -= 1
        elif character == b")":
            depth += 1
        elif character == b"," and not depth:
            position += 1
        elif character == b";" and not depth:
            break
    return None
