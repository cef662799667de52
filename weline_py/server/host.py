"""What the host has said about itself: its name, its workspaces and its sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

import anyio
from mcp.server.context import ServerRequestContext

from weline_py.learning.inbox import agent_named
from weline_py.tools.calling import Caller

_TEXT_ONLY_CLIENTS = ("codex", "claude-code")
_ROOTS_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Host:
    name: str
    workspaces: tuple[Path, ...]
    sandbox_mode: str
    session: str
    turn: str

    def caller(self) -> Caller:
        return Caller(
            workspaces=self.workspaces,
            read_only=self.sandbox_mode == "read-only",
            unconfined=self.sandbox_mode == "danger-full-access",
            agent=agent_named(self.name),
            is_host=True,
            session=self.session or Caller().session,
            turn=self.turn,
        )

    @property
    def prefers_text(self) -> bool:
        """These show the model only `structuredContent` when there is any."""
        return self.name.casefold().replace(" ", "-").startswith(_TEXT_ONLY_CLIENTS)


async def host_of(context: ServerRequestContext[Any, Any]) -> Host:
    turn = _mapping(_meta(context).get("x-codex-turn-metadata"))
    folders = list(_mapping(turn.get("workspaces"))) or await _roots(context)
    workspaces = tuple(Path(folder).resolve() for folder in folders)
    return Host(
        client_name(context),
        workspaces,
        *(str(turn.get(name) or "")[:200] for name in ("sandbox_mode", "session_id", "turn_id")),
    )


def client_name(context: ServerRequestContext[Any, Any]) -> str:
    if greeting := context.session.client_params:
        return greeting.client_info.name
    return str(_mapping(_meta(context).get("io.modelcontextprotocol/clientInfo")).get("name") or "")


def _meta(context: ServerRequestContext[Any, Any]) -> Mapping[str, Any]:
    return _mapping(_mapping(context.params).get("_meta"))


async def _roots(context: ServerRequestContext[Any, Any]) -> list[str]:
    from urllib.request import url2pathname

    from mcp.shared.exceptions import MCPError

    session = context.session
    if not (session.client_capabilities and session.client_capabilities.roots and session.can_send_request):
        return []
    with anyio.move_on_after(_ROOTS_SECONDS):
        try:
            return [url2pathname(urlparse(str(root.uri)).path) for root in (await session.list_roots()).roots]
        except (MCPError, ValueError):
            pass
    return []


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
