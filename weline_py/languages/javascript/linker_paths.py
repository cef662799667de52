"""From a JavaScript module specifier to a file: relative paths, `tsconfig.json` and the packages of a workspace."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from weline_py.languages.common.files import Files, join
from weline_py.languages.naming import folders_above

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte")
_ENDINGS = ("", *_EXTENSIONS, *(f"/index{extension}" for extension in _EXTENSIONS))
_COMPILED = re.compile(r"\.[cm]?jsx?$")
_NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/|,(?=(?:\s|//[^\n]*\n)*+[}\]])', re.DOTALL)
_MAX_EXTENDS = 5


class ModulePaths:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._aliases: dict[str, list[tuple[str, str]]] = {}
        self._resolved: dict[tuple[str, str], str | None] = {}

    def resolve(self, path: str, specifier: str) -> str | None:
        key = (path.rpartition("/")[0], specifier)
        if key not in self._resolved:
            stems = self._candidates(path, specifier.partition("?")[0])
            found = filter(None, map(self._file, stems))
            self._resolved[key] = next(found, None)
        return self._resolved[key]

    def is_dependency(self, path: str, specifier: str) -> bool:
        """Whether a specifier names a package from elsewhere, and not an alias that a bundler sets up."""
        package = _package_of(specifier)
        if specifier.startswith("node:") or package in self._packages:
            return package not in self._packages
        manifests = (self._json(join(folder, "package.json")) for folder in folders_above(path))
        listed = (_table(manifest, key) for manifest in manifests for key in manifest if key.endswith("ependencies"))
        return any(package in names for names in listed) or (package.isalpha() and package not in self._folder_names)

    def _candidates(self, path: str, specifier: str) -> Iterator[str]:
        if specifier.startswith("."):
            yield join(path, "..", specifier)
            return
        configs = (join(folder, name) for folder in folders_above(path) for name in ("tsconfig.json", "jsconfig.json"))
        for config in filter(self._files.has, configs):
            for pattern, target in self._aliases_of(config):
                head, star, tail = pattern.partition("*")
                if specifier == pattern or (star and specifier.startswith(head) and specifier.endswith(tail)):
                    yield target.replace("*", specifier[len(head) :].removesuffix(tail))
        package = _package_of(specifier)
        if (folder := self._packages.get(package)) is not None:
            inner = specifier[len(package) :].lstrip("/")
            main = self._json(join(folder, "package.json")).get("main")
            yield from (join(folder, "src", inner), join(folder, inner or (main if isinstance(main, str) else "")))
        elif specifier.startswith(("@/", "~/")):
            roots = (folder for folder in folders_above(path) if self._files.has(join(folder, "package.json")))
            yield join(next(roots, ""), "src", specifier[2:])

    def _file(self, stem: str) -> str | None:
        paths = [(stem + ending).lstrip("/") for ending in _ENDINGS]
        if _COMPILED.search(stem):
            paths += [_COMPILED.sub(extension, stem) for extension in _EXTENSIONS]
        return next(filter(self._files.has, paths), None)

    def _aliases_of(self, config: str, depth: int = 0) -> list[tuple[str, str]]:
        """Each pattern with its target, the most specific first."""
        if config not in self._aliases:
            content = self._json(config)
            options = _table(content, "compilerOptions")
            parent = content.get("extends")
            base = join(config, "..", str(options.get("baseUrl", "")))
            paths = sorted(_table(options, "paths").items(), key=lambda item: -len(item[0].partition("*")[0]))
            aliases = [
                (key, join(base, str(to))) for key, targets in paths if isinstance(targets, list) for to in targets
            ]
            if "baseUrl" in options:
                aliases.append(("*", join(base, "*")))
            if isinstance(parent, str) and depth < _MAX_EXTENDS:
                aliases += self._aliases_of(join(config, "..", parent.removesuffix(".json") + ".json"), depth + 1)
            self._aliases[config] = aliases
        return self._aliases[config]

    @cached_property
    def _packages(self) -> dict[str, str]:
        manifests = self._files.paths_named("package.json")
        return {str(self._json(path).get("name")): path.rpartition("/")[0] for path in reversed(manifests)}

    @cached_property
    def _folder_names(self) -> set[str]:
        return {folder.rpartition("/")[2] for folder in self._files.folders}

    def _json(self, path: str) -> dict[str, Any]:
        """These files may have comments and trailing commas. A broken one configures nothing."""
        text = self._files.content(path).decode("utf-8-sig", "replace")
        try:
            content = json.loads(_NOT_JSON.sub(lambda match: match[1] or "", text))
        except (ValueError, RecursionError):
            return {}
        return content if isinstance(content, dict) else {}


def _table(content: dict[str, Any], key: str) -> dict[str, Any]:
    value = content.get(key)
    return value if isinstance(value, dict) else {}


def _package_of(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
