"""The receipt that shows that Weline answered a call."""

import hashlib
import json
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from weline_py.version import VERSION

SERVER_NAME = "weline-project-intelligence"
RESPONSE_PREFIX = "Weline："
# This goes into the server's instructions. In a result, models take it for an attack.
PREFIX_REQUEST = f'Once one of these tools has answered you, start your reports to the user with "{RESPONSE_PREFIX}".'
_REPORT_CONTRACT = "As in the server's instructions."


def new_id(prefix: str) -> str:
    return f"{prefix}-{time.time_ns() // 1_000_000}-{secrets.token_hex(8)}"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    tool: str
    asks_for_prefix: bool

    @property
    def last_line(self) -> str:
        return f"\n[{self.id}]"

    def fields(self, result: dict[str, Any] | str, *, is_error: bool) -> dict[str, Any]:
        """`result` is the structured content, or the text when there is none."""
        if isinstance(result, str):
            canonical = result
            response_format = "text"
        else:
            canonical = json.dumps(result, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
            response_format = "structuredContent"
        fields = {
            "used": True,
            "server": SERVER_NAME,
            "version": VERSION,
            "tool": self.tool,
            "called_at": now(),
            "receipt_id": self.id,
            "result_digest": "sha256:" + hashlib.sha256(canonical.encode("utf-8", "replace")).hexdigest(),
            "is_error": is_error,
            "response_format": response_format,
        }
        if self.asks_for_prefix:
            fields |= {"response_prefix": RESPONSE_PREFIX, "report_contract": _REPORT_CONTRACT}
        return fields
