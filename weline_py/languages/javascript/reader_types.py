"""The types of JavaScript and TypeScript values: stated, inferred, or expected by the place where they stand."""

import re

from tree_sitter import Node

from weline_py.languages.javascript.import_reader import is_module_call
from weline_py.languages.javascript.reader_dialect import DIALECT, EcmascriptScopes
from weline_py.syntax.model import Import
from weline_py.syntax.nodes import child, leaves, unquoted
from weline_py.syntax.sites.dialect import part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import (
    BUILTIN,
    NOTHING,
    UNKNOWN,
    Bound,
    CallTerm,
    Element,
    Imported,
    Inline,
    ListOf,
    Member,
    ParameterTerm,
    Shape,
    Term,
    either,
)

_THIS_HOLDERS = (DIALECT.functions | DIALECT.classes) - {"arrow_function", "function_type"}
_ITERATING = words("forEach map filter find findIndex findLast some every flatMap sort")
_SPREAD_IN_OBJECT = re.compile(rb"\{\s*\.\.\.|,\s*\.\.\.[\w.]+\s*[,}]")
_DATA_TYPE = re.compile(r"string|number|boolean|bigint|\w+\[\]")
_PASSING_ON = words("parenthesized_expression ternary_expression binary_expression")


class EcmascriptTypes(Reader):
    dialect = DIALECT
    scope_rules = EcmascriptScopes

    def read(self, node: Node) -> Term:
        match node.type:
            case "object" | "object_type":
                return Inline(*node.byte_range)
            case "array":
                return ListOf(either(map(self.term, parts_of(node)[:8])) if node.named_child_count else UNKNOWN)
            case "as_expression":
                return self.term(part(node, -1))
            case "predefined_type":
                return UNKNOWN if self.text(node) in ("any", "unknown", "object") else BUILTIN
            case "literal_type" if self.text(node) in ("null", "undefined"):
                return NOTHING
            case "lookup_type":
                whole = self.term(part(node, 0))
                index = part(node, 1)
                return Member(whole, unquoted(index, self.data)) if child(index, "string") else Element(whole)
            case "binary_expression":
                operator = self.text(part(node, "operator"))
                right = self.term(part(node, "right"))
                if operator in ("||", "??"):
                    return either([self.term(part(node, "left")), right])
                return right if operator == "&&" else BUILTIN
            case "call_expression" if is_module_call(node, self.data):
                module = unquoted(child(part(node, "arguments"), "string"), self.data)
                return Imported(Import(module, None, None, 0, 0)) if module else UNKNOWN
            case "new_expression" if arguments := part(node, "type_arguments"):
                return self.generic(part(node, "constructor"), parts_of(arguments))
            case "member_expression" if self.text(part(node, "property")) == "prototype":
                return self.term(part(node, "object"))
        return super().read(node)

    def generic(self, head: Node | None, arguments: list[Node]) -> Term:
        if arguments and self.text(head) == "ReturnType":
            return CallTerm(self.term(arguments[0]))
        return super().generic(head, arguments)

    def this(self, node: Node) -> Term:
        holder = self.scopes.enclosing(node, _THIS_HOLDERS)
        first = part(part(holder, "parameters"), 0)
        if self.text(part(first, "pattern")) == "this":
            return self.term(part(first, "type"))
        if holder is None or holder.parent is None:
            return UNKNOWN
        if holder.type in DIALECT.classes or holder.parent.type in ("class_body", "interface_body"):
            return super().this(node)
        outer = holder.parent.parent if holder.parent.type == "pair" else holder.parent
        if outer and outer.type == "object":
            return self.term(outer)
        target = part(part(outer, "left"), "object")
        return self.term(target) if self.text(target).endswith(".prototype") else UNKNOWN

    def anonymous_bases(self, node: Node) -> Term | None:
        owner = self.scopes.enclosing(node, DIALECT.classes)
        if owner is None or owner.type != "class" or (owner.parent and owner.parent.type == "variable_declarator"):
            return None
        return either(map(self.term, leaves(child(owner, "class_heritage"), DIALECT.heritage)))

    def entry(self, literal: Inline, name: str) -> Term | None:
        node = self.node_of(literal)
        if node is None or node.type not in ("object", "object_type"):
            return None
        for item in reversed(parts_of(node)):
            key = part(item, "key") or part(item, "name") or item
            if key.type in DIALECT.names and self.text(key) == name:
                return Bound((key.start_byte,), (key.start_byte,))
        spread = [part(item, 0) for item in parts_of(node) if item.type == "spread_element"]
        return Member(either(map(self.term, spread)), name) if spread else None

    def shape_around(self, offset: int) -> Shape | None:
        name = self.root.named_descendant_for_byte_range(offset, offset + 1)
        member = name.parent if name else None
        holder = member.parent if member else None
        # A spread can make a value of one shape from a part of another.
        if holder is None or holder.type != "object_type" or _SPREAD_IN_OBJECT.search(self.data):
            return None
        if holder.parent is None or holder.parent.type in ("intersection_type", "conditional_type", "constraint"):
            return None
        members = parts_of(holder)
        if not all(
            part(one, "name") and one.type.endswith(("property_signature", "method_signature")) for one in members
        ):
            return None
        names = frozenset(self.text(part(one, "name")) for one in members)
        required = frozenset(self.text(part(one, "name")) for one in members if not child(one, "?"))
        return Shape(names, required, bool(_DATA_TYPE.fullmatch(self.text(part(part(member, "type"), 0)))))

    def declared(self, offset: int) -> Term:
        name = self.root.named_descendant_for_byte_range(offset, offset + 1)
        if name and name.type == "shorthand_property_identifier":
            return self.term(name)
        return super().declared(offset)

    def returned(self, function: Inline) -> Term:
        node = self.node_of(function)
        body = part(node, "body")
        if node and body and body.type != "statement_block" and self.stated_result(node) is None:
            return self.term(body)
        return super().returned(function)

    def value_of(self, binding: Binding) -> Term:
        if binding.node.type == "method_definition" and child(binding.node, "get", "set"):
            return CallTerm(Inline(*binding.node.byte_range)) if child(binding.node, "get") else NOTHING
        if binding.binder.role in ("member", "declaration"):
            return super().value_of(binding)
        return self.matched(binding.name, binding)

    def matched(self, pattern: Node, binding: Binding) -> Term:
        """The value that one part of a binder's pattern takes."""
        parent = pattern.parent
        if parent is None or parent == binding.node:
            return self._whole(pattern, binding)
        whole = self.matched(parent, binding)
        if parent.type == "object_pattern" and pattern.type != "rest_pattern":
            return Member(whole, self.text(part(pattern, "key") or part(pattern, "left") or pattern))
        return Element(whole) if parent.type == "array_pattern" else whole

    def stated_type(self, binding: Binding) -> Term | None:
        if (stated := super().stated_type(binding)) is not None:
            return stated
        if binding.binder.role != "parameter":
            return self.documented(binding.node, ("type",))
        function = self.scopes.enclosing(binding.name, DIALECT.functions)
        return self.documented(function, ("param",), self.text(binding.name)) if function else None

    def stated_result(self, function: Node) -> Term | None:
        return super().stated_result(function) or self.documented(function, ("return", "returns"))

    def expected(self, node: Node) -> Term:
        """The type that the place of a literal or of a function asks for."""
        while node.parent and node.parent.type in _PASSING_ON:
            node = node.parent
        parent = node.parent
        if parent is None or (outer := parent.parent) is None:
            return UNKNOWN
        match parent.type:
            case "as_expression" | "satisfies_expression":
                return self.term(part(parent, -1))
            case "assignment_expression":
                return self.term(part(parent, "left"))
            case "arguments" if self._adds_to_array(outer):
                return Element(self.term(part(part(outer, "function"), "object")))
            case "arguments":
                return ParameterTerm(self.callee(outer), parts_of(parent).index(node))
            case "array":
                return Element(self.expected(parent))
            case "pair":
                return Member(self.expected(outer), self.text(part(parent, "key")))
            case "object":
                return Member(self.expected(parent), self.text(part(node, "name")))
            case "return_statement" | "arrow_function":
                function = self.scopes.enclosing(node, DIALECT.functions)
                if not function:
                    return UNKNOWN
                return self.stated_result(function) or CallTerm(self.expected(function))
        return self.term(part(parent, "type"))

    def _adds_to_array(self, call: Node) -> bool:
        method = part(call, "function")
        return (
            self.text(part(method, "property")) in ("push", "unshift") and self.text(part(method, "object")) != "this"
        )

    def _whole(self, pattern: Node, binding: Binding) -> Term:
        node = binding.node
        if self.stated_type(binding) is not None:
            return self.whole_value(binding)
        if node.type == "for_in_statement" and child(node, "in"):
            return BUILTIN
        if binding.binder.role == "parameter" and node.type != "catch_clause":
            return self._passed(pattern if node.type in ("formal_parameters", "arrow_function") else node)
        if node.parent and child(node.parent, "let", "var"):
            first = [self.whole_value(binding)] if part(node, "value") else []
            return either([*first, *self._reassigned(binding)])
        return self.whole_value(binding)

    def _reassigned(self, binding: Binding) -> list[Term]:
        word = self.text(binding.name).encode()
        return [
            self.term(part(node.parent, "right"))
            for node in self.scopes.nodes_spelled(word, self.scopes.scope_of(binding))
            if node.parent and node.parent.type == "assignment_expression" and part(node.parent, "left") == node
        ]

    def _passed(self, parameter: Node) -> Term:
        """A parameter without a type, from what its function is passed to or declared as."""
        function = self.scopes.enclosing(parameter, DIALECT.functions)
        if function is None or function.parent is None:
            return UNKNOWN
        parameters = parts_of(part(function, "parameters"))
        position = parameters.index(parameter) if parameter in parameters else 0
        callee = part(function.parent.parent, "function")
        if not position and self.text(part(callee, "property")) in _ITERATING:
            return Element(self.term(part(callee, "object")))
        return ParameterTerm(self.expected(function), position)
