"""How Go writes its comments and strings."""

from weline_py.syntax.literal_patterns import (
    BLOCK_COMMENT,
    CHARACTER,
    DOUBLE_QUOTED,
    LINE_COMMENT,
    UNCLOSED,
    Literals,
    any_of,
)

LITERALS = Literals(
    any_of(
        start=rb"[\"'`/]",
        comment=(LINE_COMMENT, BLOCK_COMMENT),
        string=(rb"`[^`]*+`", DOUBLE_QUOTED, CHARACTER),
        unclosed=(UNCLOSED, rb"`"),
    )
)
