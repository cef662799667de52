"""Give `pub(crate)` to what two Rust modules come to share."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MoveEdit, Span, descendants, within
from weline_py.languages.rust.module_tree import widened
from weline_py.syntax.nodes import child, children

_TYPES = ("struct_item", "enum_item", "union_item", "type_item", "trait_item")


def items(code: CodeVersion) -> list[Node]:
    """The named ones at the top level."""
    return [
        node for node in code.root.named_children if node.child_by_field_name("name") and node.type.endswith("_item")
    ]


def implemented(code: CodeVersion, node: Node) -> str:
    """The bare name of an `impl` block's type."""
    return re.split(r"[<(]", code.field(node, "type"))[0].split(" ")[-1].lstrip("&")


def widen(code: CodeVersion, spans: Sequence[Span], names: set[str], texts: dict[bool, str]) -> list[MoveEdit]:
    """`names` are the items that cross the border. `texts[True]` is the moved code, `texts[False]` what stays."""
    opened = [node for node in items(code) if code.field(node, "name") in names]
    seen = set(names)
    edits = []
    reachable = names | {code.field(node, "name") for node in items(code) if child(node, "visibility_modifier")}
    members = [node for name in reachable for node in _used_members(code, name, spans, texts)]
    opened += members
    for node in opened:
        if node.type != "ordered_field_declaration_list":
            edits += widened(code, node)
        else:
            edits += _positional(code, node)
        # A private type cannot be handed out.
        for name in _shown_types(code, node) - seen:
            seen.add(name)
            types = [one for one in items(code) if one.type in _TYPES and code.field(one, "name") == name]
            if not any(child(one, "visibility_modifier") for one in types):
                opened += [*types, *_used_members(code, name, spans, texts)] if types else []
    return edits


def _shown_types(code: CodeVersion, node: Node) -> set[str]:
    hides_body = node.type in ("function_item", "struct_item", "mod_item", "union_item")
    hidden_field = "body" if hides_body else "value"
    body = node.child_by_field_name(hidden_field)
    parts = [part for part in node.named_children if part != body]
    return {code.text(name) for part in parts for name in descendants(part, "type_identifier")}


def _used_members(code: CodeVersion, name: str, spans: Sequence[Span], texts: dict[bool, str]) -> Iterator[Node]:
    """The members that the other side uses.

    They are matched by name: types are not known here, and a member that is too open does no harm.
    """
    for node in code.root.named_children:
        other = texts[not within(node.start_byte, spans)]
        body = node.child_by_field_name("body")
        if node.type in ("struct_item", "union_item") and code.field(node, "name") == name and body:
            is_built = re.search(rf"\b(?:{name}|Self)\b(?:::<[^>]*>)?\s*[({{]", other) and re.search(
                rf"\b{name}\b", other
            )
            is_tuple = body.type == "ordered_field_declaration_list"
            if is_tuple and (is_built or re.search(rf"[a-z_)\]]\.\d|[(]{name}[)]", other)):
                yield body
            for member in children(body, "field_declaration"):
                field = code.field(member, "name")
                is_filled = is_built and re.search(rf"\b{field}\s*[:,}}]|\.\.\s*\w", other)
                if is_filled or re.search(rf"\.\s*{field}\b(?!\s*\()", other):
                    yield member
        if node.type == "impl_item" and not node.child_by_field_name("trait") and implemented(code, node) == name:
            for member in children(body, "function_item", "const_item"):
                if re.search(rf"(?:\.|::)\s*{code.field(member, 'name')}\b", other):
                    yield member


def _positional(code: CodeVersion, fields: Node) -> Iterator[MoveEdit]:
    for node in fields.children_by_field_name("type"):
        before = node.prev_named_sibling
        if before is None or before.type != "visibility_modifier":
            yield MoveEdit(node.start_byte, node.start_byte, "pub(crate) ")
