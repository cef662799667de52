"""How well the provider `none` tells stated rules from other prompts, through the real store and gates.

python -m benchmarks.rules benchmarks/data/prompts-*.jsonl [--errors]
"""

import argparse
import json
import tempfile
from pathlib import Path

from weline_py.config.settings import AnalysisSettings, Settings
from weline_py.learning.inbox import Origin
from weline_py.learning.store import open_store
from weline_py.redaction import redact
from weline_py.worker.loop import drain


def validated(prompts: list[str]) -> list[bool]:
    """Each prompt is the whole session of a project of its own."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), analysis=AnalysisSettings(provider="none"))
        for number, prompt in enumerate(prompts):
            origin = Origin(str(number), folder, "codex", "session", "turn")
            origin.post(folder, "user_prompt", "user", 0, redact(prompt))
            origin.post(folder, "stop", "host", 0)
        drain(settings, len(prompts))
        with open_store(settings.data_dir) as store:
            projects = store.column("SELECT project FROM lessons WHERE status = 'validated'")
    return [str(number) in projects for number in range(len(prompts))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--errors", action="store_true", help="list the prompts that it gets wrong")
    options = parser.parse_args()
    for path in options.sets:
        rows = list(map(json.loads, path.read_text("utf-8").splitlines()))
        judged = list(zip(rows, validated([row["prompt"] for row in rows]), strict=True))
        for language in ("en", "zh", "both"):
            chosen = [(row["label"] == "rule", kept) for row, kept in judged if language in ("both", row["language"])]
            right, rules, kept = sum(map(all, chosen)), sum(rule for rule, _ in chosen), sum(one for _, one in chosen)
            print(f"{path.stem} {language}: precision {right}/{kept}, found {right}/{rules}")
        for row, kept in judged if options.errors else ():
            if kept != (row["label"] == "rule"):
                print("  kept wrongly:" if kept else "  missed:", repr(row["prompt"]))


if __name__ == "__main__":
    main()
