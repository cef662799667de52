"""Start a registered command as a host would, and ask it for its tools and its health."""

import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client
from pydantic import ValidationError

_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Probe:
    tools: tuple[str, ...] = ()
    health: str = ""
    failure: str = ""


def probe(entry: dict[str, Any]) -> Probe:
    """The SDK's client passes on only a few variables, as hosts do."""
    # The SDK logs a traceback for each line that is not JSON.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    with (
        # Windows does not delete the folder of a process that is still ending.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        open(Path(folder) / "stderr", "w+", encoding="utf-8", errors="replace") as errors,
    ):

        async def note(message: object) -> None:
            if isinstance(message, ValidationError):
                print(message.errors()[0]["input"], file=errors, flush=True)

        async def ask() -> Probe:
            launch = {name: entry[name] for name in ("command", "args", "env") if name in entry}
            with anyio.fail_after(_SECONDS):
                async with (
                    stdio_client(StdioServerParameters(**launch, cwd=folder), errors) as streams,
                    ClientSession(*streams, message_handler=note) as session,
                ):
                    await session.initialize()
                    tools = tuple(tool.name for tool in (await session.list_tools()).tools)
                    result = await session.call_tool("health", {})
            text = "".join(getattr(part, "text", "") for part in result.content).partition("\n")[0]
            failure = text if result.is_error else ""
            return Probe(tools, text, failure)

        try:
            return anyio.run(ask)
        except Exception as error:
            errors.seek(0)
            said = errors.read().strip().rpartition("\n")[2]
            return Probe(failure=said or _cause_of(error))


def _cause_of(error: Exception) -> str:
    if isinstance(error, FileNotFoundError | PermissionError):
        return str(error)
    if isinstance(error, TimeoutError):
        return f"no answer in {_SECONDS} s"
    return "it ended without an answer"
