"""With a handful of skills installed: how many real prompts are offered one, and how many tasks get the right one."""

import hashlib
import json
import textwrap
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from weline_py.config import Settings
from weline_py.learning.records import WORKER
from weline_py.learning.service.context import Learning, open_learning
from weline_py.skills.frontmatter import read_frontmatter
from weline_py.skills.library import open_library
from weline_py.skills.locations import SkillLocation
from weline_py.skills.matching import EVERYDAY_FILE
from weline_py.skills.recommending import MOST, not_installed, recommend
from weline_py.words.keywords import keywords

HANDFUL = ("docx", "pdf", "pptx", "xlsx", "frontend-design", "webapp-testing", "mcp-builder", "skill-creator")
_WAYS = ("resolve_skill", "search_skills", "prompts and bundles")
_EVERYDAY_IN = 4
_EVERYDAY_HEADING = f"""\
# The stems that people typed to coding agents in at least {_EVERYDAY_IN} repositories.
# `python -m benchmarks.skills --chats TURNS --fit` writes this file."""


def report_offers(folder: Path, sets: list[Path], chats: Path, home: Path) -> None:
    folders = {
        read_frontmatter(str(path)).name: str(path.parent) for path in sorted(folder.rglob("SKILL.md"), reverse=True)
    }
    handful = [folders[name] for name in HANDFUL]
    with open_learning(Settings(data_dir=home / ".learning-mcp"), WORKER) as learning:
        turns = _rows(chats)
        for title, is_fitted in (("in the repositories used for fitting", True), ("in the others", False)):
            prompts = [turn["text"] for turn in turns if _is_for_fitting(turn["repo"]) == is_fitted]
            offered = Counter(way for offers in _offers(learning, handful, prompts) for way in _WAYS if offers[way])
            _report(f"Real prompts that get a skill, {title}", offered, len(prompts))
        for path in sets:
            tasks = _rows(path)
            found: Counter[str] = Counter()
            for row in tasks:
                right = row["skills"][0]
                (offers,) = _offers(learning, [*handful, folders[right]], [row["task"]])
                found.update(way for way in _WAYS if right in offers[way])
            _report(f"{path.stem}, tasks that get their skill", found, len(tasks))


def write_everyday_words(chats: Path) -> None:
    """Only a prompt's start counts, since what follows is often pasted."""
    repositories = defaultdict(set)
    for turn in _rows(chats):
        if _is_for_fitting(turn["repo"]):
            for term in keywords(turn["text"][:300]):
                repositories[term].add(turn["repo"])
    words = [term for term, found in repositories.items() if len(found) >= _EVERYDAY_IN and term.isascii()]
    lines = textwrap.wrap(" ".join(sorted(word for word in words if len(word) > 1 and not word.isdigit())), 120)
    Path(EVERYDAY_FILE).write_text("\n".join([_EVERYDAY_HEADING, *lines]) + "\n", "utf-8")


def _is_for_fitting(repository: str) -> bool:
    return hashlib.sha256(repository.encode()).digest()[0] % 2 == 0


def _offers(learning: Learning, folders: list[str], tasks: list[str]) -> list[dict[str, list[str]]]:
    """For each task, the names that each way offers. To a search, the skills are a catalog's."""
    locations = [SkillLocation(folder, "catalog") for folder in dict.fromkeys(folders)]
    with open_library(learning.settings.data_dir, locations) as library:
        return [
            {
                "resolve_skill": [one.skill.name for one in recommend(learning, library, task, MOST)],
                "search_skills": [skill.name for skill in not_installed(learning, library, task, MOST)],
                "prompts and bundles": [skill.name for skill in library.fitting(task, 3)],
            }
            for task in tasks
        ]


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _report(title: str, counts: Counter[str], total: int) -> None:
    shares = (f"{way} {counts[way]} ({counts[way] / total:.1%})" for way in _WAYS)
    print(f"{title}, of {total}: {', '.join(shares)}")
