"""What a check of `doctor` found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    level: Literal["ok", "note", "problem"]
    message: str
    fix: str = ""

    def text(self) -> str:
        line = f"{self.level.upper():8}{self.subject}: {self.message}"
        if self.fix:
            line += f"\n{'':8}Fix: {self.fix}"
        return line
