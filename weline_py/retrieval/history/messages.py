"""A commit's message, made safe to show on one line."""

import re

from weline_py.redaction import redact
from weline_py.words.markdown import one_line
from weline_py.workspace.private_keys import holds_private_key

_SUBJECT_CHARACTERS = 120
_BODY_CHARACTERS = 900
# They say who took part, not why.
_TRAILER = re.compile(
    r"^(?:[\w-]{1,30}-by: (?:[^@\n]*+@.*|\S++(?: \S++)?)|(?:change|git-svn)-id: .*)$", re.IGNORECASE | re.MULTILINE
)


def subject_line(subject: str) -> str:
    return _shown(subject, _SUBJECT_CHARACTERS)


def body_line(body: str) -> str:
    """Empty if the message says no more than its subject."""
    text = _shown(_TRAILER.sub("", body), _BODY_CHARACTERS)
    if not text.strip("- "):
        return ""
    return f"> {text}"


def _shown(text: str, most: int) -> str:
    if holds_private_key(text.encode()):
        return "[a private key]"
    line = one_line(redact(text))
    if len(line) > most:
        return line[:most] + " [cut]"
    return line
