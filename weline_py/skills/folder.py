"""What one output folder should hold: its skills, their index and a manifest. Only what Weline wrote is replaced."""

import posixpath
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from weline_py.editing.generated import Rewrite
from weline_py.editing.seals import sealed, text_hash, unsealed
from weline_py.errors import WelineError
from weline_py.learning.records import iso
from weline_py.skills.rendering import MARKER, LearnedSkill
from weline_py.version import VERSION
from weline_py.words.markdown import prose

MANIFEST, INDEX = "MCP-LEARNING-INDEX.json", "_index.md"
_MANIFEST_MARKER = "weline:mcp-learning-skills:auto-generated"
_START, _END = (f"<!-- weline:mcp-learning-skills:index:{word} -->".encode() for word in ("start", "end"))


@dataclass(frozen=True)
class Heading:
    """What a manifest says of itself."""

    schema_version: str
    owner: str  # The same for all the work trees of a repository, where `project_id` is not.
    project_id: str
    planner: str


class Folder:
    def __init__(self, path: str, read: Callable[[str], bytes | None], heading: Heading) -> None:
        self._path, self._read_path, self._heading = path, read, heading
        self._manifest = self._load_manifest()
        self._hashes = {entry["relative_path"]: entry["file_hash"] for entry in self._manifest.get("skills", ())}
        self.files: list[Rewrite] = []  # Those that stay as they are, too.
        self.kept: list[str] = []  # Changed by hand.

    def fill(self, skills: Sequence[LearnedSkill]) -> None:
        entries = [entry for skill in skills if (entry := self._place(skill))]
        listed = {entry["relative_path"] for entry in entries}
        for entry in self._manifest.get("skills", ()):
            if entry["relative_path"] not in listed:
                self._put(entry["relative_path"], None)
        fields = {
            **vars(self._heading),
            "marker": _MANIFEST_MARKER,
            "generator_version": VERSION,
            "source_digest": text_hash(repr([skill.text() for skill in skills]).encode()),
            "index_hash": self._put_index(entries),
            "skills": entries,
        }
        before = self._read(MANIFEST)
        is_current = all(self._manifest.get(name) == fields[name] for name in ("skills", "index_hash"))
        after = before if is_current else sealed(fields | {"generated_at": iso(time.time())})
        self._note(MANIFEST, before, after if entries else None)

    def _place(self, skill: LearnedSkill) -> dict[str, Any] | None:
        """Beside a skill of the same name that was written by hand, or was changed by hand and lacks a lesson."""
        for name in (skill.name, f"{skill.name}-learned", *(f"{skill.name}-learned-{n}" for n in range(2, 10))):
            path, data = f"{name}/SKILL.md", replace(skill, name=name).text().encode()
            is_free = path in self._hashes or self._read(path) is None
            if is_free and (self._put(path, data) or text_hash(data) == self._hashes[path]):
                return {
                    "key": skill.group.key,
                    "name": name,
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
        self.kept.append(posixpath.join(self._path, path))
        return None

    def _put(self, path: str, data: bytes | None) -> bool:
        before = self._read(path)
        if before is not None and (text_hash(before) != self._hashes.get(path) or MARKER.encode() not in before):
            self.kept.append(posixpath.join(self._path, path))
            return False
        self._note(path, before, before if before and data and text_hash(before) == text_hash(data) else data)
        return True

    def _put_index(self, entries: list[dict[str, Any]]) -> str:
        """Only the block between the markers is Weline's. Returns its hash."""
        before, earlier = self._read(INDEX), str(self._manifest.get("index_hash", ""))
        head, start, rest = (before or b"").partition(_START)
        block, end, tail = rest.partition(_END)
        if start and not (end and text_hash(block) == earlier):
            self.kept.append(posixpath.join(self._path, INDEX))
            return earlier
        lines = "".join(f"- [{one['name']}]({one['relative_path']}): {prose(one['description'])}\n" for one in entries)
        wanted, head = f"\n{lines}".encode(), head + b"\n" * (not start and head[-1:] not in (b"", b"\n"))
        if entries and text_hash(wanted) != text_hash(block):
            self._note(INDEX, before, head + _START + wanted + _END + (tail if start else b"\n"))
        elif start and not entries:
            self._note(INDEX, before, head + tail.removeprefix(b"\r").removeprefix(b"\n") or None)
        return text_hash(wanted)

    def _load_manifest(self) -> dict[str, Any]:
        if (data := self._read(MANIFEST)) is None:
            return {}
        path, advice = (
            posixpath.join(self._path, MANIFEST),
            "Delete it, or set knowledge.learning_skills.output_directory.",
        )
        if (manifest := unsealed(data)) is None:
            raise WelineError("SKILL_FOLDER_TAKEN", f"{path} was changed by hand, or is another program's. {advice}")
        if manifest.get("owner") != self._heading.owner:
            raise WelineError("SKILL_FOLDER_TAKEN", f"{path} belongs to another project or clone. {advice}")
        return manifest

    def _read(self, path: str) -> bytes | None:
        return self._read_path(posixpath.join(self._path, path))

    def _note(self, path: str, before: bytes | None, after: bytes | None) -> None:
        self.files.append(Rewrite(posixpath.join(self._path, path), before, after))
