"""How Java writes its comments and strings."""

from weline_py.syntax.literal_patterns import (
    BLOCK_COMMENT,
    CHARACTER,
    DOUBLE_QUOTED,
    LINE_COMMENT,
    TRIPLE_QUOTED,
    UNCLOSED,
    Literals,
    any_of,
)

LITERALS = Literals(
    any_of(
        start=rb"[\"'/]",
        comment=(LINE_COMMENT, BLOCK_COMMENT),
        string=(TRIPLE_QUOTED, DOUBLE_QUOTED, CHARACTER),
        unclosed=UNCLOSED,
    )
)
