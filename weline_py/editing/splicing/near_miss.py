"""The text that a failed search most likely meant. It is only shown, never edited."""

import json
import unicodedata
from collections import Counter
from typing import NamedTuple

from rapidfuzz import fuzz, process

from weline_py.regions import Source

_PROBES = 8
_COMPARED_CHARACTERS = 200
_LEAST_SIMILARITY = 60


class NearMiss(NamedTuple):
    first: int
    last: int
    difference: str


def nearest_lines(source: Source, search: str) -> NearMiss | None:
    """The longest lines of the search text vote for where it starts."""
    wanted = search.replace("\r\n", "\n").strip("\n").split("\n")
    lines = source.data.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
    squeezed = [_squeezed(line[: 10 * _COMPARED_CHARACTERS]) for line in lines]
    votes: Counter[int] = Counter()
    probes = sorted(enumerate(map(_squeezed, wanted)), key=lambda probe: -len(probe[1]))[:_PROBES]
    for offset, probe in probes:
        for position, score in _like(probe[:_COMPARED_CHARACTERS], squeezed):
            votes[max(0, position - offset)] += score * len(probe)
    if not votes:
        return None
    start = votes.most_common(1)[0][0]
    found = lines[start : start + len(wanted)]
    return NearMiss(start + 1, start + len(found), _difference(wanted, found, start + 1))


def _squeezed(line: str) -> str:
    return "".join(line.split())


def _like(probe: str, lines: list[str]) -> list[tuple[int, int]]:
    if not probe:
        return []
    if exact := [(position, 100) for position, line in enumerate(lines) if probe in line]:
        return exact
    # A short line is a perfect part of any probe, so only longer ones are compared by their best part.
    whole = process.extract(probe, lines, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY, limit=5)
    longer = (line if len(line) > len(probe) else "" for line in lines)
    similar = whole or process.extract(probe, list(longer), scorer=fuzz.partial_ratio, score_cutoff=80, limit=5)
    return [(position, int(score)) for _, score, position in similar]


def _fits(wanted: str, found: str, *, is_first: bool, is_last: bool) -> bool:
    """A search text may start and end in the middle of a line."""
    if is_first and is_last:
        return wanted in found
    if is_first:
        return found.endswith(wanted)
    if is_last:
        return found.startswith(wanted)
    return wanted == found


def _difference(wanted: list[str], found: list[str], first_line: int) -> str:
    """Quoted as JSON, which shows tabs and trailing spaces."""
    last = len(wanted) - 1
    for offset, (mine, real) in enumerate(zip(wanted, found, strict=False)):
        if not _fits(mine, real, is_first=offset == 0, is_last=offset == last):
            odd = set(real).symmetric_difference(mine)
            difference = f"line {first_line + offset} is {_quoted(real, odd)}, not {_quoted(mine, odd)}"
            if _squeezed(mine) and _squeezed(mine) in _squeezed(real):
                difference += " (only white space differs)"
            return difference
    return "the line breaks around it differ"


def _quoted(line: str, odd: set[str]) -> str:
    """`odd` are the characters that only one of the two lines has."""
    shown = line if len(line) <= _COMPARED_CHARACTERS else line[:_COMPARED_CHARACTERS] + "…"
    escaped = (json.dumps(character, ensure_ascii=_misleads(character, odd))[1:-1] for character in shown)
    return f'"{"".join(escaped)}"'


def _misleads(character: str, odd: set[str]) -> bool:
    """Whether it cannot be seen, or is easily taken for another: a curly quote, a Cyrillic or a full-width letter."""
    if not character.isprintable() or unicodedata.category(character).startswith("M"):
        return True
    return character in odd and unicodedata.category(character) != "Lo"
