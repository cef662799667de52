"""The words that a file may declare, found without a parse."""

import re

from weline_py.words.terms import words_of

# Repeats are bounded, so that no text makes a search quadratic.
_COMMENT = rb"/\*(?:[^*]|\*(?!/)){0,500}+\*/|(?://|#)[^\n]{0,500}+"
_GAP = rb"(?:[\s&]++|%b){0,20}+" % _COMMENT
_WORD = rb"[\w\x80-\xff\\]++"
_TYPE = rb"(?:%b|[\s?|&()]++|%b){0,40}+" % (_WORD, _COMMENT)
_ITEM = rb"%b\$?%b%b" % (_GAP, _WORD, _GAP)

_KEYWORDS = (b"function", b"class", b"interface", b"trait", b"enum", b"case", b"namespace")
_MODIFIERS = (b"var", b"public", b"protected", b"private", b"static", b"readonly", b"final", b"abstract")
_AFTER_KEYWORD = rb"\b(?=%b(%b))" % (_GAP, _WORD)
_AFTER_MODIFIER = rb"\b(?!\s++(?:static\s++)?function\b)(?=%b\$(%b))" % (_TYPE, _WORD)
_CONSTANT = rb"const\b(?=(%b)=)" % _TYPE
# The `b` and the `c` of `public $a = 1, $b, $c;`.
_LATER_IN_LIST = rb",(?=(%b)(?:,%b){0,50}+(?:;|=(?![=>])|\?>))" % (_ITEM, _ITEM)
# A search for each word takes half the time of one search for any of them.
_PATTERNS = [
    *(re.compile(keyword + _AFTER_KEYWORD) for keyword in _KEYWORDS),
    *(re.compile(modifier + _AFTER_MODIFIER) for modifier in _MODIFIERS),
    re.compile(_CONSTANT),
    re.compile(_LATER_IN_LIST),
]


def declared_words(data: bytes) -> set[bytes]:
    """Every word of the qualified names in the file's outline, and a few others."""
    # Keywords are in any case. `re.IGNORECASE` is several times slower.
    lowered = data.lower()
    names = [data[match.start(1) : match.end(1)] for pattern in _PATTERNS for match in pattern.finditer(lowered)]
    return set(words_of(b" ".join(names)))
