"""What a bundle is asked for."""

from dataclasses import dataclass

from weline_py.workspace.roles import FileKind

BYTES_PER_TOKEN = 4
DEFAULT_TOKENS = 8000
FEWEST_TOKENS = 256
MOST_TOKENS = 24_000


@dataclass(frozen=True, slots=True)
class BundleRequest:
    task: str = ""
    paths: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    search: tuple[str, ...] = ()
    kinds: tuple[FileKind, ...] = ()
    module: str = ""
    max_regions: int | None = None
    max_chunks_per_file: int | None = None
    token_budget: int = DEFAULT_TOKENS
    cursor: str = ""
    outline: bool = False
    explain: bool = False
    repository: str = ""  # As the caller gave it, for the next call.
    reserved_bytes: int = 0  # What the caller will add to the text.

    @property
    def budget_bytes(self) -> int:
        return self.token_budget * BYTES_PER_TOKEN - self.reserved_bytes


def size_of(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
