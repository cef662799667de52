"""Valid code that makes a grammar misread a whole class or file, rewritten at the same length so that offsets hold."""

import re
from collections.abc import Callable

Rewrite = Callable[[bytes], bytes]


def _rule(pattern: bytes, rewrite: Rewrite) -> tuple[re.Pattern[bytes], Rewrite]:
    """What is rewritten is the pattern's one group."""
    return re.compile(pattern, re.MULTILINE), rewrite


def _blank(text: bytes) -> bytes:
    return re.sub(rb"\S", b" ", text)


def _put(replacement: bytes) -> Rewrite:
    return lambda text: replacement.ljust(len(text))


_C_RULES = (
    # The `LIB_API` of `class LIB_API Cart {`.
    _rule(
        rb"\b(?:class|struct) +([A-Z_][A-Z\d_]++(?:\([^()\n]{0,80}\))?) +(?!final\b)\w++\s*+(?:final\s*+)?[:{]", _blank
    ),
    # A line that only opens or closes a region, such as `QT_BEGIN_NAMESPACE`, or marks a class for Qt.
    _rule(rb"^[ \t]*+(?=\w*?(?:BEGIN|END))(?=\w*?(?:NAMESPACE|DECLS|EXTERN_C))([A-Z\d_]++)[ \t\r]*+$", _blank),
    _rule(rb"^[ \t]*+(Q_OBJECT|Q_GADGET)[ \t\r]*+$", _blank),
    # Fields that macros supply, at the start or the end of a struct.
    _rule(rb"\bstruct +\w++\s*+\{((?:\s++[A-Z][A-Z\d_]++(?=[ \t\r]*+\n))++)", _blank),
    _rule(rb";((?:\s++[A-Z][A-Z\d_]++)++)\s++\}", _blank),
    # A macro before a declaration becomes a keyword, so that it stays in the span.
    _rule(
        rb"^[ \t]*+(?:static +)?([A-Z_][A-Z\d_]*_(?:API|EXPORT|EXTERN|PUBLIC|INLINE|NODISCARD|CONSTEXPR))"
        rb"(?=\s++[\w:]++[ \t*&<])",
        _put(b"const"),
    ),
)
_CSHARP_RULES = (
    # The grammar skips every branch but the first.
    _rule(rb"^[ \t]*+(#[ \t]*+(?:if|elif|else|endif)\b[^\r\n]*+)", _blank),
)
_KOTLIN_RULES = (
    # A line break before a primary constructor ends the class.
    _rule(rb"\bclass +\w++(?:<.{0,200}>)?([ \t\r]*+\n)(?=[ \t]*+(?:@?\w++\s++){0,5}constructor\()", _put(b"")),
    # An annotation above an accessor is an error.
    _rule(rb"^[ \t]++(@\w++(?:\(.{0,200}\))?)(?=\s++[gs]et\()", _blank),
    # Under an annotation, the three words `annotation class A` are read as an infix call. Four are not.
    _rule(rb"^(annotation) class\b", _put(b"open final")),
    # A body on one line needs a terminator after its last member.
    _rule(rb"\b(?:class|object|interface)\b[^{\n]{0,200}+\{.{0,400}[^\s{;]( )\}\r?$", _put(b";")),
)
_RULES = {"c": _C_RULES, "cpp": _C_RULES, "csharp": _CSHARP_RULES, "kotlin": _KOTLIN_RULES}


def simplified(language: str, data: bytes) -> bytes:
    if language not in _RULES:
        return data
    result = bytearray(data)
    for pattern, rewrite in _RULES[language]:
        for match in pattern.finditer(data):
            result[match.start(1) : match.end(1)] = rewrite(match[1])
    return bytes(result)
