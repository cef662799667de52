"""Compare the work tree with the catalog."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from weline_py.config import IndexSettings
from weline_py.index.catalog import Catalog
from weline_py.index.extraction import Job
from weline_py.index.stamp_checker import StampChecker, Suspects
from weline_py.platforms import current
from weline_py.spelling import Speller
from weline_py.workspace import Workspace
from weline_py.workspace.exclusions import SECRET, excluded_by_path
from weline_py.workspace.globs import Globs
from weline_py.workspace.listing import Listing
from weline_py.workspace.policy import PathPolicy
from weline_py.workspace.stamps import UNSETTLED, maybe_changed, stamp_of

_HIDDEN = "hidden by a host's rules"
_OWN_DATA = "Weline's own data"


@dataclass
class Changes:
    jobs: list[Job] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Expected:
    """What a scan finds when nothing has changed."""

    paths: list[str]
    stamps: list[int]
    unknown: list[str]  # Wanted, and either not in the catalog or without a settled stamp.
    unwanted: list[str]


class Scanner:
    def __init__(self, workspace: Workspace, settings: IndexSettings, catalog: Catalog, policy: PathPolicy) -> None:
        self._listing = Listing.of(workspace)
        self._catalog = catalog
        self._policy = policy
        self._prefix = os.path.join(workspace.root, "")
        self._checker = StampChecker(self._prefix)
        self._excluded_by_user = Globs(settings.excluded_paths)
        self._rules_version = -1
        self._reasons: dict[str, str | None] = {}
        self._excluded: dict[str, str] = {}
        self.hidden: list[str] = []  # Listed files that a host's rules hide. Their names are never shown.
        self._listed: list[str] = []
        self._allowed: list[str] = []
        self._expected = _Expected([], [], [], [])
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

    def scan(self, suspects: list[str] | None = None) -> Changes:
        """`suspects` is the result of `start_scan`. It saves comparing the stamps again."""
        expected = self._expect()
        if suspects is None:
            suspects = maybe_changed(self._prefix, expected.paths, expected.stamps)
        else:
            # Some are folders, and a rule that hides a file may have come since.
            suspects = list(filter(set(suspects).__contains__, expected.paths))
        return self._changes(expected, suspects)

    def start_scan(self) -> tuple[Changes, Suspects] | None:
        """The changes that are known without comparing every stamp, while another process does that.

        None if there is no such process.
        """
        if not self._checker.prepare(len(self._catalog.records)):
            return None
        if self._checker_may_check_folders():
            expected = self._expect(checks_folders=False)
            folders = self._listing.folder_stamps()
        else:
            expected = self._expect()
            folders = {}
        suspects = self._checker.start([*folders, *expected.paths], [*folders.values(), *expected.stamps])
        return self._changes(expected, []), suspects

    def close(self) -> None:
        self._checker.stop()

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

    def _checker_may_check_folders(self) -> bool:
        """Not right after an edit: its folders have new stamps, so the answer would start again in vain."""
        self._catalog.sync()
        return self._catalog.version == self._expected_of and UNSETTLED not in self._listing.folder_stamps().values()

    def _changes(self, expected: _Expected, suspects: list[str]) -> Changes:
        changes = self.compare(expected.unknown + suspects)
        changes.removed += expected.unwanted
        return changes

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

    def _expect(self, *, checks_folders: bool = True) -> _Expected:
        catalog = self._catalog
        self._policy.refresh()
        listed = self._listing.paths(checks_folders=checks_folders)
        catalog.sync()
        self._policy.host_rules.look_above([*self._listing.rule_folders(), *catalog.pins])
        if listed is not self._listed or self._policy.host_rules.version != self._rules_version:
            self._judge(listed)
        if catalog.version != self._expected_of:
            self._expected = self._expect_from_catalog()
            self._expected_of = catalog.version
        return self._expected

    def _expect_from_catalog(self) -> _Expected:
        records = self._catalog.records
        spell = Speller(self._prefix).spell
        not_allowed = (path for path in self._catalog.pins if self._reasons.get(path, "not listed"))
        pinned = (path for path in not_allowed if spell(path) == path)
        wanted = self._allowed + list(filter(self._policy.may_show, pinned))
        paths = []
        stamps = []
        unknown = []
        for path in wanted:
            record = records.get(path)
            if record is None or record.stamp == UNSETTLED:
                unknown.append(path)
            else:
                paths.append(path)
                stamps.append(record.stamp)
        stored_count = len(paths) + sum(path in records for path in unknown)
        unwanted = []
        if stored_count < len(records):
            unwanted = list(records.keys() - wanted)
        return _Expected(paths, stamps, unknown, unwanted)
