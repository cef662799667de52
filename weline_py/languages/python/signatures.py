"""Python's parameters and calls."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from weline_py.languages.common.signature_model import (
    Argument,
    Formal,
    Function,
    Kind,
    Slot,
    UnfitError,
    WrittenCall,
    child_of,
    descendants,
    enclosing,
    field,
    kind_of,
    text,
)
from weline_py.languages.common.signature_rules import IsType, SignatureRules, list_of, words
from weline_py.syntax.comma_lists import CommaList, ItemSpan, ListItem, absent_list, lone_item

_KINDS: dict[str, Kind] = {
    "list_splat_pattern": "rest",
    "dictionary_splat_pattern": "named_rest",
    "keyword_separator": "marker",
    "positional_separator": "marker",
}
_SCOPES = ("class_definition", "function_definition")
_OWN_CLASS = ("cls", "type(self)", "self.__class__")
_ACCESSOR = re.compile(r"@[\w.]*(?:property|\.setter|\.deleter)\b")
_REGISTERED = re.compile(r"@[\w.]*\b(?:fixture|route|command|group|receiver|register|\w*validator|hookimpl)\b")
_GENERATES_INIT = re.compile(r"@[\w.]*\b(?:dataclass|define|frozen|attrs|s)\b")
_ONLY_READS = words("""
    comparison_operator not_operator if_statement while_statement assert_statement binary_operator interpolation
    for_statement for_in_clause list_splat dictionary_splat type
""")
_TESTS_CLASS = words("isinstance issubclass super cast raises assertRaises assertIsInstance")
_NO_VALUE = ("dotted_name", "aliased_import", "string_content", "global_statement", "delete_statement")


class _Python(SignatureRules):
    sample_path = "sample.py"
    sample = "def  f(%s): pass"
    label = "%s="
    reserved = frozenset(keyword.kwlist)
    effects = words("call await yield named_expression")
    closures = words("lambda")
    pure_calls = words("len str int float bool repr dict set frozenset object range Path type isinstance")

    def function_at(self, name: Node) -> Function | None:
        node = name.parent
        holder = field(node, "parameters")
        if node is None or holder is None or node.type != "function_definition" or field(node, "name") != name:
            return None
        listed = list_of(holder)
        parameters = _with_passing([_formal(item) for item in listed.items])
        is_bound = _owner(node) is not None and "@staticmethod" not in _decorators(node)
        if is_bound and parameters and parameters[0].kind == "plain":
            return Function(node, name, listed, tuple(parameters[1:]), parameters[0])
        return Function(node, name, listed, tuple(parameters))

    def arrange(self, function: Function, slots: list[Slot]) -> list[Slot]:
        slots = self._with_slash(function, self._with_star(function, slots))
        parameters = _with_passing([slot.parameter for slot in slots])
        order = [_rank(parameter) for parameter in parameters if parameter.kind != "plain"]
        is_misplaced = any(parameter.kind == "named_rest" for parameter in parameters[:-1])
        if order != sorted(set(order)) or is_misplaced:
            raise UnfitError("Python takes `/`, then `*` or `*args`, once each, and `**kwargs` last.")
        self.refuse_required_after_optional(parameters)
        return [replace(slot, parameter=parameter) for slot, parameter in zip(slots, parameters, strict=True)]

    def _with_star(self, function: Function, slots: list[Slot]) -> list[Slot]:
        """Keyword-only parameters stay so, unless the plan places the star itself."""
        if any(slot.parameter.kind == "rest" or slot.parameter.name == "*" for slot in slots):
            return slots
        named = [
            at for at, slot in enumerate(slots) if slot.parameter.kind == "plain" and not slot.parameter.by_position
        ]
        if not named:
            return slots
        if any(slot.old and slot.old.is_positional for slot in slots[named[0] :]):
            name = slots[named[0]].parameter.name
            raise UnfitError(f'`{name}` is keyword-only. Keep it after the others, or place {{"name": "*"}} yourself.')
        return [*slots[: named[0]], self._marker(function, "*"), *slots[named[0] :]]

    def _with_slash(self, function: Function, slots: list[Slot]) -> list[Slot]:
        has_slash = any(parameter.name == "/" for parameter in function.parameters)
        if not has_slash or any(slot.parameter.name == "/" for slot in slots):
            return slots
        unnamed = [
            at + 1 for at, slot in enumerate(slots) if slot.old and slot.old.is_positional and not slot.old.by_name
        ]
        if not unnamed and function.receiver is None:
            return slots
        at = max(unnamed, default=0)
        return [*slots[:at], self._marker(function, "/"), *slots[at:]]

    def _marker(self, function: Function, sign: str) -> Slot:
        old = next((parameter for parameter in function.parameters if parameter.name == sign), None)
        marker = old or self.read_parameter(sign)
        assert marker is not None
        return Slot(marker, old) if old else Slot(marker, None, sign)

    def may_override(self, one: Function, other: Function) -> bool:
        name = text(one.name)
        return not name.startswith("__") or name.endswith("__")

    def hidden_caller(self, function: Function) -> str:
        name = text(function.name)
        decorators = _decorators(function.node)
        if _ACCESSOR.search(decorators):
            return "Python, as a property"
        if name.startswith("__") and name.endswith("__") and name != "__init__":
            return "Python, as a special method"
        registered = _REGISTERED.search(decorators)
        return f"whatever `{registered[0]}` registers it with" if registered else ""

    def is_injected_by_name(self, function: Function) -> bool:
        is_test = text(function.name).startswith("test_") and "patch" not in _decorators(function.node)
        return is_test or _REGISTERED.search(_decorators(function.node)) is not None

    def docstring(self, function: Function) -> ItemSpan | None:
        if not function.body or not function.body.named_child_count:
            return None
        first = function.body.named_child(0)
        string = child_of(first, "string") if kind_of(first) == "expression_statement" else None
        if not string:
            return None
        return ItemSpan(string.children[0].end_byte, string.children[-1].start_byte)

    def quoted_use(self, function: Function, name: str) -> Node | None:
        quoted = re.compile(rf"(?:^|[,<:{{]\s*|^--){re.escape(name)}(?:$|[,>}}])")
        for decorator in _decorator_nodes(function.node):
            for node in descendants(decorator):
                if node.type == "string_content" and quoted.search(text(node)):
                    return node
        calls = (node for node in descendants(function.body) if node.type == "call")
        return next((node for node in calls if text(node) in ("locals()", "vars()")), None)

    def call_at(self, name: Node, function: Function, is_type: IsType) -> WrittenCall | None:
        callee = name
        qualifier = None
        if field(name.parent, "attribute") == name and name.parent:
            callee = name.parent
            qualifier = field(callee, "object")
        if text(function.name) == "__init__":
            return self._construction(name, callee)
        if field(callee.parent, "function") != callee:
            return None
        is_unbound = qualifier is None or text(qualifier) in _OWN_CLASS or is_type(text(qualifier).rpartition(".")[2])
        if function.receiver and is_unbound and "@classmethod" not in _decorators(function.node):
            return self._call(name, callee.parent, (1, 0))
        return self._call(name, callee.parent)

    def _construction(self, name: Node, callee: Node) -> WrittenCall | None:
        if callee.parent and callee.parent.type == "subscript" and field(callee.parent, "value") == callee:
            callee = callee.parent
        parent = callee.parent
        if field(parent, "function") == callee:
            return self._call(name, parent)
        if parent and text(field(parent, "attribute")) == "__init__" and field(parent.parent, "function") == parent:
            return self._call(name, parent.parent, (1,))
        if kind_of(parent) == "raise_statement":
            return WrittenCall(name, absent_list(callee.end_byte), ())
        return None

    def _call(self, name: Node, call: Node | None, receivers: tuple[int, ...] = (0,)) -> WrittenCall | None:
        holder = field(call, "arguments")
        if holder is None or holder.type != "generator_expression":
            return self.call(name, holder, receivers)
        nodes = tuple(node for node in holder.children[1:-1] if not node.is_extra)
        item = replace(lone_item(nodes[-1]), nodes=nodes, start=nodes[0].start_byte)
        listed = CommaList(ItemSpan(holder.start_byte + 1, holder.end_byte - 1), (item,))
        return WrittenCall(name, listed, (Argument(item, holder, needs_brackets=True),), receivers)

    def argument(self, item: ListItem) -> Argument:
        node = item.nodes[-1]
        if node.type == "keyword_argument":
            return Argument(item, field(node, "value") or node, field(node, "name"))
        if node.type == "list_splat":
            return Argument(item, node, spread="positions")
        return Argument(item, node, spread="names" if node.type == "dictionary_splat" else "")

    def is_value(self, name: Node, *, certain: bool) -> bool:
        if name.type == "string_content" and name.parent:
            return _receiving_call(name.parent) == "getattr"
        whole = name.parent if name.parent and field(name.parent, "attribute") == name else name
        parent = whole.parent
        if name.type in _NO_VALUE or kind_of(parent) in _NO_VALUE or field(parent, "object") == whole:
            return False
        if kind_of(parent) == "keyword_argument" and field(parent, "name") == whole:
            return False
        if kind_of(parent) in ("assignment", "augmented_assignment") and field(parent, "left") == whole:
            return certain
        if kind_of(parent) == "subscript":
            return field(parent, "value") != whole
        return kind_of(parent) not in _ONLY_READS

    def constructed_class(self, function: Function) -> Node | None:
        return _owner(function.node) if text(function.name) == "__init__" else None

    def constructors(self, owner: Node) -> list[Function]:
        nodes = descendants(field(owner, "body"), _SCOPES)
        names = (field(node, "name") for node in nodes if node.type == "function_definition")
        functions = [self.function_at(name) for name in names if name and text(name) == "__init__"]
        return [function for function in functions if function]

    def makes_own_constructor(self, heir: Node) -> bool:
        return bool(self.constructors(heir) or _GENERATES_INIT.search(_decorators(heir)))

    def heir_at(self, name: Node) -> tuple[Node, bool] | None:
        base = name.parent if name.parent and field(name.parent, "attribute") == name else name
        if base.parent and base.parent.type == "subscript" and field(base.parent, "value") == base:
            base = base.parent
        bases = base.parent
        if bases is None or bases.parent is None or field(bases.parent, "superclasses") != bases:
            return None
        earlier = [text(other) for other in bases.named_children if other.end_byte <= base.start_byte]
        return bases.parent, all(re.match(r"(?:\w+\.)?(?:Generic|ABC)\b|#", other) for other in earlier)

    def own_constructions(self, owner: Node) -> Iterator[WrittenCall]:
        return self._calls_in(owner, re.compile("|".join(map(re.escape, (*_OWN_CLASS, "self.__init__")))))

    def base_constructions(self, heir: Node) -> Iterator[WrittenCall]:
        return self._calls_in(heir, re.compile(r"super\([^()]*\)\.__init__"))

    def _calls_in(self, owner: Node, callees: re.Pattern[str]) -> Iterator[WrittenCall]:
        for node in descendants(field(owner, "body"), ("class_definition",)):
            callee = field(node, "function")
            if callee and callees.fullmatch(text(callee)) and (call := self._call(callee, node)):
                yield call

    def is_constructor_value(self, name: Node) -> bool:
        arguments = name.parent
        if arguments is None or arguments.type != "argument_list" or arguments.named_child(0) != name:
            return False
        return text(field(arguments.parent, "function")).endswith("partial")

    def hands_on_class(self, name: Node) -> bool:
        whole = name.parent if name.parent and field(name.parent, "attribute") == name else name
        if kind_of(whole.parent) == "tuple" and whole.parent:
            whole = whole.parent
        is_tested = _receiving_call(whole) in _TESTS_CLASS or kind_of(whole.parent) in ("except_clause", "as_pattern")
        return not is_tested and not enclosing(name, ("type", "raise_statement")) and self.is_value(name, certain=False)

    def other_receivers(self, owner: Node) -> Iterator[Node]:
        for node in descendants(field(owner, "body"), _SCOPES):
            name = field(node, "name")
            function = self.function_at(name) if name and text(name) == "__new__" else None
            if function and any(parameter.kind == "plain" for parameter in function.parameters):
                yield function.name


def _receiving_call(argument: Node) -> str:
    """The last name of the function that is given this argument."""
    holder = argument.parent
    if holder is None or holder.type != "argument_list":
        return ""
    return text(field(holder.parent, "function")).rpartition(".")[2]


def _formal(item: ListItem) -> Formal:
    node = item.nodes[-1]
    target = field(node, "name") or node
    if node.type == "typed_parameter":
        target = node.named_children[0]
    kind = _KINDS.get(target.type, "plain")
    if kind == "marker":
        return Formal(item, text(node), kind=kind)
    name = child_of(target, "identifier") or target
    default = text(field(node, "value"))
    return Formal(item, text(name), (name,), text(field(node, "type")), default, kind, optional=bool(default))


def _with_passing(parameters: list[Formal]) -> list[Formal]:
    """Each with the ways in which it can be passed, which its place decides."""
    slash = next((at for at, one in enumerate(parameters) if one.name == "/"), -1)
    star = next((at for at, one in enumerate(parameters) if _rank(one) == 1), len(parameters))
    return [replace(one, by_name=at > slash, by_position=at < star) for at, one in enumerate(parameters)]


def _rank(parameter: Formal) -> int:
    if parameter.kind == "rest" or parameter.name == "*":
        return 1
    return 2 if parameter.kind == "named_rest" else 0


def _owner(function: Node) -> Node | None:
    scope = enclosing(function, _SCOPES)
    return scope if kind_of(scope) == "class_definition" else None


def _decorator_nodes(definition: Node) -> list[Node]:
    parent = definition.parent
    return [child for child in parent.children if child.type == "decorator"] if parent else []


def _decorators(definition: Node) -> str:
    return " ".join(map(text, _decorator_nodes(definition)))


RULES = _Python()
