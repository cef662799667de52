"""The arguments of the tools that apply, show and undo an edit."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from weline_py.editing import plan_schema
from weline_py.tools.arguments import InRepository

if TYPE_CHECKING:
    from weline_py.editing import Editor


class PlanArguments(InRepository):
    plan: Any

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        schema = super().input_schema()
        return schema | {"properties": schema["properties"] | {"plan": plan_schema()}}


class ApplyArguments(PlanArguments):
    dry_run: bool = Field(False, description="Only report each operation's verdict and the diff.")
    rollback_on_validation_failure: bool = True


class EditArguments(InRepository):
    edit_id: str = Field("", max_length=200)
    edit_token: SkipJsonSchema[str] = Field("", max_length=200)

    def chosen(self, editor: "Editor") -> str:
        return self.edit_id or (self.edit_token and editor.preview_tokens.edit_id(self.edit_token))


class StatusArguments(EditArguments):
    limit: int = Field(10, ge=1, le=200, description="How many recent edits.")


class RollbackArguments(EditArguments):
    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        return super().input_schema() | {"required": ["edit_id"]}

    @model_validator(mode="after")
    def _names_an_edit(self) -> Self:
        if not (self.edit_id or self.edit_token):
            raise ValueError("edit_id is required.")
        return self
