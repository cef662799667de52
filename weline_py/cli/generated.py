"""Make a command from a tool, so that the two cannot drift apart."""

import inspect
from collections.abc import Mapping
from typing import Annotated, Any, get_origin

import typer
from pydantic.fields import FieldInfo

from weline_py.cli.options import AsJson, Config, DataDir, Repository
from weline_py.cli.terminal import call_tool
from weline_py.tools.toolbox import Tool

_Project = Annotated[str, typer.Option("--project", help="A project's id, in place of a folder.", show_default=False)]
_COMMON = {
    "repository": (Repository, ""),
    "project_id": (_Project, ""),
    "as_json": (AsJson, False),
    "config": (Config, None),
    "data_dir": (DataDir, None),
}


def add_command(
    app: typer.Typer,
    name: str,
    tool: Tool[Any],
    *positional: str,
    flags: Mapping[str, str] | None = None,
    about: str = "",
    fixed: Mapping[str, object] | None = None,
) -> None:
    """Each argument is an option of its name, unless it is positional, has another flag, or is fixed."""
    fixed = fixed or {}
    fields = {
        key: field for key, field in tool.arguments.model_fields.items() if field.description and key not in _COMMON
    }

    def command(context: typer.Context, as_json: bool, config: object, data_dir: object, **given: Any) -> None:
        for key, value in given.items():
            # An id or a tag holds no comma.
            if isinstance(value, list) and key.endswith(("ids", "tags", "types", "statuses", "categories")):
                given[key] = [part.strip() for item in value for part in item.split(",")]
        call_tool(context, tool, lambda: {**given, **fixed}, as_json=as_json)

    specs = {
        key: _spec(field, (flags or {}).get(key, key), key in positional)
        for key, field in (dict.fromkeys(positional) | fields).items()
        if field and key not in fixed
    }
    parameters = [inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)]
    parameters += [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for key, (annotation, default) in (specs | _COMMON).items()
    ]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(name, help=about or tool.description)(command)


def _spec(field: FieldInfo, name: str, is_positional: bool) -> tuple[object, object]:
    """Every value but a flag's stays text: the tool checks it, with the same errors as over MCP."""
    flag = "--" + name.replace("_", "-")
    is_list = get_origin(field.annotation) is list
    about = " ".join([field.description or "", *_choices(field.annotation)])
    if is_list:
        about += " May be repeated."
    default = inspect.Parameter.empty if field.is_required() else None
    kind: Any = list[str] | None if is_list else str | None
    if is_positional:
        return Annotated[kind, typer.Argument(help=about, metavar=name.upper(), show_default=False)], default
    if field.annotation is bool:
        if field.default:
            flag += f"/--no-{flag[2:]}"
        return Annotated[bool, typer.Option(flag, help=about)], field.default
    return Annotated[kind, typer.Option(flag, help=about, metavar="TEXT", show_default=False)], default


def _choices(annotation: Any) -> list[str]:
    inner = getattr(annotation, "__args__", ())
    if inner and all(isinstance(choice, str) for choice in inner):
        return [f"One of: {', '.join(inner)}."]
    return [text for part in inner for text in _choices(part)]
