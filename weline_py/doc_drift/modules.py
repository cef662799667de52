"""Find a module by its name or folder, with its files and the documents that speak of it."""

import difflib
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from weline_py.doc_drift.current_code import is_document
from weline_py.doc_drift.drift import rate
from weline_py.doc_drift.ratings import Rating
from weline_py.errors import ErrorCode, WelineError
from weline_py.index import Index
from weline_py.index.updater import Progress
from weline_py.workspace.modules import Module, module_of

WHOLE = Module("", "")


def modules_of(index: Index) -> dict[Module, list[str]]:
    by_folder: defaultdict[str, list[str]] = defaultdict(list)
    modules: defaultdict[Module, list[str]] = defaultdict(list)
    for path in sorted(index.paths()):
        by_folder[posixpath.dirname(path)].append(path)
    for paths in by_folder.values():
        modules[module_of(paths[0], index.has)] += paths
    return dict(modules)


def module_named(index: Index, spelling: str) -> Module:
    """Any folder will do, and "" or "." is the whole repository."""
    folder = index.policy.readable(spelling.strip() or ".")
    if folder == "":
        return WHOLE
    modules = modules_of(index)
    name = spelling.strip().replace("/", "_").replace("\\", "_").casefold()
    if any(path.startswith(f"{folder}/") for paths in modules.values() for path in paths):
        known = (module for module in modules if module.folder == folder)
        return next(known, Module(posixpath.basename(folder), folder))
    found = [module for module in modules if module.name.casefold() == name]
    if len(found) == 1:
        return found[0]
    near = difflib.get_close_matches(spelling, {module.name for module in modules} - {""}, 8, 0)
    choices = ", ".join([module.folder for module in found] or near)
    problem = "Several modules are called" if found else "There is no module or folder"
    raise WelineError(
        ErrorCode.MODULE_NOT_FOUND, f"{problem} {spelling[:80]!r}. Give one of: {choices or '. (the whole repository)'}"
    )


def holds(module: Module, path: str) -> bool:
    return not module.folder or f"{path}/".startswith(f"{module.folder}/")


def ratings_of(
    index: Index, module: Module, paths: Sequence[str] = (), progress: Progress | None = None
) -> list[Rating]:
    """Its own documents, and of any other the lines that are about it. `paths` are documents, or folders of them."""
    documents = sorted(filter(is_document, index.paths()))
    chosen = [Module("", index.policy.readable(path)) for path in paths]
    for one in chosen:
        if not any(holds(one, path) for path in documents):
            message = f"{one.folder} is no indexed document, and holds none. Check the path."
            raise WelineError(ErrorCode.NOT_FOUND, message)
    if chosen:
        documents = [path for path in documents if any(holds(one, path) for one in chosen)]
    ratings = []
    for rating in rate(index, documents, [one.folder for one in chosen], progress):
        if holds(module, rating.path):
            ratings.append(rating)
        elif about_module := tuple(one for one in rating.findings if holds(module, one.code_path)):
            ratings.append(replace(rating, findings=about_module))
    return ratings
