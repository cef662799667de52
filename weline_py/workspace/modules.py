"""Which module a file belongs to, by manifests and folder names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

MANIFESTS = (
    "package.json",
    "composer.json",
    "pyproject.toml",
    "setup.py",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Package.swift",
    "Gemfile",
)
_VENDOR_MODULE = re.compile(r"(?:.*/)?app/code/([^/]+)/([^/]+)(?=/)")
_CONTAINERS = frozenset({"src", "lib", "app", "apps", "pkg", "packages", "modules", "internal", "crates", "Sources"})


@dataclass(frozen=True, slots=True)
class Module:
    name: str
    folder: str  # "" for the files at the root.

    @property
    def title(self) -> str:
        return self.name or "repository"


def module_of(path: str, exists: Callable[[str], bool]) -> Module:
    """The nearest folder below the root with a manifest; without one, the first folder that is more than a shelf."""
    if match := _VENDOR_MODULE.match(path):
        return Module(f"{match[1]}_{match[2]}", match[0])
    folders = path.split("/")[:-1]
    for depth in range(len(folders), 0, -1):
        folder = "/".join(folders[:depth])
        if any(exists(f"{folder}/{manifest}") for manifest in MANIFESTS):
            return Module(folders[depth - 1], folder)
    depth = next((n for n, name in enumerate(folders, 1) if name not in _CONTAINERS), len(folders))
    return Module(folders[depth - 1], "/".join(folders[:depth])) if folders else Module("", "")
