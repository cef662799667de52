"""Which overload a Java call means, as far as the stated types tell."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from weline_py.languages.common.signature_model import Function, WrittenCall, ancestors, enclosing, field, text
from weline_py.languages.common.signature_rules import TypesNamed
from weline_py.languages.java.project_types import erasure, may_be_a, result_type, type_meant

TYPE_VARIABLE = re.compile(r"[A-Z]\d?")
_NUMBERS = ("byte", "short", "int", "long", "float", "double")
_BOXES = {name: name.capitalize() for name in (*_NUMBERS, "boolean")} | {"int": "Integer", "char": "Character"}
_UNBOXED = {box: name for name, box in _BOXES.items()}
_ABOVE_VALUES = ("Object", "Comparable", "Serializable")
_LAMBDA_COUNTS = {
    **dict.fromkeys(("Runnable", "Callable", "Supplier"), 0),
    **dict.fromkeys(("Function", "Consumer", "Predicate", "UnaryOperator"), 1),
    **dict.fromkeys(("BiFunction", "BiConsumer", "BiPredicate", "BinaryOperator", "Comparator"), 2),
}
_LITERALS = {
    "string_literal": "String",
    "character_literal": "char",
    "true": "boolean",
    "false": "boolean",
    "null_literal": "null",
    "class_literal": "Class",
    "instanceof_expression": "boolean",
    "lambda_expression": "lambda",
    "method_reference": "lambda",
}


def pick_overloads(call: WrittenCall, candidates: Sequence[Function], types: TypesNamed) -> list[Function]:
    given = [_type_of(argument.value, types) for argument in call.arguments]
    possible = [one for one in candidates if all(map(_may_pass, given, _expected(one, given)))]
    possible = [one for one in possible if _takes_own_types(call, one, given, types)]
    expected = [_expected(one, given) for one in possible]
    # An argument that all of them take alike decides nothing, so its type need not be known.
    deciding = [at for at in range(len(given)) if len({_written(one, at) for one in possible}) > 1]
    exact = []
    for function, own in zip(possible, expected, strict=True):
        if not function.of_kind("rest") and len(own) == len(given) and all(given[at] == own[at] for at in deciding):
            exact.append(function)
    return exact or possible


def _written(function: Function, position: int) -> str:
    """A parameter's type as written, with its type arguments. Empty for a variadic parameter."""
    positional = function.positional
    return positional[position].type if position < len(positional) else ""


def _takes_own_types(call: WrittenCall, function: Function, given: Sequence[str], types: TypesNamed) -> bool:
    """A type of the project passes only as one of its bases, and a lambda only as an interface."""
    variables = " ".join(text(field(node, "type_parameters")) for node in (function.node, *ancestors(function.node)))
    for argument, ours, theirs in zip(call.arguments, given, _expected(function, given), strict=False):
        if theirs in (ours, "Object", *re.findall(r"\w+", variables)):
            continue
        if ours == "lambda":
            owner = type_meant(theirs, function.node, types)
            if owner and owner.type != "interface_declaration":
                return False
            if not types(theirs) and not _has_count_for(argument.value, theirs):
                return False
        else:
            owner = type_meant(ours, argument.value, types)
            if owner and not may_be_a(owner, theirs, types):
                return False
    return True


def argument_types(arguments: Sequence[Node]) -> list[str]:
    """As far as their own file tells."""
    return [_type_of(argument, lambda _name: []) for argument in arguments]


def may_pass_all(given: Sequence[str], expected: Sequence[str]) -> bool:
    return all(map(_may_pass, given, expected))


def _has_count_for(value: Node, interface: str) -> bool:
    """Whether a lambda has as many parameters as one of the JDK's interfaces passes."""
    listed = field(value, "parameters")
    if listed is None or interface not in _LAMBDA_COUNTS:
        return True
    if listed.type == "identifier":
        count = 1
    else:
        count = sum(not node.is_extra for node in listed.named_children)
    return count == _LAMBDA_COUNTS[interface]


def _expected(function: Function, given: Sequence[str]) -> list[str]:
    types = [erasure(parameter.type) for parameter in function.positional]
    if rest := function.of_kind("rest"):
        may_be_array = len(given) == len(types) + 1 and (given[-1] == "null" or given[-1].endswith("]"))
        rest_type = "Object" if may_be_array else erasure(rest.type)
        types += [rest_type] * (len(given) - len(types))
    return types


def _may_pass(given: str, expected: str) -> bool:
    if given in ("", expected) or expected == "Object" or TYPE_VARIABLE.fullmatch(expected):
        return True
    if given == "null":
        return expected not in _BOXES
    if TYPE_VARIABLE.fullmatch(given):
        return expected not in _BOXES and expected != "String" and not expected.endswith("]")
    if expected in _BOXES:
        return _widens(_UNBOXED.get(given, given), expected)
    if given in _BOXES or given in _UNBOXED:
        return expected in (_BOXES.get(given), "Number", *_ABOVE_VALUES)
    if given == "String":
        return expected in ("CharSequence", *_ABOVE_VALUES)
    if given.endswith("]") and expected.endswith("]"):
        return given[:-2] not in _BOXES and expected[:-2] not in _BOXES and _may_pass(given[:-2], expected[:-2])
    if given.endswith("]"):
        return expected in ("Serializable", "Cloneable")
    return expected not in (*_UNBOXED, "String", "Class") and not expected.endswith("]")


def _widens(given: str, expected: str) -> bool:
    if given == "char":
        return expected in ("char", *_NUMBERS[2:])
    return given == expected or (given in _NUMBERS and expected in _NUMBERS[_NUMBERS.index(given) :])


def _type_of(node: Node, types: TypesNamed) -> str:
    """Empty if it is not known."""
    if node.type in _LITERALS:
        return _LITERALS[node.type]
    if node.type.endswith("integer_literal"):
        return "long" if text(node).endswith(("l", "L")) else "int"
    if node.type.endswith("floating_point_literal"):
        return "float" if text(node).endswith(("f", "F")) else "double"
    if node.type in ("cast_expression", "object_creation_expression"):
        return erasure(text(field(node, "type")))
    if node.type == "array_creation_expression":
        # `new int[2][]` has one node for `[2]`, and one for all the empty brackets.
        depth = sum(text(part).count("[") if part.type == "dimensions" else 1 for part in _dimensions(node))
        return erasure(text(field(node, "type"))) + "[]" * depth
    if node.type == "this":
        owner = enclosing(node, ("class_body", "enum_body", "interface_body"))
        return text(field(owner.parent, "name")) if owner else ""
    if node.type == "binary_expression" and text(field(node, "operator")) == "+":
        joins_strings = any(operand.type == "string_literal" for operand in node.named_children)
        return "String" if joins_strings else ""
    if node.type == "method_invocation":
        return _result_of(node, types)
    return _declared_type(node) if node.type == "identifier" else ""


def _result_of(call: Node, types: TypesNamed) -> str:
    receiver = field(call, "object")
    name = text(field(call, "name"))
    is_of_string = text(receiver) == "String" and name in ("valueOf", "format", "join")
    if is_of_string or (name == "toString" and text(field(call, "arguments")) == "()"):
        return "String"
    if receiver is None:
        body = enclosing(call, ("class_body", "enum_body", "interface_body"))
        owner = body.parent if body else None
        if owner is None or owner.type == "object_creation_expression":
            return ""
    else:
        owner = type_meant(_type_of(receiver, types) or text(receiver), call, types)
    return result_type(owner, name, types) if owner else ""


def _dimensions(creation: Node) -> list[Node]:
    return creation.children_by_field_name("dimensions")


def _declared_type(use: Node) -> str:
    name = text(use)
    for scope in ancestors(use):
        if scope.type == "lambda_expression" and name in re.findall(r"\w+", text(field(scope, "parameters"))):
            return ""
        for declaration, declarator in _variables(scope):
            is_ahead = declarator.start_byte > use.start_byte and declaration.type != "field_declaration"
            if text(field(declarator, "name")) == name and not is_ahead:
                written = erasure(text(field(declaration, "type")) + text(field(declarator, "dimensions")))
                return "" if written == "var" else written
        if scope.type == "class_body":
            break  # An inherited field would hide those further out.
    return ""


def _variables(scope: Node) -> Iterator[tuple[Node, Node]]:
    if scope.type == "enhanced_for_statement":
        yield scope, scope
    for child in scope.named_children:
        if child.type in ("local_variable_declaration", "field_declaration"):
            yield from ((child, declarator) for declarator in child.children_by_field_name("declarator"))
        elif child.type in ("formal_parameters", "resource_specification"):
            for parameter in child.named_children:
                if parameter.type == "spread_parameter":
                    yield parameter, parameter.named_children[-1]
                else:
                    yield parameter, parameter
        elif child.type == "catch_formal_parameter":
            yield child, child
