"""Turn `paths`, `kinds` and `module` into the files that a call may show."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from weline_py.errors import WelineError
from weline_py.index import Index
from weline_py.retrieval.places import END, listed
from weline_py.retrieval.request import BundleRequest
from weline_py.workspace.modules import module_of
from weline_py.workspace.policy import pattern_matcher
from weline_py.workspace.roles import kind_of

_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9}(?:-L?\d{0,9})?(?:, ?\d{1,9}(?:-\d{0,9})?)*)(?::\d+)?", re.DOTALL)
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_PATTERNS = 64
_MOST_UNINDEXED = 5000


@dataclass
class NamedPaths:
    """`paths`, sorted by what each turned out to be. Needs no index."""

    files: list[str] = field(default_factory=list)
    ranges: list[tuple[str, int, int]] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # Globs, and names that are not paths from the root.

    @property
    def single_files(self) -> list[str]:
        return list(dict.fromkeys([*self.files, *(path for path, _, _ in self.ranges)]))


@dataclass(frozen=True)
class Scope:
    within: frozenset[str] | None  # The files that `paths` covers; None without `paths`.
    passes: Callable[[str], bool] | None  # `kinds` and `module`.
    remarks: list[str]

    def narrows(self) -> bool:
        return self.within is not None or self.passes is not None

    def allows(self, path: str) -> bool:
        return (self.within is None or path in self.within) and self.keeps(path)

    def keeps(self, path: str) -> bool:
        return self.passes is None or self.passes(path)


def sort_paths(index: Index, spellings: tuple[str, ...]) -> NamedPaths:
    named = NamedPaths()
    for spelling in spellings:
        _sort_one(index, spelling, named)
    return named


def _sort_one(index: Index, spelling: str, named: NamedPaths) -> None:
    root = index.workspace.root
    if not os.path.lexists(root / spelling) and (lines := _LINES.fullmatch(spelling)):
        path = index.policy.readable(lines[1])
        if os.path.isfile(root / path):
            named.ranges += [(path, *_line_range(part, spelling)) for part in lines[2].replace("L", "").split(",")]
            return
    path = index.policy.readable(spelling)
    if os.path.isdir(root / path):
        named.folders.append(path)
    else:
        (named.files if os.path.isfile(root / path) else named.others).append(path)


def _line_range(text: str, spelling: str) -> tuple[int, int]:
    first, dash, last = text.partition("-")
    span = max(1, int(first)), int(last) if last else END if dash else max(1, int(first))
    if span[0] > span[1]:
        raise WelineError("VALIDATION_FAILED", f"paths: {spelling} ends before it starts. Write file:FIRST-LAST.")
    return span


def resolve_scope(index: Index, request: BundleRequest, named: NamedPaths) -> Scope:
    """A bare name or a path's tail that fits exactly one file is moved to `named.files`."""
    passes = _filter(index, request)
    if not request.paths:
        return Scope(None, passes, [])
    everything = index.paths() if named.folders or named.others else ()
    within: set[str] = set()
    remarks: list[str] = []
    for folder in named.folders:
        inside = [path for path in everything if not folder or path.startswith(folder + "/")]
        within.update(inside := inside or _unindexed_files(index, folder, remarks))
        if not inside:
            remarks.append(f"{folder}/ has no file that can be shown.")
    exclusions = [spelling[1:] for spelling in named.others if spelling.startswith("!")]
    if len(exclusions) == len(request.paths):
        within.update(everything)
    for spelling in (spelling for spelling in named.others if not spelling.startswith("!")):
        lines = _LINES.fullmatch(spelling)
        pattern = lines[1] if lines else spelling
        is_glob = any(sign in pattern for sign in "*?[{")
        namesakes = [path for path in everything if path.endswith("/" + pattern)]
        found = namesakes or [path for path in everything if f"/{pattern}/" in path]
        found = found or (_matching(index, pattern, everything, remarks) if is_glob else [])
        if lines or len(namesakes) == 1:
            for path in found:
                _sort_one(index, path + spelling.removeprefix(pattern), named)
        within.update(found)
        if not found:
            remarks.append(f"No file matches {spelling}.{'' if is_glob else _suggestion(pattern, list(everything))}")
    for matches in map(_glob, exclusions):
        within = {path for path in within if not matches(path)}
    within.update(named.single_files)
    if not within and not request.symbols:
        raise WelineError("NOT_FOUND", " ".join(remarks) + " Correct `paths`, or leave it out and give a `task`.")
    return Scope(frozenset(within), passes, remarks)


def _unindexed_files(index: Index, folder: str, remarks: list[str]) -> list[str]:
    """An ignored or vendored folder is read from the disk when it is named."""
    found = index.policy.files_under(folder, _MOST_UNINDEXED + 1)
    if len(found) > _MOST_UNINDEXED:
        raise WelineError("VALIDATION_FAILED", f"paths: {folder}/ is not indexed, and is large. Name a folder in it.")
    if found:
        remarks.append(f"{folder}/ is not indexed: it is read and searched, but a `task` finds nothing in it.")
    return found


def _matching(index: Index, pattern: str, everything: Collection[str], remarks: list[str]) -> list[str]:
    """Folders that exist are taken to the letter, such as `app/[slug]`."""
    segments = pattern.split("/")
    depth = max(n for n in range(len(segments)) if os.path.isdir(index.workspace.root.joinpath(*segments[:n])))
    folder = "/".join(segments[:depth])
    matches = _glob("/".join([*(re.sub(r"([][*?!#])", r"\\\1", name) for name in segments[:depth]), *segments[depth:]]))
    if folder and not any(path.startswith(folder + "/") for path in everything):
        everything = _unindexed_files(index, folder, remarks)
    return list(filter(matches, everything))


def _glob(pattern: str) -> Callable[[str], bool]:
    patterns = [pattern]
    while len(patterns) < _MOST_PATTERNS and (at := next((p for p in patterns if _BRACES.search(p)), None)):
        patterns.remove(at)
        before, choices, after = _BRACES.split(at, maxsplit=1)
        patterns += [before + choice + after for choice in choices.split(",")]
    try:
        return pattern_matcher(tuple(patterns))
    except (ValueError, re.error) as error:
        raise WelineError(
            "VALIDATION_FAILED", f"paths: {pattern} is not a glob. Write one like src/**/*.py."
        ) from error


def _suggestion(path: str, paths: list[str]) -> str:
    from rapidfuzz import fuzz, process

    name = path.rpartition("/")[2]
    near = process.extract(name, [p.rpartition("/")[2] for p in paths], scorer=fuzz.ratio, score_cutoff=80, limit=50)
    best = sorted(near, key=lambda hit: (-hit[1], -fuzz.ratio(path, paths[hit[2]])))[:3]
    return f" Nearest: {', '.join(paths[at] for _, _, at in best)}." if best else ""


def _filter(index: Index, request: BundleRequest) -> Callable[[str], bool] | None:
    if not request.kinds and not request.module:
        return None
    folders = _module_folders(index, request.module) if request.module else ("",)
    return lambda path: path.startswith(folders) and (not request.kinds or kind_of(path) in request.kinds)


def _module_folders(index: Index, wanted: str) -> tuple[str, ...]:
    folders = {path.rpartition("/")[0] for path in index.paths()}
    modules = {module_of(f"{folder}/_", index.has) for folder in folders if folder}
    name = wanted.strip("/").casefold()
    found = {module.folder for module in modules if name in (module.name.casefold(), module.folder.casefold())}
    if not found:
        # `django.db` and `Illuminate\Cache` name folders too.
        segments = "/".join(map(re.escape, re.split(r"[./:\\]+", name)))
        tail = re.compile(rf".*?(?:^|/){segments}/")
        found = {folder[: hit.end() - 1] for folder in folders if (hit := tail.match(folder.casefold() + "/"))}
    if not found:
        known = listed(sorted({module.name for module in modules}), 30) or "none"
        raise WelineError("NOT_FOUND", f"module: there is no {wanted}. Leave it out, or name one of: {known}.")
    return tuple(folder + "/" for folder in found)
