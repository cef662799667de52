"""Rust's parameters and calls."""

import re

from tree_sitter import Node

from weline_py.languages.common.signature_model import (
    Argument,
    Formal,
    Function,
    Slot,
    UnfitError,
    WrittenCall,
    descendants,
    field,
    kind_of,
    text,
)
from weline_py.languages.common.signature_rules import IsType, Role, SignatureRules, list_of, refuse_uninferable, words
from weline_py.languages.parsing import parse
from weline_py.syntax.comma_lists import ItemSpan, ListItem
from weline_py.syntax.sites.dialect import parts_of

_FUNCTIONS = ("function_item", "function_signature_item")
_TOKENS = ("token_tree", "token_repetition")
_RUN_BY_ATTRIBUTE = re.compile(r"#\[(?:\w+::)*(test|bench|main|proc_macro\w*|no_mangle|panic_handler)\b")
_ELIDED = re.compile(r"&(?!\s*')|'_")
_LIFETIME = re.compile(r"&(?!\s*')|'\w+")
_COPIED = re.compile(r"&(?!(?:'\w+ )?mut\b).*|[iuf](?:\d+|size)|bool|char", re.DOTALL)
# Which argument of a macro is its format string, where it is not the first. -1: none is.
_FORMAT_POSITIONS = {"assert": 1, "write": 1, "writeln": 1, "ensure": 1, "assert_eq": 2, "assert_ne": 2}
_FORMAT_POSITIONS |= dict.fromkeys(("vec", "concat", "json", "matches", "stringify", "include_str"), -1)
_IN_BRACES = re.compile(rb"(?<!\{)(?:\{\{)*\{([^{}]*)\Z")


class _Rust(SignatureRules):
    sample_path = "sample.rs"
    sample = "fn f(%s) {}"
    reserved = words("""
        as async await box break const continue crate do dyn else enum extern false final fn for if impl in let loop
        macro match mod move mut override priv pub ref return self static struct super trait true try type unsafe use
        where while yield
    """)
    blank_name = "_"
    effects = words("""
        call_expression macro_invocation await_expression try_expression assignment_expression compound_assignment_expr
    """)
    closures = words("closure_expression")
    pure_calls = words("""
        Some Ok Err clone to_string to_owned into as_ref as_str as_bytes as_slice len default new from vec format
    """)

    def function_at(self, name: Node) -> Function | None:
        node = name.parent
        holder = field(node, "parameters")
        if node is None or holder is None or node.type not in _FUNCTIONS or field(node, "name") != name:
            return None
        listed = list_of(holder)
        parameters = tuple(map(_formal, listed.items))
        if parameters and parameters[0].name == "self":
            return Function(node, name, listed, parameters[1:], parameters[0])
        return Function(node, name, listed, parameters)

    def read_parameter(self, declaration: str) -> Formal | None:
        parameter = super().read_parameter(declaration)
        return parameter if parameter and parameter.type else None

    def declaration_for(self, function: Function, parameter: Formal, declaration: str) -> str:
        if function.body:
            return declaration
        return declaration.removeprefix("mut ")

    def arrange(self, function: Function, slots: list[Slot]) -> list[Slot]:
        declared = field(function.node, "type_parameters")
        names = [text(field(one, "name")) for one in parts_of(declared)]
        refuse_uninferable(function, slots, [name for name in names if name.isidentifier()])
        borrows_self = function.receiver is not None and "&" in text(function.receiver.item.nodes[-1])
        if _ELIDED.search(text(field(function.node, "return_type"))) and not borrows_self:
            before = _LIFETIME.findall(" ".join(parameter.type for parameter in function.parameters))
            after = _LIFETIME.findall(" ".join(slot.parameter.type for slot in slots))
            if len(before) != len(after):
                raise UnfitError("Its result borrows from its one reference parameter. Name the lifetimes first.")
        return slots

    def may_override(self, one: Function, other: Function) -> bool:
        return _trait(one) == _trait(other) != ""

    def is_twin(self, one: Function, other: Function) -> bool:
        return _trait(one) == _trait(other)

    def hidden_caller(self, function: Function) -> str:
        attribute = function.node.prev_named_sibling
        while attribute and (attribute.type == "attribute_item" or attribute.is_extra):
            if found := _RUN_BY_ATTRIBUTE.match(text(attribute)):
                return f"whatever `#[{found[1]}]` hands it to"
            attribute = attribute.prev_named_sibling
        is_main = text(function.name) == "main" and kind_of(function.node.parent) == "source_file"
        return "the Rust runtime" if is_main else ""

    def role(self, node: Node, word: ItemSpan, data: bytes) -> Role:
        if node.type == "string_content":
            return "variable" if _is_formatted(node, word, data) else "other"
        holder = node.parent
        if holder is None or holder.type not in _TOKENS:
            return ""
        before = kind_of(node.prev_sibling)
        after = kind_of(node.next_sibling)
        if before in (".", "::", "'") or after in ("::", "!") or (after == ":" and before in ("{", ",")):
            return "other"
        is_struct = text(holder).startswith("{") and text(holder.prev_sibling)[:1].isupper()
        if is_struct and before in ("{", ",") and after in ("}", ","):
            return "shorthand"
        return "variable"

    def call_at(self, name: Node, function: Function, is_type: IsType) -> WrittenCall | None:
        if kind_of(name.parent) in _TOKENS:
            holder = _arguments_in_macro(name)
            is_method_call = kind_of(name.prev_sibling) == "."
        else:
            callee = name
            if name.parent and name in (field(name.parent, "field"), field(name.parent, "name")):
                callee = name.parent
            is_method_call = callee.type == "field_expression"
            if callee.parent and callee.parent.type == "generic_function":
                callee = callee.parent
            if field(callee.parent, "function") != callee:
                return None
            holder = field(callee.parent, "arguments")
        if is_method_call:
            receivers = () if function.receiver is None else (0,)
        else:
            receivers = (0,) if function.receiver is None else (1,)
        return self.call(name, holder, receivers)

    def argument(self, item: ListItem) -> Argument:
        repeats = any(node.type == "token_repetition" for node in item.nodes)
        if repeats:
            return Argument(item, item.nodes[-1], spread="positions")
        return Argument(item, item.nodes[-1])

    def is_value(self, name: Node, *, certain: bool) -> bool:
        if certain or kind_of(name.prev_sibling) in ("fn", "::"):
            return True
        is_field = name.type == "field_identifier" or kind_of(name.prev_sibling) == "."
        return not is_field and kind_of(name.next_sibling) not in (":", "=", "|", ".", "!", "::")

    def can_name(self, name: Node, function: Function) -> bool:
        """A function of an `impl` or a trait is reached through a value or a path, unless a macro writes that."""
        block = function.node.parent.parent if function.node.parent else None
        if kind_of(block) not in ("impl_item", "trait_item") or kind_of(name.parent) in _TOKENS:
            return True
        return kind_of(name.prev_sibling) in (".", "::")

    def is_value_in_string(self, node: Node) -> bool:
        """Whether a string names a function, as in `#[serde(default = "limit")]`."""
        string = node.parent
        holder = string.parent if string else None
        if string is None or holder is None or kind_of(holder.parent) != "attribute":
            return False
        return text(holder.prev_sibling) == "serde" and not text(string.prev_named_sibling).startswith(
            ("rename", "alias")
        )

    def must_follow(self, argument: Argument, parameter: Formal, other: Argument) -> bool:
        """A value cannot be read once it is moved, or borrowed mutably."""
        taken = re.fullmatch(r"(?:&mut )?([a-z_]\w*(?:\.\w+)*)", text(argument.value))
        if taken is None or _COPIED.fullmatch(parameter.type):
            return False
        return re.search(rf"(?<![\w.]){re.escape(taken[1])}\b", text(other.value)) is not None


def _formal(item: ListItem) -> Formal:
    node = item.nodes[-1]
    if node.type == "self_parameter":
        return Formal(item, "self")
    pattern = field(node, "pattern")
    inner = descendants(pattern)
    names = (one for one in inner if one.type in ("identifier", "shorthand_field_identifier"))
    variables = tuple(name for name in names if not text(name)[0].isupper())
    return Formal(item, text(pattern), variables, text(field(node, "type")))


def _trait(function: Function) -> str:
    """The trait that declares the function, or that its block implements."""
    block = function.node.parent.parent if function.node.parent else None
    name_field = "name" if kind_of(block) == "trait_item" else "trait"
    named = field(block, name_field)
    return text(named).partition("<")[0].rpartition("::")[2]


def _arguments_in_macro(name: Node) -> Node | None:
    """A macro's tokens are not parsed, so the list is parsed alone, at its own offsets."""
    tokens = name.next_sibling
    if kind_of(tokens) == "::" and tokens and kind_of(tokens.next_sibling) == "<":
        while tokens and not (tokens.type == "token_tree" and text(tokens.prev_sibling).endswith(">")):
            tokens = tokens.next_sibling
    if tokens is None or not text(tokens).startswith("(") or kind_of(name.prev_sibling) == "fn":
        return None
    parsed = parse("sample.rs", b"fn f(){f".rjust(tokens.start_byte) + (tokens.text or b"") + b";}")
    if parsed is None or parsed.has_errors:
        return tokens
    holder = parsed.tree.root_node.descendant_for_byte_range(*tokens.byte_range)
    return holder if kind_of(holder) == "arguments" else tokens


def _is_formatted(content: Node, word: ItemSpan, data: bytes) -> bool:
    """Whether a format string reads the word as a variable, as in `"{width}"` and `"{:width$}"`."""
    string = content.parent
    tokens = string.parent if string else None
    if string is None or tokens is None or tokens.type != "token_tree" or kind_of(tokens.prev_sibling) != "!":
        return False
    macro = text(tokens.prev_named_sibling).rpartition("::")[2].removeprefix("debug_")
    position = sum(token.type == "," and token.end_byte <= string.start_byte for token in tokens.children)
    expected = _FORMAT_POSITIONS.get(macro, 0)
    braces = _IN_BRACES.search(data[content.start_byte : word.start])
    if braces is None or expected < 0 or position < expected:
        return False
    after = data[word.end : word.end + 1]
    return after == b"$" if braces[1] else after in (b":", b"}")


RULES = _Rust()
