"""One call of a hook, in the same terms for each host."""

import os

from weline_py.git_folders import common_dir_of
from weline_py.learning import tool_events
from weline_py.learning.inbox import CURSOR_EVENTS, GEMINI_EVENTS, HOOK_EVENTS, Origin, agent_named, place_key
from weline_py.spelling import real_path

_LONGEST_COMMAND = 4000
_OTHER_NAMES = {
    **{name.lower(): event for event, name in (*CURSOR_EVENTS.items(), *GEMINI_EVENTS.items())},
    "userprompt": "UserPromptSubmit",
    "beforetool": "PreToolUse",
    "precompress": "PreCompact",
}
# In a workspace of several repositories, these concern each of them.
_FOR_EVERY_REPOSITORY = ("SessionStart", "Stop")


def event_named(payload: dict[str, object], argument: str) -> str:
    name = str(payload.get("hook_event_name") or argument).replace("-", "").replace("_", "").lower()
    for event in HOOK_EVENTS:
        if name == event.lower():
            return event
    if name in _OTHER_NAMES:
        return _OTHER_NAMES[name]
    raise ValueError(f"There is no hook for {name[:40]!r}. Use one of: {', '.join(HOOK_EVENTS)}.")


class Call:
    """`dialect` is how the host speaks: cursor, gemini, or claude, which Codex shares."""

    def __init__(self, event: str, origin: Origin, payload: dict[str, object], folder: str, dialect: str) -> None:
        self.event = event
        self.origin = origin
        self.payload = payload
        self.folder = folder
        self.dialect = dialect
        self.tool = self.text("tool_name")
        given = payload.get("tool_input")
        self.input = given if isinstance(given, dict) else {}
        self.command = ""
        if self.tool in tool_events.SHELLS:
            self.command = tool_events.command_from_root(self._command_text(), origin.root)
        self.edits = tool_events.is_editor(self.tool)

    @classmethod
    def of(cls, event: str, host: str, payload: dict[str, object], dialect: str = "claude") -> "Call | None":
        """None outside a git work tree."""
        session = payload.get("session_id")
        folder = payload.get("cwd")
        if not (session and isinstance(session, str) and folder and isinstance(folder, str)):
            raise ValueError("A hook's input needs session_id and cwd.")
        folder = real_path(folder)
        root = folder
        while not (common_dir := common_dir_of(root)):
            parent = os.path.dirname(root)
            if parent == root:
                return None
            root = parent
        turn = str(payload.get("turn_id") or "")
        origin = Origin(place_key(common_dir), root, _agent(host, payload), _name(session), _name(turn))
        return cls(event, origin, payload, folder, dialect)

    def text(self, name: str) -> str:
        value = self.payload.get(name)
        return value if isinstance(value, str) else ""

    @property
    def is_subagents(self) -> bool:
        """Codex passes a model's orders to its subagent through the hook for the user's prompts."""
        return bool(self.payload.get("agent_id"))

    @property
    def takes_advice(self) -> bool:
        """Before a command, Cursor and Gemini CLI take only a decision. They take advice with its result."""
        if self.dialect == "claude":
            return self.event == "PreToolUse"
        return self.event.startswith("PostToolUse")

    @property
    def takes_context(self) -> bool:
        """At a start or a prompt. For a subagent, Cursor takes only a decision."""
        if self.event == "SubagentStart":
            return self.dialect == "claude"
        return self.event in ("SessionStart", "UserPromptSubmit")

    @property
    def only_reads(self) -> bool:
        if not self.command:
            return not self.edits
        from weline_py.learning.commands import Command

        return len(self.command) <= _LONGEST_COMMAND and Command(self.command).only_reads

    def edited_paths(self) -> list[str]:
        """From the root. Empty when they are not known."""
        patch = self._command_text() if self.tool == "apply_patch" else ""
        return tool_events.paths_inside(tool_events.paths_named(self.input, patch), self.folder, self.origin.root)

    def from_root(self, path: str) -> str:
        return tool_events.path_from_root(path, self.origin.root)

    def _command_text(self) -> str:
        command = self.input.get("command") or self.input.get("cmd") or ""
        if isinstance(command, str):
            return command
        words = list(map(str, command))
        return tool_events.script_in(words) or " ".join(words)


def calls_in(payload: dict[str, object], event: str, host: str) -> list[Call]:
    """One for each repository that the payload concerns. `event` and `host` are those of the command line."""
    # The payload decides, since Cursor also runs the hooks that were written for Claude Code.
    if "cursor_version" in payload or "workspace_roots" in payload:
        return _cursor_calls(payload, event_named(payload, event), host)
    dialect = "claude"
    if agent_named(host) == "gemini":
        from weline_py.hooks import gemini

        dialect = "gemini"
        payload = gemini.translated(payload)
    call = Call.of(event_named(payload, event), host, payload, dialect)
    return [call] if call else []


def _cursor_calls(payload: dict[str, object], event: str, host: str) -> list[Call]:
    from weline_py.hooks import cursor
    from weline_py.learning.cursor_setup import ignores_claudes_hook

    if agent_named(host) == "claude-code" and ignores_claudes_hook(event):
        return []
    by_root: dict[str, Call] = {}
    for translated in cursor.translated(payload):
        if call := Call.of(event, "cursor", translated, "cursor"):
            by_root.setdefault(call.origin.root, call)
    calls = list(by_root.values())
    return calls if event in _FOR_EVERY_REPOSITORY else calls[:1]


def _name(text: str) -> str:
    return text[:200].encode("utf-8", "replace").decode()


def _agent(host: str, payload: dict[str, object]) -> str:
    if host:
        return agent_named(host)
    transcript = os.path.basename(str(payload.get("transcript_path") or ""))
    if "turn_id" in payload or transcript.startswith("rollout-"):
        return "codex"
    return "claude-code" if transcript else "agent"
