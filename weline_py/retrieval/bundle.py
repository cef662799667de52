"""The answer to a request."""

from dataclasses import dataclass

from weline_py.index import IndexStatus
from weline_py.regions import Region, render_regions
from weline_py.retrieval.continuation import Continuation


@dataclass(frozen=True, slots=True)
class Bundle:
    summary: tuple[str, ...]
    warnings: tuple[str, ...]
    regions: tuple[Region, ...]
    continuation: Continuation
    status: IndexStatus

    @property
    def text(self) -> str:
        head = "".join(f"{line}\n" for line in (*self.warnings, *self.summary))
        return (head + render_regions(self.regions) + self.continuation.text).lstrip("\n")
