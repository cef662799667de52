"""The arguments of `get_edit_bundle`, and the request that they mean."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator
from pydantic.json_schema import SkipJsonSchema

from weline_py.retrieval.request import FEWEST_TOKENS, MOST_TOKENS, BundleRequest
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.workspace.roles import KINDS, FileKind

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Text = Annotated[str, StringConstraints(min_length=1, max_length=2000, pattern=r"[^\r\n]")]


class BundleArguments(InRepository):
    task: str = Field("", max_length=200_000, description="The user's request, in full, with any error text.")
    hints: ListOf[Annotated[str, Field(max_length=500)]] = Field(
        [],
        max_length=30,
        description="With task: 6 to 12 things you would grep for, such as guessed identifiers, UI texts, messages, "
        "file names. Case and naming style are ignored; a wrong guess costs nothing.",
    )
    read: ListOf[Annotated[str, Field(min_length=1, max_length=4000)]] = Field(
        [], max_length=200, description="To show: file, file:10-80,200-240, file:Symbol, Symbol. Confines nothing."
    )
    search: ListOf[Text] = Field([], max_length=50, description="Literal texts. Every occurrence, like grep.")
    regex: bool = Field(False, description="search is RE2 patterns.")
    ignore_case: bool = Field(False, description="For search.")
    symbols: ListOf[Name] = Field([], max_length=50, description="Names like Cart.save. Each definition and every use.")
    callees: bool = Field(False, description="Also what symbols call.")
    history: bool = Field(False, description="Also the commits that changed the code asked for.")
    changes: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = Field(
        "", description="A diff to review: HEAD (uncommitted), staged, a branch, a commit or A..B."
    )
    paths: ListOf[Annotated[str, Field(max_length=4000)]] = Field(
        [], max_length=200, description="Files, folders or globs that confine task and search. Alone, they are shown."
    )
    token_budget: int | None = Field(
        None,
        ge=FEWEST_TOKENS,
        le=MOST_TOKENS,
        description="Leave it out: the answer is then sized by need, up to 8000.",
    )
    outline: bool = Field(False, description="Only signatures and their lines: a map of `paths`, or of everything.")
    cursor: str = Field("", max_length=4100, description="From a Next line.")
    kinds: ListOf[FileKind] = Field([])
    module: str = Field("", max_length=500)
    max_regions: int | None = Field(None, ge=1)
    max_chunks_per_file: int | None = Field(None, ge=1)
    include_docs: bool = True
    include_skills: bool = True
    explain: SkipJsonSchema[bool] = False
    learning_limit: SkipJsonSchema[int | None] = Field(None, ge=1, le=20)

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        named = self.symbols or self.search or self.paths or self.read or self.changes
        is_ranked = self.task.strip() or "".join(self.hints).strip()
        if (self.callees and not named) or (self.history and not (named or is_ranked)):
            raise ValueError("history and callees have nothing to follow. Give symbols, or for history also a task.")
        if not (is_ranked or named or self.outline):
            raise ValueError("Give at least one of task, hints, read, symbols, search, paths, changes and outline.")
        if not self.wanted_kinds():
            raise ValueError("kinds asks only for what include_docs or include_skills leaves out. Drop one of them.")
        return self

    def wanted_kinds(self) -> tuple[FileKind, ...]:
        unwanted = {"doc": not self.include_docs, "skill": not self.include_skills}
        return tuple(kind for kind in KINDS if kind in (self.kinds or KINDS) and not unwanted.get(kind))

    def request(self, reserved_bytes: int, most_tokens: int | None = None) -> BundleRequest:
        kinds = self.wanted_kinds()
        return BundleRequest(
            task=self.task.strip(),
            hints=tuple(hint.strip() for hint in self.hints if hint.strip()),
            paths=tuple(self.paths),
            read=tuple(self.read),
            symbols=tuple(self.symbols),
            search=tuple(self.search),
            changes=self.changes,
            history=self.history,
            callees=self.callees,
            regex=self.regex,
            ignore_case=self.ignore_case,
            kinds=() if kinds == KINDS else kinds,
            module=self.module,
            max_regions=self.max_regions,
            max_chunks_per_file=self.max_chunks_per_file,
            given_budget=self.token_budget,
            cursor=self.cursor,
            outline=self.outline,
            explain=self.explain,
            repository=self.repository,
            reserved_bytes=reserved_bytes,
            most_tokens=most_tokens or MOST_TOKENS,
        )
