"""Read and change JSON with comments and trailing commas, leaving every other byte as it is.

JavaScript's grammar finds the spans, since tree-sitter's JSON grammar takes a trailing comma for an error.
The standard library's parser judges all the rest.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache
from typing import Any, Literal, NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from weline_py.config.documents import load_json

Place = tuple[str | int, ...]
# Without parentheses, JavaScript takes an object for a block.
_OPENING = b"(\n"
_CLOSING = b"\n)"
_CLOSER = re.compile(rb"\s*[}\]]")
_REST_OF_LINE = re.compile(rb"[ \t]*\r?\n")


class _Step(NamedTuple):
    action: Literal["replace", "insert", "remove"]
    place: Place
    value: Any = None


class _Style(NamedTuple):
    newline: bytes
    indent: bytes


def loads(text: str) -> object:
    """A text without a value is an empty object. Of a repeated key the last counts. A `ValueError` names the line."""
    data = _as_strict_json(text)
    if not data.strip():
        return {}
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg.removesuffix(' at')} at line {error.lineno}") from error


def repeated_keys(text: str) -> dict[Place, int]:
    """Each repeated key, with the line on which it is given again. The text must be valid."""
    with suppress(ValueError):
        load_json(text.encode())
        return {}
    if not _as_strict_json(text).strip():
        return {}
    data = _OPENING + text.encode() + _CLOSING
    return {place: _line_of(data, pair) for place, pair in _repeats(_node_at(data, ()), ())}


def comment_lines(text: str) -> list[int]:
    data = _OPENING + text.encode() + _CLOSING
    return [_line_of(data, comment) for comment in _comments(_root(data))]


def trailing_comma_lines(text: str) -> list[int]:
    data = _OPENING + text.encode() + _CLOSING
    return sorted(_line_of(data, comma) for comma in _trailing_commas(data))


def holds_comment(text: str, place: Place) -> bool:
    return bool(_comments(_node_at(_OPENING + text.encode() + _CLOSING, place)))


def rewritten(text: str, wanted: object) -> str:
    """The text, changed only where its value differs from `wanted`. Every comment stays."""
    style = _style_of(text)
    steps = list(_steps(loads(text), wanted, ()))
    data = text.encode()
    if not _as_strict_json(text).strip():
        if data and not data.endswith(b"\n"):
            data += style.newline
        data += b"{}" + style.newline
    data = _OPENING + data + _CLOSING
    for step in steps:
        if step.action != "insert":
            data = _with_comments_in_front(data, step, style)
        data = _after(step, data, style)
    return data[len(_OPENING) : -len(_CLOSING)].decode()


@cache
def _language() -> Language:
    return Language(tree_sitter_javascript.language())


def _root(data: bytes) -> Node:
    return Parser(_language()).parse(data).root_node


def _found(root: Node, pattern: str) -> list[Node]:
    return QueryCursor(Query(_language(), f"{pattern} @found")).captures(root).get("found", [])


def _as_strict_json(text: str) -> bytes:
    """Comments and trailing commas become spaces, so that each line keeps its number."""
    try:
        json.loads(text)
    except ValueError:
        pass
    else:
        return text.encode()
    original = _OPENING + text.encode() + _CLOSING
    data = _without_comments(original)
    for comma in _trailing_commas(original):
        data[comma.start_byte : comma.end_byte] = b" "
    return bytes(data[len(_OPENING) : -len(_CLOSING)])


def _comments(node: Node) -> list[Node]:
    return sorted(_found(node, "(comment)"), key=lambda comment: comment.start_byte)


def _without_comments(data: bytes) -> bytearray:
    blanked = bytearray(data)
    for comment in _comments(_root(data)):
        span = slice(comment.start_byte, comment.end_byte)
        blanked[span] = re.sub(rb"[^\n]", b" ", data[span])
    return blanked


def _trailing_commas(data: bytes) -> list[Node]:
    blanked = _without_comments(data)
    return [comma for comma in _found(_root(data), '","') if _is_trailing(blanked, comma)]


def _is_trailing(data: bytearray, comma: Node) -> bool:
    if comma.is_missing or not _CLOSER.match(data, comma.end_byte):
        return False
    return not data[: comma.start_byte].rstrip().endswith((b"{", b"[", b","))


def _line_of(data: bytes, node: Node) -> int:
    return data.count(b"\n", len(_OPENING), node.start_byte) + 1


def _repeats(node: Node, place: Place) -> Iterator[tuple[Place, Node]]:
    if node.type != "object":
        return
    seen = set()
    for pair in _items(node):
        name = _name(pair)
        if name in seen:
            yield (*place, name), pair
        seen.add(name)
        yield from _repeats(_value(pair), (*place, name))


def _style_of(text: str) -> _Style:
    newline = b"\r\n" if "\r\n" in text else b"\n"
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    indent = indented[1].encode() if indented else b"  "
    return _Style(newline, indent)


def _steps(old: Any, new: Any, place: Place) -> Iterator[_Step]:
    if _canonical(old) == _canonical(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in new.items():
            if name in old:
                yield from _steps(old[name], value, (*place, name))
            else:
                yield _Step("insert", (*place, name), value)
        yield from (_Step("remove", (*place, name)) for name in old if name not in new)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_steps(old, new, place)
    else:
        yield _Step("replace", place, new)


def _list_steps(old: list[Any], new: list[Any], place: Place) -> Iterator[_Step]:
    """The steps that turn one list into another, from the end, so that no step moves the items of a later one."""
    matcher = SequenceMatcher(None, list(map(_canonical, old)), list(map(_canonical, new)), autojunk=False)
    for _, first, end, new_first, new_end in reversed(matcher.get_opcodes()):
        paired = min(end - first, new_end - new_first)
        for index in reversed(range(first + paired, end)):
            yield _Step("remove", (*place, index))
        for offset in range(paired, new_end - new_first):
            yield _Step("insert", (*place, first + offset), new[new_first + offset])
        for offset in range(paired):
            yield from _steps(old[first + offset], new[new_first + offset], (*place, first + offset))


def _canonical(value: object) -> str:
    """The value as JSON, for comparing: in Python, `True` equals `1`."""
    return json.dumps(value, sort_keys=True)


def _node_at(data: bytes, place: Place) -> Node:
    node = _items(_items(_items(_root(data))[0])[0])[0]
    for part in place:
        node = _value(_item(node, part))
    return node


def _with_comments_in_front(data: bytes, step: _Step, style: _Style) -> bytes:
    """Copies the comments in what the step will drop to the lines above it."""
    item = _item(_node_at(data, step.place[:-1]), step.place[-1])
    dropped = item if step.action == "remove" else _value(item)
    gap = style.newline + _line_indent(data, item.start_byte)
    comments = b"".join(data[comment.start_byte : comment.end_byte] + gap for comment in _comments(dropped))
    return data[: item.start_byte] + comments + data[item.start_byte :]


def _after(step: _Step, data: bytes, style: _Style) -> bytes:
    container = _node_at(data, step.place[:-1])
    if step.action == "insert":
        return _inserted(data, container, step, style)
    item = _item(container, step.place[-1])
    if step.action == "remove":
        return _removed(data, container, item)
    value = _value(item)
    spelled = _spelled(step.value, _own_indent(data, item), style)
    return data[: value.start_byte] + spelled + data[value.end_byte :]


def _items(container: Node) -> list[Node]:
    return [child for child in container.named_children if child.type != "comment"]


def _item(container: Node, part: str | int) -> Node:
    if isinstance(part, int):
        return _items(container)[part]
    return next(pair for pair in reversed(_items(container)) if _name(pair) == part)


def _name(pair: Node) -> str:
    return str(json.loads(pair.children[0].text or b""))


def _value(item: Node) -> Node:
    return item.child_by_field_name("value") or item


def _inserted(data: bytes, container: Node, step: _Step, style: _Style) -> bytes:
    items = _items(container)
    position = step.place[-1]
    if isinstance(position, int) and position < len(items):
        start = items[position].start_byte
        indent = _own_indent(data, items[position])
        gap = b" " if indent is None else style.newline + indent
        return data[:start] + _member(step, indent, style) + b"," + gap + data[start:]
    # After the comments too: one at the end of a line stays with its item.
    end = len(data[: container.end_byte - 1].rstrip())
    if not items:
        outer = _line_indent(data, container.start_byte)
        added = style.newline + outer + style.indent + _member(step, outer + style.indent, style)
        if b"\n" not in data[end : container.end_byte]:
            added += style.newline + outer
        return data[:end] + added + data[end:]
    last_end = items[-1].end_byte
    indent = _own_indent(data, items[-1])
    if indent is None:
        return data[:last_end] + b", " + _member(step, None, style) + data[last_end:]
    added = style.newline + indent + _member(step, indent, style)
    if _comma_after(container, items[-1]):
        return data[:end] + added + b"," + data[end:]
    return data[:last_end] + b"," + data[last_end:end] + added + data[end:]


def _removed(data: bytes, container: Node, item: Node) -> bytes:
    """The reverse of `_inserted`. Comments beside the item stay."""
    if all(child == item for child in container.named_children):
        return data[: container.start_byte + 1] + data[container.end_byte - 1 :]
    items = _items(container)
    before = data[: item.start_byte]
    after = data[item.end_byte :]
    if comma := _comma_after(container, item):
        after = data[item.end_byte : comma.start_byte] + data[comma.end_byte :]
    elif len(items) > 1:
        comma = _comma_after(container, items[-2])
        if comma:
            before = data[: comma.start_byte] + data[comma.end_byte : item.start_byte]
    if _REST_OF_LINE.match(after):
        return before.rstrip() + after
    if item == items[0] or _own_indent(data, item) is not None:
        return before + after.lstrip(b" \t")
    return before.rstrip(b" \t") + after


def _comma_after(container: Node, item: Node) -> Node | None:
    commas = (child for child in container.children if child.type == ",")
    return next((comma for comma in commas if comma.start_byte >= item.end_byte), None)


def _line_indent(data: bytes, position: int) -> bytes:
    line = data[data.rfind(b"\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _own_indent(data: bytes, item: Node) -> bytes | None:
    """None for an item that does not start its line."""
    start = data[data.rfind(b"\n", 0, item.start_byte) + 1 : item.start_byte]
    return None if start.strip() else start


def _member(step: _Step, indent: bytes | None, style: _Style) -> bytes:
    value = _spelled(step.value, indent, style)
    if isinstance(step.place[-1], int):
        return value
    return _spelled(step.place[-1], None, style) + b": " + value


def _spelled(value: object, indent: bytes | None, style: _Style) -> bytes:
    """On one line, for an `indent` of None."""
    if indent is None:
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")
    text = json.dumps(value, ensure_ascii=False, indent=style.indent.decode())
    return text.encode(errors="backslashreplace").replace(b"\n", style.newline + indent)
