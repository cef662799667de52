"""Java."""

from tree_sitter import Node

from weline_py.syntax.grammars.nodes import child
from weline_py.syntax.sites.dialect import Binder, Dialect, part, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import UNKNOWN, Label, Member, Name, Site, Term, either

_DIALECT = Dialect(
    names=words("identifier type_identifier"),
    members={
        "field_access": ("object", "field"),
        "method_invocation": ("object", "name"),
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier", "method_reference"), (0, -1)),
    },
    calls={"method_invocation": "name", "object_creation_expression": "type"},
    wrappers={"parenthesized_expression": 0, "cast_expression": "type", "annotated_type": -1},
    choices={"ternary_expression": ("consequence", "alternative"), "catch_type": ()},
    lists={"array_type": "element"},
    subscripts={"array_access": "array"},
    generics={"generic_type": (0, 1)},
    collections=words("List ArrayList LinkedList Set HashSet Collection Iterable Queue Deque Map HashMap"),
    literals=words("string_literal"),
    nulls=words("null_literal"),
    selves=words("this"),
    supers=words("super"),
    heritage=words("superclass type_list"),
    imports=words("import_declaration package_declaration"),
    binders={
        "variable_declarator": Binder("let", value=None),
        "resource": Binder("let"),
        "enhanced_for_statement": Binder("item"),
        "formal_parameter": Binder("parameter"),
        "catch_formal_parameter": Binder("parameter", type=-2),
        "lambda_expression": Binder("parameter", "parameters"),
        "instanceof_expression": Binder("let", type="right"),
        **dict.fromkeys(("type_pattern", "record_pattern_component"), Binder("let", 1, type=0)),
        "type_parameter": Binder("type", 0),
        "method_declaration": Binder("member", type=None),
    },
    patterns={"inferred_parameters": None},
    functions=words("method_declaration constructor_declaration lambda_expression"),
    blocks=words("""
        block constructor_body for_statement enhanced_for_statement catch_clause
        try_with_resources_statement switch_block
    """),
    classes=words("class_body interface_body enum_body annotation_type_body record_declaration class_declaration"),
    return_type="type",
    separate_methods=True,
)


class _Java(Reader):
    dialect = _DIALECT

    def name(self, word: str, node: Node) -> Term:
        parent = node.parent
        if parent and parent.type == "method_invocation" and part(parent, "name") == node:
            term: Term = Name(word, node.start_byte, True)
        elif bound := self.scopes.lookup(word.encode(), node):
            return bound
        else:
            term = Name(word, node.start_byte, False)
        # A class without a name may inherit a member that hides the outer one.
        return either([term, UNKNOWN]) if word[0].islower() and self.anonymous_bases(node) else term

    def member(self, node: Node) -> Term:
        if node.type == "method_reference":
            return UNKNOWN if child(node, "new") else Member(self.term(part(node, 0)), self.text(part(node, -1)), True)
        return super().member(node)

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        if parent and parent.type == "element_value_pair" and part(parent, "key") == node:
            return Member(UNKNOWN, self.text(node))
        if parent and parent.type == "switch_label":
            return either([self.term(node), Label(UNKNOWN, self.text(node))])
        if parent and parent.type == "method_reference" and part(parent, 0) == node:
            return self.term(node)
        return super().meaning(node)

    def import_site(self, node: Node, statement: Node) -> Site:
        first = part(statement, -2 if child(statement, "asterisk") else -1) or node
        path = self.data[first.start_byte : node.end_byte].decode(errors="replace")
        return Site("import", Name("." + path, node.start_byte))

    def anonymous_bases(self, node: Node) -> Term | None:
        body = self.scopes.enclosing(node, self.dialect.classes)
        holder = body.parent if body else None
        if holder and holder.type == "enum_constant":
            return self.term(part(self.scopes.enclosing(holder, words("enum_declaration")), "name"))
        return self.term(part(holder, "type")) if holder and holder.type == "object_creation_expression" else None

    def whole_value(self, binding: Binding) -> Term:
        if binding.node.type == "variable_declarator" and self.stated_type(binding) is None:
            return self.term(part(binding.node, "value"))
        return super().whole_value(binding)


READER = _Java
