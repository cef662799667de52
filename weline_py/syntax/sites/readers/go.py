"""Go."""

from tree_sitter import Node

from weline_py.syntax.sites.dialect import Binder, Dialect, part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import UNKNOWN, Element, Key, Term, either

_DIALECT = Dialect(
    names=words("identifier field_identifier type_identifier package_identifier"),
    members={"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")},
    calls={"call_expression": "function", "composite_literal": "type", "type_conversion_expression": "type"},
    wrappers={"parenthesized_expression": 0, "parenthesized_type": 0, "pointer_type": 0, "generic_type": "type"},
    choices={"unary_expression": ("operand",), "type_assertion_expression": ("type",), "slice_expression": (0,)},
    lists={"slice_type": "element", "array_type": "element", "map_type": "value"},
    subscripts={"index_expression": "operand"},
    nulls=words("nil"),
    binders={
        **dict.fromkeys(("short_var_declaration", "receive_statement"), Binder("let", "left", "right")),
        **dict.fromkeys(("var_spec", "const_spec"), Binder("let")),
        **dict.fromkeys(("function_declaration", "method_declaration", "method_elem"), Binder("member")),
        **dict.fromkeys(("type_spec", "type_alias", "type_parameter_declaration"), Binder("type")),
        "range_clause": Binder("item", "left", "right"),
        "type_switch_statement": Binder("let", "alias"),
        "parameter_declaration": Binder("parameter"),
        "variadic_parameter_declaration": Binder("parameter", type=None),
        "field_declaration": Binder("member"),
    },
    patterns={"expression_list": None},
    functions=words("function_declaration method_declaration func_literal method_elem function_type"),
    blocks=words("""
        block if_statement for_statement expression_switch_statement type_switch_statement
        expression_case type_case default_case communication_case
    """),
    return_type="result",
)


class _Go(Reader):
    dialect = _DIALECT

    def read(self, node: Node) -> Term:
        if node.type == "composite_literal":
            return self.term(part(node, "type"))
        if node.type == "call_expression" and self.text(part(node, "function")) in ("new", "make", "append"):
            return self.term(part(part(node, "arguments"), 0))
        if node.type == "generic_type" and self.text(part(node, "type")).count("."):
            return UNKNOWN  # Another package's container may hand back a type of the project.
        return super().read(node)

    def meaning(self, node: Node) -> Term:
        element = node.parent
        pair = element.parent if element and element.type == "literal_element" else None
        if pair is None or pair.parent is None or part(pair, "key") != element:
            return super().meaning(node)
        literal = self._literal_type(pair.parent)
        if literal and literal.type in self.dialect.lists:
            return self.term(node)
        return Key(self.term(literal), self.text(node), self.term(node))

    def is_heritage(self, node: Node) -> bool:
        return node.type == "field_declaration" and part(node, "name") is None

    def stated_result(self, function: Node) -> Term | None:
        """Of several results, the first."""
        result = part(function, "result")
        return self.term(part(part(result, 0), "type") if result and result.type == "parameter_list" else result)

    def value_of(self, binding: Binding) -> Term:
        node, binder = binding.node, binding.binder
        if binder.role not in ("let", "item") or part(node, "type"):
            return super().value_of(binding)
        names = parts_of(binding.name.parent) if binding.unpacked else node.children_by_field_name("name")
        position, value = [name for name in names if name.is_named].index(binding.name), part(node, binder.value)
        if binder.role == "item":
            return Element(self.term(value)) if position else UNKNOWN
        values = parts_of(value) if value and value.type == "expression_list" else []
        return either(map(self.term, values[position : position + 1])) if position < len(values) else UNKNOWN

    def _literal_type(self, braces: Node) -> Node | None:
        """An element of a list or of a map may leave its type out."""
        holder = braces.parent
        if holder is None or holder.type == "composite_literal":
            return part(holder, "type")
        outer = self.scopes.enclosing(holder, words("literal_value"))
        collection = self._literal_type(outer) if outer else None
        return part(collection, self.dialect.lists.get(collection.type)) if collection else None


READER = _Go
