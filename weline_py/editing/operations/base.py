"""What all operations have, and what each family of them shares."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Annotated, ClassVar, Self, get_args

from weline_py.editing.operations.fields import FieldType, Guard, Label, Name, NewText, PathName, Places, Text
from weline_py.errors import ErrorCode

if TYPE_CHECKING:
    from weline_py.editing.draft_builder import DraftBuilder
    from weline_py.editing.locating import Locator
    from weline_py.editing.splicing.notebooks import Notebook
    from weline_py.editing.splicing.splices import Splice
    from weline_py.regions import Source

COMMON_FIELDS = ("kind", "op_id", "expected_file_sha256", "expected_digest")


class Stage(IntEnum):
    """The order in which operations change the draft. Within a stage, the plan's order holds."""

    DIRECT = auto()  # Those that change only the files that they name.
    SIGNATURES = auto()
    SYMBOL_MOVES = auto()
    RENAMES = auto()  # Last, because they leave alone what the others rewrite.


@dataclass(frozen=True, kw_only=True)
class Operation:
    """A field that a plan may give is annotated with its `FieldType`, and has a default."""

    kind: ClassVar[str]
    usage: ClassVar[str]  # Its line in the schema that a model reads.
    needs: ClassVar[tuple[str, ...]]  # "a|b" asks for at least one of the two.
    may_have: ClassVar[tuple[str, ...]] = ()  # Besides COMMON_FIELDS.
    stage: ClassVar[Stage] = Stage.DIRECT

    index: int  # Its place in the plan.
    op_id: Annotated[str, Label()] = ""
    path: Annotated[str, PathName("Relative to the repository.")] = ""
    expected_file_sha256: Annotated[str, Guard("The bundle's file= value.", shown_as="file=")] = ""
    expected_digest: Annotated[str, Guard("The bundle's digest= value.", shown_as="digest=")] = ""

    def contradictions(self) -> Iterator[str]:
        """What is wrong with its fields taken together. Each of them is valid by now."""
        return iter(())

    def completed(self) -> Self:
        """A copy in which the fields that follow from the others are filled in."""
        return self

    def located(self, locator: "Locator") -> Self:
        """A copy with its real paths. It is refused unless the path policy lets a plan write them."""
        return replace(self, path=locator.writable(self.path))

    def apply(self, draft: "DraftBuilder") -> None:
        """Change the draft, or raise RefusalError."""
        raise NotImplementedError

    @classmethod
    def field_names(cls) -> list[str]:
        """The fields that a plan may give, besides COMMON_FIELDS."""
        needed = [name for need in cls.needs for name in need.split("|")]
        return [*needed, *cls.may_have]

    @classmethod
    def field_types(cls) -> dict[str, FieldType]:
        types = {}
        for field in fields(cls):
            for annotation in get_args(field.type):
                if isinstance(annotation, FieldType):
                    types[field.name] = annotation
        return types

    @property
    def label(self) -> str:
        if self.op_id:
            return f"operations[{self.index}] ({self.op_id})"
        return f"operations[{self.index}]"

    @property
    def paths(self) -> list[str]:
        return [self.path] if self.path else []

    @property
    def needs_index(self) -> bool:
        """Whether it changes the uses of something, in files that it does not name."""
        return False

    @property
    def new_text(self) -> str:
        """The text that it will write into a file."""
        return self._joined(NewText)

    @property
    def text_bytes(self) -> int:
        return len(self._joined(Text).encode())

    def _joined(self, wanted: type[Text]) -> str:
        names = [name for name, field_type in self.field_types().items() if isinstance(field_type, wanted)]
        return "".join(getattr(self, name) for name in names)


@dataclass(frozen=True, kw_only=True)
class TextOperation(Operation):
    """It replaces spans of one file."""

    replacement: Annotated[str, NewText("Literal, indented as in the file.")] = ""

    def splices(self, source: "Source") -> "list[Splice]":
        """`source` is the file as it is before the plan."""
        raise NotImplementedError

    def notebook_splices(self, notebook: "Notebook") -> "list[Splice]":
        raise notebook.unsupported(self)

    def apply(self, draft: "DraftBuilder") -> None:
        source = draft.source(self.path)
        notebook = draft.snapshot.notebook(source.path)
        if notebook:
            draft.add(source, self.notebook_splices(notebook))
        else:
            draft.add(source, self.splices(source))


@dataclass(frozen=True, kw_only=True)
class FileOperation(Operation):
    """It makes, deletes or moves a whole file."""

    @property
    def leaves(self) -> str:
        """The path whose file goes away, or ""."""
        return ""

    @property
    def fills(self) -> str:
        """The path that gets a file, or ""."""
        return ""

    def located(self, locator: "Locator") -> Self:
        located = super().located(locator)
        locator.refuse_as_a_name(self.path)
        return located

    def apply(self, draft: "DraftBuilder") -> None:
        draft.check_paths(self)


@dataclass(frozen=True, kw_only=True)
class SymbolOperation(Operation):
    """It names a symbol. Without `path`, the index says which file defines that."""

    needs_span: ClassVar[bool] = True  # Whether it must be sure where the symbol starts and ends.
    if_not_found: ClassVar[ErrorCode] = ErrorCode.EDIT_SYMBOL_NOT_FOUND
    if_ambiguous: ClassVar[ErrorCode] = ErrorCode.EDIT_SYMBOL_AMBIGUOUS

    target_ref: Annotated[str, Name("As the bundle names it: Cart.save, Cart::save#2.")] = ""
    symbol_uid: Annotated[str, Name()] = ""

    @property
    def target_name(self) -> str:
        return self.target_ref

    @property
    def target(self) -> str:
        return self.target_name or self.symbol_uid

    def located(self, locator: "Locator") -> Self:
        return replace(self, path=locator.writable(self.path or locator.file_defining(self)))


@dataclass(frozen=True, kw_only=True)
class SymbolEdit(SymbolOperation, TextOperation):
    """It puts text in a symbol's place, or beside it. The result is checked for harm to the symbols around."""

    needs: ClassVar[tuple[str, ...]] = ("target_ref|symbol_uid", "replacement")
    may_have: ClassVar[tuple[str, ...]] = ("path",)


@dataclass(frozen=True, kw_only=True)
class Refactoring(Operation):
    """It also changes the uses of something. The plan decides those that match by name only."""

    include: Annotated[
        tuple[str, ...], Places('Uses by name only, to change too: ["all"], "path" or "path:line".')
    ] = ()
    exclude: Annotated[tuple[str, ...], Places("The same, to leave alone.")] = ()

    @property
    def needs_index(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class Relocation(Operation):
    """It takes something from `path` to `new_path`."""

    new_path: Annotated[str, PathName()] = ""

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.path, self.new_path) if path]

    def located(self, locator: "Locator") -> Self:
        return replace(super().located(locator), new_path=locator.writable(self.new_path))
