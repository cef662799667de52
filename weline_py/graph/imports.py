"""Which files import which. Outlines only."""

import re
from collections.abc import Iterator

from weline_py.graph.resolver import Resolver
from weline_py.languages import traits_of
from weline_py.languages.naming import stem_of
from weline_py.syntax.model import Import, Outline

_FOLDER_MODULES = ("__init__", "init", "index", "mod", "lib")
_WORD = re.compile(r"\w+")


def imports_file(resolver: Resolver, importer: str, path: str) -> bool:
    """It resolves only the imports that may name that file, since each reads other files' outlines."""
    outline = resolver.files.table(path).outline
    stem = stem_of(path)
    symbol_names = {symbol.name for symbol in outline.symbols}
    linker = resolver.linkers.of(importer)
    importing = resolver.files.table(importer).outline
    any_name_will_do = _is_named_by_folder(path, outline) or traits_of(importing.language).imports_by_alias
    for item in importing.imports:
        written = f"{item.module}/{item.name or ''}"
        is_named = item.name == "*" or stem in written or not symbol_names.isdisjoint(_WORD.findall(written))
        if (is_named or any_name_will_do) and path in linker.imported_files(importer, item):
            return True
    return False


def find_importers(resolver: Resolver, path: str) -> Iterator[tuple[str, Import]]:
    linker = resolver.linkers.of(path)
    for other in sorted(_candidates(resolver, path) - {path}):
        theirs = resolver.linkers.of(other)
        if theirs.languages and (theirs is linker or not linker.languages):
            imports = resolver.files.table(other).outline.imports
            yield from ((other, item) for item in imports if path in theirs.imported_files(other, item))


def _candidates(resolver: Resolver, path: str) -> set[str]:
    """An import spells the name of the file, of its folder or of one of its symbols, unless it is only dots."""
    files = resolver.files
    outline = resolver.files.table(path).outline
    folder = path.rpartition("/")[0]
    candidates = set(files.holding(stem_of(path)))
    if _is_named_by_folder(path, outline):
        for word in [part for part in folder.split("/") if part != "src"][-1:] or ["import", "require", "use"]:
            candidates |= files.holding(word)
        candidates.update(other for other in files.index.paths() if other.startswith(folder))
    for symbol in outline.symbols:
        if symbol.parent is None and symbol.kind != "section":
            candidates.update(files.index.files_referring(symbol.name, ["import"]))
    return candidates


def _is_named_by_folder(path: str, outline: Outline) -> bool:
    return stem_of(path) in _FOLDER_MODULES or traits_of(outline.language).imports_folders
