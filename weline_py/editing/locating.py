"""Give each operation the real path of its file, before any lock is taken."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from weline_py.config import Settings
from weline_py.editing.failures import Failure, RefusalError
from weline_py.editing.fingerprint import plan_digest
from weline_py.editing.folder_moves import FolderMove, expand_folder
from weline_py.editing.operations.base import Operation, SymbolOperation
from weline_py.editing.operations.move_file import MoveFile
from weline_py.editing.plan import EditPlan
from weline_py.editing.spellings import (
    partly_moved_folders,
    respelled_ends,
    respellings,
    two_spellings,
)
from weline_py.editing.splicing.targets import pick_by_guards
from weline_py.errors import ErrorCode, WelineError
from weline_py.index import Definition, Index
from weline_py.regions import Source
from weline_py.spelling import folded
from weline_py.syntax.model import Symbol
from weline_py.words.phrases import listed
from weline_py.workspace.policy import PathPolicy

UNFINISHED_RENAME = "uses would be missed. Send the plan again in a moment"
SameKind = TypeVar("SameKind", bound=Operation)


@dataclass(frozen=True)
class Located:
    operations: tuple[Operation, ...]  # Those that have a path now.
    failures: tuple[Failure, ...]
    digest: str
    folders: tuple[FolderMove, ...] = ()  # `operations` has their files.

    @property
    def paths(self) -> set[str]:
        return {path for operation in self.operations for path in operation.paths}


class Locator:
    """One for each plan."""

    def __init__(self, index: Index, policy: PathPolicy, settings: Settings) -> None:
        self._index = index
        self._policy = policy
        self._limits = settings.editing
        self._wait = settings.index.search_wait.total_seconds()
        self._resolved: dict[str, str | RefusalError] = {}
        self._index_is_complete: bool | None = None

    def locate(self, plan: EditPlan) -> Located:
        self.resolve_all(path for operation in plan.operations for path in operation.paths)
        operations: list[Operation] = []
        failures = []
        folders = []
        for operation in plan.operations:
            try:
                if isinstance(operation, MoveFile) and self._moves_a_folder(operation):
                    folders.append(self._locate_folder(operation))
                    operations += folders[-1].files
                else:
                    operations.append(self._locate(operation))
            except RefusalError as refusal:
                failures.append(Failure(operation, refusal))
        failures += self._spelling_failures(plan, operations)
        # A symbol that the plan removes cannot be found a second time, so a path from the index is no part of this.
        digest = plan_digest(
            replace(operation, path=str(self._resolved.get(operation.path, ""))) for operation in plan.operations
        )
        return Located(tuple(operations), tuple(failures), digest, tuple(folders))

    def resolve_all(self, spellings: Iterable[str]) -> None:
        """Each call of the policy runs git and stops at its first refusal. So ask for all, and halve on a refusal."""
        unknown = [spelling for spelling in dict.fromkeys(spellings) if spelling not in self._resolved]
        if not unknown:
            return
        try:
            self._resolved.update(zip(unknown, self._policy.writable(unknown), strict=True))
        except WelineError as error:
            if len(unknown) == 1:
                self._resolved[unknown[0]] = RefusalError(error.code, error.message)
            else:
                self.resolve_all(unknown[: len(unknown) // 2])
                self.resolve_all(unknown[len(unknown) // 2 :])

    def writable(self, spelling: str) -> str:
        self.resolve_all([spelling])
        path = self._resolved[spelling]
        if isinstance(path, RefusalError):
            raise path
        return path

    def ends_of_move(self, old: str, new: str) -> tuple[str, str]:
        """Where both names open one file, the policy gives one path for them. The move then keeps its spelling."""
        path = self.writable(old)
        new_path = self.writable(new)
        if path != new_path:
            return path, new_path
        return respelled_ends(self._index.workspace.root, path, old, new) or (path, new_path)

    def _spelling_failures(self, plan: EditPlan, operations: list[Operation]) -> list[Failure]:
        root = self._index.workspace.root
        moves = respellings(root, operations)
        if failures := list(partly_moved_folders(moves, self._index, self._wait)):
            return failures
        return two_spellings(root, plan.operations, operations)

    def _locate(self, operation: SameKind) -> SameKind:
        if operation.needs_index:
            # The long wait for a first build comes here, where no lock is held.
            self.require_index(UNFINISHED_RENAME)
        return operation.located(self)

    def _moves_a_folder(self, move: MoveFile) -> bool:
        return move.update_imports and os.path.isdir(self._index.workspace.root / self.writable(move.path))

    def _locate_folder(self, move: MoveFile) -> FolderMove:
        bare = replace(move, path=move.path.rstrip("/\\"), new_path=move.new_path.rstrip("/\\"))
        folder = expand_folder(self._locate(bare), self._index, self._limits)
        paths = [path for file in folder.files for path in file.paths]
        self.resolve_all(paths)
        for path in paths:
            if folded(self.writable(path)) != folded(path):
                raise RefusalError(
                    ErrorCode.EDIT_SYMLINK_FORBIDDEN, f"{path} leads through a link. Choose another folder."
                )
        return folder

    def refuse_as_a_name(self, spelling: str) -> None:
        """Refuses to delete or move a link. Only text edits follow a link to its target."""
        root = self._index.workspace.root
        if spelling.endswith(("/", "\\")):
            raise RefusalError(ErrorCode.EDIT_PATH_INVALID, f"{spelling} names a folder. Add the file's name.")
        if any(os.path.islink(root / name) for name in (spelling, spelling.replace("\\", "/"))):
            raise RefusalError(
                ErrorCode.EDIT_SYMLINK_FORBIDDEN,
                f"{spelling} is a link to {self.writable(spelling)}. A plan can edit the text behind a link, "
                "but cannot make, move or delete the link.",
            )

    def require_index(self, consequence: str, *, anew: bool = False) -> None:
        if anew or self._index_is_complete is None:
            self._index_is_complete = self._index.refresh(self._wait).complete
        if not self._index_is_complete:
            raise RefusalError(
                ErrorCode.EDIT_SYMBOL_INDEX_UNAVAILABLE, f"The index is still being built, so {consequence}."
            )

    def file_defining(self, operation: SymbolOperation) -> str:
        self.require_index(f"{operation.target} cannot be looked up. Give `path`")
        paths = []
        if operation.expected_digest or operation.expected_file_sha256:
            paths = [source.path for source, _ in pick_by_guards(operation, self._candidates(operation))]
        if not paths:
            paths = [found.path for found in self._definitions(operation, every_scope=False)]
        paths = list(dict.fromkeys(paths))
        if not paths:
            message = f"No indexed file defines {operation.target}. Check the name, or give `path`."
            raise RefusalError(ErrorCode.EDIT_SYMBOL_NOT_FOUND, message)
        if len(paths) > 1:
            message = f"{operation.target} is defined in {listed(paths)}. Give `path`."
            raise RefusalError(ErrorCode.EDIT_SYMBOL_AMBIGUOUS, message)
        return paths[0]

    def _definitions(self, operation: SymbolOperation, *, every_scope: bool) -> list[Definition]:
        if operation.target_ref:
            return self._index.find_symbols(operation.target_ref, every_scope=every_scope)
        found = self._index.find_uid(operation.symbol_uid)
        return [found] if found else []

    def _candidates(self, operation: SymbolOperation) -> list[tuple[Source, Symbol]]:
        definitions = self._definitions(operation, every_scope=True)
        sources = {path: Source(path, self._index.content(path) or b"") for path in {d.path for d in definitions}}
        return [(sources[definition.path], definition.symbol) for definition in definitions]
