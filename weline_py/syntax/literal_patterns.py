"""The pieces from which a language says how it writes its comments, strings and directives."""

from collections.abc import Mapping
from typing import NamedTuple

LINE_COMMENT = rb"//[^\r\n]*+"
BLOCK_COMMENT = rb"/\*.*?\*/"
DOUBLE_QUOTED = rb'"(?:[^"\\\n]|\\\r\n|\\.)*+"'
SINGLE_QUOTED = rb"'(?:[^'\\\n]|\\\r\n|\\.)*+'"
DOUBLE_QUOTED_LINES = rb'"(?:[^"\\]|\\.)*+"'
TRIPLE_QUOTED = rb'"""(?:[^\\]|\\.)*?"""'
CHARACTER = rb"'(?:[^'\\\n][\x80-\xbf]{0,3}|\\[^\n][^'\n]{0,9})'"
UNCLOSED = rb'"|/\*'


class Literals(NamedTuple):
    # From `any_of`, with the groups `directive`, `comment`, `nested_comment`, `string`, `interpolated` and `unclosed`.
    openings: bytes
    # For each way to open a string that may have code in it: a pattern with the groups `end`, `code` and `broken`.
    inside_strings: Mapping[bytes, bytes] = {}
    finds_strings: bool = True  # False where they cannot be told without parsing.


def any_of(*, start: bytes = b"", **groups: bytes | tuple[bytes, ...]) -> bytes:
    """Where two start at one byte, the earlier argument wins.

    `start` must match wherever one of them does. The search then passes over other bytes several times as fast.
    """
    choices = {name: value if isinstance(value, bytes) else b"|".join(value) for name, value in groups.items()}
    named = b"|".join(b"(?P<%b>%b)" % (name.encode(), pattern) for name, pattern in choices.items())
    return b"(?=%b)(?:%b)" % (start, named)


NO_PATTERNS = Literals(rb"(?!)", finds_strings=False)
HASH_COMMENTS_ONLY = Literals(any_of(comment=rb"^[ \t]*+#[^\n]*+"), finds_strings=False)
