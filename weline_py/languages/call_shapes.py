"""What a function takes and what a call gives, as far as counts and names go."""

import re
from dataclasses import replace
from itertools import pairwise

from tree_sitter import Node

from weline_py.languages import language_of, part
from weline_py.languages.common.calls import CallArguments, CallRules, Parameters
from weline_py.languages.parsing import bare_code, parse
from weline_py.syntax.brackets import outside_brackets, unpaired_bracket
from weline_py.syntax.sites.dialect import parts_of

_HEAD_BYTES = 600
_OPENING = re.compile(rb"\(")
_TO_ARGUMENTS = re.compile(rb"\s*+(?:(?:::)?<[^;]{0,200}?>|\[[\w.,* \[\]]{0,100}\])?\s*+(?:\?\.|[?!])?\(")
_TRAILING_LAMBDA = re.compile(rb"[ \t]*+\{")
_PARAMETER_LISTS = re.compile(
    r"parameter|preproc_params|primary_constructor|^(?:protocol_)?(?:function|init)_declaration"
)


def call_rules(language: str) -> CallRules:
    module = part(language, "calls")
    rules: CallRules = module.RULES if module else CallRules()
    return rules


class CallShapes:
    """Of one file."""

    def __init__(self, path: str, data: bytes) -> None:
        language = language_of(path, data)
        # The default rules are known to fit only the languages that have a use reader.
        is_known = part(language, "calls") or part(language, "reader")
        self._parsed = parse(path, data) if is_known else None
        self._rules = call_rules(language)
        self._code = bare_code(language, data).code if self._parsed else b""

    def parameters(self, name_end: int) -> Parameters | None:
        """None if they cannot be read."""
        for opening in _OPENING.finditer(self._code, name_end, name_end + _HEAD_BYTES):
            holder = self._holder_of(opening.start())
            is_in_generics = self._code.count(b"<", name_end, opening.start()) > self._code.count(
                b">", name_end, opening.start()
            )
            if holder and _PARAMETER_LISTS.search(holder.type) and not is_in_generics:
                listed = self._list_at(holder, opening.start())
                if listed is None:
                    return None
                found = self._rules.parameters(listed[0])
                # In `const f: Handler = (a) => ...`, the type says which may be left out.
                has_own_type = self._code[name_end : opening.start()].lstrip().startswith(b":")
                return _all_optional(found) if has_own_type else found
        return None

    def arguments(self, name_end: int) -> CallArguments | None:
        """None if they cannot be read."""
        takes_lambdas = self._rules.has_trailing_lambdas
        opening = _TO_ARGUMENTS.match(self._code, name_end)
        if opening is None:
            if takes_lambdas and _TRAILING_LAMBDA.match(self._code, name_end):
                return CallArguments(0, (), has_trailing_lambda=True)
            if self._rules.may_omit_parentheses:
                return self._without_parentheses(name_end)
            return None
        holder = self._holder_of(opening.end() - 1)
        listed = self._list_at(holder, opening.end() - 1) if holder else None
        if holder is None or listed is None:
            return None
        items, end = listed
        if holder.type == "generator_expression":
            return CallArguments(1, ())
        return self._rules.arguments(items, takes_lambdas and bool(_TRAILING_LAMBDA.match(self._code, end)))

    def _without_parentheses(self, name_end: int) -> CallArguments | None:
        name = self._token_at(name_end - 1)
        call = name.parent if name else None
        if call is None or call.child_by_field_name("method") != name:
            return CallArguments(0, ())
        listed = call.child_by_field_name("arguments")
        items = [self._text(*item.byte_range) for item in parts_of(listed)]
        return self._rules.arguments(items, False)

    def _token_at(self, offset: int) -> Node | None:
        if self._parsed is None:
            return None
        return self._parsed.tree.root_node.descendant_for_byte_range(offset, offset + 1)

    def _holder_of(self, opening: int) -> Node | None:
        token = self._token_at(opening)
        return token.parent if token and token.type == "(" else None

    def _list_at(self, holder: Node, opening: int) -> tuple[list[str], int] | None:
        """The items between the parentheses, by the parser's commas; and where the list ends."""
        marks = [opening]
        for child in holder.children:
            if child.start_byte > opening and child.is_error:
                return None
            if child.start_byte > opening and child.type in (",", ")"):
                marks.append(child.start_byte)
                if child.type == ")":
                    items = [self._text(start + 1, end) for start, end in pairwise(marks)]
                    return list(filter(None, items)), child.end_byte
        return None

    def _text(self, start: int, end: int) -> str:
        code = self._code[start:end]
        if unpaired_bracket(code) is None:
            code = outside_brackets(code)
        return code.decode("utf-8", "replace").strip()


def _all_optional(parameters: Parameters) -> Parameters:
    return replace(parameters, each=tuple(replace(one, is_required=False) for one in parameters.each))


def misfit(parameters: Parameters, arguments: CallArguments) -> str:
    """Why the call does not fit, or ""."""
    each = list(parameters.each)
    if arguments.has_trailing_lambda and each:
        each.pop()
    by_position = [parameter for parameter in each if parameter.by_position]
    if arguments.positional > len(by_position) and not parameters.takes_more:
        return f"{arguments.positional} by position, where it takes {len(by_position)}"
    open_ones = [parameter for parameter in each if parameter not in by_position[: arguments.positional]]
    if len({parameter.name for parameter in each}) < len(each):
        open_ones = by_position[arguments.positional :] + [one for one in each if not one.by_position]
    names = {parameter.name for parameter in open_ones if parameter.by_name}
    unknown = [name for name in arguments.names if name not in names]
    if unknown and open_ones and parameters.takes_hash:
        open_ones = open_ones[1:]
    elif unknown and not parameters.takes_any_name:
        return f"no parameter is left for `{unknown[0]}`"
    missing = [one.name for one in open_ones if one.is_required and one.name not in arguments.names]
    if missing and not arguments.has_spread:
        if missing[0]:
            return f"no argument for `{missing[0]}`"
        return "too few arguments"
    return ""
