"""Read, add and remove the `use` declarations of a Rust file."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MoveEdit, MovingProject, descendants
from weline_py.languages.common.move_text import (
    after_line,
    file_start,
    in_sorted_lines,
    indent_at,
    paragraph_at,
    removal,
    starts_line,
    with_item,
    without_item,
)
from weline_py.syntax.nodes import child, children


@dataclass(frozen=True)
class WantedUse:
    path: tuple[str, ...]  # It ends in "*" for a glob, and never in "self".
    alias: str = ""
    visibility: str = ""
    attributes: tuple[str, ...] = ()

    @property
    def local(self) -> str:
        return self.alias or self.path[-1]

    def lines(self, indent: str = "") -> str:
        alias = f" as {self.alias}" if self.alias else ""
        line = f"{self.visibility} use {'::'.join(self.path)}{alias};".lstrip()
        return "\n".join(indent + text for text in (*self.attributes, line))


@dataclass(frozen=True)
class RustImport:
    wanted: WantedUse
    statement: Node = field(compare=False)
    item: Node = field(compare=False)

    @property
    def line(self) -> int:
        return self.statement.start_point[0] + 1


def attributes(node: Node) -> list[Node]:
    found = []
    above = node.prev_named_sibling
    while above and (above.type == "attribute_item" or above.is_extra):
        found += [] if above.is_extra else [above]
        above = above.prev_named_sibling
    return found[::-1]


def conditions(code: CodeVersion, node: Node) -> tuple[str, ...]:
    return tuple(text for text in map(code.text, attributes(node)) if text.startswith("#[cfg("))


def visibility(code: CodeVersion, node: Node) -> str:
    return code.text(child(node, "visibility_modifier"))


def entries(code: CodeVersion) -> list[RustImport]:
    found = []
    for statement in descendants(code.root, "use_declaration"):
        marks = tuple(map(code.text, attributes(statement)))
        for path, alias, item in _leaves(code, statement.child_by_field_name("argument"), ()):
            found.append(RustImport(WantedUse(path, alias, visibility(code, statement), marks), statement, item))
    return found


def top_entries(code: CodeVersion) -> list[RustImport]:
    return [entry for entry in entries(code) if entry.statement.parent == code.root]


def segments(text: str) -> tuple[str, ...]:
    if not text:
        return ()
    return tuple(part.strip() for part in text.split("::"))


def _leaves(
    code: CodeVersion, node: Node | None, prefix: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], str, Node]]:
    if node is None or node.is_extra:
        return
    if node.type == "use_list":
        for item in node.named_children:
            yield from _leaves(code, item, prefix)
    elif node.type == "scoped_use_list":
        yield from _leaves(code, node.child_by_field_name("list"), prefix + segments(code.field(node, "path")))
    else:
        written = code.field(node, "path") if node.type == "use_as_clause" else code.text(node)
        path = prefix + segments(written)
        if len(path) > 1 and path[-1] == "self":
            path = path[:-1]
        yield path, code.field(node, "alias"), node


def add(project: MovingProject, path: str, wanted: WantedUse) -> None:
    code = project.code(path)
    if any(entry.wanted == wanted for entry in top_entries(code)):
        return
    statements = children(code.root, "use_declaration")
    plain = [node for node in statements if not attributes(node) and visibility(code, node) == wanted.visibility]
    if joining := _joining(code, wanted, code.root):
        project.edit(path, [joining])
    elif plain and not wanted.attributes:
        project.edit(path, [in_sorted_lines(code, plain, wanted.lines())])
    elif statements:
        project.edit(path, [after_line(code, statements[-1].end_byte, wanted.lines())])
    else:
        project.edit(path, [paragraph_at(code, header_end(code), wanted.lines())])


def header_end(code: CodeVersion) -> int:
    """The offset below inner attributes, inner docs, `extern crate`, `mod x;`, and comments that stand apart."""
    end = file_start(code)
    for node in code.root.named_children:
        following = node.next_named_sibling
        text = code.text(node).rstrip()
        last_row = node.start_point[0] + text.count("\n")
        stands_apart = node.is_extra and (following is None or following.start_point[0] > last_row + 1)
        is_declaration = node.type in ("extern_crate_declaration", "mod_item") and text.endswith(";")
        if is_declaration or text.startswith(("//!", "/*!", "#![")) or (stands_apart and not text.startswith("///")):
            end = node.start_byte + len(text.encode("utf-8", "surrogateescape"))
        elif not node.is_extra and node.type != "attribute_item":
            break
    return end


def add_beside(project: MovingProject, path: str, entry: RustImport, wanted: WantedUse) -> None:
    code = project.code(path)
    scope = entry.statement.parent
    if not any(one.wanted == wanted and one.statement.parent == scope for one in entries(code)):
        lines = wanted.lines(indent_at(code, entry.statement.start_byte))
        project.edit(path, [_joining(code, wanted, scope) or after_line(code, entry.statement.end_byte, lines)])


def again(project: MovingProject, path: str, entry: RustImport) -> RustImport:
    """The same entry, after an edit of its file."""
    found = [one for one in entries(project.code(path)) if one == entry]
    return min(found, key=lambda one: abs(one.item.start_byte - entry.item.start_byte))


def remove(project: MovingProject, path: str, entry: RustImport) -> None:
    code = project.code(path)
    item = entry.item
    while item.parent and item.parent.type in ("use_list", "scoped_use_list"):
        holder = item.parent
        others = [one for one in holder.named_children if one != item and not one.is_extra]
        if holder.type == "use_list" and others:
            is_last = (
                len(others) == 1 and code.text(others[0]) != "self" and not code.text(others[0]).startswith("self ")
            )
            if is_last:
                edit = MoveEdit(*holder.byte_range, code.text(others[0]))
            else:
                edit = without_item(code, item)
            project.edit(path, [edit])
            return
        item = holder
    first = entry.statement
    while above := first.prev_named_sibling:
        if above.type != "attribute_item" and not code.text(above).startswith("///"):
            break
        first = above
    project.edit(path, [removal(code, first.start_byte, entry.statement.end_byte)])


def _joining(code: CodeVersion, wanted: WantedUse, scope: Node | None) -> MoveEdit | None:
    for entry in entries(code):
        other = entry.wanted
        is_alike = (other.visibility, other.attributes) == (wanted.visibility, wanted.attributes)
        if not is_alike or entry.statement.parent != scope or other.path[:-1] != wanted.path[:-1]:
            continue
        item = wanted.path[-1]
        if wanted.alias:
            item += f" as {wanted.alias}"
        holder = entry.item.parent
        written = code.text(entry.item)
        if holder and holder.type == "use_list" and "::" not in written and not written.startswith("self"):
            items = [one for one in holder.named_children if not one.is_extra]
            if starts_line(code, items[0].start_byte) or len(code.text(entry.statement)) < 80:
                return with_item(code, items, item)
    return None
