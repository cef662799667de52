"""PHP. Variables and other names never meet, so only variables have scopes."""

from tree_sitter import Node

from weline_py.syntax.nodes import child, children
from weline_py.syntax.sites.dialect import Binder, Dialect, part, parts_of, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.scopes import Binding, Scopes
from weline_py.syntax.sites.terms import FOREIGN, NOTHING, UNKNOWN, Inline, Key, Member, Name, Site, Term, either
from weline_py.syntax.sites.written_types import documented_type

_CLASS_NAMES = ("name", "qualified_name", "relative_name")
_SCALARS = words("string int float bool array null false true void never")
_METHOD_CALLS = ("member_call_expression", "nullsafe_member_call_expression")
_CALLBACK_POSITIONS = {
    **dict.fromkeys(("function_exists", "is_callable", "call_user_func", "call_user_func_array", "array_map"), 0),
    **dict.fromkeys(("array_filter", "array_reduce", "array_walk", "usort", "uasort", "uksort"), 1),
}
_PARAMETERS = ("simple_parameter", "property_promotion_parameter")

_DIALECT = Dialect(
    names=words("name"),
    members={
        **dict.fromkeys(
            (*_METHOD_CALLS, "member_access_expression", "nullsafe_member_access_expression"), ("object", "name")
        ),
        **dict.fromkeys(("scoped_call_expression", "scoped_property_access_expression"), ("scope", "name")),
        "class_constant_access_expression": (0, 1),
    },
    calls={
        **dict.fromkeys((*_METHOD_CALLS, "scoped_call_expression"), "name"),
        "function_call_expression": "function",
        "object_creation_expression": 0,
    },
    wrappers={
        **dict.fromkeys(("parenthesized_expression", "named_type", "optional_type", "variable_name"), 0),
        **dict.fromkeys(("qualified_name", "relative_name"), -1),
    },
    choices={
        **dict.fromkeys(("union_type", "intersection_type", "type_list", "clone_expression"), ()),
        "assignment_expression": ("right",),
        "conditional_expression": (-2, -1),
    },
    subscripts={"subscript_expression": 0},
    nulls=words("null boolean integer string encapsed_string"),
    selves=words("$this self static"),
    receiver_types=words("static"),
    supers=words("parent"),
    labels={"argument": "name"},
    heritage=words("base_clause class_interface_clause use_declaration"),
    imports=words("namespace_use_declaration"),
    assignments=words("assignment_expression"),
    binders={
        **dict.fromkeys(
            ("assignment_expression", "augmented_assignment_expression"), Binder("variable", "left", "right")
        ),
        **dict.fromkeys(_PARAMETERS, Binder("parameter")),
        "variadic_parameter": Binder("parameter", type=None),
        "catch_clause": Binder("variable"),
        "foreach_statement": Binder("item", 1, 0),
        "anonymous_function_use_clause": Binder("outer", None),
        "property_element": Binder("member", value="default_value"),
        "method_declaration": Binder("member"),
        "function_definition": Binder("member"),
    },
    patterns=dict.fromkeys(("variable_name", "list_literal", "pair", "by_ref")),
    functions=words("function_definition method_declaration anonymous_function arrow_function"),
    classes=words("class_declaration interface_declaration trait_declaration enum_declaration anonymous_class"),
    separate_methods=True,
    dynamic=True,
)


class _Scopes(Scopes):
    def sees(self, use: Node, scope: Node, nested: bool) -> bool:
        return True

    def is_sealed(self, scope: Node) -> bool:
        return scope.type in self.dialect.functions and scope.type != "arrow_function"


class _Php(Reader):
    dialect = _DIALECT
    scope_rules = _Scopes

    def read(self, node: Node) -> Term:
        match node.type:
            case "qualified_name" | "relative_name":
                return Name(self.text(node), node.start_byte, self._names_function(node))
            case "primitive_type" if self.text(node) in _SCALARS:
                return NOTHING
            case "anonymous_class":
                return self._bases(node)
            case "binary_expression" if self.text(part(node, "operator")) == "??":
                return either(map(self.term, parts_of(node)))
        return super().read(node)

    def name(self, word: str, node: Node) -> Term:
        if self.data[node.start_byte - 1 : node.start_byte] == b"$":
            return self.scopes.lookup(word.encode(), node) or UNKNOWN
        return Name(word, node.start_byte, self._names_function(node))

    def member(self, node: Node) -> Term:
        name = part(node, self.dialect.members[node.type][1])
        if node.parent and node.parent.type in ("use_instead_of_clause", "use_as_clause"):
            return Member(self.term(part(node, 0)), self.text(name), True)
        is_computed = name is None or (name.type != "name" and node.type != "scoped_property_access_expression")
        return UNKNOWN if is_computed else super().member(node)

    def calls_method(self, member: Node) -> bool:
        """`new $this->type()` and `self::$make()` read a property."""
        return member.type in self.dialect.calls

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        if parent is None or parent.type == "namespace_name":
            return FOREIGN
        if parent.type in _CLASS_NAMES:
            return self.term(parent)
        if parent.type == "variable_name" and parent.parent:
            if parent.parent.type == "property_element":
                return Key(self.anonymous_bases(node) or UNKNOWN, self.text(node))
            if parent.parent.type != "scoped_property_access_expression" or part(parent.parent, "scope") == parent:
                return self.scopes.lookup(self.text(node).encode(), node) or FOREIGN
        if parent.type == "use_as_clause":
            return Member(UNKNOWN, self.text(node))
        return super().meaning(node)

    def other_site(self, node: Node, start: int, end: int) -> Site:
        is_whole = node.type == "string_content" and node.byte_range == (start, end)
        term = None
        if is_whole and node.parent:
            term = self._named_by_string(node.parent, self.text(node))
        return Site("reference", term) if term else super().other_site(node, start, end)

    def _named_by_string(self, string: Node, word: str) -> Term | None:
        """As in `[$this, 'save']`, `method_exists($cart, 'save')` and `function_exists('save')`."""
        item = string.parent
        items = parts_of(item.parent) if item else []
        if item is None or item.parent is None or len(parts_of(item)) != 1 or item not in items:
            return None
        first = part(items[0], 0)
        receiver = part(first, 0) if self.text(first).endswith("::class") else first
        if item.type == "array_element_initializer":
            is_callable = items[1:] == [item] and (receiver != first or self.text(first).startswith("$"))
            method = Member(self.term(receiver), word, True)
            return method if is_callable else None
        function = self.text(part(item.parent.parent, "function")).lstrip("\\")
        if items.index(item) == 1 and function in ("method_exists", "property_exists"):
            return Member(self.term(receiver), word, function == "method_exists")
        if _CALLBACK_POSITIONS.get(function) == items.index(item):
            return Name(f"\\{word}", string.start_byte, True)
        if item == items[0] and function in ("class_exists", "interface_exists", "trait_exists"):
            return Name(f"\\{word}", string.start_byte, False)
        return None

    def import_site(self, node: Node, statement: Node) -> Site:
        if node.parent and node.parent.type == "namespace_name":
            return Site("import", FOREIGN)
        return super().import_site(node, statement)

    def anonymous_bases(self, node: Node) -> Term | None:
        owner = self.scopes.enclosing(node, self.dialect.classes)
        return self._bases(owner) if owner and owner.type == "anonymous_class" else None

    def value_of(self, binding: Binding) -> Term:
        variable = binding.name.parent
        holder = variable.parent if variable else None
        if holder and holder.type == "pair" and part(holder, -1) == variable:
            holder = holder.parent
        return self.whole_value(binding) if holder == binding.node else super().value_of(binding)

    def whole_value(self, binding: Binding) -> Term:
        is_unset = binding.node.type == "property_element" and self.stated_type(binding) is None
        if is_unset and not part(binding.node, "default_value"):
            return NOTHING
        return super().whole_value(binding)

    def stated_type(self, binding: Binding) -> Term | None:
        node = binding.node
        name = self.text(binding.name)
        if node.type == "property_element":
            return self._best(part(node.parent, "type"), self.documented(node, ("var",)))
        if node.type in _PARAMETERS and (function := self.scopes.enclosing(node, self.dialect.functions)):
            return self._best(part(node, "type"), self.documented(function, ("param",), name))
        return super().stated_type(binding) or self.documented(node, ("var",), name)

    def stated_result(self, function: Node) -> Term | None:
        return self._best(part(function, "return_type"), self.documented(function, ("return",)))

    def returns_receiver(self, function: Inline) -> bool:
        node = self.node_of(function)
        comment = node.prev_named_sibling if node else None
        is_documented = comment is not None and comment.type == "comment"
        if is_documented and documented_type(self.text(comment), ("return",)) in ("static", "$this"):
            return True
        return super().returns_receiver(function)

    def written_name(self, name: str, node: Node) -> Term:
        if name in self.dialect.selves:
            return self.this(node)
        return NOTHING if name in _SCALARS else Name(name, node.start_byte, False)

    def _best(self, annotation: Node | None, documented: Term | None) -> Term | None:
        """A doc comment says more than `array` or `mixed` does."""
        if annotation is None or (documented and annotation.type == "primitive_type"):
            return documented
        return self.term(annotation)

    def _bases(self, owner: Node) -> Term:
        clauses = children(owner, *self.dialect.heritage) + children(
            child(owner, "declaration_list"), "use_declaration"
        )
        return either(self.term(name) for clause in clauses for name in children(clause, *_CLASS_NAMES))

    def _names_function(self, node: Node) -> bool:
        return node.parent is not None and node.parent.type in ("function_call_expression", "function_definition")


READER = _Php
