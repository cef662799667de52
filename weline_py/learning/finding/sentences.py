"""The sentences of a prompt that are the user's own words: not pasted, quoted or injected by Weline."""

import re
from dataclasses import dataclass

_NOT_THEIRS = re.compile(
    r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\"\"\".*?\"\"\"|<([a-z][\w-]*)[^<>\n]*>.*?</\1>|<!--.*?-->"
    r"|^(?:\s*>|\s{4}|\t|\$ |\S*\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN|INFO|DEBUG|npm (?:ERR|WARN))"
    r"|\S*(?:Error|Exception|Warning)\b|(?:error|warning|hint|note|fatal|help): |\s*(?://|#|\*\s*@))[^\n]*"
    r"|^[^\n]*\[exp-[0-9a-f]+\][^\n]*",
    re.DOTALL | re.MULTILINE,
)
# All that follows one of these is someone else's text.
_QUOTING = re.compile(
    r"(?i)^(?!(?:no, |as |like )?(?:i|we)\b(?! (?:found|got|saw|read|pasted|copied)))[^:]*?\b(?:says|said|reads|wrote"
    r"|translate|summari[sz]e|proofread|rewrite|(?:this|the|a) (?:web ?)?(?:page|article|post|ticket|e-?mail|text)"
    r"|found this|here it is|pasted?)\b[^.:]{0,30}:(?:\s|$)"
    r"|(?:翻译|总结|润色|写着|写道|写的是|文章|网页|原文|内容如下|他说|她说)[^。：:]{0,12}[：:]"
)
# What follows one of these may be a program's output, or the user going on.
_REPORTING = re.compile(
    r"(?i)\b(?:prints?|shows?|outputs?|logs?|errors?|error message|following|getting this|got this):(?:\s|$)"
    r"|(?:报错|提示|输出|日志)[^。：:]{0,4}[：:]"
)
_QUOTED = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|「[^」\n]*」|‘[^’\n]*’|(?<!\w)'[^'\n]*'(?!\w)|`[^`\n]*`")
_SENTENCE = re.compile(
    r"(?:`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|\b(?:e\.g|i\.e|etc)\.|[.!?](?=[^\s.!?])|[^.!?。！？\n])+[.!?。！？]*"
)
_BULLET = re.compile(r"^\s*(?:[-*•]\s|\d+[.)]\s|\d+、)\s*")


@dataclass(frozen=True)
class Sentence:
    text: str
    heading: str = ""  # For an item of a list: the line that introduces it.
    may_be_output: bool = False


def own_sentences(prompt: str) -> list[Sentence]:
    found, heading, may_be_output = list[Sentence](), "", False
    for line in _NOT_THEIRS.sub("\n", prompt.replace("’", "'").replace("\r", "")).split("\n"):
        heading = heading if _BULLET.match(line) or not line.strip() else ""
        for text in sentences_of(line):
            if _QUOTING.search(text):
                return found
            if lead_in := _REPORTING.search(text):
                text, may_be_output = text[lead_in.end() :].strip(), True
            if text.endswith((":", "：")):
                heading = text
            elif text:
                found.append(Sentence(text, heading, may_be_output))
    return found


def sentences_of(line: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(_BULLET.sub("", line)) if sentence.strip()]


def without_quotes(sentence: str) -> str:
    """A quoted "never" orders nothing."""
    return _QUOTED.sub("X", sentence)
