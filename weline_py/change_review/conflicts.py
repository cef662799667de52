"""What the base and the two sides have where a merge could not decide."""

from collections.abc import Iterator, Mapping

from weline_py.change_review.files import comparable
from weline_py.change_review.sections import Block
from weline_py.index import Index
from weline_py.redaction import without_tokens
from weline_py.regions.hunks import line_hunks
from weline_py.workspace.differences import read_small_blobs
from weline_py.workspace.exclusions import is_binary
from weline_py.workspace.private_keys import holds_private_key

_BASE = 1
_OURS = 2
_THEIRS = 3
_NAMES = {_BASE: "base", _OURS: "ours (HEAD)", _THEIRS: "theirs"}
_MOST_LINES = 80

Hunks = list[tuple[range, range]]


def conflict_blocks(index: Index, path: str, stages: Mapping[int, str]) -> list[Block]:
    blobs = read_small_blobs(index.workspace.root, stages.values(), index.read_limit)
    if any(blob not in blobs or is_binary(blobs[blob]) or holds_private_key(blobs[blob]) for blob in stages.values()):
        return [Block("@@ conflict, of versions that Weline does not show\n")]
    texts = {stage: comparable(path, blobs[stages[stage]]) if stage in stages else b"" for stage in _NAMES}
    lines = {stage: text.split(b"\n") for stage, text in texts.items()}
    hunks = {stage: line_hunks(texts[_BASE], text) for stage, text in texts.items()}
    if _OURS in stages and _THEIRS in stages:
        contested = list(_contested(hunks[_OURS], hunks[_THEIRS]))
    else:
        # One side deleted the file, which contests all that the other changed.
        contested = [old for old, _ in hunks[_OURS if _OURS in stages else _THEIRS]]
    blocks: list[Block] = []
    for in_base in contested:
        spans = {stage: _span_in(in_base, hunks[stage]) for stage in stages}
        own = {stage: lines[stage][span.start - 1 : span.stop - 1] for stage, span in spans.items()}
        # Git merges a change that both sides made alike.
        if own.get(_OURS) != own.get(_THEIRS):
            sides = [_side(name, own.get(stage, []), spans.get(stage)) for stage, name in _NAMES.items()]
            sides[0] = f"@@ conflict\n{sides[0]}"
            blocks += map(Block, sides)
    return blocks or [Block("@@ conflict over the file's name or mode\n")]


def _contested(ours: Hunks, theirs: Hunks) -> Iterator[range]:
    """The base's lines where changes of both sides overlap or touch, as git finds them."""
    changes = [(old.start, old.stop, _OURS) for old, _ in ours] + [(old.start, old.stop, _THEIRS) for old, _ in theirs]
    groups: list[tuple[int, int, set[int]]] = []
    for start, stop, side in sorted(changes):
        if groups and start <= groups[-1][1]:
            first, last, sides = groups.pop()
            groups.append((first, max(last, stop), sides | {side}))
        else:
            groups.append((start, stop, {side}))
    return (range(start, stop) for start, stop, sides in groups if len(sides) > 1)


def _span_in(in_base: range, hunks: Hunks) -> range:
    before = sum(len(new) - len(old) for old, new in hunks if old.start < in_base.start)
    within = sum(len(new) - len(old) for old, new in hunks if in_base.start <= old.start <= in_base.stop)
    return range(in_base.start + before, in_base.stop + before + within)


def _side(name: str, own: list[bytes], span: range | None) -> str:
    if span is None:
        return f"{name}: no such file\n"
    if not span:
        return f"{name}: no lines\n"
    shown = without_tokens(b"".join(b" %b\n" % line for line in own[:_MOST_LINES]).decode("utf-8", "replace"))
    more = f" … {len(own) - _MOST_LINES} more lines\n" if len(own) > _MOST_LINES else ""
    return f"{name}, {span.start}-{span[-1]}:\n{shown}{more}"
