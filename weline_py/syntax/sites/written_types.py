"""Types that are written as text: in a doc comment, or in a Python string."""

import re
from collections.abc import Callable, Iterator

from weline_py.syntax.sites.terms import NOTHING, UNKNOWN, ListOf, Term, either

_MAX_LENGTH = 300
_EMPTY = frozenset({"null", "None", "undefined", "void", "never", "false", "true"})
_LISTS = frozenset({"array", "list", "iterable", "Array", "List", "Sequence", "Iterable"})
_BOXES = frozenset({"Optional", "Promise", "class-string", "type", "Type"})
_TYPE = re.compile(r"\??([\w$\\.-]+)(?:[<\[](.+)[>\]])?")
_TAG = re.compile(r"@(var|type|param|returns?)[ \t]+(?:\{([^\n]*?)\}|((?:[^\s<]|<[^\n]*>)+))[ \t]*[&\[]?\$?(\w*)")


def written_type(text: str, name: Callable[[str], Term]) -> Term:
    """`name` says what one, perhaps qualified, name stands for."""
    if len(text) >= _MAX_LENGTH:
        return UNKNOWN
    return either(_alternative(item, name) for item in _split(text, "|&"))


def documented_type(comment: str, tags: tuple[str, ...], variable: str | None = None) -> str | None:
    """The type after one of these tags, as in `@param Cart $cart` or `@returns {Cart}`."""
    for tag, braced, bare, subject in _TAG.findall(comment):
        if tag in tags and variable in (None, subject):
            return str(braced or bare)
    return None


def _alternative(text: str, name: Callable[[str], Term]) -> Term:
    if text.endswith("[]"):
        return ListOf(_alternative(text[:-2], name))
    if not (match := _TYPE.fullmatch(text)):
        return UNKNOWN
    if match[2] and match[1] in _LISTS | _BOXES:
        argument = written_type(list(_split(match[2], ","))[-1], name)
        return ListOf(argument) if match[1] in _LISTS else argument
    return NOTHING if match[1] in _EMPTY else name(match[1])


def _split(text: str, separators: str) -> Iterator[str]:
    depth = start = 0
    for position, character in enumerate(text):
        depth += (character in "<[({") - (character in ">])}")
        if not depth and character in separators:
            yield text[start:position].strip()
            start = position + 1
    yield text[start:].strip()
