"""The project on either side of a plan's moves, as the languages' rules read it."""

from collections.abc import Callable, Collection, Iterable

from weline_py.editing.refactorings.project_files import ProjectFiles
from weline_py.index import Index
from weline_py.languages.code import Code
from weline_py.languages.moving import MoveError
from weline_py.languages.parsing import parse

GENERATED = "generated"


class MoveSources(ProjectFiles):
    def __init__(
        self, paths: Iterable[str], read: Callable[[str], bytes | None], search: Callable[[str], Iterable[str]]
    ) -> None:
        super().__init__(paths, read)
        self._search = search
        self._codes: dict[str, Code] = {}
        self._holders: dict[str, list[str]] = {}

    def code(self, path: str) -> Code:
        if path not in self._codes:
            data = self.content(path)
            parsed = parse(path, data)
            if parsed is None:
                raise MoveError(f"{path} cannot be parsed in time. Move without update_imports.")
            self._codes[path] = Code(path, data, parsed.tree.root_node)
        return self._codes[path]

    def holding(self, word: str) -> Collection[str]:
        if word not in self._holders:
            spelled = word.encode()
            self._holders[word] = [path for path in set(self._search(word)) if spelled in self.content(path)]
        return self._holders[word]


def files_on_disk(index: Index) -> ProjectFiles:
    """The project's files, with those that the index skips: an import may name an image or a generated file."""
    return ProjectFiles([*index.paths(), *index.skipped()], index.read)


def generated_files(index: Index) -> list[str]:
    return [path for path, why in index.skipped().items() if why == GENERATED]
