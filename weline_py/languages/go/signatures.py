"""Go's parameters and calls."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from weline_py.languages.common.signature_model import (
    Argument,
    Formal,
    Function,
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
from weline_py.languages.common.signature_rules import IsType, SignatureRules, list_of, refuse_uninferable, words
from weline_py.languages.parsing import bare_code
from weline_py.syntax.comma_lists import CommaList, ItemSpan, ListItem, lone_item, read_list
from weline_py.syntax.sites.dialect import parts_of

_FUNCTIONS = ("function_declaration", "method_declaration", "method_elem")
_BLOCKS = words("block if_statement for_statement expression_switch_statement type_switch_statement select_statement")
_TEST = re.compile(r"(?:Test|Benchmark|Fuzz|Example)(?![a-z])")
_QUALIFIER = re.compile(r"\w+\.(?=\w)|\s")


class _Go(SignatureRules):
    sample_path = "sample.go"
    sample = "package a\nfunc f(%s) {}\n"
    reserved = words("""
        break case chan const continue default defer else fallthrough for func go goto if import interface map package
        range return select struct switch type var
    """)
    blank_name = "_"
    has_implicit_interfaces = True
    rejects_unused_variables = True
    effects = words("call_expression")
    closures = words("func_literal")
    pure_calls = words("len cap make new string int int64 uint uint64 float64 byte rune Background TODO Sprintf String")

    def function_at(self, name: Node) -> Function | None:
        node = name.parent
        holder = field(node, "parameters")
        if node is None or holder is None or node.type not in _FUNCTIONS or field(node, "name") != name:
            return None
        list_of(holder)
        # Each name of `a, b int` is an item.
        tokens = []
        for child in holder.children:
            if _is_group(child):
                tokens += child.children
            else:
                tokens.append(child)
        listed = read_list(tokens)
        return Function(node, name, listed, tuple(map(_formal, listed.items)))

    def read_parameter(self, declaration: str) -> Formal | None:
        parameter = super().read_parameter(declaration)
        return parameter if parameter and parameter.name else None

    def declaration_for(self, function: Function, parameter: Formal, declaration: str) -> str:
        """A list names all of its parameters, or none."""
        if any(not old.name for old in function.parameters):
            return declaration.removeprefix(parameter.name).strip()
        return declaration

    def arrange(self, function: Function, slots: list[Slot]) -> list[Slot]:
        declared = field(function.node, "type_parameters")
        names = [name for one in parts_of(declared) for name in _names(one)]
        refuse_uninferable(function, slots, [text(name) for name in names])
        return super().arrange(function, slots)

    def may_override(self, one: Function, other: Function) -> bool:
        """A method of an embedding struct only hides the embedded one's."""
        if "method_elem" not in (one.node.type, other.node.type):
            return False
        ours = _types(one)
        theirs = _types(other)
        is_generic = any(re.search(r"\b[A-Z]\b", written) for written in (*ours, *theirs))
        return ours == theirs or (is_generic and len(ours) == len(theirs))

    def is_beyond_libraries(self, function: Function) -> bool:
        return function.node.type != "function_declaration" and text(function.name)[0].islower()

    def hidden_caller(self, function: Function) -> str:
        name = text(function.name)
        if function.node.type != "function_declaration":
            return ""
        if name in ("main", "init"):
            return "the Go runtime"
        is_test = _TEST.match(name) and all("testing." in parameter.type for parameter in function.parameters)
        return "`go test`" if is_test else ""

    def reuses_parameter(self, binder: Node, function: Function) -> bool:
        statement = binder.parent.parent if binder.parent else None
        return kind_of(statement) == "short_var_declaration" and enclosing(binder, _BLOCKS) == function.body

    def orphaned_imports(self, root: Node, before: bytes, after: bytes) -> Iterator[ItemSpan]:
        old_code = bare_code("go", before).code
        new_code = bare_code("go", after).code
        for declaration in root.named_children:
            specs = [node for node in descendants(declaration, _FUNCTIONS) if node.type == "import_spec"]
            unused = []
            for spec in specs:
                use = re.compile(rb"(?<!\w)(?<![\w)\]]\.)%b\.\w" % re.escape(_local_name(spec).encode()))
                if use.search(old_code) and not use.search(new_code):
                    unused.append(spec)
            if unused and unused == specs:
                unused = [declaration]
            for node in unused:
                yield _own_lines(node, before)

    def call_at(self, name: Node, function: Function, is_type: IsType) -> WrittenCall | None:
        callee = name
        qualifier = ""
        if name.parent and name in (field(name.parent, "field"), field(name.parent, "name")):
            callee = name.parent
            qualifier = text(field(callee, "operand")).strip("(*)").rpartition(".")[2]
        parent = callee.parent
        if parent and parent.type in ("index_expression", "generic_type") and parent.named_child(0) == callee:
            callee = parent
            parent = parent.parent
        operand = field(parent, "operand")
        if parent and operand and parent.type == "type_conversion_expression":
            # The grammar reads `f[T](x)` as a conversion.
            item = lone_item(operand)
            return WrittenCall(name, CommaList(item.code, (item,)), (Argument(item, operand),))
        if field(parent, "function") != callee:
            return None
        may_be_unbound = function.node.type != "function_declaration" and is_type(qualifier)
        receivers = (0, 1) if may_be_unbound else (0,)
        call = self.call(name, field(parent, "arguments"), receivers)
        if call and len(call.arguments) == 1 < len(function.positional):
            # As in `f(pair())`.
            only = call.arguments[0]
            if only.value.type == "call_expression":
                return replace(call, arguments=(replace(only, spread="positions", stands_alone=True),))
        return call

    def argument(self, item: ListItem) -> Argument:
        node = item.nodes[-1]
        if node.type == "variadic_argument":
            return Argument(item, node, spread="positions")
        return Argument(item, node)

    def side_effect(self, value: Node) -> Node | None:
        receives = (node for node in descendants(value, self.closures) if child_of(node, "<-"))
        return super().side_effect(value) or next(receives, None)

    def is_value(self, name: Node, *, certain: bool) -> bool:
        if certain:
            return True
        whole = name.parent if name.parent and field(name.parent, "field") == name else name
        holder = whole.parent
        is_key = kind_of(holder) == "literal_element" and holder and field(holder.parent, "key") == holder
        is_assigned = holder is not None and field(holder.parent, "left") == holder
        is_read = field(holder, "operand") == whole or kind_of(holder) in ("binary_expression", "field_declaration")
        return not (is_key or is_assigned or is_read)


def _is_group(node: Node) -> bool:
    return len(_names(node)) > 1


def _names(declaration: Node) -> list[Node]:
    return [name for name in declaration.children_by_field_name("name") if name.is_named]


def _formal(item: ListItem) -> Formal:
    first = item.nodes[0]
    if first.type == "identifier" and first.parent:
        group = first.parent
        shared = ItemSpan(_names(group)[-1].end_byte, group.end_byte)
        return Formal(item, text(first), (first,), text(field(group, "type")), shared_type=shared)
    name = field(first, "name")
    variables = (name,) if name else ()
    formal = Formal(item, text(name), variables, text(field(first, "type")))
    if first.type == "variadic_parameter_declaration":
        return replace(formal, kind="rest")
    return formal


def _types(function: Function) -> list[str]:
    """The types of the parameters and results. Package names are left out, since each file has its own for them."""
    result = field(function.node, "result")
    results = [text(result)] if result else []
    if result and result.type == "parameter_list":
        declared = [one for one in result.named_children if not one.is_extra]
        results = [text(field(one, "type")) for one in declared for _ in _names(one) or [one]]
    written = [*(parameter.type for parameter in function.parameters), "->", *results]
    return [_QUALIFIER.sub("", one).replace("interface{}", "any") for one in written]


def _local_name(spec: Node) -> str:
    path = re.sub(r"[/.]v\d+$", "", text(field(spec, "path")).strip('"`'))
    return text(field(spec, "name")) or path.rpartition("/")[2].removeprefix("go-")


def _own_lines(node: Node, data: bytes) -> ItemSpan:
    start = data.rfind(b"\n", 0, node.start_byte) + 1
    end = data.find(b"\n", node.end_byte) + 1
    after = data[node.end_byte : end].strip()
    if data[start : node.start_byte].strip() or (after and not after.startswith(b"//")):
        raise UnfitError(f"Go would reject the unused import {text(node)}. Remove it in the same plan.")
    follows_gap = data.endswith((b"\n\n", b"\n\r\n", b"(\n", b"(\r\n"), 0, start)
    if follows_gap and data.startswith((b"\n", b"\r\n"), end):
        end = data.index(b"\n", end) + 1
    return ItemSpan(start, end)


RULES = _Go()
