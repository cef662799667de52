"""JavaScript's parameters and calls. TypeScript's nodes are read here too, since one project mixes the two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from weline_py.languages.common.signature_model import (
    Argument,
    Formal,
    Function,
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

_CLASSES = words("class class_declaration abstract_class_declaration")
_OWN_ARGUMENTS = words("""
    function_declaration function_expression generator_function generator_function_declaration method_definition
""")
_NAME_FIELDS = ("name", "key", "left", "property")
_VALUE_FIELDS = ("value", "right", "type")
_WRAPPERS = words("parenthesized_expression non_null_expression type_annotation parenthesized_type")
_NO_VALUE = words("""
    export_specifier import_specifier import_clause export_statement type_query unary_expression jsx_closing_element
    literal_type subscript_expression template_substitution for_in_statement spread_element update_expression
""")
_MAY_BE_FUNCTIONS = words("identifier member_expression call_expression")
_AS_TYPE = "A type is made from its parameters, and what has that type may rely on the old ones. Write the type out."
_EXPORTS = re.compile(r"(?:module\.)?exports(?:\.\w+)?")


class JavaScriptRules(SignatureRules):
    sample_path = "sample.ts"
    sample = "class A { f(%s) {} }"
    reserved = words("""
        arguments await break case catch class const continue debugger default delete do else enum export extends false
        finally for function if import in instanceof let new null return super switch this throw true try typeof var
        void while with yield
    """)
    checks_counts = False
    ignores_extra_arguments = True
    defaults_see_parameters = True
    effects = words("""
        call_expression new_expression await_expression yield_expression assignment_expression
        augmented_assignment_expression update_expression
    """)
    closures = words("arrow_function function_expression generator_function method_definition")
    pure_calls = words("String Number Boolean Map Set Date Error toString")

    def function_at(self, name: Node) -> Function | None:
        node = _declared_function(name)
        if node is None:
            return None
        if holder := field(node, "parameters"):
            listed = list_of(holder)
        elif lone := field(node, "parameter"):
            listed = CommaList(ItemSpan(*lone.byte_range), (lone_item(lone),), has_brackets=False)
        else:
            return None
        parameters = [_formal(item) for item in listed.items]
        if parameters and parameters[0].name == "this":
            return Function(node, name, listed, tuple(parameters[1:]), parameters[0])
        return Function(node, name, listed, tuple(parameters))

    def declaration_for(self, function: Function, parameter: Formal, declaration: str) -> str:
        if not parameter.type and not declaration.endswith("?"):
            return declaration
        name = f"...{parameter.name}" if parameter.kind == "rest" else parameter.name
        return f"{name} = {parameter.default}" if parameter.default else name

    def refuse_required_after_optional(self, parameters: Sequence[Formal]) -> None:
        """A parameter with a default may stand anywhere: `undefined` selects it."""
        super().refuse_required_after_optional([parameter for parameter in parameters if not parameter.default])

    def may_override(self, one: Function, other: Function) -> bool:
        return bool(child_of(one.node, "static")) == bool(child_of(other.node, "static"))

    def is_twin(self, one: Function, other: Function) -> bool:
        return self.may_override(one, other)

    def hidden_caller(self, function: Function) -> str:
        return "the language, as an accessor" if child_of(function.node, "get", "set") else ""

    def is_typed_elsewhere(self, function: Function) -> bool:
        """As in `const f: Handler = …`, or in an object that is handed to a function."""
        holder = function.node.parent
        while holder and holder.type in ("pair", "object", "array", "parenthesized_expression"):
            holder = holder.parent
        if holder is None or function.body is None:
            return False
        is_stated = field(holder, "type") is not None and field(holder, "value") is not None
        return is_stated or holder.type in ("arguments", "as_expression", "satisfies_expression", "jsx_expression")

    def reads_arguments(self, function: Function) -> str:
        if function.node.type not in _OWN_ARGUMENTS:
            return ""
        nodes = descendants(function.body, _OWN_ARGUMENTS)
        is_read = any(node.type == "identifier" and text(node) == "arguments" for node in nodes)
        return "arguments" if is_read else ""

    def call_at(self, name: Node, function: Function, is_type: IsType) -> WrittenCall | None:
        callee = _whole(name)
        parent = callee.parent
        if _gives_parameter_types(callee, function):
            raise UnfitError(_AS_TYPE)
        if field(parent, "constructor") == callee:
            return self._construction(name, parent)
        if parent and text(field(parent, "property")) == "call" and field(parent.parent, "function") == parent:
            return self.call(name, field(parent.parent, "arguments"), (1,))
        holder = field(parent, "arguments") if field(parent, "function") == callee else None
        return self.call(name, holder) if kind_of(holder) == "arguments" else None

    def _construction(self, name: Node, node: Node | None) -> WrittenCall | None:
        if node and field(node, "arguments") is None:
            return WrittenCall(name, absent_list(node.end_byte), ())
        return self.call(name, field(node, "arguments"))

    def argument(self, item: ListItem) -> Argument:
        node = item.nodes[-1]
        return Argument(item, node, spread="positions" if node.type == "spread_element" else "")

    def is_value(self, name: Node, *, certain: bool) -> bool:
        whole = _whole(name)
        parent = whole.parent
        if parent is None or parent.type in _NO_VALUE or _is_exported(whole) or _is_tested(whole):
            return False
        if field(parent, "object") == whole:
            member = text(field(parent, "property"))
            return member == "apply" or (member == "bind" and not _binds_in_place(whole))
        if whole in (field(parent, "key"), field(parent, "left")) and parent.type != "pair_pattern":
            value = field(parent, "value") or field(parent, "right")
            is_rebound = text(value).startswith(f"{text(whole)}.bind(")
            return not is_rebound and (certain or kind_of(value) in _MAY_BE_FUNCTIONS)
        return certain or parent.type not in ("jsx_attribute", "property_signature", "public_field_definition")

    def is_value_in_string(self, node: Node) -> bool:
        """As in `Parameters<Store["get"]>`."""
        literal = node.parent.parent if node.parent else None
        lookup = literal.parent if literal and literal.type == "literal_type" else None
        return lookup is not None and lookup.type == "lookup_type" and _generic_around(lookup) == "Parameters"

    def skipped(self, parameter: Formal) -> str:
        return "undefined"

    def constructed_class(self, function: Function) -> Node | None:
        return enclosing(function.node, _CLASSES) if text(function.name) == "constructor" else None

    def hands_on_class(self, name: Node) -> bool:
        is_qualifier = field(_whole(name).parent, "object") == _whole(name)
        return name.type != "type_identifier" and not is_qualifier and self.is_value(name, certain=True)

    def constructors(self, owner: Node) -> list[Function]:
        body = field(owner, "body")
        names = (field(member, "name") for member in (body.named_children if body else ()))
        functions = [self.function_at(name) for name in names if name and text(name) == "constructor"]
        return [function for function in functions if function]

    def heir_at(self, name: Node) -> tuple[Node, bool] | None:
        if kind_of(_whole(name).parent) not in ("class_heritage", "extends_clause"):
            return None
        heir = enclosing(name, _CLASSES)
        return (heir, True) if heir else None

    def own_constructions(self, owner: Node) -> Iterator[WrittenCall]:
        for node in descendants(field(owner, "body"), _CLASSES):
            callee = field(node, "constructor")
            if callee and text(callee) in ("this", "this.constructor") and (call := self._construction(callee, node)):
                yield call

    def base_constructions(self, heir: Node) -> Iterator[WrittenCall]:
        for node in descendants(field(heir, "body"), _CLASSES):
            callee = field(node, "function")
            if callee and callee.type == "super" and (call := self.call(callee, field(node, "arguments"))):
                yield call


def _declared_function(name: Node) -> Node | None:
    """The function itself, or the one that a variable, a key or a property of this name holds."""
    holder = name.parent
    if holder and holder.type == "member_expression" and field(holder, "property") == name:
        name = holder
        holder = holder.parent
    if holder is None or all(field(holder, part) != name for part in _NAME_FIELDS):
        return None
    if field(holder, "parameters"):
        return holder
    if holder.type in ("binary_expression", "for_in_statement"):
        return None
    value = next(filter(None, (field(holder, part) for part in _VALUE_FIELDS)), None)
    while value and value.type in _WRAPPERS:
        value = value.named_child(0)
    return value if field(value, "parameters") or field(value, "parameter") else None


def _formal(item: ListItem) -> Formal:
    node = item.nodes[-1]
    pattern = field(node, "pattern") or field(node, "left") or node
    default = text(field(node, "value") or field(node, "right"))
    is_rest = pattern.type == "rest_pattern"
    if is_rest:
        pattern = pattern.named_children[0]
    formal = Formal(item, text(pattern), tuple(_variables(pattern)), text(field(node, "type")).lstrip(": "), default)
    return replace(
        formal,
        kind="rest" if is_rest else "plain",
        optional=bool(default) or node.type == "optional_parameter",
        is_property=child_of(node, "accessibility_modifier", "readonly") is not None,
    )


def _variables(pattern: Node) -> Iterator[Node]:
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := field(pattern, "left") or field(pattern, "value"):
        yield from _variables(inner)
    else:
        for child in pattern.named_children:
            yield from _variables(child)


def _whole(name: Node) -> Node:
    """The expression that ends in a name."""
    whole = name
    if name.parent and name.parent.type == "member_expression" and field(name.parent, "property") == name:
        whole = name.parent
    elif name.type == "string_fragment" and name.parent and field(name.parent.parent, "index") == name.parent:
        whole = name.parent.parent or name
    while whole.parent and whole.parent.type in _WRAPPERS:
        whole = whole.parent
    return whole


def _gives_parameter_types(whole: Node, function: Function) -> bool:
    """As in `Parameters<typeof add>`."""
    query = whole.parent
    if query is None or query.type != "type_query":
        return False
    if text(function.name) == "constructor":
        return _generic_around(query) == "ConstructorParameters"
    return _generic_around(query) != "ReturnType"


def _generic_around(node: Node) -> str:
    """The name of the type that has this one as an argument."""
    holder = node.parent
    return text(field(holder.parent, "name")) if holder and holder.type == "type_arguments" else ""


def _is_exported(whole: Node) -> bool:
    """Importers are followed, so `module.exports = {f}` hands nothing on."""
    holder = whole.parent
    if holder and holder.type == "pair" and text(field(holder, "key")) == text(field(holder, "value")):
        holder = holder.parent
    if holder and holder.type == "object":
        holder = holder.parent
    return kind_of(holder) == "assignment_expression" and bool(_EXPORTS.fullmatch(text(field(holder, "left"))))


def _is_tested(whole: Node) -> bool:
    parent = whole.parent
    if kind_of(parent) == "binary_expression":
        operator = text(field(parent, "operator"))
        return operator not in ("||", "??") and (operator != "&&" or field(parent, "left") == whole)
    return field(parent, "condition") == whole


def _binds_in_place(whole: Node) -> bool:
    """As in `this.save = this.save.bind(this)`."""
    assignment = enclosing(whole, ("assignment_expression",))
    return text(assignment).replace(" ", "") == f"{text(whole)}={text(whole)}.bind(this)"


RULES = JavaScriptRules()
