"""What a Go file declares and imports, and the names by which it reaches its own package and others."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from weline_py.languages.code import Code, ancestors, children, descendants, is_field, parent_type
from weline_py.syntax.nodes import child

_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal", "type_spec")
_SPECS = ("var_spec", "const_spec", "type_spec", "type_alias")
_GROUPS = ("var_declaration", "const_declaration", "type_declaration", "var_spec_list", "for_clause")
_ASSIGNING = ("short_var_declaration", "range_clause", "receive_statement")
_KEYED_BY_VALUE = ("map_type", "slice_type", "array_type", "implicit_length_array_type")


class ImportSpec(NamedTuple):
    path: str
    alias: str
    node: Node


class GoReference(NamedTuple):
    """`name`, or `qualifier.name`."""

    qualifier: Node | None
    name: Node


class GoFile:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.clause = child(child(code.root, "package_clause"), "package_identifier")
        self.package = code.text(self.clause)
        self.declarations = children(code.root, "import_declaration")
        nodes = (node for declaration in self.declarations for node in descendants(declaration))
        specs = (node for node in nodes if node.type == "import_spec")
        self.imports = [ImportSpec(code.field(node, "path")[1:-1], code.field(node, "name"), node) for node in specs]

    @cached_property
    def top_level(self) -> dict[str, Node]:
        names = (name for node in self.code.root.named_children for name in _declared_by(node))
        return {self.code.text(name): name for name in names if self.code.text(name) not in ("_", "init")}

    @cached_property
    def methods(self) -> list[tuple[str, str]]:
        """The receiver's type and the name of each method."""
        found = []
        for node in children(self.code.root, "method_declaration"):
            receiver = node.child_by_field_name("receiver") or node
            types = [one for one in descendants(receiver) if one.type == "type_identifier"]
            found += [(self.code.text(one), self.code.field(node, "name")) for one in types[:1]]
        return found

    @cached_property
    def members(self) -> set[str]:
        """The fields and methods that it declares."""
        return {self.code.text(node) for node in self.code.find("field_identifier") if is_field(node, "name")}

    @cached_property
    def embedded(self) -> set[str]:
        """The types that give their name to a field."""
        fields = [node for node in self.code.find("field_declaration") if not node.child_by_field_name("name")]
        return {self.code.field(node, "type").partition("[")[0] for node in fields}

    @cached_property
    def unkeyed_literals(self) -> set[str]:
        """The types whose literals it writes without the names of their fields."""
        literals = [node for node in self.code.find("literal_value") if children(node, "literal_element")]
        return {self.code.text(_type_of(node)).lstrip("*").partition("[")[0] for node in literals}

    def hides_fields(self, name: str) -> bool:
        spec = self.top_level[name].parent if name in self.top_level else None
        struct = spec.child_by_field_name("type") if spec and spec.type == "type_spec" else None
        if struct is None or struct.type != "struct_type":
            return False
        fields = [node for node in descendants(struct) if node.type == "field_declaration"]
        names = [one for node in fields for one in _named(node) or node.children_by_field_name("type")]
        return any(not self.code.text(one).rpartition(".")[2][:1].isupper() for one in names)

    @cached_property
    def member_uses(self) -> dict[str, Node]:
        selected = [node for node in self.code.find("field_identifier") if is_field(node, "field")]
        keys = [node for node in self.code.find("identifier") if is_key(node)]
        return {self.code.text(node): node for node in reversed([*selected, *keys])}

    @cached_property
    def references(self) -> list[GoReference]:
        """The names that no local declaration binds."""
        found = []
        for node in self.code.find("identifier", "type_identifier", "package_identifier"):
            parent = node.parent
            if parent is None or parent.type in ("package_clause", "import_spec") or _is_declared(node):
                continue
            if parent.type == "qualified_type":
                if is_field(node, "package"):
                    found.append(GoReference(node, parent.named_children[-1]))
            elif not self.is_shadowed(self.code.text(node), node):
                found.append(GoReference(None, node))
                member = parent.child_by_field_name("field")
                if member and is_field(node, "operand"):
                    found.append(GoReference(node, member))
        return found

    def is_shadowed(self, name: str, use: Node) -> bool:
        return any(start <= use.start_byte < end for start, end in self._local_scopes.get(name, ()))

    @cached_property
    def _local_scopes(self) -> dict[str, list[tuple[int, int]]]:
        scopes: dict[str, list[tuple[int, int]]] = {}
        for node in self.code.nodes:
            for name, start, end in self._locals_of(node):
                scopes.setdefault(self.code.text(name), []).append((start, end))
        return scopes

    def _locals_of(self, node: Node) -> Iterator[tuple[Node, int, int]]:
        if node.type in _FUNCTIONS:
            body = node.child_by_field_name("body")
            for one in (item for group in children(node, "parameter_list") for item in group.named_children):
                yield from ((name, body.start_byte, body.end_byte) for name in _named(one) if body)
            for one in (item for group in children(node, "type_parameter_list") for item in group.named_children):
                yield from ((name, node.start_byte, node.end_byte) for name in _named(one))
            if receiver := node.child_by_field_name("receiver"):
                for one in descendants(receiver):
                    if one.type == "type_identifier" and parent_type(one) == "type_elem":
                        yield one, node.start_byte, node.end_byte
        value = node.child_by_field_name("value") if node.type == "type_switch_statement" else None
        if value:
            aliases = children(node.child_by_field_name("alias"), "identifier")
            yield from ((name, value.end_byte, node.end_byte) for name in aliases)
        if node.type in (*_SPECS, *_ASSIGNING):
            block = next(outer for outer in ancestors(node) if outer.type not in _GROUPS)
            start = node.start_byte if node.type == "type_spec" else node.end_byte
            if block.type != "source_file":
                yield from ((name, start, block.end_byte) for name in _declared_by(node))

    def literal_type(self, key: Node) -> Node | None:
        """The type of the composite literal that has a key, also where it is left out."""
        literal = next(outer for outer in ancestors(key) if outer.type == "literal_value")
        return _type_of(literal)


def _type_of(literal: Node) -> Node | None:
    if literal.parent and literal.parent.type == "composite_literal":
        return literal.parent.child_by_field_name("type")
    outer = next((one for one in ancestors(literal) if one.type == "literal_value"), None)
    container = _type_of(outer) if outer else None
    return container and (container.child_by_field_name("element") or container.child_by_field_name("value"))


def is_key(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "literal_element" and is_field(node.parent, "key")


def is_keyed_by_value(type_node: Node | None) -> bool:
    return type_node is not None and type_node.type in _KEYED_BY_VALUE


def _named(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def _declared_by(node: Node) -> Iterator[Node]:
    if node.type in (*_SPECS, "function_declaration"):
        yield from _named(node)
    elif node.type in _ASSIGNING and children(node, ":="):
        yield from children(node.child_by_field_name("left"), "identifier")
    elif node.type in _GROUPS:
        yield from (name for child in node.named_children for name in _declared_by(child))


def _is_declared(node: Node) -> bool:
    parent = node.parent
    if parent and parent.type == "expression_list" and parent.parent:
        return is_field(parent, "alias") or node in _declared_by(parent.parent)
    return is_field(node, "name") and parent_type(node) != "qualified_type"
