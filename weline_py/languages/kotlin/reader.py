"""Kotlin."""

from tree_sitter import Node

from weline_py.syntax.nodes import child
from weline_py.syntax.sites.cautious import CautiousReader
from weline_py.syntax.sites.dialect import Binder, Dialect, part, words
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import UNKNOWN, Label, Term

_DIALECT = Dialect(
    names=words("identifier"),
    members={"navigation_expression": (0, -1)},
    calls={"call_expression": 0},
    wrappers={"parenthesized_expression": 0, "nullable_type": 0, "user_type": 0, "constructor_invocation": 0},
    selves=words("this"),
    supers=words("super"),
    heritage=words("delegation_specifier"),
    imports=words("import"),
    binders={
        "variable_declaration": Binder("let", 0, type=1),
        **dict.fromkeys(("parameter", "catch_block"), Binder("parameter", 0, type=1)),
        "class_parameter": Binder("member", None, type=-1),
    },
    functions=words("function_declaration lambda_literal anonymous_function secondary_constructor"),
    blocks=words("block for_statement catch_block when_expression"),
    classes=words("class_body enum_class_body"),
)


class _Kotlin(CautiousReader):
    dialect = _DIALECT
    other_receivers = words("lambda_literal object_literal")

    def this(self, node: Node) -> Term:
        if self.scopes.enclosing(node, self.other_receivers):
            return UNKNOWN
        return super().this(node)

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        if parent and parent.type == "value_argument" and child(parent, "=") and part(parent, 0) == node:
            return Label(UNKNOWN, self.text(node))
        if parent and parent.type == "user_type" and part(parent, 0) != node:
            return UNKNOWN
        return super().meaning(node)

    def value_of(self, binding: Binding) -> Term:
        holder = binding.node.parent
        if holder and holder.type == "property_declaration" and child(holder, "=") and not part(binding.node, 1):
            return self.term(binding.node.next_named_sibling)
        return super().value_of(binding)


READER = _Kotlin
