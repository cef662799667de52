"""Compare the work tree with the catalog."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from weline_py.config import IndexSettings
from weline_py.index.catalog import Catalog
from weline_py.index.extraction import Job
from weline_py.platforms import current
from weline_py.spelling import Speller
from weline_py.workspace import Workspace
from weline_py.workspace.exclusions import SECRET, excluded_by_path
from weline_py.workspace.globs import Globs
from weline_py.workspace.listing import Listing
from weline_py.workspace.policy import PathPolicy
from weline_py.workspace.stamps import stamp_of, stamps_of

_BATCH_FILES = 256
_HIDDEN = "hidden by a host's rules"
_OWN_DATA = "Weline's own data"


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
    def __init__(self, workspace: Workspace, settings: IndexSettings, catalog: Catalog, policy: PathPolicy) -> None:
        self._listing = Listing.of(workspace)
        self._catalog = catalog
        self._policy = policy
        self._prefix = os.path.join(workspace.root, "")
        self._excluded_by_user = Globs(settings.excluded_paths)
        self._rules_version = -1
        self._reasons: dict[str, str | None] = {}
        self._excluded: dict[str, str] = {}
        self.hidden: list[str] = []  # Listed files that a host's rules hide. Their names are never shown.
        self._listed: list[str] = []
        self._allowed: list[str] = []
        self._expected = _Expected([], [], [])
        self._expected_of: object = None

    @property
    def excluded(self) -> dict[str, str]:
        """The listed files that their paths keep out, as of the last scan, each with the reason."""
        pins = self._catalog.pins
        return {path: why for path, why in self._excluded.items() if path not in pins}

    @property
    def gaps(self) -> dict[str, str]:
        """What the last scan could not list."""
        return self._listing.gaps()

    @property
    def untracked(self) -> list[str] | None:
        """As of the last scan. None if it is not known."""
        return self._listing.untracked()

    def scan(self) -> Changes:
        expected = self._expect()
        suspects = list(expected.unknown)
        for paths, stamps in expected.batches:
            suspects += self._suspects_among(paths, stamps)
        changes = self.compare(suspects)
        changes.removed += expected.unwanted
        return changes

    def compare(self, paths: Iterable[str]) -> Changes:
        changes = Changes()
        records, pins, prefix = self._catalog.records, self._catalog.pins, self._prefix
        for path in paths:
            record = records.get(path)
            try:
                status = current.lstat(prefix + path)
            except OSError:
                if record:
                    changes.removed.append(path)
                continue
            if record is None or record.stamp != stamp_of(status):
                asked_for = path in pins or self._excluded_by_user.verdict(path) is False
                changes.jobs.append(Job(path, record.hash if record else "", asked_for, status.st_size))
        return changes

    def compare_named(self, paths: Iterable[str]) -> Changes:
        """For paths that are not from the listing. Where the disk ignores case, a file's old name still opens it."""
        spell = Speller(self._prefix).spell
        spellings = {path: spell(path) for path in paths}
        changes = self.compare(path for path, spelled in spellings.items() if spelled == path)
        outdated = (path for path, spelled in spellings.items() if spelled != path)
        changes.removed += filter(self._catalog.records.__contains__, outdated)
        return changes

    def why_excluded(self, path: str) -> str | None:
        if self.is_hidden(path):
            return _HIDDEN
        if self._policy.is_own_data(path):
            return _OWN_DATA
        if self._policy.is_secret(path):
            return SECRET
        verdict = self._excluded_by_user.verdict(path)
        # A `!` line outranks the built-in rules, but not those for secrets.
        if reason := excluded_by_path(path, asked_for=verdict is False):
            return reason
        return "excluded by index.excluded_paths" if verdict else None

    def is_hidden(self, path: str) -> bool:
        return self._policy.host_rules.hidden_by(path) is not None

    def _suspects_among(self, paths: list[str], stamps: list[int]) -> list[str]:
        try:
            # This loop over every file is a large part of a warm call, so it stays in C.
            found = stamps_of(map(current.lstat, map(self._prefix.__add__, paths)))
        except OSError:
            return paths
        if found == stamps:
            return []
        return [path for path, stamp, now in zip(paths, stamps, found, strict=True) if stamp != now]

    def _judge(self, listed: list[str]) -> None:
        version = self._policy.host_rules.version
        known = self._reasons if version == self._rules_version else {}
        self._reasons = {path: known[path] if path in known else self.why_excluded(path) for path in listed}
        self._allowed = [path for path, why in self._reasons.items() if not why]
        self._excluded = {path: why for path, why in self._reasons.items() if why and why not in (_HIDDEN, _OWN_DATA)}
        self.hidden = [path for path, why in self._reasons.items() if why == _HIDDEN]
        self._listed = listed
        self._rules_version = version
        self._expected_of = None

    def _expect(self) -> _Expected:
        catalog = self._catalog
        self._policy.refresh()
        listed = self._listing.paths()
        catalog.sync()
        self._policy.host_rules.look_above([*self._listing.rule_folders(), *catalog.pins])
        if listed is not self._listed or self._policy.host_rules.version != self._rules_version:
            self._judge(listed)
        if catalog.version != self._expected_of:
            records = catalog.records
            spell = Speller(self._prefix).spell
            pinned = (path for path in catalog.pins if self._reasons.get(path, "not listed") and spell(path) == path)
            wanted = self._allowed + list(filter(self._policy.may_show, pinned))
            stored = list(filter(records.__contains__, wanted))
            batches = (stored[start : start + _BATCH_FILES] for start in range(0, len(stored), _BATCH_FILES))
            self._expected = _Expected(
                [(paths, [records[path].stamp for path in paths]) for paths in batches],
                [path for path in wanted if path not in records] if len(stored) < len(wanted) else [],
                list(records.keys() - stored) if len(stored) < len(records) else [],
            )
            self._expected_of = catalog.version
        return self._expected
