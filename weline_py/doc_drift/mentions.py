"""The symbols and paths that a document names."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal
from urllib.parse import unquote

from weline_py.doc_drift.ratings import DriftFinding, State

_FENCE = re.compile(r"\s*(```+|~~~+)")
_SPAN = re.compile(r"``([^`]+)``|`([^`]+)`")
_LINK = re.compile(r"(?<!\w\[\w)\]\(<?([^()\s<>]+)>?(?:\s+\"[^\"]*\")?\)|^\s*\[[^\]^]+\]:\s+(\S+)\s*$")
_URL = re.compile(r"\w+://[^\s\"'`)>]+")
_PATH = re.compile(
    r"(?<![\w/.@$*{}<>:~\\-])(?:\.{0,2}[\w-][\w.-]*/|\.\.?/)+[\w.-]*\.[A-Za-z]\w{0,7}(?![\w/*{<-])", re.ASCII
)
_WHOLE_PATH = re.compile(r"(?:[\w.@-]+/)+[\w.@-]*|[\w-]+\.(?:py|[jt]sx?|php|go|rs|java|rb|[ch]|cpp|cs|kt|vue|md|sh)")
_SYMBOL = re.compile(
    r"(?<![\w$@/.-])((?:\$?[A-Za-z_]\w*(?:\.|::|->|\\|#))*[A-Za-z_]\w*)(?![\w/-])(?:\(((?:[^()]|\([^()]*\))*)\))?",
    re.ASCII,
)
_SEPARATOR = re.compile(r"\.|::|->|\\|#")
_COMPOUND_NAME = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")
# Such a line tells of the past, or of what is still to be made.
_NOT_OF_TODAY = re.compile(
    r"(?i)\b(?:was|were|been|got|now) (?:removed|deleted|renamed|replaced|moved)"
    r"|\b(?:removed (?:in|since)|renamed (?:to|from))\b"
    r"|^\W*(?:removed|deleted|renamed)\b|\b(?:replaced by|deprecated|formerly|previously|no longer|old name)\b"
    r"|\b(?:older|earlier|lower) (?:than|versions?)|\bbackwards?[ -]compat"
    r"|\[ \]|已(?:经|被)?(?:删除|移除)|废弃|弃用|重命名为|改名|原名|旧版|旧的|取代|不再"
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_USED_IN_CODE = re.compile(r"\b(?:import|new) $")
_ANCHOR_OR_QUERY = re.compile("[#?]")
_NOT_A_LOCAL_FILE = re.compile(r"[:{$<*]|^//")
_LINE_NUMBERS = re.compile(r":[\d,-]+$")
_CALL_LINES = 12
_LONGEST_LINE = 4000


@dataclass(frozen=True)
class Mention:
    line: int
    kind: Literal["symbol", "path", "link"]
    text: str
    arguments: str | None = None
    is_marked: bool = True  # It stands alone in a code span or a link, where others are found in running text.
    is_historical: bool = False

    @property
    def name(self) -> str:
        return _owner_and_name(self.text)[1]

    @property
    def owner(self) -> str:
        return _owner_and_name(self.text)[0]

    @property
    def owner_type(self) -> str:
        """An owner in capitals is a type. Any other may be a variable, and is left out."""
        owner = self.owner
        return owner if owner[:1].isupper() else ""

    def may_mean(self, path: str, qualified_name: str) -> bool:
        return not self.owner_type or self.owner_type in re.split("[/.]", f"{path}.{qualified_name}")

    def is_defined_in(self, document: str) -> bool:
        """Whether it is an example's own name."""
        keywords = "def|function|func|fn|class|const|let|var|interface"
        return not self.is_marked and bool(re.search(rf"\b(?:{keywords}) {self.name}\b", document))

    def found(self, state: State, reason: str, code_path: str = "") -> DriftFinding:
        return DriftFinding(self.line, state, self.text, reason, code_path)

    @property
    def is_compound_name(self) -> bool:
        """A name of several words is the project's own. `save` may be anyone's, or plain English."""
        return bool(_COMPOUND_NAME.search(self.name))


@lru_cache(maxsize=1 << 12)
def _owner_and_name(symbol: str) -> tuple[str, str]:
    parts = ["", *_SEPARATOR.split(symbol)]
    return parts[-2], parts[-1]


def mentions_in(text: str, words: Collection[str] | None = None) -> Iterator[Mention]:
    """With `words`, only in the lines that hold one of them."""
    lines = list(_lines(_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)))
    for number, (line, is_code) in enumerate(lines, 1):
        if not line or len(line) >= _LONGEST_LINE:
            continue
        if words is not None and not any(word in line for word in words):
            continue
        following = ""
        if is_code and line.rstrip().endswith("("):
            following = " ".join(more for more, _ in lines[number : number + _CALL_LINES])
        mentions = list(dict.fromkeys(_in_line(number, line, following, is_code=is_code)))
        if mentions and _is_not_of_today(line):
            mentions = [replace(one, is_historical=True) for one in mentions]
        yield from mentions


def conflict_line(text: str) -> int:
    """Of the first unresolved merge, or 0. One in a fence is an example."""
    if "<<<<<<< " not in text:
        return 0
    marks = []
    for number, (line, is_code) in enumerate(_lines(text), 1):
        if not is_code and line.startswith(("<<<<<<< ", ">>>>>>> ")):
            marks.append((line[0], number))
    for (mark, number), (next_mark, _) in pairwise(marks):
        if mark == "<" and next_mark == ">":
            return number
    return 0


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is in a fence."""
    fence = ""
    for line in text.split("\n"):
        # In reStructuredText, a row of tildes underlines a heading.
        mark = _FENCE.match(line)
        if not mark or mark[1].startswith("~~~~"):
            yield line, bool(fence)
            continue
        if not fence:
            fence = mark[1]
        elif mark[1].startswith(fence):
            fence = ""
        yield "", bool(fence)


def _is_not_of_today(line: str) -> bool:
    """By its prose alone. A name or a path may have such a word in it."""
    prose = _SPAN.sub("x", line)
    if "]" in prose:
        prose = _LINK.sub("]", prose)
    if "/" in prose:
        prose = _PATH.sub(" ", prose)
    return bool(_NOT_OF_TODAY.search(prose))


def _in_line(number: int, line: str, following: str, *, is_code: bool) -> Iterator[Mention]:
    """`following` is where the arguments of a call go on.

    Each step takes what it finds out of the line. Most lines lack the character that a step's pattern needs.
    """
    if not is_code and "]" in line:
        yield from _links_in(number, line)
        line = _LINK.sub("]", line)
    if not is_code and "`" in line:
        for span in _SPAN.finditer(line):
            if mention := _in_span(number, span[1] or span[2]):
                yield mention
                line = line.replace(span[0], " ")
    if "://" in line:
        line = _URL.sub("x", line)
    if "/" in line:
        for path in _PATH.findall(line):
            yield Mention(number, "path", path, is_marked=False)
        line = _PATH.sub("x", line)
    yield from _symbols_in(number, line, following, is_code=is_code)


def _links_in(number: int, line: str) -> Iterator[Mention]:
    for link in _LINK.finditer(_SPAN.sub("x", line)):
        target = unquote(_ANCHOR_OR_QUERY.split(link[1] or link[2])[0])
        if target and not _NOT_A_LOCAL_FILE.search(target):
            yield Mention(number, "link", target)


def _in_span(number: int, span: str) -> Mention | None:
    code = span.strip().lstrip("~\\")
    path = _LINE_NUMBERS.sub("", code)
    if _WHOLE_PATH.fullmatch(path):
        return Mention(number, "path", path)
    if symbol := _SYMBOL.fullmatch(code):
        return Mention(number, "symbol", symbol[1], symbol[2])
    return None


def _symbols_in(number: int, line: str, following: str, *, is_code: bool) -> Iterator[Mention]:
    """Those that an example calls, imports or makes, and any name of several words."""
    if not (is_code or _COMPOUND_NAME.search(line)):
        return
    for symbol in _SYMBOL.finditer(line + following):
        if symbol.start() >= len(line):
            break
        text, arguments = symbol.groups()
        is_used = is_code and (arguments is not None or _USED_IN_CODE.search(line, 0, symbol.start()))
        if is_used or _COMPOUND_NAME.search(_owner_and_name(text)[1]):
            yield Mention(number, "symbol", text, arguments, is_marked=False)
