"""What one output folder should hold of one owner's. Only what that owner's Weline wrote is replaced."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace

from weline_py.editing.generated import Rewrite
from weline_py.editing.generated_markers import read_if_unchanged, text_hash
from weline_py.errors import ErrorCode, WelineError
from weline_py.skills import index_page
from weline_py.skills.frontmatter import FILE_NAME
from weline_py.skills.manifest import SHARED_MANIFEST, Entry, Owner
from weline_py.skills.rendering import MARKER, LearnedSkill


class Folder:
    def __init__(self, path: str, read: Callable[[str], bytes | None], owner: Owner) -> None:
        self._path = path
        self._read_path = read
        self._owner = owner
        self._shared = owner.shared_manifest(self._read(SHARED_MANIFEST))
        entries = [*self._shared.get("skills", ()), *self._own_entries()]
        self._written: dict[str, Entry] = {entry["relative_path"]: entry for entry in entries}
        self.files: list[Rewrite] = []  # Those that stay as they are, too.
        self.kept: list[str] = []  # Changed by hand.

    def lesson_ids(self) -> set[str]:
        """The ids of the lessons in the skills that are still in the folder."""
        present = (entry for path, entry in self._written.items() if self._read(path) is not None)
        return {one for entry in present for one in entry["experience_ids"]}

    def fill(self, skills: Sequence[LearnedSkill], *, with_pointer: bool) -> None:
        entries = [entry for entry in map(self._place, skills) if entry]
        listed = {entry["relative_path"] for entry in entries}
        for path in self._written:
            if path in listed:
                continue
            if self._is_changed_by_hand(path):
                self._keep(path)
            else:
                self._put(path, None)
        manifest = self._owner.manifest(entries) if entries else None
        self._put(self._owner.manifest_name, manifest)
        if self._shared:
            self._put(SHARED_MANIFEST, None)
        if self._written or entries:
            self._put_index(with_pointer=with_pointer)

    def _place(self, skill: LearnedSkill) -> Entry | None:
        for path, entry in self._written.items():
            # A skill that was changed by hand stands for its lessons, under its name, until they change.
            as_written = replace(skill, name=entry["name"])
            if text_hash(as_written.text().encode()) == entry["file_hash"] and self._is_changed_by_hand(path):
                self._keep(path)
                return entry
        for name in (skill.name, *(f"{skill.name}-{number}" for number in range(2, 10))):
            named = replace(skill, name=name)
            path = f"{name}/{FILE_NAME}"
            data = named.text().encode()
            if self._may_write(path, data):
                self._put(path, data)
                return _entry(named, path, data)
        self._keep(f"{skill.name}/{FILE_NAME}")
        return None

    def _may_write(self, path: str, data: bytes) -> bool:
        before = self._read(path)
        # A clone may have got the skill without its manifest.
        if before is None or text_hash(before) == text_hash(data):
            return True
        return path in self._written and not self._is_changed_by_hand(path)

    def _is_changed_by_hand(self, path: str) -> bool:
        data = self._read(path)
        if data is None:
            return False
        return text_hash(data) != self._written[path]["file_hash"] or MARKER.encode() not in data

    def _put_index(self, *, with_pointer: bool) -> None:
        before = self._read(index_page.INDEX) or b""
        page = index_page.without_old_list(before, self._shared.get("index_hash", ""))
        if with_pointer:
            page = index_page.with_pointer(page)
        else:
            page = index_page.without_pointer(page)
        if page != before:
            self._put(index_page.INDEX, page or None)

    def _own_entries(self) -> list[Entry]:
        data = self._read(self._owner.manifest_name)
        if data is None:
            return []
        manifest = read_if_unchanged(data)
        if manifest is None:
            path = posixpath.join(self._path, self._owner.manifest_name)
            advice = "Restore it, or delete it, and run `learningctl skills sync`."
            raise WelineError(ErrorCode.SKILL_FOLDER_TAKEN, f"{path} was changed by hand, or by a merge. {advice}")
        return list(manifest["skills"])

    def _read(self, path: str) -> bytes | None:
        return self._read_path(posixpath.join(self._path, path))

    def _put(self, path: str, data: bytes | None) -> None:
        before = self._read(path)
        if before and data and text_hash(before) == text_hash(data):
            data = before
        self.files.append(Rewrite(posixpath.join(self._path, path), before, data))

    def _keep(self, path: str) -> None:
        self.kept.append(posixpath.join(self._path, path))


def _entry(skill: LearnedSkill, path: str, data: bytes) -> Entry:
    return {
        "key": skill.group.key,
        "name": skill.name,
        "description": skill.description,
        "triggers": list(skill.group.triggers),
        "knowledge_types": sorted({lesson.kind for lesson in skill.lessons}),
        "surfaces": sorted({lesson.surface for lesson in skill.lessons} - {""}),
        "projection_scope": "module" if skill.module else "project",
        "module": skill.module or None,
        "relative_path": path,
        "experience_ids": [lesson.id for lesson in skill.lessons],
        "file_hash": text_hash(data),
    }
