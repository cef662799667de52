"""What a tool is for. "Use pnpm, never npm" fits the task "add a dependency", with which it shares no word."""

from collections.abc import Iterable

from weline_py.words.keywords import keywords

# The tools of a line are rivals: a project picks one.
_TOPICS = {
    "npm pnpm yarn bun": "install dependency package library upgrade",
    "pip poetry uv pipenv conda": "install dependency package library upgrade",
    "composer": "install dependency package library upgrade",
    "maven mvn gradle": "build dependency",
    "pytest unittest": "test",
    "jest vitest mocha": "test",
    "phpunit pest": "test",
    "playwright cypress": "test e2e browser",
    "ruff flake8 pylint": "lint",
    "eslint biome": "lint",
    "mypy pyright": "type lint",
    "prettier gofmt rustfmt": "format",
    "tsc": "build type",
    "webpack vite rollup": "build bundle",
    "tab space": "indent format",
    "rebase": "git branch merge",
    "push": "git commit",
    "alembic flyway": "migration database schema",
    "migration": "database schema column table",
    "sql orm": "database query",
    "docker podman": "container image",
    "axios fetch": "http request api",
    "dayjs moment luxon": "date time",
    "print console": "log debug",
}
# So are the choices of a line here, though they say nothing of a task.
_CHOICES = (
    "single double",
    "chinese english",
    "british american",
    "main master develop dev trunk",
    "absolute relative",
    "named default",
    "camelCase snake_case PascalCase kebab",
    "utc local",
)
_RIVALS = [frozenset(keywords(line)) for line in _CHOICES]
_TABLE = [(frozenset(keywords(tools)), keywords(topics)) for tools, topics in _TOPICS.items()]


def topics_of(terms: Iterable[str]) -> list[str]:
    given = set(terms)
    return list(dict.fromkeys(t for tools, topics in _TABLE if tools & given for t in topics if t not in given))


def are_rivals(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether they differ only in a number, or in which tool or style they pick for one job."""
    own, other = first - second, second - first
    is_one_choice = any(own | other <= choices for choices in _RIVALS) or all(map(str.isdigit, own | other))
    if own and other and first & second and is_one_choice:
        return True
    return any(own & tools and other & tools and own | other <= tools.union(topics) for tools, topics in _TABLE)
