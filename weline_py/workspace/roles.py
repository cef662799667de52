"""What a file is for, by the conventions that most projects share."""

import re
from functools import lru_cache
from typing import Literal, get_args

FileKind = Literal["code", "test", "doc", "config", "skill", "rule"]
KINDS: tuple[FileKind, ...] = get_args(FileKind)

_TEST = re.compile(
    r"(?i:(?:^|/)(?:tests?|__tests?__|specs?|testdata|test[-_]\w+|\w+[-_]tests?|__mocks__|__snapshots__|e2e)/)"
    r"|(?:^|/)\w+(?:Test|\.Test)s?/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:tests?|spec|test-d)\.\w+$|[a-z0-9]Tests?\.\w+$"
)
_RULE = re.compile(r"(?:^|/)(?:(?:AGENTS|CLAUDE|GEMINI)\.md|\.cursorrules|copilot-instructions\.md|\.cursor/rules/.*)$")
_DOC = re.compile(
    r"\.(?:md|markdown|mdx|rst|adoc)$|(?:^|/)(?:docs?|documentation)/.*\.txt$"
    r"|(?:^|/)(?:readme|changelog|changes|news|license|contributing|authors|install)(?:\.txt)?$",
    re.IGNORECASE,
)
_CONFIG = re.compile(
    r"\.(?:jsonc?|json5|ya?ml|toml|ini|cfg|conf|xml|properties|gradle(?:\.kts)?|cmake|neon|dist|csproj|gemspec|tf)$"
    r"|(?:^|/)(?:\.[^/]+|[\w.]*Dockerfile[\w.]*|Makefile|Gemfile|CMakeLists\.txt|go\.mod|MANIFEST\.in"
    r"|(?:requirements|constraints)[\w.-]*\.txt|[\w.-]+\.config\.[cm]?[jt]s)$"
)
_AUXILIARY = re.compile(
    r"(?:^|/)(?:[\w-]*(?:example|sample|demo|bench|fixture|playground|fuzz)[\w-]*|docs?|scripts|contrib|deps)/",
    re.IGNORECASE,
)
_TRANSLATION = re.compile(
    r"(?:^|/)(?:locales?|i18n|l10n|langs?|languages|translations?|messages|values[\w-]*|\w+\.lproj)/"
    r".*\.(?:json5?|ya?ml|po|xlf|xliff|xml|properties|arb|ftl|toml|strings|resx|csv)$"
    r"|(?:^|/)(?:locales?|i18n|l10n|langs?|translations?)/(?:.*/)?[a-z]{2}(?:[-_][a-z]{2,4})?(?:/[\w.-]+)?\.(?:php|[jt]s)$"
    r"|(?:^|/)(?:messages|strings)[\w.-]*\.(?:properties|xlf|resx)$|\.po$",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"(?:^|[/._-])(?:en|english|default|base|values)(?:[-_](?:us|gb))?[/.]", re.IGNORECASE)
_CHANGELOG = re.compile(r"(?:^|/)(?:change[-_]?logs?|changes|news|history|release[-_]?notes?|releases)[/.]", re.I)
_ROLES = {
    role: re.compile(pattern, re.IGNORECASE)
    for role, pattern in {
        "migration": r"(?:^|/)migrat(?:e|ions?)/",
        "view": r"(?:^|/)(?:views?|templates?|components|pages|layouts?|widgets)/"
        r"|\.(?:vue|svelte|[jt]sx|p?html|s?css)$",
        "entry point": r"(?:^|/)(?:controllers?|commands?|handlers?|routes?|cmd|bin|cli|console|api)/"
        r"|(?:controller|handler|command|/(?:__)?main(?:__)?|/(?:cli|app|server|views|urls|routes))\.\w+$",
        "contract": r"(?:^|/)(?:contracts?|interfaces?|include)/|(?:interface|contract|/types)\.\w+$"
        r"|\.(?:h|hpp|pyi|proto|d\.ts)$",
        "model": r"(?:^|/)(?:models?|entit(?:y|ies)|schemas?)(?:/|\.\w+$)|(?:model|entity)\.\w+$",
        "service": r"(?:^|/)(?:services?|providers?|repositories)/|(?:service|provider|manager|repository)\.\w+$",
        "config": r"(?:^|/)(?:config|conf|etc|settings)(?:/|\.\w+$)",
    }.items()
}


@lru_cache(maxsize=1 << 16)
def kind_of(path: str) -> FileKind:
    if path.rpartition("/")[2] == "SKILL.md":
        return "skill"
    if _RULE.search(path):
        return "rule"
    if _TEST.search(path):
        return "test"
    if _DOC.search(path):
        return "doc"
    return "config" if _CONFIG.search(path) else "code"


@lru_cache(maxsize=1 << 16)
def is_test(path: str) -> bool:
    return kind_of(path) == "test"


@lru_cache(maxsize=1 << 14)
def is_auxiliary(path: str) -> bool:
    """Code that is not the product itself: examples, benchmarks, scripts."""
    return bool(_AUXILIARY.search(path))


@lru_cache(maxsize=1 << 14)
def is_translation(path: str) -> bool:
    return bool(_TRANSLATION.search(path))


def translation_rank(path: str) -> int:
    """0 for the one that the others are most likely made from."""
    return 0 if _ENGLISH.search(path) else 1


def is_changelog(path: str) -> bool:
    return kind_of(path) == "doc" and bool(_CHANGELOG.search(path))


def role_of(path: str) -> str:
    """A finer name for a file of code; for any other file, its kind."""
    if (kind := kind_of(path)) != "code":
        return kind
    if is_auxiliary(path):
        return "example or script"
    return next((role for role, pattern in _ROLES.items() if pattern.search(f"/{path}")), "code")
