"""Indent a replacement that was written at the left margin.

In Python, a method at the margin is valid code that ends its class and swallows the methods after it.
"""

from tree_sitter import Node

from weline_py.editing.splicing.lines import indent_of, with_line_feeds
from weline_py.languages import traits_of
from weline_py.languages.parsing import parse
from weline_py.regions import Source
from weline_py.syntax.model import Symbol

_LITERALS = ("string", "heredoc", "nowdoc", "text_block")


def indented_like(symbol: Symbol, source: Source, text: bytes) -> bytes:
    old_first_line = source.data[symbol.start_byte : symbol.end_byte].split(b"\n", 1)[0].rstrip()
    indent = indent_of(old_first_line)
    lines = with_line_feeds(text).split(b"\n")
    if not indent or indent_of(text) or any(line.startswith(old_first_line) for line in lines):
        return text
    literal = _lines_inside_literals(symbol, source, lines)
    code = [number for number, line in enumerate(lines) if line.strip() and number not in literal]
    if _lacks_only_first_indent([lines[number] for number in code], indent, source.language):
        return indent + text
    for number in code:
        lines[number] = indent + lines[number]
    return b"\n".join(lines)


def _lacks_only_first_indent(lines: list[bytes], indent: bytes, language: str) -> bool:
    least = min((len(indent_of(line)) for line in lines[1:]), default=len(indent))
    opens_a_block = bool(lines) and lines[0].startswith(traits_of(language).block_openers)
    if opens_a_block and len(lines) > 1:
        return least > len(indent)
    return least >= len(indent)


def _lines_inside_literals(symbol: Symbol, source: Source, lines: list[bytes]) -> set[int]:
    """The numbers of the lines that start inside a literal. Indenting them would change its value."""
    trial = source.data[: symbol.start_byte] + b"\n".join(lines) + source.data[symbol.end_byte :]
    parsed = parse(source.path, trial) if len(lines) > 1 else None
    if parsed is None:
        return set()
    inside = set()
    offset = symbol.start_byte
    for number, previous in enumerate(lines[:-1], start=1):
        offset += len(previous) + 1
        node = parsed.tree.root_node.descendant_for_byte_range(offset - 1, offset)
        if _is_in_literal(node, offset, source.language):
            inside.add(number)
    return inside


def _is_in_literal(node: Node | None, offset: int, language: str) -> bool:
    literal = None
    while node:
        if node.end_byte > offset and any(word in node.type for word in _LITERALS) and "concat" not in node.type:
            literal = node
        node = node.parent
    holder = literal.parent if literal else None
    is_docstring = traits_of(language).has_docstrings and holder is not None and holder.type == "expression_statement"
    return literal is not None and not is_docstring
