"""Claude Code's `permissions.allow` rules for Weline's tools, among the user's own."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts.documents import edited, get, parse, read_text
from weline_py.hosts.host import Key, Launch
from weline_py.tools.table import tools_of

Allowance = Literal["reads", "edits", "none"]
_PERMISSIONS = ("permissions",)
_ALLOW = ("permissions", "allow")


@dataclass(frozen=True, slots=True)
class AllowRecord:
    added: list[str]  # A rule that the user already had is theirs, and is not among these.
    new_key: list[str]  # The outermost key that was made for them, if any.
    before: str | None  # The whole file, without and with the rules.
    after: str

    @classmethod
    def load(cls, record: Path) -> "AllowRecord | None":
        if (text := read_text(record)) is None:
            return None
        try:
            fields = json.loads(text)
            return cls(fields["added"], fields["new_key"], fields["before"], fields["after"])
        except (ValueError, KeyError, TypeError) as error:
            advice = "Delete it, take Weline's allow rules out of Claude Code's settings by hand, and install again."
            raise WelineError(ErrorCode.STORAGE_FAILED, f"{record} is damaged. {advice}") from error

    def text(self) -> str:
        return json.dumps({"version": 1, **asdict(self)}, indent=1) + "\n"

    def still_in(self, path: Path, now: str | None) -> list[str]:
        listed = _listed(path, now)
        return [rule for rule in self.added if rule in listed]

    def taken_back(self, path: Path, now: str | None) -> str | None:
        if now == self.after:
            return self.before
        if not self.still_in(path, now):
            return now
        kept = [rule for rule in _listed(path, now) if rule not in self.added]
        if kept or not self.new_key:
            return edited(path, now, {_ALLOW: kept})
        is_alone = len(get(parse(path, now), _PERMISSIONS)) == 1
        removed = tuple(self.new_key) if is_alone else _ALLOW
        return edited(path, now, {removed: None})


def rules_for(launch: Launch, allowance: Allowance) -> list[str]:
    tools = [tool for tool in tools_of(launch.profile) if tool.read_only and allowance != "none"]
    if allowance == "edits":
        tools += [tool for tool in tools_of("default") if not tool.read_only]
    return [_rule(launch, tool.name) for tool in tools]


def renamed(rules: list[str], launch: Launch) -> list[str]:
    """The rules for the same tools, under the name that the server has now."""
    return [_rule(launch, rule.rpartition("__")[2]) for rule in rules]


def _rule(launch: Launch, tool: str) -> str:
    server = re.sub(r"[^A-Za-z0-9_-]", "_", launch.name)
    return f"mcp__{server}__{tool}"


def with_rules(path: Path, text: str | None, rules: list[str]) -> AllowRecord | None:
    """None when there is nothing to add."""
    if not rules:
        return None
    listed = _listed(path, text)
    added = [rule for rule in rules if rule not in listed]
    if not added:
        return None
    document = parse(path, text)
    new_key: Key = next((key for key in (_PERMISSIONS, _ALLOW) if get(document, key) is None), ())
    return AllowRecord(added, list(new_key), text, edited(path, text, {_ALLOW: listed + added}))


def remark_on(path: Path, text: str | None, launch: Launch) -> str:
    """What the file allows, whoever wrote the rules."""
    listed = get(parse(path, text), _ALLOW)
    allowed = [rule for rule in rules_for(launch, "edits") if isinstance(listed, list) and rule in listed]
    if allowed:
        return f"Claude Code has allow rules for: {', '.join(rule.rpartition('__')[2] for rule in allowed)}."
    return (
        "`learningctl install claude --allow reads` lets Claude Code read through Weline without asking each time, "
        "and `--allow edits` edit too."
    )


def _listed(path: Path, text: str | None) -> list[Any]:
    listed = get(parse(path, text, [_ALLOW]), _ALLOW)
    if listed is None:
        return []
    if not isinstance(listed, list):
        raise WelineError(ErrorCode.HOST_CONFIG_INVALID, f"In {path}, `permissions.allow` must be a list. Correct it.")
    return listed
