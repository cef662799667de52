"""Time each hook beside `python -c "import json, sqlite3"`, in a project that has lessons and a skill.

python -m benchmarks.hooks
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.client import git, private_environment
from benchmarks.floors import seconds_of

ROUNDS = 40
_CONFIG = "analysis:\n  provider: none\nscheduler:\n  auto_process_on_stop: false\n"
_SHELL = {"tool_name": "Bash", "tool_input": {"command": "npm install --token abc123def456"}}
_REMINDING = "UserPromptSubmit, with the reminder of the learning profile"
_HOOKS = {
    "PostToolUse, a failed command": ("PostToolUse", _SHELL | {"tool_response": "Error: no token\n" * 2000}),
    "PostToolUse, a patch": ("PostToolUse", {"tool_name": "apply_patch", "tool_input": {"command": "*** Add File: a"}}),
    "PreToolUse, a read": ("PreToolUse", {"tool_name": "Bash", "tool_input": {"command": "rg price | head"}}),
    "PreCompact": ("PreCompact", {}),
    "PreToolUse, with advice": ("PreToolUse", _SHELL),
    "UserPromptSubmit, English": ("UserPromptSubmit", {"prompt": "Add a dependency, and run the tests"}),
    "UserPromptSubmit, Chinese": ("UserPromptSubmit", {"prompt": "加一个依赖，然后跑测试"}),
    _REMINDING: ("UserPromptSubmit", {"prompt": "Add a dependency, and always pin its version"}),
    "SessionStart": ("SessionStart", {}),
    "Stop": ("Stop", {}),
}


def report(home: Path) -> None:
    root, commands = home / "repository", Path(sys.executable).parent
    (skill := root / ".agents/skills/running-tests/SKILL.md").parent.mkdir(parents=True)
    skill.write_text("---\nname: running-tests\ndescription: How to run the tests.\n---\n")
    git(root, "init", "-q")
    (home / ".learning-mcp").mkdir()
    (home / ".learning-mcp/config.yaml").write_text(_CONFIG + "  session_idle_after: 0s\n")
    row = {"payload": {"type": "item_completed", "item": {"id": "call", "exit_code": 1}}}
    (transcript := home / "rollout.jsonl").write_text('{"padding": "x"}\n' * 200_000 + json.dumps(row))

    def run(*command: object, payload: object = None) -> None:
        options = {"cwd": root, "env": private_environment(home), "capture_output": True, "check": True}
        subprocess.run(list(map(str, command)), input=json.dumps(payload).encode(), **options)

    def hook(event: str, fields: dict[str, object], turn: int, *options: str) -> None:
        common = {"session_id": "s", "turn_id": str(turn), "tool_use_id": "call", "transcript_path": str(transcript)}
        payload = common | {"cwd": str(root)} | fields
        run(commands / "learningctl", "hook", event, "--strict", *options, payload=payload)

    rules = ["No, use pnpm here, never npm.", *(f"Never use library{n} in the tests." for n in range(50))]
    hook("UserPromptSubmit", {"prompt": " ".join(rules)}, -1)
    run(commands / "learningd", "drain")
    samples = defaultdict(list)
    for turn in range(ROUNDS):
        for name, (event, fields) in _HOOKS.items():
            samples["floor"].append(seconds_of(run, sys.executable, "-c", "import json, sqlite3"))
            options = []
            if name == _REMINDING:
                options = ["--profile", "learning"]
            samples[name].append(seconds_of(hook, event, fields, turn, *options))
        run(commands / "learningd", "drain")  # So that Stop's worker is not timed with the next hook.
    floor = median(samples.pop("floor"))
    print(f"| Hook | Time | × floor of {floor * 1000:.0f} ms |\n|---|---|---|")
    for name, seconds in samples.items():
        print(f"| {name} | {median(seconds) * 1000:.0f} ms | {median(seconds) / floor:.2f} |")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report(Path(folder).resolve())


if __name__ == "__main__":
    main()
