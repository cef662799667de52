"""Java's parameters and calls."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from weline_py.languages.common.signature_model import (
    Formal,
    Function,
    WrittenCall,
    child_of,
    descendants,
    enclosing,
    field,
    kind_of,
    text,
)
from weline_py.languages.common.signature_rules import IsType, Role, SignatureRules, TypesNamed, list_of, words
from weline_py.languages.java.overloads import TYPE_VARIABLE, pick_overloads
from weline_py.languages.java.project_types import erasure
from weline_py.syntax.comma_lists import ItemSpan, ListItem, absent_list
from weline_py.syntax.nodes import children

_CLASSES = words("class_declaration enum_declaration record_declaration interface_declaration")
_CALLED_BY_NAME = words("main readObject writeObject readResolve writeReplace")
_RUN_BY_FRAMEWORK = re.compile(r"@(?:\w*Test|Before\w*|After\w*|Benchmark|Setup|PostConstruct|PreDestroy)\b")


class _Java(SignatureRules):
    sample_path = "Sample.java"
    sample = "class A { void f(%s) {} }"
    reserved = words("""
        abstract assert boolean break byte case catch char class const continue default do double else enum extends
        false final finally float for goto if implements import instanceof int interface long native new null package
        private protected public return short static super switch synchronized this throw throws transient true try
        void volatile while
    """)
    has_overloads = True
    inherits_constructors = False
    effects = words("method_invocation object_creation_expression assignment_expression update_expression")
    closures = words("lambda_expression class_body")
    pure_calls = words("size length toString valueOf of asList emptyList getClass ArrayList HashMap HashSet Object")

    def function_at(self, name: Node) -> Function | None:
        node = name.parent
        holder = field(node, "parameters")
        if node is None or holder is None or field(node, "name") != name or node.type == "record_declaration":
            return None
        listed = list_of(holder)
        parameters = tuple(map(_formal, listed.items))
        if listed.items and listed.items[0].nodes[-1].type == "receiver_parameter":
            return Function(node, name, listed, parameters[1:], parameters[0])
        return Function(node, name, listed, parameters)

    def may_override(self, one: Function, other: Function) -> bool:
        if len(one.parameters) != len(other.parameters) or one.node.parent == other.node.parent:
            return False
        if any(_has(function.node, "private") or _has(function.node, "static") for function in (one, other)):
            return False
        pairs = zip(self.erased(one.parameters), self.erased(other.parameters), strict=True)
        return all(ours == theirs or _is_inherited_variable(ours, one, theirs, other) for ours, theirs in pairs)

    def erased(self, parameters: Sequence[Formal]) -> tuple[str, ...]:
        types = []
        for parameter in parameters:
            brackets = "[]" if parameter.kind == "rest" else ""
            types.append(erasure(parameter.type) + brackets)
        return tuple(types)

    def hidden_caller(self, function: Function) -> str:
        if annotation := _RUN_BY_FRAMEWORK.search(text(child_of(function.node, "modifiers"))):
            return f"the framework that reads `{annotation[0]}`"
        owner = enclosing(function.node, _CLASSES)
        components = field(owner, "parameters")
        if components and function.node.type == "constructor_declaration":
            own = tuple(map(_formal, list_of(components).items))
            if self.erased(own) == self.erased(function.parameters):
                return "Java, as the record's canonical constructor"
        if text(function.name) in _CALLED_BY_NAME:
            return "the Java runtime"
        return ""

    def lambda_type(self, function: Function) -> str:
        body = function.node.parent
        if body is None or body.type != "interface_body" or function.body:
            return ""
        methods = [member for member in body.named_children if member.type == "method_declaration"]
        is_only = sum(field(method, "body") is None for method in methods) == 1
        return text(field(body.parent, "name")) if is_only else ""

    def has_lambdas(self, data: bytes) -> bool:
        return b"->" in data or b"::" in data

    def role(self, node: Node, word: ItemSpan, data: bytes) -> Role:
        is_method = kind_of(node.parent) in ("method_invocation", "method_declaration")
        if is_method and field(node.parent, "name") == node:
            return "other"
        return ""

    def call_at(self, name: Node, function: Function, is_type: IsType) -> WrittenCall | None:
        if function.node.type == "constructor_declaration":
            whole = _whole_type(name)
            is_created = kind_of(whole.parent) == "object_creation_expression" and field(whole.parent, "type") == whole
            if not is_created:
                return None
            return self.call(name, field(whole.parent, "arguments"))
        is_called = kind_of(name.parent) == "method_invocation" and field(name.parent, "name") == name
        if not is_called:
            return None
        return self.call(name, field(name.parent, "arguments"))

    def is_value(self, name: Node, *, certain: bool) -> bool:
        return kind_of(name.parent) == "method_reference"

    def pick_overloads(self, call: WrittenCall, candidates: Sequence[Function], types: TypesNamed) -> list[Function]:
        return pick_overloads(call, candidates, types)

    def constructed_class(self, function: Function) -> Node | None:
        if function.node.type != "constructor_declaration":
            return None
        return enclosing(function.node, _CLASSES)

    def constructors(self, owner: Node) -> list[Function]:
        body = field(owner, "body")
        body = child_of(body, "enum_body_declarations") or body
        names = (field(member, "name") for member in children(body, "constructor_declaration"))
        functions = (self.function_at(name) for name in names if name)
        return [function for function in functions if function]

    def why_no_function(self, declaration: Node) -> str:
        if declaration.type not in ("record_declaration", "compact_constructor_declaration"):
            return ""
        return (
            "A record's components are also its fields, accessors and patterns, which change_signature does not "
            "update. Rename one with rename_symbol; otherwise edit the header and each `new` with replace_text."
        )

    def heir_at(self, name: Node) -> tuple[Node, bool] | None:
        clause = _whole_type(name).parent
        if clause and clause.parent and clause.type == "superclass":
            return (clause.parent, True)
        return None

    def own_constructions(self, owner: Node) -> Iterator[WrittenCall]:
        body = field(owner, "body")
        for member in children(body, "enum_constant"):
            if name := field(member, "name"):
                yield self.call(name, field(member, "arguments")) or WrittenCall(name, absent_list(name.end_byte), ())
        yield from self._delegations(owner, "this")

    def base_constructions(self, heir: Node) -> Iterator[WrittenCall]:
        return self._delegations(heir, "super")

    def _delegations(self, owner: Node, keyword: str) -> Iterator[WrittenCall]:
        for constructor in self.constructors(owner):
            node = child_of(constructor.body, "explicit_constructor_invocation")
            callee = field(node, "constructor")
            if callee is None or callee.type != keyword:
                continue
            if call := self.call(callee, field(node, "arguments")):
                yield call

    def calls_base_implicitly(self, heir: Node) -> bool:
        explicit = [child_of(one.body, "explicit_constructor_invocation") for one in self.constructors(heir)]
        return not explicit or not all(explicit)

    def hands_on_class(self, name: Node) -> bool:
        return kind_of(_whole_type(name).parent) == "class_literal"

    def is_constructor_value(self, name: Node) -> bool:
        parent = _whole_type(name).parent
        return kind_of(parent) == "method_reference" and child_of(parent, "new") is not None


def _formal(item: ListItem) -> Formal:
    node = item.nodes[-1]
    if node.type == "spread_parameter":
        name = field(child_of(node, "variable_declarator"), "name")
        written = next(child for child in node.named_children if child.type != "modifiers")
        variables = (name,) if name else ()
        return Formal(item, text(name), variables, text(written), kind="rest")
    name = field(node, "name")
    if name is None:
        return Formal(item, "this")
    return Formal(item, text(name), (name,), text(field(node, "type")) + text(field(node, "dimensions")))


def _has(declaration: Node, modifier: str) -> bool:
    return child_of(child_of(declaration, "modifiers"), modifier) is not None


def _is_inherited_variable(ours: str, one: Function, theirs: str, other: Function) -> bool:
    """Whether one type is a type variable that the other may fill in."""
    for variable, function, filled in ((ours, one, theirs), (theirs, other, ours)):
        bare = variable.rstrip("[]")
        owner = enclosing(function.node, _CLASSES)
        declared = {text(node) for node in descendants(field(owner, "type_parameters"))}
        if bare in declared and (filled[:1].isupper() or (filled.endswith("]") and bare == variable)):
            return True
    return bool(TYPE_VARIABLE.fullmatch(ours) and TYPE_VARIABLE.fullmatch(theirs))


def _whole_type(name: Node) -> Node:
    whole = name
    while parent := whole.parent:
        is_last = parent.type == "scoped_type_identifier" and parent.named_children[-1] == whole
        if not is_last and parent.type != "generic_type":
            break
        whole = parent
    return whole


RULES = _Java()
