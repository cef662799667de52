"""The symbols and paths that a document names."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

_FENCE = re.compile(r"\s*(```+|~~~+)")
_SPAN = re.compile(r"``([^`]+)``|`([^`]+)`")
_LINK = re.compile(r"\]\(<?([^()\s<>]+)>?(?:\s+\"[^\"]*\")?\)|^\s*\[[^\]^]+\]:\s+(\S+)\s*$")
_URL = re.compile(r"\w+://\S+")
_PATH = re.compile(
    r"(?<![\w/.@$*{}<>:~\\-])(?:\.{0,2}[\w-][\w.-]*/|\.\.?/)+[\w.-]*\.[A-Za-z]\w{0,7}(?![\w/*{<-])", re.ASCII
)
_WHOLE_PATH = re.compile(r"(?:[\w.@-]+/)+[\w.@-]*|[\w-]+\.(?:py|[jt]sx?|php|go|rs|java|rb|[ch]|cpp|cs|kt|vue|md|sh)")
_SYMBOL = re.compile(
    r"(?<![\w$@/.-])((?:\$?[A-Za-z_]\w*(?:\.|::|->|\\|#))*[A-Za-z_]\w*)(?![\w/-])(?:\(((?:[^()]|\([^()]*\))*)\))?",
    re.ASCII,
)
_SEPARATOR = re.compile(r"\.|::|->|\\|#")
_TELLING = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")
# Such a line tells of the past, or of what is still to be made.
_NOT_OF_TODAY = re.compile(
    r"(?i)\b(?:removed|deleted|renamed|replaced|replaces|deprecated|formerly|previously|no longer|used to|legacy|old)\b"
    r"|\b(?:older|earlier|lower) (?:than|versions?)|\bbackwards?[ -]compat"
    r"|\[ \]|已删|删除|移除|废弃|弃用|重命名|改名|迁移|旧|替代|取代|不再|不存在"
)


@dataclass(frozen=True)
class Mention:
    line: int
    kind: Literal["symbol", "path", "link"]
    text: str
    arguments: str | None = None
    is_marked: bool = True  # It stands alone in a code span or a link, where others are found in running text.
    is_historical: bool = False

    @property
    def parts(self) -> list[str]:
        return _SEPARATOR.split(self.text)

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_telling(self) -> bool:
        """A name of several words is the project's own. `save` may be anyone's, or plain English."""
        return bool(_TELLING.search(self.name))


def mentions_in(text: str, words: Collection[str] = ("",)) -> Iterator[Mention]:
    """In the lines that hold one of the words."""
    fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        if mark := _FENCE.match(line):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
        elif len(line) < 4000 and any(word in line for word in words):
            yield from dict.fromkeys(_in_line(number, line, is_code=bool(fence)))


def _in_line(number: int, line: str, *, is_code: bool) -> Iterator[Mention]:
    past = bool(_NOT_OF_TODAY.search(_PATH.sub(" ", _LINK.sub("]", _SPAN.sub("x", line)))))
    if not is_code:
        for link in _LINK.finditer(_SPAN.sub("x", line)):
            target = unquote(re.split("[#?]", link[1] or link[2])[0])
            if target and not re.search(r"[:{$<*]|^//", target):
                yield Mention(number, "link", target, is_historical=past)
        line = _LINK.sub("]", line)
        for span in _SPAN.finditer(line):
            code = (span[1] or span[2]).strip().lstrip("~\\")
            if _WHOLE_PATH.fullmatch(path := re.sub(r":[\d,-]+$", "", code)):
                yield Mention(number, "path", path, is_historical=past)
            elif symbol := _SYMBOL.fullmatch(code):
                yield Mention(number, "symbol", symbol[1], symbol[2], is_historical=past)
            else:
                continue
            line = line.replace(span[0], " ")
    line = _URL.sub(" ", line)
    yield from (Mention(number, "path", path, is_marked=False, is_historical=past) for path in _PATH.findall(line))
    for symbol in _SYMBOL.finditer(_PATH.sub(" ", line)):
        if (
            _TELLING.search(symbol[1])
            and (mention := Mention(number, "symbol", symbol[1], symbol[2], False, past)).is_telling
        ):
            yield mention
