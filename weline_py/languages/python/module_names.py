"""How one Python file names another: by a dotted path from a folder on `sys.path`, or with leading dots."""

import keyword
import re

from weline_py.languages.naming import (
    NamingProject,
    UnnameableError,
    folder_of,
    folders_above,
    is_within,
    join,
    name_of,
    nearest,
    parts_below,
    relative,
    text_of,
)

ENDINGS = ("/__init__.py", "/__init__.pyi", ".py", ".pyi")
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_FROM = re.compile(r"^[ \t]*from[ \t]+([\w.]+)[ \t]+import\b", re.MULTILINE)


def module_name(project: NamingProject, importer: str, target: str, like: str = "") -> str:
    """What follows `from`."""
    absolute = dotted(module_path(target), root_of(project, target, importer))
    is_relative = like.startswith(".")
    if not like:
        is_relative = _prefers_relative(project, importer, absolute.partition(".")[0])
    if is_relative and (name := relative_name(project, importer, module_path(target))):
        return name
    return absolute


def module_path(path: str) -> str:
    """A file's path without its extension; for `__init__.py`, its folder."""
    stem = path.removesuffix(".pyi").removesuffix(".py")
    return folder_of(stem) if name_of(stem) == "__init__" else stem


def files_of(project: NamingProject, module: str) -> list[str]:
    paths = [(module + ending).lstrip("/") for ending in ENDINGS]
    return [path for path in paths if project.has(path)]


def is_package(project: NamingProject, folder: str) -> bool:
    return project.has(join(folder, "__init__.py")) or project.has(join(folder, "__init__.pyi"))


def top_package(project: NamingProject, path: str) -> str | None:
    """The outermost folder with an `__init__.py` that holds a path. Folders between may lack theirs."""
    top = None
    for folder in folders_above(path):
        if not folder:
            break
        if is_package(project, folder) and name_of(folder) != "src":
            top = folder
        elif any(project.has(join(folder, name)) for name in _MANIFESTS) or not name_of(folder).isidentifier():
            break
    return top


def root_of(project: NamingProject, path: str, importer: str = "") -> str:
    """The folder that must be on `sys.path` for a file to be imported."""
    if top := top_package(project, path):
        return folder_of(top)
    base = folder_of(nearest(project, path, *_MANIFESTS) or "")
    if is_within(path, join(base, "src")):
        return join(base, "src")
    if importer and folder_of(importer) == folder_of(path):
        return folder_of(path)
    return base


def dotted(module: str, root: str) -> str:
    parts = parts_below(module, root)
    for part in parts:
        if not part.isidentifier() or keyword.iskeyword(part):
            raise UnnameableError(f"Python cannot import {module}, since `{part}` is not a name. Choose another path.")
    return ".".join(parts)


def relative_name(project: NamingProject, importer: str, module: str) -> str | None:
    """None when the two are not in one package."""
    top = top_package(project, importer)
    if top is None or not is_within(module, top):
        return None
    return dots_to(importer, module)


def dots_to(importer: str, module: str) -> str:
    steps = [step for step in relative(module, folder_of(importer)).split("/") if step != "."]
    up = steps.count("..")
    return "." * (up + 1) + dotted("/".join(steps[up:]), "")


def _prefers_relative(project: NamingProject, importer: str, package: str) -> bool:
    """A file that imports nothing of its package follows its neighbours."""
    neighbours = [path for path in project.files_in(folder_of(importer)) if path.endswith(".py")]
    for paths in ([importer], neighbours[:20]):
        names = [name for path in paths for name in _FROM.findall(text_of(project, path))]
        relatives = sum(name.startswith(".") for name in names)
        absolutes = sum(name.partition(".")[0] == package for name in names)
        if relatives or absolutes:
            return relatives > absolutes
    return False
