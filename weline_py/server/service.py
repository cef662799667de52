"""Answer `tools/list` and `tools/call`."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from weline_py.cancellation import Cancelled, cancellable
from weline_py.config import Profile, Settings
from weline_py.errors import ErrorCode, WelineError
from weline_py.retrieval.request import MOST_TOKENS
from weline_py.server.client_claims import claims_of, client_name
from weline_py.server.clients import known_client
from weline_py.server.extras import Extras
from weline_py.server.fitting import fitted
from weline_py.server.results import result_of
from weline_py.server.roots import asking_for_roots
from weline_py.spelling import real_path
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.receipts import PREFIX_REQUEST, SERVER_NAME, Receipt, new_id
from weline_py.tools.table import instructions_of, tool_named, tools_of
from weline_py.tools.toolbox import Toolbox
from weline_py.version import VERSION

Context = ServerRequestContext[Any, Any]
_THREADS = 8
_LOWEST_LIMIT = 2000  # The answer to an edit needs that much.
# Below the watchdog's grace. An edit that is cut off is in the journal, and the next call settles it.
_SETTLE_SECONDS = 5
# Else it hides the tools behind a search, and puts a large bundle into a file.
_FOR_CLAUDE_CODE = {"anthropic/alwaysLoad": True, "anthropic/maxResultSizeChars": 100_000}
_log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: Settings, startup_error: WelineError | None = None) -> None:
        """With a `startup_error`, each call answers with it: a host shows a model no reason for a server's exit."""
        self._settings = settings
        self._startup_error = startup_error
        self._start_folder = _current_folder()
        self._toolbox = Toolbox(settings)
        self._threads = ThreadPoolExecutor(_THREADS, "weline-call")
        self._writes: set[threading.Event] = set()
        self._write_ended = threading.Condition()
        self._closing = False
        extras = Extras(self._ask)
        instructions = instructions_of(settings.server.tool_profile)
        if settings.server.response_prefix:
            instructions += f"\n{PREFIX_REQUEST}"
        self.server: Server[Any] = Server(
            SERVER_NAME,
            version=VERSION,
            instructions=instructions,
            on_list_tools=self._list,
            on_call_tool=asking_for_roots(self._call),
            on_list_prompts=extras.list_prompts,
            on_get_prompt=asking_for_roots(extras.get_prompt),
            on_list_resources=extras.list_resources,
            on_list_resource_templates=extras.list_templates,
            on_read_resource=asking_for_roots(extras.read_resource),
        )

    def settle(self) -> None:
        """Let each edit that is under way finish or undo itself, unless it is stuck, and start no other."""
        with self._write_ended:
            self._closing = True
            for cancel in self._writes:
                cancel.set()
            self._write_ended.wait_for(lambda: not self._writes, _SETTLE_SECONDS)
        self._toolbox.stop_servers()

    async def _list(self, context: Context, _params: object) -> types.ListToolsResult:
        is_claude = client_name(context).casefold().startswith("claude")
        meta = _FOR_CLAUDE_CODE if is_claude else None
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.arguments.input_schema(),
                    annotations=types.ToolAnnotations(
                        read_only_hint=tool.read_only,
                        destructive_hint=None if tool.destructive else False,
                        open_world_hint=False,
                    ),
                    _meta=meta,
                )
                for tool in tools_of(self._settings.server.tool_profile)
            ]
        )

    async def _call(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        claims = await claims_of(context)
        loop = asyncio.get_running_loop()
        receipt = Receipt(new_id("weline-mcp"), params.name, self._settings.server.response_prefix)
        reported = -1

        def progress(done: int, total: int, stage: str) -> None:
            nonlocal reported
            if done > reported:
                reported = done
                asyncio.run_coroutine_threadsafe(context.session.report_progress(done, total, stage), loop)

        caller = claims.caller(self._start_folder, self._settings.editing)
        caller = replace(caller, reserved_bytes=len(receipt.last_line.encode()) + 1, progress=progress)
        client = known_client(claims.name)
        if client:
            caller = replace(caller, most_tokens=client.most_tokens, most_lines=client.most_lines)
        if chosen_tokens := self._settings.server.max_result_tokens:
            caller = replace(caller, most_tokens=min(max(chosen_tokens, _LOWEST_LIMIT), MOST_TOKENS))
        chosen = self._settings.server.result_format
        structured = chosen == "structured" or (chosen == "auto" and client is None)

        def run() -> types.CallToolResult:
            answer = self._answer(params.name, params.arguments or {}, caller, self._settings.server.tool_profile)
            if client or caller.most_tokens:
                answer = fitted(answer, caller, params.name)
            return result_of(answer, receipt, structured=structured)

        try:
            return await loop.run_in_executor(self._threads, run)
        finally:
            caller.cancel.set()

    async def _ask(self, context: Context, name: str, arguments: dict[str, str]) -> Answer:
        caller = (await claims_of(context)).caller(self._start_folder, self._settings.editing)
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, self._answer, name, arguments, caller, "full"
        )

    def _answer(self, name: str, arguments: object, caller: Caller, profile: Profile) -> Answer:
        try:
            if self._startup_error:
                raise self._startup_error
            tool = tool_named(name, profile)
            _log.debug("Calling %s", name)
            with self._write_ended:
                if self._closing:
                    raise WelineError(
                        ErrorCode.DISABLED, "The server is shutting down. Nothing was done.", retryable=True
                    )
                if not tool.read_only:
                    self._writes.add(caller.cancel)
            if not tool.read_only:
                return self._toolbox.call(tool, arguments, caller)
            with cancellable(caller.cancel):
                return self._toolbox.call(tool, arguments, caller)
        except Cancelled:
            return Answer.of_error(WelineError(ErrorCode.CANCELLED, "The request was cancelled.", retryable=True))
        except WelineError as error:
            _log.debug("%s was refused", name, exc_info=True)
            return Answer.of_error(error)
        except Exception as error:
            _log.exception("%s failed", name)
            message = f"{type(error).__name__}: {error}. This is a fault of Weline's; its stderr has the traceback."
            return Answer.of_error(WelineError(ErrorCode.INTERNAL_ERROR, message))
        finally:
            with self._write_ended:
                self._writes.discard(caller.cancel)
                self._write_ended.notify_all()


def _current_folder() -> Path | None:
    try:
        return Path(real_path(Path.cwd()))
    except FileNotFoundError:
        _log.debug("The working directory is gone", exc_info=True)
        return None
