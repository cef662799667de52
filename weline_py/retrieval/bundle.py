"""The answer to a request."""

from dataclasses import dataclass, field

from weline_py.index import IndexStatus
from weline_py.regions import Region, render_regions
from weline_py.retrieval.continuation import Continuation
from weline_py.retrieval.impacts import Reach
from weline_py.retrieval.overview import Overview


@dataclass(frozen=True, slots=True)
class Bundle:
    status: IndexStatus
    warnings: tuple[str, ...] = ()
    summary: tuple[str, ...] = ()
    head: str = ""  # The overview and the impacts, as far as they fit; or an outline.
    regions: tuple[Region, ...] = ()
    continuation: Continuation = field(default_factory=Continuation)
    overview: Overview = field(default_factory=Overview)
    impacts: tuple[Reach, ...] = ()
    explanation: str = ""  # For a person, and outside the budget.

    @property
    def text(self) -> str:
        lines = "".join(f"{line}\n" for line in (*self.warnings, *self.summary))
        code = render_regions(self.regions)
        return (lines + self.head + code + self.continuation.text + self.explanation).lstrip("\n")
