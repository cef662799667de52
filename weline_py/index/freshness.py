"""Compare the work tree with the catalog."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from weline_py.config import IndexSettings
from weline_py.index.catalog import Catalog
from weline_py.index.extraction import Job, stamp_of
from weline_py.workspace import Workspace
from weline_py.workspace.exclusions import SECRET, excluded_by_path
from weline_py.workspace.listing import list_files
from weline_py.workspace.policy import pattern_matcher


@dataclass
class Changes:
    jobs: list[Job] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


class Scanner:
    def __init__(self, workspace: Workspace, settings: IndexSettings, catalog: Catalog, data_dir: str) -> None:
        self._workspace = workspace
        self._catalog = catalog
        self._prefix = os.path.join(workspace.root, "")
        self._data_prefix = os.path.join(data_dir, "")
        self._excluded_by_user = pattern_matcher(settings.excluded_paths)
        self._reasons: dict[str, str | None] = {}

    @property
    def excluded(self) -> dict[str, str]:
        """The listed files that their paths keep out, as of the last scan, each with the reason."""
        return {path: why for path, why in self._reasons.items() if why and path not in self._catalog.pins}

    def scan(self) -> Changes:
        known = self._reasons
        listed = list_files(self._workspace.root)
        self._reasons = {path: known[path] if path in known else self.why_excluded(path) for path in listed}
        self._catalog.sync()
        wanted = dict.fromkeys([*(path for path, why in self._reasons.items() if not why), *self._catalog.pins])
        changes = self.compare(wanted)
        changes.removed += self._catalog.records.keys() - wanted.keys()
        return changes

    def compare(self, paths: Iterable[str]) -> Changes:
        changes = Changes()
        records, pins, prefix = self._catalog.records, self._catalog.pins, self._prefix
        for path in paths:
            record = records.get(path)
            try:
                stamp = stamp_of(os.lstat(prefix + path))
            except OSError:
                if record:
                    changes.removed.append(path)
                continue
            if record is None or record.stamp != stamp:
                changes.jobs.append(Job(path, record.hash if record else "", path in pins))
        return changes

    def why_excluded(self, path: str) -> str | None:
        if (self._prefix + path).startswith(self._data_prefix) and not self._prefix.startswith(self._data_prefix):
            return SECRET
        return excluded_by_path(path) or ("excluded by index.excluded_paths" if self._excluded_by_user(path) else None)
