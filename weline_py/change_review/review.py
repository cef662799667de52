"""From a revision to its review: compare, read, order, check, and fill a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from weline_py.change_review.changed_names import changed_names
from weline_py.change_review.compared import Compared
from weline_py.change_review.conflicts import conflict_blocks
from weline_py.change_review.consequences import Consequences, consequences_of
from weline_py.change_review.files import MOST_FILES, ChangedFile, ChangeReader, ChangeSet
from weline_py.change_review.other_lines import OtherLines
from weline_py.change_review.outside import LEAST_BYTES, Outside, outside_the_diff
from weline_py.change_review.paging import DiffPage, DiffPart, fill_page, from_cursor, ordering_hints, size_of_parts
from weline_py.change_review.risk import riskiest_first
from weline_py.change_review.sections import Block, FileSection
from weline_py.graph import Graph
from weline_py.index import Index
from weline_py.redaction import redact
from weline_py.regions.region import printable_path
from weline_py.retrieval.history.messages import body_line
from weline_py.retrieval.request import BYTES_PER_TOKEN, BundleRequest, size_of, size_of_lines
from weline_py.retrieval.scope import resolve_scope, sort_paths
from weline_py.retrieval.sources import Sources
from weline_py.test_selection.advice import TestAdvice
from weline_py.words.markdown import one_line
from weline_py.words.phrases import counted, listed
from weline_py.workspace.comparisons import STAGED, WORK_TREE, commits_of
from weline_py.workspace.differences import differences_of
from weline_py.workspace.roles import is_test


class _Lengths(NamedTuple):
    """The most lines of a function that is shown whole."""

    in_code: int
    in_tests: int


_MOST_COMMITS = 12
_MOST_WHOLE_MESSAGES = 2
# The first with which the diff fits one answer holds, or else the last.
_LONGEST_FUNCTIONS = (_Lengths(400, 400), _Lengths(400, 25), _Lengths(100, 25), _Lengths(25, 25))
_TEST_SHARE = 10
_OUTSIDE_SHARE = 10  # Longer functions must leave this share of the budget.
_MOST_BLOCK_BYTES = 12_000
# A wider diff has more names than one answer can list, and the search would make its review slow.
_MOST_SEARCHED_FILES = 16
_ONLY_HINTS = "\nIn a diff of so many files, only `hints` are searched for outside it.\n"

# Given the changed lines of each file on the disk, it says which tests to run.
TestAdviser = Callable[[Mapping[str, Sequence[tuple[int, int]]]], TestAdvice]


@dataclass(frozen=True)
class Review:
    head: list[str]
    page: DiffPage = field(default_factory=DiffPage)
    files: Sequence[ChangedFile] = ()
    consequences: Consequences = field(default_factory=Consequences)
    tests: TestAdvice = field(default_factory=TestAdvice)
    outside: Outside = field(default_factory=Outside)

    @property
    def text(self) -> str:
        head = "".join(f"{line}\n" for line in self.head)
        return (head + self.page.text + self.outside.text + self.page.continuation.text).lstrip("\n")


class Reviewer:
    """For one call, which has refreshed the index."""

    def __init__(self, index: Index, graph: Graph, request: BundleRequest, compared: Compared) -> None:
        self._index = index
        self._graph = graph
        self._request = request
        self._comparison = compared.comparison
        self._sources = Sources(index)
        self._named = sort_paths(index, request.paths)
        self._conflicts = compared.conflicts
        self._differences = compared.differences
        self._reader = ChangeReader(index, self._sources, compared.differences, self._named.single_files.__contains__)
        self._section_of = cache(self._make_section)
        self._conflict_blocks = cache(self._read_conflict_blocks)

    def review(self, advise_tests: TestAdviser, *, index_is_complete: bool) -> Review:
        request = self._request
        whole = self._reader.read(self._differences)
        changes = self._confined(whole)
        if not changes.count:
            return Review([self._nothing_line(whole)])
        sections = self._sections(changes)
        files = [section.file for section in sections]
        if request.cursor:
            parts = self._parts(sections, _LONGEST_FUNCTIONS[-1])
            page = fill_page(request, from_cursor(parts, request.cursor), request.budget_bytes, must_advance=True)
            review = Review([], page, files)
            return self._with_outside(review, sections, parts, index_is_complete=index_is_complete)
        changed = {one.path for one in self._differences}
        all_sections = sections if changes is whole else self._sections(whole)
        unstaged = self._unstaged(changed)
        consequences = consequences_of(
            self._index,
            self._graph,
            self._comparison,
            all_sections,
            changed,
            unstaged,
            index_is_fresh=index_is_complete,
        )
        tests = advise_tests(self._lines_on_disk(sections, consequences))
        head = self._head(changes, consequences, tests.text.splitlines())
        room = request.budget_bytes - size_of_lines(head)
        parts = self._widest_parts(sections, room - request.budget_bytes // _OUTSIDE_SHARE)
        page = fill_page(request, parts, room, must_advance=False)
        review = Review(head, page, files, consequences, tests)
        return self._with_outside(review, sections, parts, index_is_complete=index_is_complete)

    def _with_outside(
        self, review: Review, sections: list[FileSection], parts: list[DiffPart], *, index_is_complete: bool
    ) -> Review:
        """In the room that the last page leaves. The other files are read from the disk, so the diff must end there."""
        room = self._request.budget_bytes - size_of(review.text)
        if review.page.continuation.arguments or room < LEAST_BYTES or not index_is_complete:
            return review
        head = self._comparison.head
        is_latest = head in (WORK_TREE, STAGED) or head == self._index.workspace.head()
        if not is_latest or any(section.version for section in sections):
            return review
        is_wide = len(sections) > _MOST_SEARCHED_FILES
        names = changed_names(self._index, [] if is_wide else sections, self._request.hints)
        others = OtherLines(self._index, self._sources, parts)
        notice = _ONLY_HINTS if is_wide else ""
        with self._index.database.reading():
            outside = outside_the_diff(names, others, room - size_of(notice))
        return replace(review, outside=replace(outside, text=outside.text + notice))

    def _confined(self, whole: ChangeSet) -> ChangeSet:
        """To `paths`, `kinds` and `module`. A deleted file is in no index, so it is matched by its name."""
        scope = resolve_scope(self._index, self._request, self._named)
        if not scope.narrows():
            return whole
        gone = tuple(f"{name.rstrip('/')}/" for name in self._named.others)

        def is_around_named(submodule: str) -> bool:
            return any(path.startswith(f"{submodule}/") for path in (*self._named.single_files, *self._named.folders))

        def is_wanted(path: str) -> bool:
            return scope.keeps(path) and (scope.names(path) or is_around_named(path) or f"{path}/".startswith(gone))

        origins = {file.moved_from for file in whole.files if is_wanted(file.path)}
        return self._reader.read([one for one in self._differences if is_wanted(one.path) or one.path in origins])

    def _unstaged(self, staged: set[str]) -> list[ChangedFile]:
        if self._comparison.head != STAGED:
            return []
        on_disk = differences_of(self._index.workspace, replace(self._comparison, head=WORK_TREE))
        return self._reader.read([one for one in on_disk if one.path not in staged]).files

    def _sections(self, changes: ChangeSet) -> list[FileSection]:
        files = riskiest_first(changes.files, self._conflicts, ordering_hints(self._request))
        return list(map(self._section_of, files))

    def _make_section(self, file: ChangedFile) -> FileSection:
        return FileSection.of(file, self._sources.get(file.path), self._comparison)

    def _widest_parts(self, sections: list[FileSection], room: int) -> list[DiffPart]:
        """With the longest functions that fit. So a diff of several pages has the shortest, as its cursors expect."""
        parts: list[DiffPart] = []
        # From the shortest, since a diff that is too long even so needs no further try.
        for longest in reversed(_LONGEST_FUNCTIONS):
            wider = self._parts(sections, longest)
            if size_of_parts(wider) > room:
                return parts or wider
            parts = wider
        return parts

    def _parts(self, sections: list[FileSection], longest: _Lengths) -> list[DiffPart]:
        # By the budget alone, since each page must cut the diff in the same way.
        most_bytes = min(BYTES_PER_TOKEN * self._request.token_budget // 2, _MOST_BLOCK_BYTES)
        parts: list[DiffPart] = []
        size = 0
        for section in sections:
            # The first page only names the files past its end, so they need not be cut.
            if size > self._request.budget_bytes and not self._request.cursor:
                parts.append(DiffPart(section, 0, Block("")))
                continue
            path = section.file.path
            longest_function = longest.in_tests if is_test(path) else longest.in_code
            blocks = section.blocks(longest_function, most_bytes) + self._conflict_blocks(path)
            own = [DiffPart(section, number, block) for number, block in enumerate(blocks)]
            size += size_of_parts(own)
            parts += own
        return parts

    def _read_conflict_blocks(self, path: str) -> list[Block]:
        if path not in self._conflicts:
            return []
        return conflict_blocks(self._index, path, self._conflicts[path])

    def _lines_on_disk(
        self, sections: list[FileSection], consequences: Consequences
    ) -> dict[str, list[tuple[int, int]]]:
        """With those that the diff broke, which is all that is left of a deleted file."""
        lines: dict[str, list[tuple[int, int]]] = {}
        for section in sections:
            if section.source and not section.version and section.hunks:
                lines[section.file.path] = [_first_and_last(hunk.new) for hunk in section.hunks]
            elif section.hunks and self._index.has(section.file.path):
                lines[section.file.path] = [(1, (self._index.content(section.file.path) or b"").count(b"\n") + 1)]
        for end in consequences.loose_ends.found:
            for place in end.places:
                if place.certainty == "certain":
                    lines.setdefault(place.path, []).append((place.line, place.line))
        return lines

    def _nothing_line(self, whole: ChangeSet) -> str:
        title = self._comparison.title
        if whole.count:
            return f"{title}: none in `paths`, `kinds` or `module`, and {counted(whole.count, 'file')} outside."
        return f"{title}: none. `changes` also takes a branch, a commit (HEAD~0 is the last), or a range A..B."

    def _head(self, changes: ChangeSet, consequences: Consequences, tests: list[str]) -> list[str]:
        """Each part has its share, so that none takes the place of the code."""
        budget = self._request.budget_bytes
        added = sum(file.added for file in changes.files)
        removed = sum(file.removed for file in changes.files)
        lines = [f"{self._comparison.title}: {counted(changes.count, 'file')}, +{added} -{removed}."]
        conflicted = [printable_path(path) for path in self._conflicts if self._index.policy.may_show(path)]
        if conflicted:
            lines += _within(budget // 10, [f"In conflict: {listed(conflicted, 12)}."], "line")
        lines += _within(budget // 12, self._commit_lines(), "commit")
        lines += _within(budget // 12, changes.unshown_lines(), "line")
        if changes.hidden:
            lines.append(f"{counted(changes.hidden, 'changed file')} may not be named to an agent.")
        if changes.unread:
            lines.append(f"{len(changes.unread)} files past the first {MOST_FILES} are left out. Give `paths`.")
        lines += _within(budget // 5, consequences.lines(), "line")
        return lines + _within(budget // _TEST_SHARE, tests, "line")

    def _commit_lines(self) -> list[str]:
        commits, count = commits_of(self._index.workspace.root, self._comparison, _MOST_COMMITS)
        lines = []
        for commit in commits:
            line = f"  {one_line(redact(commit.heading, 140))}"
            body = body_line(commit.body) if count <= _MOST_WHOLE_MESSAGES else ""
            if body and size_of(body) < self._request.budget_bytes // 30:
                line += f"\n  {body}"
            lines.append(line)
        if count > len(commits):
            lines.append(f"  and {counted(count - len(commits), 'older commit')}")
        return lines


def _first_and_last(lines: range) -> tuple[int, int]:
    """A removal counts as the line before it."""
    if lines:
        return lines.start, lines[-1]
    before = max(lines.start - 1, 1)
    return before, before


def _within(room: int, lines: list[str], noun: str) -> list[str]:
    kept: list[str] = []
    for line in lines:
        room -= size_of(line) + 1
        if room < 0:
            return [*kept, f"({counted(len(lines) - len(kept), noun)} not shown)"]
        kept.append(line)
    return kept
