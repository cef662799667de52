"""One call of a hook, in the same terms for each host."""

import os

from weline_py.learning.inbox import HOOK_EVENTS, Origin, agent_named, project_key

_SHELLS = ("Bash", "shell", "exec_command", "local_shell")
_EDITORS = ("apply_patch", "Edit", "Write", "MultiEdit", "NotebookEdit")
_OWN_EDITORS = ("__apply_compact_edit", "__apply_edit", "__rollback_edit")
_PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_LONGEST_COMMAND = 4000


def event_named(payload: dict[str, object], argument: str) -> str:
    name = str(payload.get("hook_event_name") or argument).replace("-", "").replace("_", "").lower()
    for event in HOOK_EVENTS:
        if name in (event.lower(), event.lower().removesuffix("submit")):
            return event
    raise ValueError(f"There is no hook for {name[:40]!r}. Use one of: {', '.join(HOOK_EVENTS)}.")


class Call:
    def __init__(self, event: str, origin: Origin, payload: dict[str, object], folder: str) -> None:
        self.event, self.origin, self.payload, self.folder = event, origin, payload, folder
        self.tool, given = self.text("tool_name"), payload.get("tool_input")
        self.input = given if isinstance(given, dict) else {}
        command = self.input.get("command") or self.input.get("cmd") or ""
        self._text = command if isinstance(command, str) else " ".join(map(str, command))
        # The same command in a sibling work tree is then the same text.
        self.command = self._text.replace(f"{origin.root}/", "./").replace(f"{origin.root} ", ". ") * (
            self.tool in _SHELLS
        )
        self.edits = self.tool in _EDITORS or self.tool.endswith(_OWN_EDITORS)

    @classmethod
    def of(cls, event: str, host: str, payload: dict[str, object]) -> "Call | None":
        """None outside a git work tree."""
        session, folder = payload.get("session_id"), payload.get("cwd")
        if not (session and isinstance(session, str) and folder and isinstance(folder, str)):
            raise ValueError("A hook's input needs session_id and cwd.")
        root = folder = os.path.realpath(folder)
        while not (common_dir := _common_dir(root)):
            if root == (root := os.path.dirname(root)):
                return None
        turn = str(payload.get("turn_id") or "")
        origin = Origin(project_key(common_dir), root, _agent(host, payload), _name(session), _name(turn))
        return cls(event, origin, payload, folder)

    def text(self, name: str) -> str:
        value = self.payload.get(name)
        return value if isinstance(value, str) else ""

    @property
    def only_reads(self) -> bool:
        if not self.command:
            return not self.edits
        from weline_py.learning.commands import Command

        return len(self.command) <= _LONGEST_COMMAND and Command(self.command).only_reads

    def edited_paths(self) -> list[str]:
        """From the root. Empty when they are not known."""
        named = [self.input.get("file_path"), self.input.get("notebook_path")]
        lines = self._text.splitlines() if self.tool == "apply_patch" else []
        named += [line.partition(": ")[2].strip() for line in lines if line.startswith(_PATCH_HEADINGS)]
        paths = (self.from_root(os.path.join(self.folder, path)) for path in named if isinstance(path, str))
        return [path for path in paths if path.split("/")[0] != ".."]

    def from_root(self, path: str) -> str:
        relative = os.path.relpath(os.path.realpath(path), self.origin.root)
        return "" if relative == "." else relative


def _name(text: str) -> str:
    return text[:200].encode("utf-8", "replace").decode()


def _agent(host: str, payload: dict[str, object]) -> str:
    if host:
        return agent_named(host)
    transcript = os.path.basename(str(payload.get("transcript_path") or ""))
    return (
        "codex"
        if "turn_id" in payload or transcript.startswith("rollout-")
        else "claude-code"
        if transcript
        else "agent"
    )


def _common_dir(folder: str) -> str:
    """As git finds it, without the cost of starting git."""
    git_dir = f"{folder}/.git"
    if os.path.isfile(git_dir):
        git_dir = os.path.join(folder, _line_of(git_dir).removeprefix("gitdir: "))
    if os.path.isfile(f"{git_dir}/commondir"):
        return os.path.join(git_dir, _line_of(f"{git_dir}/commondir"))
    return git_dir if os.path.lexists(f"{git_dir}/HEAD") else ""


def _line_of(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4096).rstrip(b"\r\n"))
