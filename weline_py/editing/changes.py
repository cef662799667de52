"""What an edit does to one path."""

from dataclasses import dataclass, replace
from functools import cached_property

from weline_py.regions import guard_of


@dataclass(frozen=True)
class Version:
    """A file at one moment. Mode and owner are None for a new file, which gets the user's defaults."""

    data: bytes
    mode: int | None = None
    owner: tuple[int, int] | None = None

    @cached_property
    def sha256(self) -> str:
        return guard_of(self.data)


@dataclass(frozen=True)
class Change:
    """A version is None where there is no file. A move is two changes: one path is left, the other filled."""

    path: str
    before: Version | None
    after: Version | None
    moved_from: str | None = None
    operation_count: int = 0

    def reversed(self) -> "Change":
        return replace(self, before=self.after, after=self.before)
