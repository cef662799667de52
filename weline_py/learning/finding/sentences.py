"""The sentences of a prompt that are the user's own words: not pasted, quoted or injected by a host or by Weline."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from weline_py.learning.finding.authorship import is_document, typed_part

_FENCED = re.compile(r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\"\"\".*?(?:\"\"\"|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<(/?)([a-z][\w-]{0,40})(?: [^<>\n]{0,200})?>")
_LOG_LINE = re.compile(
    r"^(?:\[?\d{2,4}[-/]\w{2,3}[-/]\d{2,4} |[A-Z][a-z]{2} {1,2}\d\d? )?\S{0,30}\d\d:\d\d:\d\d"
    r"|^ {0,3}\[?(?:ERROR|WARN|INFO|DEBUG|npm (?:ERR|WARN|warn|error|notice))"
    r"|^\S{0,60}(?:Error|Exception|Warning)\b|^(?:error|warning|hint|fatal|help): |^\S{1,200}\.\w{1,4}:\d+:"
)
_PASTED_LINE = re.compile(
    # A quotation, indented code, a comment, a shell prompt or a terminal's frame.
    r"^(?: {0,3}(?:>|//|#|/?\* ?@|/\*|[$❯⎿⏺●│|] )| {4}|\t)"
    # A line of code or JSON.
    r"|^ {0,3}\"[\w-]{1,40}\": |(?:\{|\);)$"
    # A lesson that Weline told the agent.
    r"|\[exp-[0-9a-f]{1,32}\]"
)
_TITLE = re.compile(r" {0,3}#{1,4} +(?P<words>.+)")
# All that follows one of these is someone else's text.
_QUOTING = re.compile(
    r"(?i)^(?!(?:no, |as |like )?(?:i|we)\b(?! (?:found|got|saw|read|pasted|copied)))[^:]{0,200}?\b(?:says|said|reads"
    r"|wrote|replied|translate|summari[sz]e|proofread|rewrite|prompt|found this|here it is|pasted?"
    r"|(?:this|the|a) (?:web ?)?(?:page|article|post|ticket|e-?mail|text))\b[^.:]{0,30}:(?:\s|$)"
    r"|(?:翻译|总结|润色|写着|写道|写的是|文章|网页|原文|文案|提示词|内容如下|他说|她说)[^。：:]{0,12}[：:]"
)
# What follows one of these may be a program's output, or the user going on.
_REPORTING = re.compile(
    r"(?i)\b(?:prints?|shows?|outputs?|logs?|errors?|warnings?|error message|getting this|got this):(?:\s|$)"
    r"|(?<!remember the )(?<!follow the )(?<!always do the )(?<!never do the )(?<!not do the )\bfollowing:(?:\s|$)"
    r"|(?:报错|提示|输出|日志)[^。：:]{0,4}[：:]"
)
_QUOTATION = r"`[^`\n]{0,300}`|\"[^\"\n]{0,300}\"|“[^“”\n]{0,300}”|「[^「」\n]{0,300}」"
_QUOTED = re.compile(rf"{_QUOTATION}|‘[^‘’\n]{{0,300}}’|(?<!\w)'[^'\n]{{0,300}}'(?!\w)")
# A full stop ends no sentence inside a quotation, an abbreviation or a name such as `.env` or `app.py`.
_SENTENCE = re.compile(
    rf"(?:{_QUOTATION}|\b(?:e\.g|i\.e|etc)\.|[.!?](?=[^\s.!?\u4e00-\u9fff])|[^.!?。！？\n])+[.!?。！？]*"
)
COLONS = (":", "：")
_BULLET = re.compile(r"^\s*(?:[-*•]\s|\d{1,2}[.)]\s|\d{1,2}[、.](?!\d))\s*")
# The traditional characters of the words that the patterns look for.
_SIMPLIFIED = str.maketrans(
    "記後請規則準範項專倉庫這個們別許務須統遠終嚴從現開寫碼測試覆對話說註釋檔數據變類發錯暫時嗎為麼頁鈕顯戶遊戲畫點擊採體簡語動",
    "记后请规则准范项专仓库这个们别许务须统远终严从现开写码测试复对话说注释档数据变类发错暂时吗为么页钮显户游戏画点击采体简语动",
)


# People type before and after what they paste, so the last three may or may not be their own words.
Place = Literal["typed", "before a document", "after a document", "after output"]


@dataclass(frozen=True)
class Sentence:
    text: str
    heading: str = ""  # For an item of a list: the line that introduces it.
    place: Place = "typed"
    lead_in: str = (
        ""  # For a line without a bullet: the words before it that end in a colon, unless a list follows them.
    )
    continues_an_item: bool = False  # It is a later sentence of a list's item.

    @property
    def introduction(self) -> str:
        return self.heading or self.lead_in

    @property
    def may_be_output(self) -> bool:
        return self.place != "typed"


def own_sentences(prompt: str) -> list[Sentence]:
    text = prompt.replace("’", "'").replace("\r", "")
    text = typed_part(text.replace("\\\n", "\n"))  # In a terminal, people start a new line with a backslash.
    text = _without_elements(_FENCED.sub("\n", text))
    if not is_document(text):
        return _sentences(text.split("\n"))
    lines = [line for line in text.split("\n") if line.strip()]
    edges = [line for line in lines[:1] + lines[1:][-1:] if not _BULLET.match(line)]
    return [_beside_a_document(sentence, lines[0]) for sentence in _sentences(edges)]


def sentences_of(line: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(_BULLET.sub("", line)) if sentence.strip()]


def without_quotes(sentence: str) -> str:
    """A quoted "never" orders nothing."""
    return _QUOTED.sub("X", sentence)


def masked(sentence: str) -> str:
    """In lower case and simplified Chinese, with its quotations hidden. Every character keeps its position."""
    lowered = "".join(character.lower()[0] for character in sentence).translate(_SIMPLIFIED)
    return _QUOTED.sub(lambda quotation: "x" * len(quotation[0]), lowered)


def _beside_a_document(sentence: Sentence, first_line: str) -> Sentence:
    if sentence.place == "after output":
        return sentence
    if sentence.text in first_line:
        return replace(sentence, place="before a document")
    return replace(sentence, place="after a document")


class _Headings:
    """Follows which words introduce each line of a prompt."""

    def __init__(self) -> None:
        self.last_unlisted = ""
        self.lead_in = ""
        self._group = ""  # An item that introduces a list of its own.
        self._group_depth = 0

    def of(self, line: str) -> str:
        """The heading of a line, if it is an item of a list. Lines must be given in order."""
        depth = len(line) - len(line.lstrip())
        if depth <= self._group_depth:
            self._group = ""
        if not _BULLET.match(line):
            return ""
        heading = f"{self.last_unlisted} {self._group}".strip()
        self.lead_in = ""
        if line.rstrip().endswith(COLONS):
            self._group = _BULLET.sub("", line).strip()
            self._group_depth = depth
        return heading


def _sentences(lines: list[str]) -> list[Sentence]:
    found: list[Sentence] = []
    headings = _Headings()
    is_reported = False
    for previous, line in pairwise(["", *lines]):
        if not line.strip():
            if not previous.rstrip().endswith(COLONS):
                headings.lead_in = ""
            continue
        title = _TITLE.match(line)
        if title:
            headings.last_unlisted = title["words"].strip()
        if _PASTED_LINE.search(line) or _LOG_LINE.search(line):
            continue
        heading = headings.of(line)
        for number, text in enumerate(sentences_of(line)):
            if _QUOTING.search(text):
                return found
            report = _REPORTING.search(text)
            if report:
                text = text[report.end() :].strip()
                is_reported = True
            if not _BULLET.match(line):
                headings.last_unlisted = text.replace("**", "")
            place: Place = "typed"
            if is_reported or _LOG_LINE.search(previous):
                place = "after output"
            if text.endswith(COLONS):
                headings.lead_in = text
            elif text:
                found.append(Sentence(text, heading, place, headings.lead_in, bool(heading and number)))
    return found


def _without_elements(text: str) -> str:
    """Hosts put what they add to a prompt between tags, such as <system-reminder>."""
    tags = list(_TAG.finditer(text))
    unclosed: dict[str, int] = {}
    spans: list[tuple[int, int]] = []
    for tag in tags:
        is_closing, name = tag.groups()
        # "Never use <b>x</b>" is the user's own.
        is_hosts = "-" in name or "_" in name or text[max(tag.start() - 1, 0) : tag.start()] in ("", "\n")
        if not is_closing and is_hosts:
            unclosed.setdefault(name, tag.start())
        elif is_closing and name in unclosed:
            spans.append((unclosed.pop(name), tag.end()))
    pieces = []
    position = 0
    for start, end in sorted(spans):
        pieces.append(text[position:start])
        position = max(position, end)
    return "\n".join([*pieces, text[position:]])
