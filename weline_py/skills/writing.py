"""Carry out a layout: one edit for the work tree, and one for each folder outside it."""

import logging
import os
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from weline_py.config import Settings
from weline_py.editing.generated import GeneratedFiles, Rewrite
from weline_py.errors import ErrorCode, WelineError
from weline_py.index import Index
from weline_py.skills.folder import Folder
from weline_py.skills.layout import Layout, is_read_by_a_host
from weline_py.skills.library import forget_stamps
from weline_py.skills.manifest import ANY_MANIFEST, Owner
from weline_py.workspace import Workspace

_log = logging.getLogger(__name__)
TASK = "Update the learned skills"


@dataclass
class WrittenSkills:
    edit_ids: list[str] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # Changed by hand.
    failures: list[WelineError] = field(default_factory=list)  # Of single folders, which do not stop the others.


class Writer:
    def __init__(self, settings: Settings, owner: Owner) -> None:
        self._settings = settings
        self._owner = owner
        self.outcome = WrittenSkills()

    def write(self, workspace: Workspace, layout: Layout) -> None:
        """A folder without skills is cleared of the owner's."""
        inside = {folder: skills for folder, skills in layout.items() if folder.is_relative_to(workspace.root)}
        if inside:
            self._write_below(workspace, inside, is_indexed=True)
        for folder, skills in layout.items():
            if folder in inside:
                continue
            if skills:
                folder.mkdir(parents=True, exist_ok=True)
            if folder.exists():
                self._write_below(Workspace.of_folder(folder), {folder: skills}, is_indexed=False)

    def _write_below(self, workspace: Workspace, layout: Layout, *, is_indexed: bool) -> None:
        base = workspace.root
        files = GeneratedFiles(workspace, self._settings)
        files.settle()
        wanted = self._rewrites(base, files, layout)
        changes = [file for file in wanted if file.before != file.after]
        if changes:
            self.outcome.edit_ids.append(files.write(changes, TASK))
        for file in changes:
            if file.after is None:
                _remove_empty_parents(base, file.path)
        paths = [files.resolve(file.path) for file in wanted]
        found = list(map(files.read, paths))
        if is_indexed and paths:
            found = self._as_indexed(workspace, paths, found)
        for file, data in zip(wanted, found, strict=True):
            if data != file.after:
                message = f"The index does not have what was written to {file.path}."
                raise WelineError(ErrorCode.SKILL_NOT_CONFIRMED, message, retryable=True)
        forget_stamps(self._settings.data_dir)

    def _rewrites(self, base: Path, files: GeneratedFiles, layout: Layout) -> list[Rewrite]:
        wanted: list[Rewrite] = []
        for path in _without_aliases(layout):
            skills = layout[path]
            needs_pointer = not is_read_by_a_host(base, path) and (bool(skills) or self._has_other_owners(path))
            try:
                folder = Folder("/".join(path.relative_to(base).parts), files.read, self._owner)
                folder.fill(skills, with_pointer=needs_pointer)
            except WelineError as error:
                _log.debug("Cannot write the skills of %s", path, exc_info=True)
                if skills:
                    self.outcome.failures.append(error)
                continue
            wanted += folder.files
            self.outcome.kept += [base / one for one in folder.kept]
        return wanted

    def _has_other_owners(self, folder: Path) -> bool:
        names = {path.name for path in folder.glob("*.json")} - {self._owner.manifest_name}
        return any(map(ANY_MANIFEST.fullmatch, names))

    def _as_indexed(self, workspace: Workspace, paths: list[str], on_disk: list[bytes | None]) -> list[bytes | None]:
        with closing(Index(workspace, self._settings)) as index:
            index.include(paths)
            skipped = index.skipped()
            contents = []
            for path, data in zip(paths, on_disk, strict=True):
                if path in skipped:
                    contents.append(data)
                else:
                    contents.append(index.content(path))
            return contents


def _without_aliases(layout: Layout) -> list[Path]:
    """People link one host's folder to another's. The name that has skills wins."""
    by_target: dict[str, Path] = {}
    for folder in sorted(layout, key=lambda folder: not layout[folder]):
        by_target.setdefault(os.path.realpath(folder), folder)
    return list(by_target.values())


def _remove_empty_parents(base: Path, path: str) -> None:
    with suppress(OSError):  # The first folder that is not empty ends it.
        for parent in Path(path).parents[:-1]:
            (base / parent).rmdir()
