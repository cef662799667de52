"""An outline's references, left packed until they are read. They are most of its rows, and few questions need them."""

import marshal
from collections.abc import Iterator
from functools import cached_property

from weline_py.syntax.model import Reference


class PackedReferences:
    def __init__(self, count: int, packed: bytes) -> None:
        self._count = count
        self._packed = packed

    @cached_property
    def _rows(self) -> tuple[Reference, ...]:
        rows: tuple[Reference, ...] = marshal.loads(self._packed)
        return rows

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Reference]:
        return iter(self._rows)

    def __contains__(self, row: object) -> bool:
        return row in self._rows

    def __eq__(self, other: object) -> bool:
        return other == self._rows

    def __hash__(self) -> int:
        return hash(self._rows)
