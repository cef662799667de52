"""A learned skill as text. Every rule and example comes from the records."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from weline_py.learning.records import Lesson
from weline_py.learning.serving import one_line
from weline_py.skills.grouping import Group

MARKER = "<!-- weline:mcp-learning-skill:auto-generated -->"


@dataclass(frozen=True)
class LearnedSkill:
    name: str
    group: Group
    lessons: Sequence[Lesson]
    module: str = ""

    @property
    def description(self) -> str:
        rules = " ".join(lesson.heading.rstrip(".") + "." for lesson in self.lessons)
        return self.group.description or one_line(f"Read this when {self.group.triggers[0]}. {rules}")[:500]

    def text(self) -> str:
        # A JSON string is a YAML scalar, whatever it holds.
        name, description = (json.dumps(value, ensure_ascii=False) for value in (self.name, self.description))
        parts = [
            f"---\nname: {name}\ndescription: {description}\n---\n{MARKER}",
            f"## Purpose\n\nWhat earlier sessions proved about {prose(', '.join(self.group.triggers))}.",
            "## Learned Rules",
            *(_rule(number, lesson) for number, lesson in enumerate(self.lessons, 1)),
            "## Boundaries\n\nThe user's words and AGENTS.md outrank these rules. `learningctl memory` explains\n"
            "and deletes them. Once you change this file, Weline leaves it alone.",
        ]
        return "\n\n".join(parts) + "\n"


def prose(text: str) -> str:
    """On one line, and with no HTML or link outside its code spans."""
    pieces = re.split(r"(`[^`]+`)", one_line(text).replace("<!--", "<! --"))
    return "".join(piece if n % 2 else re.sub(r"([\\<\[`])", r"\\\1", piece) for n, piece in enumerate(pieces))


def _rule(number: int, lesson: Lesson) -> str:
    facts = {
        "Paths": ", ".join(lesson.paths),
        "Surface": lesson.surface,
        "Environment": ", ".join(lesson.environment),
        "Exceptions": "; ".join(lesson.exceptions),
        "Record": f"{lesson.id}, {lesson.kind}",
    }
    lines = [
        f"### {number}. {prose(lesson.rule)}\n",
        f"- Positive example: {_code(lesson.positive_example)}",
        f"- Negative example: {_code(lesson.negative_example)}",
        *(f"- {name}: {prose(value)}" for name, value in facts.items() if value),
    ]
    return "\n".join(lines)


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {one_line(text)} {fence}" if "`" in text else f"`{one_line(text)}`"
