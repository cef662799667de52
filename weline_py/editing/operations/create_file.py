"""create_file: make a file where there is none."""

from dataclasses import dataclass
from typing import Annotated, Self

from weline_py.editing.operations.base import FileOperation, Operation
from weline_py.editing.operations.fields import NewText


@dataclass(frozen=True, kw_only=True)
class CreateFile(FileOperation):
    kind = "create_file"
    usage = "path, content"
    needs = ("path", "content")

    content: Annotated[str, NewText()] = ""

    @classmethod
    def on_behalf_of(cls, cause: Operation, path: str, content: str) -> Self:
        """Creates a file that another operation needs. A failure is reported as that operation's."""
        return cls(index=cause.index, op_id=cause.op_id, path=path, content=content)

    @property
    def fills(self) -> str:
        return self.path
