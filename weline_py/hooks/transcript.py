"""Codex tells a hook neither how a command ended nor whether the session may write. Its transcript has both."""

import json
import mmap
import os

from weline_py.hooks import debug
from weline_py.learning.tool_events import codex_folder

_READ_ONLY = b'read-only"'
_SEARCHED_BYTES = 8 << 20
_SANDBOX = b'"sandbox_policy":{"type":"'


def read_result(path: str, call_id: str) -> tuple[int | None, str, bool | None]:
    """A command's exit code and folder, and whether its session is read-only. None where it does not say."""
    if not (call_id and os.path.isfile(path) and os.access(path, os.R_OK) and os.path.getsize(path)):
        return None, "", None
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        # Inside a JSON string these quotation marks would be escaped, so no output can pose as this field.
        at = text.rfind(_SANDBOX)
        read_only = None
        if at >= 0:
            text.seek(at + len(_SANDBOX))
            read_only = text.read(len(_READ_ONLY)) == _READ_ONLY
        item = _item(text, call_id)
    exit_code = item.get("exit_code")
    folder = codex_folder(str(item.get("cwd") or ""))
    if type(exit_code) is not int:
        return None, folder, read_only
    return exit_code, folder, read_only


def is_unattended(path: str) -> bool:
    """`codex exec` shows nobody what a hook has to tell the user."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return b'"source":"exec"' in file.readline(4096)


def _item(text: mmap.mmap, call_id: str) -> dict[str, object]:
    needle = json.dumps(call_id).encode()
    start = max(len(text) - _SEARCHED_BYTES, 0)
    end = len(text)
    while (at := text.rfind(needle, start, end)) >= 0:
        end = text.rfind(b"\n", 0, at) + 1
        text.seek(end)
        try:
            payload = json.loads(text.readline())["payload"]
            if payload["type"] == "item_completed" and payload["item"]["id"] == call_id:
                return dict(payload["item"])
        except (ValueError, KeyError, TypeError):
            debug.log(__name__, "Skipped a row of the transcript", exc_info=True)
    return {}
