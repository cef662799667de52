"""A guard is the SHA-256 of a file's or a region's bytes."""

import hashlib
import re

SHOWN_DIGITS = 12
_GUARD = re.compile(rf"(?:sha256:)?([0-9a-f]{{{SHOWN_DIGITS},64}})")


def guard_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def shown_guard(guard: str) -> str:
    return guard[:SHOWN_DIGITS]


def parse_guard(text: str) -> str | None:
    """The hex digits of a guard as a plan gives it, or None if it is not one."""
    match = _GUARD.fullmatch(text.strip().lower())
    return match[1] if match else None


def guard_matches(given: str, data: bytes) -> bool:
    digits = parse_guard(given)
    return digits is not None and guard_of(data).startswith(digits)
