"""Lessons as the lines that an agent reads."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from weline_py.learning.records import Lesson
from weline_py.words.keywords import keywords
from weline_py.words.markdown import one_line

# A prompt may reverse one of them, and is analysed only after its turn.
LESSONS_HEADING = "## Lessons from earlier sessions, unless the user now says otherwise"
RULES_HEADING = "## Standing rules, from earlier sessions"
# Nearly every task has these, so they make no lesson fit.
COMMON = frozenset(
    keywords(
        "add change code create edit error fail file fix line new project repository run set src update work write "
        "first last pass plain directly right wrong 代码 文件 项目 仓库 修改 添加 运行 修复 错误 失败"
    )
)


def applies_to(lesson: Lesson, paths: Sequence[str]) -> bool:
    def covers(pattern: str, path: str) -> bool:
        folder = pattern.rstrip("/") + "/"
        other = path.rstrip("/") + "/"
        return other.startswith(folder) or folder.startswith(other) or fnmatchcase(path, pattern)

    return not (lesson.paths and paths) or any(covers(pattern, path) for pattern in lesson.paths for path in paths)


def is_for_languages(lesson: Lesson, languages: Sequence[str]) -> bool:
    own = {language.casefold() for language in lesson.languages}
    return not (own and languages) or not own.isdisjoint(languages)


def line_of(lesson: Lesson) -> str:
    limits = {"In": lesson.paths, "Seen on": lesson.environment, "Except": lesson.exceptions}
    parts = [lesson.rule, *(f"{word}: {', '.join(values)}." for word, values in limits.items() if values)]
    return f"- {one_line(' '.join(parts))} [{lesson.id}]"


def section(heading: str, lines: Iterable[tuple[str, str]], room: int) -> tuple[str, list[str]]:
    """As many of the lines as fit in `room` bytes, and their ids."""
    text = f"{heading}\n"
    shown = []
    for subject, line in lines:
        if len(f"{text}{line}\n".encode("utf-8", "replace")) <= room:
            text += f"{line}\n"
            shown.append(subject)
    if not shown:
        return "", []
    return text, shown


def lesson_section(heading: str, lessons: Iterable[Lesson], room: int) -> tuple[str, list[str]]:
    return section(heading, ((lesson.id, line_of(lesson)) for lesson in lessons), room)


def examples_of(lesson: Lesson) -> dict[str, str]:
    """By their label. One that only repeats the rule is left out."""
    examples = {"Do": lesson.positive_example, "Not": lesson.negative_example}
    return {label: one_line(text) for label, text in examples.items() if text and lesson.rule not in text}
