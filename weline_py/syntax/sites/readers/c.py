"""C and C++."""

from tree_sitter import Node

from weline_py.syntax.sites.dialect import Binder, Dialect, part, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import UNKNOWN, Inline, Member, Term

_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
_DECLARATORS = ("init_declarator", "pointer_declarator", "array_declarator", "function_declarator")

_DIALECT = Dialect(
    names=words("identifier type_identifier field_identifier namespace_identifier"),
    members={"field_expression": ("argument", "field"), "qualified_identifier": ("scope", "name")},
    calls={"call_expression": "function", "new_expression": "type"},
    wrappers={
        **dict.fromkeys(("struct_specifier", "union_specifier", "class_specifier", "enum_specifier"), "name"),
        **dict.fromkeys(("template_function", "template_method"), "name"),
        "parenthesized_expression": 0,
        "type_descriptor": "type",
        "destructor_name": 0,
    },
    choices={"cast_expression": ("type",), "pointer_expression": ("argument",)},
    generics={"template_type": ("name", "arguments")},
    nulls=words("null"),
    selves=words("this"),
    heritage=words("base_class_clause"),
    binders={
        **dict.fromkeys(("declaration", "for_range_loop"), Binder("let", "declarator")),
        **dict.fromkeys(_PARAMETERS, Binder("parameter", "declarator")),
        **dict.fromkeys(
            ("field_declaration", "function_definition", "type_definition"), Binder("member", "declarator")
        ),
        "preproc_params": Binder("parameter", None),
        "type_parameter_declaration": Binder("type", None),
    },
    patterns={
        **dict.fromkeys(_DECLARATORS, "declarator"),
        **dict.fromkeys(("reference_declarator", "parenthesized_declarator", "structured_binding_declarator")),
    },
    functions=words("function_definition lambda_expression preproc_function_def"),
    blocks=words("compound_statement for_statement for_range_loop if_statement while_statement catch_clause"),
    classes=words("field_declaration_list declaration_list"),
    return_type="type",
)


class _C(Reader):
    dialect = _DIALECT

    def member(self, node: Node) -> Term:
        if node.type != "qualified_identifier":
            return super().member(node)
        # `a::b::c` nests to the right.
        while node.parent and node.parent.type == node.type:
            node = node.parent
        return self._path(node, None)

    def meaning(self, node: Node) -> Term:
        path = self.outermost(node).parent
        if path is None or path.type != "qualified_identifier":
            return super().meaning(node)
        while path.parent and path.parent.type == path.type:
            path = path.parent
        return self._path(path, node)

    def value_of(self, binding: Binding) -> Term:
        declarator = binding.name.parent
        if binding.node.type == "function_definition":
            return Inline(*binding.node.byte_range)
        if declarator is None or declarator.type in ("function_declarator", "structured_binding_declarator"):
            return UNKNOWN
        return self.stated_type(binding) or self.term(part(declarator, "value"))

    def _path(self, node: Node | None, last: Node | None) -> Term:
        term: Term | None = None
        while node is not None:
            is_path = node.type == "qualified_identifier"
            if name := self.bare(part(node, "scope") if is_path else node):
                term = self.term(name) if term is None else Member(term, self.text(name))
            elif term is not None or not is_path or part(node, "scope") is None:
                return UNKNOWN
            node = part(node, "name") if is_path and name != last else None
        return term or UNKNOWN


READER = _C
