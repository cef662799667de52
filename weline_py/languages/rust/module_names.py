"""How a Rust file names a module: from `crate`, `self` or `super`, or from another crate's name."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from weline_py.languages.naming import (
    NamingProject,
    UnnameableError,
    folder_of,
    is_within,
    join,
    name_of,
    nearest,
    parts_below,
    text_of,
)

_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_KEYWORDS = frozenset(
    [
        "abstract",
        "as",
        "async",
        "await",
        "become",
        "box",
        "break",
        "const",
        "continue",
        "crate",
        "do",
        "dyn",
        "else",
        "enum",
        "extern",
        "false",
        "final",
        "fn",
        "for",
        "if",
        "impl",
        "in",
        "let",
        "loop",
        "macro",
        "match",
        "mod",
        "move",
        "mut",
        "override",
        "priv",
        "pub",
        "ref",
        "return",
        "self",
        "Self",
        "static",
        "struct",
        "super",
        "trait",
        "true",
        "try",
        "type",
        "typeof",
        "unsafe",
        "unsized",
        "use",
        "virtual",
        "where",
        "while",
        "yield",
    ]
)


@dataclass(frozen=True)
class ModulePlace:
    """A module, by its crate's root file and its path from there."""

    root: str
    path: tuple[str, ...] = ()


def module_name(project: NamingProject, importer: str, target: str, like: str = "") -> str:
    """The path in a `use` at the top level of the importer."""
    here = place_of(project, importer)
    there = place_of(project, target)
    if here.root == there.root:
        return "::".join(path_between(here.path, there.path, like.partition("::")[0]))
    if name := library_name(project, there.root):
        return "::".join([name, *there.path])
    raise UnnameableError(f"{target} is part of the program {there.root}, which {importer} cannot import.")


def path_between(here: Sequence[str], there: Sequence[str], first: str = "") -> list[str]:
    """A path that starts as another did, with `self` or `super`, if one step is enough; else from `crate`."""
    if first in ("self", "super"):
        if tuple(there[: len(here)]) == tuple(here):
            return ["self", *there[len(here) :]]
        if tuple(there[: len(here) - 1]) == tuple(here[:-1]):
            return ["super", *there[len(here) - 1 :]]
    return ["crate", *there]


def place_of(project: NamingProject, path: str) -> ModulePlace:
    """A file's module, judged by its path alone, so that the file need not exist. `#[path]` is not followed."""
    roots = crate_roots(project, path)
    if path in roots:
        return ModulePlace(path)
    around = [root for root in roots if is_within(path, folder_of(root)) and name_of(root) != "build.rs"]
    if not around:
        raise UnnameableError(f"{path} is in no crate's folder. Choose a path beside or below a lib.rs or main.rs.")
    folder = max(map(folder_of, around), key=len)
    parts = module_parts(path, folder)
    around = [root for root in around if folder_of(root) == folder]
    if parts:
        declaration = re.compile(rf"\bmod\s+{re.escape(parts[0])}\b")
        for root in around:
            if declaration.search(text_of(project, root)):
                return ModulePlace(root, parts)
    return ModulePlace(around[0], parts)


def module_parts(path: str, root_folder: str) -> tuple[str, ...]:
    parts = parts_below(path.removesuffix(".rs").removesuffix("/mod"), root_folder)
    for part in parts:
        if not part.isidentifier() or part in _KEYWORDS:
            raise UnnameableError(f"`{part}` cannot be the name of a Rust module. Choose another path.")
    return tuple(parts)


def crate_roots(project: NamingProject, path: str) -> list[str]:
    """The root files of the crates in the package that holds a path, with its library first."""
    manifest = nearest(project, path, "Cargo.toml")
    if manifest is None:
        return list(filter(None, (nearest(project, path, "lib.rs"), nearest(project, path, "main.rs"))))
    base = folder_of(manifest)
    content = manifest_of(project, manifest)
    roots = [_library_root(manifest, content), join(base, "src/main.rs"), join(base, "build.rs")]
    for kind in ("bin", "test", "example", "bench"):
        targets = content.get(kind)
        if not isinstance(targets, list):
            continue
        for target in targets:
            if isinstance(target, dict) and "path" in target:
                roots.append(join(base, str(target["path"])))
    for name in _TARGET_FOLDERS:
        folder = join(base, name)
        roots += [file for file in project.files_in(folder) if file.endswith(".rs")]
        roots += [file for file in project.files_named("main.rs") if folder_of(folder_of(file)) == folder]
    return list(filter(project.has, dict.fromkeys(roots)))


def library_name(project: NamingProject, root: str) -> str | None:
    """What other crates call the one with this root file. None for a program."""
    manifest = nearest(project, root, "Cargo.toml")
    content = manifest_of(project, manifest) if manifest else {}
    if manifest is None or root != _library_root(manifest, content):
        return None
    name = table(content, "lib").get("name") or table(content, "package").get("name")
    return str(name).replace("-", "_") if name else None


def manifest_of(project: NamingProject, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text_of(project, path))
    except ValueError:
        return {}


def is_2015(project: NamingProject, path: str) -> bool:
    manifest = nearest(project, path, "Cargo.toml")
    if not manifest:
        return False
    package = table(manifest_of(project, manifest), "package")
    return bool(package.get("edition", "2015") == "2015")


def table(content: dict[str, Any], key: str) -> dict[str, Any]:
    value = content.get(key)
    return value if isinstance(value, dict) else {}


def _library_root(manifest: str, content: dict[str, Any]) -> str:
    return join(folder_of(manifest), str(table(content, "lib").get("path", "src/lib.rs")))
