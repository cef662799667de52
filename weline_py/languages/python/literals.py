"""How Python writes its comments and strings."""

from weline_py.syntax.literal_patterns import (
    DOUBLE_QUOTED,
    SINGLE_QUOTED,
    TRIPLE_QUOTED,
    Literals,
    any_of,
)

LITERALS = Literals(
    any_of(
        start=rb"[\"'#]",
        comment=rb"#[^\r\n]*+",
        string=(TRIPLE_QUOTED, rb"'''(?:[^\\]|\\.)*?'''", DOUBLE_QUOTED, SINGLE_QUOTED),
    )
)
