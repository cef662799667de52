"""Valid code that makes a grammar misread a whole class or file, rewritten at the same length so that offsets hold."""

import re

_C_MACRO = re.compile(
    # The `LIB_API` of `class LIB_API Cart {`.
    rb"\b(?:class|struct)[ \t]+(_*[A-Z][A-Z\d_]++(?:\([^()\n]{0,80}\))?)[ \t]+(?!final\b)\w++\s*+(?:final\s*+)?[:{]"
    # A line that only opens or closes a region, such as `QT_BEGIN_NAMESPACE`, or marks a class for Qt.
    rb"|^[ \t]*+((?=\w*?(?:BEGIN|END))(?=\w*?(?:NAMESPACE|DECLS|EXTERN_C))[A-Z\d_]++|Q_OBJECT|Q_GADGET)[ \t\r]*+$",
    re.MULTILINE,
)
# Fields that a macro supplies, at the start or the end of a struct.
_C_FIELDS = re.compile(rb"\bstruct[ \t]+\w++\s*+\{\s++([A-Z][A-Z\d_]++)[ \t\r]*+\n|;\s++([A-Z][A-Z\d_]++)\s++\}")
_C_PREFIX = re.compile(
    rb"^[ \t]*+(?:static[ \t]+)?([A-Z_][A-Z\d_]*_(?:API|EXPORT|EXTERN|PUBLIC|INLINE|NODISCARD|CONSTEXPR))"
    rb"(?=\s++[\w:]++[ \t*&<])",
    re.MULTILINE,
)
# The grammar skips every branch but the first.
_CSHARP_CONDITION = re.compile(rb"^[ \t]*+(#[ \t]*+(?:if|elif|else|endif)\b[^\r\n]*+)", re.MULTILINE)
# The grammar ends a class at the line break before its primary constructor.
_KOTLIN_BREAK = re.compile(
    rb"\bclass[ \t]+\w++(?:<[^\n]{0,200}>)?([ \t\r]*+\n)(?=[ \t]*+(?:@?\w++\s++){0,5}constructor\()"
)
# It also fails on an annotation above an accessor.
_KOTLIN_ACCESSOR = re.compile(rb"^[ \t]++(@\w++(?:\([^\n]{0,200}\))?)(?=\s++[gs]et\()", re.MULTILINE)

# A prefix becomes a keyword, not blanks, so that it stays part of its declaration.
_C_RULES = ((_C_MACRO, b""), (_C_FIELDS, b""), (_C_PREFIX, b"const"))
_RULES = {
    "c": _C_RULES,
    "cpp": _C_RULES,
    "csharp": ((_CSHARP_CONDITION, b""),),
    "kotlin": ((_KOTLIN_BREAK, b""), (_KOTLIN_ACCESSOR, b"")),
}


def simplified(language: str, data: bytes) -> bytes:
    if language not in _RULES:
        return data
    result = bytearray(data)
    for pattern, replacement in _RULES[language]:
        for match in pattern.finditer(data):
            start, end = match.span(match.lastindex or 0)
            result[start:end] = replacement.ljust(end - start)
    return bytes(result)
