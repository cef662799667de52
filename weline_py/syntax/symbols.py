"""From definitions to symbols, whose spans nest and never overlap."""

import re

from weline_py.syntax.declarations import DefinitionNode
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.model import Symbol
from weline_py.syntax.source import SIGNATURE_LENGTH, SourceLines, one_line
from weline_py.syntax.span_proof import MACRO, TYPEDEF, SpanProof
from weline_py.syntax.spans import Extent, Spans

_SIGNATURE_BYTES = 10 * SIGNATURE_LENGTH  # Room for the indentation and comments that a signature leaves out.
_MACRO_LINE = re.compile(rb"[A-Z_][A-Z\d_]*+(?:\([^\n]*\))?[ \t\r]*+\n")
_BREAK_IN_PARENTHESES = re.compile(rb"(\()[ \t\r]*+\n\s*+|,?[ \t\r]*+\n\s*+(?=\))")


def place_symbols(
    definitions: list[DefinitionNode], spans: Spans, source: SourceLines, grammar: Grammar, proof: SpanProof | None
) -> list[Symbol]:
    """`proof` is None for a file whose parse needs no second opinion."""
    symbols: list[Symbol] = []
    floors: dict[int | None, int] = {None: source.line_starts[0]}  # Where the next child of each symbol may start.
    positions: dict[int | None, int | None] = {None: None}
    for number, definition in enumerate(definitions):
        if definition.parent not in positions:
            continue
        parent = positions[definition.parent]
        floor = floors[parent]
        ceiling = len(source.data) if parent is None else symbols[parent].end_byte
        extent = spans.extent(definition)
        name_start, name_end = definition.declared.name_node.byte_range
        if name_start < floor or name_end > ceiling:
            continue  # Only a tree with errors has such a name.
        if definition.shares_node or extent.start < floor or extent.end > ceiling:
            start = name_start
            end = name_end
        else:
            start = spans.start(extent.start, floor)
            end = max(extent.end, name_end)
        start = max(spans.with_indentation(start), floor)
        end = min(spans.end(end), ceiling)
        if definition.declared.name_start is not None:
            name_start = definition.declared.name_start
        elif source.data[name_start] in b":`":  # A symbol such as `:name`, and a keyword in backticks.
            name_start += 1
        positions[number] = len(symbols)
        floors[parent] = end
        floors[len(symbols)] = max(start, extent.start)
        symbol = Symbol(
            definition.name,
            definition.qualified_name,
            definition.kind,
            _signature(definition, extent, spans, source, grammar),
            parent,
            start,
            end,
            source.line_of(start),
            source.line_of(end - 1),
            name_start,
            source.line_of(name_start),
        )
        if proof and (doubt := proof.doubt(symbol, holds_error=extent.holds_error)):
            symbol = symbol._replace(doubt=doubt)
        if definition.kind in ("type", "struct") and definition.declared.node == definition.declared.name_node:
            symbol = symbol._replace(doubt=TYPEDEF)  # The tag of a C struct, whose span is only its name.
        if definition.kind == "method" and _is_constructor_under_macro(definition, source):
            symbol = symbol._replace(doubt=MACRO)
        symbols.append(symbol)
    return symbols


def _is_constructor_under_macro(definition: DefinitionNode, source: SourceLines) -> bool:
    """C++'s grammar takes a macro call on the line above for a return type, which a constructor cannot have."""
    owner = definition.qualified_name.rpartition(".")[0].rpartition(".")[2]
    if definition.name.lstrip("~") != owner:
        return False
    node = definition.declared.node
    name = definition.declared.name_node
    return _MACRO_LINE.match(source.data, node.start_byte, name.start_byte) is not None


def _signature(definition: DefinitionNode, extent: Extent, spans: Spans, source: SourceLines, grammar: Grammar) -> str:
    """The declaration up to its body. Without a body: a function whole, anything else up to the end of a line."""
    declared = definition.declared
    body = declared.body or declared.node.child_by_field_name("body")
    if body is None and grammar.bodies:
        body = next((child for child in declared.node.children if child.type in grammar.bodies), None)
    name_start = declared.name_node.start_byte
    if body:
        end = body.start_byte
    elif definition.kind in ("function", "method"):
        end = extent.end
    else:
        end = min(extent.end, source.line_end(source.line_of(name_start)))
    start = min(spans.after_decorators(extent.start), name_start)
    header = spans.without_comments(start, min(end, start + _SIGNATURE_BYTES))
    if b"\n" in (header := header.rstrip(b" \t\r\n;:\\").removesuffix(b" =")):
        header = _BREAK_IN_PARENTHESES.sub(rb"\1", header)
    if body and end < name_start:  # As in C's `typedef struct {...} name`.
        header += b" {...} " + definition.name.encode()
    return one_line(header.decode(errors="replace"))
