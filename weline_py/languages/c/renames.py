"""What a rename must know of C and C++."""

import re
from collections.abc import Iterator
from itertools import pairwise

from weline_py.languages.c.linker import BEFORE_ENCLOSED_NAME, HEADERS
from weline_py.languages.c.pasting import is_pasted_argument, pasted_at
from weline_py.languages.common.files import Files
from weline_py.languages.common.linker import Linker
from weline_py.languages.common.renames import RenamedMember, RenamedWord, RenameRules, Tie
from weline_py.syntax.model import Definition
from weline_py.syntax.sites.dialect import words
from weline_py.syntax.sites.terms import Name
from weline_py.syntax.sites.words import find_word

_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(\w*)", re.MULTILINE)
_GUARD = re.compile(rb"[^\n]*?(?:ifndef|!\s*defined)\W+(\w+)[^\n]*\s*#[ \t]*define[ \t]+\1[ \t1]*(?:/[*/]|\r?\n)")
_RESERVED = re.compile(r"_\w*_SOURCE|_FILE_OFFSET_BITS|_CRT_\w+|_WIN32_WINNT|__STDC_\w+|NDEBUG|NOMINMAX")
_AFTER_OBJECT = re.compile(rb"(?:\.|->|::)\s*\Z")
_PASTED_BEFORE = re.compile(rb"#[ \t]*\Z")
_PASTED_AFTER = re.compile(rb"[ \t]*##")
_PRAGMA = re.compile(rb"[ \t]*#[ \t]*pragma")
_CONFLICT = re.compile(rb"^<<<<<<< ", re.MULTILINE)
_TEMPLATES = (".h.in", ".h.cmake", ".h.cmake.in", ".hpp.in", ".h.meson")
_KEYWORDS = words("char const double enum extern float inline int long short signed static struct union unsigned void")
_DIRECTIVE = re.compile(rb"^[ \t]*#(?:\\\r?\n|.)*", re.MULTILINE)
_LOOK_BACK = 40


class _Rules(RenameRules):
    def tie(self, member: RenamedMember) -> Tie | None:
        if re.search(r"\)[\w\s]*\boverride\b", member.definition.symbol.signature):
            return Tie("overrides a member of a class from outside the project")
        return super().tie(member)

    def other_tie(self, linker: Linker, definition: Definition) -> Tie | None:
        name = definition.symbol.name
        for path in sorted(linker.files.holding(name)):
            if path.endswith(_TEMPLATES) and find_word(linker.files.content(path), name.encode()):
                return Tie(f"is also in {path}, from which the build makes a header")
        if _is_misread_type(linker.files, definition):
            return Tie("is a type here, which a macro before it makes look like a declared name")
        if definition.symbol.kind != "macro":
            return None
        if _is_used_before(linker, definition):
            return Tie("is used before the macro is defined, where it must mean a library's")
        if _RESERVED.fullmatch(definition.symbol.name):
            return Tie("is a switch that the system's headers read")
        if _stands_in(linker, definition):
            return Tie("is defined only under a condition but used outside it, where a library or the build defines it")
        return None

    def pasting_tie(self, linker: Linker, definition: Definition) -> Tie | None:
        place = pasted_at(linker, definition)
        if not place:
            return None
        return Tie(f"may be put together with `##` by the macro at {place}")

    def settled(
        self, linker: Linker, own: frozenset[Definition], doubtful: list[RenamedWord], unrelated: list[RenamedWord]
    ) -> list[RenamedWord]:
        """Where a word means nothing else, it is safe to change all of it, however little of the code can be parsed."""
        files = linker.files
        if not all(_is_at_file_scope(files, definition) for definition in own):
            return []
        members = [word for word in doubtful if _follows_object(files, word)]
        spoiled = {word.path for word in (*unrelated, *members)}
        if any(path.endswith(HEADERS) for path in spoiled):
            return []
        homes = {definition.path for definition in own}
        is_shared = any(path.endswith(HEADERS) for path in homes)
        settled = []
        for word in doubtful:
            data = files.content(word.path)
            is_pasted = _PASTED_BEFORE.search(data, max(word.start - _LOOK_BACK, 0), word.start)
            if is_pasted or _PASTED_AFTER.match(data, word.end) or _CONFLICT.search(data):
                continue
            if _PRAGMA.match(data, data.rfind(b"\n", 0, word.start) + 1):
                continue
            if is_pasted_argument(linker, data, word.start, word.end):
                continue
            # A header's macro may be used in any file.
            is_clear = not spoiled if word.path.endswith(HEADERS) else word.path not in spoiled
            if is_clear and (is_shared or word.path in homes):
                settled.append(word)
        return settled


def _is_at_file_scope(files: Files, definition: Definition) -> bool:
    parent = files.parent(definition)
    kind = definition.symbol.kind
    if kind in ("method", "property"):
        return False
    return parent is None or kind in ("macro", "type") or parent.symbol.kind == "enum"


def _follows_object(files: Files, word: RenamedWord) -> bool:
    return bool(_AFTER_OBJECT.search(files.content(word.path), max(word.start - _LOOK_BACK, 0), word.start))


def _is_misread_type(files: Files, definition: Definition) -> bool:
    symbol = definition.symbol
    if symbol.kind == "macro":
        return False
    end = symbol.name_byte + len(symbol.name.encode())
    return symbol.name in _KEYWORDS or bool(BEFORE_ENCLOSED_NAME.match(files.content(definition.path), end))


def _is_used_before(linker: Linker, macro: Definition) -> bool:
    """Whether the name is used above its `#define`, as where a file takes `malloc`'s address and then redefines it."""
    name = macro.symbol.name.encode()
    twins = linker.twins(macro)
    reader = linker.files.reader(macro.path)
    if reader is None or any(twin.path != macro.path or twin.symbol.kind != "macro" for twin in twins):
        return False
    before = reader.data[: min(twin.symbol.name_byte for twin in twins)]
    directives = [range(*directive.span()) for directive in _DIRECTIVE.finditer(before)]
    places = [at for at in find_word(before, name) if not any(at in directive for directive in directives)]
    return any(isinstance(reader.site(at, at + len(name)).term, Name) for at in places)


def _stands_in(linker: Linker, macro: Definition) -> bool:
    """Whether the macro replaces a name on some platforms only, as `#define snprintf _snprintf` under `#ifdef`."""
    name = macro.symbol.name
    twins = linker.twins(macro)
    if any(twin.path != macro.path for twin in twins):
        return False
    data = linker.files.content(macro.path)
    defined = [twin.symbol.name_byte for twin in twins]
    used = [at for at in find_word(data, name.encode()) if not _is_in_condition(data, at)]
    code = [path for path in linker.files.holding(name) if linker.files.language(path) in linker.languages]
    is_used_elsewhere = macro.path.endswith(HEADERS) and len(code) > 1
    for directives in _conditionals(data):
        start = directives[0].start()
        end = directives[-1].start()
        if not all(start < at < end for at in defined) or _is_guard(data, directives):
            continue
        branches = pairwise(directive.start() for directive in directives)
        has_else = directives[-2][2] == b"se"
        if has_else and all(any(first < at < last for at in defined) for first, last in branches):
            continue
        if is_used_elsewhere or any(not start < at < end for at in used):
            return True
    return False


def _is_guard(data: bytes, directives: list[re.Match[bytes]]) -> bool:
    """Whether it only keeps a header from being read twice."""
    opening = directives[0]
    guard = _GUARD.match(data, opening.start())
    return len(directives) == 2 and guard is not None and not _CONDITIONAL.search(data, directives[-1].end())


def _is_in_condition(data: bytes, offset: int) -> bool:
    return bool(_CONDITIONAL.match(data, data.rfind(b"\n", 0, offset) + 1))


def _conditionals(data: bytes) -> Iterator[list[re.Match[bytes]]]:
    """The directives of each, from its `#if` to its `#endif`."""
    opened: list[list[re.Match[bytes]]] = []
    for directive in _CONDITIONAL.finditer(data):
        if directive[1] == b"if":
            opened.append([])
        if opened:
            opened[-1].append(directive)
            if directive[1] == b"endif":
                yield opened.pop()


RULES = _Rules()
