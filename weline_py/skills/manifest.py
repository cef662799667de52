"""Which skills in a folder are one owner's. Each owner has a file of their own, so teammates' commits never meet."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from weline_py.editing.generated_markers import json_with_digest, read_if_unchanged

# The first release kept one manifest for a whole folder, as the PHP program does.
SHARED_MANIFEST = "MCP-LEARNING-INDEX.json"
ANY_MANIFEST = re.compile(r"MCP-LEARNING-INDEX\.[0-9a-f]+\.json")
_MARKER = "weline:mcp-learning-skills:auto-generated"
_SCHEMA = "learning-skill-manifest.v4"
Entry = dict[str, Any]  # One skill, as it stands in the JSON.


@dataclass(frozen=True)
class Owner:
    """One user's project, with all its clones and work trees."""

    id: str
    project: str  # Its key, which a teammate with the same path has too.
    has_had: Callable[[list[str]], bool]  # Whether lessons with these ids are or were its own.

    @property
    def manifest_name(self) -> str:
        return f"MCP-LEARNING-INDEX.{self.id}.json"

    def manifest(self, entries: list[Entry]) -> bytes:
        """It holds no time and no path, so that two clones with the same skills write the same bytes."""
        return json_with_digest({"schema_version": _SCHEMA, "marker": _MARKER, "owner": self.id, "skills": entries})

    def shared_manifest(self, data: bytes | None) -> dict[str, Any]:
        """The fields of a first release's manifest, or none if it is not this owner's."""
        fields = read_if_unchanged(data or b"") or {}
        if fields.get("owner") != self.project:
            return {}
        lesson_ids = [one for entry in fields["skills"] for one in entry["experience_ids"]]
        return fields if self.has_had(lesson_ids) else {}
