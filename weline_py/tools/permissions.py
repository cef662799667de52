"""Hosts do not sandbox a server, so it obeys what they state."""

from collections.abc import Iterable
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.tools.calling import Caller


def write_refusal(caller: Caller, places: Iterable[Path]) -> WelineError | None:
    if caller.read_only:
        return WelineError(
            "EDITING_DISABLED", "This session is read-only, so nothing was written. Ask the user to allow writes."
        )
    if caller.workspaces and not caller.unconfined:
        for place in places:
            if not any(place.is_relative_to(workspace) for workspace in caller.workspaces):
                stated = ", ".join(map(str, caller.workspaces))
                return WelineError(
                    "PROJECT_SCOPE_VIOLATION",
                    f"{place} is outside this session's workspace ({stated}), so nothing was written. "
                    "Ask the user to open a session there.",
                )
    return None


def require_write(caller: Caller, places: Iterable[Path]) -> None:
    if refusal := write_refusal(caller, places):
        raise refusal
