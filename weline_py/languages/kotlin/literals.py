"""How Kotlin writes its comments and strings."""

from weline_py.syntax.literal_patterns import (
    CHARACTER,
    DOUBLE_QUOTED,
    LINE_COMMENT,
    Literals,
    any_of,
)

LITERALS = Literals(
    any_of(
        start=rb"[\"'`/$]",
        comment=LINE_COMMENT,
        nested_comment=rb"/\*",
        string=(rb'\$\$+""".*?"""(?!")', rb"\$\$+" + DOUBLE_QUOTED, CHARACTER, rb"`[^`\n]*+`"),
        interpolated=(rb'"""', rb'"'),
    ),
    inside_strings={
        b'"': rb'\\.|(?P<end>")|(?P<code>\$\{)|(?P<broken>\n)',
        b'"""': rb'(?P<end>"{3,}+)|(?P<code>\$\{)',
    },
)
