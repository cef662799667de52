"""Java."""

from dataclasses import replace

from tree_sitter import Node

from weline_py.syntax.nodes import child
from weline_py.syntax.sites.dialect import Binder, Dialect, part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import UNKNOWN, Element, Key, Member, Name, Site, Term, either

# Whether each looks for a method.
_REFLECTION = {"getMethod": True, "getDeclaredMethod": True, "getField": False, "getDeclaredField": False}
_ITERATING = words("forEach removeIf filter map flatMap mapToInt anyMatch allMatch noneMatch")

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
    literals=words("string_literal integral_type"),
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
        if word[0].islower() and self.anonymous_bases(node):
            return either([term, UNKNOWN])
        return term

    def member(self, node: Node) -> Term:
        if node.type == "method_reference":
            if child(node, "new"):
                return UNKNOWN
            return Member(self.term(part(node, 0)), self.text(part(node, -1)), True)
        if node.type == "scoped_type_identifier":
            return Member(self.term(part(node, 0)), self.text(part(node, -1)), False)
        return super().member(node)

    def name_site(self, node: Node) -> Site:
        site = super().name_site(node)
        call = node.parent
        if call and call.type == "method_declaration" and isinstance(site.term, Key):
            # The method of an anonymous class overrides the overload that takes its parameters.
            parameters = parts_of(part(call, "parameters"))
            return replace(site, arguments=tuple(self.term(part(one, "type")) for one in parameters))
        if call is None or call.type != "method_invocation" or part(call, "name") != node or call.has_error:
            return site
        return replace(site, arguments=tuple(map(self.term, parts_of(part(call, "arguments")))))

    def other_site(self, node: Node, start: int, end: int) -> Site:
        """Reflection, and JUnit's sources of arguments, name a member in a string."""
        is_whole = node.type == "string_fragment" and node.byte_range == (start, end)
        arguments = node.parent.parent if is_whole and node.parent else None
        taker = self.text(part(arguments.parent, "name")) if arguments else ""
        if taker in _REFLECTION:
            return Site("reference", Member(UNKNOWN, self.text(node), _REFLECTION[taker]))
        if taker == "MethodSource":
            return Site("reference", Name(self.text(node), start, True))
        return super().other_site(node, start, end)

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        if parent and parent.type == "element_value_pair" and part(parent, "key") == node:
            return Member(UNKNOWN, self.text(node))
        if parent and parent.type == "switch_label":
            switch = self.scopes.enclosing(node, words("switch_expression"))
            return Key(self.term(part(switch, "condition")), self.text(node), self.term(node))
        if parent and parent.type == "method_reference" and part(parent, 0) == node:
            return self.term(node)
        return super().meaning(node)

    def import_site(self, node: Node, statement: Node) -> Site:
        path_position = -2 if child(statement, "asterisk") else -1
        first = part(statement, path_position) or node
        path = self.data[first.start_byte : node.end_byte].decode(errors="replace")
        return Site("import", Name("." + path, node.start_byte))

    def anonymous_bases(self, node: Node) -> Term | None:
        body = self.scopes.enclosing(node, self.dialect.classes)
        holder = body.parent if body else None
        if holder and holder.type == "enum_constant":
            return self.term(part(self.scopes.enclosing(holder, words("enum_declaration")), "name"))
        if holder and holder.type == "object_creation_expression":
            return self.term(part(holder, "type"))
        return None

    def whole_value(self, binding: Binding) -> Term:
        if binding.node.type == "variable_declarator" and self.stated_type(binding) is None:
            return self.term(part(binding.node, "value"))
        if binding.node.type == "lambda_expression" and not binding.unpacked:
            return self._passed_to_lambda(binding.node)
        return super().whole_value(binding)

    def _passed_to_lambda(self, function: Node) -> Term:
        """The value of a lambda's only parameter. Not for a map's `forEach`, whose lambda has two."""
        if function.parent is None or function.parent.type != "argument_list":
            return UNKNOWN
        call = function.parent.parent
        if self.text(part(call, "name")) not in _ITERATING:
            return UNKNOWN
        return Element(self.term(part(call, "object")))


READER = _Java
