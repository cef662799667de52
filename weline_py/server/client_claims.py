"""What the MCP client has said about itself: its name, its workspaces and its sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcp.server.context import ServerRequestContext

from weline_py.config.settings import EditingSettings
from weline_py.errors import ErrorCode, WelineError
from weline_py.hosts.codex_version import FIRST_WITH_SANDBOX_MODE, is_too_old, parse_version, spelled
from weline_py.learning.inbox import agent_named
from weline_py.server.roots import offers_roots, roots_of
from weline_py.spelling import real_path
from weline_py.tools.calling import Caller
from weline_py.workspace.home import holds_home

_OLD_CODEX = (
    "This Codex does not say whether the session is read-only, so Weline writes nothing. Ask the user to upgrade "
    f"Codex to {spelled(FIRST_WITH_SANDBOX_MODE)} or later, or to set editing.allow_unknown_sandbox."
)


@dataclass(frozen=True, slots=True)
class ClientClaims:
    name: str
    version: str
    workspaces: tuple[Path, ...]
    offers_roots: bool
    states_turn: bool  # It sends Codex's turn metadata.
    sandbox_mode: str
    session: str
    turn: str

    def caller(self, start_folder: Path | None, settings: EditingSettings) -> Caller:
        refusal = None
        if self._is_old_codex and not settings.allow_unknown_sandbox:
            refusal = WelineError(ErrorCode.EDITING_DISABLED, _OLD_CODEX)
        scope_is_inferred = not self.workspaces and (self._is_codex or self.offers_roots)
        if scope_is_inferred:
            workspaces = self._inferred_scope(start_folder)
        else:
            workspaces = self._stated_scope(start_folder)
        return Caller(
            start_folder=start_folder,
            workspaces=workspaces,
            scope_is_inferred=scope_is_inferred,
            extra_roots=tuple(Path(real_path(root)) for root in settings.extra_writable_roots),
            read_only=self.sandbox_mode == "read-only" or refusal is not None,
            refusal=refusal,
            unconfined=self.sandbox_mode == "danger-full-access",
            agent=agent_named(self.name),
            is_host=True,
            session=self.session or Caller().session,
            turn=self.turn,
        )

    @property
    def _is_codex(self) -> bool:
        return self.states_turn or agent_named(self.name) == "codex"

    @property
    def _is_old_codex(self) -> bool:
        if self.sandbox_mode or not self._is_codex:
            return False
        return self.states_turn or is_too_old(parse_version(self.version))

    def _stated_scope(self, start_folder: Path | None) -> tuple[Path, ...]:
        """Codex states the git root, but its sandbox holds only the session's folder, where it starts the server."""
        if self.states_turn and start_folder and any(map(start_folder.is_relative_to, self.workspaces)):
            return (start_folder,)
        return self.workspaces

    def _inferred_scope(self, start_folder: Path | None) -> tuple[Path, ...]:
        if start_folder is None:
            return ()
        # Codex starts a server in the session's folder. Others start it in the home folder, whatever is open.
        if holds_home(start_folder) and not self.sandbox_mode:
            return ()
        return (start_folder,)


async def claims_of(context: ServerRequestContext[Any, Any]) -> ClientClaims:
    turn = _mapping(_meta(context).get("x-codex-turn-metadata"))
    folders = list(_mapping(turn.get("workspaces"))) or await roots_of(context)
    return ClientClaims(
        name=client_name(context),
        version=_text(_client_info(context), "version"),
        workspaces=tuple(Path(real_path(folder)) for folder in folders),
        offers_roots=offers_roots(context),
        states_turn=bool(turn),
        sandbox_mode=_text(turn, "sandbox_mode"),
        session=_text(turn, "session_id"),
        turn=_text(turn, "turn_id"),
    )


def client_name(context: ServerRequestContext[Any, Any]) -> str:
    return _text(_client_info(context), "name")


def _client_info(context: ServerRequestContext[Any, Any]) -> Mapping[str, Any]:
    if greeting := context.session.client_params:
        return {"name": greeting.client_info.name, "version": greeting.client_info.version}
    return _mapping(_meta(context).get("io.modelcontextprotocol/clientInfo"))


def _meta(context: ServerRequestContext[Any, Any]) -> Mapping[str, Any]:
    return _mapping(_mapping(context.params).get("_meta"))


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _text(fields: Mapping[str, Any], name: str) -> str:
    return str(fields.get(name) or "")[:200]
