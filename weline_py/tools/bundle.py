"""`get_edit_bundle`."""

from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator
from pydantic.json_schema import SkipJsonSchema

from weline_py.retrieval.request import DEFAULT_TOKENS, FEWEST_TOKENS, MOST_TOKENS, BundleRequest, size_of
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.calling import Answer, Caller, Tool
from weline_py.tools.receipts import new_id
from weline_py.workspace.roles import KINDS, FileKind

if TYPE_CHECKING:
    from weline_py.tools.toolbox import Toolbox

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Text = Annotated[str, StringConstraints(min_length=1, max_length=2000, pattern=r"[^\r\n]")]


class BundleArguments(InRepository):
    task: str = Field("", max_length=200_000, description="The change or question, in full, with any error text.")
    symbols: ListOf[Name] = Field(
        [], max_length=50, description="Names like Cart.save. Gives each definition and every use. At most 50."
    )
    search: ListOf[Text] = Field(
        [], max_length=50, description="Literal strings. Gives every occurrence, as grep -F does. At most 50."
    )
    paths: ListOf[Annotated[str, Field(max_length=4000)]] = Field(
        [], max_length=200, description="Files, file:120-180, folders or globs: to read, or to confine task and search."
    )
    token_budget: int = Field(
        DEFAULT_TOKENS, ge=FEWEST_TOKENS, le=MOST_TOKENS, description="256 to 24000. Default 8000."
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
        if not (self.task.strip() or self.symbols or self.search or self.paths or self.outline):
            raise ValueError("Give at least one of task, symbols, search, paths and outline.")
        if not self.wanted_kinds():
            raise ValueError("kinds asks only for what include_docs or include_skills leaves out. Drop one of them.")
        return self

    def wanted_kinds(self) -> tuple[FileKind, ...]:
        unwanted = {"doc": not self.include_docs, "skill": not self.include_skills}
        return tuple(kind for kind in KINDS if kind in (self.kinds or KINDS) and not unwanted.get(kind))

    def request(self, reserved_bytes: int) -> BundleRequest:
        kinds = self.wanted_kinds()
        return BundleRequest(
            task=self.task.strip(),
            paths=tuple(self.paths),
            symbols=tuple(self.symbols),
            search=tuple(self.search),
            kinds=() if kinds == KINDS else kinds,
            module=self.module,
            max_regions=self.max_regions,
            max_chunks_per_file=self.max_chunks_per_file,
            token_budget=self.token_budget,
            cursor=self.cursor,
            outline=self.outline,
            explain=self.explain,
            repository=self.repository,
            reserved_bytes=reserved_bytes,
        )


def get_edit_bundle(toolbox: "Toolbox", caller: Caller, arguments: BundleArguments) -> Answer:
    return answer_bundle(toolbox, caller, arguments, takes_feedback=toolbox.settings.server.tool_profile == "full")


def answer_bundle(
    toolbox: "Toolbox", caller: Caller, arguments: BundleArguments, *, takes_feedback: bool = False
) -> Answer:
    from weline_py.tools.offers import offers_for

    project, query_id = toolbox.project(arguments, caller), new_id("query")
    id_line = f"\nquery_id: {query_id}\n" if takes_feedback and arguments.task.strip() else ""
    offers = offers_for(project, caller, arguments)
    request = arguments.request(caller.reserved_bytes + len(id_line) + size_of(offers.text))
    wait = toolbox.wait_for(caller)
    unsettled = project.editor.unsettled()
    warnings = ["An interrupted edit may have left files half changed. Call get_edit_status."] if unsettled else []
    bundle = project.retriever.bundle(request, wait_seconds=wait, progress=caller.progress, warnings=warnings)
    if id_line:
        project.retriever.await_feedback(query_id, request, bundle)

    def structured() -> dict[str, Any]:
        from weline_py.tools.bundle_fields import bundle_fields

        return {"query_id": query_id, **bundle_fields(project, request, bundle), **offers.fields}

    return Answer(bundle.text + offers.text + id_line, structured)


GET_EDIT_BUNDLE = Tool(
    "get_edit_bundle",
    "Get all the code that a task needs in one call, in place of grep, find and reading files. Give the task in "
    "words, or exact symbols, search strings or paths; they combine. The code is verbatim and current, with the "
    "file= and digest= guards that apply_compact_edit takes. What did not fit is fetched by the call in the Next line.",
    BundleArguments,
    get_edit_bundle,
    read_only=True,
)
