"""Skill recommendations and scans on public skills, and search at scale.

python -m benchmarks.skills FOLDER benchmarks/data/skill-tasks-*.jsonl [--model] [--errors] [--scale REPOSITORY]
python -m benchmarks.skills FOLDER benchmarks/data/skill-tasks-*.jsonl --chats TURNS [--fit] [--model]

FOLDER holds the repositories of benchmarks/data/skill-sources.json. benchmarks.chats.corpus writes TURNS.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.client import Server, git
from benchmarks.floors import seconds_of
from benchmarks.skill_offers import report_offers, write_everyday_words
from weline_py.config import Settings
from weline_py.config.settings import SkillSettings
from weline_py.learning.inbox import place_key
from weline_py.learning.records import WORKER, Lesson
from weline_py.learning.service.context import open_learning
from weline_py.learning.store import lessons
from weline_py.skills import catalogs, embeddings
from weline_py.skills.contents import files_of
from weline_py.skills.frontmatter import read_frontmatter
from weline_py.skills.scanning import scan

SKILLS, LESSONS = 10_000, 50_000


def server_in(root: Path, home: Path) -> Server:
    (home / ".learning-mcp").mkdir(exist_ok=True)
    (home / ".learning-mcp/config.yaml").write_text("server:\n  tool_profile: full\n")
    return Server(root, home)


def recommendations(folder: Path, sets: list[Path], home: Path, *, errors: bool) -> None:
    (home / ".agents").mkdir()
    (home / ".agents/skills").symlink_to(folder)
    git(home, "init", "-q", "repository")
    with server_in(home / "repository", home) as server:
        for path in sets:
            found: Counter[str] = Counter()
            for row in map(json.loads, path.read_text("utf-8").splitlines()):
                names = [skill["name"] for skill in server.data("resolve_skill", task=row["task"])["skills"]]
                is_found = not set(names).isdisjoint(row["skills"])
                found.update(["all", row["language"], *[f"{row['language']} found", "all found"] * is_found])
                found["first"] += bool(names) and names[0] in row["skills"]
                if errors and not is_found:
                    print("  missed:", row["skills"], row["task"], names)
            shares = (f"{name} {found[f'{name} found']}/{found[name]}" for name in ("all", "en", "zh"))
            print(f"{path.stem}: in the first four: {', '.join(shares)}; first {found['first']}")


def scans(folder: Path) -> None:
    verdicts = {path.parent: scan(files_of(path.parent, SkillSettings())) for path in sorted(folder.rglob("SKILL.md"))}
    print(f"Scans of {len(verdicts)} skills:", dict(Counter(verdict.risk for verdict in verdicts.values())))
    for path, verdict in verdicts.items():
        if verdict.risk == "high":
            print(f"  {path.name}: {verdict.lines()[0]}")


def at_scale(folder: Path, source: Path, tasks: list[str], home: Path) -> None:
    """The texts are drawn from the words of the real skills, so that common words stay common."""
    rng, root = random.Random(0), shutil.copytree(source, home / "repository", symlinks=True)
    words = [
        word
        for path in sorted(folder.rglob("SKILL.md"))
        for word in re.findall(r"\w+", read_frontmatter(str(path)).description)
    ]

    def text(count: int) -> str:
        return " ".join(rng.choices(words, k=count))

    for number in range(SKILLS):
        for location in (".agents/skills", "catalog"):
            name = f"{'-'.join(rng.choices(words, k=2))}-{number}"
            (home / location / name).mkdir(parents=True)
            (home / location / name / "SKILL.md").write_text(
                f"---\nname: {name}\ndescription: {text(35)}\n---\n{text(500)}\n"
            )
    with open_learning(Settings(data_dir=home / ".learning-mcp"), WORKER) as learning, learning.store.change():
        catalogs.add(learning, str(home / "catalog"), "")
        for _ in range(LESSONS):
            lessons.save(
                learning.store, Lesson(text(14), project=place_key(f"{root}/.git"), status="validated"), WORKER, ""
            )
    calls = {
        "search_experiences": "query",
        "get_relevant_guidance": "task",
        "resolve_skill": "task",
        "search_skills": "query",
    }
    samples: dict[str, list[float]] = {name: [] for name in ("bundle without lessons", "get_edit_bundle", *calls)}
    (bare_home := home / "bare").mkdir()
    with server_in(root, home) as server, Server(root, bare_home) as bare:
        for one in (server, bare):
            one.wait_for_index()
        for task in tasks:
            samples["bundle without lessons"].append(seconds_of(bare.call, "get_edit_bundle", task=task))
            for tool, argument in (calls | {"get_edit_bundle": "task"}).items():
                samples[tool].append(seconds_of(server.call, tool, **{argument: task}))
    floor = median(samples["bundle without lessons"])
    for name, seconds in samples.items():
        print(f"{name}: {median(seconds) * 1000:.0f} ms, {median(seconds) / floor:.2f} × a warm bundle")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--model", action="store_true", help="download the sentence model, and rank with it")
    parser.add_argument("--errors", action="store_true", help="list the tasks that it misses, and scan nothing")
    parser.add_argument("--scale", type=Path, help="only time searches, beside bundles of this repository")
    parser.add_argument("--chats", type=Path, help="only count the skills that these real prompts are offered")
    parser.add_argument("--fit", action="store_true", help="first write the list of everyday words from the chats")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        if options.model:
            embeddings.install(home / ".learning-mcp", "")
        if options.chats:
            if options.fit:
                write_everyday_words(options.chats)
            return report_offers(options.folder, options.sets, options.chats, home)
        if options.scale:
            rows = map(json.loads, options.sets[0].read_text("utf-8").splitlines())
            return at_scale(
                options.folder, options.scale, [row["task"] for row in rows if row["language"] == "en"], home
            )
        recommendations(options.folder, options.sets, home, errors=options.errors)
        return None if options.errors else scans(options.folder)


if __name__ == "__main__":
    main()
