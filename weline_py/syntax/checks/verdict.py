"""What a syntax check found."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SyntaxFault:
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class Verdict:
    faults: tuple[SyntaxFault, ...] = ()
    checked: bool = True
    note: str = ""  # Why the file was not checked, or only in part.
