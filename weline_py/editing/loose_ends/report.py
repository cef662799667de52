"""Loose ends, as the plan's author reads them."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from weline_py.editing.failures import listed
from weline_py.regions.region import printable_path

Cause = Literal["removed", "signature", "moved", "deleted", "folder"]
Certainty = Literal["certain", "by name only", "mention"]
_HEADINGS: dict[Cause, str] = {
    "removed": "{} is gone, but its name remains",
    "signature": "{} has a new signature, but these calls are as before",
    "moved": "{} has moved, but these references are as before",
    "deleted": "{} is deleted, but still referred to",
    "folder": "{} is in another folder, but these lines of it are as before",
}
_SHOWN: dict[Certainty, int] = {"certain": 25, "by name only": 8, "mention": 8}
_MOST_LINES = 80


@dataclass(frozen=True, slots=True)
class Leftover:
    """A line as it is after the edit."""

    path: str
    line: int
    text: str
    certainty: Certainty = "certain"


@dataclass(frozen=True, slots=True)
class LooseEnd:
    cause: Cause
    subject: str  # A symbol's qualified name, or a path.
    places: tuple[Leftover, ...]
    unindexed: tuple[str, ...] = ()  # Generated or vendored files that hold the name.

    def lines(self, room: int) -> list[str]:
        lines = [f"{_HEADINGS[self.cause].format(self.subject)}:"]
        for certainty, most in _SHOWN.items():
            places = [place for place in self.places if place.certainty == certainty]
            shown = places[: max(0, min(most, room - len(lines)))]
            mark = "" if certainty == "certain" else f" [{certainty}]"
            lines += [f"  {printable_path(place.path)}:{place.line}{mark}: {place.text}" for place in shown]
            if rest := places[len(shown) :]:
                files = listed(dict.fromkeys(printable_path(place.path) for place in rest), 5)
                lines.append(f"  {len(rest)} more{mark} in {files}")
        return lines + [f"  perhaps in {listed(self.unindexed, 4)}"] * bool(self.unindexed)


@dataclass(frozen=True, slots=True)
class LooseEnds:
    found: tuple[LooseEnd, ...] = ()  # One without places was searched for, and nothing is left of it.
    unknown: tuple[str, ...] = ()  # Subjects that were not searched for to the end.
    why_unknown: str = ""

    def lines(self) -> list[str]:
        lines: list[str] = []
        for end in self.found:
            lines += end.lines(_MOST_LINES - len(lines)) if end.places or end.unindexed else []
        if settled := [end.subject for end in self.found if not (end.places or end.unindexed)]:
            lines.append(f"No use, call or import is left to update for {listed(dict.fromkeys(settled), 6)}.")
        if self.unknown:
            lines.append(f"Unknown whether uses of {listed(self.unknown, 6)} are left: {self.why_unknown}.")
        return lines

    def structured(self) -> dict[str, Any]:
        return asdict(self)
