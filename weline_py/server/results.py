"""An answer as an MCP result."""

import json
from typing import Any

from mcp_types import CallToolResult, TextContent

from weline_py.tools.calling import Answer
from weline_py.tools.receipts import Receipt, new_id


def result_of(answer: Answer, receipt: Receipt, *, structured: bool) -> CallToolResult:
    text = sendable(answer.text.removesuffix("\n") + "\n" + receipt.last_line)
    content: list[Any] = [TextContent(type="text", text=text)]
    if not structured:
        meta = {"_weline_mcp": receipt.fields(text, is_error=answer.is_error)}
        return CallToolResult(content=content, is_error=answer.is_error, _meta=meta)
    fields = json.loads(sendable(json.dumps({"request_id": new_id("req"), **answer.structured()}, ensure_ascii=False)))
    fields["_weline_mcp"] = receipt.fields(fields, is_error=answer.is_error)
    return CallToolResult(content=content, structured_content=fields, is_error=answer.is_error)


def sendable(text: str) -> str:
    """A file name that is not UTF-8 holds surrogates, which would end the connection."""
    return text.encode("utf-8", "replace").decode()
