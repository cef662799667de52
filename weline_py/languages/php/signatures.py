"""PHP's parameters and calls."""

from collections.abc import Iterator

from tree_sitter import Node

from weline_py.languages.common.signature_model import (
    Argument,
    Formal,
    Function,
    WrittenCall,
    child_of,
    descendants,
    enclosing,
    field,
    kind_of,
    text,
)
from weline_py.languages.common.signature_rules import IsType, Role, SignatureRules, list_of, words
from weline_py.syntax.comma_lists import ItemSpan, ListItem, absent_list

_CLASSES = words("class_declaration anonymous_class trait_declaration interface_declaration")
_FUNCTIONS = words("function_definition method_declaration anonymous_function")
_BY_POSITION = ("func_get_args", "func_get_arg", "func_num_args")


class _Php(SignatureRules):
    sample_path = "sample.php"
    sample = "<?php class A { function f(%s) {} }"
    sigil = "$"
    label = "%s: "
    reserved = words("this")
    prefers_positions = True
    effects = words("""
        function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression
        object_creation_expression assignment_expression augmented_assignment_expression update_expression
        yield_expression include_expression require_expression
    """)
    closures = words("anonymous_function arrow_function")
    pure_calls = words("count strlen isset empty trim sprintf strtolower strtoupper")

    def function_at(self, name: Node) -> Function | None:
        node = name.parent
        holder = field(node, "parameters")
        if node is None or holder is None or node.type not in _FUNCTIONS or field(node, "name") != name:
            return None
        listed = list_of(holder)
        return Function(node, name, listed, tuple(map(_formal, listed.items)))

    def may_override(self, one: Function, other: Function) -> bool:
        return all(text(child_of(function.node, "visibility_modifier")) != "private" for function in (one, other))

    def hidden_caller(self, function: Function) -> str:
        name = text(function.name)
        is_magic = name.startswith("__") and name != "__construct" and function.node.type == "method_declaration"
        return "PHP, as a magic method" if is_magic else ""

    def reads_arguments(self, function: Function) -> str:
        return next((name for name, _ in _function_calls(function) if name in _BY_POSITION), "")

    def role(self, node: Node, word: ItemSpan, data: bytes) -> Role:
        if node.type != "name":
            return "other"
        if kind_of(node.parent) == "dynamic_variable_name":
            return "variable"
        return "" if kind_of(node.parent) == "variable_name" else "other"

    def quoted_use(self, function: Function, name: str) -> Node | None:
        for callee, call in _function_calls(function):
            strings = [text(node) for node in descendants(call) if node.type == "string_content"]
            if callee == "get_defined_vars" or (callee == "compact" and name in strings):
                return call
        return None

    def call_at(self, name: Node, function: Function, is_type: IsType) -> WrittenCall | None:
        whole = _whole(name)
        parent = whole.parent
        if parent is None:
            return None
        if parent.type in ("object_creation_expression", "attribute"):
            return self._construction(name, parent, whole)
        if text(function.name) == "__construct":
            is_explicit = field(parent, "scope") == whole and text(field(parent, "name")) == "__construct"
            return self.call(name, field(parent, "arguments")) if is_explicit else None
        holder = field(parent, "arguments")
        if whole not in (field(parent, "name"), field(parent, "function")) or child_of(holder, "variadic_placeholder"):
            return None
        return self.call(name, holder)

    def _construction(self, name: Node, node: Node, before: Node) -> WrittenCall:
        return self.call(name, child_of(node, "arguments")) or WrittenCall(name, absent_list(before.end_byte), ())

    def argument(self, item: ListItem) -> Argument:
        node = item.nodes[-1]
        value = node.named_children[-1] if node.named_child_count else node
        return Argument(item, value, field(node, "name"), "positions" if value.type == "variadic_unpacking" else "")

    def is_value(self, name: Node, *, certain: bool) -> bool:
        return kind_of(name.parent) != "use_instead_of_clause" and not enclosing(name, ("use_instead_of_clause",))

    def is_value_in_string(self, node: Node) -> bool:
        """As in `[$this, 'save']` and `array_map('save', …)`."""
        holder = node.parent.parent if node.parent else None
        outer = holder.parent if holder else None
        if holder is None or outer is None:
            return False
        if holder.type == "argument":
            return text(field(outer.parent, "function")).lstrip("\\").startswith(("array_", "call_user_func", "u"))
        if outer.type != "array_creation_expression" or outer.named_children[1:] != [holder]:
            return False
        first = text(outer.named_child(0))
        return holder.named_child_count == 1 and (first.startswith("$") or first.endswith(("::class", "__CLASS__")))

    def constructed_class(self, function: Function) -> Node | None:
        return enclosing(function.node, _CLASSES) if text(function.name) == "__construct" else None

    def constructors(self, owner: Node) -> list[Function]:
        body = field(owner, "body")
        names = (field(member, "name") for member in (body.named_children if body else ()))
        functions = [self.function_at(name) for name in names if name and text(name) == "__construct"]
        return [function for function in functions if function]

    def heir_at(self, name: Node) -> tuple[Node, bool] | None:
        heir = enclosing(name, _CLASSES)
        is_base = kind_of(_whole(name).parent) in ("base_clause", "use_declaration")
        return (heir, True) if heir and is_base else None

    def own_constructions(self, owner: Node) -> Iterator[WrittenCall]:
        if owner.type == "anonymous_class" and (keyword := child_of(owner, "class")):
            yield self._construction(keyword, owner, keyword)
        yield from self._calls_in(owner, ("self", "static"))

    def base_constructions(self, heir: Node) -> Iterator[WrittenCall]:
        return self._calls_in(heir, ("parent",))

    def hands_on_class(self, name: Node) -> bool:
        access = _whole(name).parent
        return kind_of(access) == "class_constant_access_expression" and text(access).lower().endswith("::class")

    def _calls_in(self, owner: Node, scopes: tuple[str, ...]) -> Iterator[WrittenCall]:
        for node in descendants(field(owner, "body"), _CLASSES):
            is_explicit = node.type == "scoped_call_expression" and text(field(node, "name")) == "__construct"
            if is_explicit or node.type == "object_creation_expression":
                scope = node.named_children[0]
                if text(scope) in scopes:
                    yield self._construction(scope, node, scope)


def _formal(item: ListItem) -> Formal:
    node = item.nodes[-1]
    names = tuple(inner for inner in descendants(field(node, "name")) if inner.type == "name")
    default = text(field(node, "default_value"))
    return Formal(
        item,
        text(names[0]) if names else "",
        names,
        text(field(node, "type")),
        default,
        "rest" if node.type == "variadic_parameter" else "plain",
        optional=bool(default),
        by_name=True,
        is_property=node.type == "property_promotion_parameter",
    )


def _whole(name: Node) -> Node:
    if name.parent and name.parent.type in ("qualified_name", "relative_name"):
        return name.parent
    return name


def _function_calls(function: Function) -> Iterator[tuple[str, Node]]:
    for node in descendants(function.body, _FUNCTIONS):
        if node.type == "function_call_expression":
            yield text(field(node, "function")).lstrip("\\"), node


RULES = _Php()
