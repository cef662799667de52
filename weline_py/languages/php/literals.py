"""How PHP writes its comments and strings."""

from weline_py.syntax.literal_patterns import (
    BLOCK_COMMENT,
    DOUBLE_QUOTED_LINES,
    UNCLOSED,
    Literals,
    any_of,
)

LITERALS = Literals(
    any_of(
        start=rb"[\"'/#<?]|\A",
        string=(
            rb"(?:\A(?!<\?|\Z)|\?>).*?(?:<\?(?:php\b|=|\s)|\Z)",  # The text around the code.
            rb"(?<!<)<<<[ \t]*+[\"']?(?P<mark>\w++)[\"']?\r?\n.*?(?:^[ \t]*+(?P=mark)\b|\Z)",
            DOUBLE_QUOTED_LINES,
            rb"'(?:[^'\\]|\\.)*+'",
        ),
        comment=(rb"(?://|#(?!\[))(?:[^\r\n?]|\?(?!>))*+", BLOCK_COMMENT),
        unclosed=(UNCLOSED, rb"'"),
    )
)
