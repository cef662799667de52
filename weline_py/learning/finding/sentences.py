"""The sentences of a prompt that are the user's own words: not pasted, quoted or injected by Weline."""

import re

_NOT_THEIRS = re.compile(
    r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\"\"\".*?\"\"\"|<([a-z][\w-]*)[^<>\n]*>.*?</\1>|<!--.*?-->"
    r"|^(?:\s*>|\s{4}|\t|\$ |\S*\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN|INFO|DEBUG|npm (?:ERR|WARN))|\S*(?:Error|Exception"
    r"|Warning)\b"
    r"|(?:error|warning|hint|note|fatal|help): |\s*(?://|#|\*\s*@))[^\n]*|^[^\n]*\[exp-[0-9a-f]+\][^\n]*",
    re.DOTALL | re.MULTILINE,
)
# What follows one of these is someone else's text.
_LEAD_IN = re.compile(
    r"(?i)(?:\b(?:says?|said|reads|wrote|prints?|shows?|outputs?|logs?|errors?|message|page|article|post|ticket|issue"
    r"|email"
    r"|translate|summari[sz]e|proofread|rewrite|text|following|getting this|got this|found this|here it is|pasted?)\b"
    r"[^.:\n]{0,30}:\s|(?:翻译|总结|润色|报错|提示|输出|写着|写道|写的是|文章|网页|原文|内容如下|他说|她说)[^。：:\n]{0,12}[：:])"
)
_QUOTED = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|「[^」\n]*」|‘[^’\n]*’|(?<!\w)'[^'\n]*'(?!\w)|`[^`\n]*`")
_SENTENCE = re.compile(
    r"(?:`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|\b(?:e\.g|i\.e|etc)\.|[.!?](?=[^\s.!?])|[^.!?。！？\n])+[.!?。！？]*"
)
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)、])\s*")


def own_sentences(prompt: str) -> list[str]:
    text = _NOT_THEIRS.sub("\n", prompt.replace("’", "'").replace("\r", ""))
    if lead_in := _LEAD_IN.search(text):
        text = text[: lead_in.start()]
    return sentences_of(text)


def sentences_of(text: str) -> list[str]:
    sentences = (_BULLET.sub("", sentence.strip()) for sentence in _SENTENCE.findall(text))
    return [sentence for sentence in sentences if sentence]


def without_quotes(sentence: str) -> str:
    """A quoted "never" orders nothing."""
    return _QUOTED.sub("X", sentence)
