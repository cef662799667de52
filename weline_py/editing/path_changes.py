"""create_file, delete_file and move_file: which paths a plan leaves, and which it fills."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.base import FileOperation, Operation
from weline_py.editing.snapshot import Snapshot
from weline_py.editing.splicing.guards import file_refusal, is_unchanged
from weline_py.errors import ErrorCode
from weline_py.regions import shown_guard


class PathChanges:
    """A path that the plan leaves may be filled again: a file moved away, and a stub made in its place."""

    def __init__(self, operations: Iterable[Operation], snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.leaving: dict[str, FileOperation] = {}
        self.arriving: dict[str, FileOperation] = {}
        for operation in operations:
            if isinstance(operation, FileOperation):
                self._register(operation)

    @property
    def deleted(self) -> set[str]:
        return {path for path, operation in self.leaving.items() if not operation.fills}

    @property
    def created(self) -> dict[str, str]:
        """The content of each new file."""
        return {path: operation.new_text for path, operation in self.arriving.items() if not operation.leaves}

    def add(self, operation: FileOperation) -> None:
        """A create_file or move_file that a refactoring needs. It has read the file, so no guard is asked for."""
        if operation.leaves in self.leaving:
            _refuse_second(self.leaving[operation.leaves], operation, operation.leaves)
        self._register(operation)
        self._check_arrival(operation, operation.fills)

    def check(self, operation: FileOperation, *, needs_guard: bool = True) -> None:
        if operation.leaves:
            _refuse_second(self.leaving[operation.leaves], operation, operation.leaves)
            sha256 = self._snapshot.existing(operation.leaves).sha256
            if needs_guard and not is_unchanged(operation, sha256):
                raise file_refusal(operation, sha256, operation.kind)
        if operation.fills:
            self._check_arrival(operation, operation.fills)

    def origin(self, path: str) -> str:
        """The file whose old bytes an edit to `path` addresses. A moved file answers to both its names."""
        leaving = self.leaving.get(path)
        arriving = self.arriving.get(path)
        if leaving and not leaving.fills:
            raise RefusalError(
                ErrorCode.EDIT_PLAN_CONFLICT, f"{leaving.label} deletes {path}, so it cannot be edited too."
            )
        if not arriving or self._snapshot.version(path):
            return path
        if not arriving.leaves:
            message = f"{arriving.label} creates {path}. Put this change in its `content`."
            raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, message)
        return arriving.leaves

    def destination(self, path: str) -> str:
        """Where the file that is now at `path` ends; "" if it is deleted."""
        if path in self.leaving:
            return self.leaving[path].fills
        return path

    def _register(self, operation: FileOperation) -> None:
        if operation.leaves:
            self.leaving.setdefault(operation.leaves, operation)
        if operation.fills:
            self.arriving.setdefault(operation.fills, operation)
        if operation.leaves and operation.fills:
            self._snapshot.expect_move(operation.leaves, operation.fills)

    def _check_arrival(self, operation: FileOperation, path: str) -> None:
        _refuse_second(self.arriving[path], operation, path)
        if operation.leaves == operation.fills:
            raise RefusalError(ErrorCode.EDIT_PLAN_CONFLICT, f"{path} would be moved to where it is.")
        for folder in map(str, PurePosixPath(path).parents):
            if folder in self.arriving:
                raise RefusalError(
                    ErrorCode.EDIT_PLAN_CONFLICT, f"{folder} cannot be both a file and the folder of {path}."
                )
        present = self._snapshot.version(path)
        if present and path not in self.leaving:
            raise RefusalError(
                ErrorCode.EDIT_TARGET_EXISTS,
                f"{path} exists (file={shown_guard(present.sha256)}). Edit it, choose another path, "
                "or add a delete_file for it to this plan.",
            )


def _refuse_second(first: FileOperation, operation: FileOperation, path: str) -> None:
    if first is not operation:
        raise RefusalError(
            ErrorCode.EDIT_PLAN_CONFLICT, f"{first.label} ({first.kind}) already has {path}. Keep one of them."
        )
