"""C and C++."""

import re
from functools import cached_property

from tree_sitter import Node

from weline_py.syntax.simplify import parse_simplified_with
from weline_py.syntax.sites.dialect import Binder, Dialect, part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding, Scopes
from weline_py.syntax.sites.terms import (
    FOREIGN,
    UNKNOWN,
    Bound,
    Either,
    Inline,
    Member,
    Name,
    Site,
    SiteKind,
    Term,
    either,
)

_NOT_CODE = re.compile(rb'"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|//.*|/\*.*?(?:\*/|$)')
_NEXT_WORD = re.compile(rb"[\s*]+([A-Za-z_]\w*)")
_RECORDS = words("struct_specifier union_specifier class_specifier")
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


class _Scopes(Scopes):
    def binding_of(self, name: Node) -> Binding | None:
        """In `API kind f(void)`, the grammar takes the macro for the type, and `kind` for what is declared."""
        binding = super().binding_of(name)
        stated = part(binding.node, "type") if binding else None
        following = _NEXT_WORD.match(self.data, name.end_byte)
        if stated is None or stated.type != "type_identifier" or following is None:
            return binding
        is_attribute = following[1].isupper() or following[1].startswith((b"__", b"asm"))
        is_after_macro = self.data[stated.start_byte : stated.end_byte].isupper()
        return binding if is_attribute and not is_after_macro else None


class _C(Reader):
    dialect = _DIALECT
    scope_rules = _Scopes

    def site(self, start: int, end: int) -> Site:
        """A name in code that only a macro keeps from parsing is as sure as any, if both readings agree on it."""
        site = super().site(start, end)
        is_in_error = isinstance(site.term, Either) and site.term.terms[1:] == (UNKNOWN,)
        if not is_in_error or self._simplified is None:
            return site
        other = Reader.site(self._simplified, start, end)
        is_unchanged = self._simplified.data[start:end] == self.data[start:end]
        if is_unchanged and isinstance(other.term, Name) and site.term == either([other.term, UNKNOWN]):
            return other
        return site

    @cached_property
    def _simplified(self) -> Reader | None:
        parsed = parse_simplified_with(self.grammar, self.data)
        return _C(parsed, parsed.data) if parsed else None

    def read(self, node: Node) -> Term:
        if node.type in ("struct_specifier", "union_specifier") and part(node, "name") is None:
            return Inline(*node.byte_range)
        # Only C's grammar has `index`. In C++, a class may give `[]` another meaning.
        if node.type == "subscript_expression" and part(node, "index"):
            return self.term(part(node, "argument"))
        return super().read(node)

    def declared(self, offset: int) -> Term:
        """The tag of `typedef struct tag {...} name` stands for `name`."""
        name = self.root.named_descendant_for_byte_range(offset, offset + 1)
        specifier = name.parent if name else None
        if specifier and specifier.parent and specifier.parent.type == "type_definition" and part(specifier, "body"):
            return self.term(part(specifier.parent, "declarator"))
        return super().declared(offset)

    def entry(self, literal: Inline, name: str) -> Term | None:
        """A field of a struct without a name."""
        body = part(self.node_of(literal), "body")
        if body is None or body.type != "field_declaration_list":
            return None
        for node in self.scopes.nodes_spelled(name.encode(), body):
            binding = self.scopes.binding_of(node)
            if binding and binding.node.parent == body:
                return Bound((node.start_byte,), (node.start_byte,))
        return None

    def member(self, node: Node) -> Term:
        if node.type != "qualified_identifier":
            return super().member(node)
        # `a::b::c` nests to the right.
        while node.parent and node.parent.type == node.type:
            node = node.parent
        return self._path(node, None)

    def meaning(self, node: Node) -> Term:
        if node.parent and node.parent.type == "offsetof_expression" and part(node.parent, "member") == node:
            return Member(self.term(part(node.parent, "type")), self.text(node))
        binding = self.scopes.binding_of(node) if node.type == "field_identifier" else None
        if binding and binding.node.type == "field_declaration":
            return Member(self.term(self.scopes.enclosing(node, _RECORDS)), self.text(node))
        path = self.outermost(node).parent
        if path is None or path.type != "qualified_identifier":
            return super().meaning(node)
        while path.parent and path.parent.type == path.type:
            path = path.parent
        return self._path(path, node)

    def other_site(self, node: Node, start: int, end: int) -> Site:
        """The body of a macro is not parsed."""
        if node.type != "preproc_arg":
            return super().other_site(node, start, end)
        if self.text(part(node.parent, "directive")).endswith(("error", "warning")):
            return Site("text")
        for skipped in _NOT_CODE.finditer(self.data, node.start_byte, node.end_byte):
            if skipped.start() < start < skipped.end():
                kind: SiteKind = "comment" if skipped[0].startswith(b"/") else "string"
                return Site(kind)
        word = self.data[start:end].decode(errors="replace")
        if word in map(self.text, parts_of(part(node.parent, "parameters"))):
            return Site("reference", FOREIGN)
        if self.data[node.start_byte : start].rstrip().endswith((b".", b"->")):
            return Site("reference", Member(UNKNOWN, word))
        return Site("reference")

    def value_of(self, binding: Binding) -> Term:
        declarator = binding.name.parent
        if binding.node.type == "type_definition":
            return self.term(part(binding.node, "type"))
        if binding.node.type == "function_definition":
            return Inline(*binding.node.byte_range)
        if declarator is None or declarator.type in ("function_declarator", "structured_binding_declarator"):
            return UNKNOWN
        return self.stated_type(binding) or self.term(part(declarator, "value"))

    def _path(self, node: Node | None, last: Node | None) -> Term:
        term: Term | None = None
        while node is not None:
            is_path = node.type == "qualified_identifier"
            written = part(node, "scope") if is_path else node
            if name := self.bare(written):
                term = self.term(name) if term is None else Member(term, self.text(name))
            elif term is not None or not is_path or part(node, "scope") is None:
                return UNKNOWN
            node = part(node, "name") if is_path and name != last else None
        return term or UNKNOWN


READER = _C
