"""Tell a generated file from one that someone has changed since."""

import hashlib
import json
from typing import Any


def text_hash(data: bytes) -> str:
    """A checkout that turns line endings is no change by hand."""
    return "sha256:" + hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def json_with_digest(fields: dict[str, Any]) -> bytes:
    """As JSON with a digest of itself, which shows a later change by hand."""
    digest = text_hash(json.dumps(fields, sort_keys=True).encode())
    return (json.dumps(fields | {"digest": digest}, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "replace")


def read_if_unchanged(data: bytes) -> dict[str, Any] | None:
    try:
        fields = dict(json.loads(data))
    except (ValueError, TypeError):
        return None
    stored_digest = fields.pop("digest", None)
    digest = text_hash(json.dumps(fields, sort_keys=True).encode())
    return fields if stored_digest == digest else None
