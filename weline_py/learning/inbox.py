"""Hand an event to the store without opening it. What is posted here must be redacted already."""

import hashlib
import os
import time

from weline_py import mailbox

PROBLEM_FILE = "hook-problem.json"
# Each hook, with the kind of its event.
HOOK_EVENTS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "user_prompt",
    "PreToolUse": "tool_call",
    "PostToolUse": "tool_result",
    "PostToolUseFailure": "tool_result",
    "PreCompact": "pre_compact",
    "PostCompact": "post_compact",
    "Stop": "stop",
}


def inbox_of(data_dir: object) -> str:
    return f"{data_dir}/inbox"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8", "replace")).hexdigest()[:16]


def project_key(common_dir: str) -> str:
    """All the work trees of a repository have one common directory, and so share their lessons."""
    return digest(os.path.realpath(common_dir))


def agent_named(name: str) -> str:
    """One name for a host, whether it comes from its hook or from its MCP client."""
    plain = "".join(c if c.isalnum() or c in "._" else "-" for c in name.casefold().strip()[:60]) or "agent"
    host = next((host for host in ("codex", "claude-code", "cursor") if plain.startswith(host)), plain)
    return "claude-code" if host == "claude" else host


class Origin:
    """Where an event happens. Not a dataclass: that import would be half of what a hook may cost."""

    def __init__(self, project: str, root: str, agent: str, session: str, turn: str = "") -> None:
        self.project, self.root, self.agent, self.session, self.turn = project, root, agent, session, turn

    def post(self, data_dir: object, kind: str, trust: str, key: object, content: str = "", **data: object) -> str:
        """Events of one kind with the same `key` are one: in a session, or for claims, of an agent. Returns its id."""
        event_id = "evt-" + digest(self.project, self.agent if trust == "claim" else self.session, kind, trust, key)
        fields = {"id": event_id, "kind": kind, "trust": trust, "at": time.time(), "content": content, "data": data}
        mailbox.post(inbox_of(data_dir), vars(self) | fields)
        return event_id
