"""Compare the work tree with the catalog."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from weline_py.config import IndexSettings
from weline_py.index.catalog import Catalog
from weline_py.index.extraction import Job
from weline_py.workspace import Workspace
from weline_py.workspace.exclusions import SECRET, excluded_by_path
from weline_py.workspace.listing import Listing
from weline_py.workspace.policy import pattern_matcher
from weline_py.workspace.stamps import stamp_of, stamps_of

_BATCH_FILES = 256


@dataclass
class Changes:
    jobs: list[Job] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Expected:
    """What a scan finds when nothing has changed."""

    batches: list[tuple[list[str], list[int]]]  # Paths, and their stamps.
    unknown: list[str]  # Wanted, and not in the catalog.
    unwanted: list[str]


class Scanner:
    def __init__(self, workspace: Workspace, settings: IndexSettings, catalog: Catalog, data_dir: str) -> None:
        self._listing = Listing(workspace.root)
        self._catalog = catalog
        self._prefix = os.path.join(workspace.root, "")
        self._data_prefix = os.path.join(data_dir, "")
        self._excluded_by_user = pattern_matcher(settings.excluded_paths)
        self._reasons: dict[str, str | None] = {}
        self._listed: list[str] = []
        self._allowed: list[str] = []
        self._expected = _Expected([], [], [])
        self._expected_of: object = None

    @property
    def excluded(self) -> dict[str, str]:
        """The listed files that their paths keep out, as of the last scan, each with the reason."""
        return {path: why for path, why in self._reasons.items() if why and path not in self._catalog.pins}

    def scan(self) -> Changes:
        expected = self._expect()
        suspects = list(expected.unknown)
        for paths, stamps in expected.batches:
            # This loop over every file is most of a warm call, so it stays in C.
            with suppress(OSError):
                if stamps_of(map(os.lstat, map(self._prefix.__add__, paths))) == stamps:
                    continue
            suspects += paths
        changes = self.compare(suspects)
        changes.removed += expected.unwanted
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

    def _expect(self) -> _Expected:
        catalog = self._catalog
        if (listed := self._listing.paths()) is not self._listed:
            known = self._reasons
            self._reasons = {path: known[path] if path in known else self.why_excluded(path) for path in listed}
            self._allowed = [path for path, why in self._reasons.items() if not why]
            self._listed, self._expected_of = listed, None
        catalog.sync()
        if catalog.version != self._expected_of:
            records = catalog.records
            wanted = self._allowed + [path for path in catalog.pins if self._reasons.get(path, "not listed")]
            stored = list(filter(records.__contains__, wanted))
            batches = (stored[start : start + _BATCH_FILES] for start in range(0, len(stored), _BATCH_FILES))
            self._expected = _Expected(
                [(paths, [records[path].stamp for path in paths]) for paths in batches],
                [path for path in wanted if path not in records] if len(stored) < len(wanted) else [],
                list(records.keys() - stored) if len(stored) < len(records) else [],
            )
            self._expected_of = catalog.version
        return self._expected
