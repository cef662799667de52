"""Rust."""

from tree_sitter import Node

from weline_py.syntax.sites.dialect import Binder, Dialect, part, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding, Scopes, contains
from weline_py.syntax.sites.terms import (
    FOREIGN,
    UNKNOWN,
    Call,
    Element,
    Key,
    ListOf,
    Member,
    Name,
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
_MAX_TOKENS = 8
_BEFORE_ARGUMENT = words("( [ { , ; =>")
_AFTER_ARGUMENT = words(") ] } , ; =>")
_EVALUATING_MACROS = words("""
    assert assert_eq assert_ne dbg eprint eprintln format format_args matches panic print println todo unreachable vec
    write writeln
""")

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
    selves=words("self Self"),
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
    blocks=words("block for_expression if_expression while_expression match_arm impl_item struct_item enum_item"),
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
        return binding.binder.role == "type" if starts_path else super().is_visible(binding, use, scope)


class _Rust(Reader):
    dialect = _DIALECT
    scope_rules = _Scopes

    def read(self, node: Node) -> Term:
        if node.type in ("crate", "super") or (node.type == "self" and node.parent and node.parent.type in _PATHS):
            return Name(self.text(node), node.start_byte)
        if node.type == "try_expression":
            return Element(self.term(part(node, 0)))
        return super().read(node)

    def generic(self, head: Node | None, arguments: list[Node]) -> Term:
        if arguments and self.text(head).endswith(("Result", "Option")):
            return ListOf(self.term(arguments[0]))
        return super().generic(head, arguments)

    def member(self, node: Node) -> Term:
        if node.type in _PATHS:
            return Member(self.term(part(node, "path")), self.text(part(node, "name")))
        return super().member(node)

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        if parent and parent.type in ("token_tree", "token_repetition"):
            return self._token(node, _MAX_TOKENS)
        if parent and parent.type in ("field_initializer", "field_pattern") and node.type == "field_identifier":
            return self._field(node)
        return super().meaning(node)

    def name_site(self, node: Node) -> Site:
        parent = node.parent
        if node.type == "shorthand_field_identifier" or (parent and parent.type == "shorthand_field_initializer"):
            return Site("reference", self.term(node), self._field(node))
        if parent and parent.type == "token_tree" and self._is_called(node):
            return Site("call", self.meaning(node))
        return super().name_site(node)

    def other_site(self, node: Node, start: int, end: int) -> Site:
        """`{name}` in a macro's string is a use if the macro formats it."""
        if node.type == "string_content" and self.scopes.enclosing(node, words("token_tree")):
            before = self.data[node.start_byte : start]
            if (len(before) - len(before.rstrip(b"{"))) % 2 and self.data[end : end + 1] in b":}":
                return Site("reference", either([self.name(self.data[start:end].decode(), node), FOREIGN]))
        # In a macro, the grammar takes `union` and `default` for keywords.
        return Site("reference") if node.type == "token_tree" else super().other_site(node, start, end)

    def kind_of(self, node: Node) -> SiteKind:
        whole = self.outermost(node)
        implements = whole.parent is not None and whole.parent.type == "impl_item"
        return "inherit" if implements and part(whole.parent, "trait") == whole else super().kind_of(node)

    def import_site(self, node: Node, statement: Node) -> Site:
        clause = self.scopes.enclosing(node, words("use_as_clause"))
        named = part(clause, "path") if part(clause, "alias") == node else None
        whole = named or (node.parent if part(node.parent, "name") == node else None) or node
        lists = [outer for outer in self.scopes.ancestors(whole) if outer.type == "scoped_use_list"]
        prefixes = [part(outer, "path") for outer in reversed(lists) if not contains(part(outer, "path"), whole)]
        first, *rest = "::".join(map(self.text, [*prefixes, whole])).removeprefix("::").split("::")
        term: Term = Name(first.strip(), node.start_byte)
        for name in rest:
            term = Member(term, name.strip())
        return Site("import", term, alias=self.text(part(clause, "alias")) or None)

    def _field(self, node: Node) -> Term:
        holder = self.scopes.enclosing(node, words("struct_expression struct_pattern"))
        return Key(self.term(part(holder, "name") or part(holder, "type")), self.text(node))

    def _is_called(self, token: Node) -> bool:
        return self.data[token.end_byte : token.end_byte + 1] == b"("

    def _token(self, node: Node | None, budget: int) -> Term:
        """The arguments of a macro are not parsed, so a path or a chain of calls is read backwards from its end."""
        if node is None or not budget:
            return UNKNOWN
        if node.type == "token_tree":
            return Call(self._token(node.prev_sibling, budget - 1))
        before, after = node.prev_sibling, node.next_sibling
        if before and before.type in (".", "::"):
            called = self._is_called(node) if before.type == "." else None
            return Member(self._token(before.prev_sibling, budget - 1), self.text(node), called)
        if after and after.type in (":", "=", "|"):
            return either([self.term(node), Key(UNKNOWN, self.text(node))])
        return either([self.term(node), UNKNOWN]) if self._may_be_pasted(node) else self.term(node)

    def _may_be_pasted(self, token: Node) -> bool:
        """A macro can put a lone word anywhere: after a dot, or as the name of something new."""
        before, after = token.prev_sibling, token.next_sibling
        if not (before and after and before.type in _BEFORE_ARGUMENT and after.type in _AFTER_ARGUMENT):
            return False
        macro = token.parent.parent if token.parent else None
        if macro is None or macro.type != "macro_invocation":
            return False
        return self.text(part(macro, "macro")).rpartition("::")[2].removeprefix("debug_") not in _EVALUATING_MACROS


READER = _Rust
