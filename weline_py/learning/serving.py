"""Choose the lessons that an agent is offered unasked, and word them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from weline_py.learning.records import SERVED, Lesson
from weline_py.learning.search import Filter, Hit, search, with_terms
from weline_py.learning.store import Store
from weline_py.words.keywords import keywords
from weline_py.words.markdown import one_line

LESSONS_HEADING = "## Lessons from earlier sessions"
RULES_HEADING = "## Standing rules, from earlier sessions"
# Nearly every task has these, so they make no lesson fit.
COMMON = frozenset(
    keywords(
        "add change code create edit error fail file fix line new project repository run set src update work write "
        "first last pass plain directly right wrong 代码 文件 项目 仓库 修改 添加 运行 修复 错误 失败"
    )
)
_MOST_STANDING = 30


def offered(project: str, minimum_status: str = "validated", kinds: Sequence[str] = ()) -> Filter:
    statuses = SERVED[list(map(str, SERVED)).index(minimum_status) :]
    return Filter(project, statuses=statuses, layers=["core"], kinds=kinds, unexpired=True)


def fitting(store: Store, wanted: Filter, task: str, paths: Sequence[str], limit: int) -> list[Hit]:
    """Those with a verified reuse come first. A lesson for other paths than the known ones does not fit."""
    terms = [term for term in keywords(" ".join([task[:20_000], *paths[:20]])) if term not in COMMON]
    hits = [hit for hit in with_terms(store, terms, wanted, 4 * limit) if applies_to(hit.lesson, paths)]
    return sorted(hits, key=lambda hit: not hit.reuses)[:limit]


def standing(store: Store, project: str, minimum_status: str) -> list[Hit]:
    """The rules that hold for every task, but for those that a host reads in AGENTS.md or CLAUDE.md anyway."""
    rules = search(store, "", offered(project, minimum_status, ["project_rule", "global_rule"]), _MOST_STANDING)
    return [hit for hit in rules if not hit.lesson.known_in.startswith(("AGENTS.md", "CLAUDE.md"))]


def applies_to(lesson: Lesson, paths: Sequence[str]) -> bool:
    def covers(pattern: str, path: str) -> bool:
        folder, other = pattern.rstrip("/") + "/", path.rstrip("/") + "/"
        return other.startswith(folder) or folder.startswith(other) or fnmatchcase(path, pattern)

    return not (lesson.paths and paths) or any(covers(pattern, path) for pattern in lesson.paths for path in paths)


def line_of(lesson: Lesson) -> str:
    limits = {"In": lesson.paths, "Seen on": lesson.environment, "Except": lesson.exceptions}
    parts = [lesson.rule, *(f"{word}: {', '.join(values)}." for word, values in limits.items() if values)]
    return f"- {one_line(' '.join(parts))} [{lesson.id}]"


def section(heading: str, lines: Iterable[tuple[str, str]], room: int) -> tuple[str, list[str]]:
    """As many of the lines as fit in `room` bytes, and their ids."""
    text, shown = f"{heading}\n", []
    for subject, line in lines:
        if len(f"{text}{line}\n".encode("utf-8", "replace")) <= room:
            text += f"{line}\n"
            shown.append(subject)
    return text if shown else "", shown


def lesson_section(heading: str, hits: Iterable[Hit], room: int) -> tuple[str, list[str]]:
    return section(heading, ((hit.lesson.id, line_of(hit.lesson)) for hit in hits), room)
