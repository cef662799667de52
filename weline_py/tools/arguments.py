"""The base of every tool's arguments: their schema, and errors that name the field and the fix."""

import difflib
import json
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from weline_py.errors import ErrorCode, WelineError

T = TypeVar("T")
_NOT_FOR_MODELS = ("title", "default", "maxLength", "minLength")
_MOST_PROBLEMS = 8


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


ListOf = Annotated[list[T], BeforeValidator(_listed)]


class ArgumentsError(WelineError):
    """Each problem is an argument's name, or none, and the text after it. The CLI puts its flags in place of names."""

    def __init__(self, problems: list[tuple[str, str]]) -> None:
        super().__init__(ErrorCode.VALIDATION_FAILED, "\n".join(name + text for name, text in problems))
        self.problems = problems


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def parse(cls, given: object) -> Self:
        if not isinstance(given, Mapping):
            raise WelineError(ErrorCode.VALIDATION_FAILED, "The arguments must be one JSON object, such as {}.")
        try:
            return cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            problems = [cls._problem(problem) for problem in error.errors()[:_MOST_PROBLEMS]]
            raise ArgumentsError(problems) from None

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        """Every byte of it is in every request to the model, so it has only what hosts pass on."""
        schema = cls.model_json_schema()
        properties = {name: _lean(spec) for name, spec in schema["properties"].items()}
        required = {"required": schema["required"]} if "required" in schema else {}
        return {"type": "object", "properties": properties, **required}

    @classmethod
    def _problem(cls, problem: Mapping[str, Any]) -> tuple[str, str]:
        field, *inner = problem["loc"] or ("arguments",)
        name = str(field)[:60]
        position = "".join(f"[{part}]" for part in inner)
        if problem["type"] == "extra_forbidden":
            near = difflib.get_close_matches(name, cls.model_fields, n=1)
            if near:
                advice = f"Did you mean {near[0]}?"
            else:
                advice = f"The arguments are: {', '.join(cls.model_fields)}."
            return name, f"{position} is not an argument of this tool. {advice}"
        if problem["type"] == "missing":
            return name, f"{position} is required."
        if problem["type"] == "value_error":
            return "", str(problem["ctx"]["error"])
        given = json.dumps(problem["input"], ensure_ascii=False, default=str)
        if len(given) >= 80:
            given = given[:77] + "..."
        return name, f"{position}: {problem['msg']}; it is {given}."


class InRepository(Arguments):
    repository: str = Field(default="", description="A folder. Default: the workspace.")
    project_id: str = ""


def _lean(spec: dict[str, Any]) -> dict[str, Any]:
    spec = spec | next((option for option in spec.get("anyOf", ()) if option.get("type") != "null"), {})
    lean = {key: value for key, value in spec.items() if key not in (*_NOT_FOR_MODELS, "anyOf")}
    if "items" in lean:
        lean["items"] = _lean(lean["items"])
    return lean
