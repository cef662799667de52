"""MCP prompts and resources. Each is a tool's answer, or fixed text."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import unquote

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from weline_py.server.results import sendable
from weline_py.tools.calling import Answer
from weline_py.tools.table import INSTRUCTIONS

Context = ServerRequestContext[Any, Any]
_SUMMARY = "weline://learning/summary"
_SKILLS = "weline://skills/"
_PROMPTS = {
    "recommend_skill": "Find the installed skills that fit a task.",
    "edit_workflow": "Do a coding task in two calls: one bundle, one edit.",
}


class Extras:
    def __init__(self, ask: Callable[[Context, str, dict[str, str]], Awaitable[Answer]]) -> None:
        self._ask = ask

    async def list_prompts(self, _context: Context, _params: object) -> types.ListPromptsResult:
        task = [types.PromptArgument(name="task", description="What is to be done.", required=True)]
        return types.ListPromptsResult(
            prompts=[types.Prompt(name=name, description=about, arguments=task) for name, about in _PROMPTS.items()]
        )

    async def get_prompt(self, context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        task = (params.arguments or {}).get("task", "").strip()
        if params.name not in _PROMPTS or not task:
            raise MCPError(types.INVALID_PARAMS, f"Give a task, and one of the prompts: {', '.join(_PROMPTS)}.")
        advice = INSTRUCTIONS
        if params.name == "recommend_skill":
            skills = await self._text(context, "resolve_skill", task=task)
            advice = f"Say which of these skills fits it best, and read that one first.\n{skills}"
        content = types.TextContent(type="text", text=f"The task: {task}\n\n{advice}")
        return types.GetPromptResult(
            description=_PROMPTS[params.name], messages=[types.PromptMessage(role="user", content=content)]
        )

    async def list_resources(self, _context: Context, _params: object) -> types.ListResourcesResult:
        summary = types.Resource(
            uri=_SUMMARY,
            name="learning-summary",
            description="How learning goes in this project.",
            mime_type="text/plain",
        )
        return types.ListResourcesResult(resources=[summary])

    async def list_templates(self, _context: Context, _params: object) -> types.ListResourceTemplatesResult:
        skill = types.ResourceTemplate(
            uri_template=_SKILLS + "{name}", name="skill", description="An installed skill.", mime_type="text/markdown"
        )
        return types.ListResourceTemplatesResult(resource_templates=[skill])

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if (uri := str(params.uri)) == _SUMMARY:
            text = await self._text(context, "learning_report")
            kind = "text/plain"
        elif uri.startswith(_SKILLS):
            text = await self._text(context, "get_skill", skill_id=unquote(uri.removeprefix(_SKILLS)))
            kind = "text/markdown"
        else:
            raise MCPError(types.INVALID_PARAMS, f"There is no such resource. Use {_SUMMARY} or {_SKILLS}NAME.")
        return types.ReadResourceResult(contents=[types.TextResourceContents(uri=uri, text=text, mime_type=kind)])

    async def _text(self, context: Context, tool: str, **arguments: str) -> str:
        answer = await self._ask(context, tool, arguments)
        if answer.is_error:
            raise MCPError(types.INVALID_PARAMS, answer.text)
        return sendable(answer.text)
