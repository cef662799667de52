"""How one JavaScript or TypeScript file names another: relative or by an alias, with or without its extension."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from weline_py.languages.javascript.aliases import Alias, Aliases
from weline_py.languages.naming import NamingProject, folder_of, join, name_of, nearest, relative, text_of

EXTENSIONS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte")
# What an import writes for a source file that is compiled first.
_COMPILED = {".d.ts": ".js", ".d.mts": ".mjs", ".d.cts": ".cjs", ".ts": ".js", ".tsx": ".js", ".mts": ".mjs"}
_COMPILED |= {".cts": ".cjs"}
_OMISSIBLE = (".d.ts", ".ts", ".tsx", ".js", ".jsx")
_SPECIFIER = re.compile(r"""(?:\bfrom|\bimport|\brequire)\s*\(?\s*["']([^"'\n]+)["']""")


@dataclass(frozen=True)
class Style:
    alias: Alias | None = None
    extension: Literal["none", "own", "compiled"] = "none"
    spells_index: bool = False
    trailing_slash: bool = False


@dataclass(frozen=True)
class Resolved:
    file: str
    style: Style


def module_name(project: NamingProject, importer: str, target: str, like: str = "") -> str:
    """The specifier, without quotes."""
    specifiers = Specifiers(project)
    model = specifiers.resolve(importer, like) if like else None
    return specifiers.spell(importer, target, model.style if model else specifiers.habit(importer, target))


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../"))


class Specifiers:
    def __init__(self, project: NamingProject) -> None:
        self._project = project
        self.aliases = Aliases(project)

    def resolve(self, importer: str, specifier: str) -> Resolved | None:
        for alias, path in self._paths(importer, specifier):
            is_folder = name_of(specifier) in ("", ".", "..")
            if found := self._file(path, is_folder):
                return Resolved(found.file, replace(found.style, alias=alias, trailing_slash=specifier.endswith("/")))
        return None

    def spell(self, importer: str, target: str, style: Style) -> str:
        """The closest to a style that leads to the target, and to nothing else."""
        candidates = list(self._candidates(importer, target, style))
        if not self._project.has(target):
            return next(text for text in candidates if self.resolve(importer, text) is None)
        for text in candidates:
            found = self.resolve(importer, text)
            if found and found.file == target:
                return text
        return candidates[-1]

    def habit(self, importer: str, target: str) -> Style:
        """The commonest style of a file's imports of code, or else of its neighbours'."""
        neighbours = [path for path in self._project.files_in(folder_of(importer)) if path.endswith(_OMISSIBLE)]
        for paths in ([importer], [target, *neighbours[:20]]):
            specifiers = [(path, text) for path in paths for text in _SPECIFIER.findall(text_of(self._project, path))]
            resolved = [self.resolve(path, text) for path, text in specifiers]
            found = [one for one in resolved if one and one.file.endswith((*_OMISSIBLE, ".mjs", ".mts"))]
            found = [one for one in found if not (one.style.alias and one.style.alias.is_package)]
            if found:
                extension = Counter(one.style.extension for one in found).most_common(1)[0][0]
                alike = [one for one in found if folder_of(one.file) == folder_of(target)] or found
                return Style(Counter(one.style.alias for one in alike).most_common(1)[0][0], extension)
        manifest = self.aliases.json(nearest(self._project, importer, "package.json") or "package.json")
        is_module = manifest.get("type") == "module" or importer.endswith((".mjs", ".mts"))
        return Style(extension="compiled" if is_module else "none")

    def _paths(self, importer: str, specifier: str) -> Iterator[tuple[Alias | None, str]]:
        if is_relative(specifier):
            yield None, join(folder_of(importer), specifier)
            return
        for alias in self.aliases.of(importer):
            if (path := alias.path_for(specifier)) is not None:
                yield alias, join(path)

    def _file(self, path: str, is_folder: bool) -> Resolved | None:
        if not is_folder:
            is_index = name_of(path).partition(".")[0] == "index"
            if self._project.has(path):
                return Resolved(path, Style(extension="own", spells_index=is_index))
            for source, compiled in (*_COMPILED.items(), (".tsx", ".jsx"), (".jsx", ".js")):
                if path.endswith(compiled) and self._project.has(file := path.removesuffix(compiled) + source):
                    return Resolved(file, Style(extension="compiled", spells_index=is_index))
            for extension in EXTENSIONS:
                if self._project.has(path + extension):
                    return Resolved(path + extension, Style(spells_index=is_index))
        indexes = (join(path, f"index{extension}") for extension in EXTENSIONS)
        if index := next(filter(self._project.has, indexes), None):
            return Resolved(index, Style())
        main = self.aliases.json(join(path, "package.json")).get("main")
        if isinstance(main, str) and join(path, main) != path and ".." not in main:
            found = self._file(join(path, main), False)
            return found and Resolved(found.file, Style())
        return None

    def _candidates(self, importer: str, target: str, style: Style) -> Iterator[str]:
        aliases = self._aliases_for(importer, target, style)
        for path in _written_paths(target, style):
            slash = "/" if style.trailing_slash and path == folder_of(target) else ""
            for alias in aliases:
                if text := alias.specifier_for(path) or alias.specifier_for(target):
                    yield text + slash
            way = relative(path, folder_of(importer))
            if path != folder_of(target):
                way = join(relative(folder_of(path), folder_of(importer)), name_of(path))
            yield (way if is_relative(way) else f"./{way}") + slash

    def _aliases_for(self, importer: str, target: str, style: Style) -> list[Alias]:
        available = self.aliases.of(importer)
        packages = []
        if nearest(self._project, importer, "package.json") != nearest(self._project, target, "package.json"):
            packages = [alias for alias in available if alias.is_package]
        if style.alias is None:
            return packages
        # A customary alias is known to work only where it was seen in use.
        others = [alias for alias in self.aliases.configured(importer) if alias.pattern != "*"]
        others.sort(key=lambda alias: -len(alias.target))
        return [alias for alias in available if alias == style.alias] + others + packages


def _written_paths(target: str, style: Style) -> Iterator[str]:
    """The ways to write a file's path, the one that the style asks for first."""
    extension = next(filter(target.endswith, _OMISSIBLE), None)
    if style.extension == "none" and extension:
        stem = target.removesuffix(extension)
        if name_of(stem) == "index" and not style.spells_index:
            yield folder_of(stem)
        yield stem
    source = next(filter(target.endswith, _COMPILED), None)
    if source and style.extension != "own":
        yield target.removesuffix(source) + _COMPILED[source]
    yield target
