"""One history as text, with as much of it as fits."""

from collections.abc import Iterator
from typing import NamedTuple

from weline_py.regions.region import printable_path
from weline_py.retrieval.history.messages import body_line, subject_line
from weline_py.retrieval.history.model import MOST_COMMITS, MOST_DIFF_LINES, CommitChange, HistoryTarget, LineHistory
from weline_py.retrieval.request import size_of
from weline_py.words.phrases import counted, listed

_SHORT_DIFF_LINES = 10
_MOST_PATHS = 3


class _Form(NamedTuple):
    """How many of the newest commits are listed, have a diff, and have their message's body and their other files."""

    commits: int
    diffs: int
    diff_lines: int
    details: int


def history_text(history: LineHistory, room: int) -> str:
    """The fullest form that fits; else the shortest."""
    for text in _forms(history):
        if size_of(text) <= room:
            break
    return text


def _forms(history: LineHistory) -> Iterator[str]:
    """The older commits' details go, diffs get shorter, then the older diffs go, and then the older commits."""
    for details in (MOST_COMMITS, 3, 1):
        yield _text(history, _Form(MOST_COMMITS, MOST_COMMITS, MOST_DIFF_LINES, details))
    for diffs in range(MOST_COMMITS, 0, -1):
        yield _text(history, _Form(MOST_COMMITS, diffs, _SHORT_DIFF_LINES, 1))
    yield _text(history, _Form(MOST_COMMITS, 1, _SHORT_DIFF_LINES, 0))
    for commits in range(MOST_COMMITS, 0, -1):
        yield _text(history, _Form(commits, 0, 0, 0))


def _text(history: LineHistory, form: _Form) -> str:
    lines = [f"\n## History of {_name(history.target)}"]
    if history.uncommitted:
        lines += _change_lines(history.uncommitted, form.diff_lines)
    for position, change in enumerate(history.commits[: form.commits]):
        heading, *diff = _change_lines(change, form.diff_lines if position < form.diffs else 0)
        details = _detail_lines(change) if position < form.details else []
        lines += [heading, *details, *diff]
    if left_out := len(history.commits[form.commits :]):
        lines.append(f"A larger token_budget shows {counted(left_out, 'older commit')}.")
    elif history.has_more:
        lines.append("Older commits were not looked at.")
    return "".join(f"{line}\n" for line in (*lines, *history.remarks))


def _detail_lines(change: CommitChange) -> list[str]:
    lines = []
    if body := body_line(change.body):
        lines.append(body)
    if change.other_paths:
        lines.append(f"It also changed {listed(map(printable_path, change.other_paths), _MOST_PATHS)}.")
    return lines


def _name(target: HistoryTarget) -> str:
    name = printable_path(target.path)
    if target.span:
        name += f":{target.span.start + 1}-{target.span.stop}"
    return f"{name} {target.symbol}".rstrip()


def _change_lines(change: CommitChange, most: int) -> list[str]:
    heading = "### Uncommitted"
    if change.commit:
        heading = f"### {change.commit[:10]} {change.date} {subject_line(change.subject)}"
    facts = [change.note] if change.note else []
    is_cut = len(change.diff) > most
    if is_cut:
        facts.append(f"+{change.added} -{change.removed}")
    if facts:
        heading += f" [{'; '.join(facts)}]"
    if is_cut and most:
        return [heading, *change.diff[:most], "[cut]"]
    return [heading, *change.diff[:most]]
