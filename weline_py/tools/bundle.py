"""`get_edit_bundle`."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from weline_py.change_review.task_intent import Meant, changes_meant_by
from weline_py.retrieval.request import BundleRequest, size_of
from weline_py.tools.bundle_arguments import BundleArguments
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.line_limit import within_lines
from weline_py.tools.members.routing import bundle_for_group
from weline_py.tools.receipts import new_id
from weline_py.tools.toolbox import Tool, Toolbox

if TYPE_CHECKING:
    from weline_py.retrieval.bundle import Bundle
    from weline_py.tools.bundle_lessons import BundleLessons
    from weline_py.tools.project import OpenProject

_UNSETTLED_EDIT = "An interrupted edit may have left files half changed. Call get_edit_status."
_NO_CHANGES = "Weline found no change of yours to show: give `changes` a commit or a range."


def get_edit_bundle(toolbox: Toolbox, caller: Caller, arguments: BundleArguments) -> Answer:
    return answer_bundle(toolbox, caller, arguments, takes_feedback=toolbox.settings.server.tool_profile == "full")


def answer_bundle(
    toolbox: Toolbox, caller: Caller, arguments: BundleArguments, *, takes_feedback: bool = False
) -> Answer:
    """Open the project, choose the lessons and skills, and give the rest of the budget to a diff or to code."""
    from weline_py.tools.bundle_lessons import lessons_for

    project = toolbox.project(arguments, caller)
    call = _BundleCall(
        project=project,
        caller=caller,
        arguments=arguments,
        lessons=lessons_for(project, caller, arguments),
        query_id=new_id("query"),
        takes_feedback=takes_feedback and bool(arguments.task.strip()),
        wait_seconds=toolbox.wait_for(caller),
        has_unsettled_edit=project.has_unsettled_edit(),
    )
    return within_lines(caller, call.answer)


@dataclass(frozen=True, slots=True)
class _BundleCall:
    """What stays the same when an answer has too many lines and is made again."""

    project: "OpenProject"
    caller: Caller
    arguments: BundleArguments
    lessons: "BundleLessons"
    query_id: str
    takes_feedback: bool
    wait_seconds: float | None
    has_unsettled_edit: bool

    def answer(self, most_tokens: int) -> Answer:
        reserved = self.caller.reserved_bytes + len(self._id_line) + size_of(self.lessons.text)
        request = self.arguments.request(reserved, most_tokens)
        warnings = [_UNSETTLED_EDIT] if self.has_unsettled_edit else []
        meant = None if request.changes or request.cursor else changes_meant_by(request.task)
        if request.changes or meant:
            if diff := self._diff(request, meant, warnings):
                return diff
            warnings.append(_NO_CHANGES)
        return self._code(request, warnings)

    @property
    def _id_line(self) -> str:
        return f"\nquery_id: {self.query_id}\n" if self.takes_feedback else ""

    def _diff(self, request: BundleRequest, meant: Meant | None, warnings: list[str]) -> Answer | None:
        from weline_py.tools.bundle_changes import review_changes

        reviewed = review_changes(self.project, request, meant, self.wait_seconds, self.caller.progress, warnings)
        if reviewed is None:
            return None
        fields = partial(self._fields, request, reviewed.bundle, reviewed.fields)
        return Answer(reviewed.text + self.lessons.text, fields)

    def _code(self, request: BundleRequest, warnings: list[str]) -> Answer:
        retriever = self.project.retriever
        progress = self.caller.progress
        bundle = retriever.bundle(request, wait_seconds=self.wait_seconds, progress=progress, warnings=warnings)
        if self.takes_feedback:
            retriever.await_feedback(self.query_id, request, bundle)
        fields = partial(self._fields, request, bundle, {})
        return Answer(bundle.text + self.lessons.text + self._id_line, fields)

    def _fields(self, request: BundleRequest, bundle: "Bundle", more: dict[str, Any]) -> dict[str, Any]:
        from weline_py.tools.bundle_fields import bundle_fields

        return {"query_id": self.query_id} | bundle_fields(self.project, request, bundle) | self.lessons.fields | more


GET_EDIT_BUNDLE = Tool(
    "get_edit_bundle",
    "Get the code that a task needs, in place of grep and reading files. First call: task and hints. It shows the "
    "likely code whole and lists other matches by line. For more, put every read, search and symbol into one call, "
    "without task. The code is verbatim and current, with the file= and digest= guards that apply_compact_edit takes.",
    BundleArguments,
    get_edit_bundle,
    read_only=True,
    group_handler=bundle_for_group,
)
