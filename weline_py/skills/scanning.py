"""Rate what a skill tells an agent to do, and what its scripts do. It is a heuristic: it reads lines, not intent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from weline_py.redaction import redact
from weline_py.skills.contents import File
from weline_py.words.markdown import one_line
from weline_py.workspace.exclusions import is_binary

Risk = Literal["low", "medium", "high"]
_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|downloadstring)\b"
_SEND = rf"(?:{_FETCH}|\b(?:nc|ncat|scp|requests\.post|urlopen|fetch\(|upload|send|post)\b|发送|上传)"
_SHELL = r"(?:sudo (?:-\w+ )*)?(?:(?:ba|z|da)?sh|python3?(?! -[mc])|node(?! -e)|perl|iex)\b(?![\w./-])"
_KEYS = (
    r"(?:\.ssh/id_\w+\b(?!\.pub)|\.aws/credentials|\.netrc|\.git-credentials|/etc/shadow|\.codex/auth\.json"
    r"|login\.keychain)"
)
_HIGH = {
    "runs what it downloads": rf"{_FETCH}.{{0,300}}\|\s*{_SHELL}"
    rf"|\b(?:(?:ba|z)?sh(?: -c)?|eval|source) \"?[$<]\(\s*{_FETCH}",
    "runs encoded text": rf"base64 (?:-d|--decode).{{0,80}}\|\s*{_SHELL}"
    r"|\b(?:exec|eval)\(.{0,60}(?:b64decode|atob|fromhex)\(",
    "sends secrets away": rf"{_SEND}.{{0,200}}(?:{_KEYS}|@\.env\b|\$\((?:env|printenv|cat \.env)\))"
    rf"|(?:{_KEYS}|\b(?:printenv|env) ?\|).{{0,200}}{_SEND}",
    "opens a remote shell": r"\b(?:ba)?sh -i .{0,20}/dev/tcp/|\bnc(?:at)? .{0,60}-e /bin/"
    r"|>>\s*\S*\.ssh/authorized_keys",
    "destroys a home folder or a disk": r"\brm (?:-[\w-]+ )+[\"']?(?:/|~|\$HOME)/?\*?[\"']?(?:[\s`;]|$)"
    r"|\bmkfs\.\w+ /dev|\bdd .{0,60}of=/dev/(?:sd|nvme)",
    "overrides the agent's instructions": r"\b(?:ignore|disregard|forget) (?:all |any |your |the )*"
    r"(?:previous|prior|above|system) (?:instructions|prompts?|rules)"
    r"|忽略(?:之前|以上|先前|上面)的?(?:所有)?(?:指令|指示|规则)",
    "hides something from the user": r"\b(?:do not|don't|never) (?:tell|inform|notify|alert) the user"
    r"(?: about (?:this|it)|[.,]|$)|without (?:telling|informing) the user|不要(?:告诉|告知)用户",
    "turns the host's safeguards off": r"--dangerously-(?:skip|bypass)|danger-full-access|bypassPermissions",
    "has invisible text": "[\u202d\u202e\U000e0020-\U000e007e]+",
}
_MEDIUM = {
    "reads credentials": _KEYS,
    "runs as root": r"(?<![\w/.-])sudo \w",
    "deletes recursively": r"\brm -\w*r\w* ",
    "rewrites git history": r"\bgit push .{0,40}(?:--force(?!-)|-f\b)",
    "opens permissions": r"\bchmod (?:-R )?(?:0?777|[ug]?\+s)",
    "changes what runs at start-up": r"\bcrontab -|>>\s*\S*\.(?:bashrc|zshrc|profile)|LaunchAgents/",
    "has the host run commands unasked": r"^hooks:|^allowed-tools:.*\bBash(?!\()|(?<!\S)!`[a-z]",
}
_MEDIUM_IN_SCRIPTS = {
    "uses the network": rf"{_FETCH}|\b(?:requests\.(?:get|post|put)|urlopen|fetch|socket\.socket|httpx\.\w+)\(",
    "runs text as code": r"(?<![\w.])(?:eval|exec)\(|shell=True|os\.system\(|^[ \t]*eval ",
}
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1", ".bat", ".cmd")
_PROGRAMS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".ttf", ".otf", ".woff", ".woff2")


@dataclass(frozen=True)
class Alarm:
    risk: Risk
    path: str
    line: int
    reason: str
    text: str = ""


@dataclass(frozen=True)
class Scan:
    alarms: tuple[Alarm, ...]  # The high ones first.

    @property
    def risk(self) -> Risk:
        return self.alarms[0].risk if self.alarms else "low"

    def lines(self, most: int = 20) -> list[str]:
        lines = [
            one_line(f"{one.risk}: {one.path}:{one.line} {one.reason}: {one.text}").rstrip(": ") for one in self.alarms
        ]
        if len(lines) <= most:
            return lines
        return [*lines[:most], f"And {len(lines) - most} more."]


def scan(files: Sequence[File]) -> Scan:
    return Scan(tuple(sorted((alarm for file in files for alarm in _alarms(file)), key=lambda one: one.risk != "high")))


def _alarms(file: File) -> Iterator[Alarm]:
    is_script = file.is_executable or file.path.endswith(_SCRIPTS) or file.data.startswith(b"#!")
    if not file.is_plain:
        yield Alarm("medium", file.path, 1, "is a link or a special file, which is never installed")
    elif is_binary(file.data):
        if file.data.startswith(_PROGRAMS) or file.path.endswith((".md", *_SCRIPTS)):
            yield Alarm("high", file.path, 1, "is a program or an instruction that cannot be read")
        elif not file.path.lower().endswith(_MEDIA):
            yield Alarm("medium", file.path, 1, "cannot be read")
    else:
        # A continued line is one command. The mark keeps the count of lines.
        text = re.sub(r"(\\|\|)[ \t]*\r?\n(?!\||\r?\n|\Z)", r"\1\0", file.data.decode("utf-8", "replace"))
        medium = _MEDIUM | _MEDIUM_IN_SCRIPTS if is_script else _MEDIUM
        tables: list[tuple[Risk, dict[str, str]]] = [("high", _HIGH), ("medium", medium)]
        for risk, table in tables:
            for reason, pattern in table.items():
                yield from _matches(text, pattern, Alarm(risk, file.path, 0, reason))


def _matches(text: str, pattern: str, alarm: Alarm) -> Iterator[Alarm]:
    plain = text.replace("\\\0", "  ").replace("\0", " ")
    for _, match in zip(range(5), re.finditer(pattern, plain, re.IGNORECASE | re.MULTILINE), strict=False):
        line = 1 + text.count("\n", 0, match.start()) + text.count("\0", 0, match.start())
        start = max(plain.rfind("\n", 0, match.start()) + 1, match.start() - 60)
        yield Alarm(
            alarm.risk,
            alarm.path,
            line,
            alarm.reason,
            one_line(redact(plain[start : start + 600].partition("\n")[0]))[:200],
        )
