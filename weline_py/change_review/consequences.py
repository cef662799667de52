"""What a diff left behind: callers, documents, and files that usually change along."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from weline_py.change_review.files import ChangedFile
from weline_py.change_review.sections import FileSection, ShownHunk
from weline_py.change_review.usually_changed import Companion, missing_companions
from weline_py.doc_drift.ratings import Rating
from weline_py.doc_drift.stale_after_edit import made_stale, stale_lines
from weline_py.editing.changes import Change, Version
from weline_py.editing.loose_ends import LooseEnds, find_loose_ends
from weline_py.editing.loose_ends.report import LooseEnd
from weline_py.editing.loose_ends.updated_moves import UpdatedMoves
from weline_py.graph import Graph
from weline_py.index import Index
from weline_py.languages import is_code
from weline_py.regions import Source
from weline_py.regions.region import printable_path
from weline_py.syntax.model import Outline
from weline_py.words.phrases import listed
from weline_py.workspace.comparisons import STAGED, Comparison
from weline_py.workspace.roles import is_test

_MOST_CHECKED = 150


@dataclass(frozen=True)
class Consequences:
    loose_ends: LooseEnds = field(default_factory=LooseEnds)
    stale_documents: Sequence[Rating] = ()
    companions: Sequence[Companion] = ()
    caveat: str = ""

    def lines(self) -> list[str]:
        lines = [self.caveat] if self.caveat else []
        lines += self.loose_ends.lines(follows_warning=bool(self.caveat))
        lines += stale_lines(self.stale_documents)
        for one in self.companions:
            share = f"{one.together} of the last {one.commits} commits to {printable_path(one.of)}"
            lines.append(f"Not changed, although it was in {share}: {printable_path(one.path)}")
        return lines


def consequences_of(
    index: Index,
    graph: Graph,
    comparison: Comparison,
    sections: Sequence[FileSection],
    changed: Collection[str],
    unstaged: Sequence[ChangedFile],
    *,
    index_is_fresh: bool,
) -> Consequences:
    """`sections` are in the order of risk, and are all that differ: a caller is judged as the whole diff leaves it.

    `unstaged` are the other files that the disk has changed, when only the staged state counts.
    """
    is_past = comparison.is_checked_out and comparison.head != STAGED
    # What the callers of a file that was rewritten since then meet is no work of this diff.
    checked = [one for one in sections if not (one.version and is_past)][:_MOST_CHECKED]
    changes = [change for section in checked for change in _changes_of(index, section, is_past)]
    for file in unstaged:
        as_staged = Version(file.old or b"")
        changes.append(Change(file.moved_from or file.path, as_staged, as_staged))
    ends = find_loose_ends(index, graph, changes, {}, UpdatedMoves(), {}, index_is_fresh=index_is_fresh)
    ends = _without_noise_of_tests(index, ends, checked)
    caveat = ""
    if len(checked) == _MOST_CHECKED < len(sections):
        caveat = f"Warning: only the {len(checked)} riskiest files were checked for callers left behind."
    elif rewritten := [one.file.path for one in sections if one.version and is_past and is_code(one.language)]:
        caveat = f"Warning: callers were not checked for what has changed again since: {listed(rewritten, 4)}."
    elif comparison.head == STAGED and ends.found and (unstaged or any(one.is_outdated for one in sections)):
        caveat = "Warning: callers were judged as they are staged, and the disk has further changes."
    elif not comparison.is_checked_out and (ends.found or ends.unknown):
        caveat = "Warning: callers were looked for in these files as they are there, and in all others as on the disk."
    stale = made_stale(index, ends) if ends.found and comparison.is_checked_out else []
    # A test mostly changes with its code, but a change to the test alone asks for none to the code.
    modified = [one.file.path for one in sections if one.file.action == "modified" and not is_test(one.file.path)]
    return Consequences(ends, stale, missing_companions(index, modified, changed), caveat)


def _changes_of(index: Index, section: FileSection, is_past: bool) -> Iterator[Change]:
    """As an edit that ends at the version which is shown."""
    file = section.file
    old = file.old
    new = file.new
    if new is None and is_past and index.has(file.path):
        return  # It was deleted, and has been added again.
    if is_past and section.source and not section.version:
        new = section.source.data
        # Without later changes or other line endings, undoing the hunks would give the old bytes again.
        if old is not None and not (new == file.new_text and old == file.old_text):
            old = _undone(section.source, section.hunks)
    before = None if old is None else Version(old)
    after = None if new is None else Version(new)
    if file.moved_from:
        yield Change(file.moved_from, before, None)
        yield Change(file.path, None, after, file.moved_from)
    elif before != after:
        yield Change(file.path, before, after)


def _undone(source: Source, hunks: Sequence[ShownHunk]) -> bytes:
    """The file as it is now, with its later changes and its line endings, but without these hunks."""
    ending = b"\r" if b"\r\n" in source.data else b""
    lines = source.data.split(b"\n")
    for hunk in reversed(hunks):
        lines[hunk.new.start - 1 : hunk.new.stop - 1] = [line + ending for line in hunk.old_lines]
    return b"\n".join(lines)


def _without_noise_of_tests(index: Index, ends: LooseEnds, sections: Sequence[FileSection]) -> LooseEnds:
    """Nothing calls a test, so of a symbol in a test file only the certain uses count."""
    tests = [one for one in sections if is_test(one.file.path) and one.file.old]
    kept = []
    for end in ends.found:
        certain = tuple(place for place in end.places if place.certainty == "certain")
        if not any(_had_subject(index, test, end) for test in tests):
            kept.append(end)
        elif certain:
            kept.append(replace(end, places=certain, other_mentions=0, other_mention_paths=()))
    return replace(ends, found=tuple(kept))


def _had_subject(index: Index, section: FileSection, end: LooseEnd) -> bool:
    """Whether the file's old version defined it. That version is parsed only if cheaper checks cannot rule it out."""
    old = section.file.old_text
    if not all(word in old for word in re.findall(rb"\w+", end.subject.encode("utf-8", "replace"))):
        return False
    # A symbol with a new signature is in both versions.
    if end.cause == "signature" and section.source and not _defines(section.source.outline, end.subject):
        return False
    return _defines(index.outline_for(section.file.path, old), end.subject)


def _defines(outline: Outline, qualified_name: str) -> bool:
    return any(symbol.qualified_name == qualified_name for symbol in outline.symbols)
