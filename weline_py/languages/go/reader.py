"""Go."""

from dataclasses import replace

from tree_sitter import Node

from weline_py.syntax.sites.dialect import Binder, Dialect, part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import (
    FOREIGN,
    UNKNOWN,
    Bound,
    Element,
    Inline,
    Key,
    ListOf,
    Member,
    Name,
    Site,
    Term,
)

_REFLECTING = (".FieldByName", ".MethodByName")

_DIALECT = Dialect(
    names=words("identifier field_identifier type_identifier package_identifier"),
    members={"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")},
    calls={"call_expression": "function", "composite_literal": "type", "type_conversion_expression": "type"},
    wrappers={"parenthesized_expression": 0, "parenthesized_type": 0, "pointer_type": 0, "generic_type": "type"},
    choices={"unary_expression": ("operand",), "type_assertion_expression": ("type",), "slice_expression": (0,)},
    lists={**dict.fromkeys(("slice_type", "array_type", "implicit_length_array_type"), "element"), "map_type": "value"},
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
        if node.type == "struct_type":
            return Inline(*node.byte_range)
        if node.type == "composite_literal":
            return self.term(part(node, "type"))
        if node.type == "call_expression" and self.text(part(node, "function")) in ("new", "make", "append"):
            return self.term(part(part(node, "arguments"), 0))
        if node.type == "generic_type" and self.text(part(node, "type")).count("."):
            return UNKNOWN  # Another package's container may hand back a type of the project.
        return super().read(node)

    def name(self, word: str, node: Node) -> Term:
        """The parameter of `token token.Kind` does not hide the package in its own type."""
        if node.type == "package_identifier":
            return Name(word, node.start_byte)
        return super().name(word, node)

    def member(self, node: Node) -> Term:
        term = super().member(node)
        narrowed = self._type_of_case(part(node, "operand"))
        if narrowed and isinstance(term, Member):
            return replace(term, of=self.term(narrowed))
        return term

    def element(self, offset: int) -> Term:
        name = self.root.named_descendant_for_byte_range(offset, offset + 1)
        underlying = part(name.parent, "type") if name else None
        if underlying is None or underlying.type not in self.dialect.lists:
            return UNKNOWN
        return Element(self.term(underlying))

    def meaning(self, node: Node) -> Term:
        element = node.parent
        if element and element.type in ("package_clause", "import_spec"):
            return FOREIGN
        if element and element.type == "field_declaration" and node.type == "field_identifier":
            return Member(self.term(self.scopes.enclosing(node, words("struct_type"))), self.text(node))
        pair = element.parent if element and element.type == "literal_element" else None
        if pair is None or pair.parent is None or part(pair, "key") != element:
            return super().meaning(node)
        literal = self._literal_type(pair.parent)
        if literal and literal.type in self.dialect.lists:
            return self.term(node)
        return Key(self.term(literal), self.text(node), self.term(node))

    def other_site(self, node: Node, start: int, end: int) -> Site:
        """Reflection names a member in a string."""
        if "string" in node.type and node.byte_range == (start, end):
            arguments = node.parent.parent if node.parent else None
            if arguments and self.text(part(arguments.parent, "function")).endswith(_REFLECTING):
                return Site("reference", Member(UNKNOWN, self.text(node)))
        return super().other_site(node, start, end)

    def entry(self, literal: Inline, name: str) -> Term | None:
        """A field of a struct without a name."""
        node = self.node_of(literal)
        fields = parts_of(part(node, 0)) if node and node.type == "struct_type" else []
        for declared in (one for field in fields for one in field.children_by_field_name("name")):
            if self.text(declared) == name:
                return Bound((declared.start_byte,), (declared.start_byte,))
        return UNKNOWN if any(map(self.is_heritage, fields)) else None

    def is_heritage(self, node: Node) -> bool:
        return node.type == "field_declaration" and part(node, "name") is None

    def stated_result(self, function: Node) -> Term | None:
        """The type of the function's result, or of the first of several."""
        result = part(function, "result")
        if result and result.type == "parameter_list":
            result = part(part(result, 0), "type")
        return self.term(result)

    def value_of(self, binding: Binding) -> Term:
        node = binding.node
        binder = binding.binder
        if node.type == "variadic_parameter_declaration":
            return ListOf(self.term(part(node, "type")))
        if binder.role not in ("let", "item") or part(node, "type"):
            return super().value_of(binding)
        if binding.unpacked:
            names = parts_of(binding.name.parent)
        else:
            names = node.children_by_field_name("name")
        position = [name for name in names if name.is_named].index(binding.name)
        value = part(node, binder.value)
        if binder.role == "item":
            return Element(self.term(value)) if position else UNKNOWN
        values = parts_of(value) if value and value.type == "expression_list" else []
        return self.term(values[position]) if position < len(values) else UNKNOWN

    def _type_of_case(self, variable: Node | None) -> Node | None:
        """The variable of a type switch has the type of the case around it, if that names only one."""
        if variable is None or variable.type != "identifier":
            return None
        bound = self.term(variable)
        if not isinstance(bound, Bound):
            return None
        for case in self.scopes.ancestors(variable):
            alias = part(case.parent, "alias") if case.type == "type_case" else None
            if alias and bound.offsets == (alias.start_byte,):
                types = [one for one in case.children_by_field_name("type") if one.is_named]
                if len(types) == 1 and self.text(types[0]) != "nil":
                    return types[0]
                return None
        return None

    def _literal_type(self, braces: Node) -> Node | None:
        """An element of a list or of a map may leave its type out."""
        holder = braces.parent
        if holder is None or holder.type == "composite_literal":
            return part(holder, "type")
        outer = self.scopes.enclosing(holder, words("literal_value"))
        collection = self._literal_type(outer) if outer else None
        if not collection:
            return None
        return part(collection, self.dialect.lists.get(collection.type))


READER = _Go
