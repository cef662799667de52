"""Which languages' rules a move needs, and what must move or be renamed along with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.move_file import MoveFile
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.refactorings.context import Codebase
from weline_py.editing.refactorings.move_sources import files_on_disk
from weline_py.errors import ErrorCode
from weline_py.languages import is_code, language_of, part, title_of
from weline_py.languages.moving import MoveRules
from weline_py.languages.naming import NamingProject
from weline_py.languages.registry import TEXT
from weline_py.syntax.model import CALLABLE_KINDS
from weline_py.workspace.media import is_media_path
from weline_py.workspace.roles import kind_of

_DATA_ENDINGS = (
    "txt",
    "csv",
    "tsv",
    "html",
    "htm",
    "svg",
    "wasm",
    "bin",
    "graphql",
    "gql",
    "tmpl",
    "tpl",
    "hbs",
    "snap",
)


def rules_for(paths: Iterable[str]) -> list[MoveRules]:
    parts = (part(language, "file_moves") for language in sorted(set(map(language_of, paths))))
    return list(dict.fromkeys(found.RULES for found in parts if found))


def refuse_other_language(operation: MoveFile, rules: Sequence[MoveRules], codebase: Codebase, alone: bool) -> None:
    """In a folder, a script that imports nothing, and that nothing imports, may go along."""
    path = operation.path
    if rules_for([path]) or any(path.endswith(one.assets) for one in rules):
        return
    if not is_code(language_of(path)):
        if alone and not _is_data(path):
            message = (
                f"Weline cannot update the imports of {path}, whose language it does not know. "
                "Move the file without update_imports: the answer lists what still refers to it."
            )
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message, operation=operation)
        return
    outline = codebase.index.outline(path)
    if alone or outline is None or outline.imports or outline.namespace or codebase.graph.importers(path):
        message = (
            f"Weline cannot update imports in {title_of(language_of(path))}, the language of {path}. "
            "Move the file without update_imports: the answer lists what still refers to it."
        )
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message, operation=operation)


def _is_data(path: str) -> bool:
    is_known = language_of(path) != TEXT or kind_of(path) in ("doc", "config") or is_media_path(path, is_binary=True)
    return is_known or path.rpartition(".")[2].lower() in _DATA_ENDINGS


def add_companions(
    operations: Sequence[MoveFile], rules: Sequence[MoveRules], project: NamingProject, codebase: Codebase
) -> Iterator[MoveFile]:
    """Adds moves for the files that go with a moved one, such as its stub or its submodules.

    A file that the plan itself moves or deletes is left to the plan.
    """
    for operation in operations:
        for one in rules:
            for old, new in one.companions(project, operation.path, operation.new_path).items():
                if old not in codebase.layout.leaving:
                    path, new_path = codebase.locator.ends_of_move(old, new)
                    companion = replace(operation, path=path, new_path=new_path)
                    codebase.layout.add(companion)
                    yield companion


def implied_renames(operations: Sequence[MoveFile], codebase: Codebase) -> Iterator[RenameSymbol]:
    """Rename each type that must be named after its moved file, unless the plan already edits that name."""
    project = files_on_disk(codebase.index)
    for move in operations:
        for rules in rules_for([move.path]):
            outline = codebase.index.outline(move.path)
            if outline is None:
                continue
            for symbol in outline.symbols:
                if symbol.parent is not None or symbol.kind in CALLABLE_KINDS:
                    continue
                name = rules.type_name(project, move.path, move.new_path, symbol.name)
                splices = codebase.splices.get(move.path, ())
                if name == symbol.name or any(one.start <= symbol.name_byte < one.end for one in splices):
                    continue
                if not name.isidentifier():
                    message = f"{symbol.name} must be named after its file, and `{name}` is not a name."
                    raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message, operation=move)
                target = symbol.qualified_name
                yield RenameSymbol(index=move.index, op_id=move.op_id, path=move.path, target_ref=target, new_name=name)
