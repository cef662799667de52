"""What a name means within one Rust file."""

import re

from tree_sitter import Node

from weline_py.languages.rust import macro_tokens
from weline_py.languages.rust.format_strings import count_names
from weline_py.syntax.sites.dialect import Binder, Dialect, part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding, Scopes, contains
from weline_py.syntax.sites.terms import (
    FOREIGN,
    UNKNOWN,
    Element,
    Inline,
    ListOf,
    Member,
    Name,
    ParameterTerm,
    Site,
    SiteKind,
    Term,
    either,
)

_PATHS = ("scoped_identifier", "scoped_type_identifier")
_PATTERNS = """
    tuple_pattern tuple_struct_pattern struct_pattern slice_pattern or_pattern ref_pattern mut_pattern
    reference_pattern captured_pattern field_pattern
"""
_SERDE_PATH = re.compile(rb'[(,]\s*(?:default|(?:de)?serialize_with|with|skip_serializing_if|from|try_from|into) = "\Z')
_ATTRIBUTES_WITHOUT_CODE = words("allow bench cfg deny inline must_use test warn")
_COUNT_END = re.compile(rb"(?<=[\w\x80-\xff])\$")
_ITERATING = words("all and_then any filter filter_map find find_map flat_map for_each is_some_and map position retain")

_DIALECT = Dialect(
    names=words("identifier type_identifier field_identifier shorthand_field_identifier"),
    members={"field_expression": ("value", "field"), **dict.fromkeys(_PATHS, ("path", "name"))},
    calls={"call_expression": "function", "struct_expression": "name", "macro_invocation": "macro"},
    wrappers={
        **dict.fromkeys(("parenthesized_expression", "await_expression", "bracketed_type"), 0),
        **dict.fromkeys(("reference_type", "pointer_type", "generic_type_with_turbofish"), "type"),
        **dict.fromkeys(("dynamic_type", "abstract_type"), "trait"),
        "reference_expression": "value",
        "generic_function": "function",
        "qualified_type": "alias",
    },
    choices={"trait_bounds": ()},
    lists={"array_type": "element"},
    subscripts={"index_expression": 0},
    generics={"generic_type": ("type", "type_arguments")},
    boxes=words("Box Rc Arc Pin"),
    collections=words("Vec VecDeque"),
    literals=words("primitive_type string_literal raw_string_literal char_literal integer_literal"),
    selves=words("self Self"),
    receiver_types=words("Self"),
    imports=words("use_declaration"),
    binders={
        **dict.fromkeys(("let_declaration", "let_condition"), Binder("let", "pattern")),
        "for_expression": Binder("item", "pattern"),
        "match_pattern": Binder("parameter", 0),
        "parameter": Binder("parameter", "pattern"),
        "closure_parameters": Binder("parameter", None),
        "type_parameter": Binder("type", type="bounds"),
        **dict.fromkeys(("function_item", "function_signature_item"), Binder("member")),
        **dict.fromkeys(("field_declaration", "const_item", "static_item", "type_item"), Binder("member")),
    },
    patterns=dict.fromkeys(_PATTERNS.split()),
    functions=words("function_item function_signature_item closure_expression"),
    blocks=words(
        "block for_expression if_expression while_expression match_arm impl_item struct_item enum_item type_item"
    ),
    separate_methods=True,
)


class _Scopes(Scopes):
    def binding_of(self, name: Node) -> Binding | None:
        binding = super().binding_of(name)
        if binding is None or binding.binder.role in ("type", "member"):
            return binding
        # In a pattern, a capital starts a constant or a variant.
        is_variable = name.type != "field_identifier" and not self.data[name.start_byte : name.start_byte + 1].isupper()
        return binding if is_variable else None

    def is_visible(self, binding: Binding, use: Node, scope: Node) -> bool:
        """A variable does not hide the module of `ast::Node`."""
        starts_path = self.data[use.end_byte : use.end_byte + 2] == b"::"
        if starts_path:
            return binding.binder.role == "type"
        return super().is_visible(binding, use, scope)


class _Rust(Reader):
    dialect = _DIALECT
    scope_rules = _Scopes

    def read(self, node: Node) -> Term:
        if node.type in ("crate", "super") or (node.type == "self" and node.parent and node.parent.type in _PATHS):
            return Name(self.text(node), node.start_byte)
        if node.type == "metavariable" and self.text(node) == "$crate":
            return Name("crate", node.start_byte)
        if node.type == "tuple_type":
            return Inline(*node.byte_range)
        if node.type == "try_expression":
            return Element(self.term(part(node, 0)))
        if node.type == "index_expression" and _is_range(part(node, 1)):
            return self.term(part(node, 0))
        if node.type == "unary_expression" and self.text(node).startswith("*"):
            return self.term(part(node, 0))
        if node.type == "call_expression":
            return self._known_result(node) or super().read(node)
        return super().read(node)

    def declared(self, offset: int) -> Term:
        """A variant with values in brackets is a function that makes its enum."""
        name = self.root.named_descendant_for_byte_range(offset, offset + 1)
        variant = name.parent if name else None
        if variant is None or variant.type != "enum_variant":
            return super().declared(offset)
        if part(variant, "body"):
            return Inline(*variant.byte_range)
        return self._enum_of(variant)

    def returned(self, function: Inline) -> Term:
        node = self.node_of(function)
        if node and node.type == "enum_variant":
            return self._enum_of(node)
        return super().returned(function)

    def parameter(self, function: Inline, position: int) -> Term:
        node = self.node_of(function)
        if node is None or node.type not in ("enum_variant", "tuple_type"):
            return super().parameter(function, position)
        body = part(node, "body")
        types = body.children_by_field_name("type") if body else parts_of(node)
        return self.term(types[position]) if position < len(types) else UNKNOWN

    def value_of(self, binding: Binding) -> Term:
        if binding.binder.role in ("member", "type"):
            return super().value_of(binding)
        return self._matched(binding.name, binding)

    def whole_value(self, binding: Binding) -> Term:
        node = binding.node
        if node.type == "match_pattern":
            return self.term(part(self.scopes.enclosing(node, words("match_expression")), "value"))
        if node.type == "closure_parameters":
            return self._passed_to_closure(node)
        return super().whole_value(binding)

    def _matched(self, pattern: Node, binding: Binding) -> Term:
        """The value that one part of a binder's pattern takes."""
        parent = pattern.parent
        if parent is None or parent == binding.node:
            return self.whole_value(binding)
        if parent.type in ("ref_pattern", "mut_pattern", "reference_pattern"):
            return self._matched(parent, binding)
        if parent.type == "field_pattern":
            return Member(self.term(part(parent.parent, "type")), self.text(part(parent, "name")), False)
        variant = part(parent, "type")
        if parent.type not in ("tuple_pattern", "tuple_struct_pattern") or ".." in self.text(parent):
            return UNKNOWN
        if self.text(variant) in ("Some", "Ok"):
            return Element(self._matched(parent, binding))
        # A `_` is no named node, so the commas are counted.
        position = sum(token.type == "," and token.start_byte < pattern.start_byte for token in parent.children)
        if variant:
            return ParameterTerm(self.term(variant), position)
        method = part(part(binding.node, "value"), "function")
        is_loop_variable = parent.parent == binding.node and binding.binder.role == "item"
        if is_loop_variable and position == 1 and self.text(part(method, "field")) == "enumerate":
            return Element(self.term(part(method, "value")))
        return ParameterTerm(self._matched(parent, binding), position)

    def _passed_to_closure(self, parameters: Node) -> Term:
        arguments = parameters.parent.parent if parameters.parent else None
        if arguments is None or arguments.type != "arguments":
            return UNKNOWN
        method = part(arguments.parent, "function")
        if self.text(part(method, "field")) not in _ITERATING:
            return UNKNOWN
        return Element(self.term(part(method, "value")))

    def _known_result(self, call: Node) -> Term | None:
        """The result of `clone()`, which `derive` makes, and of `get(range)`. None for any other call."""
        function = part(call, "function")
        method = self.text(part(function, "field"))
        arguments = parts_of(part(call, "arguments"))
        if method == "clone" and not arguments:
            return self.term(part(function, "value"))
        if method in ("get", "get_mut") and any(map(_is_range, arguments)):
            return UNKNOWN
        return None

    def _enum_of(self, variant: Node) -> Term:
        return self.term(part(self.scopes.enclosing(variant, words("enum_item")), "name"))

    def generic(self, head: Node | None, arguments: list[Node]) -> Term:
        if arguments and self.text(head).endswith(("Result", "Option")):
            return ListOf(self.term(arguments[0]))
        return super().generic(head, arguments)

    def member(self, node: Node) -> Term:
        if node.type in _PATHS and part(node, "path") is None:
            return Name(self.text(part(node, "name")), node.start_byte)  # As in `::std`.
        if node.type in _PATHS:
            return Member(self.term(part(node, "path")), self.text(part(node, "name")))
        return super().member(node)

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        if parent and parent.type in ("token_tree", "token_repetition"):
            return macro_tokens.meaning(self, node)
        if parent and parent.type == "field_declaration" and node.type == "field_identifier":
            return FOREIGN
        if parent and parent.type in ("field_initializer", "field_pattern") and node.type == "field_identifier":
            return self._field(node)
        return super().meaning(node)

    def name_site(self, node: Node) -> Site:
        parent = node.parent
        if node.type == "shorthand_field_identifier" or (parent and parent.type == "shorthand_field_initializer"):
            return Site("reference", self.term(node), self._field(node), entry_start=_start_of_modes(node))
        if self._is_setting(node):
            return Site("reference", FOREIGN)
        if field := macro_tokens.struct_field(self, node):
            if node.next_sibling and node.next_sibling.type == ":":
                return Site("reference", field)
            return Site("reference", self.term(node), field, entry_start=_start_of_modes(node))
        if parent and parent.type == "token_tree" and macro_tokens.is_called(self, node):
            return Site("call", self.meaning(node))
        return super().name_site(node)

    def embedded_names(self) -> list[tuple[int, int]]:
        if b"$" not in self.data:
            return []
        found: list[tuple[int, int]] = []
        for match in _COUNT_END.finditer(self.data):
            node = self.root.named_descendant_for_byte_range(*match.span())
            if node and node.type == "string_content" and self.scopes.enclosing(node, words("token_tree")):
                found += count_names(self.data, *node.byte_range)
        return sorted(set(found))

    def other_site(self, node: Node, start: int, end: int) -> Site:
        """`{name}` or `{:name$}` in a macro's string is a use if the macro formats it."""
        if node.type == "string_content" and self.scopes.enclosing(node, words("token_tree")):
            before = self.data[node.start_byte : start]
            is_argument = (len(before) - len(before.rstrip(b"{"))) % 2 and self.data[end : end + 1] in b":}"
            if is_argument or (start, end) in count_names(self.data, *node.byte_range):
                return Site("reference", either([self.name(self.data[start:end].decode(), node), FOREIGN]))
        if node.type == "string_content" and _SERDE_PATH.search(
            self.data, max(node.start_byte - 40, 0), node.start_byte
        ):
            return Site("reference")
        # In a macro, the grammar takes `union` and `default` for keywords.
        if node.type == "token_tree":
            return Site("reference")
        return super().other_site(node, start, end)

    def kind_of(self, node: Node) -> SiteKind:
        whole = self.outermost(node)
        implements = whole.parent is not None and whole.parent.type == "impl_item"
        if implements and part(whole.parent, "trait") == whole:
            return "inherit"
        return super().kind_of(node)

    def import_site(self, node: Node, statement: Node) -> Site:
        clause = self.scopes.enclosing(node, words("use_as_clause"))
        whole = node
        if part(clause, "alias") == node:
            whole = part(clause, "path") or node
        elif node.parent and part(node.parent, "name") == node:
            whole = node.parent
        lists = [outer for outer in self.scopes.ancestors(whole) if outer.type == "scoped_use_list"]
        prefixes = [part(outer, "path") for outer in reversed(lists) if not contains(part(outer, "path"), whole)]
        first, *rest = "::".join(map(self.text, [*prefixes, whole])).removeprefix("::").split("::")
        term: Term = Name(first.strip(), node.start_byte)
        for name in rest:
            term = Member(term, name.strip())
        return Site("import", term, alias=self.text(part(clause, "alias")) or None)

    def _is_setting(self, node: Node) -> bool:
        """The `test` of `#[test]` and of `#[cfg(test)]`."""
        attribute = self.scopes.enclosing(node, words("attribute"))
        return attribute is not None and self.text(part(attribute, 0)) in _ATTRIBUTES_WITHOUT_CODE

    def _field(self, node: Node) -> Term:
        holder = self.scopes.enclosing(node, words("struct_expression struct_pattern"))
        return Member(self.term(part(holder, "name") or part(holder, "type")), self.text(node), False)


def _start_of_modes(name: Node) -> int | None:
    first = macro_tokens.first_mode(name)
    return None if first == name else first.start_byte


def _is_range(node: Node | None) -> bool:
    return node is not None and node.type == "range_expression"


READER = _Rust
